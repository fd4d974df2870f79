"""Ranges of scores between cuts. Each can be counted, or ranked, without the others."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from rocwise.ranking.jit_policy import IfCompiled, worth_compiling
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import running
from rocwise.results.arrays import Array, Bools, Ints


@dataclass(frozen=True, slots=True, eq=False)
class Ranges:
    """Range ``i`` has the scores from ``cuts[i - 1]`` up to but without ``cuts[i]``."""

    cuts: Array

    @classmethod
    def of(cls, cuts: Array, alone: Array) -> Self:
        """Cut at some scores, and give each score of ``alone`` a range to itself."""
        return cls(np.unique(np.concatenate([cuts, alone, _following(alone)])))

    def __len__(self) -> int:
        return len(self.cuts) + 1

    @property
    def single(self) -> Bools:
        """Whether each range can hold only one score, that of the cut below it."""
        following = _following(self.cuts)
        return np.append(False, following == np.append(self.cuts[1:], self.cuts[-1]))

    def place(self, rows: Rows) -> "Placed":
        score = rows.score
        if score.itemsize in (4, 8) and worth_compiling(len(score)):
            with IfCompiled():
                from rocwise.ranking import cut_kernels

                ranges = np.empty(len(score), np.uint32)
                cut_kernels.find_ranges(self.cuts, score, ranges)
                return Placed(self, rows, ranges, cut_kernels)
        return Placed(self, rows, self.cuts.searchsorted(score, "right"), None)


@dataclass(eq=False)
class Placed:
    """Rows with the range of each. ``kernels`` is their module, if they are to be used."""

    ranges: Ranges
    rows: Rows
    index: Ints
    kernels: Any

    @cached_property
    def _counts(self) -> Ints:
        """The rows of each range: the negatives, then the positives."""
        truth, size = self.rows.truth > 0 if self.rows.soft else self.rows.truth, len(self.ranges)
        if self.kernels is not None:
            with IfCompiled():
                counts = np.zeros((size, 2), np.int64)
                self.kernels.count_classes(self.index, truth, counts)
                return counts
        return np.bincount(2 * self.index + truth, minlength=2 * size).reshape(size, 2)

    def amounts(self) -> Array:
        """Give the sum of `Rows.amounts` in each range, a row per amount."""
        rows = self.rows
        if not rows.weighted and rows.count is None:
            return self._counts.T[::-1]
        sums = np.array([np.bincount(self.index, a, len(self.ranges)) for a in rows.amounts()])
        return sums if rows.weighted else sums.astype(np.int64)

    def extremes(self) -> tuple[Array, Array]:
        """Give the lowest and the highest score of each range; an empty one has them reversed."""
        score = self.rows.score
        bottom, top = _limits(score.dtype)
        lowest, highest = (np.full(len(self.ranges), end, score.dtype) for end in (top, bottom))
        if self.kernels is not None:
            with IfCompiled():
                self.kernels.widen(self.index, score, lowest, highest)
                return lowest, highest
        np.minimum.at(lowest, self.index, score)
        np.maximum.at(highest, self.index, score)
        return lowest, highest

    def deal(self, columns: dict[str, Array]) -> dict[int, dict[str, Array]]:
        """Give the columns of the rows of each range that has any."""
        starts = running(self._counts.sum(axis=1))
        dealt = self._in_order(columns, starts)
        return {
            place: {name: column[start:stop] for name, column in dealt.items()}
            for place, (start, stop) in enumerate(pairwise(starts.tolist()))
            if start < stop
        }

    def _in_order(self, columns: dict[str, Array], starts: Ints) -> dict[str, Array]:
        if self.kernels is not None:
            with IfCompiled():
                dealt = {name: np.empty_like(column) for name, column in columns.items()}
                for name, column in columns.items():
                    bits = f"u{column.itemsize}"
                    self.kernels.deal(column.view(bits), self.index, starts, dealt[name].view(bits))
                return dealt
        order = self.index.argsort(kind="stable")
        return {name: column[order] for name, column in columns.items()}


def _limits(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    return (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def _following(scores: Array) -> Array:
    """Give the next value of the type after each score; the largest value follows itself."""
    top = _limits(scores.dtype)[1]
    if scores.dtype.kind != "f":
        return scores + (scores < top)
    with np.errstate(over="ignore", under="ignore"):
        return np.nextafter(scores, top)
