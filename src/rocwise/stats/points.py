"""The points of a curve: all of them, or as many exact ones as a drawing can show."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from rocwise.ranking.source import EVERY_SCORE, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Array, Floats
from rocwise.stats.thresholds import midpoints


@dataclass(frozen=True, slots=True, eq=False)
class Points:
    """Points from nobody positive to everybody. ``observed`` starts with the second of them.

    ``threshold`` is infinite at both ends, and NaN where only ``observed`` can name the point.
    """

    threshold: Floats
    observed: Array
    tp: Array
    fp: Array


def points(source: Source, words: Collection[Any] = (), most: int | None = None) -> Points:
    """Give every point of the curve or, if it has more than ``most``, a thinned set."""
    if most is not None and sum(source.map(len, EVERY_SCORE)) < most:
        most = None
    picked = source.map(partial(_pick, words, most), EVERY_SCORE)
    end = -np.inf if source.lower else np.inf
    for (_, above), (top, _) in pairwise(picked):
        if above.closes:
            above.threshold[-1:] = midpoints(above.observed[-1:], top, words)
    parts = [part for _, part in picked]
    parts[-1].threshold[-1] = np.nan if parts[-1].observed[-1] == -end else -end
    start = np.nan if picked[0][0][0] == end else end
    return Points(
        np.concatenate([[start], *(part.threshold for part in parts)]),
        np.concatenate([part.observed for part in parts]),
        np.concatenate([[0], *(part.tp for part in parts)]),
        np.concatenate([[0], *(part.fp for part in parts)]),
    )


@dataclass(frozen=True, slots=True, eq=False)
class _Picked(Points):
    closes: bool  # whether it ends with its block's last entry, whose next score lies beyond


def _pick(words: Collection[Any], most: int | None, block: Tally) -> tuple[Array, _Picked]:
    scores, last = block.observed, len(block) - 1
    kept = slice(None) if most is None else _visible(block, most)
    following = np.append(scores[1:], scores[-1:])
    closes = isinstance(kept, slice) or last in kept[-1:]
    threshold = midpoints(scores[kept], following[kept], words)
    part = _Picked(threshold, scores[kept], block.tp[1:][kept], block.fp[1:][kept], closes)
    return scores[:1].copy(), part


def _visible(block: Tally, most: int) -> Array:
    """Choose the entries on both sides of each line of a grid over the two rates.

    Half of the lines are evenly spaced and half are even in the log-odds, so whatever is left
    out lies within one small cell on linear, logarithmic and normal-deviate axes alike.
    """
    lines = max(1, (most - 5) // 8)
    chosen = []
    for reached, total in ((block.tp, block.positives), (block.fp, block.negatives)):
        # A whole count cannot be finer than 1; a sum of weights has no such floor.
        reach = np.log(2 * total) if reached.dtype.kind == "i" else np.log(1e9)
        odds = 1 / (1 + np.exp(np.linspace(reach, -reach, lines)))
        grid = np.concatenate([np.arange(1, lines + 1) / lines, odds]) * total
        crossed = grid[(grid > reached[0]) & (grid <= reached[-1])]
        after = (
            reached.searchsorted(
                np.ceil(crossed).astype(int) if reached.dtype.kind == "i" else crossed
            )
            - 1
        )
        chosen += [after, after - 1]
    if block.tp[0] + block.fp[0] == 0:
        chosen.append(np.array([0]))
    if (block.tp[-1], block.fp[-1]) == (block.positives, block.negatives):
        chosen.append(np.array([len(block) - 1]))
    entries = np.unique(np.concatenate(chosen))
    return entries[entries >= 0]
