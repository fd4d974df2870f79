"""From the bytes of a delimited file to its text and its separator."""

import math
import re
from collections import Counter

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files.layout import HEAD_ROWS

# Python's name for each encoding that is recognised, and the name that users know.
_ENCODINGS = {
    "utf_8": "utf-8",
    "utf_16": "utf-16",
    "gb2312": "gb2312",
    "gb18030": "gb18030",
    "cp950": "big5",
    "cp1252": "windows-1252",
}
# Bytes seldom fit these by chance, and a few signs such as ± or ≥ are too little to judge by.
_PREFERRED = ("utf_8", "gb2312")
_OTHER_FORMAT = re.compile(r"\s*(%PDF|\[\s*\{)", re.IGNORECASE)
# Text whose commas are followed by a space, or a number with a decimal comma.
_ONE_CELL = re.compile(r"(?:[^,;\t|]|, )*|[^,;\t|]*[0-9],[0-9][^,;\t|]*")
_CONTROL = re.compile("[\0-\x08\x0e-\x19\ufffd]")


def decode(content: bytes, encoding: str | None, name: str) -> tuple[str, str]:
    """Give the text, and the name of the encoding used."""
    if encoding is None:
        text, encoding = _recognise(content, name)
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


def _recognise(content: bytes, name: str) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    # A table is full of signs, which the library counts against prose, so it gets no threshold.
    readings = from_bytes(
        content, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False
    )
    best = max(
        readings, key=lambda r: [e in r.could_be_from_charset for e in _PREFERRED], default=None
    )
    if best is None or not best.encoding.startswith("utf"):
        _refuse_broken_utf8(content, name)
    if best is None:
        raise _not_a_table(name)
    return str(best), _ENCODINGS[best.encoding]


def _refuse_broken_utf8(content: bytes, name: str) -> None:
    """Stop at a character that an export has cut in two: any other encoding garbles the rest."""
    text = content.decode(errors="replace")
    if len(re.findall("[\u0800-\ufffc]", text[: 2**20])) > 2 * text[: 2**20].count("\ufffd"):
        raise InputError(
            "Line {line} of {name} holds a broken character, though the rest is UTF-8. Correct "
            "that line, or if the file has another encoding, name it with {option}.",
            line=text.count("\n", 0, text.find("\ufffd")) + 1,
            name=name,
            option=Option("encoding"),
        )


def _check_is_table(head: str, name: str) -> None:
    """Refuse binary files, and text that is a document."""
    if 20 * len(_CONTROL.findall(head)) > len(head) or _OTHER_FORMAT.match(head):
        raise _not_a_table(name)


def _not_a_table(name: str) -> InputError:
    return InputError(
        "{name} is not a table in a format that can be read. Save it as xlsx or CSV, or if it "
        "is text, name its encoding with {option}.",
        name=name,
        option=Option("encoding"),
    )


def find_separator(text: str) -> str:
    """Find the separator from the first lines. A table of one column is given a comma."""
    if declared := re.match(r'"?sep=([,;\t|])', text):
        return declared[1]
    head = text[: 2**20].splitlines()[:HEAD_ROWS]
    lines = [line for line in head if line.strip() and not line.startswith("# ")] or head
    # Titles may hold any punctuation, so a separator must be on many lines.
    usual = [mark for mark in ",;\t| " if 3 * sum(mark in line for line in lines) > len(lines)]
    candidates = [mark for mark in usual if mark != " "] or usual
    if len(candidates) < 2:
        return "".join(candidates) or ","
    unquoted = [re.sub('"[^"]*"', "", line[:2000]) for line in lines]
    return max(reversed(candidates), key=lambda mark: _fit(mark, unquoted))


def _fit(separator: str, lines: list[str]) -> tuple[int, int]:
    """Count the lines that part into the usual number of cells: those with no other separator
    left in a cell, and then all of them.
    """
    rows = [cells for line in lines if len(cells := line.split(separator)) > 1]
    usual = [width for width, _ in Counter(map(len, rows)).most_common(1)]
    regular = [cells for cells in rows if len(cells) in usual]
    return sum(all(map(_ONE_CELL.fullmatch, cells)) for cells in regular), len(regular)
