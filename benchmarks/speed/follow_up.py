"""Survival curves with the log-rank test, and Cox regression."""

import numpy as np
from scipy import stats
from statsmodels.duration.hazard_regression import PHReg

import rocwise as rw
from benchmarks.timing import Row, best, warm

SIZES = {200: "200", 10**4: "10⁴", 10**5: "10⁵"}


def cohort(n):
    rng = np.random.default_rng(n)
    score = rng.normal(size=n)
    onset, end = rng.exponential(2 * np.exp(-score)), rng.exponential(2, n)
    return np.minimum(onset, end), onset <= end, score


def curves_row(n):
    time, event, score = cohort(n)

    def ours():
        found = rw.kaplan_meier(time, event, score, cutoff=0)
        return found.test.statistic, [curve.points() for curve in found]

    def theirs():
        sides = [
            stats.CensoredData.right_censored(time[side], ~event[side])
            for side in (score < 0, score >= 0)
        ]
        return stats.logrank(*sides).statistic ** 2, [stats.ecdf(side) for side in sides]

    (own, (value, _)), (other, (expected, _)) = warm(ours), best(theirs)
    np.testing.assert_allclose(value, expected, rtol=1e-8)
    work = f"Two survival curves and the log-rank test, {SIZES[n]}"
    return Row(work, own, "SciPy", other, None, "ours adds limits and the hazard ratio")


def cox_row(n):
    time, event, score = cohort(n)
    terms = np.column_stack([score, np.random.default_rng(1).normal(size=(n, 4))])
    ours, values = warm(lambda: rw.cox(time, event, terms).coefficients)
    theirs, expected = best(lambda: PHReg(time, terms, event, ties="efron").fit().params, 1)
    np.testing.assert_allclose(values, expected, atol=1e-6)
    return Row(f"Cox regression on 5 predictors, {SIZES[n]}", ours, "statsmodels", theirs)


def rows(quick):
    yield from map(curves_row, (200, 10**5))
    yield from map(cox_row, (200, 10**4))
