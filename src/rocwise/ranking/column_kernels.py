"""Loops over many columns that lie end to end: column ``j`` is ``starts[j]:starts[j + 1]``."""

import numpy as np

from rocwise.ranking.compiler import inlined, kernel
from rocwise.results.arrays import Array, Floats, Ints

_MOVES_PER_CELL = 8


@kernel
def pack(bits: Ints, starts: Ints, mask: int, keys: Ints) -> None:
    """Make integers that sort as the floats do, with each cell's place in the ``mask`` bits."""
    for column in range(len(starts) - 1):
        own, packed = bits[starts[column] : starts[column + 1]], keys[starts[column] :]
        for place in range(len(own)):
            ordered = own[place] ^ ((own[place] >> 63) & 0x7FFFFFFFFFFFFFFF)
            packed[place] = (ordered & ~mask) | place


@kernel
def add_ranks(
    values: Floats, codes: Ints, starts: Ints, keys: Ints, mask: int, sizes: Ints, sums: Array
) -> bool:
    """Fill in the sums of `columns.sum_block`, given the keys of `pack` sorted in each column.

    Tell whether that worked: it does not if very many values differ only in their ``mask`` bits.
    """
    ordered, classes = np.empty(mask + 1), np.empty(mask + 1, np.uint32)
    zeros, tied = np.empty_like(sizes), np.zeros_like(sizes)
    n_rows = sizes.sum()
    for column in range(len(starts) - 1):
        first, totals = starts[column], sums[column]
        own, own_codes, own_keys = values[first:], codes[first:], keys[first : starts[column + 1]]
        n, negatives, rises, last = 0, 0, True, -np.inf
        for at in range(len(own_keys)):
            place = np.uint64(own_keys[at] & mask)
            value = own[place]
            if abs(value) > 0:
                ordered[np.uint64(n)], classes[np.uint64(n)] = value, own_codes[place]
                n, negatives = n + 1, negatives + (value < 0)
                rises, last = rises & (last <= value), value
        zeros[:] = 0
        if n < n_rows:
            zeros += sizes
            for at in range(len(own_keys)):
                zeros[own_codes[at]] -= own[at] != 0
        if not rises and not _finish_sorting(ordered, classes, n):
            return False
        _add_runs(ordered[:negatives], classes, 0, tied, totals)
        n_zeros = zeros.sum()
        for code in range(len(sizes)):
            _add(totals, code, negatives, n_zeros, zeros[code])
        _add_runs(ordered[negatives:n], classes[negatives:], negatives + n_zeros, tied, totals)
    return True


@inlined
def _finish_sorting(ordered: Floats, classes: Ints, n: int) -> bool:
    moves = _MOVES_PER_CELL * n
    for at in range(1, n):
        value, code, to = ordered[at], classes[at], at
        while to and ordered[to - 1] > value:
            ordered[to], classes[to] = ordered[to - 1], classes[to - 1]
            to -= 1
        ordered[to], classes[to] = value, code
        moves -= at - to
        if moves < 0:
            return False
    return True


@inlined
def _add_runs(ordered: Floats, classes: Ints, below: int, tied: Ints, totals: Array) -> None:
    start, n = 0, len(ordered)
    while start < n:
        end, value = start + 1, ordered[np.uint64(start)]
        while end < n and ordered[np.uint64(end)] == value:
            end += 1
        if end == start + 1:
            _add(totals, classes[np.uint64(start)], below + start, 1, 1)
        else:
            for at in range(start, end):
                tied[classes[np.uint64(at)]] += 1
            for at in range(start, end):
                code = classes[np.uint64(at)]
                if tied[code]:
                    _add(totals, code, below + start, end - start, tied[code])
                    tied[code] = 0
        start = end


@inlined
def _add(totals: Array, code: int, below: int, tied: int, own_tied: int) -> None:
    """Add the rows of one class in one run of ties, as `columns._terms` does."""
    own_rank = 2 * totals[code, 0] + own_tied
    wins = 2 * below + tied - own_rank
    weight = totals.dtype.type(own_tied)
    totals[code, 0] += weight
    totals[code, 1] += weight * wins
    totals[code, 2] += weight * wins * wins
    totals[code, 3] += weight * (2 * wins * own_rank + own_tied * (tied - own_tied))
    if tied > 1:
        totals[code, 4] += weight * (tied * tied - 1)
