"""Loops that gather the scores of each group and class, and count the pairs of small groups.

Segment ``2 * g`` holds the negatives of group ``g``, and the next one its positives.
"""

import numpy as np

from rocwise.ranking.compiler import kernel
from rocwise.results.arrays import Array, Bools, Floats, Ints

_PAIRS_PER_ROW = 400  # beyond this, sorting a group is quicker than trying its pairs


@kernel
def count_segments(codes: Ints, truth: Bools, counts: Ints) -> None:
    for row in range(len(codes)):
        counts[np.uint64(2 * codes[row] + truth[row])] += 1


@kernel
def scatter(codes: Ints, truth: Bools, score: Array, cursors: Ints, gathered: Array) -> None:
    for row in range(len(codes)):
        segment = np.uint64(2 * codes[row] + truth[row])
        gathered[np.uint64(cursors[segment])] = score[row]
        cursors[segment] += 1


@kernel
def count_wins(gathered: Array, bounds: Ints, wins: Floats) -> None:
    """Count the pairs that each group's positives win, a tie as half; -1 marks a large group."""
    for group in range(len(wins)):
        negatives = gathered[bounds[2 * group] : bounds[2 * group + 1]]
        positives = gathered[bounds[2 * group + 1] : bounds[2 * group + 2]]
        m, n = len(positives), len(negatives)
        if m * n > _PAIRS_PER_ROW * (m + n):
            wins[group] = -1
            continue
        few, many = (positives, negatives) if m < n else (negatives, positives)
        doubled = 0
        for score in few:
            for other in range(len(many)):
                doubled += (score > many[other]) + (score >= many[other])
        wins[group] = doubled / 2 if m < n else m * n - doubled / 2
