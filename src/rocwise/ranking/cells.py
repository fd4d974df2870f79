"""Rows pooled into the cells that a bootstrap draws from.

Subjects that hold the same class, weight and entry in every tally are exchangeable, so only how
many of them are drawn matters. Negatives between the same two positives share an entry: with
rare positives a replicate therefore costs about as much as there are positives.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocwise.errors import UnsupportedError
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.jit_policy import IfCompiled, worth_compiling
from rocwise.ranking.multinomial import MultinomialSampler, draw_strata
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Need, Source, whole
from rocwise.ranking.tally import Tally, pool, running
from rocwise.results.arrays import Array, Ints

MOST_ENTRIES = 50_000_000  # of a tally that is gathered from a source without rows


@dataclass(frozen=True, slots=True)
class _ClassTotals:
    """What the cells add to one class of one tally, in the tally's order."""

    cell: Ints
    amount: Array | None  # per unit drawn; None is 1
    edges: Ints  # how many of these lie above each point of the tally

    @classmethod
    def of(cls, cell: Ints, amount: Array, entry: Ints, entries: int) -> "_ClassTotals":
        order = np.flatnonzero(amount)
        order = order[entry[order].argsort(kind="stable")]
        edges = running(np.bincount(entry[order], minlength=entries))
        amounts = None if amount.dtype == bool else amount[order]
        return cls(cell[order].astype(np.uint32), amounts, edges.astype(np.uint32))

    def totals(self, drawn: Array, compiled: bool) -> Array:
        if compiled:
            from rocwise.ranking.draw_kernels import accumulate

            whole_counts = drawn.dtype.kind != "f" and (
                self.amount is None or self.amount.dtype.kind != "f"
            )
            totals = np.empty((len(drawn), len(self.edges)), np.int64 if whole_counts else float)
            with IfCompiled():
                accumulate(drawn, self.cell, self.amount, self.edges, totals)
                return totals
        added = drawn.take(self.cell, axis=1)
        return running(added if self.amount is None else added * self.amount).take(self.edges, 1)


class Cells:
    """The cells of sources that share their rows, and the tallies that they fill."""

    def __init__(self, sources: Sequence[Source], need: Need, stratified: bool) -> None:
        rows, self.tallies, entries = _locate(sources, need)
        self._redraw, self._samplers = rows.redraw, []
        if self._redraw is not None:
            cell, amounts = np.arange(len(rows)), rows.split(None)
        elif rows.cluster is not None:
            cell = np.unique(rows.cluster, return_inverse=True)[1]
            amounts = rows.split(rows.total_weight)
            self._samplers = [MultinomialSampler(np.ones(cell.max() + 1, np.int64))]
        else:
            example, sizes = _exchangeable(rows, entries)
            cell, entries = np.arange(len(sizes)), [entry[example] for entry in entries]
            positive, negative = rows.split(rows.weight)
            amounts = positive[example], negative[example]
            negatives = [np.count_nonzero(amounts[1])] if stratified and not rows.soft else []
            self._samplers = [MultinomialSampler(part) for part in np.split(sizes, negatives)]
        self._classes = [
            [_ClassTotals.of(cell, amount, entry, len(tally)) for amount in amounts]
            for tally, entry in zip(self.tallies, entries, strict=True)
        ]
        self._width = max(len(cell), *(len(tally) for tally in self.tallies))
        self._subjects, self._compiled = sources[0].sizes.n, False

    def prepare(self, replicates: int) -> int:
        """Get ready for so many replicates, and give the number of values in each."""
        # NumPy draws and adds five values in the time that it ranks one row.
        self._compiled = worth_compiling(replicates * self._width // 5)
        return self._width

    def replicates(self, generator: "np.random.Generator", size: int) -> list[Tally]:
        """Draw a batch of replicates of each tally, each with both classes."""
        sides = self._draw(generator, size)
        while (lacking := (sides[0][0][:, -1] == 0) | (sides[0][1][:, -1] == 0)).any():
            for old, new in zip(sides, self._draw(generator, int(lacking.sum())), strict=True):
                old[0][lacking], old[1][lacking] = new
        return [
            replace(tally, tp=tp, fp=fp, positives=tp[:, -1], negatives=fp[:, -1], squares=None)
            for tally, (tp, fp) in zip(self.tallies, sides, strict=True)
        ]

    def _draw(self, generator: "np.random.Generator", size: int) -> list[list[Array]]:
        if self._redraw is not None:
            drawn = self._redraw(generator, size, self._compiled)
        else:
            drawn = draw_strata(self._samplers, generator, size, self._compiled)
        if self._subjects > 2**30:  # products of whole counts could overflow
            drawn = drawn.astype(float)
        return [[side.totals(drawn, self._compiled) for side in both] for both in self._classes]


def _locate(sources: Sequence[Source], need: Need) -> tuple[Rows, list[Tally], list[Ints]]:
    """Give the rows, each source's tally, and each row's entry in each."""
    in_memory = [source for source in sources if isinstance(source, ArraySource)]
    if len(in_memory) == len(sources) and (len(sources) > 1 or _needs_rows(in_memory[0].rows)):
        rows, located = in_memory[0].rows, [source.locate(need) for source in in_memory]
    else:
        tally = _gather(sources, need, bool(in_memory))
        counts = np.concatenate([tally.neg, tally.pos])
        held = np.flatnonzero(counts)
        entry = held % len(tally)
        rows, located = Rows(held >= len(tally), entry, count=counts[held]), [(tally, entry)]
    if not need.every:
        # Sources pool as far as suits them. Pooling fully makes the draws the same for all.
        pooled = [(pool(tally), entry) for tally, entry in located]
        located = [(tally, (starts.cumsum() - 1)[entry]) for (tally, starts), entry in pooled]
    return rows, [tally for tally, _ in located], [entry for _, entry in located]


def _needs_rows(rows: Rows) -> bool:
    return rows.weighted or not rows.independent


def _gather(sources: Sequence[Source], need: Need, in_memory: bool) -> Tally:
    source = sources[0]
    if len(sources) > 1 or source.weighted:
        raise UnsupportedError(
            "A paired or weighted bootstrap needs the rows in memory. "
            "Use the analytic method, or load the columns and pass them as arrays."
        )
    if not in_memory and sum(source.map(len, need)) > MOST_ENTRIES:
        raise UnsupportedError(
            "A bootstrap needs the whole curve in memory, and this one has over {most:,} points. "
            "Use the analytic method.",
            most=MOST_ENTRIES,
        )
    return whole(source, need)


def _exchangeable(rows: Rows, entries: Sequence[Ints]) -> tuple[Ints, Ints]:
    """Give one row of each cell and the subjects in it: negatives first, whatever the row order."""
    keys = [*entries, *([] if rows.weight is None else [rows.weight]), rows.truth]
    order = np.lexsort(keys)
    differs = np.zeros(len(order), bool)
    differs[0] = True
    for key in keys:
        ranked = key[order]
        differs[1:] |= ranked[1:] != ranked[:-1]
    starts = np.flatnonzero(differs)
    count = np.ones(len(order), np.int64) if rows.count is None else rows.count[order]
    return order[starts], np.add.reduceat(count, starts)
