"""The cross-validated AUC of a logistic regression, and a variance that allows for refitting."""

from typing import NamedTuple

import numpy as np

from rocwise.i18n import N_
from rocwise.inference import influence
from rocwise.inference.influence import StandardError, standard_error_of
from rocwise.inference.regression.logistic import linear
from rocwise.inference.regression.refitting import Subjects, relearn
from rocwise.measures.areas.auc import AUC
from rocwise.measures.areas.grouped import ranked_wins
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.crosstab import count_distinct
from rocwise.ranking.progress import each_with_progress
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Floats, Ints

_RANKED = 2000  # subjects are enough to tell how far the folds' models disagree


class Validation(NamedTuple):
    """The AUC on held-out folds, and each subject's mean log-odds when held out.

    ``instability`` is the proportion by which the refitting adds to a variance; see `validate`.
    ``units`` is the influence of each subject or cluster, and ``models`` are one repeat's.
    """

    auc: float
    standard_error: StandardError
    log_odds: Floats
    instability: float
    units: Floats
    models: Floats


class _Repeat(NamedTuple):
    auc: float
    log_odds: Floats
    units: Floats
    instability: float
    models: Floats


def most_folds(rows: Rows) -> int:
    """Give the number of folds that can each hold both classes, in different clusters."""
    sizes = rows.sizes
    if rows.cluster is None or sizes.clusters is None:
        return int(min(sizes.n_positive, sizes.n_negative))
    holding = (count_distinct(rows.cluster[members]) for members in rows.split(None))
    return min(*holding, sizes.clusters // 2)


def validate(subjects: Subjects, unit: Ints, folds: int, repeats: int, seed: int) -> Validation:
    """Cross-validate on rows that each hold one subject, whose ``unit`` is drawn into a fold.

    Only subjects of one fold are compared, since pooling the folds' scores biases the AUC down.
    Each subject is tested once but also trains the other folds' models, which DeLong's variance
    ignores. That adds a proportion of it equal to the sampling variance of the standardised fitted
    score, which is read from the folds' models as a jackknife. docs/methods/clinical.md derives it.
    """
    rows = subjects.rows
    prevalence = np.bincount(unit, rows.truth) / np.bincount(unit)

    def repeat(index: int) -> _Repeat:
        shuffled = np.random.default_rng([seed, index]).permutation(len(prevalence))
        fold = shuffled[prevalence[shuffled].argsort(kind="stable")].argsort() % folds
        return _repeat(subjects, fold[unit])

    results = each_with_progress(repeat, range(repeats), N_("Cross-validating"))
    auc, log_odds, units, instability = (
        np.mean(part, axis=0) for part in zip(*(each[:4] for each in results), strict=True)
    )
    variance = dot(units, units) * (1 + instability) if 0 < auc < 1 else 0
    error = standard_error_of(variance, rows.sizes)
    return Validation(float(auc), error, log_odds, float(instability), units, results[0].models)


def difference_error(*both: tuple[Subjects, Validation]) -> StandardError:
    """Give the standard error of the difference of two AUCs, validated on the same folds.

    DeLong's paired variance vanishes when the terms that one model adds happen to get coefficients
    near 0, which is why it fails for nested models: see Demler et al. (2012), Statistics in
    Medicine 31, 2577-2587. So we add the paired variance that the sampling error of the
    coefficients would give alone, read from the folds' models as a jackknife.
    docs/regression.md derives it.
    """
    (first, own), (second, other) = both
    rows, folds = first.rows, len(own.models)
    total, squares = np.zeros_like(own.units), 0.0
    for one, two in zip(own.models, other.models, strict=True):
        units = _influence(rows, linear(one, first.design))
        units -= _influence(rows, linear(two, second.design))
        total, squares = total + units, squares + dot(units, units)
    refitting = max(0.0, squares - dot(total, total) / folds) * (folds - 1) / folds
    paired = own.units - other.units
    return standard_error_of(dot(paired, paired) + refitting, rows.sizes)


def _influence(rows: Rows, log_odds: Floats) -> Floats:
    """Give the influence of each subject, or cluster, on the AUC."""
    if influence.too_few(rows.sizes):
        return np.zeros(1)
    source = ArraySource(Rows(rows.truth, log_odds, None, rows.weight, rows.cluster))
    return influence.units(source, AUC.influence(source, AUC.value(source)))


def _repeat(subjects: Subjects, fold: Ints) -> _Repeat:
    design, rows = subjects.design, subjects.rows
    models, scores = relearn(subjects, fold != np.arange(fold.max() + 1)[:, None])
    # Equal subjects must tie, though a matrix product may round them differently.
    log_odds = scores[fold, np.arange(len(fold))].round(10)
    held_out = Rows(rows.truth, log_odds, None, rows.weight, rows.cluster)
    counts = wins_and_pairs(held_out, fold)
    if rows.cluster is not None:
        counts -= wins_and_pairs(held_out, rows.cluster)
    auc = float(np.clip(np.round(counts[0] / counts[1], 12), 0, 1))
    instability = instability_of(models[:, 1:], design[1:], log_odds)
    return _Repeat(auc, log_odds, _influence(rows, log_odds), instability, models)


def instability_of(slopes: Floats, terms: Floats, score: Floats) -> float:
    """Tell how far the folds' models disagree, in their scores or else in their ranks."""
    spaced = terms[:, score.argsort()[:: 1 + len(score) // _RANKED]]
    return max(_instability(slopes, terms), _rank_instability(slopes, spaced))


def wins_and_pairs(rows: Rows, group: Ints) -> Floats:
    """Give the wins of positives over negatives of their own group, and the number of pairs."""
    wins, positives, negatives = ranked_wins(rows, group, int(group.max()) + 1)
    return np.array([wins.sum(), dot(positives, negatives)])


def _instability(slopes: Floats, markers: Floats) -> float:
    """Give the jackknife variance of the fitted score, each model's being scaled to variance 1."""
    between = np.atleast_2d(np.cov(markers))

    def variance(rows: Floats) -> Floats:
        return np.einsum("fi,ij,fj->f", rows, between, rows)

    scaled = slopes / np.sqrt(variance(slopes).clip(1e-300))[:, None]
    return float(variance(scaled - scaled.mean(axis=0)).mean() * (len(slopes) - 1))


def _rank_instability(models: Floats, design: Floats) -> float:
    """Give the same for ranks, since a skewed marker's tail can hide what the others reorder."""
    scores = np.einsum("fi,in->fn", models, design).round(9)
    ranks = np.empty_like(scores)
    for own, order, doubled in zip(scores, scores.argsort(), ranks, strict=True):
        ordered = own[order]
        doubled[order] = ordered.searchsorted(ordered) + ordered.searchsorted(ordered, "right")
    ranks -= scores.shape[1]
    spread = ranks.std(axis=1, keepdims=True)
    return float((ranks / np.where(spread, spread, 1)).var(axis=0).mean() * (len(models) - 1))
