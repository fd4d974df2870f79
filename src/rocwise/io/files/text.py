"""Delimited text as a table, with the line number of each record."""

import csv
import io
from array import array
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from rocwise.errors import InputError, UnsupportedError
from rocwise.io.files.decoding import decode, find_separator
from rocwise.io.files.layout import Grid, Layout, check_layout, find_layout, make_grid
from rocwise.io.files.source import MOST_BYTES, Source, empty
from rocwise.io.files.table import Table, grid_table
from rocwise.results.arrays import Ints

MOST_CELLS = 100_000_000
MOST_COLUMNS = 100_000

_BATCH_CELLS = 2**20


def read_text(
    source: Source, encoding: str | None, needs: Sequence[str], header_row: int | None = None
) -> Table:
    """Read a file of any encoding and layout, whole and as text."""
    text, encoding = decode(source.read(), encoding, source.name)
    separator = find_separator(text)
    grid, widths = read_records(text, separator, source.name)
    layout = find_layout(grid, needs, header_row)
    check_layout(layout, grid, source.name)
    if _has_row_names(grid, layout, widths) and (separator != "," or text.startswith('"')):
        layout.names.insert(0, layout.names.pop())
        widths[layout.header] += 1
    _check_widths(grid, layout, widths, source.name)
    return grid_table(grid, layout, source.origin(encoding=encoding, separator=separator))


def read_records(text: str, separator: str, name: str) -> tuple[Grid, Ints]:
    """Split text into a grid, and give the number of fields in each of its rows."""
    lines, widths, batches, width = array("q"), array("q"), [], 0
    for cells, starts, counts in record_batches(text, separator, name):
        lines.extend(starts)
        widths.extend(counts)
        width = max(width, *counts)
        if width > MOST_COLUMNS or width * len(widths) > MOST_CELLS:
            raise UnsupportedError(
                "{name} has more than {cells:,} cells or {columns:,} columns, the limits for text "
                "that must be read into memory. Save only the columns that you need.",
                name=name,
                cells=MOST_CELLS,
                columns=MOST_COLUMNS,
            )
        batches.append(deal(pl.Series(cells, dtype=pl.String), np.array(counts)))
    rows = pl.concat(batches, how="diagonal") if batches else pl.DataFrame()
    grid = make_grid(rows, np.asarray(lines))
    if not grid.cells.height:
        raise empty(name)
    return grid, np.asarray(widths)[np.searchsorted(lines, grid.numbers)]


def record_batches(
    text: str, separator: str, name: str
) -> Iterator[tuple[list[str], list[int], list[int]]]:
    """Yield the cells of some records end to end, with each record's first line and width."""
    stream = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")
    csv.field_size_limit(MOST_BYTES)
    trimmed = map(str.strip, stream) if separator == " " else stream
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    cells: list[str] = []
    starts, counts, line = [], [], 1
    try:
        for record in reader:
            if record:
                cells += record
                starts.append(line)
                counts.append(len(record))
            line = reader.line_num + 1
            if len(cells) >= _BATCH_CELLS:
                yield cells, starts, counts
                cells, starts, counts = [], [], []
    except csv.Error as error:
        raise InputError(
            "Line {line} of {name} has a quotation mark that is stray or not closed, or the file "
            "is cut short. Correct that line, or save the file again.",
            line=line,
            name=name,
        ) from error
    if cells:
        yield cells, starts, counts


def deal(cells: pl.Series, widths: Ints, most: int = MOST_COLUMNS) -> pl.DataFrame:
    """Deal cells into at ``most`` so many columns, filling out the short records with null."""
    places, height = np.arange(min(widths.max(), most))[:, None], len(widths)
    sources = np.where(places < widths, widths.cumsum() - widths + places, len(cells))
    dealt = cells.extend_constant(None, 1).gather(sources.ravel())
    return pl.DataFrame({str(n): dealt.slice(n * height, height) for n in range(len(places))})


def _has_row_names(grid: Grid, layout: Layout, widths: Ints) -> bool:
    """R's write.table starts each row with its name, and gives that column no heading."""
    if not (widths[layout.body] == widths[layout.header] + 1).all():
        return False
    first, last = (grid.cells.to_series(place)[layout.body] for place in (0, widths[layout.header]))
    return first.is_unique().all() and last.null_count() < len(last)


def _check_widths(grid: Grid, layout: Layout, widths: Ints, name: str) -> None:
    """Stop at a row whose cells may have slipped into the wrong columns."""
    named = max(place for place, column in enumerate(layout.names) if column) + 1
    expected, found = widths[layout.header], widths[layout.body]
    usual = np.bincount(found).argmax()
    beyond = grid.cells[layout.body, min(usual, expected) : max(usual, expected)]
    if usual >= named and all(column.is_null().all() for column in beyond):
        expected = usual  # only the header, or only the data, ends with a separator
    for row in np.flatnonzero(found != expected)[:1]:
        raise ragged(name, int(grid.numbers[layout.body[row]]), int(found[row]), int(expected))


def ragged(name: str, line: int, found: int, expected: int) -> InputError:
    return InputError(
        "Line {line} of {name} has the wrong number of fields: {found}, where the header has "
        "{expected}. Look there for a missing or stray separator, or a file cut short.",
        line=line,
        name=name,
        found=found,
        expected=expected,
    )
