"""The source for rows in memory."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from rocwise.ranking.library_sort import LibraryRanking
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import COUNTS, Need, Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Ints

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
        if self.rows.weighted and need.squares:
            return [work(self._with_squares(need))]
        return self._ranked(False).map(work, need)

    def locate(self, need: Need = COUNTS) -> tuple[Tally, Ints]:
        """Give the whole tally, and the entry of it that holds each row."""
        return self._ranked(True).locate(need)

    def _ranked(self, with_rows: bool) -> Any:
        if self._ranking is None:
            self._ranking = LibraryRanking(self.rows, self.lower)
        return self._ranking

    def _with_squares(self, need: Need) -> Tally:
        tally, entry = self.locate(need)
        a, b = self.rows.split(self.rows.weight)
        count = 1 if self.rows.count is None else self.rows.count
        products = (np.bincount(entry, x * y * count) for x, y in ((a, a), (b, b), (a, b)))
        return replace(tally, squares=np.stack(list(products)))


def rank_with_rows(sources: Iterable[Source]) -> None:
    """Say that rows will be located, so that no source first ranks its scores without them."""
    for source in sources:
        if isinstance(source, ArraySource):
            source._ranked(True)
