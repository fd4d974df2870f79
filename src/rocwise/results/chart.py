"""What a figure shows, as plain data. `rocwise.plot` draws it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocwise.i18n import Message
from rocwise.results.arrays import Floats
from rocwise.results.estimate import Estimate

Text = str | Message
Scale = Literal["linear", "log", "probit"]
Corner = Literal["lower right", "lower left", "upper right", "upper left"]
Look = Literal[
    "line",
    "mean",
    "second mean",
    "faint",
    "outline",
    "smooth",
    "segment",
    "filled",
    "points",
    "cloud",
    "ticks",
    "guide",
]

UNIT = (0.0, 1.0)


class ScopeTitle(Message):
    """A title that says which rows are drawn, and so stays beside a title of the user's."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Axis:
    """An axis. Without ``limits`` it fits the data; ``levels`` name the positions 0, 1, 2...

    A linear axis chooses its own ticks unless it is given ``ticks``.
    """

    label: Text
    limits: tuple[float, float] | None = None
    scale: Scale = "linear"
    levels: tuple[Text, ...] = ()
    ticks: tuple[float, ...] = ()


THRESHOLDS = Axis(Message("Threshold"))


@dataclass(frozen=True, slots=True, eq=False)
class Band:
    """The area between ``low`` and ``high`` at each ``x``."""

    x: Floats
    low: Floats
    high: Floats
    name: Text = ""


@dataclass(frozen=True, slots=True)
class Mark:
    """A labelled point."""

    x: float
    y: float
    label: Text = ""


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """A line or a set of points, with all that belongs to it.

    Series of one ``group`` share a colour and a line style; those of none are drawn in grey or
    black. A series with a ``name`` or an ``estimate`` stands in the legend; those with the same
    ``shared_name`` stand there once, under that. If ``stepped``, each ``y`` holds from the ``x``
    before it. ``band`` is the uncertainty and ``shade`` an area under the line. Points may have
    ``x_bars`` and ``y_bars``, the low and high ends of their intervals.
    """

    x: Floats
    y: Floats
    name: Text = ""
    group: int | None = None
    look: Look = "line"
    stepped: bool = False
    shared_name: Text = ""
    estimate: Estimate | None = None
    thresholds: Floats | None = None
    band: Band | None = None
    shade: Band | None = None
    marks: tuple[Mark, ...] = ()
    x_bars: tuple[Floats, Floats] | None = None
    y_bars: tuple[Floats, Floats] | None = None


def guide(
    x: Sequence[float], y: Sequence[float], name: Text = "", group: int | None = None
) -> Series:
    """Make a reference line, such as the chance diagonal."""
    return Series(np.array(x, float), np.array(y, float), name, group, "guide")


@dataclass(frozen=True, slots=True)
class AtRisk:
    """How many of one ``group`` are still followed at each of the x axis's ``ticks``."""

    name: Text
    counts: tuple[int, ...]
    group: int


@dataclass(frozen=True, slots=True, eq=False)
class Lines:
    """Series on two axes.

    If ``colored``, series that have thresholds are coloured by them. ``rules`` are labelled
    vertical lines. ``corner`` is where the legend is tried first. ``notes`` are written at the
    lower right, and ``remarks`` at the foot of the legend. ``at_risk`` stands under the x axis.
    """

    x: Axis
    y: Axis
    series: tuple[Series, ...]
    title: Text = ""
    corner: Corner = "lower right"
    thresholds: Axis = THRESHOLDS
    colored: bool = False
    rules: tuple[tuple[float, Text], ...] = ()
    square: bool = True
    notes: tuple[Estimate, ...] = ()
    remarks: tuple[Text, ...] = ()
    at_risk: tuple[AtRisk, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Matrix:
    """A table of counts, true classes down and predicted ones across, shaded by row proportion."""

    classes: tuple[Text, ...]
    counts: Floats
    title: Text = ""
    axes: tuple[Text, Text] = (Message("True class"), Message("Predicted class"))


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a forest plot. ``note`` stands in place of an estimate that is undefined."""

    name: Text
    estimate: Estimate | None = None
    size: Text = ""
    note: Text = ""
    look: Literal["part", "whole", "heading"] = "part"
    group: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Forest:
    """Estimates with their intervals, one a row, against a line at ``reference``."""

    x: Axis
    rows: tuple[Row, ...]
    size_heading: Text = ""
    reference: float | None = None
    title: Text = ""


@dataclass(frozen=True, slots=True)
class Box:
    """A number of subjects in a flow diagram, with ``lines`` that divide it."""

    name: Text
    n: float
    lines: tuple[Text, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Flow:
    """Of the ``first`` subjects some are set ``aside``; those ``kept`` divide into the ``ends``."""

    first: Box
    aside: Box | None
    kept: Box
    ends: tuple[Box, ...] = ()
    title: Text = ""


@dataclass(frozen=True, slots=True)
class Ruler:
    """A line with labelled ``marks`` and unlabelled ``minor`` ones, at places from 0 to 1.

    Labels stand under it, or ``above``. Where they crowd, the later ones are left out, unless
    ``every_label`` is needed.
    """

    name: Text
    marks: tuple[tuple[float, Text], ...]
    minor: tuple[float, ...] = ()
    above: bool = False
    every_label: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Rulers:
    """Rulers one under another, to be read straight up and down, as in a nomogram."""

    rulers: tuple[Ruler, ...]
    title: Text = ""


Panel = Flow | Lines | Matrix | Forest | Rulers


@dataclass(frozen=True, slots=True, eq=False)
class Grid:
    """Lettered panels, filled row by row."""

    panels: tuple[Panel, ...]
    columns: int | None = None
    title: Text = ""


Chart = Panel | Grid


def panels_of(chart: Chart) -> tuple[Panel, ...]:
    return chart.panels if isinstance(chart, Grid) else (chart,)
