"""When two labels are the same label."""

import re
import unicodedata
from collections.abc import Callable, Sequence, Sized
from contextlib import suppress
from typing import Any

MOST_SPELLED = 1000  # more distinct texts are identifiers, not categories

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,30}")
_BOOLEANS = {"true": True, "false": False}
_PLAIN = str.maketrans("−–—―‐", "-----", "\0\u200b\u200e\u200f\ufeff")


def label_key(value: object) -> Any:
    """Give what two spellings of one label have in common.

    Case, character width, stray spaces and a full stop after a word are ignored, and a number is
    the same label whether it is stored as a number or as text.

    >>> label_key(" Ｙes ") == label_key("yes"), label_key("1.0") == label_key(1)
    (True, True)
    """
    if not isinstance(value, str):
        return value
    text = plain_text(value)
    if text.endswith((".", "。")) and text[:-1][-1:].isalpha():
        text = text[:-1]
    whole, _, decimals = text.partition(".")
    if whole.removeprefix("-").isdecimal() and (decimals.isdecimal() or not decimals):
        with suppress(ValueError):
            return float(text) if decimals.strip("0") else int(whole)
    return _BOOLEANS.get(text, text)


def written_key(value: object) -> Any:
    """Give a label as it is written, but a plain whole number as that number."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    return int(text) if _WHOLE.fullmatch(text) else text


def label_order(key: object) -> tuple[int, Any]:
    """Sort the keys of labels: numbers in rising order, then text by its spelling."""
    return (0, key) if isinstance(key, int | float) else (1, str(key))


def key_for(spellings: Sized) -> Callable[[object], Any]:
    """Give the rule for a column's distinct spellings: in identifiers, case and zeros matter."""
    return written_key if len(spellings) > MOST_SPELLED else label_key


def meant_by(given: object, labels: Sequence[object]) -> list[bool]:
    """Mark the label that is written as given, or failing that any spelling of it.

    >>> meant_by("1.10", ["1.1", "1.10"]), meant_by("A", ["a", "b"])
    ([False, True], [True, False])
    """
    exact = [written_key(label) == written_key(given) for label in labels]
    return exact if any(exact) else [label_key(label) == label_key(given) for label in labels]


def listed_in(text: str) -> list[str]:
    """Part a text at its commas, of either width."""
    return [part.strip() for part in re.split("[,，]", text)]


def plain_text(text: str) -> str:
    """Drop case, character width, invisible marks, stray spaces and the kind of dash."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).split()).casefold()
