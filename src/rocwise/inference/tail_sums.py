"""Sums from each entry to the end of the ranking, for work that sees one block at a time."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rocwise.ranking.source import COUNTS, Need, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats


class TailSums:
    """Adds up ``terms(block)``, which has a row for each quantity and a column for each entry.

    A subject moves every point of the curve below it, so many influences are such sums.
    """

    def __init__(
        self, source: Source, terms: Callable[[Tally], Floats], need: Need = COUNTS
    ) -> None:
        tops, sums = zip(*source.map(partial(_block_sums, terms), need), strict=True)
        self._tops, self._to_end = np.array(tops), np.cumsum(sums[::-1], axis=0)[::-1]
        self.totals = self._to_end[0]

    def after(self, block: Tally, terms: Floats) -> Floats:
        """Sum the terms of all the entries below each entry of a block, given the block's own."""
        which = np.abs(self._tops - _top(block)).argmin()
        return self._to_end[which][:, None] - terms.cumsum(axis=1)


def _top(block: Tally) -> float:
    return float(block.tp[0] / block.positives + block.fp[0] / block.negatives)


def _block_sums(terms: Callable[[Tally], Floats], block: Tally) -> tuple[float, Floats]:
    return _top(block), terms(block).sum(axis=1)
