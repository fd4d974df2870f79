"""The source for rows in memory."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from rocwise.ranking.jit_policy import IfCompiled, worth_compiling
from rocwise.ranking.library_sort import LibraryRanking
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import COUNTS, Influence, Need, Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.ranking.wins import doubled_wins, worth_counting
from rocwise.results.arrays import Floats, Ints

T = TypeVar("T")

BUCKETS_FROM = 50_000  # rows, from which kernels count wins sooner in buckets than by sorting
_MOST_COUNTED = 2**31  # rows, up to which the doubled wins fit in 63 bits

# Whether the last source that was asked for its wins was then asked for its tally too, as when a
# loop reads each interval. The next is then ranked at once. The wins are the same either way.
_tally_follows = False


class ArraySource:
    """Rows, ranked when first needed and only as far as needed."""

    __slots__ = ("_asked_for_wins", "_prepared", "_ranking", "lower", "rows")

    def __init__(self, rows: Rows, lower: bool = False) -> None:
        self.rows, self.lower = rows, lower
        self._ranking: Any = None
        self._prepared: list[Any] = []  # at most one, which only one thread can pop
        self._asked_for_wins = False

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rows, self.lower)

    @property
    def weighted(self) -> bool:
        return self.rows.weighted

    @property
    def sizes(self) -> Sizes:
        return self.rows.sizes

    def wins(self, from_tally: Callable[[Source], tuple[Any, Any]]) -> tuple[Any, Any]:
        """Give twice the pairs won by positives and twice all pairs, with no tally if possible."""
        global _tally_follows
        rows = self.rows
        if self._ranking or rows.count is not None or rows.weighted:
            return from_tally(self)
        found = (None if _tally_follows else self._count_wins()) or from_tally(self)
        self._asked_for_wins, _tally_follows = True, False
        return found

    def _count_wins(self) -> tuple[int, int] | None:
        truth, score = self.rows.truth, self.rows.score
        if (n := len(score)) > _MOST_COUNTED:
            return None
        if n >= BUCKETS_FROM and score.itemsize <= 8 and worth_counting(n):
            with IfCompiled():
                return self._wins_in_buckets()
        doubled, positives, negatives = doubled_wins(truth, score, n < BUCKETS_FROM)
        pairs = 2 * positives * negatives
        return pairs - doubled if self.lower else doubled, pairs

    def _wins_in_buckets(self) -> tuple[int, int] | None:
        from rocwise.ranking.bucket_sort import finish, prepare
        from rocwise.ranking.buckets import Buckets

        prepared = prepare(self.rows, self.lower, False)
        if not isinstance(prepared, Buckets) or prepared.looks_sorted:
            self._ranking = finish(self.rows, prepared)
            return None
        doubled, positives, negatives = prepared.doubled_wins()
        self._prepared = [prepared]
        return doubled, 2 * positives * negatives

    def map(self, work: Callable[[Tally], T], need: Need = COUNTS) -> list[T]:
        global _tally_follows
        if self._asked_for_wins:
            _tally_follows = True
        if need.squares and self.rows.weighted:
            return [work(self._with_squares(need))]
        return (self._ranking or self._rank(False)).map(work, need)

    def locate(self, need: Need = COUNTS) -> tuple[Tally, Ints]:
        """Give the whole tally, and the entry of it that holds each row."""
        return self._with_rows().locate(need)

    def by_row(self, influence: Influence, scales: tuple[float, float] = (1, 1)) -> Floats:
        """Give each row the influence of its entry and class, times that class's scale."""

        def scaled(classes: tuple[int, int], block: Tally) -> Floats:
            both, table = influence(block), np.empty((2, len(block)))
            for line, side in zip(table, classes, strict=True):
                np.multiply(both[side], scales[side], out=line)
            return table

        ranking = self._with_rows()
        if not self.rows.soft:
            return ranking.by_row(partial(scaled, (1, 0)), COUNTS)
        positive, negative = self.rows.split(None)
        as_positive, as_negative = (ranking.by_row(partial(scaled, (s, s)), COUNTS) for s in (0, 1))
        return positive * as_positive + negative * as_negative

    def by_unit(self, influence: Influence, scales: tuple[float, float]) -> Floats:
        """Give the influence of each independent unit, from those of `by_row`."""
        return self.rows.unit_influence(self.by_row(influence, scales))

    def _with_rows(self) -> Any:
        ranking = self._ranking
        return ranking if getattr(ranking, "with_rows", False) else self._rank(True)

    def _rank(self, with_rows: bool) -> Any:
        """Rank in the quickest way, and keep that ranking for later calls."""
        ranking = self._rank_compiled(with_rows) or LibraryRanking(self.rows, self.lower)
        self._ranking = ranking
        return ranking

    def _rank_compiled(self, with_rows: bool) -> Any:
        rows, prepared = self.rows, None
        with suppress(IndexError):
            prepared = self._prepared.pop()
        if worth_compiling(len(rows.score)) and rows.score.itemsize <= 8:
            with IfCompiled():
                from rocwise.ranking.bucket_sort import finish, prepare

                if with_rows or prepared is None:
                    prepared = prepare(rows, self.lower, with_rows)
                return finish(rows, prepared)
        return None

    def _with_squares(self, need: Need) -> Tally:
        tally, entry = self.locate(need)
        squares = [np.bincount(entry, amount) for amount in self.rows.amounts()[2:]]
        return replace(tally, squares=np.stack(squares))


def rank_with_rows(sources: Iterable[Source]) -> None:
    """Say that rows will be located, so that no source first ranks its scores without them."""
    for source in sources:
        if isinstance(source, ArraySource):
            source._with_rows()
