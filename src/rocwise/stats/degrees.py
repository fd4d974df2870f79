"""Degrees of freedom for differences whose variance rests on the few subjects of one tail."""

import math

from rocwise.ranking.source import Sizes
from rocwise.stats.average_precision import PrArea
from rocwise.stats.equal_error import EqualError
from rocwise.stats.fixed_rate import AtRate
from rocwise.stats.partial_auc import PartialAuc
from rocwise.stats.statistic import Statistic


def tail_degrees(statistic: Statistic, sizes: Sizes) -> float:
    """Give a multiple of the subjects in that tail, so that large samples get the normal test.

    The multiples were set by simulation, to hold the size of the tests at 50 subjects per class.
    """
    m, n = sizes.effective_positive, sizes.effective_negative
    if isinstance(statistic, PartialAuc):
        return 2 + 2 * (m * (1 - statistic.low) if statistic.by_sensitivity else n * statistic.high)
    if isinstance(statistic, AtRate):
        return 2 + 4 * (m if statistic.heights.mirrored else n) * statistic.heights.grid.item()
    if isinstance(statistic, PrArea):
        # Precision is one half once the negatives called weigh as much as all the positives.
        tail = n / (1 / statistic.prevalence - 1) if statistic.prevalence else math.inf
        return max(1, min(2 * m, 2 * tail / 3))
    return sizes.smaller if isinstance(statistic, EqualError) else math.inf
