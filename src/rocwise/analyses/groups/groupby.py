"""Dividing the rows of a result by a column of labels, in memory or outside it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.multiclass.result import Multiclass, multiclass
from rocwise.binary import roc
from rocwise.curve import Curve
from rocwise.io.frames import Columns
from rocwise.io.large import large_table, needs_memory
from rocwise.io.several import names_in, several
from rocwise.measures.areas.auc import AUC
from rocwise.measures.areas.grouped import GroupAreas, group_areas
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Ints
from rocwise.validation.binary import require_both_classes
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels, check_aligned
from rocwise.validation.sample import missing_values, sample

if TYPE_CHECKING:
    from rocwise.io.out_of_core.dataset import Dataset

Part = Curve | Multiclass


@dataclass(frozen=True, eq=False)
class RowDivision:
    """The rows of ``pooled``, each with the position of its label among ``labels``."""

    pooled: Part
    name: str
    labels: Sequence[Any]
    rows: Rows
    codes: Ints

    def areas(self, curve: Curve) -> GroupAreas:
        """Judge a curve on the pooled rows within each part."""
        assert curve.source.rows is not None
        return group_areas(curve.source.rows, self.codes, len(self.labels), curve.lower)

    def part(self, place: int) -> Part:
        """Make a sample of its own from one part, at a cost that follows its size alone."""
        rows, members = self.rows, self._members[place]
        columns: Any = (rows.truth, rows.score, rows.count, rows.weight, rows.cluster)
        picked: Any = (None if column is None else column[members] for column in columns)
        return _on_rows(self.pooled, Rows(*picked), self.pooled.reading)

    @property
    def nested(self) -> bool:
        """Whether every cluster lies within one part."""
        if (cluster := self.rows.cluster) is None:
            return True
        home = np.zeros(cluster.max() + 1, self.codes.dtype)
        home[cluster] = self.codes
        return np.array_equal(home[cluster], self.codes)

    @cached_property
    def _members(self) -> list[Ints]:
        return np.split(self.codes.argsort(kind="stable"), np.bincount(self.codes).cumsum())


@dataclass(frozen=True, eq=False)
class LargeDivision:
    """The same for a Dataset. ``counts`` has the rows of each label; ``make`` ranks some rows."""

    pooled: Part
    name: str
    counts: Mapping[Any, int]
    dataset: "Dataset"
    make: Callable[..., Part]

    rows = None
    nested = True

    @cached_property
    def labels(self) -> Sequence[Any]:
        return tuple(self.counts)

    def areas(self, curve: Curve) -> GroupAreas:
        from rocwise.analyses.groups.out_of_core import large_group_areas

        source: Any = curve.source
        found, too_large = large_group_areas(source, self.name, self.counts)
        for place in too_large:
            alone = type(source)(self._where(place), source.columns, source.lower, "drop")
            found.values[place] = AUC.value(alone)
        return found

    def part(self, place: int) -> Part:
        return self.make(data=self._where(place))

    def _where(self, place: int) -> "Dataset":
        return self.dataset.where(self.name, [self.labels[place]], among=self.labels)


Division = RowDivision | LargeDivision


def divide(truth: Any, score: Any, by: Any, about: str, options: dict[str, Any]) -> Division:
    """Divide the rows by the argument ``about``; the options go to `roc` or `multiclass`."""
    data, missing = options.get("data"), options.get("missing", "raise")
    names = names_in(truth, score, by, *map(options.get, ("count", "weight", "cluster")))
    dataset = None if data is None else large_table(data, options.get("memory"), *names)
    columns = dataset or Columns(data, *names_in(score, by))
    many = options.get("classes") is not None or several(score, columns, "scores")
    make = partial(multiclass if many else roc, truth, score, **options)
    if not isinstance(columns, Columns):
        return _divide_large(columns, make, by, about, missing)
    by = columns.labels(by, about)
    check_aligned(truth, score, by)
    return _divide_rows(make(), as_labels(by, about), missing)


def _divide_rows(pooled: Part, labels: Labels, missing: str) -> RowDivision:
    rows = pooled.rows if isinstance(pooled, Multiclass) else pooled.source.rows
    assert rows is not None
    every_row = Numbers(pooled.name, rows.truth if rows.kept is None else rows.kept)
    used = sample([every_row, labels], missing=missing)
    if used.kept is not None:
        fewer = rows.take(rows.cut(used.kept))
        told = pooled.reading
        dropped, cautions = told.dropped + len(rows) - len(fewer), told.cautions + used.cautions
        pooled = _on_rows(pooled, fewer, told._replace(dropped=dropped, cautions=cautions))
        rows = fewer
    return RowDivision(pooled, labels.name, labels.values, rows, rows.cut(labels.codes))


def _divide_large(
    dataset: "Dataset", make: Callable[..., Part], by: Any, about: str, missing: str
) -> LargeDivision:
    if not isinstance(by, str):
        raise needs_memory(about)
    name = dataset.find(by, about)
    counts = dataset.counts(name)
    rows, lacking = sum(counts.values()), counts.pop(None, 0)
    cautions = (missing_values([(name, lacking)], lacking, rows, missing),) if lacking else ()
    pooled = make(data=dataset.where(name, counts, among=counts) if lacking else dataset)
    told = pooled.reading
    reading: Any = told._replace(dropped=told.dropped + lacking, cautions=told.cautions + cautions)
    if isinstance(pooled, Multiclass):
        pooled, make = replace(pooled, reading=reading), partial(make, classes=pooled.classes)
    else:
        pooled = Curve(pooled.source, reading, pooled.frame_kind)
    order = as_labels(list(counts), name).codes.argsort()
    items = list(counts.items())
    return LargeDivision(pooled, name, dict(items[i] for i in order), dataset, make)


def _on_rows(result: Part, rows: Rows, reading: Any) -> Part:
    if isinstance(result, Multiclass):
        return result.from_rows(rows, reading, result.lower, result.frame_kind)
    require_both_classes(rows)
    return Curve(ArraySource(rows, result.lower), reading, result.frame_kind)
