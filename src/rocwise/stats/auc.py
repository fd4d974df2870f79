"""The area under the ROC curve, and DeLong's interval for it."""

import math
from functools import partial
from typing import Any

from rocwise.i18n import N_, Message
from rocwise.ranking.source import Influence, Sizes, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution
from rocwise.results.estimate import Interval
from rocwise.stats import intervals
from rocwise.stats.influence import Spread
from rocwise.stats.statistic import Statistic


class Auc(Statistic):
    """The share of (positive, negative) pairs that the positive wins; a tie is half a win."""

    name = N_("AUC")

    def part(self, block: Tally) -> Any:
        wins, pairs = _doubled_wins(block)
        return wins / pairs

    def value(self, source: Source) -> float:
        # Whole counts are summed as integers and divided once, so blocks change no digit.
        parts = source.map(_doubled_wins)
        return min(1.0, float(sum([wins for wins, _ in parts]) / parts[0][1]))

    def influence(self, source: Source, value: float) -> Influence:
        return partial(placements, value)


AUC = Auc()


def _doubled_wins(block: Tally) -> tuple[Any, Any]:
    pairs = 2 * block.positives * block.negatives
    heights, widths = block.tp[..., 1:] + block.tp[..., :-1], block.neg
    if not isinstance(pairs, int):
        return dot(widths, heights), pairs
    if pairs >= 2**63:
        return dot(widths, heights.astype(float)), pairs
    return int(dot(widths, heights)), pairs


def placements(auc: float, block: Tally) -> tuple[Floats, Floats]:
    """Give DeLong's placement values, less their mean and over their class's size."""
    m, n = block.positives, block.negatives
    as_positive = (block.fp[1:] + block.fp[:-1]) * (-0.5 / n / m)
    as_positive += (1 - auc) / m
    as_negative = (block.tp[1:] + block.tp[:-1]) * (0.5 / m / n)
    as_negative -= auc / n
    return as_positive, as_negative


def delong_interval(auc: float, spread: Spread, sizes: Sizes, level: float, ci: str) -> Interval:
    """Give the interval on the logit scale or, for ``ci="delong"``, the symmetric one."""
    if spread.se is None or spread.se > 0:
        if ci == "delong":
            return intervals.symmetric(auc, spread, level, Message("DeLong"), (0, 1))
        return intervals.logit(auc, spread, level, Message("DeLong, logit scale"))
    if auc in (0, 1):
        why = Caution(
            "no-overlap",
            "The classes do not overlap, so DeLong's variance is zero. "
            "A new sample is likely to show some overlap.",
        )
    else:
        why = Caution("zero-variance", "DeLong's variance is zero: the scores hardly vary.")
    if ci == "delong":
        return Interval(auc, auc, 0.0, Message("DeLong"), (why,))
    low, high = score_limits(auc, sizes.effective_positive, sizes.effective_negative, level)
    return Interval(low, high, 0.0, Message("Newcombe's score interval"), (why,))


def score_limits(auc: float, m: float, n: float, level: float) -> tuple[float, float]:
    """Give the areas from which ``auc`` lies z standard errors away, each at its own variance.

    The variance is Hanley and McNeil's with both class sizes replaced by their mean: method 5 of
    Newcombe (2006), Statistics in Medicine 25, 559-573.
    """
    from scipy.optimize import brentq

    z = intervals.critical(level)

    def upper(observed: float) -> float:
        def excess(area: float) -> float:
            return area - observed - z * math.sqrt(score_variance(area, m, n))

        return 1.0 if observed == 1 else brentq(excess, max(observed, 1e-300), 1, xtol=1e-16)

    return 1 - upper(1 - auc), upper(auc)


def score_variance(auc: float, m: float, n: float) -> float:
    """Give Newcombe's variance of an AUC from its true value; at 0.5 it is Mann and Whitney's."""
    shape = 1 + ((m + n) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
    return auc * (1 - auc) * shape / (m * n)
