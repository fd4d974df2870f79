"""Tallies merge: the tally of two sets of rows follows from theirs."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import reduce
from typing import Any, Self

import numpy as np

from rocwise.errors import InputError
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import EVERY_SCORE, Sizes, whole
from rocwise.ranking.tally import Tally, sort_scores
from rocwise.results.arrays import Array, Floats


@dataclass(frozen=True, slots=True, eq=False)
class Entries:
    """Distinct scores in rising order, and the sum of `Rows.amounts` at each: a row per amount."""

    scores: Array
    amounts: Array

    @classmethod
    def of(cls, rows: Rows) -> Self:
        if rows.weighted:
            return cls._summed(rows.score, np.array(rows.amounts(), float))
        tally = whole(ArraySource(rows, lower=True), EVERY_SCORE)
        return cls(tally.observed, np.stack([tally.pos, tally.neg]))

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        dtype = reduce(common_type, (part.scores for part in parts), None)
        scores = np.concatenate([exactly(part.scores, dtype) for part in parts])
        weighted = any(len(part.amounts) > 2 for part in parts)
        amounts = [part._weighed() if weighted else part.amounts for part in parts]
        return cls._summed(scores, np.hstack(amounts))

    @classmethod
    def _summed(cls, scores: Array, amounts: Array) -> Self:
        order, edges = sort_scores(scores, lower=True)
        return cls(scores[order[edges[:-1]]], np.add.reduceat(amounts[:, order], edges[:-1], 1))

    def _weighed(self) -> Floats:
        """Give whole counts as subjects of weight 1."""
        if len(self.amounts) > 2:
            return self.amounts
        return np.vstack([self.amounts, self.amounts, np.zeros(len(self.scores))])

    def __len__(self) -> int:
        return len(self.scores)

    def tally(self, lower: bool) -> Tally:
        ranked = slice(None, None, 1 if lower else -1)
        return Tally.of(self.amounts[:, ranked], np.ascontiguousarray(self.scores[ranked]))


@dataclass(frozen=True, slots=True)
class Headcount:
    """The sums over some rows from which their `Sizes` follow."""

    n: int = 0
    n_positive: float = 0
    positives: float = 0
    negatives: float = 0
    positive_squares: float = 0
    negative_squares: float = 0

    @classmethod
    def of(cls, rows: Rows) -> Self:
        sizes = rows.sizes
        if not rows.weighted:
            return cls(sizes.n, sizes.n_positive, *[sizes.n_positive, sizes.n_negative] * 2)
        return cls(sizes.n, sizes.n_positive, *(part.sum().item() for part in rows.amounts()[:4]))

    def __add__(self, other: Self) -> Self:
        return type(self)(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def sizes(self) -> Sizes:
        classes = (self.positives, self.positive_squares), (self.negatives, self.negative_squares)
        positive, negative = (
            round(total**2 / squares, 9) if squares else 0 for total, squares in classes
        )
        return Sizes(self.n, self.n_positive, self.n - self.n_positive, positive, negative)


def common_type(dtype: np.dtype[Any] | None, scores: Array) -> np.dtype[Any]:
    return scores.dtype if dtype is None else np.result_type(dtype, scores.dtype)


def exactly(scores: Array, dtype: np.dtype[Any] | None) -> Array:
    """Bring one batch's scores into the type of all, unless that would round them."""
    converted = scores.astype(dtype, copy=False)
    if (
        scores.dtype.kind in "iu"
        and converted.dtype.kind == "f"
        and (abs(converted) >= 2**53).any()
    ):
        raise InputError(
            "Some scores are integers beyond 2^53 and others are decimals, so no type holds "
            "them all exactly. Store them all in one type."
        )
    return converted
