"""Fit words and tables into a width, counted in cells: a Chinese character takes two."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rich.cells import cell_len, chop_cells

from rocwise.report.outline import Cell, Column, Number, Table, printable

GAP = 2
# A line may break after a space or a Chinese character, but never before closing punctuation.
_WORD = re.compile(r"[（“]*(?:[^ ⺀-￯“]+(?:～[^ ⺀-￯]+)?|[⺀-￯])[，。、；：）”]* *|.")
_ROOM_FOR_NAMES = 28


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
        return sum(self.widths) + GAP * (len(self.lines) - 1)


def fit(table: Table, width: int) -> Iterator[Fitted]:
    """Set a table whole, or in as few parts as fit, each with the columns that name the rows."""
    table = table.without_repeats()
    plain = _set(table, stacked=False)
    if plain.span <= width:
        yield plain
        return
    widths = _set(table, stacked=True).widths
    stub, taken = list(range(table.stub)), list[int]()
    for place in range(table.stub, len(widths)):
        if taken and sum(widths[at] + GAP for at in [*stub, *taken, place]) - GAP > width:
            yield _set(table.only(stub + taken), stacked=True)
            taken = []
        taken.append(place)
    yield _set(table.only(stub + taken), stacked=True)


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
    return [line.strip() for line in lines]


def _set(table: Table, stacked: bool) -> Fitted:
    lines = []
    for place, column in enumerate(table.columns):
        cells = table.cells(place)
        if stacked:
            room = _ROOM_FOR_NAMES if table.stub < 2 else 2 * _ROOM_FOR_NAMES // (table.stub + 1)
            body = [_stack(cell, room) for cell in cells]
            lines.append([_heading(column, _widest(body), room), *body])
        else:
            lines.append([[printable(cell)] for cell in [column, *cells]])
    return Fitted(table, stacked, lines)


def _stack(cell: Cell, room: int) -> list[str]:
    if isinstance(cell, Number) and cell.limits:
        return [cell.text, f"({cell.limits})"]
    return wrap(cell, room)


def _heading(column: Column, least: int, most: int) -> list[str]:
    longest_word = _widest([[word.strip() for word in _WORD.findall(column.heading)]])
    lines = wrap(column.heading, max(least, min(longest_word, most), 8))
    return lines + ([f"({column.limits})"] if column.limits else [])


def _widest(cells: list[list[str]]) -> int:
    return max((cell_len(line) for cell in cells for line in cell), default=0)
