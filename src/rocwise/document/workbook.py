"""An outline as an Excel workbook: the words on the first sheet, then a sheet for each table."""

import math
import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from itertools import count
from typing import Any

import xlsxwriter
from rich.cells import cell_len
from xlsxwriter.utility import quote_sheetname

from rocwise.document.cells import UNDEFINED, pattern_like
from rocwise.document.outline import (
    Cell,
    Facts,
    Items,
    Number,
    Outline,
    Paragraph,
    Table,
    printable,
)
from rocwise.document.typeset import wrap
from rocwise.i18n import _

_LABEL_WIDTH, _TEXT_WIDTH, _HEADING_WIDTH = 22, 100, 16  # in digits
_LINE_HEIGHT, _TALLEST = 17, 409  # in points
_MOST_CHARACTERS = 32_000  # a cell holds 32,767, and XlsxWriter drops the rest


def as_workbook(outline: Outline) -> bytes:
    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        _Writer(book).write(outline)
    return file.getvalue()


class _Writer:
    def __init__(self, book: Any) -> None:
        self.book, self.row = book, 0
        self.look = cache(lambda **properties: book.add_format(properties))
        self.front = self._sheet(_("Report"))

    def write(self, outline: Outline) -> None:
        self.front.set_column(0, 0, _LABEL_WIDTH)
        self.front.set_column(1, 1, _TEXT_WIDTH)
        _put(self.front, 0, 0, outline.title, self.look(bold=True, font_size=15))
        for section in outline.sections:
            self.row += 2
            for place, text in enumerate([section.title, ""]):
                _put(self.front, self.row, place, text, self.look(bold=True, bottom=1))
            for block in section.blocks:
                if isinstance(block, Table):
                    self._line("", block.caption)
                    self._link(self._table(block))
                elif isinstance(block, Paragraph | Facts | Items):
                    for label, text in _labelled(block):
                        self._line(label, text)

    def _line(self, label: str, text: str) -> None:
        text, rest = text[:_MOST_CHARACTERS], text[_MOST_CHARACTERS:]
        self.row += 1
        self.front.set_row(self.row, min(_LINE_HEIGHT * len(wrap(text, _TEXT_WIDTH)), _TALLEST))
        for place, words in enumerate([label, text]):
            _put(self.front, self.row, place, words, self.look(text_wrap=True, valign="top"))
        if rest:
            self._line("", rest)

    def _link(self, name: str) -> None:
        look = self.look(font_color="#0563c1", underline=1, valign="top")
        self.front.write_url(self.row, 0, f"internal:{quote_sheetname(name)}!A1", look, name)

    def _sheet(self, name: str) -> Any:
        # A name may hold a model's. Excel takes 31 characters, not all signs, and ignores case.
        name = " ".join(re.sub(r"[][:*?/\\']", " ", printable(name)).split())[:31]
        taken = {sheet.name.casefold() for sheet in self.book.worksheets()}
        names = (name if number == 1 else f"{name[:27]} {number}" for number in count(1))
        sheet = self.book.add_worksheet(
            next(name for name in names if name.casefold() not in taken)
        )
        sheet.hide_gridlines(2)
        sheet.set_default_row(_LINE_HEIGHT)
        sheet.set_paper(9)  # A4
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def _table(self, table: Table) -> str:
        sheet, last = self._sheet(table.name), len(table.rows) + 1
        _put(sheet, 0, 0, table.caption, self.look(bold=True))
        columns = list(_spread(table))
        depth = max(len(wrap(heading, _HEADING_WIDTH)) for heading, _cells, _words in columns)
        sheet.set_row(1, _LINE_HEIGHT * depth)
        for place, (heading, cells, words) in enumerate(columns):
            align = "left" if words else "right"
            look = self.look(bold=True, top=2, bottom=1, align=align, valign="top", text_wrap=True)
            _put(sheet, 1, place, heading, look)
            for row, cell in enumerate(cells, 2):
                pattern = cell.pattern if isinstance(cell, Number) else "General"
                look = self.look(num_format=pattern, align=align, bottom=2 * (row == last))
                _put(sheet, row, place, cell, look)
            widest = max(cell_len(str(cell)) for cell in [*cells, *wrap(heading, _HEADING_WIDTH)])
            sheet.set_column(place, place, min(max(widest, 8), 60) + 3)
        lines = (line for note in table.notes for line in wrap(note, _TEXT_WIDTH))
        for row, line in enumerate(lines, last + 2):
            _put(sheet, row, 0, line, self.look(font_color="#555555"))
        sheet.freeze_panes(2, 0)
        return str(sheet.name)


def _labelled(block: Paragraph | Facts | Items) -> list[tuple[str, str]]:
    if isinstance(block, Facts):
        return list(block.pairs)
    if isinstance(block, Paragraph):
        return [(block.text, "") if block.look == "heading" else ("", block.text)]
    numbered = enumerate(block.texts, 1)
    return [(f"[{n}]" if block.look == "references" else "", text) for n, text in numbered]


def _spread(table: Table) -> Iterator[tuple[str, list[Cell], bool]]:
    """Give the heading and cells of each column, and whether it is text. Limits get their own."""
    for place, (column, words) in enumerate(zip(table.columns, table.flush_left, strict=True)):
        cells = table.cells(place)
        yield column.heading, [_part(cell, "value") for cell in cells], words
        if any(isinstance(cell, Number) and cell.limits for cell in cells):
            yield _("{limits} lower", limits=column.limits), [_part(c, "low") for c in cells], False
            yield (
                _("{limits} upper", limits=column.limits),
                [_part(c, "high") for c in cells],
                False,
            )


def _part(cell: Cell, part: str) -> Cell:
    if isinstance(cell, str):
        return cell if part == "value" and cell != UNDEFINED else ""
    value = getattr(cell, part)
    if value is None or math.isnan(value):
        return ""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    # A cut-off's pattern starts with its operator, which its limits do not have.
    if part != "value" and cell.pattern.startswith('"'):
        return Number(value, cell.limits, pattern_like(cell.limits))
    return Number(value, cell.text, cell.pattern)


def _put(sheet: Any, row: int, column: int, cell: Cell, look: Any) -> None:
    if isinstance(cell, Number):
        sheet.write_number(row, column, cell.value, look)
    elif text := printable(cell):
        # XlsxWriter takes a text of the form <r>...</r> for its own markup.
        sheet.write_string(row, column, text + " " * text.endswith("</r>"), look)
    else:
        sheet.write_blank(row, column, None, look)
