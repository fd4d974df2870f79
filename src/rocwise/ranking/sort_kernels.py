"""The compiled loops of the bucket sort; `buckets` explains the plan that they carry out.

Indexes are unsigned where it matters: numba tests every signed one for being negative. Mixing
signed and unsigned 64-bit integers gives floats, hence the many casts.
"""

import numpy as np
from numpy import uint64 as u64

from rocwise.ranking.compiler import below_in_eight, inlined, kernel, prefetch
from rocwise.ranking.keys import Coding, Grid
from rocwise.results.arrays import Array, Bools, Ints

ZERO, ONE, TWO, EIGHT = u64(0), u64(1), u64(2), u64(8)
RUN = 1024  # rows classified at a time, in a loop that vectorizes
CROWDED = 24  # a slot with more items is sorted again; fewer are left to insertion
MOST_SLOT_BITS = 16
AHEAD = u64(16)  # items; the processor cannot follow thousands of cursors by itself


@inlined
def _key(bits: u64, coding: Coding) -> u64:
    bits = ZERO if bits == coding.minus_zero else u64(bits)
    return bits ^ ((ZERO - (bits >> coding.top)) & coding.magnitude) ^ coding.flip


@inlined
def _classify(bits: Array, coding: Coding, grid: Grid, keys: Array, cells: Array) -> None:
    for i in range(len(bits)):
        key = _key(bits[i], coding)
        keys[i] = key
        cell = min(max(key >> grid.shift, grid.first), grid.last) - grid.first
        cells[i] = cell + (key >> coding.top)


@inlined
def _item(key: u64, row: int, positive: bool, floor: u64, drop: u64, low_bits: u64) -> u64:
    return ((key - floor) >> drop) << low_bits | u64(row) << ONE | u64(positive)


@inlined
def _part(bucket: int, positive: bool) -> u64:
    """Number the parts of the buckets: each has its negatives, and then its positives."""
    return TWO * u64(bucket) + u64(positive)


@kernel
def count_buckets(
    bits: Array, truth: Bools, coding: Coding, grid: Grid, table: Array, counts: Array
) -> None:
    """Count the rows that fall into each part of each bucket."""
    keys, cells = np.empty(RUN, np.uint64), np.empty(RUN, np.uint32)
    for start in range(0, len(bits), RUN):
        run, positive = bits[start : start + RUN], truth[start : start + RUN]
        _classify(run, coding, grid, keys, cells)
        for i in range(len(run)):
            counts[_part(table[cells[i]], positive[i])] += ONE


@kernel
def scatter(
    bits: Array,
    truth: Bools,
    first_row: int,
    coding: Coding,
    grid: Grid,
    table: Array,
    floors: Array,
    drops: Array,
    low_bits: u64,
    cursors: Array,
    items: Array,
) -> None:
    """Write each row's item at the cursor of its part of its bucket."""
    keys, cells = np.empty(RUN, np.uint64), np.empty(RUN, np.uint32)
    for start in range(0, len(bits), RUN):
        run, positive = bits[start : start + RUN], truth[start : start + RUN]
        _classify(run, coding, grid, keys, cells)
        if low_bits == ONE:
            for i in range(len(run)):
                keys[i] = keys[i] << ONE | u64(positive[i])
        else:
            for i in range(len(run)):
                b, row = table[cells[i]], first_row + start + i
                keys[i] = _item(keys[i], row, positive[i], floors[b], drops[b], low_bits)
        for i in range(len(run)):
            item = keys[i]
            part = _part(table[cells[i]], item & ONE)
            place = cursors[part]
            cursors[part], items[place] = place + ONE, item
            prefetch(items, place + AHEAD)


@kernel
def find_floors(bits: Array, coding: Coding, floors: Array, bounds: Ints) -> None:
    """Find where each bucket starts, supposing that the keys are in order."""
    for bucket in range(len(floors)):
        low, high = bounds[bucket - 1] if bucket else 0, len(bits)
        while low < high:
            middle = (low + high) // 2
            if _key(bits[middle], coding) < floors[bucket]:
                low = middle + 1
            else:
                high = middle
        bounds[bucket] = low


