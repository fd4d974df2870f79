"""Numbering whole numbers from zero, and counting the rows that have each code or pair of codes."""

from typing import Any

import numpy as np

from rocwise.ranking.jit_policy import IfCompiled, worth_compiling
from rocwise.ranking.threads import PIECE, each, spans
from rocwise.results.arrays import Array, Ints

_ROWS_PER_STEP = 8  # counting a row is that much quicker than ranking it


def extremes(values: Array) -> tuple[Any, Any]:
    """Give the lowest and the highest of some values."""
    ends = each(lambda piece: (values[piece].min(), values[piece].max()), spans(len(values), PIECE))
    return min(low for low, _ in ends), max(high for _, high in ends)


def dense_codes(values: Ints) -> tuple[Ints, tuple[int, ...]] | None:
    """Give codes for integers and the rising values behind them, unless they are sparse."""
    lowest, highest = extremes(values)
    width = int(highest) - int(lowest) + 1
    if width > len(values):
        return None
    codes, seen = np.empty(len(values), np.min_scalar_type(-width)), np.zeros(width, bool)
    _write_offsets(values, lowest, codes, seen)
    if seen.all():
        return codes, tuple(range(lowest, int(lowest) + width))
    found = tuple(int(lowest) + offset for offset in np.flatnonzero(seen).tolist())
    return (seen.cumsum() - 1).astype(codes.dtype).take(codes), found


def _write_offsets(values: Ints, lowest: Any, codes: Ints, seen: Array) -> None:
    if values.dtype.isnative and worth_compiling(len(values) // _ROWS_PER_STEP):
        with IfCompiled():
            from rocwise.ranking.code_kernels import offsets

            pieces = spans(len(values), PIECE)
            each(lambda piece: offsets(values[piece], lowest, codes[piece], seen), pieces)
            return
    codes[:] = (values - lowest).view(f"u{values.itemsize}")
    seen[codes] = True


def crosstab(first: Ints, second: Ints, k: int, weight: Array | None = None) -> Array:
    """Give the ``k`` by ``k`` table of two arrays of codes below ``k``.

    It is int64 unless ``weight``, what each row adds, is of floats.
    """
    return _table(first, second, (k, k), weight)


def totals(codes: Ints, k: int, weight: Array | None = None) -> Array:
    """Give the same for one array of codes."""
    return _table(codes, None, (k, 1), weight)[:, 0]


def count_distinct(codes: Ints) -> int:
    """Count the different values. ``np.unique`` would hash them, which is slow for many.

    >>> count_distinct(np.array([7, 2, 7])), count_distinct(np.array([], int))
    (2, 0)
    """
    ordered = np.sort(codes)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(codes))


def _table(first: Ints, second: Ints | None, shape: tuple[int, int], weight: Array | None) -> Array:
    dtype = float if weight is not None and weight.dtype.kind == "f" else np.int64
    weight = None if weight is None else weight.astype(dtype, copy=False)
    compiled = worth_compiling(len(first) // _ROWS_PER_STEP)

    def count(piece: slice) -> Array:
        columns, amounts = (None if array is None else array[piece] for array in (second, weight))
        table = np.zeros(shape, dtype)
        if compiled:
            with IfCompiled():
                from rocwise.ranking.code_kernels import add_up

                add_up(first[piece], columns, amounts, table)
                return table
        cell = first[piece].astype(np.intp) * shape[1]
        cell += 0 if columns is None else columns.astype(np.intp)
        np.add.at(table.ravel(), cell, 1 if amounts is None else amounts)
        return table

    pieces = spans(max(len(first), 1), max(PIECE, 8 * shape[0] * shape[1]))
    return np.sum(each(count, pieces), axis=0)
