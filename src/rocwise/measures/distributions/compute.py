"""The distribution of the scores of each class, from the blocks of a tally."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rocwise.ranking.source import EVERY_SCORE, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Array, Floats

QUANTILES = np.array([0, 0.25, 0.5, 0.75, 1])


class Summary(NamedTuple):
    """The scores at `QUANTILES`, the mean and the standard deviation of one class."""

    quantiles: list[Any]
    mean: float | None
    sd: float | None


class _Part(NamedTuple):
    """What one block holds of a class. ``scores`` belong to the wanted ``places``."""

    places: Array
    scores: Array
    weight: float
    mean: float
    squares: float


def summarise(source: Source, words: Mapping[Any, str]) -> tuple[Summary, Summary]:
    """Summarise the positives and the negatives. ``words`` are scores that stand for text."""
    blocks = source.map(partial(_both_classes, source.weighted), EVERY_SCORE)
    positives, negatives = zip(*blocks, strict=True)
    sizes = source.sizes
    if source.weighted:
        n = sizes.effective_positive, sizes.effective_negative
    else:
        n = sizes.n_positive, sizes.n_negative
    return _summary(positives, n[0], source, words), _summary(negatives, n[1], source, words)


def _both_classes(weighted: bool, block: Tally) -> tuple[_Part, _Part]:
    return (
        _part(block.observed, block.tp, _wanted(block.positives, weighted)),
        _part(block.observed, block.fp, _wanted(block.negatives, weighted)),
    )


def _wanted(total: float, weighted: bool) -> Array:
    """Give the running totals reached just before and just after each quantile."""
    if weighted:
        nudge = total * 1e-12
        both = np.add.outer([-nudge, nudge], QUANTILES * total)
        return both.clip(nudge, total - nudge).ravel()
    ranks = QUANTILES * (total - 1) + 1
    return np.concatenate([np.floor(ranks), np.ceil(ranks)]).astype(np.int64)


def _part(scores: Array, reached: Array, wanted: Array) -> _Part:
    places = np.flatnonzero((wanted > reached[0]) & (wanted <= reached[-1]))
    found = scores[reached.searchsorted(wanted[places]) - 1]
    weight = float(reached[-1] - reached[0])
    if not weight:
        return _Part(places, found, 0, 0, 0)
    amounts: Floats = np.subtract(reached[1:], reached[:-1], dtype=float)
    values = scores.astype(float)
    if np.isinf(values[[0, -1]]).any():
        values[amounts == 0] = 0
    with np.errstate(invalid="ignore", over="ignore"):
        mean = dot(amounts, values) / weight
        values -= mean
        values *= values
        return _Part(places, found, weight, float(mean), float(dot(amounts, values)))


def _summary(
    parts: tuple[_Part, ...], n: float, source: Source, words: Mapping[Any, str]
) -> Summary:
    order = np.concatenate([part.places for part in parts]).argsort()
    before, after = np.concatenate([part.scores for part in parts])[order].reshape(2, -1).tolist()
    fractions = np.full(len(QUANTILES), 0.5) if source.weighted else QUANTILES * (n - 1) % 1
    quantiles = [
        _between(*each, words) for each in zip(before, after, fractions.tolist(), strict=True)
    ]
    quantiles = quantiles if source.lower else quantiles[::-1]
    weight = sum(part.weight for part in parts)
    mean = sum(part.weight * part.mean for part in parts) / weight
    if words or not math.isfinite(mean):
        return Summary(quantiles, None, None)
    squares = sum(p.squares + p.weight * (p.mean - mean) * (p.mean - mean) for p in parts)
    return Summary(quantiles, mean, math.sqrt(squares / weight * n / (n - 1)) if n > 1 else None)


def _between(first: float, second: float, fraction: float, words: Mapping[Any, str]) -> Any:
    if first == second or first in words or second in words or math.isinf(second - first):
        nearer = min(first, second) if fraction == 0.5 else first if fraction < 0.5 else second
        return words.get(nearer, nearer)
    return first + fraction * (second - first)