@kernel
def pack_in_order(
    bits: Array,
    truth: Bools,
    backwards: bool,
    coding: Coding,
    floors: Array,
    drops: Array,
    low_bits: u64,
    bounds: Ints,
    items: Array,
) -> bool:
    """Write the items of some buckets where their rows stand, and tell if those were in order."""
    last = len(bits) - 1
    before = max(bounds[0] - 1, 0)
    previous = _key(bits[last - before if backwards else before], coding)
    in_order = True
    for b in range(len(bounds) - 1):
        for place in range(u64(bounds[b]), u64(bounds[b + 1])):
            row = u64(last) - place if backwards else place
            key = _key(bits[row], coding)
            in_order &= previous <= key
            previous = key
            if low_bits == ONE:
                items[place] = key << ONE | u64(truth[row])
            else:
                items[place] = _item(key, row, truth[row], floors[b], drops[b], low_bits)
    return in_order


@inlined
def _bit_length(value: u64) -> int:
    length = 0
    for step in (32, 16, 8, 4, 2, 1):
        if value >> u64(step):
            value >>= u64(step)
            length += step
    return length + (1 if value else 0)


@inlined
def _exchange_pairs(items: Array) -> None:
    for i in range(len(items) // 2):
        a, b = items[2 * i], items[2 * i + 1]
        items[2 * i], items[2 * i + 1] = min(a, b), max(a, b)


@inlined
def _insertion_sort(items: Array) -> None:
    for i in range(ONE, u64(len(items))):
        item = items[i]
        if item < items[i - ONE]:
            place = u64(i)
            while place > ZERO and item < items[place - ONE]:
                items[place] = items[place - ONE]
                place -= ONE
            items[place] = item


@inlined
def _ends(items: Array) -> tuple[u64, u64]:
    lowest = highest = items[0]
    for i in range(len(items)):
        lowest, highest = min(lowest, items[i]), max(highest, items[i])
    return lowest, highest


@inlined
def _spread(items: Array, low_bits: u64, spare: Array, ends: Array, slots: Array) -> int:
    """Counting-sort by the leading bits that differ. Give the slots used if any is crowded."""
    n = len(items)
    lowest, highest = _ends(items)
    if u64(lowest ^ highest) >> low_bits == ZERO:
        return 0
    span = u64(highest - lowest)
    shift = u64(max(0, _bit_length(span) - min(_bit_length(u64(n)), MOST_SLOT_BITS)))
    used = int(np.int64(span >> shift)) + 1
    ends[:used] = 0
    for i in range(n):
        slots[i] = u64(items[i] - lowest) >> shift
    for i in range(n):
        ends[slots[i]] += np.uint32(1)
    fullest = total = np.uint32(0)
    for slot in range(used):
        fullest = max(fullest, ends[slot])
    for slot in range(used):
        count = ends[slot]
        ends[slot] = total
        total = np.uint32(total + count)
    for i in range(n):
        place = ends[slots[i]]
        ends[slots[i]] = place + np.uint32(1)
        spare[place] = items[i]
    for i in range(n):
        items[i] = spare[i]
    return used if fullest > CROWDED and shift > ZERO else -1


@kernel
def sort_buckets(items: Array, bounds: Ints, low_bits: u64) -> None:
    """Sort each bucket in place. Items that differ only in their low bits may stay unordered."""
    largest = 0
    for b in range(len(bounds) - 1):
        bucket = items[bounds[b] : bounds[b + 1]]
        if len(bucket) > max(largest, 1 << MOST_SLOT_BITS):  # if it is one score, it needs no room
            lowest, highest = _ends(bucket)
            if u64(lowest ^ highest) >> low_bits == ZERO:
                continue
        largest = max(largest, len(bucket))
    spare, slots = np.empty(largest, items.dtype), np.empty(largest, np.uint16)
    ends = np.empty(1 << MOST_SLOT_BITS, np.uint32)
    pending = np.empty((largest // CROWDED + 1, 2), np.int64)
    for b in range(len(bounds) - 1):
        pending[0, 0], pending[0, 1] = bounds[b], bounds[b + 1]
        depth = 1
        while depth:
            depth -= 1
            start = pending[depth, 0]
            part = items[start : pending[depth, 1]]
            used = _spread(part, low_bits, spare, ends, slots) if len(part) > CROWDED else -1
            if used < 0:
                # Exchanges have no branch to mispredict, and leave insertion little to do.
                for _ in range(3):
                    _exchange_pairs(part)
                    _exchange_pairs(part[1:])
                _insertion_sort(part)
            done = begin = 0
            for slot in range(used):
                end = int(np.int64(ends[slot]))
                if end - begin > CROWDED:
                    _insertion_sort(part[done:begin])
                    pending[depth, 0], pending[depth, 1] = start + begin, start + end
                    depth, done = depth + 1, end
                begin = end
            _insertion_sort(part[done:begin])


@kernel
def hides_differences(
    items: Array, bits: Array, coding: Coding, bounds: Ints, low_bits: u64, found: Bools
) -> None:
    """Mark the buckets in which neighbours share their shortened key but not their whole one."""
    row_mask = (ONE << low_bits) - ONE
    for b in range(len(bounds) - 1):
        for i in range(u64(bounds[b] + 1), u64(bounds[b + 1])):
            this, before = items[i], items[i - ONE]
            if (this ^ before) >> low_bits == ZERO:
                one, other = bits[(this & row_mask) >> ONE], bits[(before & row_mask) >> ONE]
                if one != other and _key(one, coding) != _key(other, coding):
                    found[b] = True


@inlined
def _wins_in_order(items: Array) -> u64:
    """Give the doubled wins within sorted items."""
    doubled = above = tied_positives = tied_negatives = ZERO
    for i in range(len(items)):
        if i and u64(items[i] ^ items[i - 1]) > ONE:
            doubled += tied_negatives * (above + above + tied_positives)
            above, tied_positives, tied_negatives = above + tied_positives, ZERO, ZERO
        tied_positives += u64(items[i]) & ONE
        tied_negatives += ~u64(items[i]) & ONE
    return doubled + tied_negatives * (above + above + tied_positives)


@inlined
def _find_slots(items: Array, lowest: u64, highest: u64, shift: u64, slots: Array) -> None:
    for i in range(len(items)):
        slots[i] = (min(max(u64(items[i]) >> ONE, lowest), highest) - lowest) >> shift


@inlined
def _wins_by_slot(
    negatives: Array, positives: Array, slotted: Array, starts: Array, slots: Array
) -> int:
    """Give the doubled wins of unsorted items, or -1 if the slots are crowded.

    Only the positives are put into slots. A negative loses to those of earlier slots, and is
    compared with the few in its own.
    """
    m, doubled = u64(len(positives)), ZERO
    first, last = _ends(positives)
    lowest, highest = u64(first) >> ONE, u64(last) >> ONE
    if lowest == highest:
        for i in range(len(negatives)):
            key = u64(negatives[i]) >> ONE
            doubled += u64(lowest < key) + u64(lowest <= key)
        return int(np.int64(m * doubled))
    if max(len(positives), len(negatives)) >> MOST_SLOT_BITS:
        return -1
    shift = u64(max(0, _bit_length(highest - lowest) - _bit_length(m)))
    used = ((highest - lowest) >> shift) + ONE
    starts[: used + ONE] = 0
    _find_slots(positives, lowest, highest, shift, slots)
    for i in range(m):
        starts[slots[i]] += np.uint16(1)
    fullest = total = np.uint16(0)
    for slot in range(used):
        fullest = max(fullest, starts[slot])
    if fullest > CROWDED + CROWDED:
        return -1
    for slot in range(used + ONE):
        total = np.uint16(total + starts[slot])
        starts[slot] = total
    for i in range(m):
        slot = slots[i]
        place = u64(starts[slot]) - ONE
        starts[slot], slotted[place] = place, u64(positives[i]) >> ONE
    slotted[m : m + EIGHT] = ~ZERO  # which beat nobody
    _find_slots(negatives, lowest, highest, shift, slots)
    for i in range(len(negatives)):
        key, place = u64(negatives[i]) >> ONE, u64(starts[slots[i]])
        doubled += place + place
        doubled += below_in_eight(slotted, place, key) + below_in_eight(slotted, place, key + ONE)
    for i in range(len(negatives) if fullest > EIGHT else 0):
        key, own = u64(negatives[i]) >> ONE, u64(slots[i])
        for other in range(u64(starts[own]) + EIGHT, u64(starts[own + ONE])):
            doubled += u64(slotted[other] < key) + u64(slotted[other] <= key)
    return int(np.int64(doubled))


@kernel
def count_wins(items: Array, parts: Ints) -> int:
    """Give the doubled wins within each of some buckets of items without rows, added up.

    ``parts`` holds the bounds of each bucket's negatives and of its positives.
    """
    room = (1 << MOST_SLOT_BITS) + 8
    slotted = np.empty(room, np.uint64)
    starts, slots = np.empty(room, np.uint16), np.empty(room, np.uint16)
    doubled = 0
    for part in range(0, len(parts) - 1, 2):
        start, middle, end = parts[part], parts[part + 1], parts[part + 2]
        if start < middle < end:
            within = _wins_by_slot(items[start:middle], items[middle:end], slotted, starts, slots)
            if within < 0:
                sort_buckets(items, np.array([start, end]), ONE)
                within = int(np.int64(_wins_in_order(items[start:end])))
            doubled += within
    return doubled
