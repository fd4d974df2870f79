"""Thresholds between neighbouring scores."""

from collections.abc import Collection
from typing import Any

import numpy as np

from rocwise.results.arrays import Array, Floats


def midpoints(observed: Array, following: Array, words: Collection[Any] = ()) -> Floats:
    """Give the middle of the gap between the last score called positive and the next one.

    It is NaN where no middle exists in the scores' own type: between adjacent floats, beside an
    infinity, or beside a value that only stands in for text (one of ``words``).
    """
    first, second = observed.astype(float, copy=False), following.astype(float, copy=False)
    with np.errstate(invalid="ignore", under="ignore"):
        middle = first * 0.5 + second * 0.5
    own = middle.astype(observed.dtype, copy=False) if observed.dtype.kind == "f" else middle
    lacking = (own == first) | (own == second)
    if words:
        lacking |= np.isin(observed, list(words)) | np.isin(following, list(words))
    middle[lacking] = np.nan
    return middle
