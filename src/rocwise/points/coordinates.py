"""The points of a curve: all of them, or as many exact ones as a drawing can show."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from rocwise.points.rates import RATES, own_rate, restated
from rocwise.points.thresholds import midpoints
from rocwise.ranking.source import EVERY_SCORE, Source
from rocwise.ranking.tally import Tally, reaching
from rocwise.ranking.threads import each
from rocwise.results.arrays import Array


@dataclass(frozen=True, slots=True, eq=False)
class _Picked:
    """Points of one block. The last is its last entry, whose next score lies in the next block."""

    observed: Array
    following: Array
    tp: Array
    fp: Array
    top: Array  # the first score of the block
    wants_previous: bool = True  # the last point of the block above
    wants_last: bool = True


def points(
    source: Source,
    words: Collection[Any],
    most: int | None,
    rates: Callable[..., dict[str, Array]],
) -> dict[str, Array]:
    """Give ``threshold``, ``observed``, the four cells and ``rates(tp, fp, tn, fn)`` as columns.

    Rows run from nobody positive to everybody, thinned if there are more than ``most``.
    ``observed`` keeps the type of integer scores, and has nothing of use in its first row.
    """
    if most is not None and sum(source.map(len, EVERY_SCORE)) < most:
        most = None
    blocks = source.map(partial(_pick, most), EVERY_SCORE)
    end = -np.inf if source.lower else np.inf
    positives, negatives = blocks[-1].tp[-1], blocks[-1].fp[-1]

    def rows(observed: Array, following: Array, tp: Array, fp: Array) -> dict[str, Array]:
        threshold = midpoints(observed, following, words)
        if observed.dtype.kind == "f":
            observed = observed.astype(float, copy=False)
        np.copyto(threshold, observed, where=np.isnan(threshold))
        cells = {"tp": tp, "fp": fp, "tn": negatives - fp, "fn": positives - tp}
        return {"threshold": threshold, "observed": observed, **cells, **rates(*cells.values())}

    top, nobody = blocks[0].top, np.zeros(1, positives.dtype)
    first = rows(top, top, nobody, nobody)
    belows = [*blocks[1:], replace(blocks[-1], top=blocks[-1].observed[-1:], wants_previous=True)]
    lengths = [
        len(block.following) + (block.wants_last or below.wants_previous)
        for block, below in zip(blocks, belows, strict=True)
    ]
    starts = list(accumulate(lengths, initial=1))
    columns = {name: np.empty(starts[-1], value.dtype) for name, value in first.items()}

    def fill(index: int) -> None:
        block, length = blocks[index], lengths[index]
        following = np.concatenate([block.following, belows[index].top])
        picked = (column[:length] for column in (block.observed, following, block.tp, block.fp))
        for name, values in rows(*picked).items():
            columns[name][starts[index] : starts[index + 1]] = values

    each(fill, range(len(blocks)))
    for name, value in first.items():
        columns[name][:1] = value
    columns["threshold"][[0, -1]] = end, -end
    return columns


def rate_columns(
    names: Sequence[str], prevalence: float | None, costs: tuple[float, float] | None, *cells: Array
) -> dict[str, Array]:
    """Give rates by name and, with the costs of the two errors, the mean cost per subject."""
    tp, fp, tn, fn = (cell.astype(float) for cell in cells)
    if prevalence is not None:
        tp, fp, tn, fn = restated(prevalence, tp, fp, tn, fn)
    with np.errstate(divide="ignore", invalid="ignore"):
        columns = {name: RATES[own_rate(name)].formula(tp, fp, tn, fn) for name in names}
    if costs is not None:
        columns["cost"] = (costs[0] * fp + costs[1] * fn) / (tp + fp + tn + fn)
    return columns


def _pick(most: int | None, block: Tally) -> _Picked:
    scores, tp, fp = block.observed, block.tp[1:], block.fp[1:]
    if most is None:
        return _Picked(scores, scores[1:], tp, fp, scores[:1])
    visible, last = _visible(block, most), len(block) - 1
    inner = visible[(visible >= 0) & (visible < last)]
    kept = np.append(inner, last)
    wanted = -1 in visible, last in visible
    return _Picked(scores[kept], scores[inner + 1], tp[kept], fp[kept], scores[[0]], *wanted)


def _visible(block: Tally, most: int) -> Array:
    """Choose the entries on both sides of each line of a grid over the two rates.

    Half of the lines are evenly spaced and half are even in the log-odds, so whatever is left
    out lies within one small cell on linear, logarithmic and normal-deviate axes alike.
    """
    lines = max(1, (most - 5) // 8)
    chosen: list[Array] = [np.flatnonzero(block.tp[:1] + block.fp[:1] == 0)]
    for reached, total in ((block.tp, block.positives), (block.fp, block.negatives)):
        whole = reached.dtype.kind == "i"
        # A whole count cannot be finer than 1; a sum of weights has no such floor.
        reach = np.log(2 * total if whole else 1e9)
        odds = 1 / (1 + np.exp(np.linspace(reach, -reach, lines)))
        grid = np.concatenate([np.arange(1, lines + 1) / lines, odds]) * total
        after = reaching(reached, np.ceil(grid).astype(int) if whole else grid)
        chosen += [after, after - 1]
    return np.unique(np.concatenate(chosen))
