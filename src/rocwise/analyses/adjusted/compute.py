"""Adjusted and covariate-specific AUCs, each with its derivative by the weight of every row.

Janes and Pepe (2009), Biometrika 96, 371-382: each positive is placed among the negatives with
the same covariates, and the adjusted AUC is the mean placement. Higher scores mean positive here.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Bools, Floats, Ints
from rocwise.results.mean_curve import MeanCurve


class Area(NamedTuple):
    """An AUC, and what computes its derivative by each row's weight."""

    value: float
    influence: Callable[[], Floats]


@dataclass(frozen=True, slots=True)
class Line:
    """A least-squares fit of the score in one class.

    ``influences`` has a row for each coefficient: how far it moves per unit of each row's weight,
    if one subject is left out (the HC3 form). ``sd`` is that of the residuals.
    """

    coefficients: Floats
    influences: Floats
    covariance: Floats
    sd: float

    def predict(self, terms: Floats) -> Floats:
        """Add the terms up one by one, so that rows with equal covariates get equal digits."""
        products = (b * term for b, term in zip(self.coefficients, terms, strict=True))
        return sum(products, np.zeros(terms.shape[1]))


def fit_line(terms: Floats, score: Floats, weight: Floats, per_subject: Floats, n: float) -> Line:
    """Fit the ``n`` subjects whose ``weight`` is not zero. The first row of ``terms`` is ones."""
    inverse = np.linalg.inv((terms * weight) @ terms.T)
    directions = inverse @ terms
    coefficients = directions @ (weight * score)
    residual = np.where(weight > 0, score - coefficients @ terms, 0)
    leverage = np.minimum((directions * terms).sum(axis=0) * per_subject * (weight > 0), 0.5)
    variance = dot(weight, residual**2) / weight.sum() * n / (n - len(terms))
    influences = directions * (residual / (1 - leverage))
    covariance = (influences * (weight * per_subject)) @ influences.T
    return Line(coefficients, influences, covariance, math.sqrt(variance))


def stratified_auc(
    score: Array,
    truth: Bools,
    weight: Floats,
    strata: Ints | None = None,
    count: Ints | None = None,
) -> Area:
    """Average each positive's placement among the negatives of its stratum; a tie counts half."""
    ranks = np.unique(score, return_inverse=True)[1]
    stratum_of = np.zeros(ranks.max() + 1, np.intp)
    if strata is not None:
        keys, ranks = np.unique(strata * len(stratum_of) + ranks, return_inverse=True)
        stratum_of = keys // len(stratum_of)
    # For each class and distinct score: the weight below it within its stratum, and in all of that.
    below, totals = [], []
    for member in (truth, ~truth):
        amounts = np.bincount(ranks, weight * member)
        total = np.bincount(stratum_of, amounts)
        below.append(amounts.cumsum() - amounts / 2 - (total.cumsum() - total)[stratum_of])
        totals.append(total)
    positives, negatives = totals
    placement = (below[1] / negatives[stratum_of])[ranks]
    value = min(1.0, float(dot(weight * truth, placement) / positives.sum()))

    def influence() -> Floats:
        stratum = stratum_of[ranks]
        wins = np.bincount(stratum, weight * truth * placement)
        as_negative = ((positives - wins)[stratum] - below[0][ranks]) / negatives[stratum]
        if strata is not None:  # a stratum's mean was estimated from its own few negatives
            sizes = np.bincount(stratum, ~truth if count is None else ~truth * count)
            whole, sizes = sizes.sum(), np.maximum(sizes, 2)
            as_negative *= np.sqrt(sizes / (sizes - 1) * (whole - 1) / whole)[stratum]
        return np.where(truth, placement - value, as_negative) / positives.sum()

    return Area(value, influence)


