"""Counting the rows that have each pair of codes."""

import numpy as np

from rocwise.results.arrays import Array, Ints


def crosstab(first: Ints, second: Ints, k: int, mass: Array | None = None) -> Array:
    """Give the ``k`` by ``k`` table of two arrays of codes below ``k``.

    It is int64 unless ``mass``, what each row adds, is of floats.
    """
    cell = np.multiply(first, k, dtype=np.intp, casting="unsafe")
    np.add(cell, second, out=cell, casting="unsafe")
    table = np.bincount(cell, mass, k * k).reshape(k, k)
    return table if mass is None or mass.dtype.kind == "f" else table.astype(np.int64)
