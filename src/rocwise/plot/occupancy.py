"""Which parts of the data area are taken, so that labels can go where they hide nothing."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from rocwise.plot.frame import size_of
from rocwise.results.arrays import Floats


def points_of(ax: Axes, x: Floats, y: Floats) -> Floats:
    """Give data as points from the lower left corner, drawing what is far outside closer."""
    with np.errstate(all="ignore"):
        pixels = ax.transData.transform(np.column_stack([x, y])) - ax.bbox.p0
    return np.clip(pixels * 72 / ax.figure.dpi, -10, np.array(size_of(ax)) + 10)


class OccupancyGrid:
    """A grid over the data area with one cell a point. Boxes are in points from its corner."""

    def __init__(self, ax: Axes, lines: Iterable[Floats]) -> None:
        self.ax = ax
        self.taken = np.zeros(np.ceil(size_of(ax)).astype(int), bool)
        for line in lines:
            self.take_line(points_of(ax, *line.T))

    def copy(self) -> "OccupancyGrid":
        other = OccupancyGrid(self.ax, ())
        other.taken = self.taken.copy()
        return other

    def take_line(self, points: Floats) -> None:
        cells = _cells(points)
        inside = ((cells >= 0) & (cells < self.taken.shape)).all(axis=1)
        self.taken[tuple(cells[inside].T)] = True

    def take(self, box: Bbox) -> None:
        self._under(box)[:] = True

    def is_free(self, box: Bbox) -> bool:
        inside = (box.p0 >= 0).all() and (box.p1 <= self.taken.shape).all()
        return bool(inside) and not self._under(box).any()

    def box(self, pixels: Bbox) -> Bbox:
        """Turn the extent of an artist into a box of this grid."""
        return Bbox((pixels.get_points() - self.ax.bbox.p0) * 72 / self.ax.figure.dpi)

    def nearest(self, size: Floats, spot: Floats, rivals: Floats, reach: float) -> Bbox | None:
        """Find the free box nearest to a spot, within reach of it and nearer to no rival."""
        width, height = np.ceil(size).astype(int)
        sums = np.pad(self.taken.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
        across = sums[width:] - sums[:-width]
        corners = np.argwhere(across[:, height:] == across[:, :-height])
        gaps = np.array(
            [np.hypot(*(p.clip(corners, corners + size) - p).T) for p in [spot, *rivals]]
        )
        fit = gaps[0] <= gaps.min(axis=0).clip(max=reach)
        if not fit.any():
            return None
        # Of boxes that are about as near, take the one that is most level with the spot.
        cost = gaps[0] + 0.15 * np.hypot(*(corners + size / 2 - spot).T)
        corner = corners[fit][cost[fit].argmin()]
        return Bbox([corner, corner + size])

    def _under(self, box: Bbox) -> Floats:
        left, bottom, right, top = np.maximum(box.extents, 0).astype(int)
        return self.taken[left : right + 1, bottom : top + 1]


def _cells(points: Floats) -> Floats:
    """Walk along a line in steps of at most one point."""
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return points.astype(int)
    walked = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
    steps = np.linspace(0, walked[-1], int(walked[-1]) + 2)
    return np.floor(np.column_stack([np.interp(steps, walked, v) for v in points.T])).astype(int)
