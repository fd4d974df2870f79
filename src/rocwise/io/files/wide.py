"""Text with thousands of columns, which is read as one long column and then cut up.

A frame costs time for each of its columns at each step, which for a gene table adds up to a minute.
"""

import numpy as np
import polars as pl

from rocwise.io.files.cells import SAMPLED_COLUMNS
from rocwise.io.files.decoding import decode, find_separator
from rocwise.io.files.header import told_apart
from rocwise.io.files.layout import HEAD_ROWS, find_layout, make_grid, unnamed
from rocwise.io.files.source import MOST_BYTES, Source
from rocwise.io.files.table import Table
from rocwise.io.files.text import MOST_CELLS, MOST_COLUMNS, deal, ragged, record_batches
from rocwise.results.arrays import Ints

FEWEST_COLUMNS = 500
_ROWS_PER_COLUMN = 4  # in a taller file, reading only the columns that are used saves more


def read_wide(source: Source, encoding: str | None, header_row: int | None) -> Table | None:
    """Read a wide file with one row of names. Give ``None`` for any other."""
    lines = source.head(2**20).splitlines()[:5]
    marks = (sum(map(line.count, b",;\t|")) for line in lines)
    width, length = max(zip(marks, map(len, lines), strict=True), default=(0, 0))
    if width < FEWEST_COLUMNS or source.size > min(MOST_BYTES, _ROWS_PER_COLUMN * width * length):
        return None
    text, encoding = decode(source.read(), encoding, source.name)
    separator = find_separator(text)
    if separator == " " or text.count(separator) > MOST_CELLS:
        return None
    cells, numbers, widths = _split(text, separator, source.name)
    if not FEWEST_COLUMNS <= widths.max(initial=0) <= MOST_COLUMNS:
        return None
    starts = widths.cumsum() - widths
    grid = make_grid(deal(cells, widths, SAMPLED_COLUMNS), numbers)
    if not grid.cells.height:
        return None
    layout = find_layout(grid, (), header_row)
    body = numbers.searchsorted(grid.numbers[layout.body])
    header = int(numbers.searchsorted(grid.numbers[layout.header]))
    names = told_apart(cells.slice(starts[header], widths[header]).to_list())
    is_plain = layout.is_named and len(body) and layout.names[:-1] == names[: len(layout.names) - 1]
    # A row that is blank only in its first columns is no blank row.
    blank = np.flatnonzero(~np.isin(numbers, grid.numbers))
    if not is_plain or any(_trimmed(cells.slice(starts[at], widths[at])).count() for at in blank):
        return None
    width = int(np.bincount(widths[body]).argmax())
    for row in body[widths[body] != width][:1]:
        raise ragged(source.name, int(numbers[row]), int(widths[row]), len(names))
    first, last = (_trimmed(cells.gather(starts[body] + place)) for place in (0, width - 1))
    may_be_r = width == len(names) + 1 and (separator != "," or text[0] == '"')
    if may_be_r and first.is_unique().all() and last.count():
        names.insert(0, "")  # R gives the names of the rows no heading
    if width != len(names):
        return None

    def load(places: list[int], rows: int) -> list[pl.Series]:
        own = starts[body[:rows]]
        dealt = _trimmed(cells.gather((np.array(places)[:, None] + own).ravel()))
        return [dealt.slice(at * len(own), len(own)) for at in range(len(places))]

    origin = source.origin(
        encoding=encoding,
        separator=separator,
        header_row=int(numbers[header]),
        skipped=layout.skipped,
    )
    names = [name or unnamed(place) for place, name in enumerate(names)]
    return Table(names, load, origin, numbers[body], sample=grid.cells[layout.body[:HEAD_ROWS]])


def _split(text: str, separator: str, name: str) -> tuple[pl.Series, Ints, Ints]:
    """Give all cells end to end, and the line and the width of each record."""
    if '"' in text or text.count("\r") != text.count("\r\n"):
        cells, numbers, widths = zip(*record_batches(text, separator, name), strict=True)
        joined = pl.concat(pl.Series(batch, dtype=pl.String) for batch in cells)
        return joined, np.concatenate(numbers), np.concatenate(widths)
    records = pl.Series(text.split("\n"), dtype=pl.String).str.split(separator)
    lengths = records.list.len().to_numpy().astype(np.int64)
    return records.explode(), np.arange(1, len(records) + 1), lengths


def _trimmed(cells: pl.Series) -> pl.Series:
    cells = cells.str.strip_chars()
    return cells.set(cells == "", None)
