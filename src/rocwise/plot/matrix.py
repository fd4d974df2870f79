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


def matrix_size(chart: Matrix, least: float, pen: Theme) -> float:
    """Give the side, in points, at which the counts can be read."""
    return float(np.clip(len(chart.classes) * 3 * pen.normal, least, 400))


def draw_matrix(ax: Axes, chart: Matrix, pen: Theme) -> None:
    n = len(chart.classes)
    ax.set_box_aspect(1)
    set_frame(ax, chart.title, pen)
    ax.grid(False)
    totals = chart.counts.sum(axis=1, keepdims=True)
    shares = chart.counts / np.where(totals > 0, totals, 1)
    colormap = LinearSegmentedColormap.from_list("shares", ["#f7f9fb", pen.color(0)])
    edges, few = np.arange(n + 1) - 0.5, n <= 40
    cells = ax.pcolormesh(edges, edges, shares, cmap=colormap, vmin=0, vmax=1, rasterized=not few)
    cells.set(edgecolor="white" if few else "none", linewidth=min(1, 8 / n))
    ax.set(xlim=(-0.5, n - 0.5), ylim=(n - 0.5, -0.5))
    _add_classes(ax, chart, pen)
    cell = size_of(ax)[0] / n
    spec = ",.0f" if (chart.counts % 1 == 0).all() else ",.1f"
    widest = pen.width(format(chart.counts.max(), spec), pen.normal)
    size = pen.normal * min(1, 0.85 * cell / widest, 0.7 * cell / pen.normal)
    # Cells hold their count and share if there is room. If not, a bar gives the share.
    with_share = min(size, pen.normal * 0.85 * cell / pen.width("(100.0%)", pen.normal))
    roomy = with_share >= 0.75 * pen.normal
    size = with_share if roomy else size
    if not roomy:
        ticks = np.linspace(0, 1, 6)
        labels = [f"{tick:.0%}" for tick in ticks]
        add_color_bar(ax, colormap, ticks, labels, Message("Share of the true class"), pen)
    if size < _LEGIBLE:
        return
    for (row, column), share in np.ndenumerate(shares):
        text = format(chart.counts[row, column], spec)
        if roomy:
            text += f"\n({share:.1%})"
        color = "white" if np.dot(to_rgb(colormap(share)), _LUMINANCE) < 0.55 else INK
        ax.text(column, row, text, ha="center", va="center", **pen.lettering(text, size, color))


def _add_classes(ax: Axes, chart: Matrix, pen: Theme) -> None:
    side, size = size_of(ax)[0], pen.small
    cell = side / len(chart.classes)
    places = range(0, len(chart.classes), math.ceil(1.3 * size / cell))
    names = [pen.words(chart.classes[i]) for i in places]
    widest = max(pen.width(name, size) for name in names)
    # Wrap a name on no more lines than its row is high.
    lines = max(1, int(cell / (1.4 * size)) - 1)
    room = max(9 * size, widest / lines + 2 * size)
    beside = [pen.wrap(name, size, room) for name in names]
    set_ticks(ax, "y", places, beside, pen)
    if widest < cell - 3 or (cell > 5 * size and widest < 3 * cell):
        set_ticks(ax, "x", places, [pen.wrap(name, size, cell - 3) for name in names], pen)
    else:
        slant = 45 if widest <= room and cell * places.step > 2 * size else 90
        turned = {"rotation": slant, "rotation_mode": "anchor", "ha": "right", "va": "center"}
        set_ticks(ax, "x", places, beside, pen, **turned)
    ax.tick_params(length=0, pad=5)
    set_label(ax, "x", Message("Predicted class"), pen)
    set_label(ax, "y", Message("True class"), pen)
