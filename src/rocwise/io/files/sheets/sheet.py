"""A sheet in one form, whatever workbook holds it. Rows and columns are counted from 1."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from rocwise.errors import UnsupportedError
from rocwise.io.files.layout import Grid, make_grid
from rocwise.results.arrays import Ints

MOST_CELLS = 50_000_000


class Span(NamedTuple):
    """The rows that a merged cell covers. The file holds its value only in the first."""

    column: int
    top: int
    bottom: int


@dataclass(frozen=True, slots=True)
class Sheet:
    """The columns of the ``grid`` are named by their number, and percentages end with ``%``.

    ``uncalculated`` gives, by column, the rows whose formula has no saved result.
    """

    grid: Grid
    hidden_rows: Sequence[int]
    merged: Sequence[Span]
    uncalculated: dict[int, list[int]]


class Book(Protocol):
    """The sheets of a workbook."""

    @property
    def names(self) -> list[str]: ...

    def glance(self, name: str) -> tuple[Grid, bool]:
        """Give a sheet's cells well enough to choose among sheets, and whether it is shown."""

    def read(self, name: str) -> Sheet: ...


@dataclass(slots=True)
class Cells:
    """A sheet gathered cell by cell. Blank cells take no memory."""

    shown: bool = True
    rows: list[int] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    merged: list[Span] = field(default_factory=list)
    uncalculated: dict[int, list[int]] = field(default_factory=dict)

    def add(self, row: int, column: int, text: str | None, height: int = 1) -> None:
        """Add a cell that covers ``height`` rows. ``None`` is a formula with no saved result."""
        if text:
            self.rows.append(row)
            self.columns.append(column)
            self.texts.append(text)
        elif text is None:
            self.uncalculated.setdefault(column, []).append(row)
        if height > 1:
            self.merged.append(Span(column, row, row + height - 1))

    def grid(self, file: str) -> Grid:
        rows, columns = lines_to_keep(np.array(self.rows, int), np.array(self.columns, int), file)
        texts = pl.Series([*self.texts, None], dtype=pl.String)
        sources = np.full((len(columns), len(rows)), len(self.texts), np.uint32)
        places = np.searchsorted(columns, self.columns), np.searchsorted(rows, self.rows)
        sources[places] = np.arange(len(self.texts))
        cells = {str(column): texts.gather(at) for column, at in zip(columns, sources, strict=True)}
        return make_grid(pl.DataFrame(cells), rows)


class GatheredBook:
    """A `Book` whose sheets were all read at once."""

    def __init__(self, sheets: dict[str, Cells], file: str) -> None:
        self.names, self._sheets = list(sheets), sheets
        self._grids = {name: cells.grid(file) for name, cells in sheets.items()}

    def glance(self, name: str) -> tuple[Grid, bool]:
        return self._grids[name], self._sheets[name].shown

    def read(self, name: str) -> Sheet:
        cells = self._sheets[name]
        return Sheet(self._grids[name], cells.hidden_rows, cells.merged, cells.uncalculated)


def lines_to_keep(rows: Ints, columns: Ints, file: str) -> tuple[Ints, Ints]:
    """Give the rows and the columns that a grid needs for the cells at these positions.

    Blank rows are left out. So are blank columns if there are many, as before a stray cell.
    """
    rows, columns = np.unique(rows), np.unique(columns)
    if len(columns) and columns[-1] - columns[0] < len(columns) + 26:
        columns = np.arange(columns[0], columns[-1] + 1)
    refuse_cells(len(rows) * len(columns), file)
    return rows, columns


def refuse_cells(cells: int, file: str) -> None:
    if cells > MOST_CELLS:
        raise UnsupportedError(
            "A sheet of {name} spans {cells:,} cells, and the limit is {most:,}. Delete any stray "
            "cells far from the table, or save it as CSV.",
            name=file,
            cells=cells,
            most=MOST_CELLS,
        )


def is_percent_format(code: str) -> bool:
    """Tell whether a number format multiplies by 100. A quoted or escaped sign does not."""
    unquoted = "".join(code.split('"')[::2])
    return "%" in unquoted.replace("\\%", "").replace("_%", "")


def number_text(number: float, *, percent: bool = False) -> str:
    """Write a number so that it reads back exactly.

    >>> number_text(3.0), number_text(0.07, percent=True)
    ('3', '7%')
    """
    text = repr(number).removesuffix(".0")
    return f"{Decimal(text).scaleb(2):f}%" if percent else text
