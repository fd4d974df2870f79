"""Large CSV files in which every line is one full row: polars reads only the columns used."""

import codecs
import mmap
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.io.files.cells import file_marks
from rocwise.io.files.decoding import decode, find_separator
from rocwise.io.files.layout import HEAD_ROWS, find_layout, is_note, unnamed
from rocwise.io.files.numbers import may_be_thousands
from rocwise.io.files.origin import Origin
from rocwise.io.files.source import Source
from rocwise.io.files.table import Table
from rocwise.io.files.text import ragged, read_records
from rocwise.results.arrays import Array, Bools
from rocwise.validation.names import fitting_places

LARGE_BYTES = 2**22

_BLOCK_BYTES = 2**22
# A bare carriage return; or a space, then a quote.
_BEYOND_POLARS = re.compile(r'\r(?!\n)|[,;\t|] +"(?![,;\t|\r\n])')


@dataclass(frozen=True, slots=True)
class Dialect:
    """What the first rows of a UTF-8 file show. ``head`` holds the first data rows as text."""

    origin: Origin
    separator: str
    names: tuple[str, ...]
    lines_before: int
    head: pl.DataFrame

    def scan(self, data: Path | bytes, *, typed: bool) -> pl.LazyFrame:
        """Scan the data rows into columns named "0", "1" and so on.

        With ``typed``, columns that start with plain numbers are parsed as such, and polars
        raises an error if they go on otherwise. All other columns are text.
        """
        typed = typed and "," not in file_marks(self.head)
        schema = {cells.name: _plain_type(cells) if typed else pl.String for cells in self.head}
        # Watching for R's NA slows polars by a tenth, so do it only where one has been seen.
        gaps = [c.name for c in self.head if schema[c.name] != pl.String and "NA" in c]
        return pl.scan_csv(
            data,
            has_header=False,
            separator=self.separator,
            skip_lines=self.lines_before,
            schema=schema,
            null_values=dict.fromkeys(gaps, "NA") or None,
            glob=False,
        )


def sniff(
    source: Source, encoding: str | None, needs: Sequence[str], header_row: int | None = None
) -> Dialect | None:
    """Study the first lines. Give ``None`` if polars could not read the file as it stands."""
    lines = source.head(LARGE_BYTES).split(b"\n", HEAD_ROWS)[:-1]
    content = b"\n".join([*lines, b""])
    try:
        text, encoding = decode(content, encoding or "utf-8", source.name)
        separator = find_separator(text)
        grid, widths = read_records(text, separator, source.name)
        layout = find_layout(grid, needs, header_row)
    except InputError:  # another encoding, or these lines end inside a quoted cell or too soon
        return None
    if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig") or _BEYOND_POLARS.search(text):
        return None
    if not len(layout.body) or min(widths[layout.header :]) < max(widths):
        return None
    lines_before = int(grid.numbers[layout.body[0]]) - 1
    if any(line > lines_before for line, _ in layout.skipped):
        return None
    origin = source.origin(
        encoding=encoding,
        separator=separator,
        header_row=int(grid.numbers[layout.header]),
        skipped=layout.skipped,
    )
    names = tuple(name or unnamed(place) for place, name in enumerate(layout.names))
    return Dialect(origin, separator, names, lines_before, grid.cells[layout.body])


def read_large(
    source: Source, encoding: str | None, needs: Sequence[str], header_row: int | None = None
) -> Table | None:
    """Read a large and regular file. Give ``None`` for one that must be read as text."""
    dialect = sniff(source, encoding, needs, header_row)
    if dialect is None:
        return None
    places = fitting_places(needs, dialect.names) or [0]
    try:
        loaded = dict(zip(places, _load(source.data, dialect, places), strict=True))
    except pl.exceptions.PolarsError:  # a long line, another encoding or a stray quote
        regular_height(source, dialect)
        return None
    last = loaded.get(len(dialect.names) - 1)
    none_short = last is not None and not last.has_nulls()
    height = regular_height(source, dialect, none_short=none_short)
    if not height or (none_short and height != len(loaded[places[0]])):
        return None
    # A header repeated among the data leaves no column of plain numbers.
    all_text = all(cells.dtype == pl.String for cells in loaded.values())
    if all_text and dialect.names[places[0]] in loaded[places[0]]:
        return None
    return Table(
        dialect.names,
        partial(_load, source.data, dialect),
        dialect.origin,
        range(dialect.lines_before + 1, dialect.lines_before + 1 + height),
        sample=dialect.head,
        load_text=partial(_load, source.data, dialect, typed=False),
        loaded={place: cells.head(height) for place, cells in loaded.items()},
    )


def _load(
    data: Path | bytes,
    dialect: Dialect,
    places: list[int],
    rows: int | None = None,
    typed: bool = True,
) -> list[pl.Series]:
    def read(*, typed: bool) -> pl.DataFrame:
        return dialect.scan(data, typed=typed).select(pl.nth(places)).slice(0, rows).collect()

    try:
        return read(typed=typed).get_columns()
    except pl.exceptions.ComputeError:
        return read(typed=False).get_columns()


