"""Turning a matrix of scores into a contiguous row per class."""

import numpy as np

from rocwise.ranking.threads import each, spans
from rocwise.results.arrays import Array

_CACHED = 1 << 15  # cells that are turned at once
_SHARE = 16  # such pieces for a thread at a time, so that it has pages of its own to fill


def transposed(matrix: Array) -> Array:
    """Give a copy of ``matrix.T``, made in pieces that stay in the cache."""
    rows, columns = matrix.shape
    turned = np.empty((columns, rows), matrix.dtype)
    pieces = spans(rows, max(16, _CACHED // columns))

    def turn(share: slice) -> None:
        for piece in pieces[share]:
            turned[:, piece] = matrix[piece].T

    each(turn, spans(len(pieces), _SHARE))
    return turned
