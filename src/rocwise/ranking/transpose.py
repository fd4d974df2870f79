"""Turning a matrix of scores into a contiguous row per class."""

import numpy as np

from rocwise.ranking.threads import each, spans
from rocwise.results.arrays import Array

_CACHED = 1 << 15  # cells that are transposed at once
_CHUNK = 16  # such pieces for a thread at a time, so that it has pages of its own to fill


def transposed(matrix: Array) -> Array:
    """Give a copy of ``matrix.T``, made in pieces that stay in the cache."""
    rows, columns = matrix.shape
    result = np.empty((columns, rows), matrix.dtype)
    pieces = spans(rows, max(16, _CACHED // columns))

    def copy(chunk: slice) -> None:
        for piece in pieces[chunk]:
            result[:, piece] = matrix[piece].T

    each(copy, spans(len(pieces), _CHUNK))
    return result
