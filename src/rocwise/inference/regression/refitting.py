"""One logistic regression fitted again under many sets of weights, by Newton's method in batches.

A resample or a training fold is a weight for each observation, so all share one design, and
start from the coefficients of the whole. The rule is that of `Regression`: maximum likelihood or,
where no maximum exists, Firth's.
"""

from typing import NamedTuple

import numpy as np

from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.ranking.threads import spans
from rocwise.results.arrays import Array, Floats, Ints

_BATCH_VALUES = 1 << 16  # per array, so that a batch stays in cache
# Newton's method doubles its digits at each step. Under separation it moves on for ever.
_STEPS, _PENALISED_STEPS = 15, 60
_SETTLED = 1e-4  # the step after one this small is about its square
_RIDGE = 1e-10  # sets to 0 the coefficient of a marker that is constant under some weights


class Subjects(NamedTuple):
    """What a model was fitted to, a subject to each column of ``design``, and its coefficients."""

    design: Floats
    rows: Rows
    coefficients: Floats

    def units(self) -> Ints:
        """Number the clusters or else the subjects, by class and value, not by row order."""
        rows = self.rows
        if rows.cluster is not None:
            return np.unique(rows.cluster, return_inverse=True)[1]
        weight = [] if rows.weight is None else [rows.weight]
        return np.lexsort([*weight, *self.design, rows.truth]).argsort()


def refit(subjects: Subjects, times: Array) -> Floats:
    """Give a row of coefficients for each row of ``times``: how often each subject is taken."""
    design, rows, start = subjects
    # Weights add up to their effective size, so that their scale does not tip the penalty.
    weight = rows.weight
    scaled = 1.0 if weight is None else weight * (weight.sum() / dot(weight, weight))
    found = np.empty((len(times), len(design)))
    for batch in spans(len(times), max(1, _BATCH_VALUES // len(rows))):
        weights = times[batch] * scaled
        fitted, separated = _newton(design, rows.truth, weights, start, penalised=False)
        if len(separated):
            fitted[separated] = _newton(design, rows.truth, weights[separated], start, True)[0]
        found[batch] = fitted
    return found


def _newton(
    design: Floats, truth: Array, weights: Floats, start: Floats, penalised: bool
) -> tuple[Floats, Ints]:
    """Give the coefficients, and which of them never settled. A step that loses is halved."""
    best, steps = np.tile(start, (len(weights), 1)), np.zeros((len(weights), len(start)))
    least, moving = np.full(len(weights), np.inf), np.arange(len(weights))
    for _ in range(_PENALISED_STEPS if penalised else _STEPS):
        tried = best[moving] + steps[moving]
        loss, newton_step = _step(design, truth, weights[moving], tried, penalised)
        gains = loss <= least[moving] + 1e-9 * abs(loss)
        steps[moving] = np.where(gains[:, None], newton_step, steps[moving] / 2)
        best[moving[gains]], least[moving[gains]] = tried[gains], loss[gains]
        # A wild value can make a step tiny long before the maximum, so judge by the log-odds too.
        settled = abs(steps[moving]).max(axis=1) < _SETTLED
        near = moving[settled]
        reach = abs(steps[near] @ design) / (1 + abs(best[near] @ design))
        settled[settled] = reach.max(axis=1) < 10 * _SETTLED
        best[moving[settled]] += steps[moving[settled]]
        if not len(moving := moving[~settled]):
            break
    return best, moving


def _step(
    design: Floats, truth: Array, weights: Floats, coefficients: Floats, penalised: bool
) -> tuple[Floats, Floats]:
    """Give minus the log-likelihood of each row of coefficients, and the step to take from it.

    Firth's penalty adds half of each leverage to both classes: see Heinze and Schemper (2002),
    Statistics in Medicine 21, 2409-2419.
    """
    sign = np.where(truth, 1.0, -1.0)
    margin = (coefficients @ design) * sign
    odds = np.exp(-abs(margin))  # of the less likely class
    likelier = 1 / (1 + odds)
    missed = np.where(margin > 0, odds, 1) * likelier
    variance = weights * odds * likelier * likelier
    loss = -dot(weights, np.log(likelier) + np.minimum(margin, 0))
    loss += _RIDGE * dot(coefficients, coefficients) / 2
    information = _information(design, variance)
    residual = weights * missed
    inverse = np.linalg.inv(information)
    if penalised:
        loss -= np.linalg.slogdet(information).logabsdet / 2
        leverage = variance * sum((inverse[:, j] @ design) * x for j, x in enumerate(design))
        residual += leverage * (missed - 0.5)
    gradient = (residual * sign) @ design.T - _RIDGE * coefficients
    return loss, dot(inverse, gradient[:, None])


def _information(design: Floats, variance: Floats) -> Floats:
    information = np.empty((len(variance), len(design), len(design)))
    for j, marker in enumerate(design):
        products = variance @ (design[: j + 1] * marker).T
        products[:, j] = products[:, j] * (1 + 1e-13) + _RIDGE  # never singular, whatever its size
        information[:, j, : j + 1] = information[:, : j + 1, j] = products
    return information
