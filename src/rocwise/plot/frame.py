"""The frame around the data: scales, ticks, axis labels and the title."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from rocwise.plot.theme import FAINT, INK, Theme
from rocwise.results.arrays import Floats
from rocwise.results.chart import Axis, Text

RULE = 0.6  # the width of spines and ticks, in points
OVER_GRID = 0.6  # the layer of words that blank out the grid, but never the data
_MARGIN = 0.015  # of the axis, so that a line along its limit is not hidden by the spine
_PROBIT_TICKS = (0.5, 0.1, 0.01, 0.9, 0.99, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 0.999, 0.3, 0.7, 0.03)
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def size_of(ax: Axes) -> tuple[float, float]:
    """Give the width and height of the data area, in points."""
    ax.apply_aspect()
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def set_frame(ax: Axes, title: Text, theme: Theme) -> None:
    """Give the axes their plain look and their title."""
    ax.set_facecolor("white")
    ax.set_axisbelow(True)
    ax.spines[:].set(visible=True, linewidth=RULE, color=INK)
    ax.tick_params(direction="out", length=2.5, width=RULE, pad=2.5, color=INK)
    if title:
        text = theme.wrap(title, theme.large, size_of(ax)[0])
        ax.set_title(text, pad=6, y=1, **theme.lettering(text, theme.large))


def set_label(ax: Axes, side: str, label: Text, theme: Theme) -> None:
    text = theme.wrap(label, theme.normal, size_of(ax)[side == "y"])
    getattr(ax, f"set_{side}label")(text, labelpad=4, **theme.lettering(text, theme.normal))


def set_ticks(
    ax: Axes, side: str, places: Any, labels: Sequence[str], theme: Theme, **look: Any
) -> None:
    axis = getattr(ax, f"{side}axis")
    axis.set_minor_locator(NullLocator())
    axis.set_ticks(places, labels, **theme.lettering("".join(labels), theme.small), **look)


def set_axis(ax: Axes, side: str, axis: Axis, values: Floats, theme: Theme) -> None:
    """Set the scale, limits, ticks, grid and label of the ``"x"`` or ``"y"`` axis."""
    if axis.scale == "probit":
        from scipy.special import ndtr, ndtri

        functions = (lambda p: ndtri(np.clip(p, 1e-300, 1 - 1e-16)), ndtr)
        getattr(ax, f"set_{side}scale")("function", functions=functions)
    elif axis.scale == "log":
        getattr(ax, f"set_{side}scale")("log")
    scale = getattr(ax, f"{side}axis").get_transform()
    ends = scale.transform(np.array(axis.limits or _extent(values, axis), float))
    ends = ends + np.array([-1, 1]) * np.ptp(ends) * (_MARGIN if axis.limits else 2 * _MARGIN)
    low, high = scale.inverted().transform(ends)

    length = size_of(ax)[side == "y"]
    places, labels = _ticks(axis, low, high, theme, length)
    along = (scale.transform(np.array(places, float)) - ends[0]) / np.ptp(ends) * length
    widths = [theme.width(label, theme.small) if side == "x" else theme.small for label in labels]
    if axis.scale == "probit":
        kept = sorted(_first_come(along, widths), key=lambda i: places[i])
    else:
        crowding = (max(widths, default=0) + 7) / np.diff(along).min(initial=length)
        kept = list(range(0, len(places), math.ceil(crowding)))
    set_ticks(ax, side, [places[i] for i in kept], [labels[i] for i in kept], theme)
    getattr(ax, f"set_{side}lim")(low, high)
    getattr(ax, f"{side}axis").grid(True, color=FAINT, linewidth=0.5, linestyle="-")
    set_label(ax, side, axis.label, theme)


def number_labels(values: Sequence[float]) -> list[str]:
    """Write evenly spaced numbers with the same, fewest decimals.

    >>> number_labels([0, 0.25, 0.5]), number_labels([-2000, 0, 2000])
    (['0.00', '0.25', '0.50'], ['−2,000', '0', '2,000'])
    """
    step = min(np.diff(values), default=abs(values[0]))
    exact = (d for d in range(6) if np.allclose(np.round(values, d), values, 0, step / 1000))
    decimals = next(exact, None)
    if decimals is None or np.abs(values).max() >= 1e7:
        return short_labels(values)
    return [f"{value:z,.{decimals}f}".replace("-", "−") for value in values]


def short_labels(values: Any) -> list[str]:
    """Write numbers with as few digits as tell them apart, and at least three.

    >>> short_labels([0.123456, 1500, 1e-7])
    ['0.123', '1500', '1e−07']
    """
    distinct = len(set(values))
    digits = next((d for d in range(3, 17) if len({f"{v:.{d}g}" for v in values}) == distinct), 17)
    rounded = (float(f"{value:.{digits}g}") for value in values)
    return [f"{value:z.{max(digits, 6)}g}".replace("-", "−") for value in rounded]


def _extent(values: Floats, axis: Axis) -> tuple[float, float]:
    values = values[np.isfinite(values) & ((values > 0) | (axis.scale == "linear"))]
    low, high = (values.min(), values.max()) if len(values) else (0.1, 1.0)
    spare = 0 if high - low > abs(low) * 1e-12 else abs(low) / 2 or 0.5
    return low - spare, high + spare


def _ticks(
    axis: Axis, low: float, high: float, theme: Theme, length: float
) -> tuple[Any, list[str]]:
    if axis.levels:
        named = list(map(int, axis.ticks or range(len(axis.levels))))
        max_width = max(length / len(named) - 5, 4 * theme.small)
        return named, [theme.wrap(axis.levels[at], theme.small, max_width) for at in named]
    if axis.scale == "probit":
        places = [p for p in _PROBIT_TICKS if low <= p <= high]
        return places, _power_labels(places)
    if axis.scale == "log":
        for steps in ((1,), (1, 3), (1, 2, 5)):
            every = LogLocator(subs=steps, numticks=40).tick_values(low, high)
            places = [p for p in every if low <= p <= high]
            if len(places) >= 4:
                break
        return places, _power_labels(places)
    if axis.ticks:
        return axis.ticks, number_labels(axis.ticks)
    every = MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(low, high)
    places = [p for p in every if low <= p <= high]
    return places, number_labels(places)


def _power_labels(values: Sequence[float]) -> list[str]:
    """Write powers of ten with exponents: all of them if some need it and there is nothing else."""
    powers = np.log10(values)
    whole = np.isclose(powers, powers.round())
    short = 0 if whole.all() and np.abs(powers).max(initial=0) > 4.5 else 3
    return [
        "10" + f"{power:.0f}".translate(_SUPERSCRIPTS)
        if is_whole and abs(round(power)) > short
        else f"{value:,g}"
        for value, power, is_whole in zip(values, powers, whole, strict=True)
    ]


def _first_come(along: Floats, widths: Sequence[float]) -> list[int]:
    """Keep each tick whose label is clear of those kept before it."""
    kept: list[int] = []
    for i, place in enumerate(along):
        if all(abs(place - along[j]) > (widths[i] + widths[j]) / 2 + 6 for j in kept):
            kept.append(i)
    return kept
