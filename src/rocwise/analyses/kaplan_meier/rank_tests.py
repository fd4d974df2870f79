"""Tests that groups have the same survival, or the same cumulative incidence."""

import math
from typing import NamedTuple

import numpy as np

from rocwise.analyses.kaplan_meier.references import GRAY_1988, MANTEL_1966
from rocwise.analyses.survival.follow_up import FollowUp, divide_or_zero
from rocwise.i18n import N_
from rocwise.inference.intervals import joint_p_value
from rocwise.inference.regression.cox import PartialLikelihood
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Bools, Floats, Ints
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.method import Method

LOG_RANK = Method("log-rank test", cites=[MANTEL_1966], prose=N_("the log-rank test"))
ROBUST_LOG_RANK = Method(
    "log-rank test with a robust variance",
    cites=[MANTEL_1966],
    prose=N_("the log-rank test with a robust variance"),
)
GRAY = Method("Gray's test", cites=[GRAY_1988])


class RiskSets(NamedTuple):
    """Those at risk, with the event and with a competing one: a row a group, a column a time."""

    at_risk: Floats
    events: Floats
    competing: Floats

    @classmethod
    def of(cls, follow_up: FollowUp, group: Ints) -> "RiskSets":
        shape = int(group.max()) + 1, len(follow_up.times)
        cell, weight = group * shape[1] + follow_up.time_index, follow_up.total_weight

        def total(among: Bools | bool) -> Array:
            return np.bincount(cell, weight * among, math.prod(shape)).reshape(shape)

        at_risk = total(True)[:, ::-1].cumsum(axis=1)[:, ::-1]
        return cls(at_risk, total(follow_up.subjects.truth), total(follow_up.competing))


def compare_groups(follow_up: FollowUp, group: Ints) -> Test:
    """Give Gray's test if any event competes, and otherwise the log-rank test."""
    subjects = follow_up.subjects
    is_simple = subjects.weight is None and subjects.cluster is None
    if not follow_up.competing.any():
        if is_simple:
            return _chi_square(*log_rank(RiskSets.of(follow_up, group)), LOG_RANK)
        return _chi_square(*_robust_log_rank(follow_up, group), ROBUST_LOG_RANK, subjects.sizes.df)
    if is_simple:
        return _chi_square(*gray(RiskSets.of(follow_up, group)), GRAY)
    why = Caution(
        "gray-untested",
        "Gray's test does not allow for weights or clusters, so the incidences are not tested.",
    )
    return Test(test=GRAY, cautions=(why,))


def log_rank(sets: RiskSets) -> tuple[Floats, Floats]:
    """Give each group's observed less expected events, and their hypergeometric covariance.

    Mantel (1966), Cancer Chemotherapy Reports 50, 163-170.
    """
    n, events = sets.at_risk.sum(axis=0), sets.events.sum(axis=0)
    proportion = sets.at_risk / n
    spread = proportion * divide_or_zero(events * (n - events), n - 1)
    covariance = np.diag(spread.sum(axis=1)) - np.einsum("gt,ht->gh", spread, proportion)
    return (sets.events - events * proportion).sum(axis=1), covariance


def permutation_z(follow_up: FollowUp, group: Ints) -> float:
    """Give the size of the log-rank statistic of two groups, with its permutation variance.

    Hothorn and Lausen (2003), Computational Statistics and Data Analysis 43, 121-137.
    """
    sets, weight = RiskSets.of(follow_up, group), follow_up.total_weight
    hazard = (sets.events.sum(axis=0) / sets.at_risk.sum(axis=0)).cumsum()
    scores = follow_up.subjects.truth - hazard[follow_up.time_index]
    n, proportion = weight.sum(), np.average(group, weights=weight)
    variance = proportion * (1 - proportion) * n / (n - 1) * dot(weight, scores**2)
    return abs(dot(weight * group, scores)) / math.sqrt(variance)


def gray(sets: RiskSets) -> tuple[Floats, Floats]:
    """Give the scores that compare subdistribution hazards, and their covariance.

    Gray (1988), Annals of Statistics 16, 1141-1154, section 2, with rho = 0.
    """
    n, own, rival = sets
    after = np.cumprod(1 - divide_or_zero(own + rival, n), axis=1)
    before = np.column_stack([np.ones(len(n)), after[:, :-1]])
    gains = before * divide_or_zero(own, n)
    uncensored = divide_or_zero(n, before)  # the group's size times the chance of being followed
    exposed = uncensored * (1 - gains.cumsum(axis=1) + gains)
    events, total = own.sum(axis=0), uncensored.sum(axis=0)
    scores = (own - events * exposed / exposed.sum(axis=0)).sum(axis=1)

    pooled_gains = events / total  # the common incidence under the null
    pooled_free = 1 - pooled_gains.cumsum()
    pooled_hazard = divide_or_zero(pooled_gains, pooled_free + pooled_gains)
    covariance = np.zeros((len(n), len(n)))
    for k, size in enumerate(uncensored):
        direct = uncensored * ((np.arange(len(n)) == k)[:, None] - size / total)
        accrued = (direct * pooled_hazard).cumsum(axis=1)
        later, ratio = accrued[:, -1:] - accrued, divide_or_zero(pooled_free, after[k])
        of_own = divide_or_zero(pooled_gains, size) * _for_ties(events, total * before[k])
        of_rival = divide_or_zero(rival[k], size**2) * _for_ties(rival[k], n[k])
        for effect, variance in ((direct + (1 - ratio) * later, of_own), (ratio * later, of_rival)):
            covariance += np.einsum("gt,ht->gh", effect * variance, effect)
    return scores, covariance


def _for_ties(events: Floats, n: Floats) -> Floats:
    return 1 - divide_or_zero((events - 1).clip(0), n - 1)


def group_likelihood(follow_up: FollowUp, group: Ints) -> PartialLikelihood:
    """Give Cox's likelihood for the hazard of each group against the first."""
    subjects = follow_up.subjects
    return PartialLikelihood(
        follow_up.time, subjects.truth, indicators(group), follow_up.total_weight, subjects.count
    )


def indicators(group: Ints) -> Floats:
    """Give a row for each group but the first, which marks its members."""
    return (group == np.arange(1, group.max() + 1)[:, None]).astype(float)


def _robust_log_rank(follow_up: FollowUp, group: Ints) -> tuple[Floats, Floats]:
    """Lin and Wei (1989), Journal of the American Statistical Association 84, 1074-1078."""
    null = group_likelihood(follow_up, group)(np.zeros(group.max()))
    terms = np.stack([follow_up.units(residual) for residual in null.residuals])
    return null.score, np.einsum("gu,hu->gh", terms, terms)


def _chi_square(
    scores: Floats, covariance: Floats, method: Method, clusters_df: float = math.inf
) -> Test:
    """Refer the scores to chi-squared or, with clusters, to F."""
    if clusters_df < len(scores):
        why = Caution(
            "too-few-clusters",
            "To compare {n} groups takes at least {n} clusters.",
            n=len(scores) + 1,
        )
        return Test(test=method, cautions=(why,))
    values, vectors = np.linalg.eigh(covariance)
    kept = values > 1e-10 * max(values.max(), 0)
    if not kept.any():
        why = Caution(
            "groups-untested",
            "No event occurred while two groups were followed, so they cannot be compared.",
        )
        return Test(test=method, cautions=(why,))
    statistic, df = float(((scores @ vectors)[kept] ** 2 / values[kept]).sum()), int(kept.sum())
    p_value = joint_p_value(statistic, df, clusters_df)
    return Test(test=method, statistic=statistic, df=df, p_value=p_value)
