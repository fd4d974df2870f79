"""One pass over a table outside memory, to count who is in each group and who is left out."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, Self

from rocwise.io.files import Table
from rocwise.io.out_of_core.dataset import Dataset
from rocwise.study.cohort import MOST_SUBGROUPS, Cohort
from rocwise.study.complete import find_gaps
from rocwise.study.findings import LeftOut, RowCounts
from rocwise.study.options import Options
from rocwise.study.reading import read_roles, read_truth
from rocwise.validation.spelling import label_key, label_order


class Cell(NamedTuple):
    split: Any
    by: Any
    truth: Any


@dataclass(frozen=True, slots=True)
class Cells:
    """The subjects in each cell. If ``crowded``, there were too many subgroups to tell apart."""

    subjects: Counter[Cell] = field(default_factory=Counter)
    crowded: bool = False

    @property
    def n_subgroups(self) -> float:
        return math.inf if self.crowded else len(self.totals("by"))

    def totals(self, role: str) -> dict[Any, int]:
        """Count the subjects by the values of one column, in the order of labels."""
        found: Counter[Any] = Counter()
        for cell, n in self.subjects.items():
            found[getattr(cell, role)] += n
        del found[None]
        return {v: found[v] for v in sorted(found, key=lambda v: label_order(label_key(v)))}

    def where(self, role: str, value: Any) -> Self:
        kept = {cell: n for cell, n in self.subjects.items() if getattr(cell, role) == value}
        return replace(self, subjects=Counter(kept))


@dataclass(frozen=True, slots=True)
class _Counted:
    """``rows``, ``classes`` and ``sets`` count each column's gaps; under ``None``, all left out."""

    read: int = 0
    cells: Cells = field(default_factory=Cells)
    rows: Counter[str | None] = field(default_factory=Counter)
    classes: Counter[tuple[str | None, Any]] = field(default_factory=Counter)
    sets: Counter[tuple[str | None, Any]] = field(default_factory=Counter)

    def __add__(self, other: Self) -> Self:
        ours, theirs = self.cells, other.cells
        cells = Cells(ours.subjects + theirs.subjects, ours.crowded or theirs.crowded)
        gaps = self.rows + other.rows, self.classes + other.classes, self.sets + other.sets
        return type(self)(self.read + other.read, cells, *gaps)


def count_rows(dataset: Dataset, cohort: Cohort, options: Options) -> tuple[Cells, RowCounts]:
    """Count the rows of a cohort whose columns are only names."""
    names = [column.name for column in cohort.columns]
    batches = dataset.stream(names, partial(_read_batch, cohort, options))
    counted = batches.fold(partial(_count, options)) or _Counted()
    # Batches may spell one label in several ways.
    spellings = {"truth": {label_key(value): value for value in cohort.truth.values}}

    def spelt(role: str, value: Any) -> Any:
        return spellings.setdefault(role, {}).setdefault(label_key(value), value)

    def gaps_of(column: str | None, role: str, counts: Counter[Any]) -> dict[Any, int]:
        found: Counter[Any] = Counter()
        for (name, value), n in counts.items():
            if name == column:
                found[spelt(role, value)] += n
        return dict(found)

    def by_class(column: str | None) -> dict[Any, int]:
        return cohort.by_class(gaps_of(column, "truth", counted.classes))

    def left_out(name: str) -> LeftOut:
        n, by_set = counted.rows[name], gaps_of(name, "split", counted.sets)
        return LeftOut(column=name, n=n, by_class=by_class(name), rows=(), by_set=by_set)

    subjects: Counter[Cell] = Counter()
    for cell, n in counted.cells.subjects.items():
        subjects[Cell(*map(spelt, Cell._fields, cell))] += n
    cells, dropped = replace(counted.cells, subjects=subjects), counted.rows[None]
    return cells, RowCounts(
        read=counted.read,
        used=counted.read - dropped,
        classes=cohort.by_class(cells.totals("truth")),
        dropped=dropped,
        dropped_by_class=by_class(None),
        left_out=tuple(left_out(name) for name in names if counted.rows[name]),
    )


def _read_batch(plan: Cohort, options: Options, table: Table) -> Cohort:
    truth = read_truth(table, options)
    predictors = tuple(
        replace(each, columns=tuple(table.numbers(name, about="scores") for name in each.columns))
        for each in plan.predictors
    )
    return Cohort(plan.design, truth, predictors, read_roles(table, options), classes=truth.values)


def _count(options: Options, batch: Cohort) -> _Counted:
    gaps, lacking = find_gaps(batch, options.missing)
    counted = _Counted(len(batch.truth))
    batch = replace(batch, predictors=())
    if lacking is not None:
        for name, gap in (*gaps.items(), (None, lacking)):
            counted.rows[name] = int(gap.sum())
            counted.classes.update({(name, value): n for value, n in batch.subjects(gap).items()})
            counted.sets.update({(name, value): n for value, n in batch.by_set(gap).items()})
        batch = batch.take(~lacking)
    crowded = batch.n_subgroups() > MOST_SUBGROUPS
    subjects: Counter[Cell] = Counter()
    for split, rows in batch.parts("split") if options.split else [(None, batch)]:
        for by, part in rows.parts("by") if options.by and not crowded else [(None, rows)]:
            subjects.update({Cell(split, by, value): n for value, n in part.subjects().items()})
    return replace(counted, cells=Cells(subjects, crowded))
