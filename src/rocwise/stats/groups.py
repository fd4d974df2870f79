"""The AUC within each of many groups, and its weighted mean."""

import math
from typing import NamedTuple

import numpy as np

from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.effort import worth_compiling
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot, running
from rocwise.ranking.threads import each, spans, thread_count
from rocwise.results.arrays import Array, Floats, Ints
from rocwise.stats.auc import AUC
from rocwise.stats.influence import Spread


class GroupAreas(NamedTuple):
    """Each group's AUC, which is NaN without both classes; its subjects; its classes' weights."""

    values: Floats
    sizes: Ints
    positives: Array
    negatives: Array


def group_areas(rows: Rows, codes: Ints, groups: int, lower: bool) -> GroupAreas:
    """Give the areas of the groups, which ``codes`` number from 0."""
    plain = not rows.weighted
    quick = plain and rows.count is None and rows.score.itemsize <= 8
    count_wins = _compiled_wins if quick and worth_compiling(8 * len(rows)) else _sorted_wins
    wins, positives, negatives = count_wins(rows, codes, groups)
    sizes = positives + negatives if plain else np.bincount(codes, rows.count, groups)
    pairs = np.multiply(positives, negatives, dtype=float)
    with np.errstate(invalid="ignore"):
        values = np.clip((pairs - wins if lower else wins) / pairs, 0, 1)
    return GroupAreas(values, sizes.astype(np.int64), positives, negatives)


def weighted_mean(values: Floats, weights: Array) -> tuple[float, Spread]:
    """Give the mean and its spread as a ratio of sums, the groups being a sample of groups."""
    shares, m = weights / weights.sum(), len(values)
    mean = float(np.clip(dot(shares, values), values.min(), values.max()))
    terms = shares * (values - mean)
    return mean, Spread(math.sqrt(dot(terms, terms) * m / (m - 1)) if m > 1 else None, m - 1)


def _compiled_wins(rows: Rows, codes: Ints, groups: int) -> tuple[Floats, Array, Array]:
    from rocwise.ranking import group_kernels

    n, score = (
        len(rows),
        rows.score.astype(np.promote_types(rows.score.dtype, np.int16), copy=False),
    )
    shares = spans(n, -(-n // thread_count()))
    counts = np.zeros((len(shares), 2 * groups), np.min_scalar_type(-(2**16) - n))
    gathered, wins = np.empty_like(score), np.empty(groups)
    columns = [(codes[share], rows.truth[share]) for share in shares]
    each(lambda i: group_kernels.count_segments(*columns[i], counts[i]), range(len(shares)))
    bounds = running(counts.sum(axis=0))
    cursors = (bounds[:-1] + counts.cumsum(axis=0) - counts).astype(counts.dtype)
    each(
        lambda i: group_kernels.scatter(*columns[i], score[shares[i]], cursors[i], gathered),
        range(len(shares)),
    )
    each(
        lambda part: group_kernels.count_wins(gathered, bounds[2 * part.start :], wins[part]),
        spans(groups, groups // 16 + 1),
    )
    negatives, positives = np.diff(bounds).reshape(-1, 2).T
    for group in np.flatnonzero(wins < 0):
        start, middle, end = bounds[2 * group : 2 * group + 3]
        source = ArraySource(Rows(np.arange(start, end) >= middle, gathered[start:end]))
        wins[group] = round(AUC.value(source) * 2 * positives[group] * negatives[group]) / 2
    return wins, positives, negatives


def _sorted_wins(rows: Rows, codes: Ints, groups: int) -> tuple[Array, Array, Array]:
    order = np.lexsort((rows.score, codes))
    group, score = codes[order], rows.score[order]
    changes = (group[1:] != group[:-1]) | (score[1:] != score[:-1])
    ties = np.flatnonzero(np.concatenate([[True], changes]))
    pos, neg = (np.add.reduceat(side[order] * 1.0, ties) for side in rows.split(rows.mass))
    group, below = group[ties], running(neg)
    beaten = below[:-1] - below[group.searchsorted(np.arange(groups))][group] + neg / 2
    wins, positives, negatives = (np.bincount(group, w, groups) for w in (pos * beaten, pos, neg))
    if not rows.weighted:
        return wins, positives.astype(np.int64), negatives.astype(np.int64)
    return wins * (negatives > 0.0), positives, negatives
