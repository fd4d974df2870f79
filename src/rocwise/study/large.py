"""A cohort whose rows stay in files or on Spark. Statistics get its column names and Dataset."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self, cast

import numpy as np

from rocwise.io.files import Table
from rocwise.io.large import needs_memory
from rocwise.io.out_of_core.dataset import Dataset
from rocwise.io.out_of_core.stream import Stream
from rocwise.results.caution import Caution
from rocwise.study.cohort import Cohort
from rocwise.study.conditions import RowFilter, no_row_matches, row_filters
from rocwise.study.derived import derived_outcome
from rocwise.study.design import read_cohort
from rocwise.study.findings import RowCounts
from rocwise.study.grouping import check_sets_left
from rocwise.study.options import Options
from rocwise.study.reading import conventions
from rocwise.study.row_counts import Cells, count_rows
from rocwise.study.subjects import check_large_subjects
from rocwise.validation.binary import check_class_sizes
from rocwise.validation.outcome import listed
from rocwise.validation.spelling import label_key


class Named(str):
    """The name of a column outside memory. It stands in for the column, and knows its labels."""

    words: Mapping[Any, str] = {}
    count_labels: Callable[[], dict[Any, int]]

    @property
    def name(self) -> str:
        return str(self)

    @property
    def values(self) -> tuple[Any, ...]:
        return tuple(self.counts())

    def counts(self) -> dict[Any, int]:
        return self._counts

    @cached_property
    def _counts(self) -> dict[Any, int]:
        return {label: n for label, n in self.count_labels().items() if label is not None}

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


@dataclass(frozen=True, eq=False)
class NamingDataset(Dataset):
    """A Dataset that `read_cohort` can read, without the rows that lack a ``required`` column.

    ``required`` pairs the name of a column with the method of `Table` that reads it.
    """

    required: tuple[tuple[str, str], ...] = ()
    cautions: tuple[Caution, ...] = ()  # as a Table has

    def numbers(self, name: str, *, about: str, levels: Any = None) -> Named:
        return Named(self.find(name, about))

    def labels(self, name: str, *, about: str, named: Collection[Any] = ()) -> Named:
        column = self.numbers(name, about=about)
        column.count_labels = partial(self.counts, column.name, named)
        return column

    def stream(self, names: Sequence[str], read: Callable[[Table], Any]) -> Stream:
        if not self.required:
            return super().stream(names, read)
        needed = [*names, *(name for name, _ in self.required)]
        return super().stream(needed, partial(_on_complete_rows, self.required, read))


def _on_complete_rows(
    required: Sequence[tuple[str, str]], read: Callable[[Table], Any], table: Table
) -> Any:
    gaps = (getattr(table, kind)(name).missing for name, kind in required)
    lacking = [gap for gap in gaps if gap is not None]
    return read(table.take(~np.any(lacking, axis=0)) if lacking else table)


@dataclass(frozen=True, eq=False, kw_only=True)
class LargeCohort(Cohort):
    """``cells`` counts its subjects by set, subgroup and outcome."""

    dataset: NamingDataset
    cells: Cells = field(default_factory=Cells)

    @property
    def sampling(self) -> dict[str, Any]:
        dataset = self.dataset
        if any(isinstance(side, tuple) for side in self.classes):
            # A value that only incomplete rows hold would be taken for a stray one.
            dataset = dataset.where(self.truth, list(self.cells.totals("truth")))
        return super().sampling | {"data": dataset}

    @property
    def outcome(self) -> dict[str, Any]:
        subjects, present = self.subjects(), self.cells.totals("truth")
        check_class_sizes(subjects.get(self.positive, 0), subjects.get(self.negative, 0))
        sides = {"positive": self.positive, "negative": self.negative}
        return {name: [v for v in listed(side) if v in present] for name, side in sides.items()}

    def parts(self, role: str) -> Iterator[tuple[Any, Self]]:
        for value in self.cells.totals(role):
            dataset = self.dataset.where(self.roles[role], [value])
            yield value, replace(self, dataset=dataset, cells=self.cells.where(role, value))

    def subjects(self, rows: Any = None) -> dict[Any, int]:
        return self.by_class(self.cells.totals("truth"))

    def n_subgroups(self) -> float:
        return self.cells.n_subgroups


def read_large(dataset: Dataset, options: Options) -> tuple[LargeCohort, RowCounts]:
    """Do what `read_cohort` and `complete_rows` do, in two passes, and one for each check."""
    for name in options.given():
        if options.settings()[name].in_memory or (name == "count" and options.truth is None):
            raise needs_memory(name)
    dataset = replace(dataset, conventions=conventions(dataset, options))
    table, read = _filtered(NamingDataset(**vars(dataset)), options.where)
    rule = derived_outcome(table, options)
    if rule is not None and not table.stream([rule.name], rule.is_literal).fold(int):
        table = replace(table, filters=(*table.filters, rule))
    cohort = read_cohort(cast(Table, table), options)
    cells, rows = count_rows(table, cohort, options)
    every_set = {"split": table.labels(options.split, about="split")} if options.split else {}
    for role in cohort.roles.keys() & {"by", "split"}:
        cohort.roles[role].count_labels = partial(cells.totals, role)
    kinds = {cohort.roles[role].name: "labels" for role in ("by", "split") if role in cohort.roles}
    if options.missing != "each":
        kinds |= {c.name: "numbers" for each in cohort.predictors for c in each.columns}
    gaps = [each.column for each in rows.left_out]
    required = tuple((name, kinds[name]) for name in gaps if name in kinds)
    large = LargeCohort(**vars(cohort), dataset=replace(table, required=required), cells=cells)
    check_sets_left(replace(cohort, roles=every_set), large, rows)
    check_large_subjects(large.dataset, cohort, options)
    return large, rows if read is None else replace(rows, read=read, filtered=read - rows.read)


def _filtered(table: NamingDataset, where: Sequence[str]) -> tuple[NamingDataset, int | None]:
    """Apply ``where``, having checked that each value occurs. Also count the rows before it."""
    filters = row_filters(table, where)
    if not filters:
        return table, None
    batches = table.stream([each.name for each in filters], partial(_count_wanted, filters))
    found: Counter[Any] = batches.fold(Counter) or Counter()
    for each in filters:
        for value in each.values:
            if not found[each.name, value]:
                raise no_row_matches([f"{each.name}={value}"])
    filtered = replace(table, filters=(*table.filters, *filters))
    if not found["kept"]:
        raise no_row_matches(where)
    return filtered, found["read"]


def _count_wanted(filters: Sequence[RowFilter], table: Table) -> dict[Any, int]:
    found: dict[Any, int] = {"read": table.height}
    kept = table
    for each in filters:
        if each.values:
            keys = set(map(label_key, table.labels(each.name, named=each.values).counts()))
            found |= {(each.name, value): 1 for value in each.values if label_key(value) in keys}
        kept = each.apply(kept)
    return found | {"kept": kept.height}
