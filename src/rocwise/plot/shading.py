"""Colouring curves by their thresholds, and the colour bar that explains a colour."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Colormap
from matplotlib.ticker import MaxNLocator

from rocwise.plot.frame import RULE, number_labels, set_label, set_ticks, short_labels
from rocwise.plot.theme import INK, Theme
from rocwise.results.arrays import Floats
from rocwise.results.chart import Axis, Series, Text

_SHADES = 64


class ThresholdColors:
    """One colour scale for the thresholds of several curves.

    It is linear, unless the scores are so skewed that most of a curve would get one colour.
    Then colours follow the order of the thresholds, and the bar is labelled accordingly.
    """

    def __init__(self, series: Sequence[Series], axis: Axis, theme: Theme) -> None:
        self.axis, self.theme = axis, theme
        values = np.concatenate([s.thresholds for s in series if s.thresholds is not None])
        values = (
            np.unique(values[np.isfinite(values)]) if np.isfinite(values).any() else np.zeros(1)
        )
        low, first, third, high = np.quantile(values, [0, 0.25, 0.75, 1])
        self.linear = third - first > 0.12 * (high - low)
        self.knots = values[[0, -1]] if self.linear else values

    def positions(self, thresholds: Any) -> Floats:
        return np.interp(thresholds, self.knots, np.linspace(0, 1, len(self.knots)))

    def draw(self, ax: Axes, line: Floats, thresholds: Floats, **look: Any) -> LineCollection:
        """Draw each step of a line in the colour of the threshold at which it ends."""
        shades = np.minimum(self.positions(thresholds[1:]) * _SHADES, _SHADES - 1) // 1
        starts = np.flatnonzero(np.diff(shades, prepend=-1))
        runs = [line[a : b + 1] for a, b in zip(starts, [*starts[1:], len(line)], strict=True)]
        colors = self.theme.colormap((shades[starts] + 0.5) / _SHADES)
        collection = LineCollection(
            runs, colors=colors, capstyle="round", joinstyle="round", **look
        )
        ax.add_collection(collection, autolim=False)
        return collection

    def add_bar(self, ax: Axes) -> None:
        knots, levels = self.knots, self.axis.levels
        if self.linear and not levels:
            every = np.array(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*knots))
            ticks = every[(every >= knots[0]) & (every <= knots[1])]
            labels = number_labels(list(ticks))
        else:
            shown = np.arange(knots[0], knots[-1] + 1) if self.linear else knots
            ticks = np.unique(np.quantile(shown, np.linspace(0, 1, 6), method="nearest"))
            labels = [self.theme.words(levels[int(t)]) for t in ticks] if levels else []
        labels = labels or short_labels(ticks)
        add_color_bar(
            ax, self.theme.colormap, self.positions(ticks), labels, self.axis.label, self.theme
        )


def add_color_bar(
    ax: Axes, colormap: Colormap, positions: Any, labels: Sequence[str], label: Text, theme: Theme
) -> None:
    """Draw a bar to the right of the axes, with ticks at ``positions`` from 0 to 1."""
    bar = ax.inset_axes((1.035, 0, 0.04, 1), xticks=[])
    edges = np.linspace(0, 1, _SHADES + 1)
    middles = (edges[1:] + edges[:-1])[:, None] / 2
    bar.grid(False)
    bar.pcolormesh([0, 1], edges, middles, cmap=colormap, vmin=0, vmax=1, edgecolors="face", lw=0.3)
    bar.yaxis.tick_right()
    bar.yaxis.set_label_position("right")
    bar.spines[:].set(linewidth=RULE, color=INK)
    bar.tick_params(length=2, width=RULE, pad=2, color=INK)
    set_ticks(bar, "y", positions, labels, theme)
    set_label(bar, "y", label, theme)
