"""Workbooks of Excel 97 to 2003. xlrd, unlike fastexcel, tells of formats and merged cells."""

import io
import struct

import xlrd

from rocwise.io.files.sheets.sheet import (
    Book,
    Cells,
    GatheredBook,
    Span,
    is_percent_format,
    number_text,
)
from rocwise.io.files.source import Source, locked

# xlrd does not check what it unpacks, so a damaged file can raise any of these.
_BROKEN = (
    *(xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error),
    *(LookupError, AssertionError, ArithmeticError, TypeError, AttributeError),
)


def read_xls(source: Source) -> Book:
    content = source.read()
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise locked(source.name)
    with source.reading(*_BROKEN):
        book = xlrd.open_workbook(
            file_contents=content,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # a harmless fault of many hospital exports
        )
        percent = {
            key for key, f in book.format_map.items() if is_percent_format(f.format_str or "")
        }
        styles = {style for style, xf in enumerate(book.xf_list) if xf.format_key in percent}
        return GatheredBook({s.name: _gather(s, styles) for s in book.sheets()}, source.name)


def _gather(sheet: xlrd.sheet.Sheet, percent_styles: set[int]) -> Cells:
    cells = Cells(
        shown=not sheet.visibility,
        hidden_rows=[row + 1 for row, info in sheet.rowinfo_map.items() if info.hidden],
        merged=[Span(left + 1, top + 1, end) for top, end, left, _right in sheet.merged_cells],
    )
    for row in range(sheet.nrows):
        values = zip(sheet.row_types(row), sheet.row_values(row), strict=True)
        for column, (kind, value) in enumerate(values):
            if kind == xlrd.XL_CELL_TEXT:
                text = value
            elif kind == xlrd.XL_CELL_NUMBER:
                percent = (
                    bool(percent_styles) and sheet.cell_xf_index(row, column) in percent_styles
                )
                text = number_text(float(value), percent=percent)
            elif kind == xlrd.XL_CELL_DATE and 0 <= value < 2_958_466:  # up to the year 9999
                text = str(xlrd.xldate_as_datetime(value, sheet.book.datemode))
            elif kind == xlrd.XL_CELL_DATE:
                text = "########"  # as Excel shows it
            elif kind == xlrd.XL_CELL_BOOLEAN:
                text = "true" if value else "false"
            else:  # blank, or an error
                continue
            cells.add(row + 1, column + 1, text)
    return cells
