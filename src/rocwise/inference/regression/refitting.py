"""One logistic regression fitted again under many sets of weights, by Newton's method in batches.

A resample or a training fold is a weight for each observation, so all share one design, and
start from the coefficients of the whole. The rule is that of `Regression`: maximum likelihood or,
where no maximum exists, Firth's.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.ranking.threads import spans
from rocwise.results.arrays import Array, Bools, Floats, Ints

_BATCH_VALUES = 1 << 15  # per array
# Newton's method doubles its digits at each step. Under separation it moves on for ever.
_STEPS, _PENALISED_STEPS = 15, 60
_SETTLED = 1e-4  # the step after one this small is about its square
_RIDGE = 1e-10  # sets to 0 the coefficient of a marker that is constant under some weights


# Takes how often each subject is taken, and gives the coefficients and linear predictors learnt.
Learner = Callable[[Array], tuple[Floats, Floats]]


class Derivatives(NamedTuple):
    """Minus the log-likelihood of each fit in a batch, with the score and the information."""

    loss: Floats
    score: Floats
    information: Floats


class Subjects(NamedTuple):
    """What a model was fitted to, a subject to each column of ``design``, and its coefficients.

    If predictors were selected or imputed, ``design`` holds every candidate, and ``learner``
    repeats those steps.
    """

    design: Floats
    rows: Rows
    coefficients: Floats
    learner: Learner | None = None

    def units(self) -> Ints:
        """Number the clusters or else the subjects, by class and value, not by row order."""
        rows = self.rows
        if rows.cluster is not None:
            return np.unique(rows.cluster, return_inverse=True)[1]
        weight = [] if rows.weight is None else [rows.weight]
        return np.lexsort([*weight, *self.design, rows.truth]).argsort()


def relearn(subjects: Subjects, times: Array) -> tuple[Floats, Floats]:
    """Repeat all the learning for each row of ``times``: give the coefficients and log-odds."""
    if subjects.learner is not None:
        return subjects.learner(times)
    coefficients = refit(subjects, times)
    return coefficients, coefficients @ subjects.design


def affordable(replicates: int) -> int:
    """Give the replicates that repeat selection or imputation: a tenth, but 200 if so many."""
    return max(min(replicates, 200), replicates // 10)


def in_cache(times: Array) -> list[slice]:
    """Cut the rows of ``times`` into batches whose arrays stay in the processor's cache."""
    fitting = _BATCH_VALUES / times.shape[1]
    # A batch of few rows pays too much for Python's calls, so it may be up to four times as large.
    return spans(len(times), int(max(1, fitting, min(32, 4 * fitting))))


def refit(subjects: Subjects, times: Array) -> Floats:
    """Give a row of coefficients for each row of ``times``: how often each subject is taken."""
    design, rows, start, _learner = subjects
    # Weights add up to their effective size, so that their scale does not tip the penalty.
    weight = rows.weight
    scaled = 1.0 if weight is None else weight * (weight.sum() / dot(weight, weight))
    found = np.tile(start, (len(times), 1))
    for batch in in_cache(times):
        found[batch] = fit_logistic(design, rows.truth, times[batch] * scaled, found[batch])
    return found


def fit_logistic(
    design: Floats, truth: Array, weights: Floats, start: Floats, free: Bools | None = None
) -> Floats:
    """Fit each row of ``weights`` from its row of ``start``, moving its ``free`` coefficients."""

    def fit(chosen: Ints, penalised: bool) -> tuple[Floats, Ints]:
        def derivatives(moving: Ints, coefficients: Floats) -> Derivatives:
            own = None if free is None else free[chosen[moving]]
            taken = weights[chosen[moving]]
            return logistic_derivatives(design, truth, taken, coefficients, own, penalised)

        return newton(derivatives, start[chosen], design, _PENALISED_STEPS if penalised else _STEPS)

    fitted, separated = fit(np.arange(len(weights)), penalised=False)
    if len(separated):
        fitted[separated] = fit(separated, penalised=True)[0]
    return fitted


