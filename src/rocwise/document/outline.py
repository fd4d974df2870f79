"""A report as plain blocks. It is built once from the findings, and each format renders it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal

from rocwise.document.prose import bracketed
from rocwise.i18n import N_

if TYPE_CHECKING:
    from rocwise.document.calculator import Field, Readout
    from rocwise.results.chart import Chart, Text

# Characters that steer a terminal, turn text around or cannot be written in XML.
_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_SHORT = 24
_SYMBOL = re.compile(r"(?<![\w-])([pPnz])(?= [=<>] | value| 值|$)", re.ASCII)


class Detail(IntEnum):
    """The shortest format that has room for a block or a column."""

    TERMINAL = 0
    DOCUMENT = 1
    WORKBOOK = 2


@dataclass(frozen=True, slots=True)
class Number:
    """A value, with the ``text`` that a reader sees and the spreadsheet ``pattern`` that shows it.

    ``limits`` is the text of ``low`` and ``high``.
    """

    value: float
    text: str
    pattern: str = "General"
    low: float | None = None
    high: float | None = None
    limits: str = ""

    def __str__(self) -> str:
        return bracketed(self.text, self.limits)


Cell = str | Number


@dataclass(frozen=True, slots=True)
class Column:
    """A column. ``limits`` says what stands in brackets after its numbers, such as "95% CI".

    ``key`` tells apart columns that are headed alike. Neighbours that share one stay together.
    """

    heading: str
    limits: str = ""
    detail: Detail = Detail.TERMINAL
    key: object = None

    def __str__(self) -> str:
        return bracketed(self.heading, self.limits)


@dataclass(frozen=True, slots=True, kw_only=True)
class Placed:
    """Where a block stands: in the ``paper``, or else in the supplement.

    The terminal shows those of the paper, and those that answer what the user ``asked`` for.
    """

    paper: bool = False
    asked: bool = False


@dataclass(frozen=True, slots=True)
class Table(Placed):
    """A table. ``name`` is short enough for a sheet; the first ``stub`` columns name the rows."""

    name: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    stub: int = 1
    detail: Detail = Detail.TERMINAL

    def cells(self, column: int) -> list[Cell]:
        return [row[column] for row in self.rows]

    def texts(self) -> dict[str, list[str]]:
        """Give the text of each column's cells, by its heading."""
        return {str(each): list(map(str, self.cells(at))) for at, each in enumerate(self.columns)}

    @property
    def flush_left(self) -> list[bool]:
        """Whether each column holds names or phrases, rather than numbers and short marks."""
        return [
            place < self.stub
            or any(isinstance(cell, str) and len(cell) > _SHORT for cell in self.cells(place))
            for place in range(len(self.columns))
        ]

    def only(self, places: Sequence[int]) -> Table:
        """Keep the columns at these places."""
        return replace(
            self,
            columns=[self.columns[place] for place in places],
            rows=[[row[place] for place in places] for row in self.rows],
            stub=sum(place < self.stub for place in places),
        )

    def without_repeats(self) -> Table:
        """Blank the names that only repeat those of the row above, as a printed table does."""
        rows = [list(row) for row in self.rows]
        for above, row in zip(self.rows, rows[1:], strict=False):
            for place in range(self.stub - 1):
                if row[place] != above[place]:
                    break
                row[place] = ""
        return replace(self, rows=rows)


@dataclass(frozen=True, slots=True)
class Paragraph(Placed):
    """Running text; or a ``heading`` over what follows; or a ``command`` to be copied."""

    text: str
    look: Literal["text", "heading", "command"] = "text"
    detail: Detail = Detail.TERMINAL


@dataclass(frozen=True, slots=True)
class Facts(Placed):
    """Short statements, each after its label."""

    pairs: Sequence[tuple[str, str]]
    detail: Detail = Detail.TERMINAL


@dataclass(frozen=True, slots=True)
class Items(Placed):
    """A list. References are numbered."""

    texts: Sequence[str]
    look: Literal["points", "cautions", "references"] = "points"
    detail: Detail = Detail.TERMINAL


@dataclass(frozen=True, slots=True, eq=False)
class Slider:
    """A curve along which a reader of the page can move a cut-off.

    Sliders with the same ``key`` share ``points``: the text and counts of each, and the first.
    """

    key: int
    name: Text
    points: Callable[[], dict[str, Any]]
    prevalence: float | None = None  # at which the predictive values are restated
    precision: bool = False  # whether its figure has recall and precision for axes


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A chart and its place in a report.

    Attributes
    ----------
    name
        Its kind, and the stem of its files.
    section, caption
        The key of the section in which it stands, and what it says there.
    sliders
        If it is one ROC or precision-recall panel, one for each of its curves.
    paper
        Whether it stands in the paper, and not in its section of the supplement.
    """

    name: str
    section: str
    caption: Text
    chart: Chart
    sliders: Sequence[Slider] = ()
    paper: bool = False


@dataclass(frozen=True, slots=True)
class Picture(Placed):
    figure: Figure
    caption: str
    detail: Detail = Detail.DOCUMENT


@dataclass(frozen=True, slots=True)
class Calculator(Placed):
    """A form on the page alone: its ``fields`` add up to a ``total``, which gives the readouts."""

    title: str
    fields: Sequence[Field]
    total: str
    readouts: Sequence[Readout]
    detail: Detail = Detail.DOCUMENT


Block = Table | Paragraph | Facts | Items | Picture | Calculator


@dataclass(frozen=True, slots=True)
class Section:
    """``key`` is a stable ASCII name, for links."""

    key: str
    title: str
    blocks: Sequence[Block]
    supplement: bool = False


@dataclass(frozen=True, slots=True)
class Outline:
    """The sections of the paper, and then those of the supplement."""

    title: str
    sections: Sequence[Section]

    @property
    def paper(self) -> list[Section]:
        return [section for section in self.sections if not section.supplement]

    @property
    def figures(self) -> list[Figure]:
        blocks = (block for section in self.sections for block in section.blocks)
        return [block.figure for block in blocks if isinstance(block, Picture)]

    @property
    def supplement(self) -> list[Section]:
        """The sections that a document puts under the heading `SUPPLEMENT`."""
        return [section for section in self.sections if section.supplement]


SUPPLEMENT = N_("Supplementary material")


# The rates that the page works out at each point of a slider.
SLIDER_RATES = {
    "sensitivity": N_("Sensitivity"),
    "specificity": N_("Specificity"),
    "youden": N_("Youden index"),
    "ppv": N_("PPV"),
    "npv": N_("NPV"),
    "accuracy": N_("Accuracy"),
}


def printable(text: object) -> str:
    r"""Put a text into words that any format can hold, on one line.

    >>> printable("PCT\r\n(ng/mL)\x1b")
    'PCT (ng/mL)'
    """
    return _CONTROLS.sub("", re.sub(r"[\t\r\n]+", " ", str(text)))


def with_symbols(text: object) -> Iterator[tuple[str, bool]]:
    """Cut a text into pieces, and tell which are the symbols that journals set in italics.

    >>> list(with_symbols("(p = 0.027)"))
    [('(', False), ('p', True), (' = 0.027)', False)]
    """
    pieces = _SYMBOL.split(printable(text))
    return ((piece, place % 2 == 1) for place, piece in enumerate(pieces) if piece)
