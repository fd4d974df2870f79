"""A logistic regression on standardised markers: its fit, limits and tests."""

import math
from collections.abc import Sequence
from copy import copy
from functools import cache, cached_property

import numpy as np
from scipy.special import chdtrc, expit

from rocwise.i18n import N_, Message
from rocwise.inference import intervals
from rocwise.inference.covariance import cross
from rocwise.inference.influence import row_units, standard_error_of
from rocwise.inference.regression import logistic
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Floats, Ints
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.estimate import Interval
from rocwise.results.method import Method


def standardise(markers: Floats) -> tuple[Floats, Floats]:
    """Give a design of 1 and the standardised markers, and the matrix that undoes that.

    The matrix turns coefficients into the markers' own units. Medians set the centre and the
    scale, so that one wild value does not flatten the rest. A constant marker becomes 0.
    """
    centre = np.median(markers, axis=1)
    offsets = markers - centre[:, None]
    scale = np.full(len(markers), np.inf)
    for row, distances in enumerate(abs(offsets)):
        # A detection limit lies one float from the value that it names.
        if len(apart := distances[distances > 1e-13 * abs(centre[row])]):
            scale[row] = np.median(apart)
    unstandardise = np.diag(np.append(1, 1 / scale))
    unstandardise[0, 1:] = -centre / scale
    return np.vstack([np.ones(markers.shape[1]), offsets / scale[:, None]]), unstandardise


def independent(design: Floats) -> Ints:
    """Give the rows of a design that are no linear function of the rows before them."""
    gram, kept = design @ design.T, np.arange(len(design))
    lengths = np.sqrt(np.diag(gram)).clip(1e-100)
    gram /= np.outer(lengths, lengths)

    def full_rank(rows: Ints) -> bool:
        return np.linalg.eigvalsh(gram[np.ix_(rows, rows)])[0] > 1e-12

    if not full_rank(kept):
        for row in range(1, len(design)):
            if not full_rank(kept[kept <= row]):
                kept = kept[kept != row]
    return kept


def variance_inflation(design: Floats) -> Floats:
    """Give each marker's variance inflation factor."""
    return np.diag(np.linalg.inv(np.atleast_2d(np.corrcoef(design[1:]))))


