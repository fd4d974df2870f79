"""The binormal ROC curve: a straight line on normal-deviate axes."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from rocwise.errors import UndefinedError
from rocwise.inference.tail_sums import TailSums
from rocwise.measures.shapes.smoothing import SmoothFit
from rocwise.points.segments import coordinates
from rocwise.ranking.source import EVERY_SCORE, Influence, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats


def binormal(source: Source) -> SmoothFit:
    """Fit ``probit(sensitivity) = a + b * probit(fpr)`` to the points where both are finite.

    Least squares takes the false positive rate as the response, as pROC does.
    """
    count, *sums = np.sum(source.map(_moments, EVERY_SCORE), axis=0)
    u, v, uu, uv = np.divide(sums, count or 1)
    if min(uu - u * u, uv - u * v) < 1e-12:
        raise UndefinedError(
            "A binormal curve needs two points inside the square that differ in both sensitivity "
            "and specificity. Use the empirical curve or its hull."
        )
    slope = (uv - u * v) / (uu - u * u)
    intercept, norm = v - slope * u, math.hypot(1, slope)
    z = -intercept / norm
    deviates = np.concatenate([[-np.inf], np.linspace(-6, 6, 601), [np.inf]])
    along = (deviates * norm - slope * intercept / norm) / norm  # even steps along the line

    def influence() -> Influence:
        density = math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
        by_slope = density * (u / norm - z * slope / norm**2) / (uu - u * u) / count
        terms = partial(_point_slopes, u, v, slope, -density / norm / count, by_slope)
        return partial(_binormal_influence, terms, TailSums(source, terms, EVERY_SCORE))

    parameters = {"a": float(-intercept / slope), "b": float(1 / slope)}
    return SmoothFit(ndtr(intercept + slope * along), ndtr(along), ndtr(z), parameters, influence)


def _deviates(block: Tally) -> tuple[Floats, Floats, Floats]:
    """Tell which entries end inside the square, and give their two probits (0 for the others)."""
    x, y = (axis[1:] for axis in coordinates(block))
    inside = (x > 0) & (y > 0) & (np.maximum(x, y) < 1 - 1e-13)
    return inside.astype(float), ndtri(np.where(inside, y, 0.5)), ndtri(np.where(inside, x, 0.5))


def _moments(block: Tally) -> Floats:
    inside, u, v = _deviates(block)
    return np.array([inside.sum(), u.sum(), v.sum(), dot(u, u), dot(u, v)])


def _point_slopes(
    mean_u: float, mean_v: float, slope: float, by_mean: float, by_slope: float, block: Tally
) -> Floats:
    """Give the slopes of the area by each point's two rates, and those times the rates."""
    inside, u, v = _deviates(block)
    by_u = by_slope * (v - mean_v - 2 * slope * (u - mean_u)) - by_mean * slope
    by_v = by_slope * (u - mean_u) + by_mean
    by_y, by_x = (
        inside * by * math.sqrt(2 * math.pi) * np.exp(w * w / 2) for by, w in ((by_u, u), (by_v, v))
    )
    x, y = coordinates(block)
    return np.stack([by_y, by_x, by_y * y[1:], by_x * x[1:]])


def _binormal_influence(
    terms: Callable[[Tally], Floats], tail_sums: TailSums, block: Tally
) -> tuple[Floats, Floats]:
    own = terms(block)
    moved = (tail_sums.after(block, own) + own)[:2] - tail_sums.totals[2:, None]
    return moved[0] / block.positives, moved[1] / block.negatives
