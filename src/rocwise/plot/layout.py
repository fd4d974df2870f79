"""Laying a chart out: the data areas keep their size, and the figure fits around the words."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rocwise.errors import InputError
from rocwise.i18n import Message, Option
from rocwise.plot.flow import draw_flow, flow_size
from rocwise.plot.forest import draw_forest, forest_height
from rocwise.plot.frame import size_of
from rocwise.plot.lines import draw_lines
from rocwise.plot.matrix import draw_matrix, matrix_size
from rocwise.plot.rulers import draw_rulers, rulers_height
from rocwise.plot.theme import Theme
from rocwise.results.arrays import Floats
from rocwise.results.chart import (
    Chart,
    Flow,
    Forest,
    Grid,
    Lines,
    Matrix,
    Panel,
    Rulers,
    ScopeTitle,
    panels_of,
)
from rocwise.results.chart_style import Style

_OURS = "rocwise"  # the id of a figure whose size is ours to change
_MM = 72 / 25.4  # all lengths here are in points
_SIDES = {1: 76 * _MM, 2: 72 * _MM, 3: 54 * _MM}  # of a panel, by the number of columns
_EDGE, _BETWEEN, _SMALLEST = 4.0, 10.0, 15 * _MM


def draw_on(ax: Any, chart: Chart, style: Style) -> Any:
    """Draw on the given Axes (one for each panel), or on a new pyplot figure, and return them."""
    theme = Theme(style)
    if ax is None:
        from matplotlib import pyplot

        figure = pyplot.figure(dpi=150)
        figure.set_gid(_OURS if style.size is None else None)
        axes = lay_out(figure, chart, style)
        return np.array(axes) if isinstance(chart, Grid) else axes[0]
    axes, panels = list(np.ravel(ax)), panels_of(_titled(chart, style))
    if len(axes) < len(panels) or not all(isinstance(each, Axes) for each in axes):
        raise InputError(
            "This figure needs {panels} matplotlib Axes. Give that many as {option}, or none.",
            about="ax",
            panels=len(panels),
            option=Option("ax"),
        )
    for each, panel in zip(axes, panels, strict=False):
        _draw(each, panel, theme)
        _widen_margins(each)
    return ax


def lay_out(figure: Figure, chart: Chart, style: Style) -> list[Axes]:
    """Draw a chart on an empty figure, and size the figure to it or it to ``style.size``."""
    figure.set_layout_engine("none")
    figure.set_facecolor("white")
    chart = _titled(chart, style)
    for columns in range(_columns(chart), 0, -1):  # panels that do not fit side by side are stacked
        stacked = replace(chart, columns=columns) if isinstance(chart, Grid) else chart
        if axes := _in_columns(figure, stacked, style):
            return axes
    raise InputError(
        "The figure's words do not fit in that size. Give a larger {size} or a smaller "
        "{font_size}, or move the legend with {legend}.",
        about="size",
        size=Option("size"),
        font_size=Option("font_size"),
        legend=Option("legend"),
    )


def _in_columns(figure: Figure, chart: Chart, style: Style) -> list[Axes] | None:
    """Draw a chart in its own number of columns, unless its words do not fit."""
    columns = _columns(chart)
    if columns > 2 and style.legend == "auto":  # few legends would fit inside such small panels
        style = replace(style, legend="below")
    theme = Theme(style)
    if style.size is None or isinstance(chart, Flow):  # its words alone decide its size
        return _arrange(figure, chart, _natural_sizes(chart, theme), theme)[0]
    wanted = np.atleast_1d(style.size) * _MM
    shape = np.array([columns, math.ceil(len(panels_of(chart)) / columns)])[: len(wanted)]
    theme = Theme(style, cell=tuple(wanted / shape))
    if not (fitted := _fit(figure, chart, _natural_sizes(chart, theme), theme, wanted, shape)):
        return None
    sizes, whole = fitted
    return _arrange(figure, chart, sizes, theme, np.r_[wanted, whole[len(wanted) :]])[0]


def _fit(
    figure: Figure, chart: Chart, sizes: Floats, theme: Theme, wanted: Floats, shape: Floats
) -> tuple[Floats, Floats] | None:
    """Resize the panels until the whole just fits. It takes turns, as words wrap and move."""
    fitting = []
    for _ in range(8):
        whole = _arrange(figure, chart, sizes, theme)[1]
        spare = (wanted - whole[: len(wanted)]) / shape
        if spare.min() > -0.5:
            fitting.append((sizes, whole))
        grown = np.array(
            [_grown(*each, spare) for each in zip(panels_of(chart), sizes, strict=True)]
        )
        if np.abs(grown - sizes).max() < 0.5 or ((grown < _SMALLEST) & (grown < sizes)).any():
            break
        sizes = grown
    return max(fitting, key=lambda each: each[0].sum(), default=None)


def _titled(chart: Chart, style: Style) -> Chart:
    if style.title and isinstance(chart.title, ScopeTitle):
        return replace(
            chart, title=Message("{name} ({group})", name=style.title, group=chart.title)
        )
    return chart if style.title is None else replace(chart, title=style.title)


def _columns(chart: Chart) -> int:
    n = len(panels_of(chart))
    return (chart.columns if isinstance(chart, Grid) else 1) or (2 if n == 4 else min(n, 3))


def _natural_sizes(chart: Chart, theme: Theme) -> Floats:
    return np.array([_natural_size(panel, _columns(chart), theme) for panel in panels_of(chart)])


def _natural_size(panel: Panel, columns: int, theme: Theme) -> tuple[float, float]:
    side = _SIDES[min(columns, 3)] * max(1, theme.normal / 9)
    if isinstance(panel, Flow):
        return flow_size(panel, theme)
    if isinstance(panel, Rulers):
        return 1.6 * side, rulers_height(panel, theme)
    if isinstance(panel, Forest):
        return 0.75 * side, forest_height(panel, theme)
    if isinstance(panel, Matrix):
        side = matrix_size(panel, 0.72 * side, theme)
        return side, side
    return side, side if panel.square else 0.78 * side


def _grown(panel: Panel, size: Floats, spare: Floats) -> Floats:
    """Give a panel its part of the spare width and height."""
    if isinstance(panel, Forest | Rulers):
        return size + np.array([spare[0], spare[1:].max(initial=0)])
    if not isinstance(panel, Lines) or panel.square:
        return size + spare.min()
    return size + spare if len(spare) == 2 else size * (1 + spare[0] / size[0])


def _draw(ax: Axes, panel: Panel, theme: Theme) -> None:
    if isinstance(panel, Lines):
        draw_lines(ax, panel, theme)
    elif isinstance(panel, Flow):
        draw_flow(ax, panel, theme)
    elif isinstance(panel, Rulers):
        draw_rulers(ax, panel, theme)
    elif isinstance(panel, Matrix):
        draw_matrix(ax, panel, theme)
    else:
        draw_forest(ax, panel, theme)


def _margins(ax: Axes) -> Floats:
    """Measure how far the words reach past the left, bottom, right and top of the data area."""
    used = ax.get_tightbbox() or ax.bbox
    return np.r_[ax.bbox.p0 - used.p0, used.p1 - ax.bbox.p1] * 72 / ax.figure.dpi


def _arrange(
    figure: Figure, chart: Chart, sizes: Floats, theme: Theme, canvas: Floats | None = None
) -> tuple[list[Axes], Floats]:
    """Draw the panels at their sizes, then line them up. Give their Axes and the size needed."""
    figure.clear()
    figure.set_size_inches(*sizes.max(axis=0) / 72)
    axes = [figure.add_axes((0, 0, width, height)) for width, height in sizes / sizes.max(axis=0)]
    for ax, panel in zip(axes, panels_of(chart), strict=True):
        _draw(ax, panel, theme)
    margins = np.array([_margins(ax) for ax in axes])
    if len(axes) > 1:
        _add_letters(axes, margins, theme)
    corners, whole = _line_up(sizes, margins, _columns(chart))

    title = (
        theme.wrap(chart.title, theme.large, whole[0] - 2 * _EDGE)
        if isinstance(chart, Grid)
        else ""
    )
    whole[1] += 1.4 * theme.large * (title.count("\n") + 1.3) if title else 0
    canvas = whole if canvas is None else canvas
    figure.set_size_inches(*canvas / 72)
    for ax, corner, size in zip(axes, corners + (canvas - whole) / 2, sizes, strict=True):
        ax.set_position((*(corner / canvas), *(size / canvas)))
    if title:
        top = ((canvas[1] + whole[1]) / 2 - _EDGE) / canvas[1]
        figure.text(0.5, top, title, ha="center", va="top", **theme.lettering(title, theme.large))
    return axes, whole


def _line_up(sizes: Floats, margins: Floats, columns: int) -> tuple[Floats, Floats]:
    """Give the lower left corner of each data area, and the size of the whole."""
    row, column = np.divmod(np.arange(len(sizes)), columns)
    left, bottom, right, top = margins.T
    corners, ends = np.zeros_like(sizes), np.full(2, _EDGE)
    # Rows are laid from the top down, and turned over at the end.
    for side, index, before, after in ((0, column, left, right), (1, row, top, bottom)):
        for line in (index == i for i in range(index.max() + 1)):
            corners[line, side] = ends[side] + before[line].max()
            ends[side] = (corners[:, side] + sizes[:, side] + after)[line].max() + _BETWEEN
    whole = ends - _BETWEEN + _EDGE
    corners[:, 1] = whole[1] - corners[:, 1] - sizes[:, 1]
    return corners, whole


def _add_letters(axes: Sequence[Axes], margins: Floats, theme: Theme) -> None:
    size = theme.large * 1.1
    margins[:, 3] = margins[:, 3].clip(min=6 + size)
    for i, (ax, left) in enumerate(zip(axes, margins[:, 0], strict=True)):
        letter = chr(ord("A") + i) if len(axes) <= 26 else str(i + 1)
        text = ax.annotate(
            letter,
            (0, 1),
            (-left, 6),
            xycoords="axes fraction",
            textcoords="offset points",
            **theme.lettering(letter, size),
        )
        text.set_fontweight("bold")


def _widen_margins(ax: Axes) -> None:
    """Keep the words of axes on their figure: enlarge one of ours, or widen another's margins."""
    figure: Any = ax.get_figure(root=True)
    margins = _margins(ax)
    if figure.get_gid() == _OURS and figure.axes == [ax]:
        size = np.array(size_of(ax))
        corners, whole = _line_up(size[None], margins[None], 1)
        figure.set_size_inches(*whole / 72)
        ax.set_position((*(corners[0] / whole), *(size / whole)))
    elif figure.get_layout_engine() is None and ax.get_subplotspec() is not None:
        needed = (margins + _EDGE) / np.tile(figure.get_size_inches() * 72, 2)
        box, cell = ax.get_position(), ax.get_position(original=True)
        if (needed > np.r_[box.p0, 1 - box.p1]).any():
            more = (needed - np.r_[cell.p0, 1 - cell.p1]).clip(0) * [1, 1, -1, -1]
            now = figure.subplotpars
            edges = np.array([now.left, now.bottom, now.right, now.top]) + more
            if (edges[2:] - edges[:2] > 0.1).all():
                figure.subplots_adjust(*edges)
