"""Drawing one series: its line or points, its band and shade, and its marks."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

from rocwise.plot.legend import tag
from rocwise.plot.occupancy import points_of
from rocwise.plot.shading import ThresholdColors
from rocwise.plot.theme import GREY, Theme
from rocwise.results.arrays import Floats
from rocwise.results.chart import Band, Mark, Series

# The width of each kind of line, in points, and what it lies over.
_WIDTHS = {
    "guide": 0.7,
    "faint": 0.6,
    "outline": 0.7,
    "smooth": 1.0,
    "segment": 1.0,
    "filled": 0.8,
    "line": 1.4,
    "second mean": 1.7,
    "mean": 1.7,
}
# Other lines take the dashes of their group.
_DASHES: dict[str, Any] = {
    "guide": (0, (4, 3)),
    "smooth": (0, (6, 1.5)),
    "segment": (0, (1, 1.3)),
    "second mean": (0, (0.8, 1.2)),
}
_DASHES |= dict.fromkeys(("faint", "outline", "mean"), "-")
_CLOUD_CELLS = 50  # along each axis; the legend avoids one point of each
_LAYERS = {look: 2 + i / 10 for i, look in enumerate([*_WIDTHS, "points"])}


def draw_line(
    ax: Axes, series: Series, theme: Theme, colors: ThresholdColors | None, n_lines: int
) -> tuple[Any, Floats]:
    """Draw a series as one of ``n_lines`` lines. Give its artist and the points drawn."""
    group, look = series.group, series.look
    across = up = np.arange(len(series.x))
    if series.stepped:
        across, up = across.repeat(2)[1:-1], up.repeat(2)[2:]
    x, y = series.x[across], series.y[up]
    steps = _steps(ax, x, y)
    line = np.column_stack([_at(steps, x), _at(steps, y)])
    stroke: dict[str, Any] = {
        "linewidth": _WIDTHS[look] * (0.8 if look == "line" and n_lines > 5 else 1),
        "alpha": 0.5 if look == "faint" else 1,
        "zorder": _LAYERS[look] - (group or 0) / 1e4,
        "gid": tag(group, "line"),
    }
    color = GREY if group is None and look == "guide" else theme.color(group)
    dashes = _DASHES.get(look, theme.dashes(None if n_lines == 1 else group))
    if look == "filled":
        fill = {"facecolor": to_rgba(color, 0.28), "edgecolor": color, "linestyle": dashes}
        return ax.fill(*line.T, **stroke | fill | {"alpha": None})[0], line
    if colors is not None and series.thresholds is not None:
        thresholds = series.thresholds[up][np.ceil(steps).astype(int)]
        wide = 1.3 if look == "faint" else 1.6
        colors.draw(ax, line, thresholds, **stroke | {"linewidth": stroke["linewidth"] * wide})
        return ax.plot([], [], color=theme.colormap(0.5), **stroke)[0], line
    (artist,) = ax.plot(
        *line.T,
        color=color,
        linestyle=dashes,
        marker="none",
        solid_joinstyle="round",
        solid_capstyle="round",
        **stroke,
    )
    return artist, line


def draw_points(ax: Axes, series: Series, theme: Theme) -> tuple[Line2D, list[Floats]]:
    """Draw points with their intervals. Give their artist and the lines that they cover."""
    x, y = series.x, series.y
    bars = [np.array([[a, b], [a, b]]) for a, b in zip(x, y, strict=True)]
    if series.x_bars is not None:
        bars += list(np.stack([np.array(series.x_bars), [y, y]]).T)
    if series.y_bars is not None:
        bars += list(np.stack([[x, x], np.array(series.y_bars)]).T)
    broken = np.concatenate([np.vstack([bar, [np.nan, np.nan]]) for bar in bars])
    color, gid = theme.color(series.group), tag(series.group, "line")
    ax.plot(*broken.T, color=color, linewidth=0.8, linestyle="-", zorder=_LAYERS["points"], gid=gid)
    return _dots(ax, x, y, series.group, theme, "line"), bars


def draw_cloud(ax: Axes, series: Series, theme: Theme) -> tuple[Line2D, list[Floats]]:
    """Draw very many points, small and with no white rim, which would hide their neighbours."""
    dots = _dots(ax, series.x, series.y, series.group, theme, "line")
    dots.set(marker="o", markersize=3, markeredgewidth=0, zorder=_LAYERS["points"])
    points = np.column_stack([series.x, series.y])
    cells = np.rint(_CLOUD_CELLS * points / np.abs(points).max(axis=0).clip(min=1e-9))
    return dots, list(points[np.unique(cells, axis=0, return_index=True)[1], None])


def draw_ticks(ax: Axes, series: Series, theme: Theme) -> Line2D:
    """Draw a short upright stroke at each point, as on a survival curve where one is censored."""
    (ticks,) = ax.plot(
        series.x,
        series.y,
        linestyle="none",
        marker="|",
        markersize=4,
        markeredgewidth=0.6,
        color=theme.color(series.group),
        gid=tag(series.group, "line"),
    )
    return ticks


def draw_band(ax: Axes, band: Band, color: str, alpha: float, gid: Any) -> Any:
    steps = np.union1d(_steps(ax, band.x, band.low), _steps(ax, band.x, band.high))
    x, low, high = (_at(steps, values) for values in (band.x, band.low, band.high))
    return ax.fill_between(x, low, high, color=to_rgba(color, alpha), linewidth=0, gid=gid)


def draw_mark(ax: Axes, mark: Mark, group: int | None, theme: Theme) -> Line2D:
    return _dots(ax, [mark.x], [mark.y], group, theme, "mark")


def _dots(ax: Axes, x: Any, y: Any, group: int | None, theme: Theme, part: str) -> Line2D:
    (dots,) = ax.plot(
        x,
        y,
        linestyle="none",
        marker=theme.marker(group),
        markersize=6.5 if theme.marker(group) in "^v<>" else 5.5,
        color=theme.color(group),
        markeredgecolor="white",
        markeredgewidth=0.6,
        zorder=4,
        gid=tag(group, part),
    )
    return dots


def _steps(ax: Axes, x: Floats, y: Floats) -> Floats:
    """Give places along a line, in points counted from its start, at which to draw it.

    A straight stretch of a curve is bent on a log or probit axis, so long ones are halved until
    their pieces are too short for it to show.
    """
    steps = np.arange(len(x), dtype=float)
    if ax.get_xscale() == ax.get_yscale() == "linear":
        return steps
    for _ in range(40):
        moves = np.abs(np.diff(points_of(ax, _at(steps, x), _at(steps, y)), axis=0))
        long = np.flatnonzero((moves.min(axis=1) > 0.05) & (moves.max(axis=1) > 2))
        if not len(long):
            break
        steps = np.insert(steps, long + 1, (steps[long] + steps[long + 1]) / 2)
    return steps


def _at(steps: Floats, values: Floats) -> Floats:
    return values if len(steps) == len(values) else np.interp(steps, np.arange(len(values)), values)
