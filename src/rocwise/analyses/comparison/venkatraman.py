"""Venkatraman's permutation tests of whether two ROC curves coincide everywhere.

Venkatraman and Begg (1996), Biometrika 83, 835-848 (paired); Venkatraman (2000), Biometrics 56,
1134-1138 (unpaired). Tied scores are ordered at random, by the seed and never by the row order.
"""

import numpy as np

from rocwise.errors import UnsupportedError
from rocwise.i18n import Option
from rocwise.inference.bootstrap import Bootstrap
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import Source, whole
from rocwise.ranking.tally import pool, running
from rocwise.results.arrays import Array, Bools, Floats

MAX_SUBJECTS = 200_000


def venkatraman(a: Source, b: Source, paired: bool, bootstrap: Bootstrap) -> tuple[float, float]:
    """Give the statistic E and its p-value, which counts the sample among its permutations."""
    for source in (a, b):
        _check(source, paired)
    ties = np.random.default_rng(bootstrap.seed)
    if paired:
        assert isinstance(a, ArraySource) and isinstance(b, ArraySource)
        observed, permuted = _paired(a, b, ties, bootstrap)
    else:
        observed, permuted = _unpaired(_classes(a, ties), _classes(b, ties), ties, bootstrap)
    as_large = int(np.count_nonzero(permuted >= observed - 1e-12))
    return float(observed), (as_large + 1) / (len(permuted) + 1)


def _check(source: Source, paired: bool) -> None:
    rows = source.rows
    if source.weighted or (rows is not None and not rows.independent):
        raise UnsupportedError(
            "Venkatraman's test cannot honour {weight}, {cluster}, soft labels or censoring. "
            "Compare the AUC or a partial AUC instead.",
            weight=Option("weight"),
            cluster=Option("cluster"),
            about="metric",
        )
    if source.sizes.n > MAX_SUBJECTS or (paired and rows is None):
        raise UnsupportedError(
            "Venkatraman's test needs the rows in memory, and at most {most:,} subjects. "
            "Compare the AUC or a partial AUC instead.",
            most=MAX_SUBJECTS,
            about="metric",
        )


def _paired(
    a: ArraySource, b: ArraySource, ties: np.random.Generator, bootstrap: Bootstrap
) -> tuple[float, Array]:
    columns = [a.rows.truth, a.rows.score, b.rows.score]
    order = np.lexsort(columns)
    order = ties.permutation(order if a.rows.count is None else order.repeat(a.rows.count[order]))
    truth, n = a.rows.truth[order], len(order)
    first, second = (_ranked(source.rows.score[order], source.lower) for source in (a, b))

    def batch(generator: np.random.Generator, size: int) -> Array:
        # Each subject may swap its two ranks. A rank is then held by its subject under either
        # score, so reading the ranks in order refills both curves without sorting.
        swaps, coin = generator.integers(2, size=(2, size, n), dtype=bool)
        subject = np.stack([np.where(coin, first, second), np.where(coin, second, first)], axis=2)
        subject = subject.reshape(size, 2 * n)
        of_first = np.stack([coin, ~coin], axis=2).reshape(size, 2 * n)
        to_first = of_first ^ np.take_along_axis(swaps, subject, axis=1)
        classes = truth[subject]
        return _paired_statistic(
            classes[to_first].reshape(size, n), classes[~to_first].reshape(size, n)
        )

    return float(_paired_statistic(truth[first], truth[second])), bootstrap.run(batch, 2 * n)


def _ranked(score: Array, lower: bool) -> Array:
    """List the subjects from the most positive down; ties stay in the order given."""
    rank = np.unique(score, return_inverse=True)[1]
    return (rank if lower else -rank).argsort(kind="stable")


def _paired_statistic(first: Bools, second: Bools) -> Array:
    """Sum, over all cut-offs of equal rank, how much two rankings differ in their errors."""
    return 2 * np.abs(np.subtract(first, second, dtype=int).cumsum(axis=-1)).sum(axis=-1)


def _classes(source: Source, ties: np.random.Generator) -> Bools:
    """List the class of each subject from the most positive down."""
    tally = pool(whole(source))[0]
    counts = np.stack([tally.neg, tally.pos], axis=1).ravel()
    entry, truth = np.divmod(ties.permutation(np.arange(len(counts)).repeat(counts)), 2)
    return truth[entry.argsort(kind="stable")] == 1


def _unpaired(
    first: Bools, second: Bools, ties: np.random.Generator, bootstrap: Bootstrap
) -> tuple[float, Floats]:
    truth = np.concatenate([first, second])
    prevalence = float(truth.mean())
    one, other = _at_prevalence(first[None], prevalence), _at_prevalence(second[None], prevalence)
    ranks = np.concatenate([(called[0, 1:] + called[0, :-1]) / 2 for called, _ in (one, other)])
    order = np.lexsort([ties.random(len(truth)), ranks.round(12)])
    truth, in_first = truth[order], order < len(first)

    def batch(generator: np.random.Generator, size: int) -> Floats:
        permuted = np.tile(in_first, (size, 1))
        for members in (truth, ~truth):
            permuted[:, members] = generator.permuted(permuted[:, members], axis=1)
        classes = np.broadcast_to(truth, permuted.shape)
        samples = (classes[side].reshape(size, -1) for side in (permuted, ~permuted))
        return _area_between(*(_at_prevalence(sample, prevalence) for sample in samples))

    return _area_between(one, other)[0], bootstrap.run(batch, 2 * len(truth))


def _at_prevalence(classes: Bools, prevalence: float) -> tuple[Floats, Floats]:
    """Give the proportions of positive calls and of true positives at each cut-off."""
    tp, fp = running(classes), running(~classes)
    found = prevalence * tp / tp[:, -1:]
    return found + (1 - prevalence) * fp / fp[:, -1:], found


def _area_between(one: tuple[Floats, Floats], other: tuple[Floats, Floats]) -> Floats:
    """Integrate the difference in errors of two samples over the proportion called positive."""
    knots = np.sort(np.hstack([one[0], other[0]]), axis=1)
    offsets = 2.0 * np.arange(len(knots))[:, None]  # lays the permutations along one axis
    first, second = (
        np.interp(knots + offsets, (x + offsets).ravel(), y.ravel()) for x, y in (one, other)
    )
    return np.trapezoid(2 * np.abs(first - second), knots, axis=1)
