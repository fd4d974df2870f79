"""Ranking with NumPy's sort: for small inputs, and for types that the kernels do not take."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Need
from rocwise.ranking.tally import Tally, running, sort_scores
from rocwise.results.arrays import Array, Ints

T = TypeVar("T")


class LibraryRanking:
    """One block, with every score."""

    __slots__ = ("_edges", "_order", "_rows", "_tally")

    with_rows = True

    def __init__(self, rows: Rows, lower: bool) -> None:
        order, edges = sort_scores(rows.score, lower)
        if rows.count is None and not rows.weighted:
            tp = running(rows.truth.take(order))
            if len(edges) < len(tp):
                tp = tp.take(edges)
            fp = edges - tp
        else:
            tp, fp = (running(amount[order])[edges] for amount in rows.split(rows.total_weight))
        self._rows, self._order, self._edges = rows, order, edges
        self._tally = Tally(tp, fp, tp.item(-1), fp.item(-1))

    def map(self, work: Callable[[Tally], T], need: Need) -> list[T]:
        tally = self._tally
        if need.scores and tally.scores is None:
            tally.scores = self._rows.score[self._order[self._edges[:-1]]]
        return [work(tally)]

    def by_row(self, work: Callable[[Tally], Array], need: Need) -> Array:
        tally, entry = self.locate(need)
        return work(tally).take(entry + len(tally) * (self._rows.truth > 0))

    def locate(self, need: Need) -> tuple[Tally, Ints]:
        entry = np.empty(len(self._order), np.intp)
        entry[self._order] = np.arange(len(self._tally)).repeat(np.diff(self._edges))
        return self.map(lambda tally: tally, need)[0], entry
