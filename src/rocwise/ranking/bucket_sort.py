"""Ranking with the compiled kernels: a block of the tally is built only while it is worked on."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from rocwise.ranking import tally_kernels
from rocwise.ranking.buckets import Buckets, sample_of
from rocwise.ranking.hashing import tally_few
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Need
from rocwise.ranking.tally import Tally, join, running, stack
from rocwise.ranking.threads import each
from rocwise.results.arrays import Array, Ints

T = TypeVar("T")


def rank_compiled(rows: Rows, lower: bool, with_rows: bool) -> "KernelRanking | _Counted":
    """Count the scores if they are few and no rows are wanted, or else sort them."""
    score = rows.score
    if score.itemsize < 4:
        score = score.astype(np.float32 if score.dtype.kind == "f" else np.int32)
    score = np.ascontiguousarray(score)
    sample = sample_of(score)
    if not with_rows and (tally := tally_few(rows, score, sample, lower)) is not None:
        return _Counted(tally)
    return KernelRanking(rows, score, sample, lower, with_rows)


class _Counted(NamedTuple):
    tally: Tally

    def map(self, work: Callable[[Tally], T], need: Need) -> list[T]:
        return [work(self.tally)]


class KernelRanking:
    """Many blocks, pooled unless every score is needed."""

    def __init__(
        self, rows: Rows, score: Array, sample: Array, lower: bool, with_rows: bool
    ) -> None:
        self._rows, self._mass = rows, rows.mass
        if rows.soft and self._mass is None:
            self._mass = np.ones(len(rows))
        self.with_rows = with_rows or self._mass is not None
        truth = rows.truth > 0 if rows.soft else np.ascontiguousarray(rows.truth)
        self._buckets = Buckets(score, truth, sample, lower, self.with_rows)
        self._weighed: dict[bool, list[tuple[Tally, Ints]]] = {}

    def map(self, work: Callable[[Tally], T], need: Need) -> list[T]:
        return self._each(lambda block, ends: work(block), need, need.scores)

    def by_row(self, work: Callable[[Tally], Array], need: Need) -> Array:
        by_row = np.empty(len(self._rows))
        self._each(lambda block, ends: self._hand_out(ends, work(block), by_row), need, True)
        return by_row

    def locate(self, need: Need) -> tuple[Tally, Ints]:
        blocks = self._each(lambda block, ends: (block, ends), need, True)
        above = running(np.array([len(block) for block, _ in blocks]))
        entry = np.empty(len(self._rows), np.int64)

        def number(index: int) -> None:
            numbers = np.arange(above[index], above[index + 1])
            self._hand_out(blocks[index][1], np.stack([numbers, numbers]), entry)

        each(number, range(len(blocks)))
        return join([block for block, _ in blocks]), entry

    def _hand_out(self, ends: Ints, values: Array, by_row: Array) -> None:
        tally_kernels.hand_out(self._buckets.items, self._buckets.low_bits, ends, values, by_row)

    def _each(self, work: Callable[[Tally, Ints], T], need: Need, with_ends: bool) -> list[T]:
        buckets = self._buckets
        indexes = range(len(buckets.blocks))
        # The weight above a block is known only once all are tallied, so those are kept.
        if self._mass is not None and need.every not in self._weighed:
            alone, ends = zip(
                *each(lambda i: self._fill(i, need.every, True), indexes), strict=True
            )
            self._weighed[need.every] = list(zip(stack(alone), ends, strict=True))

        def on_block(index: int) -> T:
            if self._mass is None:
                block, ends = self._fill(index, need.every, with_ends)
            else:
                block, ends = self._weighed[need.every][index]
            if need.scores:
                block = Tally(block.tp, block.fp, block.positives, block.negatives)
                block.scores = self._scores(index, ends[1:] - 1)
                block.firsts = None if need.every else self._scores(index, ends[:-1])
            return work(block, ends)

        return each(on_block, indexes)

    def _scores(self, index: int, places: Ints) -> Array:
        scores = self._buckets.scores_at(self._buckets.blocks[index], places)
        return scores.astype(self._rows.score.dtype, copy=False)

    def _fill(self, index: int, every: bool, with_ends: bool) -> tuple[Tally, Ints]:
        buckets, mass = self._buckets, self._mass
        bounds = buckets.span(buckets.blocks[index])
        start, stop = bounds.item(0), bounds.item(-1)
        above, below = buckets.positives[index : index + 2].tolist()
        room = 1 + (stop - start if every else min(stop - start, 2 * (below - above) + 1))
        tp, fp = np.empty((2, room), np.int64 if mass is None else mass.dtype)
        tp[0], fp[0] = (above, start - above) if mass is None else (0, 0)
        ends = np.empty(room if with_ends else 1, np.int64)
        ends[0] = start
        share = self._rows.truth if self._rows.soft else None
        points = 1 + tally_kernels.fill(
            buckets.items,
            bounds,
            buckets.low_bits,
            not every,
            mass,
            share,
            tp,
            fp,
            ends if with_ends else None,
        )
        positives = buckets.positives.item(-1)
        return Tally(tp[:points], fp[:points], positives, len(self._rows) - positives), ends[
            :points
        ]
