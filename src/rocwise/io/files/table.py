"""A table that has been opened: its columns, read as numbers or as labels on request."""

import copy
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.files.cells import LOST_ORDER, as_text, file_marks
from rocwise.io.files.codes import (
    NO_CODE,
    Conventions,
    drop_coded_labels,
    drop_coded_numbers,
    refuse_likely_codes,
)
from rocwise.io.files.describe import Column, describe_column, is_id_name
from rocwise.io.files.labels import label_codes, label_numbers, parse_labels
from rocwise.io.files.layout import HEAD_ROWS, Grid, Layout, unnamed
from rocwise.io.files.numbers import Place, parse_numbers, rank_levels
from rocwise.io.files.origin import Origin
from rocwise.io.files.ratings import scale_for
from rocwise.results.arrays import Bools, Ints
from rocwise.results.caution import Caution
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels, as_numbers
from rocwise.validation.names import find_column, fitting_places, match_columns, named_columns
from rocwise.validation.predicted import refuse_unwritten_class
from rocwise.validation.spelling import key_for, label_key

DESCRIBED_ROWS = 1_000_000

# The options whose columns are checked for codes such as 999.
_MEASUREMENTS = ("score", "scores", "time", "truth", "where", "adjust")


class Table:
    """Named columns of equal height. Make one with `open_table`.

    ``load`` fetches the first so many rows of the columns at some positions, and ``loaded`` holds
    any that are at hand. ``sample`` holds the first rows as text, to show how decimals are written.
    ``captions`` are the variable labels of an SPSS, Stata or SAS file, by column.
    ``load_text`` fetches columns as they are written, where ``load`` would parse them.
    ``cautions`` are those from putting the table together, and ``unmatched`` counts the subjects
    who were lost in that.
    """

    cautions: tuple[Caution, ...] = ()
    unmatched = 0

    def __init__(
        self,
        columns: Iterable[str],
        load: Callable[[list[int], int], list[pl.Series]],
        origin: Origin,
        row_numbers: range | Ints,
        *,
        sample: pl.DataFrame | None = None,
        loaded: dict[int, pl.Series] | None = None,
        value_labels: Mapping[str, Mapping[Any, str]] | None = None,
        captions: Mapping[str, str] | None = None,
        load_text: Callable[[list[int], int], list[pl.Series]] | None = None,
    ) -> None:
        self.columns, self.origin, self.value_labels = tuple(columns), origin, value_labels or {}
        self._load, self._row_numbers, self.sample = load, row_numbers, sample
        self._loaded, self.captions = loaded or {}, captions or {}
        self._rows_to_load = len(row_numbers)
        self._kept: Ints | None = None
        self._load_text, self.conventions = load_text, Conventions()

    @property
    def height(self) -> int:
        return len(self._row_numbers)

    @property
    def row_numbers(self) -> Ints:
        """The sheet row or file line of each row, as the user sees it."""
        rows = self._row_numbers
        return np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows

    def find(self, name: str, about: str | None = None) -> str:
        """Give the real name of the column that ``name`` means."""
        return find_column(self._by_caption(name), self.columns, about=about)

    def match(self, pattern: str, about: str | None = None) -> list[str]:
        """Give the real names of the columns that a name or a pattern means."""
        return match_columns(self._by_caption(pattern), self.columns, about=about)

    def load(self, needs: Iterable[str]) -> list[pl.Series]:
        """Fetch some columns in one pass over the file."""
        return self.fetch(fitting_places(needs, self.columns))

    def cells(self, name: str, about: str | None = None) -> pl.Series:
        """Give a column as the file holds it, under its real name."""
        return self.fetch([self.columns.index(self.find(name, about))])[0]

    def numbers(
        self, name: str, *, levels: Sequence[object] | None = None, about: str | None = None
    ) -> Numbers:
        """Read a column as numbers, or as ratings if ``levels`` lists its values, lowest first."""
        numbers = self._numbers(self.cells(name, about), levels, about)
        codes = self.conventions.codes_of(numbers.name, shared=about != "count")
        numbers = drop_coded_numbers(numbers, codes) if codes else numbers
        if about in _MEASUREMENTS and NO_CODE not in codes and not is_id_name(numbers.name):
            labelled = self.value_labels.get(numbers.name, {})
            numeric = [code for code in labelled if not isinstance(code, str)]
            refuse_likely_codes(numbers, numeric, self.place(numbers.name, about))
        return numbers

    def labels(
        self,
        name: str,
        *,
        named: Collection[object] = (),
        about: str | None = None,
        as_written: bool = False,
    ) -> Labels:
        """Read a column as categories. A ``named`` value is never taken as a mark for missing.

        Clusters, and columns named like an ID, are read as written: 1.1 is not 1.10.
        """
        name = self.find(name, about)
        is_id = about in ("cluster", "case") or is_id_name(name)
        cells = self.written(name) if is_id else self.cells(name)
        labels = self._labels(cells, named, as_written, is_id)
        if about == "predicted":
            refuse_unwritten_class(labels)
        return labels

    def written(self, name: str) -> pl.Series:
        """Give a column as `cells` does, but that of a text file always as text."""
        if self._load_text is None:
            return self.cells(name)
        (cells,) = self._load_text([self.columns.index(name)], self._rows_to_load)
        return (cells if self._kept is None else cells[self._kept]).alias(name)

    def all_written(self) -> list[pl.Series]:
        """Give every column as `written` does, even those that share a name."""
        places = list(range(len(self.columns)))
        if self._load_text is None:
            return self.fetch(places)
        columns = self._load_text(places, self._rows_to_load)
        return columns if self._kept is None else [cells[self._kept] for cells in columns]

    def missing_codes(self, name: str) -> Collection[Any]:
        """Give the codes that the user has said mean "missing" in a column."""
        return self.conventions.codes_of(name, shared=True)

    def following(self, conventions: Conventions) -> Self:
        """Read the cells by what the user has said of them."""
        table = copy.copy(self)
        table.conventions = conventions
        return table

    def take(self, rows: Ints | Bools) -> Self:
        """Keep some rows. The cells of the others are never parsed."""
        positions = np.arange(self.height)[rows]
        table = copy.copy(self)
        table._row_numbers = self.row_numbers[positions]
        table._kept = positions if self._kept is None else self._kept[positions]
        return table

    def with_cells(self, cells: pl.Series) -> Self:
        """Put other cells in the column that has their name."""
        if self._kept is not None:
            cells = cells.clear(self._rows_to_load).scatter(self._kept, cells)
        table = copy.copy(self)
        table._loaded = self._loaded | {self.columns.index(cells.name): cells}
        table.value_labels = {c: v for c, v in self.value_labels.items() if c != cells.name}
        return table

    def head(self, n: int) -> Self:
        """Keep the first rows. The others are not read from the file."""
        if n >= self.height:
            return self
        if self._kept is not None:
            return self.take(np.arange(n))
        table = copy.copy(self)
        table._row_numbers, table._rows_to_load = self._row_numbers[:n], n
        table._loaded = {place: cells.head(n) for place, cells in self._loaded.items()}
        return table

    def where(self, name: str, values: Collection[object], about: str | None = None) -> Self:
        """Keep the rows in which a column holds one of ``values``."""
        labels = self.labels(name, named=values, about=about)
        key = key_for(labels.values)
        codes = {key(value): code for code, value in enumerate(labels.values)}
        for value in values:
            if key(value) not in codes:
                raise InputError(
                    "No row has {value!r} in the column {column!r}, which holds {found}.",
                    about=about,
                    value=value,
                    column=labels.name,
                    found=Listing(labels.values, quoted=True),
                )
        return self.take(np.isin(labels.codes, [codes[key(value)] for value in values]))

    def describe(self, names: Iterable[str] | None = None) -> tuple[Column, ...]:
        """Say what all or some columns hold, judging by at most `DESCRIBED_ROWS` rows."""
        head = self.head(DESCRIBED_ROWS)
        rows = head.row_numbers
        columns = head.fetch(range(len(self.columns))) if names is None else map(head.cells, names)
        return tuple(describe_column(cells, rows, head._numbers, head._labels) for cells in columns)

    def preview(self, n: int = 10) -> list[tuple[int, tuple[str, ...]]]:
        """Give the number and the cells of each of the first rows."""
        head = self.head(n)
        columns = head.fetch(range(len(self.columns)))
        return [
            (int(number), tuple("" if cell is None else str(cell) for cell in cells))
            for number, *cells in zip(head.row_numbers, *columns, strict=True)
        ]

    def _by_caption(self, name: str) -> str:
        """Give the one column with this caption, unless it is the name of a column."""
        meant = named_columns(name, list(self.captions.values()))
        if len(meant) != 1 or named_columns(name, list(self.columns)):
            return name
        return next(column for column, caption in self.captions.items() if caption == meant[0])

    def fetch(self, places: Sequence[int]) -> list[pl.Series]:
        """Give the columns at some positions as the file holds them."""
        if new := [place for place in places if place not in self._loaded]:
            self._loaded.update(zip(new, self._load(new, self._rows_to_load), strict=True))
        columns = [self._loaded[place].alias(self.columns[place]) for place in places]
        return columns if self._kept is None else [cells[self._kept] for cells in columns]

    def _labels(
        self,
        cells: pl.Series,
        named: Collection[object] = (),
        as_written: bool = False,
        is_id: bool = False,
    ) -> Labels:
        if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
            labels = as_labels(cells, cells.name)
        else:
            labels = parse_labels(as_text(cells), cells.name, named, as_written=as_written or is_id)
        if codes := self.conventions.codes_of(cells.name, shared=not is_id):
            labels = drop_coded_labels(labels, set(codes) - set(map(label_key, named)))
        value_labels = self.value_labels.get(cells.name)
        return label_codes(labels, value_labels, named) if value_labels else labels

    def place(self, name: str, about: str | None) -> Place:
        """Say where a column stands, for the parsing of its cells."""
        return Place(name, lambda row: int(self._row_numbers[row]), self._decimal, about)

    def _numbers(
        self, cells: pl.Series, levels: Sequence[object] | None = None, about: str | None = None
    ) -> Numbers:
        place = self.place(cells.name, about)
        if levels and cells.head(100 * len(levels)).n_unique() <= 10 * len(levels):
            scale = scale_for(self._labels(cells, levels).values, levels)
            ranked = rank_levels(self._labels(cells, scale), scale, place)
            if ranked is not None:
                return ranked
        if cells.dtype.is_numeric() or cells.dtype in (pl.Boolean, pl.Enum):
            numbers = as_numbers(cells, cells.name)
            value_labels = self.value_labels.get(cells.name)
            return label_numbers(numbers, value_labels) if value_labels else numbers
        if cells.dtype == LOST_ORDER:
            raise InputError(
                "The column {column!r} was saved as an ordered category, but its order cannot be "
                "read from the file. Give it, lowest first, as in {option}.",
                column=cells.name,
                option=Option("levels", ",".join(map(str, self._labels(cells).values[:20]))),
                about="levels",
            )
        return parse_numbers(as_text(cells), place)

    @cached_property
    def _marks(self) -> set[str]:
        return set() if self.sample is None else file_marks(self.sample)

    def _decimal(self, cell: str, among_wholes: bool) -> str | None:
        """Give the decimal mark of a cell like ``1,234``, as far as the other columns show it."""
        if self.conventions.decimal:
            return self.conventions.decimal
        marks, separator = self._marks, self.origin.separator
        if marks == {","} and "." in cell and separator in (",", None):
            return None  # such files have decimal points, and those commas may only part a list
        if len(marks) == 1:
            return "".join(marks)
        if "," in cell:
            return "." if separator == "," and not marks else None
        return None if separator == ";" or (separator and among_wholes) else "."


def grid_table(grid: Grid, layout: Layout, origin: Origin) -> Table:
    """Make the table that a layout marks out. Columns with no name and no value are left out."""
    body = grid.cells[layout.body]
    places = [at for at, name in enumerate(layout.names) if name or body.to_series(at).count()]
    return Table(
        [layout.names[place] or unnamed(place) for place in places],
        lambda wanted, rows: [body.to_series(places[at]).head(rows) for at in wanted],
        replace(origin, header_row=int(grid.numbers[layout.header]), skipped=layout.skipped),
        grid.numbers[layout.body],
        sample=body.head(HEAD_ROWS),
    )
