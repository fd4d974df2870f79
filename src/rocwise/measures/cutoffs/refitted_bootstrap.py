"""Resampling the cut-off of a fitted model: each replicate fits it again, and then chooses.

Its rates are then measured on the subjects that it left out, and weighed against the apparent ones
by the .632+ rule of Efron and Tibshirani (1997), JASA 92, 548-560. Harrell's optimism, which
measures them on all subjects, leaves a quarter of the bias of a Youden index.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from rocwise.i18n import N_
from rocwise.inference.bootstrap import Bootstrap
from rocwise.inference.references import EFRON_1993
from rocwise.inference.regression.refitting import Subjects, affordable, relearn
from rocwise.measures.cutoffs.bootstrap import Choices, choices, choose_in, operating_points, tails
from rocwise.measures.cutoffs.criteria import Criterion, Rule
from rocwise.measures.cutoffs.references import EFRON_1997
from rocwise.ranking.source import EVERY_SCORE, Source, whole
from rocwise.ranking.tally import Tally, running
from rocwise.results.arrays import Array, Floats, Ints
from rocwise.results.method import Method

# A mean needs fewer replicates than a tail: 25 leave an error of a fifth of the standard error.
_LEAST_REFITS = 25
_REFITTED_ROWS = 4_000_000


def refitted_choices(
    subjects: Subjects,
    source: Source,
    rule: Rule,
    cells: Any,
    bootstrap: Bootstrap,
    level: float,
    grouped: bool,
    stratified: bool,
) -> Choices:
    """Do as `choices` does, for a ``source`` of the probabilities fitted to ``subjects``.

    If ``grouped``, only the optimism comes from refitting, and from fewer replicates.
    """
    n, count = len(subjects.rows), bootstrap.replicates
    if subjects.learner is not None:
        count = affordable(count)
    if grouped:
        count = min(count, max(_LEAST_REFITS, _REFITTED_ROWS // n))
    batch = partial(_replicates, subjects, subjects.units(), rule, stratified)
    found = replace(bootstrap, replicates=count).run(batch, n).T
    drawn, loosest, left_out, (thresholds,) = np.split(found, [4, 8, 12])
    optimism = _optimism(cells, drawn.sum(axis=1), left_out.sum(axis=1))
    if grouped:
        fixed = choices(source, rule, cells, bootstrap, level, grouped, stratified)
        method = Method(
            "{method}; .632+ optimism from {n:,} refits",
            cites=[EFRON_1997],
            method=fixed.method,
            n=count,
        )
        return replace(fixed, optimism=optimism, method=method)
    tally = whole(source, EVERY_SCORE)
    points = (-tally.observed).searchsorted(-thresholds, side="right")
    limits = operating_points(tally, list(tails(points, points, level)))
    method = Method(
        ".632+ bootstrap of the fit and the choice, {n:,} replicates",
        cites=[EFRON_1993, EFRON_1997],
        prose=N_(
            "a .632+ bootstrap that fitted the model and chose again in each of {n:,} replicates"
        ),
        n=count,
    )
    beside = None if isinstance(rule, Criterion) else loosest
    return Choices(drawn, beside, optimism, limits, [np.ones(count, bool)], level, method)


def _optimism(apparent: Any, drawn: Floats, left_out: Floats) -> Floats:
    """Give the optimism of sensitivity and specificity, from three tables of ``tp, fp, tn, fn``.

    That of their sum is divided as the replicates lose them on the subjects left out. Taking
    each rate alone would mistake the replicates' other thresholds for optimism.
    """
    tp, fp, tn, fn = np.array([apparent, drawn, left_out], float).T
    if not ((tp + fn) * (tn + fp)).all():
        return np.zeros(2)
    here, inside, outside = np.array([tp / (tp + fn), tn / (tn + fp)]).T
    # Without information the Youden index is 0, so overfitting is the fraction of it lost.
    youden, lost = here.sum() - 1, max((here - outside).sum(), 0)
    overfitting = min(lost / youden, 1) if youden > 0 else 0
    losses = (inside - outside).clip(1e-12)
    return lost * 0.632 / (1 - 0.368 * overfitting) * losses / losses.sum()


def _replicates(
    subjects: Subjects,
    unit: Ints,
    rule: Rule,
    stratified: bool,
    generator: "np.random.Generator",
    size: int,
) -> Floats:
    """Give the tables of `choose_in`, that of the subjects left out, and the threshold."""
    rows = subjects.rows
    times = draw(subjects, unit, stratified, generator, size)
    # Equal subjects must tie, though a matrix product may round them differently.
    log_odds = relearn(subjects, times)[1].round(9)
    order = (-log_odds).argsort(axis=1)
    ranked = np.take_along_axis(log_odds, order, 1)
    points = ends_of_ties(ranked)

    def tally(amounts: Array) -> Tally:
        truth = rows.truth[order]
        tp, fp = (np.take_along_axis(running(amounts * s), points, 1) for s in (truth, ~truth))
        return Tally(tp, fp, tp[:, -1], fp[:, -1])

    weight = 1 if rows.weight is None else rows.weight[order]
    times = np.take_along_axis(times, order, 1)
    chosen, left_out = choose_in(rule, tally(weight * times)), tally(weight * (times == 0))
    gap = chosen[:, 8:10].astype(np.intp)

    def in_gap(values: Array, places: Ints = gap) -> Floats:
        # The subjects in a replicate's gap fall on either side of its threshold alike.
        return np.take_along_axis(values, places, 1).mean(axis=1)

    tp, fp = in_gap(left_out.tp), in_gap(left_out.fp)
    tn, fn = left_out.negatives - fp, left_out.positives - tp
    threshold = expit(in_gap(ranked, (gap - [1, 0]).clip(0, len(rows) - 1)))
    return np.column_stack([chosen[:, :8], tp, fp, tn, fn, threshold])


def draw(
    subjects: Subjects, unit: Ints, stratified: bool, generator: "np.random.Generator", size: int
) -> Ints:
    """Give how often each subject is taken in each replicate, which holds both classes."""
    rows, units = subjects.rows, int(unit.max()) + 1
    if stratified and rows.cluster is None:
        negatives = int(rows.sizes.n_negative)
        strata = [(0, negatives), (negatives, units)]
    else:
        strata = [(0, units)]
    taken = np.hstack([generator.integers(low, high, (size, high - low)) for low, high in strata])
    taken += units * np.arange(size)[:, None]
    times = np.bincount(taken.ravel(), minlength=size * units).reshape(size, units)[:, unit]
    classes = [members for members in (rows.truth, ~rows.truth) if members.any()]
    lacking = ~np.all([times[:, members].any(axis=1) for members in classes], axis=0)
    if lacking.any():
        times[lacking] = draw(subjects, unit, stratified, generator, int(lacking.sum()))
    return times


def ends_of_ties(ranked: Floats) -> Ints:
    """Move each number of subjects called positive, from 0 to all, on to the end of its tie."""
    size, n = ranked.shape
    points = np.tile(np.arange(n + 1), (size, 1))
    points[:, 1:-1][ranked[:, 1:] == ranked[:, :-1]] = n
    return np.minimum.accumulate(points[:, ::-1], axis=1)[:, ::-1]
