"""A threaded bucket sort of scores, which does not depend on the speed of NumPy's sort.

A sample cuts the keys into even buckets. One pass counts each bucket, a second scatters the rows
into them, and each is then sorted in cache. A row travels as one integer, its item: the key above
the class bit or, when rows are wanted, as much of the key's offset in its bucket as fits above
the row number and the class bit.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy import uint64 as u64

from rocwise.ranking import sort_kernels
from rocwise.ranking.keys import Coding, even_buckets
from rocwise.ranking.tally import running
from rocwise.ranking.threads import each, spans, thread_count
from rocwise.results.arrays import Array, Bools, Ints

BUCKET_ROWS = 2048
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
        self._bits, self._truth, self.coding, self.with_rows = bits, truth, coding, with_rows
        buckets, top = min(MOST_BUCKETS, max(4, len(bits) // BUCKET_ROWS)), int(coding.top)
        self._grid, self._table, self._floors = even_buckets(sample.keys, buckets, top)
        low_bits = 1 + len(bits).bit_length() * with_rows
        widths = np.append(self._floors[1:], u64((2 << top) - 1)) - self._floors
        self._drops = np.maximum(np.frexp(widths.astype(float))[1] + low_bits - 64, 0).astype(u64)
        self.low_bits = u64(low_bits)
        self.items = np.empty(len(bits), u64 if with_rows else bits.dtype)
        hopeful = sample.forwards or sample.backwards
        self._in_order = hopeful and self._pack_in_order(not sample.forwards)
        if not self._in_order:
            self._scatter()

    def span(self, block: slice) -> Ints:
        """Give the bounds of a block's buckets."""
        return self.bounds[block.start : block.stop + 1]

    def rows_at(self, places: Ints | slice) -> Ints:
        """Give the rows that stand at some places of the order."""
        return ((self.items[places] & ((u64(1) << self.low_bits) - u64(1))) >> u64(1)).view(
            np.int64
        )

    def bits_at(self, block: slice, places: Ints) -> Array:
        """Give the bits of the scores at some places within one block."""
        if self.with_rows:
            return self._bits.take(self.rows_at(places))
        top_bit = self._floors[block.start] >> self.coding.top << self.coding.top
        keys = (self.items.take(places) >> u64(1)) | top_bit
        return self.coding.bits(keys).astype(self._bits.dtype, copy=False)

    def _cut_blocks(self, bounds: Ints) -> None:
        # An item has no room for its key's top bit, so a block must not mix its two values.
        half = int(self._floors.searchsorted(u64(1) << self.coding.top))
        cuts = bounds.searchsorted(np.arange(0, bounds[-1], BLOCK_ROWS)).tolist()
        ranges = pairwise(sorted({*cuts, half, len(self._floors)}))
        self.bounds, self.blocks = bounds, [slice(a, b) for a, b in ranges if bounds[a] < bounds[b]]

    def _pack_in_order(self, backwards: bool) -> bool:
        bounds = np.full(len(self._floors) + 1, len(self._bits))
        bits = self._bits[::-1] if backwards else self._bits
        sort_kernels.find_floors(bits, self.coding, self._floors, bounds)
        self._cut_blocks(bounds)

        def pack(block: slice) -> bool:
            packing = self._floors[block], self._drops[block], self.low_bits
            return sort_kernels.pack_in_order(
                self._bits,
                self._truth,
                backwards,
                self.coding,
                *packing,
                self.span(block),
                self.items,
            )

        return all(each(pack, self.blocks))

    def _scatter(self) -> None:
        n, plan = len(self._bits), (self.coding, self._grid, self._table)
        shares = spans(n, -(-n // thread_count()))

        def count(share: slice) -> Array:
            counts = np.zeros(len(self._floors), u64)
            sort_kernels.count_buckets(self._bits[share], *plan, counts)
            return counts

        starts = running(np.stack(each(count, shares), axis=1).ravel())
        self._cut_blocks(starts[:: len(shares)].copy())

        def scatter(index: int) -> None:
            share, cursors = shares[index], starts[index : -1 : len(shares)].astype(u64)
            packing = self._floors, self._drops, self.low_bits
            rows = self._bits[share], self._truth[share], share.start
            sort_kernels.scatter(*rows, *plan, *packing, cursors, self.items)

        each(scatter, range(len(shares)))

    def sort(self, block: slice) -> None:
        """Put a block's items in order."""
        bounds = self.span(block)
        if not self._in_order:
            sort_kernels.sort_buckets(self.items, bounds, self.low_bits)
        if self.with_rows and self._drops[block].any():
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
        low = self.items[bucket] & ((u64(1) << self.low_bits) - u64(1))
        self.items[bucket] = np.sort(ranks.astype(u64) << self.low_bits | low)
