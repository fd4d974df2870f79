"""Drawing a forest plot: names on the left, intervals in the middle, numbers on the right."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rocwise.plot.frame import RULE, set_axis, set_frame, size_of
from rocwise.plot.legend import figures, heading
from rocwise.plot.theme import GREY, INK, Theme
from rocwise.results.chart import Forest, Row

_GAP = 10  # points between columns
_NARROWEST = 52  # points for the intervals and the edges, in a figure whose width is given


def forest_height(chart: Forest, theme: Theme) -> float:
    """Give the height, in points, that the rows need."""
    return sum(_heights(_cells(chart, theme))) * theme.small


def draw_forest(ax: Axes, chart: Forest, theme: Theme) -> None:
    cells = _cells(chart, theme)
    heights = np.array(_heights(cells))
    middles = heights.cumsum() - heights / 2
    set_frame(ax, chart.title, theme)
    ax.spines[["left", "right", "top"]].set_visible(False)
    estimates = [row.estimate for row in chart.rows if row.estimate is not None]
    ends = [chart.reference, *(v for e in estimates for v in (e.low, e.value, e.high))]
    set_axis(ax, "x", chart.x, np.array(ends, float), theme)
    ax.set(yticks=[], ylim=(heights.sum(), 0))
    ax.xaxis.grid(False)
    if chart.reference is not None:
        line = [chart.reference] * 2, [heights[0], heights.sum()]
        ax.plot(*line, color=GREY, linewidth=0.7, linestyle=(0, (4, 3)))
    for row, y in zip(chart.rows, middles[1:], strict=True):
        _add_interval(ax, row, y, theme)

    widths, indent = _widths(cells, theme), _indent(chart, theme)
    size_at = -_GAP - widths[1]
    name_at = size_at - _GAP - widths[0] - indent
    looks = ["heading", *(row.look for row in chart.rows)]
    for (name, size, value), look, y in zip(cells, looks, middles, strict=True):
        _write(ax, name, (0, y), name_at + (0 if look == "heading" else indent), "left", theme)
        _write(ax, size, (0, y), -_GAP, "right", theme)
        _write(ax, value, (1, y), _GAP, "left", theme)
    width = size_of(ax)[0]
    rule = ax.axhline(heights[0], color=INK, linewidth=RULE, linestyle="-", clip_on=False)
    rule.set_xdata([name_at / width, 1 + (_GAP + widths[2]) / width])


def _cells(chart: Forest, theme: Theme) -> list[tuple[str, str, str]]:
    """Give the name, size and estimate of each row as text, after those of the heading."""
    size = theme.small
    cells = _wrapped(chart, theme, 17 * size, 15 * size)
    if not theme.cell:
        return cells
    room = theme.cell[0] - 3 * _GAP - _NARROWEST - _indent(chart, theme)
    if sum(_widths(cells, theme)) <= room:
        return cells
    # The limits go under their value, and the names take what is left.
    taken = sum(_widths(_wrapped(chart, theme, 17 * size, 8 * size), theme)[1:])
    return _wrapped(chart, theme, max(room - taken, 7 * size), 8 * size)


def _wrapped(
    chart: Forest, theme: Theme, name_width: float, value_width: float
) -> list[tuple[str, str, str]]:
    estimates = [row.estimate for row in chart.rows if row.estimate is not None]
    size = theme.small
    cells = [("", theme.words(chart.size_heading), heading(estimates) if estimates else "")]
    for row in chart.rows:
        value = row.note if row.estimate is None else figures(row.estimate)
        name = theme.wrap(row.name, size, name_width)
        cells.append((name, theme.words(row.size), theme.wrap(value, size, value_width)))
    return cells


def _widths(cells: list[tuple[str, str, str]], theme: Theme) -> list[float]:
    columns = zip(*cells, strict=True)
    return [max(theme.width(text, theme.small) for text in column) for column in columns]


def _indent(chart: Forest, theme: Theme) -> float:
    return theme.small if any(row.look == "heading" for row in chart.rows) else 0


def _heights(cells: list[tuple[str, str, str]]) -> list[float]:
    """Give the height of each row, in font sizes."""
    return [1.9 + 1.25 * max(text.count("\n") for text in row) for row in cells]


def _add_interval(ax: Axes, row: Row, y: float, theme: Theme) -> None:
    if row.estimate is None:
        return
    value, low, high = row.estimate.value, row.estimate.low, row.estimate.high
    color = theme.color(row.group)
    if row.look == "whole" and low is not None and high is not None:
        ax.fill([low, value, high, value], [y, y - 0.5, y, y + 0.5], color=color, linewidth=0.5)
        return
    if low is not None and high is not None:
        ax.plot([low, high], [y, y], color=color, linewidth=1.1, linestyle="-", marker="none")
    ax.plot(value, y, marker="s", markersize=4.5, color=color, clip_on=False)


def _write(ax: Axes, text: str, at: Any, shift: float, align: str, theme: Theme) -> None:
    ax.annotate(
        text,
        at,
        (shift, 0),
        xycoords=("axes fraction", "data"),
        textcoords="offset points",
        ha=align,
        va="center",
        **theme.lettering(text, theme.small),
    )
