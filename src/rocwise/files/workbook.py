"""Excel and OpenDocument workbooks, and the choice of a sheet."""

import zipfile
from collections.abc import Sequence

import fastexcel
import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.files.layout import Grid, check_layout, find_layout, make_grid
from rocwise.files.merged import fill_merged
from rocwise.files.source import Source, empty, refuse_beyond
from rocwise.files.table import Table, grid_table
from rocwise.files.workbook_limits import check_workbook
from rocwise.i18n import Listing, Option
from rocwise.inputs.names import fitting_columns, named_columns

MOST_BYTES = 200 * 2**20


def read_workbook(source: Source, sheet: str | int | None, needs: Sequence[str]) -> Table:
    """Read the sheet that is named, or else the only one that fits."""
    refuse_beyond(source.name, source.size, MOST_BYTES)
    content = source.read()
    with source.reading(fastexcel.FastExcelError, zipfile.BadZipFile, RuntimeError):
        check_workbook(content, source)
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
