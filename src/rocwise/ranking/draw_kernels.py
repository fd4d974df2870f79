"""The compiled loops of a bootstrap. They give the same digits as the NumPy lines they replace."""

import numpy as np
from numpy import uint64 as u64

from rocwise.ranking.compiler import kernel
from rocwise.results.arrays import Array, Ints


@kernel
def count_draws(bits: Array, cell_of_unit: Ints, drawn: Array) -> None:
    """Let each 32 random bits choose a unit, and count the units chosen from each cell."""
    units = u64(len(cell_of_unit))
    for replicate in range(len(bits)):
        own, counts = bits[replicate], drawn[replicate]
        for i in range(units):
            counts[cell_of_unit[u64(own[i]) * units >> u64(32)]] += 1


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
