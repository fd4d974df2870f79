"""Corrections to a test of fit, for a model with many terms beside its events or its clusters."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc, expit

from rocwise.analyses.models.logistic import Regression
from rocwise.analyses.models.references import CORDEIRO_1983, MANCL_2001
from rocwise.inference.intervals import joint_p_value
from rocwise.inference.regression.logistic import linear
from rocwise.results.arrays import Floats
from rocwise.results.comparison import Test
from rocwise.results.method import Method

_MOST_ROWS, _MOST_CLUSTERS = 5_000, 500  # the corrections fade as the sample grows


def corrected_test(model: Regression, dropped: Sequence[int]) -> Test:
    """Test some coefficients. A fit by Firth's penalty, or with weights alone, is not corrected."""
    test, rows = model.test(dropped), model.rows
    if test.statistic is None or model.penalised:
        return test
    if rows.cluster is not None and (rows.sizes.clusters or 0) <= _MOST_CLUSTERS:
        values = model.fit.coefficients[list(dropped)]
        shifts = _without_each_cluster(model)[:, list(dropped)]
        statistic = float(values @ np.linalg.lstsq(shifts.T @ shifts, values)[0])
        name = Method(
            "{test}, with Mancl and DeRouen's variance", cites=[MANCL_2001], test=test.test
        )
        p_value = joint_p_value(statistic, len(dropped), rows.sizes.df)
    elif not model.robust and rows.sizes.n <= _MOST_ROWS:
        statistic = test.statistic / _bartlett_factor(model, dropped)
        name = Method("{test}, with Bartlett's correction", cites=[CORDEIRO_1983], test=test.test)
        p_value = float(chdtrc(len(dropped), statistic))
    else:
        return test
    return replace(test, test=name, statistic=statistic, p_value=p_value)


def _bartlett_factor(model: Regression, dropped: Sequence[int]) -> float:
    """Give the expected likelihood ratio under the null, over its degrees of freedom.

    Cordeiro (1983), Journal of the Royal Statistical Society B 45, 404-413.
    """
    null = Regression(np.delete(model.design, dropped, axis=0), model.rows)
    risk = expit(linear(null.fit.coefficients, null.design))
    count = np.ones(len(risk)) if model.rows.total_weight is None else model.rows.total_weight
    excess = _excess(model.design, risk, count) - _excess(null.design, risk, count)
    return max(1.0, 1 + excess / len(dropped))


def _excess(design: Floats, risk: Floats, count: Floats) -> float:
    """Give the term of order 1/n in twice the expected gain in likelihood from fitting a design."""
    variance = count * risk * (1 - risk)
    third, fourth = variance * (1 - 2 * risk), variance * (1 - 6 * risk * (1 - risk))
    values, vectors = np.linalg.eigh((design * variance) @ design.T)
    kept = values > 1e-12 * values[-1]
    white = (vectors[:, kept] / np.sqrt(values[kept])).T @ design
    leverage = np.square(white).sum(axis=0)
    skew = np.square(white @ (third * leverage)).sum()
    cubes = sum(np.square((white * (third * row)) @ white.T).sum() for row in white)
    return float(3 * skew + 2 * cubes - 3 * fourth @ leverage**2) / 12


def _without_each_cluster(model: Regression) -> Floats:
    """Give the Newton step that leaving out each cluster would undo, whose squares are a variance.

    Mancl and DeRouen (2001), Biometrics 57, 126-134.
    """
    rows, design = model.rows, model.design
    assert rows.cluster is not None
    risk = expit(linear(model.fit.coefficients, design))
    weight = 1 if rows.total_weight is None else rows.total_weight
    residual, weighted = weight * (rows.truth - risk), design * (weight * risk * (1 - risk))
    order = rows.cluster.argsort()
    members = np.split(order, np.flatnonzero(np.diff(rows.cluster[order])) + 1)
    own = np.array([weighted[:, each] @ design[:, each].T for each in members])
    scores = np.array([design[:, each] @ residual[each] for each in members])
    return np.einsum("gij,gj->gi", np.linalg.pinv(own.sum(axis=0) - own, hermitian=True), scores)
