"""The compiled loops of `wins`. Indexes are unsigned, as in `sort_kernels`."""

from numpy import int64 as i64
from numpy import uint64 as u64

from rocwise.ranking.compiler import inlined, kernel
from rocwise.results.arrays import Array, Bools

ZERO, ONE = u64(0), u64(1)
WINDOW = u64(8)  # scores compared at once, so that a merge has few branches to mispredict


@kernel
def separate(truth: Bools, score: Array, both: Array) -> u64:
    """Put the positives' scores first and the negatives' last, and count the positives."""
    front, back = ZERO, u64(len(score)) - ONE
    for row in range(u64(len(score))):
        both[front] = both[back] = score[row]  # the wrong one is overwritten later
        positive = u64(truth[row])
        front, back = front + positive, back + positive - ONE
    return front


@inlined
def _merge(few: Array, many: Array) -> i64:
    n, below, through, doubled = u64(len(many)), ZERO, ZERO, ZERO
    for score in few:
        passed = WINDOW
        while passed == WINDOW and below + WINDOW <= n:
            passed = ZERO
            for i in range(WINDOW):
                passed += u64(many[below + i] < score)
            below += passed
        while below < n and many[below] < score:
            below += ONE
        through = max(through, below)
        while through < n and many[through] == score:
            through += ONE
        doubled += below + through
    return i64(doubled)


@kernel
def count_merging(both: Array, m: int) -> i64:
    """Give the doubled wins of the first ``m`` scores over the rest. Each part is sorted."""
    n = len(both) - m
    if m <= n:
        return _merge(both[:m], both[m:])
    return 2 * m * n - _merge(both[m:], both[:m])
