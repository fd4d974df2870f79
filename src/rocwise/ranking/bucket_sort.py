"""Ranking with the compiled kernels: a block of the tally is built only while it is worked on."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from rocwise.ranking import tally_kernels
from rocwise.ranking.buckets import Buckets, sample_of
from rocwise.ranking.hashing import tally_few
from rocwise.ranking.keys import Coding, from_bits, to_bits
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Need
from rocwise.ranking.tally import Tally, join, running
from rocwise.ranking.threads import each
from rocwise.results.arrays import Array, Ints

T = TypeVar("T")


def prepare(rows: Rows, lower: bool, with_rows: bool) -> "Buckets | _Counted":
    """Count the scores if they are few and no rows are wanted, or else get ready to sort them."""
    coding = Coding.of(rows.score.dtype, lower)
    bits = to_bits(rows.score)
    sample = sample_of(bits, coding)
    if not with_rows and (tally := tally_few(rows, bits, sample.keys, lower)) is not None:
        return _Counted(tally)
    truth = rows.truth > 0 if rows.soft else np.ascontiguousarray(rows.truth)
    with_rows = with_rows or rows.weighted or rows.count is not None
    return Buckets(bits, truth, coding, sample, with_rows)


def finish(rows: Rows, prepared: "Buckets | _Counted") -> "KernelRanking | _Counted":
    """Give the ranking that `prepare` began."""
    return KernelRanking(rows, prepared) if isinstance(prepared, Buckets) else prepared


class _Counted(NamedTuple):
    tally: Tally

    def map(self, work: Callable[[Tally], T], need: Need) -> list[T]:
        return [work(self.tally)]


class KernelRanking:
    """Many blocks, pooled unless every score is needed."""

    def __init__(self, rows: Rows, buckets: Buckets) -> None:
        self._rows, self._buckets, self.with_rows = rows, buckets, buckets.with_rows
        amounts = rows.total_weight, rows.truth if rows.soft else None
        self._amounts = [None if by_row is None else np.empty_like(by_row) for by_row in amounts]

        def add_up(block: slice) -> tuple[float, float]:
            places = slice(buckets.bounds[block.start], buckets.bounds[block.stop])
            items = buckets.items[places]
            ordered = [None if column is None else column[places] for column in self._amounts]
            return tally_kernels.gather(items, buckets.low_bits, *amounts, *ordered)

        self._above = running(np.array(buckets.sort(add_up)).T)
        self._load_kernels()

    def _load_kernels(self) -> None:
        """Run on no items each kernel that may be wanted later, when NumPy cannot take over."""
        items, low_bits, nowhere = (
            self._buckets.items,
            self._buckets.low_bits,
            np.zeros(1, np.int64),
        )
        totals = np.zeros(1, self._above.dtype)
        for ends in (None, nowhere):
            tally_kernels.fill(items, nowhere, low_bits, True, *self._amounts, totals, totals, ends)
        for dtype in (float, np.int64) if self.with_rows else ():
            self._scatter(nowhere, np.empty((2, 0), dtype), np.empty(0, dtype))

    def map(self, work: Callable[[Tally], T], need: Need) -> list[T]:
        return self._each(lambda block, ends: work(block), need, need.scores)

    def by_row(self, work: Callable[[Tally], Array], need: Need) -> Array:
        by_row = np.empty(len(self._rows))
        self._each(lambda block, ends: self._scatter(ends, work(block), by_row), need, True)
        return by_row

    def locate(self, need: Need) -> tuple[Tally, Ints]:
        blocks = self._each(lambda block, ends: (block, ends), need, True)
        above = running(np.array([len(block) for block, _ in blocks]))
        entry = np.empty(len(self._rows), np.int64)

        def number(index: int) -> None:
            numbers = np.arange(above[index], above[index + 1])
            self._scatter(blocks[index][1], np.stack([numbers, numbers]), entry)

        each(number, range(len(blocks)))
        return join([block for block, _ in blocks]), entry

    def _scatter(self, ends: Ints, values: Array, by_row: Array) -> None:
        tally_kernels.scatter_to_rows(
            self._buckets.items, self._buckets.low_bits, ends, values, by_row
        )

    def _each(self, work: Callable[[Tally, Ints], T], need: Need, with_ends: bool) -> list[T]:
        blocks = range(len(self._buckets.blocks))
        return each(lambda index: work(*self._fill(index, need, with_ends)), blocks)

    def _fill(self, index: int, need: Need, with_ends: bool) -> tuple[Tally, Ints]:
        """Give a block's tally and, if asked, the place at which each entry ends."""
        buckets = self._buckets
        bounds = buckets.span(buckets.blocks[index])
        capacity = bounds.item(-1) - bounds.item(0) + 1
        cumulative = np.empty((2, capacity), self._above.dtype)
        ends = np.empty(capacity if with_ends else 1, np.int64)
        cumulative[:, 0], ends[0] = self._above[:, index], bounds[0]
        sorting = buckets.items, bounds, buckets.low_bits, not need.every, *self._amounts
        points = tally_kernels.fill(
            *sorting, cumulative[0], cumulative[1], ends if with_ends else None
        )
        tp, fp = cumulative[0, :points], cumulative[1, :points]
        block, ends = Tally(tp, fp, *self._above[:, -1].tolist()), ends[:points]
        if need.scores:
            block.scores = self._scores(index, ends[1:] - 1)
            block.firsts = None if need.every else self._scores(index, ends[:-1])
        return block, ends

    def _scores(self, index: int, places: Ints) -> Array:
        bits = self._buckets.bits_at(self._buckets.blocks[index], places)
        return from_bits(bits, self._rows.score.dtype)
