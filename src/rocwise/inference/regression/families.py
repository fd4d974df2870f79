"""Logistic and Cox regression behind one interface, for fitting batches of resamples.

A batch has a row of weights, and of coefficients, for each fit. Every design begins with a row of
ones; a Cox model holds its coefficient at 0.
"""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from rocwise.inference.regression import refitting
from rocwise.inference.regression.refitting import Derivatives, newton, restricted
from rocwise.ranking.tally import dot, running
from rocwise.results.arrays import Array, Bools, Floats, Ints

_TINY = 1e-10  # keeps the information invertible where a term is constant under some weights


class Family(ABC):
    """The outcome of some subjects, with the likelihood by which a model is fitted to it."""

    event: Bools
    has_intercept: bool

    @abstractmethod
    def take(self, subjects: Ints) -> Self:
        """Keep some subjects, each as often as it is named."""

    @abstractmethod
    def summaries(self) -> Floats:
        """Give the rows that stand for the outcome where it predicts a missing value."""

    @abstractmethod
    def loss(self, weights: Array, linear: Floats) -> Floats:
        """Give minus the log-likelihood of each row of linear predictors."""

    @abstractmethod
    def derivatives(
        self, design: Floats, weights: Floats, coefficients: Floats, free: Bools | None = None
    ) -> Derivatives:
        """Give the derivatives by the ``free`` coefficients."""

    @abstractmethod
    def slopes(self, weights: Array, linear: Floats) -> Floats:
        """Regress the outcome on each row of linear predictors; NaN where no maximum exists."""

    def held_out_loss(self, whole: Floats, training: Floats, linear: Floats) -> Floats:
        """Give the loss of everybody less that of the training subjects."""
        return self.loss(whole, linear) - self.loss(training, linear)

    def free(self, terms: Bools) -> Bools:
        """Mark the coefficients to be fitted, given those of the terms."""
        return np.column_stack([np.full(len(terms), self.has_intercept), terms])

    def maximise(
        self, design: Floats, weights: Floats, free: Bools, start: Floats | None = None
    ) -> Floats:
        """Maximise the likelihood or, if it has no maximum, stop where it has levelled off."""

        def derivatives(moving: Ints, coefficients: Floats) -> Derivatives:
            return self.derivatives(design, weights[moving], coefficients, free[moving])

        if start is None:
            return newton(derivatives, np.zeros(free.shape), design)[0]
        found, unsettled = newton(derivatives, start * free, design)
        if len(unsettled):
            found[unsettled] = self.maximise(design, weights[unsettled], free[unsettled])
        return found

    def fit(self, design: Floats, weights: Floats, free: Bools) -> Floats:
        """Fit by the rule of the reported model."""
        return self.maximise(design, weights, free)


class Logistic(Family):
    has_intercept = True

    def __init__(self, event: Bools) -> None:
        self.event = event

    def take(self, subjects: Ints) -> Self:
        return type(self)(self.event[subjects])

    def summaries(self) -> Floats:
        return self.event[None].astype(float)

    def loss(self, weights: Array, linear: Floats) -> Floats:
        return refitting.logistic_terms(self.event, weights, linear)[0]

    def held_out_loss(self, whole: Floats, training: Floats, linear: Floats) -> Floats:
        """Each subject has a term of its own, so only those held out are needed."""
        fit, subject = (whole != training).nonzero()
        margin = np.where(self.event[subject], 1, -1) * linear[fit, subject]
        lost = (whole[fit, subject] - training[fit, subject]) * np.logaddexp(0, -margin)
        return np.bincount(fit, lost, len(linear)).astype(float)

    def derivatives(
        self, design: Floats, weights: Floats, coefficients: Floats, free: Bools | None = None
    ) -> Derivatives:
        return refitting.logistic_derivatives(design, self.event, weights, coefficients, free)

    def fit(self, design: Floats, weights: Floats, free: Bools) -> Floats:
        return refitting.fit_logistic(design, self.event, weights, np.zeros(free.shape), free)

    def slopes(self, weights: Array, linear: Floats) -> Floats:
        def derivatives(moving: Ints, line: Floats) -> Derivatives:
            x, own = linear[moving], weights if weights.ndim == 1 else weights[moving]
            log_odds = line[:, :1] + line[:, 1:] * x
            loss, residual, variance = refitting.logistic_terms(self.event, own, log_odds)
            moment = variance * x
            sums = variance.sum(axis=1), *[moment.sum(axis=1)] * 2, dot(moment, x)
            information = np.column_stack(sums).reshape(-1, 2, 2) * (1 + _TINY * np.eye(2))
            score = np.column_stack([residual.sum(axis=1), dot(residual, x)])
            return Derivatives(loss, score, information + _TINY * np.eye(2))

        # An overfitted model's slope is under 1, and Newton's method is safer from below.
        line, unsettled = newton(derivatives, np.tile([0, 0.8], (len(linear), 1)), most_steps=30)
        line[unsettled] = np.nan
        return line[:, 1]


