"""Cells from the clipboard, as a text file."""

import re
from collections.abc import Collection

from rocwise.errors import InputError
from rocwise.i18n import N_
from rocwise.io.files import Column
from rocwise.io.files.source import EmptyError
from rocwise.study.settings import as_number

PASTED = "pasted.txt"
_NO_TABLE = N_(
    "This is text, not a table. In your spreadsheet, select the cells with their headings, copy "
    "them, and paste them here."
)
_NO_HEADINGS = N_(
    "The first row holds a subject's values, not headings. Copy the cells again with "
    "their headings, or type a row of headings above them."
)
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


def check_cells(columns: Collection[Column]) -> None:
    """Refuse a note, and cells with a number over every column of numbers in place of a name."""
    names = [column.name for column in columns if column.low is not None]
    if len(columns) == 1 and not names:
        raise InputError(_NO_TABLE)
    heads = (name.split(" (")[0].replace(",", ".").lstrip("<>≤≥") for name in names)
    if names and all(as_number(head) is not None or head.startswith("column_") for head in heads):
        raise InputError(_NO_HEADINGS)


def reword(error: InputError) -> None:
    """Raise a file's want of rows or of headings again, in words about pasting."""
    if isinstance(error, EmptyError) or error.about == "header_row":
        raise InputError(_NO_TABLE if isinstance(error, EmptyError) else _NO_HEADINGS) from None
