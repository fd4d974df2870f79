"""From a workbook to a table: the choice of a sheet, and of the rows that it hides."""

import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.files.decoding import decode
from rocwise.io.files.layout import Grid, Layout, check_layout, find_layout, unnamed
from rocwise.io.files.sheets.sheet import Book, Sheet, number_text
from rocwise.io.files.source import Source, empty, refuse_beyond
from rocwise.io.files.table import Table, grid_table
from rocwise.results.arrays import Ints
from rocwise.validation.names import fitting_columns, fitting_places, named_columns

MOST_BYTES = 200 * 2**20
MOST_UNPACKED_BYTES = 2**31

_BROKEN = zipfile.BadZipFile, RuntimeError, KeyError, SyntaxError


def read_workbook(
    source: Source,
    sheet: str | int | None,
    needs: Sequence[str],
    *,
    encoding: str | None = None,
    header_row: int | None = None,
    rows: str | None = None,
) -> Table:
    """Read the sheet that is named, or else the only one that fits."""
    refuse_beyond(source.name, source.size, MOST_BYTES)
    with source.reading(*_BROKEN):
        book, encoding = _open_book(source, encoding)
        names = book.names if sheet is None else [_find_sheet(sheet, book.names)]
        chosen = _choose_sheet(book, names, needs, header_row, source.name)
        read = book.read(chosen)
    if not read.grid.cells.height:
        raise empty(source.name)
    layout = find_layout(read.grid, needs, header_row)
    check_layout(layout, read.grid, source.name)
    grid = _fill_merged(read, layout.body)
    is_hidden = np.isin(grid.numbers[layout.body], read.hidden_rows)
    if is_hidden.any() and rows is None:
        raise _hidden_rows(grid.numbers[layout.body][is_hidden], len(is_hidden), source.name)
    if rows == "visible":
        layout = replace(layout, body=layout.body[~is_hidden])
        check_layout(layout, grid, source.name)
    _check_calculated(read, layout, needs, source.name)
    grid = _complete_percentages(grid, layout.body)
    origin = source.origin(
        sheet=chosen, sheets=tuple(book.names), encoding=encoding, hidden_rows=int(is_hidden.sum())
    )
    return grid_table(grid, layout, origin)


def _open_book(source: Source, encoding: str | None) -> tuple[Book, str | None]:
    """Give the sheets, and the encoding of a workbook that is text."""
    format = source.format
    if format in ("html", "xml"):
        from rocwise.io.files.sheets.markup import read_html, read_xml

        text, encoding = decode(source.read(), encoding, source.name)
        return (read_html if format == "html" else read_xml)(text, source.name), encoding
    if format == "xls":
        from rocwise.io.files.sheets.xls import read_xls

        return read_xls(source), None
    with source.open() as file, zipfile.ZipFile(file) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    refuse_beyond(source.name, unpacked, MOST_UNPACKED_BYTES)
    if format == "ods":
        from rocwise.io.files.sheets.ods import read_ods

        return read_ods(source), None
    from rocwise.io.files.sheets.xlsx import XlsxBook

    return XlsxBook(source), None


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


def _choose_sheet(
    book: Book, titles: list[str], needs: Sequence[str], header_row: int | None, name: str
) -> str:
    """Prefer the sheet with most of the columns needed, then one with a table, then one shown."""
    if len(titles) == 1:
        return titles[0]
    fits = {}
    for title in titles:
        grid, is_shown = book.glance(title)
        if grid.cells.height:
            fits[title] = 0, False, is_shown
            with suppress(InputError):  # it lacks the header row
                layout = find_layout(grid, needs, header_row)
                found = sum(bool(fitting_columns(need, layout.names)) for need in needs)
                is_table = sum(map(bool, layout.names)) > 1 and len(layout.body) > 1
                fits[title] = found, is_table and layout.is_named, is_shown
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


def _fill_merged(sheet: Sheet, body: Ints) -> Grid:
    """Give the value of a merged cell to each of the ``body`` rows that it spans."""
    cells, numbers = sheet.grid.cells, sheet.grid.numbers[body]
    sources: dict[str, Ints] = defaultdict(lambda: np.arange(cells.height))
    for column, top, bottom in sheet.merged:
        first, end = np.searchsorted(numbers, [top, bottom + 1])
        if first + 1 < end and numbers[first] == top and str(column) in cells:
            sources[str(column)][body[first:end]] = body[first]
    filled = (cells[column].gather(rows) for column, rows in sources.items())
    return Grid(cells.with_columns(filled), sheet.grid.numbers)


def _complete_percentages(grid: Grid, body: Ints) -> Grid:
    """Write as percentages the cells that have lost that format, such as 0.22 among 16% and 31%.

    A bare 22 there, or a 0.5 among 0.4% and 0.7%, stays bare, and its column is refused.
    """
    completed = []
    for column in grid.cells:
        if not column.str.ends_with("%").any():
            continue
        cells = column[body]
        bare = cells.cast(pl.Float64, strict=False)
        shown = cells.filter(bare.is_null()).str.strip_suffix("%").cast(pl.Float64, strict=False)
        sizes = np.abs(bare.filter(bare != 0).to_numpy())
        if not (len(sizes) and shown.count() and sizes.max() < 1):
            continue
        if 10 * np.median(sizes) < np.median(np.abs(shown.drop_nulls().to_numpy())):
            texts = [number_text(number, percent=True) for number in bare.drop_nulls()]
            completed.append(column.clone().scatter(body[bare.is_not_null().to_numpy()], texts))
    return Grid(grid.cells.with_columns(completed), grid.numbers)


def _hidden_rows(hidden: Ints, total: int, name: str) -> InputError:
    return InputError(
        "A filter or the like hides {hidden:,} of the {total:,} rows of {name}, the first being "
        "row {row}. Use the visible rows with {visible}, or all of them with {every}.",
        about="rows",
        hidden=len(hidden),
        total=total,
        name=name,
        row=int(hidden[0]),
        visible=Option("rows", "visible"),
        every=Option("rows", "all"),
    )


def _check_calculated(sheet: Sheet, layout: Layout, needs: Sequence[str], name: str) -> None:
    """Stop at a formula with no result in a column that is needed, or in any if none is named."""
    if not sheet.uncalculated:
        return
    columns = [each or unnamed(place) for place, each in enumerate(layout.names)]
    for place in fitting_places(needs or columns, columns):
        formulas = sheet.uncalculated.get(int(sheet.grid.cells.columns[place]), [])
        for row in np.intersect1d(formulas, sheet.grid.numbers[layout.body])[:1]:
            raise InputError(
                "Row {row} of the column {column!r} holds a formula that was never calculated. "
                "Open {name} in Excel or WPS, save it, and try again.",
                row=int(row),
                column=columns[place],
                name=name,
            )
