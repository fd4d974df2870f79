"""Ranking rows that lie on disk, by an external merge sort into a tally that stays there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from rocwise.analyses.accumulator.batch import Piece
from rocwise.analyses.accumulator.scratch import Scratch
from rocwise.analyses.accumulator.store import as_rows, column_of, length, names_in
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.merging import Entries, Headcount
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import COUNTS, Influence, Need, Sizes
from rocwise.ranking.tally import Tally, dot
from rocwise.ranking.threads import each, spans
from rocwise.results.arrays import Array, Floats
from rocwise.validation.multiclass import UNKNOWN

T = TypeVar("T")

_BYTES_PER_SORTED_ROW = 250  # while one run is sorted, beside the rows that wait in memory
_BYTES_PER_MERGED_ROW = 800  # while statistics work on a few blocks at once


class DiskRanker:
    """Ranks scores of the type ``dtype``, within about ``memory`` bytes."""

    def __init__(self, memory: int, dtype: Any, lower: bool) -> None:
        self._dtype, self._lower = dtype, lower
        self._run = max(256, memory // _BYTES_PER_SORTED_ROW)
        self._step = max(256, min(1 << 20, memory // _BYTES_PER_MERGED_ROW))
        self._scratch = Scratch()

    def tally(self, pieces: Sequence[Piece], parts: Sequence[Entries] = ()) -> list[Tally]:
        """Give the blocks of the tally of some rows, and of others that are tallied already."""
        scratch = Scratch()  # the sorted runs go once they are merged
        runs = [Entries(part.scores.astype(self._dtype), part.amounts) for part in parts]
        for rows in _in_steps(pieces, self._run):
            run = Entries.of(replace(rows, score=rows.score.astype(self._dtype, copy=False)))
            runs.append(Entries(scratch.keep(run.scores), scratch.keep(run.amounts)))
        blocks, above = [], (0, 0)
        for entries in self._merged(runs):
            block = entries.tally(self._lower)
            block.tp, block.fp = block.tp + above[0], block.fp + above[1]
            above = block.tp.item(-1), block.fp.item(-1)
            arrays = {name: getattr(block, name) for name in ("tp", "fp", "scores", "squares")}
            kept: Any = {k: self._scratch.keep(v) for k, v in arrays.items() if v is not None}
            blocks.append(replace(block, **kept))
        return [replace(block, positives=above[0], negatives=above[1]) for block in blocks]

    def headcount(self, pieces: Sequence[Piece]) -> Headcount:
        return sum(map(Headcount.of, _in_steps(pieces, self._step)), Headcount())

    def source(self, pieces: Sequence[Piece], column: int | None = None) -> "DiskSource":
        """Rank the only score, or that of one class or label, and keep the rows at hand."""
        n, names = sum(map(length, pieces)), names_in(pieces)
        kept = None
        if pieces[0]["truth"].ndim == 2:
            known = (piece["truth"][:, column] != UNKNOWN for piece in pieces)
            kept = self._scratch.join(known, n, bool)
            n = int(np.count_nonzero(kept))
        types = {"truth": bool, "score": self._dtype, "weight": float, "cluster": np.intp}
        own = {
            name: self._scratch.join((_of_column(p, name, column) for p in pieces), n, types[name])
            for name in names
        }
        rows = replace(as_rows(own), kept=kept)
        rows.sizes = self._sizes(own)
        return DiskSource(rows, self._lower, self.tally([own]) if n else [], self._step)

    def _merged(self, runs: Sequence[Entries]) -> Iterator[Entries]:
        """Cut the runs at the same scores, and merge each range, the most positive first."""
        stride = max(1, self._step // (2 * len(runs)))
        sample = np.sort(np.concatenate([run.scores[::stride] for run in runs]))
        cuts = np.unique(sample[:: max(1, self._step // (2 * stride))])
        for low, high in list(pairwise([*cuts, None]))[:: 1 if self._lower else -1]:
            yield Entries.merged([_between(run, low, high) for run in runs])

    def _sizes(self, piece: Piece) -> Sizes:
        """Give `Rows.sizes` from the total weight of each class in each cluster."""
        sizes = self.headcount([piece]).sizes
        if "cluster" not in piece or not sizes.n:
            return sizes
        totals = np.zeros((2, piece["cluster"].max() + 1))
        for span, rows in zip(
            spans(sizes.n, self._step), _in_steps([piece], self._step), strict=True
        ):
            for total, amount in zip(totals, rows.split(rows.weight), strict=True):
                np.add.at(total, piece["cluster"][span], amount.astype(float))
        positive, negative = [
            round(t.sum() ** 2 / dot(t, t), 9) if t.any() else 0.0 for t in totals
        ]
        clusters = int(np.count_nonzero(totals.any(axis=0)))
        return Sizes(sizes.n, sizes.n_positive, sizes.n_negative, positive, negative, clusters)


class DiskSource(ArraySource):
    """Rows and their tally, both on disk. Areas and their intervals read them in steps.

    Whatever else needs the place of each row, such as a bootstrap, ranks them in memory.
    """

    __slots__ = ("_blocks", "_step")

    def __init__(self, rows: Rows, lower: bool, blocks: Sequence[Tally], step: int) -> None:
        super().__init__(rows, lower)
        self._blocks, self._step = blocks, step

    def __reduce__(self) -> tuple[Any, ...]:
        return ArraySource, (self.rows, self.lower)

    def map(self, work: Callable[[Tally], T], need: Need = COUNTS) -> list[T]:
        return each(work, self._blocks)

    def by_unit(self, influence: Influence, scales: tuple[float, float]) -> Floats:
        rising, scratch = slice(None, None, 1 if self.lower else -1), Scratch()
        blocks, size = self._blocks[rising], sum(map(len, self._blocks))
        scores = scratch.join((b.observed[rising] for b in blocks), size, self.rows.score.dtype)
        tables = (np.column_stack(influence(block))[rising] * scales for block in blocks)
        table = scratch.join(tables, 2 * size, float)
        cluster = self.rows.cluster
        units = np.zeros(len(self.rows) if cluster is None else cluster.max() + 1)
        for span in spans(len(self.rows), self._step):
            score = self.rows.score[span]
            order, entry = score.argsort(), np.empty(len(score), np.intp)
            entry[order] = scores.searchsorted(score[order])  # in order, so that reads are too
            values = table[2 * entry + ~self.rows.truth[span]]
            values *= 1 if self.rows.weight is None else self.rows.weight[span]
            if cluster is None:
                units[span] = values
            else:
                np.add.at(units, cluster[span], values)
        return units


def _in_steps(pieces: Sequence[Piece], step: int) -> Iterator[Rows]:
    """Give the rows a step at a time, without their clusters."""
    for piece in pieces:
        for span in spans(length(piece), step):
            weight = piece["weight"][span] if "weight" in piece else None
            yield Rows(piece["truth"][span], piece["score"][span], weight=weight)


def _between(run: Entries, low: Any, high: Any) -> Entries:
    """Give the entries from ``low`` up to but without ``high``, or to the end."""
    at = slice(*(None if cut is None else run.scores.searchsorted(cut) for cut in (low, high)))
    return Entries(run.scores[at], run.amounts[:, at])


def _of_column(piece: Piece, name: str, column: int | None) -> Array:
    """Give a column of `Rows` for one class against the rest, or for one label where known."""
    values, truth = column_of(piece, name), piece["truth"]
    if column is None:
        return values
    values = values[:, column] if values.ndim == 2 else values
    if truth.ndim == 2:
        return values[truth[:, column] != UNKNOWN]
    return values == column if name == "truth" else values
