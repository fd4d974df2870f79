"""Rank sums of many columns at once. One ranking of a column serves every class.

A tie is half a win, so ranks and wins are doubled, which makes them whole numbers.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rocwise.i18n import N_
from rocwise.ranking.jit_policy import IfCompiled, worth_compiling
from rocwise.ranking.progress import each_with_progress
from rocwise.ranking.threads import each, spans
from rocwise.results.arrays import Array, Bools, Floats, Ints

_CELLS = 1 << 16  # in a block of columns, which stays in the cache
_BANDS, _BANDED_CELLS = 4, 1 << 20  # a CSR matrix with so many is turned in so many parts
_CACHE_LINE = 8  # float64 cells
_MOST_EXACT_ROWS = 2_000_000  # whose cube is an int64


class RankSums(NamedTuple):
    """What each class (down) has in each column (across), on the rows that have a value there.

    ``size`` and ``rest`` count the rows of the class and the others, and ``wins`` is the doubled
    number of pairs that the class wins. ``own_scatter`` and ``rest_scatter`` are the sums of
    squares, about their mean, of the doubled wins of each row. ``ties`` is a column's sum of
    t^3 - t over its runs of t equal values.
    """

    size: Ints
    rest: Ints
    wins: Array
    own_scatter: Floats
    rest_scatter: Floats
    ties: Array


class Block(NamedTuple):
    """Columns end to end, and the class of each cell. A cell that is left out is zero."""

    values: Floats
    codes: Ints
    starts: Ints


def rank_sums(matrix: Any, codes: Ints, k: int, wanted: slice = slice(None)) -> RankSums:
    """Set the ``wanted`` of ``k`` classes against their rest, in each column of a matrix.

    The matrix is an array, or a SciPy CSC or CSR matrix. NaN is missing.
    """
    codes, sizes = codes.astype(np.uint32), np.bincount(codes, minlength=k)
    is_dense = isinstance(matrix, np.ndarray)
    compiled = worth_compiling(matrix.size)
    bands = [] if is_dense else _bands(matrix, codes)
    sums = np.zeros((matrix.shape[1], k, 5), np.int64 if len(codes) <= _MOST_EXACT_ROWS else float)

    def add(columns: slice) -> None:
        block = _dense_block(matrix, codes, columns) if is_dense else _sparse_block(bands, columns)
        if not (compiled and _sum_compiled(block, sizes, sums[columns])):
            sums[columns] = sum_block(block, sizes, sums.dtype)

    if is_dense:
        width = max(_CELLS // len(codes), 1 if matrix.flags.f_contiguous else _CACHE_LINE)
        blocks = spans(matrix.shape[1], min(width, max(1, 16 * _CELLS // len(codes))))
    else:
        starts = np.sum([band.indptr[:-1] for band, _ in bands], axis=0, dtype=np.int64)
        ends = np.flatnonzero(np.diff(starts // _CELLS)) + 1
        blocks = [slice(*pair) for pair in pairwise([0, *ends.tolist(), matrix.shape[1]])]
    each_with_progress(add, blocks, N_("Ranking the columns"))
    size, wins, squares, crossed, _ = np.ascontiguousarray(sums[:, wanted].T)
    rest = sums[:, :, 0].T.sum(axis=0) - size
    # A row of the rest is beaten by the class's rows above it, so the squares of its losses add up
    # over pairs of those rows. Each pair shares the wins of its lower row.
    scatters = _scatter(squares, wins, size), _scatter(4 * size * wins - crossed, wins, rest)
    counts = size.astype(np.int64, copy=False), rest.astype(np.int64, copy=False)
    return RankSums(*counts, wins, *scatters, sums[:, :, 4].T.sum(axis=0))


def losses(values: Array, members: Bools, codes: Ints | None = None, k: int = 1) -> Ints | None:
    """Give the doubled pairs that the ``members`` lose to the rows of each code, or to all rows.

    This is for one class in one column with no NaN, when neither variances nor ties are wanted.
    Only the members are sorted. Among themselves they lose the square of their number. It gives
    ``None`` if the kernels are not in use, and the caller then ranks the rows.
    """
    if len(values) < 2**29 and worth_compiling(len(values)):
        with IfCompiled():
            from rocwise.ranking.count_kernels import count_below, gather_members

            values, totals = _as_floats(values), np.zeros(k, np.int64)
            ordered = gather_members(values, members, np.count_nonzero(members))
            ordered.sort()
            count_below(values, ordered, codes, totals)
            return totals
    return None


def sum_block(block: Block, sizes: Ints, dtype: Any) -> Array:
    """Give the sums of `_terms` for each column and class."""
    width, k = len(block.starts) - 1, len(sizes)
    column = np.repeat(np.arange(width), np.diff(block.starts))
    order = np.empty(len(column), np.intp)
    for cells, places in zip(*(_lines(a, block) for a in (block.values, order)), strict=True):
        places[...] = cells.argsort()
    order += block.starts[column]
    values, cell = block.values[order], column * k + block.codes[order]
    zeros = np.tile(sizes, width) - np.bincount(cell[values != 0], minlength=width * k)
    if not (kept := abs(values) > 0).all():
        values, cell, column = values[kept], cell[kept], column[kept]
    all_zeros = zeros.reshape(width, k).sum(axis=1)
    below, tied = _positions(values, column, all_zeros)
    # Within a class the columns stay in order, and so do the values of each.
    order = (cell - column * k).astype(np.min_scalar_type(k)).argsort(kind="stable")
    values, cell = values[order], cell[order]
    own_below, own_tied = _positions(values, cell, zeros)
    sums = np.zeros((5, width * k), dtype)
    terms = _terms(below[order], tied[order], own_below.astype(dtype), own_tied)
    for total, term in zip(sums, terms, strict=True):
        np.add.at(total, cell, term)
    negatives = np.bincount(cell[values < 0], minlength=width * k)
    below, tied = (np.repeat(a, k) for a in (negatives.reshape(width, k).sum(axis=1), all_zeros))
    for total, term in zip(sums, _terms(below, tied, negatives.astype(dtype), zeros), strict=True):
        total += zeros.astype(dtype) * term
    return sums.T.reshape(width, k, 5)


def _terms(below: Ints, tied: Ints, own_below: Array, own_tied: Ints) -> Sequence[Any]:
    """Give what a row adds to its class, from the rows below it and level with it."""
    own_rank = 2 * own_below + own_tied
    wins = 2 * below + tied - own_rank
    crossed = 2 * wins * own_rank + own_tied * (tied - own_tied)
    return 1, wins, wins * wins, crossed, tied * tied - 1


def _positions(values: Floats, group: Ints, zeros: Ints) -> tuple[Ints, Ints]:
    """Count the values of its group below each sorted value, and those equal to it."""
    opens = np.ones(len(values), bool)
    np.not_equal(group[1:], group[:-1], out=opens[1:])
    group_start, _ = _runs(opens)
    opens[1:] |= values[1:] != values[:-1]
    start, tied = _runs(opens)
    return start - group_start + (values > 0) * zeros[group], tied


def _runs(opens: Array) -> tuple[Ints, Ints]:
    """Give each item the start and the length of its run."""
    starts = np.flatnonzero(opens)
    lengths = np.diff(starts, append=len(opens))
    return np.repeat(starts, lengths), np.repeat(lengths, lengths)


def _scatter(squares: Array, total: Array, n: Array) -> Floats:
    """Centre a sum of squares. The large terms cancel as integers, so that no digit is lost."""
    n = np.maximum(n, 1)
    whole, remainder = np.divmod(total, n)
    return np.maximum(squares - whole * (total + remainder) - remainder * remainder / n, 0)


def _sum_compiled(block: Block, sizes: Ints, sums: Array) -> bool:
    with IfCompiled():
        from rocwise.ranking.column_kernels import add_ranks, pack

        mask = (1 << int(np.diff(block.starts).max()).bit_length()) - 1
        keys = np.empty(len(block.values), np.int64)
        pack(block.values.view(np.int64), block.starts, mask, keys)
        for line in _lines(keys, block):
            line.sort()
        return add_ranks(*block, keys, mask, sizes, sums)
    return False


def _lines(cells: Array, block: Block) -> list[Array]:
    """Cut a value per cell into views whose last axis is a column."""
    lengths = np.diff(block.starts)
    if lengths.min() == lengths.max():
        return [cells.reshape(len(lengths), lengths[0])]
    return [cells[start:end] for start, end in pairwise(block.starts.tolist())]


def _dense_block(matrix: Array, codes: Ints, columns: slice) -> Block:
    values = _as_floats(matrix[:, columns].T)
    return Block(
        values.ravel(), np.tile(codes, len(values)), np.arange(len(values) + 1) * len(codes)
    )


def _bands(matrix: Any, codes: Ints) -> list[tuple[Any, Ints]]:
    """Give bands of rows as CSC matrices that hold each entry once, and the codes of those rows."""

    def turned(rows: slice) -> tuple[Any, Ints]:
        band = matrix
        if rows.stop - rows.start < len(codes):
            starts = matrix.indptr[rows.start : rows.stop + 1]
            cells = slice(starts[0], starts[-1])
            # The constructor would copy these views.
            band = type(matrix)((len(starts) - 1, matrix.shape[1]), dtype=matrix.dtype)
            band.data, band.indices = matrix.data[cells], matrix.indices[cells]
            band.indptr = starts - starts[0]
        band = band.tocsc()
        if not band.has_canonical_format:
            band = band.copy()
            band.sum_duplicates()
        return band, codes[rows]

    parts = _BANDS if matrix.format == "csr" and matrix.size >= _BANDED_CELLS else 1
    return each(turned, spans(len(codes), -(-len(codes) // parts)))


def _sparse_block(bands: Sequence[tuple[Any, Ints]], columns: slice) -> Block:
    values, classes, edges = [], [], []
    for band, codes in bands:
        starts = band.indptr[columns.start : columns.stop + 1].astype(np.int64)
        values.append(band.data[starts[0] : starts[-1]])
        classes.append(codes.take(band.indices[starts[0] : starts[-1]]))
        edges.append((starts - starts[0]).tolist())
    cuts = [
        (at, slice(e[j], e[j + 1])) for j in range(len(edges[0]) - 1) for at, e in enumerate(edges)
    ]
    cells, codes = (np.concatenate([own[at][cut] for at, cut in cuts]) for own in (values, classes))
    return Block(_as_floats(cells), codes, np.sum(edges, axis=0))


def _as_floats(values: Array) -> Floats:
    """Give values as float64 or, where that could round them, their ranks counted from zero."""
    is_long = values.dtype.kind in "iu" and values.itemsize == 8 and values.size
    if values.itemsize <= 8 and not (is_long and max(-int(values.min()), values.max()) > 2**53):
        return np.require(values, float, ["C", "W", "A"])
    distinct = np.union1d(values, np.zeros(1, values.dtype))
    ranks = distinct.searchsorted(values) - distinct.searchsorted(0)
    return np.ascontiguousarray(np.where(values == values, ranks, np.nan))
