"""Grouping the rows of a result by a column of labels, in memory or outside it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.groups.keys import crossed, key_columns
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
from rocwise.results.arrays import Bools, Ints
from rocwise.validation.binary import require_both_classes
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels
from rocwise.validation.sample import missing_values, sample

if TYPE_CHECKING:
    from rocwise.io.out_of_core.dataset import Dataset

Result = Curve | Multiclass


@dataclass(frozen=True, eq=False)
class RowGroupBy:
    """The rows of ``pooled``, each with the position of its label among ``labels``."""

    pooled: Result
    name: str
    labels: Sequence[Any]
    rows: Rows
    codes: Ints

    def areas(self, curve: Curve) -> GroupAreas:
        """Judge a curve on the pooled rows within each group."""
        rows = curve.source.rows
        assert rows is not None
        if len(rows) < len(self.rows):  # a label that some rows lack; its curve only counts them
            rows = replace(self.rows, truth=self.rows.truth[:, 0] == 1, score=self.codes)
        return group_areas(rows, self.codes, len(self.labels), curve.lower)

    def group(self, position: int) -> Result:
        """Make a sample of its own from one group, at a cost that follows its size alone."""
        return self.subset(self._members[position])

    def curve(self, position: int) -> Curve:
        """Rank one group's rows, although they may lack a class and so have only some rates."""
        pooled = self.pooled
        assert isinstance(pooled, Curve)
        source = ArraySource(some_rows(self.rows, self._members[position]), pooled.lower)
        return Curve(source, pooled.reading, pooled.frame_kind)

    def subset(self, members: Ints | Bools) -> Result:
        """Make a sample of its own from some of the rows."""
        return _on_rows(self.pooled, some_rows(self.rows, members), self.pooled.reading)

    def on(self, pooled: Result) -> "RowGroupBy":
        """Group the same result, after pairing has left it with only some of these rows."""
        rows = rows_of(pooled)
        codes = self.codes if rows.kept is None else self.codes[self.rows.cut(rows.kept)]
        return replace(self, pooled=pooled, rows=rows, codes=codes)

    @property
    def nested(self) -> bool:
        """Whether every cluster lies within one group."""
        if (cluster := self.rows.cluster) is None:
            return True
        home = np.zeros(cluster.max() + 1, self.codes.dtype)
        home[cluster] = self.codes
        return np.array_equal(home[cluster], self.codes)

    @cached_property
    def _members(self) -> list[Ints]:
        return list(members_of(self.codes, np.arange(len(self.labels))))


@dataclass(frozen=True, eq=False)
class OutOfCoreGroupBy:
    """The same for a Dataset. ``counts`` has the rows of each label; ``make`` ranks some rows."""

    pooled: Result
    name: str
    counts: Mapping[Any, int]
    dataset: "Dataset"
    make: Callable[..., Result]

    rows = None
    nested = True

    @cached_property
    def labels(self) -> Sequence[Any]:
        return tuple(self.counts)

    def areas(self, curve: Curve) -> GroupAreas:
        from rocwise.analyses.groups.out_of_core import out_of_core_areas

        source: Any = curve.source
        found, too_large = out_of_core_areas(source, self.name, self.counts)
        for position in too_large:
            found.values[position] = AUC.value(self._source(source, position))
        return found

    def curve(self, position: int) -> Curve:
        pooled = self.pooled
        assert isinstance(pooled, Curve)
        return Curve(self._source(pooled.source, position), pooled.reading, pooled.frame_kind)

    def _source(self, whole: Any, position: int) -> Any:
        return type(whole)(self._where(position), whole.columns, whole.lower, "drop", whole.reading)

    def group(self, position: int) -> Result:
        return self.make(data=self._where(position))

    def _where(self, position: int) -> "Dataset":
        return self.dataset.where(self.name, [self.labels[position]], among=self.labels)


GroupBy = RowGroupBy | OutOfCoreGroupBy


