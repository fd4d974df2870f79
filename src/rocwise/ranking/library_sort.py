"""Ranking with NumPy's sort: for small inputs, and for types that the kernels do not take."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Need
from rocwise.ranking.tally import Tally, running
from rocwise.results.arrays import Ints

T = TypeVar("T")


class LibraryRanking:
    """One block, with every score."""

    __slots__ = ("_edges", "_order", "_tally")

    def __init__(self, rows: Rows, lower: bool) -> None:
        order = rows.score.argsort()
        if not lower:
            order = order[::-1]
        ranked = rows.score[order]
        is_edge = np.empty(len(order) + 1, bool)
        is_edge[0] = is_edge[-1] = True
        np.not_equal(ranked[1:], ranked[:-1], out=is_edge[1:-1])
        edges = is_edge.nonzero()[0]
        if rows.count is None and not rows.weighted:
            tp = running(rows.truth[order])[edges]
            fp = edges - tp
        else:
            tp, fp = (running(amount[order])[edges] for amount in rows.split(rows.mass))
        self._order, self._edges = order, edges
        self._tally = Tally(tp, fp, tp.item(-1), fp.item(-1), ranked[edges[:-1]])

    def map(self, work: Callable[[Tally], T], need: Need) -> list[T]:
        return [work(self._tally)]

    def locate(self, need: Need) -> tuple[Tally, Ints]:
        entry = np.empty(len(self._order), np.intp)
        entry[self._order] = np.arange(len(self._tally)).repeat(np.diff(self._edges))
        return self._tally, entry
