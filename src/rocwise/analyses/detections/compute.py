"""Statistics of detections. The ranking holds hits and false alarms; a missed object has no row.

Objects are taken as independent, and false alarms as a Poisson process. Where the rows name their
image, each of those two variances is multiplied by its design effect (Kish 1965, Survey Sampling).
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from rocwise.i18n import Message
from rocwise.inference import intervals
from rocwise.inference.influence import StandardError
from rocwise.inference.proportion import proportion
from rocwise.inference.references import WILSON_1927, ZOU_2008
from rocwise.measures.areas.average_precision import AVERAGE_PRECISION
from rocwise.measures.areas.bounded import INFLUENCE_ON_LOGIT
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import Influence, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats
from rocwise.results.estimate import Interval
from rocwise.results.method import Method


def average_precision(source: Source, objects: int) -> float:
    """Give the mean over all objects of the precision at their score, which is 0 for a miss."""
    hits = source.sizes.n_positive
    return AVERAGE_PRECISION.value(source) * hits / objects if hits else 0.0


def average_precision_interval(
    source: Source, objects: int, images: int | None, value: float, level: float
) -> Interval:
    """Give the interval from the influences of the hits, the false alarms and the misses."""
    hits = source.sizes.n_positive
    if not (hits and source.sizes.n_negative and value < 1):
        return found_interval(source, objects, value, level)
    # The value is the average precision of the hits, times the proportion of objects found.
    of_hits, found = value * objects / hits, hits / objects
    influence = AVERAGE_PRECISION.influence(source, of_hits)
    squares = partial(_squares, influence, found, of_hits * (1 - found) / objects)
    by_hits, by_false = np.sum(source.map(squares), axis=0)
    by_objects = (by_hits + (objects - hits) * (value / objects) ** 2) * _object_effect(source)
    by_false *= _false_effect(source, influence, images)
    error = StandardError(math.sqrt(by_objects + by_false))
    return _named(source, intervals.logit(value, error, level, INFLUENCE_ON_LOGIT))


def found_interval(source: Source, objects: int, value: float, level: float) -> Interval:
    """Give Wilson's interval for a proportion of the objects."""
    return _named(source, proportion(value, objects / _object_effect(source), level))


def hits_within(source: Source, false_alarms: Floats) -> Floats:
    """Give the most hits of any threshold that raises at most so many false alarms."""
    return np.max(source.map(partial(_hits_within, false_alarms)), axis=0)


def rate_interval(
    source: Source, objects: int, images: int | None, false_alarms: float, level: float
) -> Interval:
    """Give the interval of the detection rate at a number of false alarms.

    Two margins are added in squares: Wilson's at a fixed threshold, and how far the rate moves
    as the number of false alarms goes through its own Poisson limits.
    """
    root, z = math.sqrt(false_alarms), intervals.critical(level)
    z *= math.sqrt(_false_effect(source, partial(_among_first, (root + z / 2) ** 2), images))
    counts = np.array([false_alarms, max(root - z / 2, 0) ** 2, (root + z / 2) ** 2])
    rate, fewer, more = (hits_within(source, counts) / objects).tolist()
    fixed = found_interval(source, objects, rate, level)
    assert fixed.low is not None and fixed.high is not None
    low = max(rate - math.hypot(rate - fixed.low, rate - fewer), 0.0)
    high = min(rate + math.hypot(fixed.high - rate, more - rate), 1.0)
    method = Method("Wilson, widened for the estimated threshold", cites=[ZOU_2008, WILSON_1927])
    return _named(source, Interval(low, high, None, method))


def _object_effect(source: Source) -> float:
    """Give the design effect of the objects: the mean number of hits in a hit's image.

    The rows do not say where the misses are, so this is an upper bound. It is reached when an
    image's objects are all found or all missed.
    """
    rows = source.rows
    if rows is None or rows.cluster is None or not rows.truth.any():
        return 1.0
    hits = np.bincount(rows.cluster, rows.split(rows.count)[0])
    return float(dot(hits, hits) / hits.sum())


def _false_effect(source: Source, influence: Influence, images: int | None) -> float:
    """Give the variance of the false alarms' influence between images, over the Poisson one."""
    if not isinstance(source, ArraySource) or source.rows.cluster is None:
        return 1.0
    rows = source.rows
    each = source.by_row(influence, (0, 1))
    amounts = each if rows.count is None else each * rows.count
    totals = np.bincount(source.rows.cluster, amounts)
    n, poisson = max(images or 0, len(totals)), dot(amounts, each)
    if n < 2 or not poisson:
        return 1.0
    return max(1.0, (dot(totals, totals) - totals.sum() ** 2 / n) * n / (n - 1) / poisson)


def _among_first(false_alarms: float, block: Tally) -> tuple[Floats, Floats]:
    """Mark the entries that hold one of the first so many false alarms."""
    return np.zeros(len(block)), (block.fp[:-1] < false_alarms).astype(float)


def _named(source: Source, interval: Interval) -> Interval:
    if not source.sizes.clusters:
        return interval
    method = Message("{method}, widened for errors that share an image", method=interval.method)
    return replace(interval, method=method)


def _squares(
    influence: Influence, found: float, through_ceiling: float, block: Tally
) -> tuple[float, float]:
    as_hit, as_false = (found * side for side in influence(block))
    as_hit += through_ceiling
    return dot(block.pos * as_hit, as_hit), dot(block.neg * as_false, as_false)


def _hits_within(false_alarms: Floats, block: Tally) -> Floats:
    points = block.fp.searchsorted(false_alarms, "right")
    return block.tp[points - 1] * (points > 0)