def _plain_type(cells: pl.Series) -> type[pl.DataType]:
    filled = cells.filter(cells != "NA")
    if set(filled) == {"0", "1"}:  # most likely an outcome
        return pl.Int8
    if may_be_thousands(filled):
        return pl.String
    fitting = (t for t in (pl.Int64, pl.Float64) if not filled.cast(t, strict=False).has_nulls())
    return next(fitting, pl.String) if len(filled) else pl.String


def regular_height(source: Source, dialect: Dialect, *, none_short: bool = False) -> int | None:
    """Count the data rows, if each line has all the fields and the last is not a note.

    polars pads a short line and, when it reads only some columns, cuts a long one, both silently.
    If it is known that no line is short, the right total of separators is proof enough.
    """
    count = partial(_full_lines, ord(dialect.separator), len(dialect.names), none_short=none_short)
    with source.open() as file:
        for _ in range(dialect.lines_before):
            file.readline()
        start = file.tell()
        if isinstance(source.data, bytes):
            return _count_rows(source.data, start, dialect, count)
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return _count_rows(content, start, dialect, count)


def _count_rows(
    content: bytes | mmap.mmap, start: int, dialect: Dialect, count: Callable[..., int]
) -> int | None:
    tail = content[-4096:]
    end = len(content) - len(tail) + len(tail.rstrip(b"\r\n"))
    edges = [start]
    while (edge := content.find(b"\n", edges[-1] + _BLOCK_BYTES, end)) > 0:
        edges.append(edge + 1)
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        counts = list(pool.map(partial(count, content), edges, edges[1:]))
    last = content[edges[-1] : end] + b"\n"
    counts.append(count(last, 0, len(last)))
    if 0 in counts[:-2]:  # too far from the end to be a footnote
        at = counts.index(0)
        first_line = dialect.lines_before + sum(counts[:at]) + 1
        _refuse_ragged(content[edges[at] : edges[at + 1]], first_line, dialect)
    return None if 0 in counts or _ends_with_note(last, dialect) else sum(counts)


def _refuse_ragged(block: bytes, first_line: int, dialect: Dialect) -> None:
    """Name a ragged line at once, unless a quoted line break before it may explain it."""
    for line, text in enumerate(block.split(b"\n"), first_line):
        outside_quotes = text.split(b'"')[::2]
        if text.count(b'"') % 2 or b"\r" in text.rstrip():
            return
        found = 1 + sum(part.count(dialect.separator.encode()) for part in outside_quotes)
        if found != len(dialect.names) and text.strip(b",;\t| \r") and dialect.separator != " ":
            raise ragged(dialect.origin.name, line, found, len(dialect.names))


def _full_lines(
    separator: int,
    width: int,
    content: bytes | mmap.mmap,
    start: int,
    end: int,
    *,
    none_short: bool = False,
) -> int:
    """Count the lines of a block if all have ``width`` fields; otherwise give 0."""
    block = np.frombuffer(content, np.uint8, end - start, start)
    is_separator, is_end = block == separator, block == ord("\n")
    if none_short and np.count_nonzero(is_separator) == (width - 1) * (
        n := np.count_nonzero(is_end)
    ):
        return int(n)
    separators, ends = _bits(is_separator), _bits(is_end)
    if (quotes := block == ord('"')).any():
        quoted = _between(_bits(quotes))
        if (ends & quoted).any():
            return 0
        separators &= ~quoted
    lines = np.bitwise_count(ends).astype(np.int32)
    # The separators that each word inherits from the line it starts in.
    surplus = np.bitwise_count(separators) - (width - 1) * lines
    carried = surplus.cumsum(dtype=np.int32) - surplus
    while ends.any():  # check the first line end in every word, then remove it
        before = ends - 1
        carried -= width - 1
        if np.logical_and(carried + np.bitwise_count(separators & before & ~ends), ends).any():
            return 0
        ends &= before
    return int(lines.sum())


def _bits(marks: Bools) -> Array:
    """Pack marks into 64-bit words, first mark lowest, so that 64 bytes are checked at a time."""
    packed = np.packbits(marks, bitorder="little")
    return np.append(packed, np.zeros(-len(packed) % 8, np.uint8)).view("<u8")


def _between(quotes: Array) -> Array:
    """Mark what follows an odd number of quotes (Langdale and Lemire 2019, the prefix XOR)."""
    for shift in (1, 2, 4, 8, 16, 32):
        quotes ^= quotes << shift
    odd = quotes >> 63
    return quotes ^ -(np.bitwise_xor.accumulate(odd) ^ odd)


def _ends_with_note(block: bytes, dialect: Dialect) -> bool:
    line = block[block.rfind(b"\n", 0, -1) + 1 :].decode(errors="replace")
    try:
        last, _ = read_records(line, dialect.separator, dialect.origin.name)
    except InputError:
        return True
    return is_note(pl.concat([dialect.head, last.cells], how="diagonal"), -1)