def group_by(
    truth: Any, score: Any, by: Any, about: str, options: dict[str, Any], outer: Any = None
) -> GroupBy:
    """Group the rows by the argument ``about``, within any ``outer`` groups.

    The options go to `roc` or `multiclass`.
    """
    data, missing = options.get("data"), options.get("missing", "raise")
    names = names_in(truth, score, by, outer, *map(options.get, ("count", "weight", "cluster")))
    dataset = None if data is None else large_table(data, options.get("memory"), *names)
    columns = dataset or Columns(data, *names_in(score, by, outer))
    many = options.get("classes") is not None or several(score, columns, "scores")
    make = partial(multiclass if many else roc, truth, score, **options)
    if not isinstance(columns, Columns):
        if outer is not None:
            raise needs_memory("repeat")
        return _group_dataset(columns, make, by, about, missing)
    keys = [] if outer is None else key_columns(outer, columns, "repeat", truth, score)
    keys += key_columns(by, columns, about, truth, score)
    return group_rows(make(), crossed(keys), missing)


def curve_and_columns(
    truth: Any, score: Any, by: Any, about: str, options: dict[str, Any]
) -> tuple[Curve, Columns]:
    """Make a Curve with its rows in memory, and the means to read the columns ``by``."""
    data = options.get("data")
    names = names_in(truth, score, by, *map(options.get, ("count", "weight", "cluster")))
    if data is not None and large_table(data, options.get("memory"), *names):
        raise needs_memory(about)
    return roc(truth, score, **options), Columns(data, *names_in(by))


def members_of(codes: Ints, wanted: Ints) -> Iterator[Ints]:
    """Give the positions of the rows that have each of some codes."""
    narrow = codes.astype(np.min_scalar_type(codes.max()))  # NumPy sorts small types by radix
    order = narrow.argsort(kind="stable")
    bounds = np.r_[0, np.bincount(codes, minlength=wanted.max(initial=0) + 1).cumsum()].tolist()
    return (order[bounds[code] : bounds[code + 1]] for code in wanted.tolist())


def some_rows(rows: Rows, members: Ints | Bools) -> Rows:
    """Pick rows as a sample of their own, at a cost that follows their number alone."""
    columns: Any = (rows.truth, rows.score, rows.count, rows.weight, rows.cluster)
    picked: Any = (None if column is None else column[members] for column in columns)
    return Rows(*picked)


def rows_of(result: Result) -> Rows:
    rows = result.rows if isinstance(result, Multiclass) else result.source.rows
    assert rows is not None
    return rows


def group_rows(pooled: Result, labels: Labels, missing: str) -> RowGroupBy:
    """Group a result by labels that were given for all of the caller's rows."""
    rows = rows_of(pooled)
    every_row = Numbers(pooled.name, rows.truth if rows.kept is None else rows.kept)
    used = sample([every_row, labels], missing=missing)
    if used.kept is not None:
        fewer = rows.take(rows.cut(used.kept))
        before = pooled.reading
        dropped, cautions = before.dropped + len(rows) - len(fewer), before.cautions + used.cautions
        pooled = _on_rows(pooled, fewer, before._replace(dropped=dropped, cautions=cautions))
        rows = fewer
    return RowGroupBy(pooled, labels.name, labels.values, rows, rows.cut(labels.codes))


def _group_dataset(
    dataset: "Dataset", make: Callable[..., Result], by: Any, about: str, missing: str
) -> OutOfCoreGroupBy:
    if not isinstance(by, str):
        raise needs_memory(about)
    name = dataset.find(by, about)
    counts = dataset.counts(name)
    rows, lacking = sum(counts.values()), counts.pop(None, 0)
    cautions = (missing_values([(name, lacking)], lacking, rows, missing),) if lacking else ()
    pooled = make(data=dataset.where(name, counts, among=counts) if lacking else dataset)
    before = pooled.reading
    reading: Any = before._replace(
        dropped=before.dropped + lacking, cautions=before.cautions + cautions
    )
    if isinstance(pooled, Multiclass):
        pooled, make = replace(pooled, reading=reading), partial(make, classes=pooled.classes)
    else:
        pooled = Curve(pooled.source, reading, pooled.frame_kind)
    order = as_labels(list(counts), name).codes.argsort()
    items = list(counts.items())
    return OutOfCoreGroupBy(pooled, name, dict(items[i] for i in order), dataset, make)


def _on_rows(result: Result, rows: Rows, reading: Any) -> Result:
    if isinstance(result, Multiclass):
        return result._from_rows(rows, reading, result.lower, result.frame_kind)
    require_both_classes(rows)
    return Curve(ArraySource(rows, result.lower), reading, result.frame_kind)
