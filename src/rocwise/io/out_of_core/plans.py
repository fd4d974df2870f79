"""The two ways to tally rows that stay outside memory: held whole, or range by range."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np

from rocwise.io.out_of_core.columns import as_rows
from rocwise.io.out_of_core.stream import Piece, Stream
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.ranges import Ranges
from rocwise.ranking.source import Influence, Need, whole
from rocwise.ranking.tally import Tally, running
from rocwise.results.arrays import Array

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Held:
    """One tally on the driver: that of few scores, or the pooled one of rare positives."""

    tally: Tally
    lower: bool

    @classmethod
    def around(cls, positives: Array, pieces: Stream, lower: bool) -> Self:
        """Count all rows into the positives' scores and the gaps between them, in one pass."""
        found = pieces.fold(partial(_Gaps.of, Ranges.of(positives[:0], alone=positives)))
        assert found is not None
        held = np.flatnonzero(found.lowest <= found.highest)[:: 1 if lower else -1]
        ends = found.lowest[held], found.highest[held]
        tally = Tally.of(found.amounts[:, held], ends[lower])
        return cls(replace(tally, firsts=ends[not lower]), lower)

    def map(self, work: Callable[[Tally], T], need: Need) -> list[T]:
        return [work(self.tally)]

    def annotate(self, pieces: Stream, influence: Influence) -> Stream:
        """Replace each row's score by its influence."""
        return pieces.map(partial(self._annotate, influence(self.tally)))

    def _annotate(self, influences: tuple[Array, Array], piece: Piece) -> Piece:
        tally = self.tally
        lowest = tally.leading if self.lower else tally.observed[::-1]
        rows = as_rows(piece)
        above = Ranges(np.ascontiguousarray(lowest)).place(rows).index.astype(np.intp)
        entry = above - 1 if self.lower else len(tally) - above
        positive, negative = influences
        return piece | {"score": np.where(rows.truth, positive[entry], negative[entry])}


@dataclass(frozen=True, eq=False)
class _Gaps:
    amounts: Array
    lowest: Array
    highest: Array

    @classmethod
    def of(cls, ranges: Ranges, piece: Piece) -> Self:
        placed = ranges.place(as_rows(piece))
        return cls(placed.amounts(), *placed.extremes())

    def __add__(self, other: Self) -> Self:
        lowest, highest = (
            np.minimum(self.lowest, other.lowest),
            np.maximum(self.highest, other.highest),
        )
        return type(self)(self.amounts + other.amounts, lowest, highest)


@dataclass(frozen=True, eq=False)
class Ranged:
    """Rows regrouped by range of scores. Each range is ranked where it lies, as one block."""

    blocks: "_Blocks"
    stored: Stream

    @classmethod
    def of(cls, ranges: Ranges, pieces: Stream, lower: bool) -> Self:
        stored, amounts = pieces.regroup(partial(_deal, ranges, False), len(ranges))
        return cls(_Blocks(ranges, amounts, lower), stored)

    def map(self, work: Callable[[Tally], T], need: Need) -> list[T]:
        blocks = self.blocks
        results = self.stored.fold(partial(blocks.work_on, work, need)) or []
        singles = np.flatnonzero(blocks.ranges.single & blocks.amounts[:2].any(axis=0))
        results += [(place, work(blocks.single(place))) for place in singles.tolist()]
        return [r for _, r in sorted(results, key=lambda pair: pair[0], reverse=not blocks.lower)]

    def annotate(self, pieces: Stream, influence: Influence) -> Stream:
        """Replace each row's score by its influence, which takes one more regrouping."""
        ranges = self.blocks.ranges
        regrouped, _ = pieces.regroup(partial(_deal, ranges, True), len(ranges))
        return regrouped.map(partial(self.blocks.annotate, influence))


def _deal(ranges: Ranges, with_singles: bool, piece: Piece) -> tuple[Any, Array]:
    """Split a batch. A range of one score is never gathered: it may have any number of rows."""
    placed, single = ranges.place(as_rows(piece)), ranges.single.tolist()
    dealt = placed.deal(piece).items()
    keyed = [
        (None if single[at] else at, part) for at, part in dealt if with_singles or not single[at]
    ]
    return keyed, placed.amounts()


class _Blocks:
    """The totals of every range: all that an executor needs to place its own."""

    def __init__(self, ranges: Ranges, amounts: Array, lower: bool) -> None:
        self.ranges, self.amounts, self.lower = ranges, amounts, lower
        self._above = running(amounts[:2, :: 1 if lower else -1])

    def work_on(self, work: Callable[[Tally], T], need: Need, piece: Piece) -> list[tuple[int, T]]:
        place, source = self._range_of(piece["score"]), ArraySource(as_rows(piece), self.lower)
        return [(place, work(self._placed(place, whole(source, need))))]

    def single(self, place: int) -> Tally:
        return self._placed(
            place, Tally.of(self.amounts[:, [place]], self.ranges.cuts[[place - 1]])
        )

    def annotate(self, influence: Influence, piece: Piece) -> Piece:
        place, rows = self._range_of(piece["score"]), as_rows(piece)
        entry: Any = 0
        if self.ranges.single[place]:
            block = self.single(place)
        else:
            block, entry = ArraySource(rows, self.lower).locate()
            block = self._placed(place, block)
        positive, negative = influence(block)
        return piece | {"score": np.where(rows.truth, positive[entry], negative[entry])}

    def _range_of(self, scores: Array) -> int:
        return int(self.ranges.cuts.searchsorted(scores[0], "right"))

    def _placed(self, place: int, alone: Tally) -> Tally:
        """Move a tally that nothing else holds below the ranges above it."""
        rank = place if self.lower else len(self.ranges) - 1 - place
        ends = self._above[:, rank : rank + 2]
        for side, (top, bottom) in zip((alone.tp, alone.fp), ends, strict=True):
            side += top
            if side.dtype.kind == "f":  # weights added in another order differ in the last digit
                side[side.searchsorted(min(bottom, side[-1])) :] = bottom
        positives, negatives = self._above[:, -1].tolist()
        return replace(alone, positives=positives, negatives=negatives)