class Regression:
    """The fit to a design of full rank: by maximum likelihood or, if none exists, by Firth's.

    Firth (1993), Biometrika 80, 27-38, with the profile limits of Heinze and Schemper (2002),
    Statistics in Medicine 21, 2409-2419.
    """

    def __init__(self, design: Array, rows: Rows, start: Floats | None = None) -> None:
        self.design, self.rows = design, rows
        total_weight = np.ones(len(rows)) if rows.total_weight is None else rows.total_weight
        # Weights add up to their effective size, so that the penalty is free of their scale.
        self._scale = (
            1 if rows.weight is None else total_weight.sum() / dot(total_weight, rows.weight)
        )
        self._pos, self._neg = rows.split(total_weight * self._scale)
        everything, origin = np.arange(len(design)), np.zeros(len(design))
        self.penalised = False
        self.fit = self._maximise(everything, origin if start is None else start)
        if self.fit.separated:
            self.penalised = True
            self.fit = self._maximise(everything, origin)

    @property
    def robust(self) -> bool:
        """Whether weights or clusters rule out methods that rest on the likelihood."""
        return self.rows.weight is not None or self.rows.cluster is not None

    @property
    def log_likelihood(self) -> float:
        log_odds = logistic.linear(self.fit.coefficients, self.design)
        return -float(logistic.likelihood(self.design, self._pos, self._neg, log_odds).loss)

    @cached_property
    def covariance(self) -> Array:
        bread = np.linalg.inv(self.fit.information)
        if not self.robust:
            return bread
        risk = expit(logistic.linear(self.fit.coefficients, self.design))
        terms = np.stack([row_units(self.rows, x * (1 - risk), x * -risk) for x in self.design])
        return bread @ cross(terms, terms) @ bread * self._scale**2

    def interval(self, contrast: Floats, level: float) -> tuple[Interval, float | None]:
        """Give the interval and p-value of a weighted sum of the coefficients."""
        if why := self._no_inference():
            return Interval(cautions=why), None
        value, scale = contrast @ self.fit.coefficients, abs(contrast).max()
        unit = contrast / scale
        error = standard_error_of(unit @ self.covariance @ unit, self.rows.sizes)
        if not error.se:
            return Interval(cautions=error.cautions), None
        if self.penalised:
            interval, p_value = self._profile(unit, error.se, level)
        else:
            method = Message("robust Wald") if self.robust else Message("Wald")
            interval = intervals.symmetric(value / scale, error, level, method)
            p_value = intervals.p_value(value / scale / error.se, df=error.df)
        return intervals.scaled(interval, float(scale)), p_value

    def test(self, dropped: Sequence[int]) -> Test:
        """Test that some coefficients are all zero."""
        if self.robust:
            return self._wald_test(list(dropped))
        free = np.delete(np.arange(len(self.design)), dropped)
        statistic = self._deviance(free, np.zeros(len(self.design)))
        name: Message = Method("likelihood-ratio test", prose=N_("the likelihood-ratio test"))
        if self.penalised:
            name = Message("penalised likelihood-ratio test")
        p_value = float(chdtrc(len(dropped), statistic))
        return Test(test=name, statistic=statistic, df=len(dropped), p_value=p_value)

    def _wald_test(self, dropped: list[int]) -> Test:
        name, df = Message("robust Wald test"), len(dropped)
        if why := self._no_inference():
            return Test(test=name, cautions=why)
        values, matrix = self.fit.coefficients[dropped], self.covariance[np.ix_(dropped, dropped)]
        statistic = float(values @ np.linalg.lstsq(matrix, values)[0])
        p_value = intervals.joint_p_value(statistic, df, self.rows.sizes.df)
        return Test(test=name, statistic=statistic, df=df, p_value=p_value)

    def _no_inference(self) -> tuple[Caution, ...]:
        sizes = self.rows.sizes
        too_few = sizes.smaller <= 1 or (sizes.clusters or math.inf) <= len(self.design)
        if not (self.robust and (self.penalised or too_few)):
            return ()
        why = Caution(
            "no-robust-variance",
            "With weights or clusters, the model has intervals and tests only if the classes "
            "overlap and there are more clusters than coefficients.",
        )
        return (why,)

    def _profile(self, contrast: Floats, se: float, level: float) -> tuple[Interval, float]:
        """Give the values of a contrast that the penalised likelihood-ratio test accepts."""
        pivot = int(abs(contrast).argmax())
        # In these coordinates the contrast is a coefficient. The penalty moves by a constant.
        change = np.eye(len(contrast))
        change[pivot] = contrast
        reparametrised = copy(self)
        reparametrised.design = np.linalg.solve(change.T, self.design)
        everything = np.arange(len(contrast))
        reparametrised.fit = reparametrised._maximise(everything, change @ self.fit.coefficients)
        best, free = reparametrised.fit.coefficients, np.delete(everything, pivot)

        @cache
        def deviance(value: float) -> float:
            # Far from the maximum there can be a second peak, so search from two places.
            starts = np.array([best, best * (value / best[pivot] if best[pivot] else 1)])
            starts[:, pivot] = value
            return min(reparametrised._deviance(free, start) for start in starts)

        def excess(value: float) -> float:
            # The root of the deviance is nearly straight, so the search takes few fits.
            return math.sqrt(deviance(value)) - intervals.critical(level)

        from scipy.optimize import brentq

        limits = []
        for step in (-se, se):
            near = best[pivot]
            while excess(far := best[pivot] + step) < 0:
                near, step = far, 2 * step
            limits.append(brentq(excess, near, far, xtol=1e-9 * se))
        method = Message("profile penalised likelihood")
        return Interval(limits[0], limits[1], se, method), float(chdtrc(1, deviance(0)))

    def _deviance(self, free: Ints, start: Floats) -> float:
        return max(0.0, 2 * float(self._maximise(free, start).loss - self.fit.loss))

    def _maximise(self, free: Ints, start: Floats) -> logistic.Fit:
        """Fit the ``free`` coefficients, and hold the others where they start."""
        form = logistic.penalised_likelihood if self.penalised else logistic.likelihood
        coefficients, block = start.copy(), np.ix_(free, free)

        def evaluate(values: Floats) -> logistic.Likelihood:
            coefficients[free] = values
            log_odds = logistic.linear(coefficients, self.design)
            loss, gradient, information = form(self.design, self._pos, self._neg, log_odds)
            return logistic.Likelihood(loss, gradient[free], information[block])

        return logistic.maximise(evaluate, start[free], min(self._pos.sum(), self._neg.sum()))
