"""The compiled loops that fill a tally, from sorted items or by hashing, and map it onto rows."""

import numpy as np
from numpy import uint64 as u64

from rocwise.ranking.compiler import inlined, kernel
from rocwise.results.arrays import Array, Bools, Floats, Ints

ZERO, ONE = u64(0), u64(1)


@inlined
def _row(item: u64, low_bits: u64) -> u64:
    return (u64(item) & ((ONE << low_bits) - ONE)) >> ONE


@kernel
def fill(
    items: Array,
    bounds: Ints,
    low_bits: u64,
    pooled: bool,
    mass: Array | None,
    share: Floats | None,
    tp: Array,
    fp: Array,
    ends: Ints | None,
) -> int:
    """Tally some buckets on from ``tp[0]`` and ``fp[0]``, and give the number of entries.

    ``ends`` receives the place at which each entry ends. Without ``mass`` a row adds 1.
    """
    entries, above_tp, above_fp = ZERO, tp[0], fp[0]
    # Positive rows so far, at the end of the last score, and at the end of the one before it.
    seen, at_last, before_last = 0, 0, -1
    for b in range(len(bounds) - 1):
        stop = u64(bounds[b + 1])
        for place in range(u64(bounds[b]), stop):
            item = items[place]
            positive = np.int64(item & ONE)
            seen += positive
            if mass is None:
                above_tp += positive
                above_fp += 1 - positive
            else:
                amount = mass[_row(item, low_bits)]
                part = positive if share is None else share[_row(item, low_bits)]
                above_tp += amount * part
                above_fp += amount * (1 - part)
            if place + ONE == stop or u64(item ^ items[place + ONE]) >> low_bits:
                entries += u64((seen != before_last) | (not pooled))
                before_last, at_last = at_last, seen
                tp[entries], fp[entries] = above_tp, above_fp
                if ends is not None:
                    ends[entries] = place + ONE
    return entries


@kernel
def hand_out(items: Array, low_bits: u64, ends: Ints, values: Array, by_row: Array) -> None:
    """Give each row the value of its class and entry: ``values[class, entry]``."""
    start = ends[0]
    opens = np.zeros(ends[-1] - start + 1, np.uint8)
    for i in range(1, len(ends)):
        opens[u64(ends[i] - start)] = 1
    block, entry = items[start : ends[-1]], ZERO
    for i in range(len(block)):
        entry += opens[i]
        by_row[_row(block[i], low_bits)] = values[block[i] & ONE, entry]


@kernel
def count_distinct(
    bits: Array, truth: Bools, mass: Array | None, slot_bits: u64, found: Array, amounts: Array
) -> bool:
    """Add up each class at each distinct score in a hash table; give up once it is half full."""
    multiplier, shift, last = u64(0x9E3779B97F4A7C15), u64(64) - slot_bits, u64(len(found) - 1)
    # Any bits may be a score, so the first row's mark an empty slot, except in their own.
    empty, room = bits[0], len(found) // 2
    taken = (u64(empty) ^ u64(empty) >> u64(32)) * multiplier >> shift
    found[:] = empty
    for i in range(len(bits)):
        value = bits[i]
        slot = (u64(value) ^ u64(value) >> u64(32)) * multiplier >> shift
        while found[slot] != value:
            if found[slot] == empty and slot != taken:
                found[slot], room = value, room - 1
                if room == 0:
                    return False
            else:
                slot = (slot + ONE) & last
        amounts[slot + slot + u64(truth[i])] += 1 if mass is None else mass[i]
    return True
