"""The compiled loops that deal rows out to ranges of scores."""

import numpy as np
from numpy import uint64 as u64

from rocwise.ranking.compiler import kernel
from rocwise.results.arrays import Array, Ints

RUN = 256  # rows searched side by side, so that none waits for its own last step


@kernel
def find_ranges(cuts: Array, score: Array, ranges: Ints) -> None:
    """Count the cuts at or below each score. There must be a cut."""
    for start in range(0, len(score), RUN):
        run, found = score[start : start + RUN], ranges[start : start + RUN]
        found[:] = 0
        length = u64(len(cuts))
        while length > u64(1):
            half = length >> u64(1)
            for i in range(len(run)):
                found[i] += half * u64(cuts[found[i] + half] <= run[i])
            length -= half
        for i in range(len(run)):
            found[i] += np.uint32(cuts[found[i]] <= run[i])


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
