"""The compiled loops of a bootstrap. They give the same digits as the NumPy lines they replace."""

import numpy as np
from numpy import uint64 as u64

from rocwise.ranking.compiler import kernel
from rocwise.results.arrays import Array, Ints


@kernel
def count_draws(state: Array, cell_of_unit: Ints, first_cell: int, drawn: Array) -> None:
    """Let each 32 random bits choose a unit, and count the units chosen from each cell.

    The bits are those of NumPy's SFC64 (Doty-Humphrey, PractRand), whose ``state`` moves on.
    Made here, they cost almost nothing: the processor is waiting for the counts anyway.
    """
    units, half = u64(len(cell_of_unit)), u64(32)
    a, b, c, counter = state[0], state[1], state[2], state[3]
    for replicate in range(len(drawn)):
        counts = drawn[replicate, first_cell:]
        for left in range(len(cell_of_unit), 0, -2):
            word = a + b + counter
            a, b = b ^ (b >> u64(11)), c + (c << u64(3))
            c, counter = (c << u64(24) | c >> u64(40)) + word, counter + u64(1)
            counts[cell_of_unit[(word & u64(0xFFFFFFFF)) * units >> half]] += 1
            if left > 1:
                counts[cell_of_unit[(word >> half) * units >> half]] += 1
    state[0], state[1], state[2], state[3] = a, b, c, counter


@kernel
def accumulate(drawn: Array, cell: Ints, amount: Array | None, edges: Ints, totals: Array) -> None:
    """Give each replicate's running total of the drawn cells, at the edges."""
    running = np.zeros(len(cell) + 1, totals.dtype)
    for replicate in range(len(drawn)):
        counts, own, total = drawn[replicate], totals[replicate], running[0]
        for i in range(len(cell)):
            total += counts[cell[i]] if amount is None else counts[cell[i]] * amount[i]
            running[i + 1] = total
        for i in range(len(edges)):
            own[i] = running[edges[i]]


@kernel
def trapezoids(tp: Ints, fp: Ints, doubled: Ints) -> None:
    """Give twice the area under each replicate's curve of whole counts."""
    for replicate in range(len(tp)):
        up, along, total = tp[replicate], fp[replicate], 0
        for i in range(len(up) - 1):
            total += (along[i + 1] - along[i]) * (up[i + 1] + up[i])
        doubled[replicate] = total
