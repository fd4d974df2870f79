"""The bootstrap of a whole model: learn it from each resample, and measure it three times."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rocwise.inference.bootstrap import Bootstrap
from rocwise.inference.regression.families import Family
from rocwise.inference.regression.refitting import Subjects, in_cache, relearn
from rocwise.measures.cutoffs.refitted_bootstrap import draw, ends_of_ties
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot, running
from rocwise.results.arrays import Array, Floats, Ints

# Gives the AUC or concordance of each row of linear predictors, under each of some weights.
Areas = Callable[[Floats, list[Array]], list[Floats]]
MEASURES = ("auc", "slope", "brier")


class Replicates(NamedTuple):
    """A row for each resample's model and a column for each of `MEASURES`; NaN where undefined.

    The model is measured in its ``own`` resample, in the ``original`` subjects, and in those that
    it ``left_out``. ``kept`` marks the rows of the design that it held.
    """

    own: Floats
    original: Floats
    left_out: Floats
    kept: Array


def bootstrap_model(
    subjects: Subjects, family: Family, areas: Areas, bootstrap: Bootstrap, out_of_bag: bool
) -> Replicates:
    """Draw subjects, or clusters, from all the rows together, and repeat all the learning."""
    batch = partial(_batch, subjects, subjects.units(), family, areas, out_of_bag)
    # Selection and imputation are slow enough for small batches, which share the threads better.
    width = len(subjects.rows) if subjects.learner is None else max(len(subjects.rows), 2600)
    own, original, left_out, kept = np.split(bootstrap.run(batch, width), [3, 6, 9], axis=1)
    return Replicates(own, original, left_out, kept != 0)


def _batch(
    subjects: Subjects,
    unit: Ints,
    family: Family,
    areas: Areas,
    out_of_bag: bool,
    generator: "np.random.Generator",
    size: int,
) -> Floats:
    times = draw(subjects, unit, False, generator, size)
    coefficients, linear = relearn(subjects, times)
    measured = [
        _measures(subjects.rows, family, areas, out_of_bag, times[part], linear[part])
        for part in in_cache(times)
    ]
    return np.column_stack([np.concatenate(measured), coefficients])


def _measures(
    rows: Rows, family: Family, areas: Areas, out_of_bag: bool, times: Array, linear: Floats
) -> Floats:
    """Give a row for each model, with the `MEASURES` in each of the three sets of subjects."""
    size = len(times)
    weight = np.ones(len(rows)) if rows.weight is None else rows.weight / rows.weight.mean()
    sets = [times * weight, weight, *([(times == 0) * weight] if out_of_bag else [])]
    found = np.full((3, 3, size), np.nan)
    # Equal subjects must tie, though a matrix product may round them differently.
    found[: len(sets), 0] = areas(linear.round(9), sets)
    found[:, 1][: len(sets)] = [np.ones(size), *(family.slopes(w, linear) for w in sets[1:])]
    if family.has_intercept:
        errors = (expit(linear) - family.event) ** 2
        with np.errstate(invalid="ignore"):
            found[: len(sets), 2] = [dot(errors, each) / each.sum(axis=-1) for each in sets]
    return found.reshape(9, size).T


def aucs(truth: Array, linear: Floats, weights: list[Array]) -> list[Floats]:
    """Give the AUC of each row of scores, ranked once for all the ``weights``."""
    order = (-linear).argsort(axis=1)
    ranked, is_positive = np.take_along_axis(linear, order, 1), truth[order]
    tied = np.flatnonzero((ranked[:, 1:] == ranked[:, :-1]).any(axis=1))
    points = ends_of_ties(ranked[tied])

    def auc(weight: Array) -> Floats:
        weight = weight[order] if weight.ndim == 1 else np.take_along_axis(weight, order, 1)
        tp, fp = running(weight * is_positive), running(weight * ~is_positive)
        for totals in (tp, fp):
            totals[tied] = np.take_along_axis(totals[tied], points, 1)
        with np.errstate(invalid="ignore"):
            return dot(np.diff(fp), tp[:, 1:] + tp[:, :-1]) / (2 * tp[:, -1] * fp[:, -1])

    return list(map(auc, weights))
