"""The area under the ROC curve, and the intervals that rest on DeLong's variance.

The area is the Mann-Whitney statistic: Hanley and McNeil (1982), Radiology 143, 29-36.
"""

import math
from functools import partial
from typing import Any, get_args

from rocwise.i18n import N_
from rocwise.inference import intervals
from rocwise.inference.influence import StandardError
from rocwise.inference.proportion import wilson
from rocwise.inference.statistic import Statistic
from rocwise.measures.areas.references import DELONG_1988, NEWCOMBE_2006
from rocwise.measures.choices import DelongInterval
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import Influence, Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.ranking.wins import doubled_area
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution
from rocwise.results.estimate import Interval
from rocwise.results.method import Method

_DELONG = Method("DeLong", cites=[DELONG_1988], prose=N_("DeLong's method"))
_LOGIT = Method(
    "DeLong, logit scale", cites=[DELONG_1988], prose=N_("DeLong's method on the logit scale")
)
_HYBRID = Method(
    "DeLong-Newcombe hybrid",
    cites=[DELONG_1988, NEWCOMBE_2006],
    prose=N_(
        "DeLong's method on the logit scale, extending the limit on the side of 0.5 "
        "towards Newcombe's score limit where that was wider"
    ),
)
_SCORE = Method("Newcombe's score interval", cites=[NEWCOMBE_2006])


class Auc(Statistic):
    """The proportion of (positive, negative) pairs that the positive wins; a tie is half a win."""

    name = N_("AUC")

    def part(self, block: Tally) -> Any:
        wins, pairs = _doubled_wins(block)
        return wins / pairs

    def value(self, source: Source) -> float:
        # Whole counts are summed as integers and divided once, so the way there changes no digit.
        wins, pairs = source.wins(_tallied) if type(source) is ArraySource else _tallied(source)
        return min(1.0, float(wins / pairs))

    def influence(self, source: Source, value: float) -> Influence:
        return partial(placements, value)


AUC = Auc()
INTERVALS = get_args(DelongInterval)


def _tallied(source: Source) -> tuple[Any, Any]:
    parts = source.map(_doubled_wins)
    return sum([wins for wins, _ in parts]), parts[0][1]


def _doubled_wins(block: Tally) -> tuple[Any, Any]:
    pairs = 2 * block.positives * block.negatives
    if not isinstance(pairs, int):
        return doubled_area(block.tp, block.fp), pairs
    if pairs >= 2**63:
        return doubled_area(block.tp.astype(float), block.fp), pairs
    return int(doubled_area(block.tp, block.fp)), pairs


def placements(auc: float, block: Tally) -> tuple[Floats, Floats]:
    """Give DeLong's placement values, less their mean and over their class's size.

    DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845.
    """
    m, n = block.positives, block.negatives
    as_positive = (block.fp[1:] + block.fp[:-1]) * (-0.5 / n / m)
    as_positive += (1 - auc) / m
    as_negative = (block.tp[1:] + block.tp[:-1]) * (0.5 / m / n)
    as_negative -= auc / n
    return as_positive, as_negative


def delong_interval(
    auc: float, error: StandardError, sizes: Sizes, level: float, ci: str
) -> Interval:
    """Give the one of `INTERVALS` that ``ci`` names."""
    if error.se and ci == "hybrid":
        below, above = hybrid_margins(auc, error.se, sizes, intervals.critical(level, error.df))
        return Interval(auc - below, auc + above, error.se, _HYBRID, error.cautions)
    if error.se is None or error.se > 0:
        if ci == "delong":
            return intervals.symmetric(auc, error, level, _DELONG, (0, 1))
        return intervals.logit(auc, error, level, _LOGIT)
    if auc in (0, 1):
        why = Caution(
            "no-overlap",
            "The classes do not overlap, so DeLong's variance is zero. "
            "A new sample is likely to show some overlap.",
        )
    else:
        why = Caution("zero-variance", "DeLong's variance is zero: the scores hardly vary.")
    if ci == "delong":
        return Interval(auc, auc, 0.0, _DELONG, (why,))
    below, above = hybrid_margins(auc, 0.0, sizes, intervals.critical(level))
    return Interval(auc - below, auc + above, 0.0, _SCORE, (why,))


def hybrid_margins(auc: float, se: float, sizes: Sizes, z: float) -> tuple[float, float]:
    """Give how far the default interval reaches below and above an AUC.

    A small sample of a good marker often lacks the few positives that score low. Its AUC is then
    too high and DeLong's variance too small. Newcombe's variance does not depend on that luck, so
    the limit towards 0.5 is the further of his and the logit one.

    His variance comes from a model, and is too large for tied scores and for some curves. So it
    adds no more than unseen subjects could explain, which fades as the sample grows.
    """
    if auc < 0.5:
        return hybrid_margins(1 - auc, se, sizes, z)[::-1]
    m, n = sizes.effective_positive, sizes.effective_negative
    if not se:
        return auc - score_low(auc, m, n, z), 1 - auc - score_low(1 - auc, m, n, z)
    low, high = intervals.logit_limits(auc, z * se)
    unseen = z * z / (min(m, n) + z * z)  # Wilson's upper limit when none was seen
    most = math.hypot(auc - low, (2 * auc - 1) * unseen)
    if z * z * score_variance(low, m, n) > (auc - low) ** 2:
        low = max(score_low(auc, m, n, z), auc - most)
    return auc - low, high - auc


def score_low(auc: float, m: float, n: float, z: float) -> float:
    """Give the area that lies z standard errors below ``auc``, by the variance at that area.

    The variance is Hanley and McNeil's with both class sizes replaced by their mean: method 5 of
    Newcombe (2006), Statistics in Medicine 25, 559-573. It is that of a proportion in a sample
    whose size hardly depends on the area, so repeating Wilson's formula converges quickly.
    """
    low, before = auc, math.inf
    while z and abs(low - before) > 1e-14:
        low, before = float(wilson(auc, as_subjects(low, m, n), z)[0]), low
    return low


def score_variance(auc: Any, m: Any, n: Any) -> Any:
    """Give Newcombe's variance of an AUC from its true value; at 0.5 it is Mann and Whitney's."""
    return auc * (1 - auc) / as_subjects(auc, m, n)


def as_subjects(auc: Any, m: Any, n: Any) -> Any:
    """Give the size of a sample in which a proportion has Newcombe's variance of an AUC."""
    return m * n / (1 + ((m + n) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc)))
