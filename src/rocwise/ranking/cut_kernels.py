"""The compiled loops that assign rows to ranges of scores."""

import numpy as np
from numpy import uint64 as u64

from rocwise.ranking.compiler import kernel
from rocwise.results.arrays import Array, Ints

RUN = 256  # rows searched side by side, in a loop that has no branch and vectorizes


@kernel
def find_ranges(cuts: Array, score: Array, ranges: Ints) -> None:
    """Count the cuts at or below each score. There must be a cut."""
    depth = int(np.log2(len(cuts))) + 1
    tree = np.empty(1 << depth, cuts.dtype)  # node i has the children 2i and 2i + 1
    for level in range(depth):
        for i in range(1 << level):
            middle = (2 * i + 1 << depth - level - 1) - 1
            tree[(1 << level) + i] = cuts[min(middle, len(cuts) - 1)]
    for start in range(0, len(score), RUN):
        run, node = score[start : start + RUN], ranges[start : start + RUN]
        node[:] = 1
        for _ in range(depth):
            for i in range(len(run)):
                node[i] = node[i] * np.uint32(2) + np.uint32(tree[node[i]] <= run[i])
        for i in range(len(run)):
            node[i] = min(node[i] - len(tree), len(cuts))


@kernel
def deal(column: Array, ranges: Ints, starts: Ints, dealt: Array) -> None:
    """Copy each value to the next free place of its range."""
    cursors = starts.astype(np.uint64)
    for i in range(len(column)):
        place = cursors[ranges[i]]
        cursors[ranges[i]] = place + u64(1)
        dealt[place] = column[i]


@kernel
def count_classes(ranges: Ints, truth: Array, counts: Ints) -> None:
    """Count the rows of each range: ``counts[range]`` is the negatives, then the positives."""
    for i in range(len(ranges)):
        counts[ranges[i], u64(truth[i])] += 1


@kernel
def widen(ranges: Ints, score: Array, lowest: Array, highest: Array) -> None:
    """Make each range's lowest and highest score take in its rows."""
    for i in range(len(ranges)):
        place = ranges[i]
        if score[i] < lowest[place]:
            lowest[place] = score[i]
        if score[i] > highest[place]:
            highest[place] = score[i]
