"""Loops that count the rows of a column into the sorted rows of one class."""

import numpy as np

from rocwise.ranking.compiler import inlined, kernel
from rocwise.results.arrays import Bools, Floats, Ints

_BATCH = 512  # rows whose buckets are worked out together, in vector instructions
_SLACK = 3  # places after the sorted values, which a search may look at


@kernel
def gather_members(values: Floats, members: Bools, n: int) -> Floats:
    """Give the ``n`` marked values, followed by `_SLACK` infinities."""
    found, at = np.empty(n + _SLACK), np.uint64(0)
    for row in range(len(values)):
        found[at] = values[row]
        at += np.uint64(members[row])
    for place in range(n, n + _SLACK):
        found[place] = np.inf
    return found


@kernel
def count_below(values: Floats, ordered: Floats, codes: Ints | None, totals: Ints) -> None:
    """Add up, by each row's code, twice the ``ordered`` values below it plus those equal to it.

    Buckets of equal width, in the values or else in their bits (much like their logarithms), lead
    to within a step or two of a row's place. Where they do not, a bisection finishes.
    """
    n = len(ordered) - _SLACK
    bits, ends = ordered.view(np.int64), (n // 500, n // 4, n - 1 - n // 4, n - 1 - n // 500)
    low, high = ordered[ends[0]], ordered[ends[3]]
    # A scale suits if the middle half takes much of its range. The other rows tend to lie lower,
    # where the bits have more buckets.
    plain = (ordered[ends[2]] - ordered[ends[1]]) / (high - low)
    of_bits = (bits[ends[2]] - bits[ends[1]]) / (bits[ends[3]] - bits[ends[0]])
    by_bits = low > 0 and not plain > 2 * of_bits
    if by_bits:
        low, high = float(bits[ends[0]]), float(bits[ends[3]])
    top = max(3 * n, min(16 * n, 1 << 14))
    scale = top / (high - low)
    if not 0 < scale < np.inf:
        low, scale = 0.0, 1.0
    first, buckets = np.zeros(top + 2, np.uint32), np.empty(_BATCH, np.uint32)
    for start in range(0, n, _BATCH):
        batch = ordered[start : min(start + _BATCH, n)]
        _find_buckets(batch, by_bits, low, scale, top, buckets)
        for row in range(len(batch)):
            first[buckets[row] + np.uint32(1)] += 1
    running = np.uint32(0)
    for bucket in range(top + 2):
        running += first[bucket]
        first[bucket] = running
    tied = np.zeros(n + 2, np.uint32)  # one place on, so that a row with no tie can read the first
    for at in range(n - 1, -1, -1):
        tied[at + 1] = 1 + (tied[at + 2] if ordered[at] == ordered[at + 1] else 0)
    total, one, two = np.uint64(0), np.uint64(1), np.uint64(2)
    for start in range(0, len(values), _BATCH):
        batch = values[start : start + _BATCH]
        _find_buckets(batch, by_bits, low, scale, top, buckets)
        for row in range(len(batch)):
            buckets[row] = first[buckets[row]]
        for row in range(len(batch)):  # with no branch, so that many rows wait for memory at once
            value, place = batch[row], np.uint64(buckets[row])
            buckets[row] += (
                np.uint32(ordered[place] < value)
                + np.uint32(ordered[place + one] < value)
                + np.uint32(ordered[place + two] < value)
            )
        for row in range(len(batch)):
            value, place = batch[row], np.uint64(buckets[row])
            if ordered[place] < value:
                place = np.uint64(_bisect(ordered, value, np.int64(place), n))
            count = two * place + tied[(place + one) * np.uint64(ordered[place] == value)]
            if codes is None:
                total += count
            else:
                totals[np.uint64(codes[start + row])] += np.int64(count)
    totals[0] += np.int64(total)


@inlined
def _find_buckets(
    values: Floats, by_bits: bool, low: float, scale: float, top: int, buckets: Ints
) -> None:
    if by_bits:
        bits = values.view(np.int64)
        for row in range(len(values)):
            buckets[row] = np.int32(min(max((bits[row] - low) * scale, 0.0), float(top)))
    else:
        for row in range(len(values)):
            buckets[row] = np.int32(min(max((values[row] - low) * scale, 0.0), float(top)))


@inlined
def _bisect(ordered: Floats, value: float, below: int, n: int) -> int:
    """Give the first place that is not below a value, in doubling steps from one that is."""
    step = 2
    while below + step < n and ordered[below + step] < value:
        below, step = below + step, 2 * step
    while step > 1:
        step //= 2
        below += step * (ordered[min(below + step, n)] < value)
    return below + 1
