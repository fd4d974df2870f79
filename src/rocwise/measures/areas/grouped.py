"""The AUC within each of many groups, and its weighted mean."""

import math
from typing import NamedTuple

import numpy as np

from rocwise.inference.influence import StandardError
from rocwise.measures.areas.auc import AUC
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.jit_policy import IfCompiled, worth_compiling
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import EVERY_SCORE
from rocwise.ranking.tally import dot, running
from rocwise.ranking.threads import each, spans, thread_count
from rocwise.results.arrays import Array, Floats, Ints


class GroupAreas(NamedTuple):
    """Each group's AUC, which is NaN without both classes; its subjects; its classes' weights."""

    values: Floats
    sizes: Ints
    positives: Array
    negatives: Array


def group_areas(rows: Rows, codes: Ints, groups: int, lower: bool) -> GroupAreas:
    """Give the areas of the groups, which ``codes`` number from 0."""
    plain = not rows.weighted
    wins, positives, negatives = _wins(rows, codes, groups)
    sizes = positives + negatives if plain else np.bincount(codes, rows.count, groups)
    pairs = np.multiply(positives, negatives, dtype=float)
    with np.errstate(invalid="ignore"):
        values = np.clip((pairs - wins if lower else wins) / pairs, 0, 1)
    return GroupAreas(values, sizes.astype(np.int64), positives, negatives)


def weighted_mean(values: Floats, weights: Array) -> tuple[float, StandardError]:
    """Give the mean, and its standard error as a ratio of sums over a sample of groups."""
    terms, m = mean_influence(values, weights), len(values)
    se = math.sqrt(dot(terms, terms)) if m > 1 else None
    return _mean(values, weights), StandardError(se, m - 1)


def mean_influence(values: Floats, weights: Array) -> Floats:
    """Give each group's term of that standard error, which is the root of their sum of squares."""
    correction = math.sqrt(len(values) / max(len(values) - 1, 1))
    return correction * weights / weights.sum() * (values - _mean(values, weights))


def _mean(values: Floats, weights: Array) -> float:
    return float(np.clip(dot(weights / weights.sum(), values), values.min(), values.max()))


def _wins(rows: Rows, codes: Ints, groups: int) -> tuple[Array, Array, Array]:
    quick = not rows.weighted and rows.count is None and rows.score.itemsize <= 8
    if quick and worth_compiling(2 * len(rows)):
        with IfCompiled():
            return _paired_wins(rows, codes, groups)
    return ranked_wins(rows, codes, groups)


def _paired_wins(rows: Rows, codes: Ints, groups: int) -> tuple[Array, Array, Array]:
    """Count the wins of plain rows: pair by pair in a small group, by ranking in a large one."""
    from rocwise.ranking.group_kernels import count_wins

    scores, bounds = _by_group_and_class(rows, codes, groups)
    wins, chunks = np.empty(groups), spans(groups, groups // 16 + 1)
    each(lambda chunk: count_wins(scores, bounds[2 * chunk.start :], wins[chunk]), chunks)
    negatives, positives = np.diff(bounds).reshape(-1, 2).T
    for group in np.flatnonzero(wins < 0):
        start, middle, end = bounds[2 * group : 2 * group + 3]
        source = ArraySource(Rows(np.arange(start, end) >= middle, scores[start:end]))
        wins[group] = round(AUC.value(source) * 2 * positives[group] * negatives[group]) / 2
    return wins, positives, negatives


def _by_group_and_class(rows: Rows, codes: Ints, groups: int) -> tuple[Array, Ints]:
    """Gather the scores by a counting sort, and give the bounds of each group's two classes."""
    from rocwise.ranking.group_kernels import count_segments, scatter

    n = len(rows)
    score = rows.score.astype(np.promote_types(rows.score.dtype, np.int16), copy=False)
    chunks = spans(n, -(-n // thread_count()))
    keys, threads = [(codes[chunk], rows.truth[chunk]) for chunk in chunks], range(len(chunks))
    counts = np.zeros((len(chunks), 2 * groups), np.int32 if n < 2**31 else np.int64)
    each(lambda i: count_segments(*keys[i], counts[i]), threads)
    bounds, gathered = running(counts.sum(axis=0)), np.empty_like(score)
    cursors = (bounds[:-1] + counts.cumsum(axis=0) - counts).astype(counts.dtype)
    each(lambda i: scatter(*keys[i], score[chunks[i]], cursors[i], gathered), threads)
    return gathered, bounds


def ranked_wins(rows: Rows, codes: Ints, groups: int) -> tuple[Array, Array, Array]:
    """Give each group's wins, positives and negatives, by ranking on the score and the group."""
    scores, rank = ArraySource(rows, lower=True).locate(EVERY_SCORE)
    keys = codes.astype(np.int64) * len(scores) + rank
    ties, tie = ArraySource(Rows(rows.truth > 0, keys), lower=True).locate(EVERY_SCORE)
    pos, neg = (np.bincount(tie, side) for side in rows.split(rows.total_weight))
    group, below = ties.observed // len(scores), running(neg)
    beaten = below[:-1] - below[group.searchsorted(np.arange(groups))][group] + neg / 2
    wins, positives, negatives = (np.bincount(group, w, groups) for w in (pos * beaten, pos, neg))
    if rows.weighted:
        return wins, positives, negatives
    return wins, positives.astype(np.int64), negatives.astype(np.int64)
