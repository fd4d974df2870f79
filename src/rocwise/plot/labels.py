"""Labels for marked points, each put in the nearest place where it hides nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from rocwise.plot.frame import OVER_GRID, size_of
from rocwise.plot.legend import Entry, tag
from rocwise.plot.occupancy import OccupancyGrid, points_of
from rocwise.plot.theme import GREY, INK, Theme

_PAD = 2.0  # points kept clear around a label
_DOT = 3.0  # the radius of a marked point
_BLANK: Any = {"bbox": {"color": "white", "linewidth": 0, "pad": 1}, "zorder": OVER_GRID}
_TOUCHING = 8.0  # a label farther than this from its point gets a line to it


def add_labels(
    ax: Axes, marks: Sequence[Entry], grid: OccupancyGrid, theme: Theme
) -> list[Annotation] | None:
    """Label the points, which are the handles of ``marks``: all of them, or else none."""
    side = size_of(ax)[0]
    spots = np.array([points_of(ax, *mark.handle.get_data())[0] for mark in marks])
    for spot in spots:
        grid.take(Bbox([spot - _DOT, spot + _DOT]))
    artists: list[Annotation] = []
    for mark, spot in zip(marks, spots, strict=True):
        text = theme.wrap(mark.name, theme.small, side * 0.6)
        color = INK if len(marks) == 1 else theme.dark_color(mark.group)
        label = _annotate(
            ax, mark, text, (0, 0), **_BLANK, **theme.lettering(text, theme.small, color)
        )
        artists.append(label)
        size = np.array(grid.box(label.get_window_extent()).padded(_PAD).size)
        box = grid.nearest(size, spot, spots, reach=side * (0.45 if len(marks) == 1 else 0.2))
        if box is None:
            for artist in artists:
                artist.remove()
            return None
        label.set_position(tuple(box.p0 + _PAD - spot))
        grid.take(box)
        end = np.clip(spot, box.p0 + _PAD / 2, box.p1 - _PAD / 2)
        if np.hypot(*(end - spot)) > _TOUCHING:
            leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "shrinkA": 0}
            leader |= {"shrinkB": _DOT, "gid": label.get_gid()}
            artists.append(_annotate(ax, mark, "", end - spot, arrowprops=leader))
            grid.take_line(np.array([spot, end]))
    return artists


def add_note(ax: Axes, text: str, grid: OccupancyGrid, theme: Theme) -> bool:
    """Write a text in the lower right corner, and say whether there was room for it."""
    place: Any = {"transform": ax.transAxes, "ha": "right", "va": "bottom", "linespacing": 1.4}
    note = ax.text(0.97, 0.03, text, **place, **_BLANK, **theme.lettering(text, theme.small))
    box = grid.box(note.get_window_extent()).padded(_PAD)
    if not grid.is_free(box):
        note.remove()
        return False
    grid.take(box)
    return True


def _annotate(ax: Axes, mark: Entry, text: str, offset: Any, **look: Any) -> Annotation:
    return ax.annotate(
        text,
        mark.handle.get_xydata()[0],
        offset,
        textcoords="offset points",
        va="bottom",
        linespacing=1.25,
        annotation_clip=False,
        gid=tag(mark.group, "mark"),
        **look,
    )
