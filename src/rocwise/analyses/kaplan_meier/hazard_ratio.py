"""The hazard of each group against the first, from a Cox model."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from rocwise.analyses.kaplan_meier.rank_tests import group_likelihood, indicators
from rocwise.analyses.kaplan_meier.references import LIN_2016
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.i18n import N_, Message
from rocwise.inference.regression.cox import fit_cox
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Ints
from rocwise.results.estimate import Interval
from rocwise.results.method import Method

SCORE = Method("score method", cites=[LIN_2016], prose=N_("inverting the score test"))
WALD = Method("Wald", prose=N_("Wald's method"))
ROBUST_WALD = Method("Wald, robust variance", prose=N_("Wald's method with a robust variance"))
_INFINITE = 15.0  # a log hazard ratio that only an unbounded likelihood reaches


def hazard_ratios(
    follow_up: FollowUp,
    group: Ints,
    z: float,
    *,
    wald: bool,
    z_of_test: float | None,
    label: Callable[[Message], Message],
) -> list[tuple[float, Callable[[], Interval]] | None]:
    """Give each ratio with limits at the critical value ``z``; ``None`` if it is 0 or infinite.

    For two groups of a simple sample the limits invert the score test unless ``wald``, so that
    they leave out 1 exactly when the log-rank statistic, ``z_of_test``, exceeds ``z``. They are
    worked out when first read, and ``label`` then rewords their method.
    """
    subjects = follow_up.subjects
    is_simple = subjects.weight is None and subjects.cluster is None
    fit = fit_cox(
        follow_up.time, subjects.truth, indicators(group), follow_up.total_weight, subjects.count
    )

    def interval(k: int) -> Interval:
        value, variance = float(fit.coefficients[k]), fit.covariance[k, k]
        if not is_simple:
            terms = follow_up.units(fit.influence[k])
            variance = dot(terms, terms)
        margin = z * math.sqrt(variance)
        limits, method = (value - margin, value + margin), WALD if is_simple else ROBUST_WALD
        if len(fit.coefficients) == 1 and is_simple and not wald:
            limits = _score_limits(_score_test(follow_up, group), value, margin, z, z_of_test)
            method = SCORE
        low, high = np.exp(np.clip(limits, -700, 700)).tolist()
        return Interval(low, high, method=label(method))

    is_finite = (abs(fit.coefficients) < _INFINITE) & (fit.covariance.diagonal() > 0)
    return [
        (math.exp(value), partial(interval, k)) if is_finite[k] else None
        for k, value in enumerate(fit.coefficients.tolist())
    ]


def _score_test(follow_up: FollowUp, group: Ints) -> Callable[[float], float]:
    """Give the size of the score statistic at any log hazard ratio."""
    likelihood = group_likelihood(follow_up, group)

    def statistic(coefficient: float) -> float:
        fit = likelihood(np.array([coefficient]))
        return abs(float(fit.score[0])) / math.sqrt(max(fit.information[0, 0], 1e-300))

    return statistic


def _score_limits(
    statistic: Callable[[float], float], value: float, margin: float, z: float, at_one: float | None
) -> tuple[float, float]:
    """Lin, Dai, Cheng and Sailer (2016), Biometrics 72, 1098-1102."""
    from scipy.optimize import brentq

    # Tied times set Efron's score slightly apart from the log-rank statistic, which decides.
    if at_one and ((own := statistic(0)) > z) != (at_one > z):
        z *= own / at_one

    def limit(reach: float) -> float:
        while statistic(value + reach) < z:
            reach *= 1.5
        return float(brentq(lambda at: statistic(at) - z, value, value + reach, xtol=1e-9))

    return limit(-margin), limit(margin)
