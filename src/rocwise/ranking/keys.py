"""Scores as unsigned integers in the same order, and a grid that cuts those into even buckets."""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as u64

from rocwise.results.arrays import Array


def to_bits(score: Array) -> Array:
    """View scores as unsigned integers of 32 or 64 bits."""
    wide = np.ascontiguousarray(score, _widened(score.dtype))
    return wide.view(f"u{wide.itemsize}")


def from_bits(bits: Array, dtype: np.dtype[Any]) -> Array:
    return bits.view(_widened(dtype)).astype(dtype, copy=False)


def _widened(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return dtype if dtype.itemsize >= 4 else np.dtype("f4" if dtype.kind == "f" else "i4")


class Coding(NamedTuple):
    """How the bits of a score become a key; the most positive score has the smallest key."""

    top: u64  # the position of the sign bit
    magnitude: u64  # the bits that a negative float has in reverse order
    flip: u64
    minus_zero: u64

    @classmethod
    def of(cls, dtype: np.dtype[Any], lower: bool) -> "Coding":
        dtype = _widened(dtype)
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
    """Plan buckets that divide a sorted sample of keys about evenly.

    Give the grid, the bucket of each of its cells, and the smallest key of each bucket.
    """
    cuts = sample[:: max(1, len(sample) // buckets)]
    span, distinct = int(cuts[-1] - cuts[0]), np.count_nonzero(cuts[1:] != cuts[:-1])
    for cell_bits in range(12, 21, 2):  # the smallest table that keeps most cuts apart
        shift = max(0, span.bit_length() - cell_bits)
        cells = cuts >> u64(shift)
        repeated = cells[1:] == cells[:-1]
        if 3 * np.count_nonzero(~repeated) >= 2 * distinct:
            break
    first, last = int(cells[0]), min(int(cells[-1]) + 1, ((2 << top) - 1) >> shift)
    # A cell that fills a bucket is kept apart from the next: it may well be a single score.
    starts = np.concatenate([cells, cells[1:][repeated & (cells[1:] < last)] + u64(1)])
    floors = np.sort(np.append(starts[starts > first] << u64(shift), np.array([0, 1 << top], u64)))
    floors = floors[np.append(True, floors[1:] != floors[:-1])]
    within = np.minimum(np.maximum(floors >> u64(shift), first), last)
    places = np.append(within - u64(first) + (floors >> u64(top)), u64(last - first + 2))
    widths = (places[1:] - places[:-1]).astype(np.intp)
    table = np.arange(len(floors), dtype=np.uint16).repeat(widths)
    return Grid(u64(shift), u64(first), u64(last)), table, floors
