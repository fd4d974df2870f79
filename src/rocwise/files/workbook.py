"""Excel and OpenDocument workbooks, and the choice of a sheet."""

import io
import re
import zipfile
from collections.abc import Sequence

import fastexcel
import numpy as np
import polars as pl

from rocwise.errors import InputError, UnsupportedError
from rocwise.files.layout import Grid, check_layout, find_layout, make_grid
from rocwise.files.merged import column_number, fill_merged
from rocwise.files.source import Source, empty, locked, refuse_beyond
from rocwise.files.table import Table, grid_table
from rocwise.i18n import Listing, Option
from rocwise.inputs.names import fitting_columns, named_columns

MOST_BYTES = 200 * 2**20
MOST_UNPACKED_BYTES = 2**31
MOST_CELLS = 50_000_000


def read_workbook(source: Source, sheet: str | int | None, needs: Sequence[str]) -> Table:
    """Read the sheet that is named, or else the only one that fits."""
    refuse_beyond(source.name, source.size, MOST_BYTES)
    content = source.read()
    with source.reading(fastexcel.FastExcelError, zipfile.BadZipFile, RuntimeError):
        _check_workbook(content, source)
        book = fastexcel.read_excel(content)
        names = book.sheet_names if sheet is None else [_find_sheet(sheet, book.sheet_names)]
        texts = {name: _load(book, name, "string") for name in names}
        chosen = _choose_sheet(texts, needs, source.name)
        grid = _exact_grid(texts[chosen].to_polars(), _load(book, chosen, "float").to_polars())
    layout = find_layout(grid, needs)
    check_layout(layout, grid, source.name)
    if source.format == "xlsx":
        with source.reading(KeyError, SyntaxError, zipfile.BadZipFile):
            grid = fill_merged(grid, layout.body, content, chosen)
    return grid_table(grid, layout, source.origin(sheet=chosen, sheets=tuple(book.sheet_names)))


def _load(book: fastexcel.ExcelReader, name: str, dtype: fastexcel.DType) -> fastexcel.ExcelSheet:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)


def _exact_grid(text: pl.DataFrame, numbers: pl.DataFrame) -> Grid:
    """fastexcel's text keeps nine decimals, so write out again each number that it rounded."""
    columns = []
    for cells, exact in zip(text, numbers, strict=True):
        rounded = (cells.cast(pl.Float64, strict=False) != exact).fill_null(False)
        columns.append(exact.cast(pl.String).zip_with(rounded, cells))
    return _grid(pl.DataFrame(columns))


def _grid(cells: pl.DataFrame) -> Grid:
    return make_grid(cells, np.arange(1, cells.height + 1))


def _find_sheet(sheet: str | int, names: list[str]) -> str:
    found = named_columns(str(sheet), names)
    if len(found) == 1:
        return found[0]
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise InputError(
        "There is no sheet {sheet!r}. Give one of {sheets}, or its position counted from 1.",
        about="sheet",
        sheet=sheet,
        sheets=Listing(names, quoted=True, most=255),
    )


def _choose_sheet(sheets: dict[str, fastexcel.ExcelSheet], needs: Sequence[str], name: str) -> str:
    """Prefer the sheet with most of the columns needed, then one with a table, then one shown."""
    fits = {}
    for title, sheet in sheets.items():
        if (grid := _grid(sheet.to_polars())).cells.height:
            layout = find_layout(grid, needs)
            found = sum(bool(fitting_columns(need, layout.names)) for need in needs)
            is_table = sum(map(bool, layout.names)) > 1 and len(layout.body) > 1
            fits[title] = found, is_table, sheet.visible == "visible"
    if not fits:
        raise empty(name)
    fitting = [title for title, fit in fits.items() if fit == max(fits.values())]
    if len(fitting) > 1:
        raise InputError(
            "The sheets {sheets} of {name} could each be meant. Choose one, as in {option}.",
            about="sheet",
            sheets=Listing(fitting, quoted=True, most=255),
            name=name,
            option=Option("sheet", fitting[0]),
        )
    return fitting[0]


def _check_workbook(content: bytes, source: Source) -> None:
    """Refuse a workbook that is locked, or whose sheets would not fit in memory."""
    if source.format == "xls":
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise locked(source.name)
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        refuse_beyond(source.name, sum(part.file_size for part in parts), MOST_UNPACKED_BYTES)
        for part in parts:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename):
                _check_extent(archive, part, source.name)


def _check_extent(archive: zipfile.ZipFile, part: zipfile.ZipInfo, name: str) -> None:
    """Every cell up to the last value takes memory, so one stray value far away is too much."""
    with archive.open(part) as sheet:
        declared = re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
    if declared and _extent(declared) <= MOST_CELLS:
        return
    # Formatting alone also widens the declared range, so look at the cells that hold something.
    filled = re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', archive.read(part))
    if (cells := _extent([match.groups() for match in filled])) > MOST_CELLS:
        raise UnsupportedError(
            "A sheet of {name} spans {cells:,} cells, and the limit is {most:,}. Delete any stray "
            "cells far from the table, or save it as CSV.",
            name=name,
            cells=cells,
            most=MOST_CELLS,
        )


def _extent(cells: Sequence[tuple[bytes, ...]]) -> int:
    """Count the cells from A1 to the last row and column among (letters, digits) pairs."""
    letters = max({column for column, _ in cells}, key=lambda c: (len(c), c), default=b"")
    return column_number(letters) * max((int(row) for _, row in cells), default=0)
