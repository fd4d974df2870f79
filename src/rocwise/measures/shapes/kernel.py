"""A smooth ROC curve from Gaussian kernels on the scores of each class.

Zou, Hall and Shapiro (1997), Statistics in Medicine 16, 2143-2156.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import ndtr

from rocwise.errors import UnsupportedError
from rocwise.i18n import Option
from rocwise.measures.shapes.smoothing import SmoothFit
from rocwise.ranking.source import EVERY_SCORE, Influence, Source
from rocwise.ranking.tally import Tally, dot, running
from rocwise.results.arrays import Floats

STEPS = 16  # grid points per bandwidth
REACH = 6 * STEPS  # the kernel is cut off here
MOST_GRID = 20_000_000


def kernel(source: Source, bandwidth: float | None) -> SmoothFit:
    """Spread each score over a normal density whose standard deviation is ``bandwidth``."""
    ends = source.map(_ends, EVERY_SCORE)
    first, last = ends[0][0], ends[-1][1]
    if not math.isfinite(last - first):
        raise UnsupportedError(
            "Kernel smoothing needs finite scores. Use {option}, which needs only their order.",
            option=Option("method", "binormal"),
            about="method",
        )
    bandwidth = bandwidth or silverman(source, first, abs(last - first) or 1)
    place = partial(_place, first, (1 if source.lower else -1) * bandwidth / STEPS)
    cells, *amounts = np.hstack(source.map(partial(_binned, place), EVERY_SCORE))
    cells, which = np.unique(cells, return_inverse=True)
    # No kernel reaches across a long empty stretch, so it is shortened: outliers cost nothing.
    index = np.diff(cells, prepend=-REACH).clip(0, 2 * REACH + 1).cumsum().astype(int)
    if index[-1] > MOST_GRID:
        raise UnsupportedError(
            "{option} is too small for the range of these scores.",
            option=Option("bandwidth", bandwidth),
            about="bandwidth",
        )
    bell = np.diff(ndtr((np.arange(-REACH, REACH + 2) - 0.5) / STEPS))
    bell /= bell.sum()
    pos, neg = (
        np.convolve(np.bincount(index[which], amount, index[-1] + REACH + 1), bell, "same")
        for amount in amounts
    )
    x, y = (totals / totals[-1] for totals in (running(neg), running(pos)))
    area = min(1.0, float(np.trapezoid(y, x)))

    def influence() -> Influence:
        placements = (1 - (x[1:] + x[:-1]) / 2, (y[1:] + y[:-1]) / 2)
        tables = (np.convolve(p - area, bell, "same")[index] for p in placements)
        return partial(_kernel_influence, place, cells, *tables)

    shown = np.unique(np.r_[0, (x + y).searchsorted(np.linspace(0, 2, 1000)[:-1]), len(x) - 1])
    return SmoothFit(x[shown], y[shown], area, {"bandwidth": bandwidth}, influence)


def silverman(source: Source, origin: float, span: float) -> float:
    """Give ``0.9 * min(sd, IQR / 1.34) * n ** -0.2`` of both classes together.

    Silverman (1986), Density Estimation for Statistics and Data Analysis, equation 3.31.
    """
    n = source.sizes.n
    ranks = np.array([0.25, 0.75]) * (n - 1)
    proportions = (np.concatenate([np.floor(ranks), np.ceil(ranks)]) + 0.5) / n
    sums = np.sum(
        source.map(partial(_summary, partial(_place, origin, span), proportions), EVERY_SCORE),
        axis=0,
    )
    (mean, square), below, above = sums.reshape(3, 2)
    sd = math.sqrt(max(0, square - mean**2) * n / max(1, n - 1))
    iqr = float(np.ptp(below + ranks % 1 * (above - below)))
    return 0.9 * span * (min(sd, iqr / 1.34) or sd or 1) * n**-0.2


def _summary(place: Callable[[Tally], Floats], proportions: Floats, block: Tally) -> Floats:
    """Give a block's part of the first two moments, and of some quantiles."""
    scores = place(block)
    reached = (block.tp + block.fp) / (block.positives + block.negatives)
    weights, entry = np.diff(reached), reached.searchsorted(proportions) - 1
    held = (entry >= 0) & (entry < len(block))
    quantiles = np.where(held, scores.take(entry, mode="clip"), 0)
    return np.array([dot(weights, scores), dot(weights, scores**2), *quantiles])


def _ends(block: Tally) -> tuple[float, float]:
    return float(block.observed[0]), float(block.observed[-1])


def _place(first: float, step: float, block: Tally) -> Floats:
    return (block.observed.astype(float) - first) / step


def _binned(place: Callable[[Tally], Floats], block: Tally) -> Floats:
    """Bin the scores linearly: give the grid points, and the weight of each class on them."""
    cell, past = np.divmod(place(block), 1)
    starts = np.flatnonzero(np.diff(cell, prepend=-1))
    amounts = np.stack([block.pos, block.neg])
    return np.hstack(
        [
            np.vstack([cell[starts] + side, np.add.reduceat(amounts * fraction, starts, axis=1)])
            for side, fraction in enumerate((1 - past, past))
        ]
    )


def _kernel_influence(
    place: Callable[[Tally], Floats],
    cells: Floats,
    as_positive: Floats,
    as_negative: Floats,
    block: Tally,
) -> tuple[Floats, Floats]:
    at = place(block)
    return (
        np.interp(at, cells, as_positive) / block.positives,
        np.interp(at, cells, as_negative) / block.negatives,
    )
