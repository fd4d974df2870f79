"""Fit words and tables into a width, counted in cells: a Chinese character takes two."""

import math
import re
from dataclasses import dataclass
from itertools import chain, groupby, pairwise

from rich.cells import cell_len, chop_cells

from rocwise.document.outline import Cell, Column, Table, printable

GAP = 2
# A line may break after a space or a Chinese character, but never before closing punctuation.
_WORD = re.compile(r"[（“]*(?:[^ ⺀-￯“]+(?:～[^ ⺀-￯]+)?|[⺀-￯])[，。、；：）”]* *|.")
_CELL_WIDTHS = (40, 24, 14)  # tried in turn, when one line to a cell is too wide


@dataclass(frozen=True, slots=True)
class Fitted:
    """A table that fits, and the ``lines`` of each cell by column, with the heading first.

    If ``stacked``, limits stand under their values and words are wrapped.
    """

    table: Table
    stacked: bool
    lines: list[list[list[str]]]

    @property
    def widths(self) -> list[int]:
        return [_widest(column) for column in self.lines]

    @property
    def span(self) -> int:
        return _span(self.widths)


def fit(table: Table, width: int) -> list[Fitted]:
    """Set a table whole, or in as few parts as fit, each with the columns that name the rows."""
    table = table.without_repeats()
    for cell_width in (None, *_CELL_WIDTHS):
        if (whole := _set(table, cell_width)).span <= width:
            return [whole]
    runs = groupby(range(table.stub, len(table.columns)), lambda at: table.columns[at].key or at)
    units, parts = [list(places) for _key, places in runs], [[*range(len(table.columns))]]
    widths = whole.widths
    for count in range(2, len(units) + 1):
        cuts = [math.ceil(len(units) * part / count) for part in range(count + 1)]
        parts = [[*range(table.stub), *chain(*units[start:end])] for start, end in pairwise(cuts)]
        if all(_span([widths[place] for place in places]) <= width for places in parts):
            break
    return [
        Fitted(table.only(places), whole.stacked, [whole.lines[place] for place in places])
        for places in parts
    ]


def wrap(text: object, width: int) -> list[str]:
    """Break a text into lines.

    >>> wrap("灵敏度为 63.4%，特异度为 80.6%。", 16)
    ['灵敏度为 63.4%，', '特异度为 80.6%。']
    """
    lines = [""]
    for word in _WORD.findall(printable(text)):
        for piece in [word] if cell_len(word.rstrip()) <= width else chop_cells(word, width):
            if lines[-1] and cell_len((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip().lstrip(" ") for line in lines]  # an em space indents a table's row


def _set(table: Table, cell_width: int | None) -> Fitted:
    lines = []
    for place, column in enumerate(table.columns):
        cells = table.cells(place)
        if cell_width is None:
            lines.append([[printable(cell)] for cell in [column, *cells]])
        else:
            body = [_stack(cell, cell_width) for cell in cells]
            lines.append([_heading(column, _widest(body), cell_width), *body])
    return Fitted(table, cell_width is not None, lines)


def _stack(cell: Cell, cell_width: int) -> list[str]:
    if isinstance(cell, str):
        return wrap(cell, cell_width)
    return [cell.text, f"({cell.limits})"] if cell.limits else [cell.text]


def _heading(column: Column, least: int, most: int) -> list[str]:
    longest_word = _widest([[word.strip() for word in _WORD.findall(column.heading)]])
    lines = wrap(column.heading, max(least, min(longest_word, most), 8))
    return lines + ([f"({column.limits})"] if column.limits else [])


def _span(widths: list[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _widest(cells: list[list[str]]) -> int:
    return max((cell_len(line) for cell in cells for line in cell), default=0)
