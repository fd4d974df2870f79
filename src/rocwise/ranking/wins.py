"""Counting the pairs that positives win: from a tally, or sooner by sorting each class alone."""

from typing import Any

import numpy as np

from rocwise.ranking.jit_policy import IfCompiled, worth_compiling
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Bools


def worth_counting(rows: int) -> bool:
    """Tell whether kernels should count the wins, which NumPy does at three rows a step."""
    return worth_compiling(rows // 3, share=1 / 10)


def doubled_wins(truth: Bools, score: Array, compiled: bool) -> tuple[int, int, int]:
    """Give twice the pairs whose positive scores higher, plus the ties; and both class sizes."""
    if compiled and score.itemsize in (4, 8) and worth_counting(len(score)):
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


def doubled_area(tp: Array, fp: Array) -> Any:
    """Give the doubled wins from the points of a tally, or of each replicate in a batch."""
    # No steps are counted here, since the bootstrap has counted them.
    if tp.ndim == 2 and tp.dtype == fp.dtype == np.int64 and worth_compiling(0, share=0):
        with IfCompiled():
            from rocwise.ranking.draw_kernels import trapezoids

            trapezoids(tp, fp, doubled := np.empty(len(tp), np.int64))
            return doubled
    return dot(fp[..., 1:] - fp[..., :-1], tp[..., 1:] + tp[..., :-1])


def _count_searching(few: Array, many: Array) -> int:
    below = many.searchsorted(few)
    if np.count_nonzero(many.take(below, mode="clip") == few):
        return int(np.add.reduce(below)) + int(np.add.reduce(many.searchsorted(few, "right")))
    return 2 * int(np.add.reduce(below))
