"""Loops over columns of small whole numbers."""

from rocwise.ranking.compiler import kernel
from rocwise.results.arrays import Array, Bools, Ints


@kernel
def offsets(values: Ints, lowest: int, codes: Ints, seen: Bools) -> None:
    """Write how far each value lies above the lowest, and mark the distances that occur."""
    for row in range(len(values)):
        codes[row] = values[row] - lowest
    for row in range(len(values)):
        if not seen[codes[row]]:  # writing it again would take it from the other threads' caches
            seen[codes[row]] = True


@kernel
def add_up(first: Ints, second: Ints | None, weight: Array | None, table: Array) -> None:
    """Add each row's weight to the cell of its two codes."""
    for row in range(len(first)):
        column = 0 if second is None else second[row]
        table[first[row], column] += 1 if weight is None else weight[row]
