"""Areas averaged over classes, over pairs of classes or over cells, and their influences.

Rows are as in `validation.multiclass`, and ``sources`` has the one-against-the-rest ranking
of each class. The subject is the unit throughout: its influences on all the classes' areas are
added up before they are squared.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from rocwise.inference import influence
from rocwise.inference.statistic import Statistic
from rocwise.measures.areas.auc import AUC
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.columns import losses
from rocwise.ranking.crosstab import totals
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Sizes, Source
from rocwise.ranking.tally import Tally, dot, running
from rocwise.ranking.threads import each
from rocwise.ranking.transpose import transposed
from rocwise.results.arrays import Array, Bools, Floats, Ints
from rocwise.validation.multilabel import known_cells

_MOST_COUNTED_INTO = 1 << 15  # rows of the smaller side; more than these leave the cache


class Average(NamedTuple):
    """A value, and a function that gives each unit's influence on it as `influence.units` does."""

    value: float
    units: Callable[[], Any]


def class_source(rows: Rows, position: int, lower: bool = False) -> ArraySource:
    """Rank one class against the rest, on its own column or on the only one.

    A label is ranked on the rows in which it is known.
    """
    score = np.ascontiguousarray(rows.score[:, position % rows.score.shape[1]])
    truth = _members(rows, position)
    own = replace(rows, truth=truth, score=score)
    known = known_cells(rows.truth[:, position, None]) if rows.truth.ndim == 2 else None
    return ArraySource(own if known is None else own.take(known[:, 0]), lower)


def cell_source(rows: Rows, lower: bool = False) -> ArraySource:
    """Rank all cells together, class after class. Its cells are not independent units."""
    k = rows.score.shape[1]
    truth = np.concatenate([_members(rows, position) for position in range(k)])
    count = None if rows.count is None else np.tile(rows.count, k)
    weight = None if rows.weight is None else np.tile(rows.weight, k)
    cells, known = Rows(truth, rows.score.T.ravel(), count, weight), known_cells(rows.truth)
    return ArraySource(cells if known is None else cells.take(known.T.ravel()), lower)


def class_totals(sources: Sequence[Source]) -> Floats:
    """Give two rows: the weight of each class, and that of its rest."""
    return np.array([_totals(source) for source in sources], float).T


def class_weights(sources: Sequence[Source], weighted: bool) -> Floats:
    """Give each class its weight in an average: equal, or in proportion to its size."""
    sizes = class_totals(sources)[0] if weighted else np.ones(len(sources))
    return sizes / sizes.sum()


def class_values(statistic: Statistic, sources: Sequence[Source]) -> list[float]:
    """Give the statistic of each class or label. Every average over them starts from here."""
    # Sources outside memory take turns, since each may use the whole memory limit.
    value = _class_auc if statistic is AUC else statistic.value
    return list((map if sources[0].rows is None else each)(value, sources))


def _class_auc(source: Source) -> float:
    """Count the larger side into the smaller where that is quicker than ranking them both."""
    rows, m, n = source.rows, int(source.sizes.n_positive), int(source.sizes.n_negative)
    if rows is None or rows.total_weight is not None:
        return AUC.value(source)
    if min(m, n) > _MOST_COUNTED_INTO:  # a source of its own, so that no class keeps its buckets
        return AUC.value(ArraySource(rows, source.lower))
    if (counted := losses(rows.score, rows.truth if m <= n else ~rows.truth)) is None:
        return AUC.value(source)
    lost = int(counted[0]) - min(m, n) ** 2
    return (2 * m * n - lost if (m <= n) != source.lower else lost) / (2 * m * n)


def over_classes(statistic: Statistic, sources: Sequence[Source], weighted: bool) -> Average:
    """Average a statistic over the classes."""
    values = class_values(statistic, sources)
    weights = class_weights(sources, weighted)
    mean = _mean(np.array(values), weights)

    def units_of(total: float, source: Source, weight: float, value: float) -> Any:
        # Weights that follow the class sizes are estimated too, with no small-sample factor.
        shift = (value - mean) / total / math.sqrt(source.sizes.corrections[0]) if weighted else 0
        part = influence.scaled(statistic.influence(source, value), (weight, weight), shift)
        found, rows = influence.units(source, part), source.rows
        return found if rows is None or not rows.independent else _in_place(found, rows.kept)

    def units() -> Any:
        total = class_totals(sources)[0].sum()
        return reduce(_added, map(partial(units_of, total), sources, weights, values))

    return Average(mean, units)


def over_cells(statistic: Statistic, cells: ArraySource, rows: Rows, sizes: Sizes) -> Average:
    """Give the micro average: the statistic of all cells, of which each subject has a row."""
    value = statistic.value(cells)

    def units() -> Floats:
        by_cell = _in_place(cells.by_row(statistic.influence(cells, value)), cells.rows.kept)
        by_subject = by_cell.reshape(-1, len(rows)).sum(axis=0)
        return rows.per_unit(by_subject) * math.sqrt(sizes.correction)

    return Average(value, units)


def no_skill(sources: Sequence[Source]) -> float:
    """Give the micro AUC of scoring every subject with the prevalence of each class."""
    sides = class_totals(sources)
    sides = sides[:, sides.any(axis=0)]
    # Classes that are equally common tie, which gives the same area as any order of them.
    tp, fp = running(sides[:, np.argsort(-sides[0] / sides.sum(axis=0))])
    return float(AUC.part(Tally(tp, fp, tp[-1], fp[-1])))


