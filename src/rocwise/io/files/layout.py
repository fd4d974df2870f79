"""Finding the table in a grid of text: the header, the data, and the notes around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files.cells import SAMPLED_COLUMNS, classify
from rocwise.io.files.header import Head
from rocwise.io.files.source import empty
from rocwise.io.files.summaries import summary_rows
from rocwise.results.arrays import Ints

HEAD_ROWS = 200  # the header is sought among these
_FEW_VALUES = 10

_FOOTNOTE = re.compile(
    r"[#*] |```|(notes?|source|abbreviations?|[备備]?[注註]|说明|(数据|资料)?来源) ?\d?[:：]", re.I
)
_TOTAL = re.compile(r"((grand |sub)?totals?|[合总總小] *[计計]|总和) ?([:：]|[(（].*)?", re.I)


@dataclass(frozen=True, slots=True)
class Grid:
    """The rows that are not blank: their ``cells`` as text or null, and their ``numbers``."""

    cells: pl.DataFrame
    numbers: Ints

    def text(self, row: int) -> tuple[int, str]:
        return int(self.numbers[row]), " ".join(filter(None, self.cells.row(row)))


@dataclass(frozen=True, slots=True)
class Layout:
    """Positions in a grid: the ``header``, and the ``body`` of data rows."""

    names: list[str]
    header: int
    body: Ints
    skipped: tuple[tuple[int, str], ...]
    is_named: bool


def make_grid(cells: pl.DataFrame, numbers: Ints) -> Grid:
    """Trim each cell, and leave out the blank rows."""
    if not cells.width:
        return Grid(cells, numbers[:0])
    cells = cells.select(pl.all().str.strip_chars().replace("", None))
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return Grid(cells.filter(filled), numbers[filled.to_numpy()])


def find_layout(grid: Grid, needs: Sequence[str], header_row: int | None = None) -> Layout:
    """Find the header, unless its number is given, and the data of a grid that has some rows."""
    if header_row is not None and header_row not in grid.numbers:
        raise InputError(
            "Row {row} is blank, so it cannot hold the column names. Change or leave out {option}.",
            about="header_row",
            row=header_row,
            option=Option("header_row"),
        )
    given = 0 if header_row is None else int(np.searchsorted(grid.numbers, header_row))
    top = max(given - 1, 0)
    head = Head(grid.cells.slice(top, HEAD_ROWS), needs)
    row = head.find_header() if header_row is None else given - top
    header, names = top + row, head.names(row)
    start = header + 1 + head.holds_units(row + 1)
    # Files joined end to end, and sheets laid out for printing, repeat the header.
    same = list(zip(grid.cells.columns, head.rows[row], strict=True))[:SAMPLED_COLUMNS]
    repeats = grid.cells.select(pl.all_horizontal(pl.col(a).eq_missing(b) for a, b in same))
    in_body = ~repeats.to_series().to_numpy()
    in_body[:start] = False
    in_body[in_body] = ~summary_rows(grid.cells.filter(in_body))
    for last in range(grid.cells.height - 1, max(start, grid.cells.height - HEAD_ROWS) - 1, -1):
        if in_body[last] and not _is_footnote(grid.cells, last):
            break
        in_body[last] = False
    skipped = tuple(grid.text(int(at)) for at in np.flatnonzero(~in_body) if at != header)
    is_named = header_row is not None or not (
        _are_numbers(names) or (not needs and _is_subject(head, row))
    )
    return Layout(names, header, np.flatnonzero(in_body), skipped, is_named)


def is_note(cells: pl.DataFrame, row: int) -> bool:
    """Tell whether a row at the foot of a table is a footnote or a summary, not a subject."""
    return _is_footnote(cells, row) or bool(summary_rows(cells)[row])


def _is_footnote(cells: pl.DataFrame, row: int) -> bool:
    filled = [(place, cell) for place, cell in enumerate(cells.row(row)) if cell]
    place, first = filled[0]
    lone_word = len(filled) == 1 < cells.width and any(map(str.isalpha, first))
    is_marked = lone_word or _FOOTNOTE.match(first) or _TOTAL.fullmatch(first)
    return bool(is_marked) and (cells.to_series(place) == first).sum() == 1


def _is_subject(head: Head, row: int) -> bool:
    """Tell whether a row has numbers above the numbers, and a value of a category elsewhere."""
    if head.word[row, head.numeric].any():
        return False
    cells = zip(head.rows[row], head.counts, strict=False)
    are_values = [len(counts) <= _FEW_VALUES and counts[cell] > 1 for cell, counts in cells if cell]
    if head.numeric.any():
        return any(are_values)
    others = {cell for each in head.rows if each != head.rows[row] for cell in enumerate(each)}
    return all(are_values) and others.issuperset(enumerate(head.rows[row]))


def _are_numbers(names: list[str]) -> bool:
    # A number that occurs twice has been told apart, as in "1 (2)".
    kinds = classify(pl.Series([name.split(" (")[0] for name in names if name], dtype=pl.String))
    return bool((kinds["point"] | kinds["comma"]).all())


def check_layout(layout: Layout, grid: Grid, name: str) -> None:
    """Stop at a table with no names or no data."""
    if not layout.is_named:
        raise InputError(
            "Row {row} of {name} holds data where the column names should be. "
            "Add a row of names above the data, or give its number with {option}.",
            row=int(grid.numbers[layout.header]),
            name=name,
            option=Option("header_row"),
            about="header_row",
        )
    if not len(layout.body):
        raise empty(name)


def unnamed(place: int) -> str:
    return f"column_{place + 1}"
