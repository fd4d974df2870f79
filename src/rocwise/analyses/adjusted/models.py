"""The regressions of a score on covariates: of the score itself, its logarithm or its ranks."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from rocwise.analyses.adjusted import compute
from rocwise.analyses.adjusted.compute import Area, Line
from rocwise.analyses.adjusted.methods import Covariate, Point, Regression
from rocwise.analyses.adjusted.ordinal import OrdinalFit, Terms, fit_ordinal
from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.points.mean_curves import exact_mean
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Bools, Floats, Ints
from rocwise.results.mean_curve import MeanCurve

MOST_RANKS = 1_000  # neighbouring scores are merged beyond this
_BEND_WITHIN = 3  # standard deviations of a covariate, beyond which its effect goes on straight


class LinearModel(Regression):
    """The mean of the score, or of its logarithm, is linear, and the spread is constant."""

    def __init__(
        self, rows: Rows, covariates: Sequence[Covariate], lower: bool, log: bool = False
    ) -> None:
        super().__init__(rows, covariates, lower)
        self.scale, score = "log" if log else "raw", rows.score.astype(float)
        if log and score.min() <= 0:
            raise InputError(
                "A score of {value:g} has no logarithm. Use {option}.",
                value=score.min(),
                option=Option("scale", "ranks"),
                about="scale",
            )
        self.score = (np.log(score) if log else score) * (-1 if lower else 1)
        self.negative = self._fit(~self.truth)

    @cached_property
    def positive(self) -> Line:
        return self._fit(self.truth)

    @property
    def residuals(self) -> Floats:
        return self.score - self.negative.predict(self.terms)

    @property
    def coefficients(self) -> dict[str, float]:
        """The line among the negatives, in the units of the score and the covariates."""
        found = self.negative.coefficients * (-1 if self.lower else 1)
        slopes = found[1:] / self._spread[:, 0]
        values = [float(found[0] - slopes @ self._centre[:, 0]), *slopes.tolist()]
        return dict(zip(["intercept", *self.term_names], values, strict=True))

    def adjusted(self, normal: bool = False) -> Area:
        known = self.score, self.truth, self.weight
        if normal:
            return compute.normal_adjusted_auc(*known, self.negative, self.terms)
        return compute.residual_auc(*known, [(self.negative, self.terms)])

    def curve(self) -> MeanCurve:
        source = ArraySource(replace(self.rows, score=self.residuals), False)
        return exact_mean([(1.0, source)], self.most_points)

    def specific(self, point: Point, normal: bool = False) -> Area:
        """Give the AUC if every subject had these covariates and kept its own residual."""
        known, at = (self.score, self.truth, self.weight), self._terms_at(point)
        if normal:
            return compute.binormal_auc(
                *known, (self.positive, self.negative), self.terms, at[:, 0]
            )
        away = self.terms - at
        lines = [(self.positive, away * self.truth), (self.negative, away * ~self.truth)]
        return compute.residual_auc(*known, lines)

    def cutoff(self, point: Point, specificity: float) -> float:
        rows = ~self.truth
        above = compute.upper_quantile(self.residuals[rows], self.weight[rows], specificity)
        found = self.negative.predict(self._terms_at(point)).item() + above
        found = -found if self.lower else found
        return float(np.exp(found)) if self.scale == "log" else found

    def _fit(self, member: Bools) -> Line:
        self._check_estimable(member)
        per_subject = np.ones(len(self.rows)) if self.rows.weight is None else self.rows.weight
        known = self.terms, self.score, self.weight * member, per_subject
        line = compute.fit_line(*known, self.subjects(member))
        if line.sd <= 1e-10 * np.abs(self.score[member]).max():
            raise self._nothing_left(member)
        return line


class OrdinalModel(Regression):
    """On a scale that is estimated the score is normal. Its mean may bend and its SD may vary."""

    scale = "ranks"

    @cached_property
    def ranks(self) -> Ints:
        ranks = np.unique(self.score, return_inverse=True)[1]
        if ranks.max() < MOST_RANKS:
            return ranks
        # Each class has half of the ranks, however rare it is.
        totals = np.bincount(self.truth, self.weight)
        shares = np.bincount(ranks, self.weight / totals[1 * self.truth] / 2)
        return ((shares.cumsum() - shares / 2) * MOST_RANKS).astype(np.intp)[ranks]

    @cached_property
    def negative(self) -> OrdinalFit:
        return self._fit(~self.truth)

    @cached_property
    def positive(self) -> OrdinalFit:
        return self._fit(self.truth)

    @property
    def residuals(self) -> Floats:
        """The normal scores of the placements among the negatives."""
        from scipy.special import ndtri

        edge = 0.5 / self.subjects(~self.truth)
        placed = self.negative.bounds(self.ranks, self._widened(self.terms)).mean(axis=0)
        return ndtri(placed.clip(edge, 1 - edge))

    def adjusted(self, normal: bool = False) -> Area:
        ranks, shares, terms = self._positives
        area = self.negative.mean_placement(ranks, shares, terms)

        def influence() -> Floats:
            found = area.influence() * self._widening(~self.truth)
            placed = self.negative.bounds(ranks, terms).mean(axis=0)
            found[self.truth] = (placed - area.value) / self.weight[self.truth].sum()
            return found

        return Area(area.value, influence)

    def curve(self) -> MeanCurve:
        ranks, shares, terms = self._positives
        last, first = 1 - self.negative.bounds(ranks, terms)
        return compute.placement_curve(first, last, shares, self.most_points)

    def specific(self, point: Point, normal: bool = False) -> Area:
        """Place each class's distribution at these covariates in the other's."""
        at, fits = self._widened(self._terms_at(point)), (self.negative, self.positive)
        above, below = (
            fit.mean_placement(other.levels, other.shares(at), at)
            for fit, other in (fits, fits[::-1])
        )

        def influence() -> Floats:
            of_negatives = above.influence() * self._widening(~self.truth)
            return of_negatives - below.influence() * self._widening(self.truth)

        return Area(above.value, influence)

    def cutoff(self, point: Point, specificity: float) -> float:
        shares = self.negative.shares(self._widened(self._terms_at(point)))
        rank = compute.upper_quantile(self.negative.levels, shares, specificity)
        rows = np.flatnonzero(~self.truth & (self.ranks == rank))
        return float(self.rows.score[rows[self.score[rows].argmax()]])

    @cached_property
    def _positives(self) -> tuple[Ints, Floats, Terms]:
        weight = self.weight[self.truth]
        return (
            self.ranks[self.truth],
            weight / weight.sum(),
            self._widened(self.terms[:, self.truth]),
        )

    def _widened(self, terms: Floats) -> Terms:
        """Give the mean the square of each numeric term too. The cuts stand for the intercept."""
        near = terms.clip(-_BEND_WITHIN, _BEND_WITHIN)
        squares = (near * (2 * terms - near))[self.bending] - 1
        return Terms(np.vstack([terms[1:], squares]), near[1:])

    def _widening(self, member: Bools) -> float:
        """Turn an influence on a fit into one on a row's weight, and allow for the terms fitted."""
        n = self.subjects(member)
        terms = 2 * (len(self.terms) - 1) + self.bending.sum()
        return n / self.weight[member].sum() * math.sqrt(n / max(n - terms, n / 2))

    def _fit(self, member: Bools) -> OrdinalFit:
        """Weak priors keep the fit finite: SD 10 for a slope, 0.5 in all for each other kind."""
        self._check_estimable(member)
        if not np.ptp(self.ranks[member]):
            raise self._nothing_left(member)
        slopes, squares = len(self.terms) - 1, self.bending.sum()
        precision = np.repeat([0.01, 4.0 * squares, 4.0 * slopes], [slopes, squares, slopes])
        weight = self.weight * self.subjects(member) / self.weight[member].sum()
        return fit_ordinal(self.ranks, member, weight, self._widened(self.terms), precision)
