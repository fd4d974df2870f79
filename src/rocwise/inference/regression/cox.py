"""Cox's proportional hazards regression, with Efron's correction for tied times.

See Cox (1972), Journal of the Royal Statistical Society B 34, 187-220, and Efron (1977), Journal
of the American Statistical Association 72, 557-565.
"""

from typing import NamedTuple

import numpy as np

from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Bools, Floats, Ints

_MOST_ITERATIONS = 50
_MOST_HALVINGS = 30
_CONVERGED = 1e-14  # twice the gain that a further step promises, per event
_MOST_STEPS = 1000  # of Efron's sum over a tie that a few rows with large counts make


class CoxFit(NamedTuple):
    """The partial likelihood at some coefficients.

    ``residuals`` (predictors, rows) are the derivatives of the score by each row's weight.
    """

    coefficients: Floats
    log_likelihood: float
    score: Floats
    information: Floats
    residuals: Floats

    @property
    def covariance(self) -> Floats:
        """The inverse of the information. A predictor that repeats others adds nothing to it."""
        scale = np.sqrt(abs(self.information.diagonal()))
        scales = np.outer(scale, scale)
        scales[scales == 0] = np.inf
        return np.linalg.pinv(self.information / scales, 1e-10, hermitian=True) / scales

    @property
    def influence(self) -> Floats:
        """The derivative of each coefficient by each row's weight."""
        return np.einsum("pq,qn->pn", self.covariance, self.residuals)


def fit_cox(
    time: Array,
    event: Bools,
    predictors: Floats,
    weight: Floats,
    count: Ints | None = None,
    start: Floats | None = None,
) -> CoxFit:
    """Maximise the partial likelihood by Newton's method, halving any step that lowers it.

    ``predictors`` has the shape (predictors, rows). A row stands for ``count`` subjects, who
    together weigh ``weight``. Where a coefficient is infinite the likelihood still levels off, and
    the fit stops there. ``start`` saves steps when a model is fitted again.
    """
    likelihood = PartialLikelihood(time, event, predictors, weight, count)
    fit = likelihood(np.zeros(len(predictors)) if start is None else start)
    enough = _CONVERGED * weight[event].sum()
    for _iteration in range(_MOST_ITERATIONS):
        step = fit.covariance @ fit.score
        if step @ fit.score <= enough:
            break
        trials = (likelihood(fit.coefficients + step / 2**k) for k in range(_MOST_HALVINGS))
        least = fit.log_likelihood - 1e-13 * abs(fit.log_likelihood)
        finite = (trial for trial in trials if np.isfinite(trial.information + trial.score).all())
        better = next((trial for trial in finite if trial.log_likelihood >= least), None)
        if better is None:
            break
        fit = better
    return fit


class PartialLikelihood:
    """Efron's likelihood: d tied events are d steps, in which they leave the risk set evenly."""

    def __init__(
        self, time: Array, event: Bools, predictors: Floats, weight: Floats, count: Ints | None
    ) -> None:
        self._event, self._weight = event, weight
        self._centre = np.average(predictors, axis=1, weights=weight)
        self._x = predictors - self._centre[:, None]
        self.event_times = event_times = np.unique(time[event])
        self._slot = event_times.searchsorted(time, side="right")  # 0 is before the first event
        self._slots = len(event_times) + 1
        tied = np.bincount(self._slot[event], minlength=self._slots)
        if count is not None:
            subjects = self._by_slot(count * event).astype(np.int64)
            tied = np.minimum(subjects, np.maximum(tied, _MOST_STEPS))
        self._tied = np.maximum(tied, 1)
        self._step_slot = np.repeat(np.arange(self._slots), tied)
        place = np.arange(tied.sum()) - (tied.cumsum() - tied)[self._step_slot]
        self._gone = place / tied[self._step_slot]
        self._step_weight = (self._by_slot(weight * event) / self._tied)[self._step_slot]

    def __call__(self, coefficients: Floats) -> CoxFit:
        x, event, weight = self._x, self._event, self._weight
        linear = np.einsum("p,pn->n", coefficients, x)
        linear -= linear.max()
        ratio = np.exp(linear)
        with np.errstate(all="ignore"):  # a step that goes too far overflows, and is then halved
            at_risk = self._at_risk(weight * ratio)
            means = np.stack([self._at_risk(weight * ratio * column) for column in x]) / at_risk
            hazard = self._step_weight / at_risk
            expected = ratio * self._while_at_risk(hazard)
            residuals = x * (event - expected)
            for residual, mean in zip(residuals, means, strict=True):
                residual -= event * (self._over_steps(mean) / self._tied)[self._slot]
                residual += ratio * self._while_at_risk(hazard * mean)
            value = dot(weight * event, linear) - dot(self._step_weight, np.log(at_risk))
            information = np.einsum("pn,qn->pq", x * (weight * expected), x)
            information -= np.einsum("ps,qs->pq", means * self._step_weight, means)
            score = np.einsum("pn,n->p", residuals, weight)
        return CoxFit(coefficients, float(value), score, information, residuals)

    def hazards(self, coefficients: Floats, *, efron: bool = True) -> Floats:
        """Give the baseline hazard at each of the ``event_times``, where every predictor is 0.

        Without ``efron`` it is Breslow's, in which tied events all face the same risk set.
        """
        linear = np.einsum("p,pn->n", coefficients, self._x)
        at_risk = self._at_risk(self._weight * np.exp(linear - linear.max()))
        if not efron:
            at_risk = at_risk[self._gone == 0][self._step_slot - 1]
        hazard = self._over_steps(self._step_weight / at_risk)[1:]
        return hazard * np.exp(-linear.max() - coefficients @ self._centre)

    def weighted_over_time(self, coefficients: Floats, factor: Floats) -> tuple[Floats, Floats]:
        """Give the score and the information, with each event time's part times its ``factor``."""
        x, by_slot = self._x, np.append(0, factor)
        linear = np.einsum("p,pn->n", coefficients, x)
        ratio = self._weight * np.exp(linear - linear.max())
        at_risk, steps = self._at_risk(ratio), self._step_weight * by_slot[self._step_slot]
        means = np.stack([self._at_risk(ratio * column) for column in x]) / at_risk
        expected = ratio * self._while_at_risk(steps / at_risk)
        score = np.einsum("pn,n->p", x, self._weight * self._event * by_slot[self._slot] - expected)
        information = np.einsum("pn,qn->pq", x * expected, x)
        return score, information - np.einsum("ps,qs->pq", means * steps, means)

    def _by_slot(self, amounts: Array) -> Array:
        return np.bincount(self._slot, amounts, self._slots)

    def _over_steps(self, amounts: Floats) -> Array:
        return np.bincount(self._step_slot, amounts, self._slots)

    def _at_risk(self, amounts: Floats) -> Floats:
        """Sum an amount per row over the risk set of each step."""
        present = self._by_slot(amounts)[::-1].cumsum()[::-1]
        leaving = self._by_slot(amounts * self._event)
        return present[self._step_slot] - self._gone * leaving[self._step_slot]

    def _while_at_risk(self, amounts: Floats) -> Floats:
        """Sum an amount per step over the steps at which each row is at risk."""
        missed = self._over_steps(amounts * self._gone)[self._slot]
        return self._over_steps(amounts).cumsum()[self._slot] - self._event * missed
