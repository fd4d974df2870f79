"""Counting the pairs that positives win, with no tally: each class is sorted alone."""

import numpy as np

from rocwise.ranking.jit_policy import IfCompiled, worth_compiling
from rocwise.results.arrays import Array, Bools

ROWS_PER_STEP = 3  # NumPy counts the wins of that many rows in the time that it ranks one
_SHARE = 1 / 100  # see `worth_compiling`


def doubled_wins(truth: Bools, score: Array, compiled: bool) -> tuple[int, int, int]:
    """Give twice the pairs whose positive scores higher, plus the ties; and both class sizes."""
    steps = len(score) // ROWS_PER_STEP
    if compiled and score.itemsize in (4, 8) and worth_compiling(steps, _SHARE):
        with IfCompiled():
            import rocwise.ranking.win_kernels as kernels

            both = np.empty_like(score)
            m = kernels.separate(truth, score, both)
            both[:m].sort()
            both[m:].sort()
            return kernels.count_merging(both, m), m, len(score) - m
    positives, negatives = score.compress(truth), score.compress(~truth)
    positives.sort()
    negatives.sort()
    m, n = len(positives), len(negatives)
    if m <= n:
        return _count_searching(positives, negatives), m, n
    return 2 * m * n - _count_searching(negatives, positives), m, n


def _count_searching(few: Array, many: Array) -> int:
    below = many.searchsorted(few)
    if np.count_nonzero(many.take(below, mode="clip") == few):
        return int(np.add.reduce(below)) + int(np.add.reduce(many.searchsorted(few, "right")))
    return 2 * int(np.add.reduce(below))
