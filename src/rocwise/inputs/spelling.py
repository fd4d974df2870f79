"""When two labels are the same label."""

import unicodedata
from contextlib import suppress
from typing import Any

_BOOLEANS = {"true": True, "false": False}
_PLAIN = str.maketrans("−–—‐", "----", "\0\u200b\u200e\u200f\ufeff")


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


def plain_text(text: str) -> str:
    """Drop case, character width, invisible marks, stray spaces and the kind of dash."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).split()).casefold()
