"""Drawing a flow diagram. Its axes count in points, so that the boxes fit their words."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from rocwise.plot.theme import INK, Theme
from rocwise.results.chart import Box, Flow

_PAD, _GAP, _LEADING = 7.0, 16.0, 1.45
_WIDEST = 17  # of a box's text, in font sizes


class _Placed(NamedTuple):
    """A box, by the middle of its top edge. ``y`` runs downwards."""

    lines: list[str]
    width: float
    height: float
    x: float = 0.0
    y: float = 0.0

    @property
    def bottom(self) -> float:
        return self.y + self.height


def flow_size(chart: Flow, theme: Theme) -> tuple[float, float]:
    left, right, bottom = _extent(_place(chart, theme))
    return right - left, bottom


def draw_flow(ax: Axes, chart: Flow, theme: Theme) -> None:
    boxes, size = _place(chart, theme), theme.normal
    left, right, bottom = _extent(boxes)
    ax.set(xlim=(left, right), ylim=(bottom, 0))
    ax.set_axis_off()
    for box in boxes:
        frame = Rectangle((box.x - box.width / 2, box.y), box.width, box.height)
        frame.set(fill=False, clip_on=False, edgecolor=INK, linewidth=0.8)
        ax.add_patch(frame)
        for row, line in enumerate(box.lines):
            y = box.y + _PAD + (row + 0.5) * _LEADING * size
            ax.text(box.x, y, line, ha="center", va="center", **theme.lettering(line, size))
    first, kept, *ends = boxes
    _arrow(ax, (0, first.bottom), (0, kept.y))
    if chart.aside is not None:
        aside = ends.pop()
        middle = aside.y + aside.height / 2
        _arrow(ax, (0, middle), (aside.x - aside.width / 2, middle))
    if ends:
        fork = kept.bottom + _GAP
        path = ([0, 0, ends[0].x, ends[-1].x], [kept.bottom, fork, fork, fork])
        ax.plot(*path, color=INK, linewidth=0.8)
        for box in ends:
            _arrow(ax, (box.x, fork), (box.x, box.y))


def _place(chart: Flow, theme: Theme) -> list[_Placed]:
    """Give the first box, the one that is kept, those at the end, and any that is set aside."""
    first, kept = _sized(chart.first, theme), _sized(chart.kept, theme)
    aside = [] if chart.aside is None else [_sized(chart.aside, theme)]
    aside = [box._replace(x=2 * _GAP + box.width / 2, y=first.bottom + _GAP) for box in aside]
    kept = kept._replace(y=(aside[0].bottom if aside else first.bottom + _GAP) + _GAP)
    ends = [_sized(box, theme) for box in chart.ends]
    width = max((box.width for box in ends), default=0)
    height = max((box.height for box in ends), default=0)
    ends = [
        _Placed(box.lines, width, height, (at - (len(ends) - 1) / 2) * (width + _GAP))
        for at, box in enumerate(ends)
    ]
    return [first, kept, *(box._replace(y=kept.bottom + 2 * _GAP) for box in ends), *aside]


def _sized(box: Box, theme: Theme) -> _Placed:
    size = theme.normal
    texts = [box.name, f"n = {box.n:,.0f}", *box.lines]
    lines = [line for text in texts for line in theme.wrap(text, size, _WIDEST * size).split("\n")]
    width = max(theme.width(line, size) for line in lines)
    return _Placed(lines, width + 3 * _PAD, len(lines) * _LEADING * size + 2 * _PAD)


def _extent(boxes: list[_Placed]) -> tuple[float, float, float]:
    left = min(box.x - box.width / 2 for box in boxes)
    return left, max(box.x + box.width / 2 for box in boxes), max(box.bottom for box in boxes)


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    look = {"arrowstyle": "-|>", "color": INK, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", end, start, arrowprops=look | {"mutation_scale": 8})
