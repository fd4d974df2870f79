"""The points of a nomogram, as Harrell (2015), Regression Modeling Strategies, section 5.1.

Each predictor's least contribution to the linear predictor is 0 points, and the predictor with the
widest range of contributions spans 100.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.results.arrays import Floats

if TYPE_CHECKING:
    from rocwise.analyses.models.coding import Coding

SCALE = 100
_GRID = 2001  # values at which a spline is searched for its turning points


def choices_of(coding: "Coding") -> dict[Any, Any]:
    """Give the values of a predictor that has only a few, by what a reader calls them."""
    if coding.levels:
        return {level: level for level in coding.levels}
    if coding.ratings:
        low, high = coding.quantiles[0], coding.quantiles[-1]
        ranked = sorted(coding.ratings, key=lambda rating: rating[1])
        return {text: value for text, value in ranked if low <= value <= high}
    return {}


def turning_points(coding: "Coding", coefficients: Floats) -> Floats:
    """Give a number's least and greatest value, and those between at which its effect turns."""
    low, high = coding.quantiles[0], coding.quantiles[-1]
    if not coding.knots:
        return np.array([low, high])
    grid = (np.geomspace if coding.log else np.linspace)(low, high, _GRID)
    rises = np.diff(coefficients @ coding.basis(grid)) > 0
    return np.concatenate([[low], grid[1:-1][rises[1:] != rises[:-1]], [high]])


def round_step(span: float, count: float) -> float:
    """Give the least step of 1, 2 or 5 times a power of ten that makes at most so many steps.

    >>> round_step(143, 10), round_step(2.2, 10)
    (20.0, 0.5)
    """
    unit = 10.0 ** math.floor(math.log10(span / count))
    return next(unit * k for k in (1, 2, 5, 10) if span / (unit * k) <= count * (1 + 1e-9))


def round_values(low: float, high: float, count: float, least_step: float = 0) -> Floats:
    """Give the multiples of a round step from ``low`` to ``high``."""
    step = max(round_step(high - low, count), least_step)
    multiples = np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return np.array([float(f"{value:.12g}") for value in multiples * step]) + 0.0


def marked_values(coding: "Coding", points: float) -> Floats:
    """Give the ends of a number's axis, which spans so many points, and round values between."""
    low, high = coding.quantiles[0], coding.quantiles[-1]
    count = min(20, max(3, points / 6)) + 6 * bool(coding.knots)
    if coding.log and high > 8 * low:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        inner = np.array([float(f"{k}e{power}") for power in decades for k in (1, 2, 5)])
    else:
        is_whole = all(value % 0.25 == 0 for value in coding.quantiles) and not (
            low % 1 or high % 1
        )
        inner = round_values(low, high, count, least_step=float(is_whole))
    return np.unique([low, *inner[(inner > low) & (inner < high)], high])
