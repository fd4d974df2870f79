"""When two labels are the same label."""

import unicodedata
from contextlib import suppress
from typing import Any

_BOOLEANS = {"true": True, "false": False}


def label_key(value: object) -> Any:
    """Give what two spellings of one label have in common.

    Case, character width and stray spaces are ignored, and a number is the same label whether
    it is stored as a number or as text.

    >>> label_key(" Ｙes ") == label_key("yes"), label_key("1.0") == label_key(1)
    (True, True)
    """
    if not isinstance(value, str):
        return value
    text = " ".join(unicodedata.normalize("NFKC", value).replace("−", "-").split()).casefold()
    whole, _, decimals = text.partition(".")
    if whole.removeprefix("-").isdecimal() and (decimals.isdecimal() or not decimals):
        with suppress(ValueError):
            return float(text) if decimals.strip("0") else int(whole)
    return _BOOLEANS.get(text, text)
