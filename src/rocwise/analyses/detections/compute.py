"""Statistics of detections. The ranking holds hits and false alarms; a missed object has no row.

Objects are taken as independent, and false alarms as a Poisson process.
"""

import math
from functools import partial

import numpy as np

from rocwise.inference import intervals
from rocwise.inference.influence import StandardError
from rocwise.inference.proportion import proportion
from rocwise.inference.references import WILSON_1927, ZOU_2008
from rocwise.measures.areas.average_precision import AVERAGE_PRECISION
from rocwise.measures.areas.bounded import INFLUENCE_ON_LOGIT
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
    source: Source, objects: int, value: float, level: float
) -> Interval:
    """Give the interval from the influences of the hits, the false alarms and the misses."""
    hits = source.sizes.n_positive
    if not (hits and source.sizes.n_negative and value < 1):
        return proportion(value, objects, level)
    # The value is the average precision of the hits, times the proportion of objects found.
    of_hits, found = value * objects / hits, hits / objects
    influence = AVERAGE_PRECISION.influence(source, of_hits)
    squares = partial(_squares, influence, found, of_hits * (1 - found) / objects)
    error = StandardError(
        math.sqrt(sum(source.map(squares)) + (objects - hits) * (value / objects) ** 2)
    )
    return intervals.logit(value, error, level, INFLUENCE_ON_LOGIT)


def hits_within(source: Source, false_alarms: Floats) -> Floats:
    """Give the most hits of any threshold that raises at most so many false alarms."""
    return np.max(source.map(partial(_hits_within, false_alarms)), axis=0)


def rate_interval(source: Source, objects: int, false_alarms: float, level: float) -> Interval:
    """Give the interval of the detection rate at a number of false alarms.

    Two margins are added in squares: Wilson's at a fixed threshold, and how far the rate moves
    as the number of false alarms goes through its own Poisson limits.
    """
    root, z = math.sqrt(false_alarms), intervals.critical(level)
    counts = np.array([false_alarms, max(root - z / 2, 0) ** 2, (root + z / 2) ** 2])
    rate, fewer, more = (hits_within(source, counts) / objects).tolist()
    fixed = proportion(rate, objects, level)
    assert fixed.low is not None and fixed.high is not None
    low = max(rate - math.hypot(rate - fixed.low, rate - fewer), 0.0)
    high = min(rate + math.hypot(fixed.high - rate, more - rate), 1.0)
    return Interval(
        low,
        high,
        None,
        Method("Wilson, widened for the estimated threshold", cites=[ZOU_2008, WILSON_1927]),
    )


def _squares(influence: Influence, found: float, through_ceiling: float, block: Tally) -> float:
    as_hit, as_false = (found * side for side in influence(block))
    as_hit += through_ceiling
    return dot(block.pos * as_hit, as_hit) + dot(block.neg * as_false, as_false)


def _hits_within(false_alarms: Floats, block: Tally) -> Floats:
    points = block.fp.searchsorted(false_alarms, "right")
    return block.tp[points - 1] * (points > 0)