def pair_weights(sizes: Floats, *, weighted: bool, ordered: bool) -> Floats:
    """Give each ordered pair its weight in an average: equal, or by the size of its two classes.

    An ordered marker has only the pairs in which the later class is the positive one.
    """
    k = len(sizes)
    weights = np.tri(k, k, -1) if ordered else 1 - np.eye(k)
    if weighted:
        weights *= sizes[:, None] + sizes
    return weights / weights.sum()


class PairAreas:
    """``areas[i, j]`` is the AUC of class ``i`` against class ``j``, on the score of ``i``.

    Hand and Till (2001), Machine Learning 45, 171-186.
    """

    def __init__(self, rows: Rows, sources: Sequence[ArraySource]) -> None:
        self._rows, self._sources = rows, sources
        self.sizes = class_totals(sources)[0]
        wins = np.array(each(self._wins, sources))
        self.areas = np.minimum(wins / np.outer(self.sizes, self.sizes), 1)

    def average(self, weights: Floats, weighted: bool = False) -> Average:
        """Average the areas; ``weighted`` says that the weights follow the class sizes."""
        mean = _mean(self.areas.ravel(), weights.ravel())

        def units() -> Floats:
            codes = self._rows.truth
            values = np.zeros(len(codes))
            for i in np.flatnonzero(weights.any(axis=1)).tolist():
                values += self._influence(i, weights[i])
            m = np.array([source.sizes.effective_positive for source in self._sources])
            values *= np.sqrt(np.divide(m, m - 1, out=np.zeros(len(m)), where=m > 1))[codes]
            if weighted:
                slopes = weights * (self.areas - mean) / (self.sizes[:, None] + self.sizes)
                values += (slopes.sum(axis=0) + slopes.sum(axis=1))[codes]
            return self._rows.per_unit(values)

        return Average(mean, units)

    def _wins(self, source: ArraySource) -> Floats:
        own, codes = source.rows, self._rows.truth
        if own.total_weight is None:
            lost = losses(own.score, own.truth, codes, len(self._sources))
            if lost is not None:
                return lost / 2 if source.lower else source.sizes.n_positive * self.sizes - lost / 2
        beaten_by, total_weight = source.by_row(_positives_above), self._rows.total_weight
        wins = beaten_by if total_weight is None else beaten_by * total_weight
        return totals(self._rows.truth, len(self._sources), wins)

    def _influence(self, i: int, weights: Floats) -> Floats:
        """Give each row's influence on the areas of class ``i``, summed with their weights."""
        codes, total_weight, areas = self._rows.truth, self._rows.total_weight, self.areas[i]
        tally, entry = self._sources[i].locate()
        per_row = (weights / self.sizes)[codes]
        values = per_row * (_above(tally.tp)[entry] / self.sizes[i] - areas[codes])
        negatives = running(
            np.bincount(
                entry, per_row if total_weight is None else per_row * total_weight, len(tally)
            )
        )
        own = codes == i
        values[own] = (
            negatives[-1] - _above(negatives)[entry[own]] - dot(weights, areas)
        ) / self.sizes[i]
        return values


def one_vs_one(codes: Ints, scores: Array) -> Floats:
    """Give `PairAreas.areas` of plain arrays. Every class must have some rows."""
    rows = Rows(codes, transposed(scores).T)
    return PairAreas(
        rows, [class_source(rows, position) for position in range(scores.shape[1])]
    ).areas


def _members(rows: Rows, position: int) -> Bools:
    truth = rows.truth
    return truth == position if truth.ndim == 1 else truth[:, position].view(np.int8) == 1


def _in_place(values: Floats, kept: Bools | None) -> Floats:
    """Put the influences of some rows among those of all. A row that is left out has none."""
    if kept is None:
        return values
    placed = np.zeros(len(kept))
    placed[kept] = values
    return placed


def _added(total: Any, units: Any) -> Any:
    """Add the influences of two classes. A label may be unknown in all of the last clusters."""
    if isinstance(total, np.ndarray) and len(total) != len(units):
        size = max(len(total), len(units))
        total, units = (np.pad(each, (0, size - len(each))) for each in (total, units))
    return total + units


def _totals(source: Source) -> tuple[float, float]:
    if source.weighted and source.sizes.n_positive and source.sizes.n_negative:
        return source.map(_weights)[0]
    if source.weighted and (rows := source.rows) is not None:  # one side only, so no ranking
        positive, negative = rows.split(rows.total_weight)
        return positive.sum(), negative.sum()
    return source.sizes.n_positive, source.sizes.n_negative


def _weights(block: Tally) -> tuple[float, float]:
    return block.positives, block.negatives


def _positives_above(block: Tally) -> tuple[Floats, Floats]:
    above = _above(block.tp)
    return above, above


def _above(cumulative: Array) -> Floats:
    """Give the weight above each entry, with half of its own."""
    return (cumulative[1:] + cumulative[:-1]) / 2


def _mean(values: Floats, weights: Floats) -> float:
    """Give a weighted mean that rounding cannot carry past its values."""
    counted = values[weights > 0]
    return float(np.clip(dot(values, weights), counted.min(), counted.max()))
