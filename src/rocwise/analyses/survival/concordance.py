"""Harrell's C, with each subject's influence, in n log n steps.

Harrell, Califf, Pryor, Lee and Rosati (1982), JAMA 247, 2543-2546.
"""

from dataclasses import replace

import numpy as np

from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.errors import UndefinedError
from rocwise.i18n import N_
from rocwise.inference.influence import standard_error_of
from rocwise.measures.areas.auc import delong_interval
from rocwise.measures.areas.bounded import INFLUENCE_ON_LOGIT
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import EVERY_SCORE, Sizes
from rocwise.ranking.tally import dot, running
from rocwise.results.arrays import Array, Floats, Ints
from rocwise.results.estimate import Estimate


def harrell_c(
    follow_up: FollowUp,
    score: Array,
    controls: str,
    level: float,
    lower: bool = False,
    sizes: Sizes | None = None,
) -> Estimate:
    """Give the proportion of comparable pairs in which the earlier event has the higher score.

    The ``sizes`` of a curve bring its small-sample correction; without them the error is R's.
    """
    tally, entry = ArraySource(replace(follow_up.subjects, score=score), lower).locate(EVERY_SCORE)
    concordant, pairs = concordant_pairs(follow_up, len(tally) - 1 - entry, controls)
    if not (total := dot(follow_up.total_weight, pairs)):
        raise UndefinedError("Nobody was followed beyond an event, so no pair can be compared.")
    value = min(1.0, float(dot(follow_up.total_weight, concordant) / total))
    influence = 2 * (concordant - value * pairs) / total
    terms = follow_up.jackknife(influence) if sizes is None else follow_up.units(influence)
    sizes = sizes or follow_up.subjects.sizes
    error = standard_error_of(dot(terms, terms), sizes)
    interval = delong_interval(value, error, sizes, level, "logit")
    if error.se:
        interval = replace(interval, method=INFLUENCE_ON_LOGIT)
    return Estimate(N_("Harrell's C"), value, interval, level)


def concordant_pairs(follow_up: FollowUp, rank: Ints, controls: str) -> tuple[Floats, Floats]:
    """Give the weight of each subject's concordant pairs, and of all its comparable ones.

    With ``controls="all"`` a competing event outlasts every event, as in Wolbers, Koller, Witteman
    and Steyerberg (2009), Epidemiology 20, 555-561.
    """
    event = follow_up.subjects.truth
    leaves = 2 * follow_up.time_index + ~event  # a censoring comes after the events of its time
    if controls == "all":
        leaves[follow_up.competing] = 2 * len(follow_up.times)
    order = leaves.argsort()
    leaves, event, rank, total_weight = (
        leaves[order],
        event[order],
        rank[order],
        follow_up.total_weight[order],
    )
    earlier, later = leaves.searchsorted(leaves), len(leaves) - leaves.searchsorted(leaves, "right")
    # A subject is in a pair with each earlier event and, if an event itself, with everyone later.
    as_later = _outranked(rank.max() - rank, total_weight * event, earlier)
    as_earlier = _outranked(rank[::-1], total_weight[::-1], later[::-1])[::-1]
    concordant = as_later + event * as_earlier
    pairs = running(total_weight * event)[earlier] + event * running(total_weight[::-1])[later]
    found = np.empty((2, len(order)))
    found[:, order] = concordant, pairs
    return found[0], found[1]


def _outranked(rank: Ints, total_weight: Floats, first: Ints) -> Floats:
    """For each item, sum the weight of lower rank among the ``first`` so many; a tie counts half.

    The items are split stably by one bit of the rank after another, from the highest. Those that
    have matched an item's rank so far then stay together, between ``start`` and ``stop``.
    """
    own, start, stop, total = rank, np.zeros_like(first), first, np.zeros(len(rank))
    for bit in reversed(range(int(rank.max()).bit_length())):
        clear, is_set = rank & (1 << bit) == 0, own & (1 << bit) != 0
        clears, clear_weight = running(clear), running(total_weight * clear)
        total += is_set * (clear_weight[stop] - clear_weight[start])
        start, stop = (
            np.where(is_set, clears[-1] + p - clears[p], clears[p]) for p in (start, stop)
        )
        order = np.argsort(~clear, kind="stable")
        rank, total_weight = rank[order], total_weight[order]
    tied = running(total_weight)
    return total + (tied[stop] - tied[start]) / 2
