"""Degrees of freedom for differences whose variance rests on few subjects."""

import math

from rocwise.inference.statistic import Statistic
from rocwise.measures.areas.average_precision import PrArea
from rocwise.measures.areas.equal_error import EQUAL_ERROR
from rocwise.measures.areas.ks import KS
from rocwise.measures.areas.partial_auc import PartialAuc
from rocwise.measures.bands.compute import AtRate
from rocwise.ranking.source import Sizes


def satterthwaite_df(sizes: Sizes) -> float:
    """Give the degrees of freedom if subjects of both classes have the same variance.

    Satterthwaite (1946), Biometrics Bulletin 2, 110-114.
    """
    m, n = sizes.effective_positive, sizes.effective_negative
    return (1 / m + 1 / n) ** 2 / (m**-3 + n**-3)


def tail_df(statistic: Statistic, sizes: Sizes) -> float:
    """Give the degrees of freedom of a statistic that depends on one tail of the scores.

    They are a multiple of the number of subjects in that tail. The multiples were set by
    simulation, to hold the size of the tests from 15 subjects per class.
    """
    m, n = sizes.effective_positive, sizes.effective_negative
    if isinstance(statistic, PartialAuc):
        own, other, proportion = (
            (m, n, 1 - statistic.low) if statistic.by_sensitivity else (n, m, statistic.high)
        )
        return max(1, (own * proportion - 1) * (1 + min(1, own / other)))
    if isinstance(statistic, AtRate):
        return 1 + 4 * (m if statistic.heights.mirrored else n) * statistic.heights.grid.item()
    if isinstance(statistic, PrArea):
        # Precision is one half once the negatives called weigh as much as all the positives.
        tail = n / (1 / statistic.prevalence - 1) if statistic.prevalence else math.inf
        return max(1, min(2 * m, 2 * tail / 3))
    return max(1, sizes.smaller / 2) if statistic in (EQUAL_ERROR, KS) else math.inf