def newton(
    derivatives: Callable[[Ints, Floats], Derivatives],
    start: Floats,
    design: Floats | None = None,
    most_steps: int = _STEPS,
) -> tuple[Floats, Ints]:
    """Give the coefficients, and which of them never settled. A step that loses is halved.

    ``derivatives`` takes the places in the batch of the fits still moving, and their coefficients.
    """
    best, steps = start.copy(), np.zeros(start.shape)
    least, moving = np.full(len(start), np.inf), np.arange(len(start))
    for _ in range(most_steps):
        tried = best[moving] + steps[moving]
        loss, score, information = derivatives(moving, tried)
        newton_step = np.linalg.solve(information, score[..., None])[..., 0]
        gains = loss <= least[moving] + 1e-9 * abs(loss)
        steps[moving] = np.where(gains[:, None], newton_step, steps[moving] / 2)
        best[moving[gains]], least[moving[gains]] = tried[gains], loss[gains]
        settled = abs(steps[moving]).max(axis=1) < _SETTLED
        if design is not None:
            # A wild value can make a step tiny long before the maximum, so judge the log-odds too.
            near = moving[settled]
            reach = abs(steps[near] @ design) / (1 + abs(best[near] @ design))
            settled[settled] = reach.max(axis=1) < 10 * _SETTLED
        best[moving[settled]] += steps[moving[settled]]
        if not len(moving := moving[~settled]):
            break
    return best, moving


def logistic_terms(truth: Array, weights: Array, log_odds: Floats) -> tuple[Floats, Floats, Floats]:
    """Give minus each log-likelihood, and each subject's weighted residual and variance."""
    sign = np.where(truth, 1.0, -1.0)
    margin = log_odds * sign
    odds = np.exp(-abs(margin))  # of the less likely class
    likelier = 1 / (1 + odds)
    weighted = weights * likelier
    loss = -dot(weights, np.log(likelier) + np.minimum(margin, 0))
    return loss, np.where(margin > 0, odds, 1) * weighted * sign, weighted * odds * likelier


def logistic_derivatives(
    design: Floats,
    truth: Array,
    weights: Floats,
    coefficients: Floats,
    free: Bools | None = None,
    penalised: bool = False,
) -> Derivatives:
    """Give the derivatives at each row of coefficients.

    Firth's penalty adds half of each leverage to both classes: see Heinze and Schemper (2002),
    Statistics in Medicine 21, 2409-2419.
    """
    log_odds = coefficients @ design
    loss, residual, variance = logistic_terms(truth, weights, log_odds)
    loss += _RIDGE * dot(coefficients, coefficients) / 2
    information = restricted(information_of(design, variance), free)
    if penalised:
        inverse = np.linalg.inv(information) * (1 if free is None else free[:, None])
        loss -= np.linalg.slogdet(information).logabsdet / 2
        leverage = variance * sum((inverse[:, j] @ design) * x for j, x in enumerate(design))
        residual -= leverage * np.tanh(log_odds / 2) / 2
    score = residual @ design.T - _RIDGE * coefficients
    return Derivatives(loss, score if free is None else score * free, information)


def restricted(information: Floats, free: Bools | None) -> Floats:
    """Give the information of the ``free`` coefficients, and the identity for the others."""
    if free is None:
        return information
    return np.where(free[:, None] & free[..., None], information, np.eye(free.shape[1]))


def information_of(design: Floats, variance: Floats) -> Floats:
    """Sum the products of each two rows of the design, under each row of ``variance``."""
    information = np.empty((len(variance), len(design), len(design)))
    for j, marker in enumerate(design):
        products = variance @ (design[: j + 1] * marker).T
        products[:, j] = products[:, j] * (1 + 1e-13) + _RIDGE  # never singular, whatever its size
        information[:, j, : j + 1] = information[:, : j + 1, j] = products
    return information
