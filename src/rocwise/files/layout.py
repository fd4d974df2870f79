"""Finding the table in a grid of text: the header, the data, and the notes around them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.files.cells import MISSING_MARKS, SAMPLED_COLUMNS, classify
from rocwise.files.source import empty
from rocwise.inputs.names import fitting_columns
from rocwise.results.arrays import Ints

HEAD_ROWS = 200  # the header is sought among these

_FOOTNOTE = re.compile(
    r"[#*] |```|(notes?|source|abbreviations?|[备備]?[注註]|说明|(数据|资料)?来源) ?\d?[:：]", re.I
)
_TOTAL = re.compile(r"((grand |sub)?totals?|[合总總小] *[计計]|总和) ?([:：]|[(（].*)?", re.I)
_SUMMARY = re.compile(
    r"(sum|mean|average|median|sd|std|min|max|n|count|平均[值数]?|均[值数]|中位数|标准差|最[大小]值)"
    r"[.:：]?",
    re.I,
)
_UNIT = re.compile(r"[(（\[].*|.*[/%℃°].*|[mµμnpk]?[glm]|cm|mmhg|years?|days?|岁|天", re.IGNORECASE)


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


def make_grid(cells: pl.DataFrame, numbers: Ints) -> Grid:
    """Trim each cell, and leave out the blank rows."""
    if not cells.width:
        return Grid(cells, numbers[:0])
    cells = cells.select(pl.all().str.strip_chars().replace("", None))
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return Grid(cells.filter(filled), numbers[filled.to_numpy()])


def find_layout(grid: Grid, needs: Sequence[str]) -> Layout:
    """Find the header and the data of a grid that has some rows."""
    head = _Head(grid.cells.head(HEAD_ROWS))
    header = head.find_header(needs)
    start = header + 1 + head.holds_units(header + 1)
    end = grid.cells.height
    while end > max(start, grid.cells.height - HEAD_ROWS) and is_note(grid.cells, end - 1):
        end -= 1
    # Files joined end to end, and sheets laid out for printing, repeat the header.
    same = list(zip(grid.cells.columns, head.rows[header], strict=True))[:SAMPLED_COLUMNS]
    repeats = grid.cells.select(pl.all_horizontal(pl.col(a).eq_missing(b) for a, b in same))
    in_body = ~repeats.to_series().to_numpy()
    in_body[:start] = in_body[end:] = False
    skipped = [int(row) for row in np.flatnonzero(~in_body) if row != header]
    return Layout(
        head.names(header), header, np.flatnonzero(in_body), tuple(map(grid.text, skipped))
    )


def is_note(cells: pl.DataFrame, row: int) -> bool:
    """Tell whether a row at the foot of a table is a footnote or a total, not a subject."""
    filled = [(place, cell) for place, cell in enumerate(cells.row(row)) if cell]
    place, first = filled[0]
    column = cells.to_series(place)
    if _SUMMARY.fullmatch(first):
        # In a column of labels, SD or N is one of them; and beside a label, Min is a patient.
        words = (
            (at, cell)
            for at, cell in filled
            if cell[0].isalpha() and cell.lower() not in MISSING_MARKS
        )
        if any((cells.to_series(at) == cell).sum() > 1 for at, cell in words):
            return False
        others = column.head(HEAD_ROWS).drop_nulls()
        return bool(others.filter(others.str.contains(r"^\p{L}")).is_unique().all())
    lone_word = len(filled) == 1 < cells.width and any(map(str.isalpha, first))
    is_marked = lone_word or _FOOTNOTE.match(first) or _TOTAL.fullmatch(first)
    return bool(is_marked) and (column == first).sum() == 1


def check_layout(layout: Layout, grid: Grid, name: str) -> None:
    """Stop at a table with no names or no data."""
    names = classify(pl.Series([name for name in layout.names if name], dtype=pl.String))
    if (names["point"] | names["comma"]).all():
        raise InputError(
            "Row {row} of {name} holds numbers where the column names should be. "
            "Add a row of names above the data.",
            row=int(grid.numbers[layout.header]),
            name=name,
        )
    if not len(layout.body):
        raise empty(name)


def unnamed(place: int) -> str:
    return f"column_{place + 1}"


class _Head:
    """The first rows of a grid, with the numbers and the words among them told apart."""

    def __init__(self, cells: pl.DataFrame) -> None:
        self.rows = cells.rows()
        cells = cells[:, :SAMPLED_COLUMNS]
        kinds = classify(pl.concat(cells.get_columns()))
        shape = cells.width, cells.height
        self.number = (kinds["point"] | kinds["comma"]).to_numpy().reshape(shape).T
        self.word = ~kinds["missing"].to_numpy().reshape(shape).T & ~self.number
        lower = slice(cells.height // 2, None)
        self.numeric = self.number[lower].sum(axis=0) > self.word[lower].sum(axis=0)
        self.counts = [Counter(column) for column in cells]

    def find_header(self, needs: Sequence[str]) -> int:
        """Take the first wide row with the names needed, or else the one above the data."""
        filled = [sum(map(bool, self.merged(row))) for row in range(len(self.rows))]
        usual = sorted(filled)[len(filled) // 2]
        wide = [row for row, n in enumerate(filled) if 2 * n > usual]
        if needs:
            for row in wide:
                names = self.names(row)
                if all(fitting_columns(need, names) for need in needs):
                    return row
        header = wide[0]
        for row in wide[1:]:
            if self.is_heading(row) and not self.holds_units(row, strictly=True):
                header = row
            elif self.is_heading(header) or self.number[row, self.numeric].all():
                break
        return header

    def is_heading(self, row: int) -> bool:
        """Tell whether a row has words above the numbers, no number, and no label of the data."""
        labels = (
            self.counts[place][self.rows[row][place]] for place in np.flatnonzero(self.word[row])
        )
        return (
            bool(self.word[row, self.numeric].any())
            and not self.number[row].any()
            and max(labels) == 1
        )

    def holds_units(self, row: int, *, strictly: bool = False) -> bool:
        """Tell whether a row holds units or, less strictly, a second set of names."""
        if row + 1 >= len(self.rows):
            return False
        if not self.is_heading(row):
            return set(self.rows[row]) <= {"-", None} and bool(self.numeric.any())
        words = [self.rows[row][place] for place in np.flatnonzero(self.word[row] & self.numeric)]
        units = [word for word in words if len(word) < 16 and _is_unit(word)]
        return 2 * len(units) > len(words) or (not strictly and len(set(words)) > 1)

    def merged(self, row: int) -> list[str | None]:
        """Give a row in which each blank takes the cell above, from which it may be merged."""
        above = self.rows[row - 1]
        if not row or sum(map(bool, above)) < 2:
            return list(self.rows[row])
        return [cell or upper for cell, upper in zip(self.rows[row], above, strict=True)]

    def names(self, row: int) -> list[str]:
        """Give a row as names. Those that occur twice start with the heading of their group."""
        names = [" ".join((cell or "").split()) for cell in self.merged(row)]
        if not row or sum(map(bool, self.rows[row - 1])) < 2:
            return names
        counts = Counter(filter(None, names))
        groups = pl.Series(self.rows[row - 1], dtype=pl.String).forward_fill()
        return [
            f"{group} {name}" if group and counts[name] > 1 else name
            for group, name in zip(groups, names, strict=True)
        ]


def _is_unit(word: str) -> bool:
    is_name_with_unit = re.match(r"[^(（\[]+[(（\[]", word)
    return not is_name_with_unit and bool(_UNIT.fullmatch(word))
