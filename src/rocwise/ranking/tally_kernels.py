"""The compiled loops that fill a tally, from sorted items or by hashing, and map it onto rows."""

from typing import Any

import numpy as np
from numpy import uint64 as u64

from rocwise.ranking.compiler import inlined, kernel
from rocwise.results.arrays import Array, Bools, Floats, Ints

ZERO, ONE = u64(0), u64(1)


@inlined
def _row(item: u64, low_bits: u64) -> u64:
    return (u64(item) & ((ONE << low_bits) - ONE)) >> ONE


@inlined
def _added(item: u64, place: u64, weight: Array | None, soft: Floats | None) -> tuple[Any, Any]:
    """Give what an item adds to the positives and to the negatives."""
    part = np.int64(item & ONE) if soft is None else soft[place]
    if weight is None:
        return part, 1 - part
    return weight[place] * part, weight[place] * (1 - part)


@inlined
def _fetch(items: Array, low_bits: u64, by_row: Array, by_place: Array) -> None:
    # A loop that does nothing else has the most loads from memory under way at once.
    for place in range(len(items)):
        by_place[place] = by_row[_row(items[place], low_bits)]


@kernel
def gather(
    items: Array,
    low_bits: u64,
    row_weight: Array | None,
    row_soft: Floats | None,
    weight: Any,
    soft: Any,
) -> tuple[Any, Any]:
    """Bring weights and soft labels into the items' order, and add up each class like `fill`."""
    if row_weight is not None:
        _fetch(items, low_bits, row_weight, weight)
    if row_soft is not None:
        _fetch(items, low_bits, row_soft, soft)
    tp = fp = 0
    for place in range(u64(len(items))):
        pos, neg = _added(items[place], place, weight, soft)
        tp, fp = tp + pos, fp + neg
    return tp, fp


@inlined
def _closes(items: Array, bounds: Ints, low_bits: u64, pooled: bool) -> Array:
    """Mark the last item of each entry. Only negatives that tie with nothing are pooled."""
    n, low = len(items), items.dtype.type((ONE << low_bits) - ONE)
    differs = np.ones(n + 1, np.uint8)
    for i in range(n - 1):
        differs[i + 1] = (items[i] ^ items[i + 1]) > low
    for bound in bounds:
        differs[bound - bounds[0]] = 1
    if pooled:
        alone = np.zeros(n + 1, np.uint8)
        for i in range(n):
            alone[i] = differs[i] & differs[i + 1] & ~np.uint8(items[i])
        for i in range(n):
            differs[i + 1] &= ~(alone[i] & alone[i + 1])
    return differs[1:]


@kernel
def fill(
    items: Array,
    bounds: Ints,
    low_bits: u64,
    pooled: bool,
    weight: Array | None,
    soft: Floats | None,
    tp: Array,
    fp: Array,
    ends: Ints | None,
) -> u64:
    """Tally some buckets on from ``tp[0]`` and ``fp[0]``, and give the number of points.

    ``weight`` and ``soft`` are in the order of the items. ``ends`` receives the place at which
    each entry ends.
    """
    first = u64(bounds[0])
    block = items[bounds[0] : bounds[-1]]
    closes = _closes(block, bounds, low_bits, pooled)
    point, top_tp, top_fp, sum_tp, sum_fp = ONE, tp[0], fp[0], 0, 0
    for i in range(u64(len(block))):
        pos, neg = _added(block[i], first + i, weight, soft)
        sum_tp, sum_fp = sum_tp + pos, sum_fp + neg
        tp[point], fp[point] = top_tp + sum_tp, top_fp + sum_fp
        if ends is not None:
            ends[point] = first + i + ONE
        point += closes[i]
    return point


@kernel
def scatter_to_rows(items: Array, low_bits: u64, ends: Ints, values: Array, by_row: Array) -> None:
    """Give each row the value of its class and entry: ``values[class, entry]``."""
    start = ends[0]
    opens = np.zeros(ends[-1] - start + 1, np.uint8)
    for i in range(1, len(ends)):
        opens[u64(ends[i] - start)] = 1
    block, entry = items[start : ends[-1]], ZERO
    for i in range(u64(len(block))):
        entry += opens[i]
        by_row[_row(block[i], low_bits)] = values[block[i] & ONE, entry]


@kernel
def count_distinct(
    bits: Array, truth: Bools, weight: Array | None, slot_bits: u64, found: Array, amounts: Array
) -> bool:
    """Add up each class at each distinct score in a hash table; give up once it is half full."""
    multiplier, shift, last = u64(0x9E3779B97F4A7C15), u64(64) - slot_bits, u64(len(found) - 1)
    # Any bits may be a score, so the first row's mark an empty slot, except in their own.
    empty, capacity = bits[0], len(found) // 2
    taken = (u64(empty) ^ u64(empty) >> u64(32)) * multiplier >> shift
    found[:] = empty
    for i in range(len(bits)):
        value = bits[i]
        slot = (u64(value) ^ u64(value) >> u64(32)) * multiplier >> shift
        while found[slot] != value:
            if found[slot] == empty and slot != taken:
                found[slot], capacity = value, capacity - 1
                if capacity == 0:
                    return False
            else:
                slot = (slot + ONE) & last
        amounts[slot + slot + u64(truth[i])] += 1 if weight is None else weight[i]
    return True
