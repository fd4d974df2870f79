"""Drawing rulers one under another, each after its name, as in a nomogram."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rocwise.plot.frame import RULE, set_frame, size_of
from rocwise.plot.theme import INK, Theme
from rocwise.results.chart import Ruler, Rulers

_ROW, _TICK = 3.5, 0.5  # the height of a row and of a mark, in font sizes
_GAP = 4.0  # points between two labels
_TIERS = (1, -1, 2, -2)  # lines of labels under and over a ruler


def rulers_height(chart: Rulers, theme: Theme) -> float:
    """Give the height, in points, that the rulers need."""
    return float(_heights(chart).sum()) * theme.small


def draw_rulers(ax: Axes, chart: Rulers, theme: Theme) -> None:
    heights, size = _heights(chart), theme.small
    set_frame(ax, chart.title, theme)
    ax.spines[:].set_visible(False)
    ax.set(xticks=[], yticks=[], xlim=(0, 1), ylim=(heights.sum(), 0))
    labelled = [list(_labels(ruler, size_of(ax)[0], theme)) for ruler in chart.rulers]
    overhang = max(
        theme.width(text, size) / 2 - at * size_of(ax)[0] for own in labelled for at, text, _ in own
    )
    names = [theme.wrap(ruler.name, theme.normal, 15 * theme.normal) for ruler in chart.rulers]
    indent = max(overhang, 0) + 3 * _GAP + max(theme.width(name, theme.normal) for name in names)
    look: dict[str, Any] = {"color": INK, "linewidth": RULE, "clip_on": False}
    middles = heights.cumsum() - heights / 2
    for ruler, name, labels, y in zip(chart.rulers, names, labelled, middles, strict=True):
        places, side = [at for at, _text in ruler.marks], -1 if ruler.above else 1
        ax.hlines(y, min(places), max(places), capstyle="projecting", **look)
        ax.vlines(ruler.minor, y, y + side * _TICK / 2, **look)
        for at, text, tier in labels:
            down = tier * side
            ax.vlines(at, y, y + np.sign(down) * _TICK, **look)
            middle = y + np.sign(down) * (_TICK + 1.15 * abs(down) - 0.35)
            ax.text(at, middle, text, ha="center", va="center", **theme.lettering(text, size))
        lettering = theme.lettering(name, theme.normal)
        ax.annotate(
            name, (0, y), (-indent, 0), textcoords="offset points", va="center", **lettering
        )


def _heights(chart: Rulers) -> np.ndarray:
    crowded = [ruler.every_label and len(ruler.marks) > 3 for ruler in chart.rulers]
    return _ROW + 2.0 * np.array(crowded)


def _labels(ruler: Ruler, length: float, theme: Theme) -> Iterator[tuple[float, str, int]]:
    """Put each label, in turn, on the first line that has room. Only a number may be left out."""
    taken: dict[int, list[tuple[float, float]]] = {tier: [] for tier in _TIERS}
    for place, (at, label) in enumerate(ruler.marks):
        text = theme.words(label)
        half = (theme.width(text, theme.small) + _GAP) / 2 / length
        tiers = _TIERS if ruler.every_label else _TIERS[: 2 if place < 2 else 1]
        free = (t for t in tiers if all(abs(at - x) >= half + other for x, other in taken[t]))
        if tier := next(free, _TIERS[place % len(_TIERS)] if ruler.every_label else 0):
            taken[tier].append((at, half))
            yield at, text, tier
