"""The source for rows in memory."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from rocwise.ranking.jit_policy import worth_compiling
from rocwise.ranking.library_sort import LibraryRanking
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import COUNTS, Influence, Need, Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats, Ints

T = TypeVar("T")


class ArraySource:
    """Rows, ranked when first needed and only as far as needed."""

    __slots__ = ("_ranking", "lower", "rows")

    def __init__(self, rows: Rows, lower: bool = False) -> None:
        self.rows, self.lower = rows, lower
        self._ranking: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rows, self.lower)

    @property
    def weighted(self) -> bool:
        return self.rows.weighted

    @property
    def sizes(self) -> Sizes:
        return self.rows.sizes

    def map(self, work: Callable[[Tally], T], need: Need = COUNTS) -> list[T]:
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
        rows = self.rows
        if worth_compiling(len(rows.score)) and rows.score.itemsize <= 8:
            from rocwise.ranking.bucket_sort import rank_compiled

            ranking: Any = rank_compiled(rows, self.lower, with_rows)
        else:
            ranking = LibraryRanking(rows, self.lower)
        self._ranking = ranking
        return ranking

    def _with_squares(self, need: Need) -> Tally:
        tally, entry = self.locate(need)
        squares = [np.bincount(entry, amount) for amount in self.rows.amounts()[2:]]
        return replace(tally, squares=np.stack(squares))


def rank_with_rows(sources: Iterable[Source]) -> None:
    """Say that rows will be located, so that no source first ranks its scores without them."""
    for source in sources:
        if isinstance(source, ArraySource):
            source._with_rows()
