"""Drawing a confusion matrix."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb

from rocwise.i18n import Message
from rocwise.plot.frame import set_frame, set_label, set_ticks, size_of
from rocwise.plot.shading import add_color_bar
from rocwise.plot.theme import INK, Theme
from rocwise.results.chart import Matrix

_LEGIBLE = 4.5  # points
_LUMINANCE = (0.299, 0.587, 0.114)


def matrix_size(chart: Matrix, least: float, theme: Theme) -> float:
    """Give the side, in points, at which the counts can be read."""
    return float(np.clip(len(chart.classes) * 3 * theme.normal, least, 400))


def draw_matrix(ax: Axes, chart: Matrix, theme: Theme) -> None:
    n = len(chart.classes)
    ax.set_box_aspect(1)
    set_frame(ax, chart.title, theme)
    ax.grid(False)
    totals = chart.counts.sum(axis=1, keepdims=True)
    proportions = chart.counts / np.where(totals > 0, totals, 1)
    colormap = LinearSegmentedColormap.from_list("proportions", ["#f7f9fb", theme.color(0)])
    edges, few = np.arange(n + 1) - 0.5, n <= 40
    cells = ax.pcolormesh(
        edges, edges, proportions, cmap=colormap, vmin=0, vmax=1, rasterized=not few
    )
    cells.set(edgecolor="white" if few else "none", linewidth=min(1, 8 / n))
    ax.set(xlim=(-0.5, n - 0.5), ylim=(n - 0.5, -0.5))
    _add_classes(ax, chart, theme)
    cell = size_of(ax)[0] / n
    spec = ",.0f" if (chart.counts % 1 == 0).all() else ",.1f"
    widest = theme.width(format(chart.counts.max(), spec), theme.normal)
    size = theme.normal * min(1, 0.85 * cell / widest, 0.7 * cell / theme.normal)
    # Cells hold their count and percentage if both fit. If not, a colour bar gives the latter.
    two_line_size = min(size, theme.normal * 0.85 * cell / theme.width("(100.0%)", theme.normal))
    with_percent = two_line_size >= 0.75 * theme.normal
    size = two_line_size if with_percent else size
    if not with_percent:
        ticks = np.linspace(0, 1, 6)
        labels = [f"{tick:.0%}" for tick in ticks]
        add_color_bar(ax, colormap, ticks, labels, Message("Share of the row"), theme)
    if size < _LEGIBLE:
        return
    for (row, column), proportion in np.ndenumerate(proportions):
        text = format(chart.counts[row, column], spec)
        if with_percent:
            text += f"\n({proportion:.1%})"
        color = "white" if np.dot(to_rgb(colormap(proportion)), _LUMINANCE) < 0.55 else INK
        ax.text(column, row, text, ha="center", va="center", **theme.lettering(text, size, color))


def _add_classes(ax: Axes, chart: Matrix, theme: Theme) -> None:
    side, size = size_of(ax)[0], theme.small
    cell = side / len(chart.classes)
    places = range(0, len(chart.classes), math.ceil(1.3 * size / cell))
    names = [theme.words(chart.classes[i]) for i in places]
    widest = max(theme.width(name, size) for name in names)
    # Wrap a name on no more lines than its row is high.
    lines = max(1, int(cell / (1.4 * size)) - 1)
    max_width = max(9 * size, widest / lines + 2 * size)
    beside = [theme.wrap(name, size, max_width) for name in names]
    set_ticks(ax, "y", places, beside, theme)
    if widest < cell - 3 or (cell > 5 * size and widest < 3 * cell):
        set_ticks(ax, "x", places, [theme.wrap(name, size, cell - 3) for name in names], theme)
    else:
        slant = 45 if widest <= max_width and cell * places.step > 2 * size else 90
        rotated = {"rotation": slant, "rotation_mode": "anchor", "ha": "right", "va": "center"}
        set_ticks(ax, "x", places, beside, theme, **rotated)
    ax.tick_params(length=0, pad=5)
    set_label(ax, "x", chart.axes[1], theme)
    set_label(ax, "y", chart.axes[0], theme)
