"""Scores as unsigned integers in the same order, and a grid that cuts those into even buckets."""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as u64

from rocwise.results.arrays import Array


class Coding(NamedTuple):
    """How the bits of a score become a key; the most positive score has the smallest key."""

    top: u64  # the position of the sign bit
    magnitude: u64  # the bits that a negative float has in reverse order
    flip: u64
    minus_zero: u64

    @classmethod
    def of(cls, dtype: np.dtype[Any], lower: bool) -> "Coding":
        top = 8 * dtype.itemsize - 1
        sign, is_float = 1 << top, dtype.kind == "f"
        flip = (0 if dtype.kind == "u" else sign) ^ (0 if lower else 2 * sign - 1)
        return cls(u64(top), u64((sign - 1) * is_float), u64(flip), u64(sign * is_float))

    def keys(self, bits: Array) -> Array:
        bits = np.where(bits == self.minus_zero, u64(0), bits)
        return bits ^ ((bits >> self.top) * self.magnitude) ^ self.flip

    def bits(self, keys: Array) -> Array:
        bits = keys ^ self.flip
        return bits ^ ((bits >> self.top) * self.magnitude)


class Grid(NamedTuple):
    """Cells of ``2 ** shift`` keys from ``first`` to ``last``; keys beyond join the end cells.

    The cells of keys whose top bit is set are numbered one higher, so none holds both kinds.
    """

    shift: u64
    first: u64
    last: u64


def even_buckets(sample: Array, buckets: int, top: int) -> tuple[Grid, Array, Array]:
    """Plan buckets that share a sorted sample of keys about evenly.

    Give the grid, the bucket of each of its cells, and the smallest key of each bucket.
    """
    cuts = sample[:: max(1, len(sample) // buckets)]
    span, distinct = int(cuts[-1] - cuts[0]), np.count_nonzero(np.diff(cuts))
    for cell_bits in range(12, 21, 2):  # the smallest table that keeps most cuts apart
        shift = max(0, span.bit_length() - cell_bits)
        cells = cuts >> u64(shift)
        if 3 * np.count_nonzero(np.diff(cells)) >= 2 * distinct:
            break
    first, last = int(cells[0]), min(int(cells[-1]) + 1, ((2 << top) - 1) >> shift)
    # A cell that fills a bucket is kept apart from the next: it may well be a single score.
    full = cells[1:][cells[1:] == cells[:-1]]
    starts = np.concatenate([cells, full[full < last] + u64(1)])
    floors = np.union1d(starts[starts > first] << u64(shift), np.array([0, 1 << top], u64))
    places = np.clip(floors >> u64(shift), first, last) - u64(first) + (floors >> u64(top))
    places[0] = 0
    widths = np.diff(places.astype(np.intp), append=last - first + 2)
    table = np.arange(len(floors), dtype=np.uint16).repeat(widths)
    return Grid(u64(shift), u64(first), u64(last)), table, floors
