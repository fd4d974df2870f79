"""A threaded bucket sort of scores, which does not depend on the speed of NumPy's sort.

A sample cuts the keys into even buckets. One pass counts each bucket, a second scatters the rows
into them, negatives first, and each is then sorted in cache. A row travels as one integer, its
item: the key above the class bit or, when rows are wanted, as much of the key's offset in its
bucket as fits above the row number and the class bit.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
from numpy import uint64 as u64

from rocwise.ranking import sort_kernels
from rocwise.ranking.keys import Coding, even_buckets
from rocwise.ranking.tally import dot, running
from rocwise.ranking.threads import each, spans, thread_count
from rocwise.results.arrays import Array, Bools, Ints

T = TypeVar("T")

BUCKET_ROWS = 4096
MOST_BUCKETS = 2048
BLOCK_ROWS = 1 << 16


class Sample(NamedTuple):
    """The sorted keys of scores from all over an array, and whether they stood in order there."""

    keys: Array
    forwards: bool
    backwards: bool


def sample_of(bits: Array, coding: Coding) -> Sample:
    keys = coding.keys(bits.take(sampled_rows(len(bits))))
    forwards, backwards = (keys[1:] >= keys[:-1]).all(), (keys[1:] <= keys[:-1]).all()
    return Sample(keys if forwards else np.sort(keys), bool(forwards), bool(backwards))


@lru_cache(maxsize=4)
def sampled_rows(n: int) -> Ints:
    """Choose rows evenly, but in step with no pattern that the data may have."""
    steps = np.arange(min(n, max(4096, 8 * min(MOST_BUCKETS, n // BUCKET_ROWS))))
    stride = n // len(steps)
    return steps * stride + (steps * steps * 2654435761 >> 16) % stride


class Buckets:
    """The items of all rows, in buckets that `sort` puts in order of score.

    Bucket ``b`` is ``items[bounds[b]:bounds[b + 1]]``, and within it two items have the same
    score if they agree above their ``low_bits``. ``blocks`` are ranges of buckets.
    """

    def __init__(
        self, bits: Array, truth: Bools, coding: Coding, sample: Sample, with_rows: bool
    ) -> None:
        self._bits, self._truth, self._sample = bits, truth, sample
        self.coding, self.with_rows = coding, with_rows
        self.low_bits = u64(1 + len(bits).bit_length() * with_rows)
        self.items = np.empty(len(bits), u64 if with_rows else bits.dtype)
        self._scattered = False

    @property
    def looks_sorted(self) -> bool:
        return self._sample.forwards or self._sample.backwards

    def doubled_wins(self) -> tuple[int, int, int]:
        """Give what `wins.doubled_wins` does, without sorting. `sort` can go on from here."""
        self._scatter()
        parts = self._parts

        def within(block: slice) -> int:
            return sort_kernels.count_wins(self.items, parts[2 * block.start : 2 * block.stop + 1])

        blocks = self.blocks if self._threads() > 1 else [slice(0, len(self._floors))]
        negatives, positives = parts[1::2] - parts[:-1:2], parts[2::2] - parts[1::2]
        above = running(positives)
        between = 2 * int(dot(above[:-1], negatives))
        return between + sum(each(within, blocks)), above.item(-1), int(negatives.sum())

    def sort(self, then: Callable[[slice], T]) -> list[T]:
        """Put the items in order. Give ``then(block)`` of each, called while it is in cache."""
        sample = self._sample
        if self.looks_sorted:
            self._plan(BLOCK_ROWS // 2)
            if (results := self._pack_in_order(not sample.forwards, then)) is not None:
                return results
        self._scatter()

        def finish(block: slice) -> T:
            sort_kernels.sort_buckets(self.items, self.span(block), self.low_bits)
            self._separate(block)
            return then(block)

        return each(finish, self.blocks)

    def span(self, block: slice) -> Ints:
        """Give the bounds of a block's buckets."""
        return self.bounds[block.start : block.stop + 1]

    def rows_at(self, places: Ints | slice) -> Ints:
        """Give the rows that stand at some places of the order."""
        return (self._low(places) >> u64(1)).view(np.int64)

    def _low(self, places: Ints | slice) -> Array:
        return self.items[places] & ((u64(1) << self.low_bits) - u64(1))

    def bits_at(self, block: slice, places: Ints) -> Array:
        """Give the bits of the scores at some places within one block."""
        if self.with_rows:
            return self._bits.take(self.rows_at(places))
        top_bit = self._floors[block.start] >> self.coding.top << self.coding.top
        keys = (self.items.take(places) >> u64(1)) | top_bit
        return self.coding.bits(keys).astype(self._bits.dtype, copy=False)

    def _threads(self) -> int:
        """Give the threads for a quick pass. Two blocks are done before another thread wakes."""
        return thread_count() if len(self._bits) > 2 * BLOCK_ROWS else 1

    def _plan(self, rows: int) -> None:
        """Choose buckets of about so many rows, and the low bits that each drops from a key."""
        buckets, top = min(MOST_BUCKETS, max(4, len(self._bits) // rows)), int(self.coding.top)
        self._grid, self._table, self._floors = even_buckets(self._sample.keys, buckets, top)
        widths = np.append(self._floors[1:], u64((2 << top) - 1)) - self._floors
        spare = 64 - int(self.low_bits)
        self._drops = np.maximum(np.frexp(widths.astype(float))[1] - spare, 0).astype(u64)

    def _cut_blocks(self, bounds: Ints) -> None:
        # An item has no room for its key's top bit, so a block must not mix its two values.
        half = int(self._floors.searchsorted(u64(1) << self.coding.top))
        cuts = bounds.searchsorted(np.arange(0, bounds[-1], BLOCK_ROWS)).tolist()
        ranges = pairwise(sorted({*cuts, half, len(self._floors)}))
        self.bounds, self.blocks = bounds, [slice(a, b) for a, b in ranges if bounds[a] < bounds[b]]

    def _pack_in_order(self, backwards: bool, then: Callable[[slice], T]) -> list[T] | None:
        """Do the work of `sort` for rows that stand in order, or give ``None`` if they do not."""
        bounds = np.full(len(self._floors) + 1, len(self._bits))
        bits = self._bits[::-1] if backwards else self._bits
        sort_kernels.find_floors(bits, self.coding, self._floors, bounds)
        self._cut_blocks(bounds)

        def pack(block: slice) -> T | None:
            rows = self._bits, self._truth, backwards, self.coding
            packing = self._floors[block], self._drops[block], self.low_bits
            if not sort_kernels.pack_in_order(*rows, *packing, self.span(block), self.items):
                return None
            self._separate(block)
            return then(block)

        results = [result for result in each(pack, self.blocks) if result is not None]
        return results if len(results) == len(self.blocks) else None

    def _scatter(self) -> None:
        if self._scattered:
            return
        self._plan(BUCKET_ROWS)
        n, plan = len(self._bits), (self.coding, self._grid, self._table)
        chunks = spans(n, -(-n // self._threads()))

        def count(chunk: slice) -> Array:
            counts = np.zeros(2 * len(self._floors), u64)
            sort_kernels.count_buckets(self._bits[chunk], self._truth[chunk], *plan, counts)
            return counts

        starts = running(np.stack(each(count, chunks), axis=1).ravel())
        self._parts = starts[:: len(chunks)].copy()
        self._cut_blocks(self._parts[::2].copy())

        def scatter(index: int) -> None:
            chunk, cursors = chunks[index], starts[index : -1 : len(chunks)].astype(u64)
            packing = self._floors, self._drops, self.low_bits
            rows = self._bits[chunk], self._truth[chunk], chunk.start
            sort_kernels.scatter(*rows, *plan, *packing, cursors, self.items)

        each(scatter, range(len(chunks)))
        self._scattered = True

    def _separate(self, block: slice) -> None:
        """Tell apart the scores that the dropped bits of their keys have run together."""
        if self.with_rows and self._drops[block].any():
            bounds = self.span(block)
            found = np.zeros(len(bounds) - 1, bool)
            sort_kernels.hides_differences(
                self.items, self._bits, self.coding, bounds, self.low_bits, found
            )
            for bucket in np.flatnonzero(found):
                self._repair(slice(bounds[bucket], bounds[bucket + 1]))

    def _repair(self, bucket: slice) -> None:
        """Order a bucket by its whole keys, and put their ranks in place of the shortened ones."""
        ranks = np.unique(self.coding.keys(self._bits[self.rows_at(bucket)]), return_inverse=True)[
            1
        ]
        self.items[bucket] = np.sort(ranks.astype(u64) << self.low_bits | self._low(bucket))