def residual_auc(
    score: Floats, truth: Bools, weight: Floats, removed: list[tuple[Line, Floats]]
) -> Area:
    """Give the AUC of a score less some lines, each evaluated at its own terms.

    The lines were estimated, which adds to the influence: the AUC's slope along each coefficient
    times the row's influence on that. The AUC is a step function, so a slope is taken over one
    standard error to each side, in directions in which the estimates are uncorrelated.
    """
    residual = score - sum(line.predict(terms) for line, terms in removed)
    area = stratified_auc(residual, truth, weight)

    def influence() -> Floats:
        total = area.influence()
        for line, terms in removed:
            moves = line.influences[1:]  # an intercept that is removed moves no rank
            variances, axes = np.linalg.eigh(line.covariance[1:, 1:])
            for variance, axis in zip(variances, axes.T, strict=True):
                if variance > 0:
                    step = math.sqrt(variance)
                    shift = step * (axis @ terms[1:])
                    up, down = (
                        stratified_auc(residual - s, truth, weight) for s in (shift, -shift)
                    )
                    total += (up.value - down.value) / (2 * step) * (axis @ moves)
        return total

    return Area(area.value, influence)


def normal_adjusted_auc(
    score: Floats, truth: Bools, weight: Floats, line: Line, terms: Floats
) -> Area:
    """Place each positive's residual in the normal distribution of the negatives' residuals."""
    from scipy.special import ndtr

    z, share = (score - line.predict(terms)) / line.sd, weight * truth / dot(weight, truth)
    value = float(dot(share, ndtr(z)))

    def influence() -> Floats:
        slope = share * density(z) / line.sd
        of_sd = _sd_influence(z, ~truth, weight) * line.sd
        own = truth * (ndtr(z) - value) / dot(weight, truth)
        return own - (terms @ slope) @ line.influences - dot(slope, z) * of_sd

    return Area(value, influence)


def binormal_auc(
    score: Floats, truth: Bools, weight: Floats, lines: tuple[Line, Line], terms: Floats, at: Floats
) -> Area:
    """Give the AUC at some covariates, from a line with normal errors in each class.

    Faraggi (2003), Journal of the Royal Statistical Society D 52, 179-192.
    """
    from scipy.special import ndtr

    positive, negative = lines
    spread = math.hypot(positive.sd, negative.sd)
    distance = float(at @ (positive.coefficients - negative.coefficients)) / spread

    def influence() -> Floats:
        total = at @ (positive.influences - negative.influences) / spread
        for line, member in zip(lines, (truth, ~truth), strict=True):
            of_sd = _sd_influence((score - line.predict(terms)) / line.sd, member, weight)
            total -= distance * (line.sd / spread) ** 2 * of_sd
        return density(distance) * total

    return Area(float(ndtr(distance)), influence)


def placement_curve(first: Floats, last: Floats, shares: Floats, most: int | None) -> MeanCurve:
    """Draw the curve on which each positive is found evenly between two false positive rates."""
    fpr, places = np.unique(np.concatenate([[0, 1], first, last]), return_inverse=True)
    starts, ends = places[2:].reshape(2, -1)
    is_tied = last - first > 1e-7
    rate = shares * is_tied / np.maximum(last - first, 1e-7)
    slope = np.bincount(starts, rate, len(fpr)) - np.bincount(ends, rate, len(fpr))
    rises = np.append(0, slope.cumsum()[:-1].clip(0) * np.diff(fpr))
    steps = np.column_stack([rises, np.bincount(starts, shares * ~is_tied, len(fpr))])
    kept = np.flatnonzero((steps > 0) | [True, False])
    if most is not None and len(kept) > most:
        kept = kept[np.linspace(0, len(kept) - 1, most).astype(np.intp)]
    heights = steps.cumsum()
    return MeanCurve(fpr[kept // 2], heights[kept] / heights[-1])


def upper_quantile(values: Array, weight: Floats, share: float) -> float:
    """Give the least value that this share of the weight does not exceed."""
    order = values.argsort()
    reached = weight[order].cumsum() >= share * weight.sum() * (1 - 1e-12)
    return values[order[reached.argmax()]].item()


def density(z: Floats | float) -> Floats:
    return np.exp(-0.5 * np.square(z)) / math.sqrt(2 * math.pi)


def _sd_influence(z: Floats, member: Bools, weight: Floats) -> Floats:
    """Give the influence on the logarithm of a class's residual SD."""
    total = dot(weight, member)
    return member * (z**2 / (dot(weight * member, z**2) / total) - 1) / (2 * total)
