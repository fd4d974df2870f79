"""From the bytes of a delimited file to its text and its separator."""

import re

from rocwise.errors import InputError
from rocwise.files.layout import HEAD_ROWS
from rocwise.i18n import Option

_OTHER_FORMAT = re.compile(r"\s*(%PDF|<\?xml|<!|<html|<table|<meta|\[\s*\{)", re.IGNORECASE)
_CONTROL = re.compile("[\0-\x08\x0e-\x19\ufffd]")


def decode(content: bytes, encoding: str | None, name: str) -> tuple[str, str]:
    """Give the text, and the name of the encoding used."""
    if encoding is None:
        from bs4 import UnicodeDammit

        guess = UnicodeDammit(content, user_encodings=["utf-8", "gb2312"])
        text, encoding = guess.unicode_markup or "", guess.original_encoding or "utf-8"
    else:
        try:
            text = content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(
                "{name} cannot be read in the encoding {encoding!r} ({reason}).",
                about="encoding",
                name=name,
                encoding=encoding,
                reason=str(error),
            ) from error
    _check_is_table(text[:4096], name)
    return text.removesuffix("\x1a"), encoding  # the end-of-file mark of DOS programs


def _check_is_table(head: str, name: str) -> None:
    """Refuse binary files, and text that is a document or a page."""
    if 20 * len(_CONTROL.findall(head)) > len(head) or _OTHER_FORMAT.match(head):
        raise InputError(
            "{name} is not a table in a format that can be read. Save it as xlsx or CSV, or if it "
            "is text, name its encoding with {option}.",
            name=name,
            option=Option("encoding"),
        )


def find_separator(text: str) -> str:
    """Find the separator from the first lines. A table of one column is given a comma."""
    from clevercsv import Detector

    if declared := re.match(r'"?sep=([,;\t|])', text):
        return declared[1]
    head = text[: 2**20].splitlines()[:HEAD_ROWS]
    lines = [line for line in head if line.strip() and not line.startswith("# ")] or head
    # Titles may hold any punctuation, so a separator must be on many lines.
    usual = [mark for mark in ",;\t| " if 3 * sum(mark in line for line in lines) > len(lines)]
    candidates = [mark for mark in usual if mark != " "] or usual
    if len(candidates) < 2:
        return "".join(candidates) or ","
    sample = "\n".join(line[:2000].replace("\0", "") for line in lines[:30])
    dialect = Detector().detect(sample, delimiters=candidates)
    return (dialect and dialect.delimiter) or candidates[-1]