class Cox(Family):
    """Efron's likelihood, in which tied events leave the risk set evenly.

    The copies of one subject in a resample take the mean of their steps, so that a batch shares
    one set of steps. With each subject taken at most once, the likelihood is exactly Efron's.
    """

    has_intercept = False

    def __init__(self, time: Array, event: Bools) -> None:
        self.time, self.event = time, event
        self._latest_first = np.argsort(-time.astype(float), kind="stable")
        self._events = self._latest_first[event[self._latest_first]]
        every, own = -time[self._latest_first].astype(float), -time[self._events].astype(float)
        self._at_risk = every.searchsorted(own, "right")
        self._tie = own.searchsorted(own), own.searchsorted(own, "right")
        self._later = own.searchsorted(-time.astype(float))  # the events after each subject's time

    def take(self, subjects: Ints) -> Self:
        return type(self)(self.time[subjects], self.event[subjects])

    def summaries(self) -> Floats:
        """The event and the Nelson-Aalen hazard: White and Royston (2009), Stat Med 28, 1982."""
        steps = running(1 / self._at_risk)
        return np.array([self.event, steps[-1] - steps[self._later]])

    def loss(self, weights: Array, linear: Floats) -> Floats:
        return self._terms(np.broadcast_to(weights, linear.shape), linear)[0]

    def derivatives(
        self, design: Floats, weights: Floats, coefficients: Floats, free: Bools | None = None
    ) -> Derivatives:
        loss, expected, means = self._moments(weights, coefficients @ design, design)
        score = (weights * self.event - expected) @ design.T
        information = refitting.information_of(design, expected) - means @ means.swapaxes(1, 2)
        free = self.free(np.ones((len(weights), len(design) - 1), bool)) if free is None else free
        return Derivatives(loss, score * free, restricted(information, free))

    def slopes(self, weights: Array, linear: Floats) -> Floats:
        weights = np.broadcast_to(weights, linear.shape)

        def derivatives(moving: Ints, slope: Floats) -> Derivatives:
            x, own = linear[moving], weights[moving]
            loss, expected, means = self._moments(own, slope * x, x[:, None])
            information = abs(dot(expected * x, x)[:, None] - dot(means, means)) + _TINY
            score = dot(own * self.event - expected, x)
            return Derivatives(loss, score[:, None], information[:, None])

        slope, unsettled = newton(derivatives, np.full((len(linear), 1), 0.8), most_steps=30)
        slope[unsettled] = np.nan
        return slope[:, 0]

    def _terms(self, weights: Array, linear: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Give the loss, each weighted hazard ratio, and each event's share gone and risk set."""
        linear = (linear - linear.max(axis=1, keepdims=True)).clip(-300)
        ratio, own = weights * np.exp(linear), weights[:, self._events]
        before, (first, last) = running(own), self._tie
        gone = before[:, :-1] - before[:, first] + (own - 1).clip(0) / 2
        gone = gone / (before[:, last] - before[:, first]).clip(_TINY) * (own > 0)
        at_risk = np.where(own > 0, self._over_risk_sets(ratio, gone), 1)
        return dot(own, np.log(at_risk) - linear[:, self._events]), ratio, gone, at_risk

    def _moments(self, weights: Array, linear: Floats, x: Floats) -> tuple[Floats, Floats, Floats]:
        """Give the loss, the expected events, and each risk set's mean times its weight's root."""
        loss, ratio, gone, at_risk = self._terms(weights, linear)
        own, (first, last) = weights[:, self._events], self._tie
        hazard = own / at_risk
        # Summed from the earliest event, since a late and small risk set can dwarf the others.
        exposure = running(hazard[:, ::-1])[:, len(self._events) - self._later]
        missed = running((hazard * gone)[:, ::-1])[:, ::-1]
        exposure[:, self._events] -= missed[:, first] - missed[:, last]
        sums = self._over_risk_sets(ratio[:, None] * x, gone[:, None])
        return loss, ratio * exposure, sums * (np.sqrt(own) / at_risk)[:, None]

    def _over_risk_sets(self, amounts: Floats, gone: Floats) -> Floats:
        present = running(amounts[..., self._latest_first])[..., self._at_risk]
        ended, (first, last) = running(amounts[..., self._events]), self._tie
        return present - gone * (ended[..., last] - ended[..., first])
