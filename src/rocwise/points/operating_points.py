"""Picking a few points out of a ranking, with the scores on either side of each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Self

import numpy as np

from rocwise.points.thresholds import calls, entries_called
from rocwise.points.two_by_two import Table
from rocwise.ranking.source import Need, Source
from rocwise.ranking.tally import Tally, running
from rocwise.results.arrays import Array, Floats, Ints

_COLUMNS = ("tp", "fp", "observed", "following")


@dataclass(frozen=True, slots=True, eq=False)
class OperatingPoints:
    """Points of a curve, with the last score called positive at each and the next one.

    Where nobody or everybody is positive, one of those does not exist and repeats the other.
    """

    tp: Array
    fp: Array
    observed: Array
    following: Array
    positives: Any
    negatives: Any

    def __len__(self) -> int:
        return len(self.tp)

    def take(self, wanted: Any) -> Self:
        return replace(self, **{name: getattr(self, name)[wanted] for name in _COLUMNS})

    def cells(self, at: int = 0) -> tuple[Any, Any, Any, Any]:
        """Give ``tp, fp, tn, fn`` at one point, as Python numbers."""
        tp, fp = self.tp[at].item(), self.fp[at].item()
        return tp, fp, max(self.negatives - fp, 0), max(self.positives - tp, 0)


def pick(source: Source, choose: Callable[[Tally], Ints], need: Need) -> OperatingPoints:
    """Give the point where nobody is positive, then those after the entries chosen per block."""
    found = source.map(partial(_pick, choose), need)
    for (_, closes, above), (top, _, _) in pairwise(found):
        if closes:
            above.following[-1:] = top
    top, _, first = found[0]
    zero = np.zeros(1, first.tp.dtype)
    parts = [OperatingPoints(zero, zero, top, top, 0, 0), *(part for _, _, part in found)]
    return replace(first, **{n: np.concatenate([getattr(p, n) for p in parts]) for n in _COLUMNS})


def _pick(choose: Callable[[Tally], Ints], block: Tally) -> tuple[Array, bool, OperatingPoints]:
    entries = choose(block)
    observed, last = block.observed[entries], entries == len(block) - 1
    following = np.where(last, observed, block.leading.take(entries + 1, mode="clip"))
    tp, fp = block.tp[entries + 1], block.fp[entries + 1]
    points = OperatingPoints(tp, fp, observed, following, block.positives, block.negatives)
    return block.leading[:1].copy(), bool(last.any()), points


def last_called(threshold: float, rule: str, block: Tally) -> Ints:
    """Choose the last entry that a threshold calls positive."""
    return np.flatnonzero(calls(block.observed, threshold, rule))[-1:]


def tables_at(source: Source, points: OperatingPoints, need: Need) -> list[Table]:
    """Give the table at each of the points, which were picked with that ``need``."""
    rows, cells = source.rows, [points.cells(at) for at in range(len(points))]
    if rows is not None and not rows.independent:
        rule = np.less_equal if source.lower else np.greater_equal
        return [
            Table.of_rows(rows, rule(rows.score, last) & bool(tp or fp))
            for last, (tp, fp, _, _) in zip(points.observed, cells, strict=True)
        ]
    if not source.weighted:
        return [Table.of_counts(*table) for table in cells]
    work = partial(_squares_by_side, points, source.lower)
    sides = np.sum(source.map(work, need._replace(squares=True)), axis=0)
    return [Table.of_squares(*both, source.sizes) for both in zip(cells, sides, strict=True)]


def _squares_by_side(points: OperatingPoints, lower: bool, block: Tally) -> Floats:
    """Sum a block's squares above each point and below it, each from its own end."""
    assert block.squares is not None
    called = entries_called(block, points.observed, lower) * (points.tp + points.fp > 0)
    above, below = running(block.squares), running(block.squares[:, ::-1])
    return np.stack([above[:, called].T, below[:, len(block) - called].T], axis=1)
