"""Excel and OpenDocument workbooks, and the choice of a sheet."""

import io
import re
import zipfile
from collections.abc import Sequence

import fastexcel
import numpy as np
import polars as pl

from rocwise.errors import InputError, UnsupportedError
from rocwise.files.layout import Grid, Layout, check_layout, empty, find_layout, make_grid
from rocwise.files.source import Source, damaged, refuse_beyond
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
    try:
        _check_workbook(content, source)
        book = fastexcel.read_excel(content)
        names = book.sheet_names if sheet is None else [_find_sheet(sheet, book.sheet_names)]
        grids = {name: grid for name in names if (grid := _read_sheet(book, name)).cells.height}
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise damaged(source.name, source.format, error) from error
    if not grids:
        raise empty(source.name)
    layouts = {name: find_layout(grid, needs) for name, grid in grids.items()}
    chosen = _choose_sheet(layouts, needs, source.name)
    check_layout(layouts[chosen], grids[chosen], source.name)
    origin = source.origin(sheet=chosen, sheets=tuple(book.sheet_names))
    return grid_table(grids[chosen], layouts[chosen], origin)


def _read_sheet(book: fastexcel.ExcelReader, name: str) -> Grid:
    """Read a sheet as text. fastexcel's text keeps nine decimals, so its numbers mend the rest."""
    text = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
    exact = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    columns = [
        numbers.cast(pl.String).zip_with(rounded.fill_null(False), cells)
        for cells, numbers in zip(text, exact, strict=True)
        for rounded in [cells.cast(pl.Float64, strict=False) != numbers]
    ]
    return make_grid(pl.DataFrame(columns), np.arange(1, text.height + 1))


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


def _choose_sheet(layouts: dict[str, Layout], needs: Sequence[str], name: str) -> str:
    def fit(layout: Layout) -> tuple[int, bool]:
        found = sum(bool(fitting_columns(need, layout.names)) for need in needs)
        return found, sum(map(bool, layout.names)) > 1 and len(layout.body) > 1

    best = max(map(fit, layouts.values()))
    fitting = [sheet for sheet, layout in layouts.items() if fit(layout) == best]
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
            raise InputError(
                "{name} is protected by a password. Open it, and save a copy without one.",
                name=source.name,
            )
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
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return width * max((int(row) for _, row in cells), default=0)
