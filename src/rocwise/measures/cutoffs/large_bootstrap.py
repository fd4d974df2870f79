"""A bootstrap of the choice of a cut-off whose cost does not grow with the sample.

The choice depends on fine detail only near the cut-off. So the ranking is merged into a few
hundred groups, single subjects beside the cut-off and 10% of their distance from it further away.
Each group's amount is drawn from the Poisson law with its mean and variance, which is what
resampling a large sample comes to. Clusters are drawn whole, in at most 256 bundles.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rocwise.ranking.source import EVERY_SCORE, Source
from rocwise.ranking.tally import Tally, join, running
from rocwise.results.arrays import Floats

LARGE = 5000  # subjects
_BUNDLES = 256
_DISTANCES = np.unique(np.floor(1.1 ** np.arange(-1, 390)))


def is_large(source: Source) -> bool:
    """Tell whether the grouped form should stand in for the bootstrap of the rows."""
    if source.rows is None:
        return source.weighted or source.sizes.n > LARGE
    return source.sizes.n > LARGE and source.rows.redraw is None


class GroupedCells:
    """Draws replicates as `Cells` does, of a ranking grouped around the point ``cells``."""

    def __init__(self, source: Source, cells: Any) -> None:
        tp, fp, tn, fn = cells
        sizes, both_ways = source.sizes, np.concatenate([-_DISTANCES, _DISTANCES])
        marks = [
            tp + both_ways * (tp + fn) / sizes.n_positive,
            fp + both_ways * (fp + tn) / sizes.n_negative,
        ]
        merge, need = partial(_merge, marks), EVERY_SCORE._replace(squares=source.weighted)
        tally = merge(join(source.map(merge, need)))  # the second time removes the blocks' ends
        self.tallies = [tally]
        self._means = np.stack([tally.pos, tally.neg]).astype(float)
        self._steps = np.ones_like(self._means)
        if tally.squares is not None:
            np.divide(tally.squares[:2], self._means, out=self._steps, where=self._means > 0)
        rows = source.rows
        clustered = rows is not None and rows.cluster is not None
        self._bundles = _bundles(rows, tally, source.lower) if clustered else None

    def prepare(self, replicates: int) -> int:
        return self._means.size

    def replicates(self, generator: "np.random.Generator", size: int) -> list[Tally]:
        drawn = self._draw(generator, size)
        while (lacking := drawn.max(axis=2).min(axis=1) == 0).any():
            drawn[lacking] = self._draw(generator, int(lacking.sum()))
        tp, fp = running(drawn).swapaxes(0, 1)
        return [replace(self.tallies[0], tp=tp, fp=fp, positives=tp[:, -1], negatives=fp[:, -1])]

    def _draw(self, generator: "np.random.Generator", size: int) -> Floats:
        if self._bundles is None:
            shape = size, *self._means.shape
            return generator.poisson(self._means / self._steps, shape) * self._steps
        bundles = len(self._bundles)
        times = generator.multinomial(bundles, np.full(bundles, 1 / bundles), size).astype(float)
        return np.einsum("rl,lcg->rcg", times, self._bundles)


def _merge(marks: list[Floats], block: Tally) -> Tally:
    """Keep the ends of a block, and the first point to reach each mark."""
    kept = [np.array([0, len(block)])]
    for reached, wanted in zip((block.tp, block.fp), marks, strict=True):
        inside = wanted[(wanted > reached[0]) & (wanted <= reached[-1])]
        kept.append(reached.searchsorted(inside.astype(reached.dtype)))
    points = np.unique(np.concatenate(kept))
    squares = None if block.squares is None else np.add.reduceat(block.squares, points[:-1], 1)
    scores, firsts = block.observed[points[1:] - 1], block.leading[points[:-1]]
    tp, fp = block.tp[points], block.fp[points]
    return Tally(tp, fp, block.positives, block.negatives, scores, firsts, squares)


def _bundles(rows: Any, tally: Tally, lower: bool) -> Floats:
    """Give the amount of each class in each group, for each bundle of clusters."""
    groups = len(tally)
    if lower:
        group = tally.observed.searchsorted(rows.score)
    else:
        group = groups - tally.observed[::-1].searchsorted(rows.score, "right")
    bundle = ((np.bincount(rows.cluster) > 0).cumsum() - 1)[rows.cluster] % _BUNDLES
    place, size = bundle * groups + group, (bundle.max() + 1) * groups
    sides = [np.bincount(place, amount, size) for amount in rows.split(rows.total_weight)]
    return np.stack([side.reshape(-1, groups) for side in sides], axis=1)
