"""Cohen's kappa, plain and weighted. Rows hold the two raters' places among the categories."""

import math
from dataclasses import replace

import numpy as np

from rocwise.analyses.agreement.references import FLEISS_1969
from rocwise.i18n import N_
from rocwise.inference import intervals
from rocwise.inference.influence import TOO_FEW_CLUSTERS, StandardError
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Floats
from rocwise.results.estimate import Interval
from rocwise.results.method import Method

_FISHER = Method(
    "Fisher's z, with added counts",
    cites=[FLEISS_1969],
    prose=N_(
        "the large-sample standard error on Fisher's z scale, after we had added at most two "
        "subjects to the table, spread over its cells"
    ),
)
_WALD = Method("Wald", cites=[FLEISS_1969], prose=N_("the large-sample standard error"))


def penalties(k: int, weights: str | None) -> Floats:
    """Give how much each cell counts as a disagreement, from 0 to 1."""
    apart = abs(np.subtract.outer(np.arange(k), np.arange(k))) / max(k - 1, 1)
    return {None: np.sign(apart), "linear": apart, "quadratic": apart**2}[weights]


def kappa(counts: Array, penalty: Floats) -> tuple[float, Floats]:
    """Give kappa, and its derivative by the count of each cell.

    Cohen (1968), Psychological Bulletin 70, 213-220. Summed over the subjects, the squared
    derivatives are the variance of Fleiss, Cohen and Everitt (1969), the same, 72, 323-327.
    """
    n = counts.sum()
    first, second = counts.sum(axis=1, keepdims=True) / n, counts.sum(axis=0) / n
    chance = (first * second * penalty).sum()
    ratio = (counts * penalty).sum() / n / chance
    margins = (penalty * second).sum(axis=1, keepdims=True) + (penalty * first).sum(axis=0)
    return float(1 - ratio), (ratio * (margins - chance) - penalty) / (chance * n)


def interval(rows: Rows, counts: Array, penalty: Floats, level: float, wald: bool) -> Interval:
    """Give the symmetric interval, or one that holds in small samples and near 1.

    That one adds a subject along the diagonal, and ``(2 / k)^2`` of one over the other cells, as
    distant disagreements are rare. For two categories this is the usual 0.5 in each cell.
    """
    sizes = replace(rows, truth=np.ones(len(rows), bool)).sizes
    df = math.inf if sizes.clusters is None else sizes.effective_positive - 1
    if df <= 0:
        return Interval(cautions=(TOO_FEW_CLUSTERS,))

    def variance(slopes: Floats) -> float:
        terms = rows.per_unit(slopes[rows.truth, rows.score])
        return dot(terms, terms) * (1 + 1 / df)

    value, slopes = kappa(counts, penalty)
    error = StandardError(math.sqrt(variance(slopes)), df)
    if wald:
        return intervals.symmetric(value, error, level, _WALD, (-1, 1))
    k, subject = len(counts), counts.sum() / sizes.n
    added = np.where(np.eye(k), 1 / k, (2 / k) ** 2 / (k * k - k))
    centre, slopes = kappa(counts + added * subject, penalty)
    se = math.sqrt(variance(slopes) + (added * (slopes * subject) ** 2).sum())
    margin = intervals.critical(level, df) * se / (1 - centre**2)
    low, high = (math.tanh(math.atanh(centre) + side * margin) for side in (-1, 1))
    return Interval(min(low, value), max(high, value), error.se, _FISHER)
