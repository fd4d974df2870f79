"""Thresholds: where they lie between neighbouring scores, and which scores they call positive."""

import math
import operator
from collections.abc import Collection
from typing import Any

import numpy as np

from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Array, Bools, Floats, Ints

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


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


def calls(scores: Array, threshold: float, rule: str) -> Bools:
    """Tell which scores the rule (``">="``, ``"<="``, ``">"`` or ``"<"``) calls positive.

    The threshold is taken in the scores' own type, so a float32 0.7 lies on a threshold of 0.7
    and integers are compared exactly, however large.

    >>> calls(np.float32([0.6, 0.7]), 0.7, ">=").tolist()
    [False, True]
    """
    own: Any = threshold
    if scores.dtype.kind == "f":
        if abs(threshold) > float(np.finfo(scores.dtype).max):
            own = np.longdouble(threshold)
    elif math.isfinite(threshold):
        own = math.ceil(threshold) if rule in (">=", "<") else math.floor(threshold)
    return _COMPARISONS[rule](scores, own)


def in_type_of(scores: Array, thresholds: Array) -> Array:
    """Take thresholds in the scores' own type, so that a float32 0.7 lies on one of 0.7."""
    with np.errstate(over="ignore"):
        return thresholds.astype(scores.dtype) if scores.dtype.kind == "f" else thresholds


def entries_called(block: Tally, thresholds: Array, lower: bool) -> Ints:
    """Count the entries of a block that each threshold calls positive."""
    scores, thresholds = block.observed, in_type_of(block.observed, thresholds)
    if lower:
        return scores.searchsorted(thresholds, "right")
    return len(block) - scores[::-1].searchsorted(thresholds)


def between(observed: Array, following: Array, words: Collection[Any] = ()) -> tuple[float, str]:
    """Give the threshold between two scores (arrays of one), and its shortest safe spelling.

    It is the midpoint if there is one, and else ``observed``. Any number in the gap gives the
    same table, so the spelling has four significant digits or as many more as stay inside it.

    >>> between(np.array([0.3]), np.array([0.11111]))
    (0.205555, '0.2056')
    """
    middle = midpoints(observed, following, words).item()
    if math.isnan(middle):
        return observed.item(), spell(observed[0])
    gap = np.sort(np.concatenate([observed, following]))

    def inside(value: float) -> bool:
        return not calls(gap, value, ">=")[0] and not calls(gap, value, "<=")[1]

    whole_digits = len(f"{abs(middle):.0f}") if abs(middle) < 1e15 else 0
    rounded = (float(f"{middle:.{digits}g}") for digits in range(max(4, whole_digits), 17))
    tidy = float(f"{middle:.15g}")  # 0.205, not 0.20500000000000002
    return tidy if inside(tidy) else middle, spell(next(filter(inside, rounded), middle))


def spell(number: Any) -> str:
    """Write a number with just enough digits to give it back in its own type."""
    return str(number + 0).removesuffix(".0").replace("inf", "∞")
