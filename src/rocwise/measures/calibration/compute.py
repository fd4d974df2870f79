"""How well probabilities match outcomes. Each step is a pass over the blocks of the tally."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from rocwise.inference.covariance import covariance
from rocwise.inference.proportion import proportion_limits
from rocwise.inference.regression import logistic
from rocwise.points.coarse import coarsen, reached
from rocwise.ranking.source import EVERY_SCORE, Source, whole
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Array, Floats

SMALLEST_PROBABILITY = float(np.finfo(float).eps)  # the log loss raises smaller ones to this

Basis = Callable[[Floats], Floats]  # from log-odds to the design of a recalibration
Range = tuple[float, float]


class Averages(NamedTuple):
    """The means of outcome, probability, squared error and log loss, and their covariance."""

    means: Floats
    covariance: Floats


def averages(source: Source, logits: bool = False) -> Averages:
    """Give the four means. If ``logits``, the scores are log-odds.

    The mean squared error is the score of Brier (1950), Monthly Weather Review 78, 1-3.
    """
    means = np.sum(source.map(partial(_sums, logits), EVERY_SCORE), axis=0)
    return Averages(means, covariance(source, partial(_about_means, logits, means)))


def losses(probability: Array) -> Floats:
    """Give the log loss of each probability given to what happened."""
    return -np.log(np.maximum(probability, SMALLEST_PROBABILITY, dtype=float))


def _values(logits: bool, block: Tally) -> tuple[Floats, Floats]:
    score = block.observed.astype(float)
    p = expit(score) if logits else score
    lost = np.logaddexp(0, [-score, score]) if logits else (losses(p), losses(1 - p))
    as_positive = np.stack([np.ones(len(p)), p, (1 - p) ** 2, lost[0]])
    return as_positive, np.stack([np.zeros(len(p)), p, p**2, lost[1]])


def _sums(logits: bool, block: Tally) -> Floats:
    as_positive, as_negative = _values(logits, block)
    everyone = block.positives + block.negatives
    return (dot(as_positive, block.pos) + dot(as_negative, block.neg)) / everyone


def _about_means(logits: bool, means: Floats, block: Tally) -> tuple[Floats, Floats]:
    everyone = block.positives + block.negatives
    as_positive, as_negative = ((v - means[:, None]) / everyone for v in _values(logits, block))
    return as_positive, as_negative


def certainties(source: Source) -> tuple[float, float]:
    """Give the proportions of subjects whose probability is 0 or 1, and for whom that was wrong."""
    certain, wrong = np.sum(source.map(_certain, EVERY_SCORE), axis=0).tolist()
    return certain, wrong


def _certain(block: Tally) -> Floats:
    zero, one, pos, neg = block.observed == 0, block.observed == 1, block.pos, block.neg
    wrong, right = pos[zero].sum() + neg[one].sum(), neg[zero].sum() + pos[one].sum()
    return np.array([wrong + right, wrong]) / (block.positives + block.negatives)


def quantiles(source: Source, proportions: Floats, balanced: bool = False) -> Floats:
    """Give the highest score below each rising proportion of the subjects, counted from the top.

    If ``balanced``, the two classes weigh alike.
    """
    nudged = np.minimum(proportions + 1e-12, 1 - 1e-12)  # so that rounding cannot choose the side
    parts = source.map(partial(_quantiles, nudged, balanced), EVERY_SCORE)
    return np.concatenate(parts, dtype=float)


def _quantiles(proportions: Floats, balanced: bool, block: Tally) -> Array:
    if balanced:
        above = (block.tp / block.positives + block.fp / block.negatives) / 2
    else:
        above = (block.tp + block.fp) / (block.positives + block.negatives)
    entry = above.searchsorted(proportions, side="right") - 1
    return block.observed[entry[(entry >= 0) & (entry < len(block))]]


class CalibrationGroups(NamedTuple):
    """Subjects grouped by probability. Each attribute is an array with an element per group.

    Attributes
    ----------
    predicted, observed, low, high
        The mean probability, and the proportion positive with Wilson's limits.
    n
        The number of subjects; with weights, the sample size divided in proportion to them.
    """

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    n: Floats


def groups(source: Source, tops: Floats, z: float) -> CalibrationGroups:
    """Group the probabilities up to and including each of the rising ``tops``, and the rest."""
    coarse = coarsen(source, tops, "left")
    tally = whole(coarse, EVERY_SCORE)
    filled = np.flatnonzero(tally.pos + tally.neg)[::-1]
    names, weight = tally.observed[filled], (tally.pos + tally.neg)[filled]
    observed = tally.pos[filled] / weight
    sums = np.sum(source.map(partial(_sum_by_group, tops), EVERY_SCORE), axis=0)
    variances = covariance(coarse, partial(_within_group, names, observed, weight)).ravel()
    fraction = weight / weight.sum()
    limits = proportion_limits(observed, variances, fraction * source.sizes.effective, z)
    return CalibrationGroups(
        sums[names] / weight, observed, *limits, (fraction * source.sizes.n).round(6)
    )


def _sum_by_group(tops: Floats, block: Tally) -> Array:
    amounts = block.observed.astype(float) * (block.pos + block.neg)
    return np.bincount(reached(tops, block.observed, "left"), amounts, len(tops) + 1)


def _within_group(names: Array, rate: Floats, weight: Array, block: Tally) -> tuple[Floats, Floats]:
    member = (block.observed == names[:, None, None]) / weight[:, None, None]
    return member * (1 - rate[:, None, None]), member * -rate[:, None, None]


class Recalibration(NamedTuple):
    """What must be added to the log-odds to match the outcomes: coefficients of a basis."""

    coefficients: Floats
    covariance: Floats


def level(log_odds: Floats) -> Floats:
    """The basis that only shifts the log-odds."""
    return np.ones((1, len(log_odds)))


def spline(knots: Floats, log_odds: Floats) -> Floats:
    """The basis of a restricted cubic spline; with fewer than three knots, of a straight line.

    See Harrell (2015), Regression Modeling Strategies, section 2.4.5.
    """
    line = np.stack([np.ones(len(log_odds)), log_odds])
    if len(knots) < 3:
        return line
    past = np.maximum(log_odds - knots[:, None], 0)
    cubes = past * past * past / (knots[-1] - knots[0]) ** 2
    reach = ((knots[-1] - knots[:-2]) / (knots[-1] - knots[-2]))[:, None]
    return np.vstack([line, cubes[:-2] - reach * cubes[-2] + (reach - 1) * cubes[-1]])


def recalibrate(
    source: Source, basis: Basis, within: Range | None = (0, 1)
) -> Recalibration | None:
    """Regress the outcome on a basis, with the log-odds as an offset, and give the sandwich.

    Only probabilities strictly ``within`` the range are used: 0 and 1 have no log-odds. Without
    a range the scores are log-odds already, and all are used. There is no result if they vary too
    little, or separate the classes. See Cox (1958), Biometrika 45, 562-565.
    """

    def evaluate(coefficients: Floats) -> logistic.Likelihood:
        parts = source.map(partial(_likelihood, basis, within, coefficients), EVERY_SCORE)
        return logistic.Likelihood._make(map(sum, zip(*parts, strict=True)))

    start = np.zeros(len(basis(np.zeros(1))))
    fit = logistic.maximise(evaluate, start, source.map(_smaller_class)[0])
    if fit.separated or np.linalg.matrix_rank(fit.information, rtol=1e-12) < len(start):
        return None
    bread = np.linalg.inv(fit.information)
    meat = covariance(source, partial(_scores, basis, within, fit.coefficients))
    return Recalibration(fit.coefficients, bread @ meat @ bread)


def _smaller_class(block: Tally) -> float:
    return min(block.positives, block.negatives)


def _model(
    basis: Basis, within: Range | None, coefficients: Floats, block: Tally
) -> tuple[Floats, Floats, Array]:
    """Give the design, the recalibrated log-odds, and which entries have any."""
    if within is None:
        usable, log_odds = np.ones(len(block), bool), block.observed
    else:
        usable = (block.observed > within[0]) & (block.observed < within[1])
        log_odds = logit(np.where(usable, block.observed, 0.5), dtype=float)
    design = basis(log_odds)
    return design, log_odds + logistic.linear(coefficients, design), usable


def _likelihood(
    basis: Basis, within: Range | None, coefficients: Floats, block: Tally
) -> logistic.Likelihood:
    design, log_odds, usable = _model(basis, within, coefficients, block)
    return logistic.likelihood(design, block.pos * usable, block.neg * usable, log_odds)


def _scores(
    basis: Basis, within: Range | None, coefficients: Floats, block: Tally
) -> tuple[Floats, Floats]:
    design, log_odds, usable = _model(basis, within, coefficients, block)
    risk = expit(log_odds)
    return design * (usable * (1 - risk)), design * (usable * -risk)


class CalibrationCurve(NamedTuple):
    """The observed risk as a restricted cubic spline in the log-odds of the predicted one.

    Attributes
    ----------
    predicted, observed, low, high
        Arrays: the predicted risks, and the fitted risk at each with its pointwise limits.
    knots
        The number of knots of the spline.
    """

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    knots: int


# Harrell's quantiles for each number of knots, and the size of the smaller class that earns it.
_KNOTS = (
    (2000, (0.025, 0.1833, 0.3417, 0.5, 0.6583, 0.8167, 0.975)),
    (250, (0.05, 0.275, 0.5, 0.725, 0.95)),
    (100, (0.05, 0.35, 0.65, 0.95)),
    (0, (0.1, 0.5, 0.9)),
    (0, ()),
)


def smooth(source: Source, z: float) -> CalibrationCurve | None:
    """Fit a spline with as many knots as can be fitted, to draw over the central 99% of scores.

    Quantiles weigh the classes alike, so that a rare one has knots in its range. Probabilities
    within 1% of certainty would be drawn in a corner, yet their log-odds could bend the whole
    curve: up to a quarter of the rows at each end are left out for that.
    """
    percentiles = quantiles(source, np.linspace(0.005, 0.995, 199), balanced=True)
    upper, lower = np.quantile(percentiles, [0.75, 0.25]).tolist()
    within = min(0.01, lower / 2), max(0.99, (1 + upper) / 2)
    percentiles = percentiles[(percentiles > within[0]) & (percentiles < within[1])]
    if not len(percentiles) or percentiles[0] == percentiles[-1]:
        return None
    predicted = np.linspace(percentiles[-1], percentiles[0], 101)
    for least, probabilities in _KNOTS:
        if source.sizes.smaller < least:
            continue
        knots = np.unique(logit(np.quantile(percentiles, probabilities, method="nearest")))
        if fit := recalibrate(source, partial(spline, knots), within):
            design = spline(knots, logit(predicted))
            centre = logit(predicted) + logistic.linear(fit.coefficients, design)
            margin = z * np.sqrt(np.einsum("in,ij,jn->n", design, fit.covariance, design).clip(0))
            low, high = expit(centre - margin), expit(centre + margin)
            return CalibrationCurve(predicted, expit(centre), low, high, len(knots))
    return None
