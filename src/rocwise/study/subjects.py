"""Refusing to count a subject twice: a column that is named like an ID, and repeats."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files import Table
from rocwise.io.files.cells import MISSING_MARKS, as_text, is_readable
from rocwise.io.files.describe import is_id_name
from rocwise.ranking.crosstab import count_distinct
from rocwise.results.arrays import Array
from rocwise.study.cohort import Cohort
from rocwise.study.complete import find_gaps
from rocwise.study.options import Options
from rocwise.validation.column import Labels

MOST_COLUMNS = 100  # that are searched for the one which tells a subject's rows apart
SAMPLED_IDS = 100_000  # of a table outside memory

_SUBJECT = re.compile(
    r"(patient|pt|case|subject|subj|participant|person|animal)[\W_]?(id|no\.?|code|name)?"
    r"|pid|u?subjid|(患者|病人|病例|受试者)(姓名|号)?|病理号",
    re.IGNORECASE,
)
# IDs of what many subjects share.
_SHARED = re.compile(
    r"(^|[\W_])(site|hospital|cent(er|re)|ward|bed|batch|plate|group|arm|class|label|category|"
    r"model|run|fold|split|reader|rater|doctor|device|visit)[\W_]?(id|idx)$"
    r"|床号|(医院|中心|科室|批次|分组|医生)(编号|id)",
    re.IGNORECASE,
)
# Row numbers, which often start again in each part of a table.
_COUNTER = re.compile(
    r"no\.?|#|idx|index|\.?row[ _.]?(index|name|id|no\.?|num|number)?|unnamed: 0|序[号號]",
    re.IGNORECASE,
)
# The values that tidymodels writes in its columns id and id2.
_RESAMPLE = r"(?i)^(fold|repeat|resample|bootstrap)\d+$"
_FEWEST_SUBJECTS = 3  # a column "case" with two values is a yes or a no


def may_identify(name: str) -> bool:
    """Tell whether a column is named as an ID is, or just "patient", "case" or the like."""
    return is_id_name(name) or bool(_SUBJECT.fullmatch(name))


def check_subjects(table: Table, cohort: Cohort, options: Options) -> None:
    """Stop if the rows to be analysed repeat an ID. ``cohort`` has all the rows of ``table``."""
    options.check_runs(table, cohort)
    if (pooled := options.pooled_rows(cohort)) is not None:
        table, cohort = table.take(pooled), cohort.take(pooled)
    repeating = [name for name in _id_columns(table, cohort, options) if _may_repeat(table, name)]
    if not repeating:
        return
    if (lacking := find_gaps(cohort, options.missing)[1]) is not None:
        table, cohort = table.take(~lacking), cohort.take(~lacking)
    subjects = (table.labels(name, as_written=True) for name in repeating)
    # With a patient's ID and a family's, the subject is the one that repeats less.
    found = [(n, each) for each in subjects if (n := _repeated_rows(each, cohort, options))]
    if found:
        n, subject = min(found, key=lambda pair: pair[0])
        error = _repeated(table, subject, n, cohort)
        designs = (spec.design for spec in options.analyses if spec.design)
        if other := next(filter(None, (d.explain_repeats(table, subject) for d in designs)), None):
            error = InputError(
                "{sentence} {next}", sentence=other, next=error.message, about="cluster"
            )
        raise error


def check_large_subjects(dataset: Any, cohort: Cohort, options: Options) -> None:
    """Stop if a table outside memory repeats an ID, as far as a sample of its IDs shows."""
    names = _id_columns(dataset, cohort, options)
    for name in (
        name for name in names if not _COUNTER.fullmatch(name) and not options.repeats_rows
    ):
        sample = dataset.stream([name], partial(_Sample.of, name)).fold(_itself)
        if sample and len(sample.hashes) >= _FEWEST_SUBJECTS and sample.repeats:
            raise InputError(
                "The column {subject} repeats, and rows of one subject make the intervals too "
                "narrow. Add {cluster}, with enough {memory} to hold the table. If each row is a "
                "different subject, add {independent}.",
                subject=name,
                cluster=Option("cluster", name),
                memory=Option("memory"),
                independent=Option("independent", True),
                about="cluster",
            )


def _id_columns(table: Any, cohort: Cohort, options: Options) -> list[str]:
    """List the columns that may name a subject, unless the options say how rows are related."""
    settled = options.independent or options.cluster or options.count or options.group_column
    if settled or not cohort.design.checks_ids:
        return []
    used = {column.name for column in (*cohort.columns, *cohort.roles.values())}
    names = [
        name
        for name in table.columns
        if may_identify(name) and not _SHARED.search(name)
        if name not in used and table.columns.count(name) == 1
    ]
    # Two people may share a name, so a number that is theirs alone overrules it.
    numbered = [name for name in names if name != "姓名"]
    return names if all(map(_COUNTER.fullmatch, numbered)) else numbered


def _may_repeat(table: Table, name: str) -> bool:
    cells = table.cells(name).drop_nulls()
    if not is_readable(cells) or cells.n_unique() == len(cells):
        return False
    return cells.dtype != pl.String or not cells.str.contains(_RESAMPLE).all()


def _repeated_rows(subject: Labels, cohort: Cohort, options: Options) -> int:
    """Count the rows whose subject has an earlier row."""
    known = subject.codes >= 0
    ids = subject.codes[known]
    n_ids = count_distinct(ids)
    if n_ids < _FEWEST_SUBJECTS:
        return 0
    if isinstance(cohort.truth, Labels):
        n_pairs = _count_pairs(ids, cohort.truth.codes[known])
        if options.group_sheet:  # each sheet may number its own subjects
            return len(ids) - n_pairs
        if n_pairs > n_ids and (options.repeats_rows or _COUNTER.fullmatch(subject.name)):
            return 0  # a numbering that starts again: one subject would keep one outcome
    return len(ids) - n_ids


def _count_pairs(first: Array, second: Array) -> int:
    return pl.DataFrame({"first": first, "second": second}).n_unique()


def _repeated(table: Table, subject: Labels, n: int, cohort: Cohort) -> InputError:
    fields: dict[str, Any] = {
        "subject": subject.name,
        "cluster": Option("cluster", subject.name),
        "independent": Option("independent", True),
        "about": "cluster",
    }
    used = {column.name for column in replace(cohort, roles={}).columns}
    others = [name for name in table.columns if name not in used and table.columns.count(name) == 1]
    if copies := _numbering_copies(table, subject, others[:MOST_COLUMNS]):
        return InputError(
            "Each {subject} appears once for each value of {column}, so subjects would be counted "
            "several times and the intervals would be too narrow. Keep one value with {where}, or "
            "add {cluster} for repeated measurements. If each row is a different subject, add "
            "{independent}.",
            column=copies.name,
            where=Option("where", f"{copies.name}={next(iter(copies.counts()))}"),
            **fields,
        )
    return InputError(
        "The column {subject} repeats an earlier value in {n:,} of {rows:,} rows. If those rows "
        "belong to one subject, add {cluster}, or the intervals would be too narrow. If each row "
        "is a different subject, add {independent}.",
        n=n,
        rows=table.height,
        **fields,
    )


def _numbering_copies(table: Table, subject: Labels, names: Iterable[str]) -> Labels | None:
    """Find a column with exactly one row of every subject for each of its values."""
    n_copies, rest = divmod(len(subject), len(subject.counts()))
    for name in () if rest else names:
        cells = table.cells(name)
        if is_readable(cells) and cells.n_unique() == n_copies:
            other = table.labels(name)
            if _count_pairs(subject.codes, other.codes) == len(subject):
                return other
    return None


@dataclass(frozen=True, slots=True)
class _Sample:
    """The IDs with the least hashes, which are the same IDs in every batch (Cohen, Kaplan 2007)."""

    hashes: Array
    repeats: bool

    @classmethod
    def of(cls, name: str, table: Table) -> Self:
        ids = as_text(table.cells(name)).drop_nulls()
        ids = ids.filter(~ids.str.to_lowercase().is_in(MISSING_MARKS))
        return cls._least(ids.hash().to_numpy(), repeats=False)

    @classmethod
    def _least(cls, hashes: Array, *, repeats: bool) -> Self:
        ordered = np.sort(hashes)
        is_new = np.diff(ordered, prepend=~ordered[:1]) != 0
        return cls(ordered[is_new][:SAMPLED_IDS], repeats or not is_new.all())

    def __add__(self, other: Self) -> Self:
        hashes = np.concatenate([self.hashes, other.hashes])
        return self._least(hashes, repeats=self.repeats or other.repeats)


def _itself(sample: _Sample) -> _Sample:
    return sample
