"""Cells from the clipboard, as a text file."""

import re
from collections.abc import Iterable

from rocwise.errors import InputError
from rocwise.io.files import Column
from rocwise.study.settings import as_number

PASTED = "pasted.txt"
# A spreadsheet quotes only a cell with a line break or a tab. Any other quotation mark is text.
_QUOTED = r'"(?:[^"\t]|"")*"|"(?:[^"\r\n]|"")*"'
_CELL_WITH_QUOTE = re.compile(rf'(?<![^\t\r\n])(?:(?:{_QUOTED})(?![^\t\r\n])|("[^\t\r\n]*))')


def as_file(cells: bytes) -> bytes:
    r"""Quote each cell that merely begins with a quotation mark, as a file must.

    >>> as_file(b"a\t\"b") == b"a\t\"\"\"b\""
    True
    """

    def quoted(found: re.Match[str]) -> str:
        return found[0] if found[1] is None else '"' + found[1].replace('"', '""') + '"'

    text = cells.decode(errors="replace")
    return _CELL_WITH_QUOTE.sub(quoted, text).encode() if "\t" in text else cells


def check_headings(columns: Iterable[Column]) -> None:
    """Refuse cells whose first row is a subject: it has a number over every column of numbers."""
    names = [column.name for column in columns if column.low is not None]
    heads = (name.split(" (")[0].replace(",", ".").lstrip("<>≤≥") for name in names)
    if names and all(as_number(head) is not None or head.startswith("column_") for head in heads):
        raise InputError(
            "The first row holds a subject's values, not headings. Copy the cells again with "
            "their headings, or type a row of headings above them."
        )
