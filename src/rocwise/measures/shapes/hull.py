"""The convex hull of the ROC curve: the best that any recalibration of the score can do.

See Provost and Fawcett (2001), Machine Learning 42, 203-231, and for the isotonic regression
Fawcett and Niculescu-Mizil (2007), Machine Learning 68, 97-106.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from rocwise.i18n import Message
from rocwise.inference import influence, intervals
from rocwise.measures.areas import bounded
from rocwise.measures.areas.auc import AUC, delong_interval, placements
from rocwise.points.segments import ROUNDING, coordinates
from rocwise.ranking.source import Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Array, Floats, Ints
from rocwise.results.estimate import Interval


def upper_hull(x: Array, y: Array) -> Ints:
    """Give the vertices of the upper hull of points along which neither x nor y falls.

    Its segments are the blocks of the isotonic regression of ``dy / (dx + dy)``.

    >>> upper_hull(np.array([0, 0, 1, 1, 2, 3]), np.array([0, 1, 1, 2, 3, 3])).tolist()
    [0, 1, 4, 5]
    """
    from scipy.optimize import isotonic_regression

    distinct = np.flatnonzero(np.diff(x + y, prepend=-1))
    if len(distinct) < 3:
        return distinct
    rises, lengths = np.diff(y[distinct]), np.diff((x + y)[distinct])
    kept = distinct[isotonic_regression(rises / lengths, weights=lengths, increasing=False).blocks]
    # Rounding can leave a vertex on a straight line.
    dx, dy = np.diff(x[kept]).astype(float), np.diff(y[kept]).astype(float)
    bends = dy[:-1] * dx[1:] * (1 - ROUNDING) > dy[1:] * dx[:-1]
    return kept[np.concatenate([[True], bends, [True]])]


def hull(source: Source) -> Tally:
    """Give the tally whose entries are the segments of the hull."""
    fp, tp = np.hstack(source.map(_block_hull))
    kept = upper_hull(fp, tp)
    return Tally(tp[kept], fp[kept], tp[-1].item(), fp[-1].item())


def _block_hull(block: Tally) -> Array:
    kept = upper_hull(block.fp, block.tp)
    return np.stack([block.fp[kept], block.tp[kept]])


def hull_interval(source: Source, segments: Tally, level: float) -> Interval:
    """Give the AUC's interval, with its lower limit moved down by what a hull gains by chance.

    The variance is DeLong's with the segments of the hull as tied scores.
    """
    area, sizes = min(1.0, AUC.part(segments)), source.sizes
    of_segments = placements(area, segments)
    of_subjects = partial(_look_up, segments.tp + segments.fp, *of_segments)
    error = intervals.inside(area, influence.standard_error(source, of_subjects))
    if error.se:
        worth = influence.worth(source, of_subjects, error.se)
        interval = delong_interval(area, error, worth, level, "hybrid")
    else:
        interval = bounded.analytic(area, error, sizes.smaller, level)
    if not interval.se or not interval.low:
        return interval
    corrected = max(AUC.value(source), area - _chance_gain(segments, sizes), 0.5)
    odds = interval.low / (1 - interval.low) * corrected / (1 - corrected) * (1 - area) / area
    method = Message("logit scale, corrected for optimism")
    return replace(interval, low=odds / (1 + odds), method=method)


def _look_up(
    ends: Array, as_positive: Floats, as_negative: Floats, block: Tally
) -> tuple[Floats, Floats]:
    called = block.tp + block.fp
    segment = ends[1:-1].searchsorted((called[1:] + called[:-1]) / 2)
    return as_positive[segment], as_negative[segment]


def _chance_gain(segments: Tally, sizes: Sizes) -> float:
    """Give the area that a hull gains over a curve that dips below it only by chance.

    Under each segment such a curve is a Brownian excursion, whose mean area is sqrt(pi / 8).
    """
    dx, dy = (np.diff(axis) for axis in coordinates(segments))
    variance = dx * dy * (dx / sizes.effective_positive + dy / sizes.effective_negative)
    return math.sqrt(math.pi / 8) * float(np.sqrt(variance).sum())
