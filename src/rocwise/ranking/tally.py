"""The tally: how much of each class lies at or above each distinct score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rocwise.results.arrays import Array, Bools, Floats, Ints


@dataclass(slots=True, eq=False)
class Tally:
    """A range of scores, the most positive first. It can be worked on alone.

    A tally of ``k`` entries holds ``k + 1`` points of the ROC curve. ``tp[0]`` and ``fp[0]`` are
    the totals above the range, and ``tp[i + 1]`` and ``fp[i + 1]`` those down to entry ``i``.
    Whole counts are int64 and weights float64. ``positives`` and ``negatives`` are the totals
    of the whole ranking.

    An entry is one distinct score or, in a pooled tally, a run of scores that only negatives
    hold. ``scores`` has the last score of each entry, and ``firsts`` the first where that may
    differ. ``squares`` has three rows, the sums of ``a * a``, ``b * b`` and ``a * b`` over the
    subjects of each entry, whose weights as a positive and as a negative are ``a`` and ``b``;
    it is ``None`` for whole counts.

    Bootstrap replicates are one tally with a leading axis on ``tp``, ``fp`` and the totals, so
    a statistic that works along the last axis serves both.
    """

    tp: Array
    fp: Array
    positives: Any
    negatives: Any
    scores: Array | None = None
    firsts: Array | None = None
    squares: Floats | None = None

    @classmethod
    def of(cls, amounts: Array, scores: Array) -> "Tally":
        """Make a whole tally from the sums of `Rows.amounts` at each of its entries."""
        tp, fp = running(amounts[:2])
        squares = amounts[2:] if len(amounts) > 2 else None
        return cls(tp, fp, tp.item(-1), fp.item(-1), scores, None, squares)

    def __len__(self) -> int:
        return self.tp.shape[-1] - 1

    @property
    def pos(self) -> Array:
        """The positive weight of each entry."""
        return self.tp[..., 1:] - self.tp[..., :-1]

    @property
    def neg(self) -> Array:
        """The negative weight of each entry."""
        return self.fp[..., 1:] - self.fp[..., :-1]

    @property
    def observed(self) -> Array:
        """``scores``, for work that asked its source for them."""
        assert self.scores is not None
        return self.scores

    @property
    def leading(self) -> Array:
        """The first score of each entry, for work that asked its source for scores."""
        return self.observed if self.firsts is None else self.firsts


def sort_scores(scores: Array, lower: bool) -> tuple[Ints, Ints]:
    """Give the order from the most positive score down, and the edges between its ties."""
    order = scores.argsort() if lower else scores.argsort()[::-1].copy()
    ranked = scores.take(order)
    is_edge = np.empty(len(order) + 1, bool)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(ranked[1:], ranked[:-1], out=is_edge[1:-1])
    return order, is_edge.nonzero()[0]


def running(amounts: Array) -> Array:
    """Give the running totals along the last axis, starting from zero."""
    *batch, length = amounts.shape
    totals = np.zeros((*batch, length + 1), float if amounts.dtype.kind == "f" else np.int64)
    totals[..., 1:] = amounts
    return np.add.accumulate(totals, axis=-1, out=totals)


def reaching(totals: Array, wanted: Array) -> Ints:
    """Give the entry in which running totals reach each wanted one, if that is in this block."""
    return totals.searchsorted(wanted[(wanted > totals[0]) & (wanted <= totals[-1])]) - 1


def join(blocks: Sequence[Tally]) -> Tally:
    """Make one tally of consecutive blocks."""
    head = blocks[0]
    if len(blocks) == 1:
        return head
    tp = np.concatenate([head.tp[:1], *(block.tp[1:] for block in blocks)])
    fp = np.concatenate([head.fp[:1], *(block.fp[1:] for block in blocks)])
    whole = Tally(tp, fp, head.positives, head.negatives)
    if head.scores is not None:
        whole.scores = np.concatenate([block.observed for block in blocks])
    if any(block.firsts is not None for block in blocks):
        whole.firsts = np.concatenate([block.leading for block in blocks])
    if head.squares is not None:
        whole.squares = np.hstack([np.asarray(block.squares) for block in blocks])
    return whole


def pool(tally: Tally) -> tuple[Tally, Bools]:
    """Merge each run of entries without a positive; also tell which entries start a new one."""
    has_positive = tally.pos > 0
    starts = np.ones(len(tally), bool)
    starts[1:] = has_positive[1:] | has_positive[:-1]
    first = np.flatnonzero(starts)
    points = np.append(first, len(tally))
    pooled = Tally(tally.tp[points], tally.fp[points], tally.positives, tally.negatives)
    if tally.scores is not None:
        pooled.scores, pooled.firsts = tally.scores[points[1:] - 1], tally.leading[first]
    if tally.squares is not None:
        pooled.squares = np.add.reduceat(tally.squares, first, axis=1)
    return pooled, starts


def dot(a: Array, b: Array) -> Any:
    """Sum the products along the last axis.

    BLAS is avoided: it starts threads of its own, and their number changes the last digits.
    """
    if a.ndim == 1 and a.dtype.kind != "f" and b.dtype.kind != "f":
        return a.dot(b)
    return np.einsum("...i,...i->...", a, b)
