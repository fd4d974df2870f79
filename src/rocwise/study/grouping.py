"""Cutting a cohort into the groups that get results: sets and subgroups."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Listing, Message, Option
from rocwise.study.cohort import MOST_SUBGROUPS, Cohort
from rocwise.study.findings import Group, RowCounts
from rocwise.study.options import Options
from rocwise.validation.column import Labels
from rocwise.validation.outcome import list_counts
from rocwise.validation.spelling import label_key

_TRAINING = {"train", "training", "derivation", "development", "训练", "训练集", "训练组", "建模组"}
_TEST = {"test", "testing", "测试", "测试集", "测试组"}


def make_groups(cohort: Cohort, options: Options) -> list[tuple[Group, Cohort]]:
    """Give the rows of each group in the order of the report: test first, everybody first."""
    subgroups = 0 < cohort.n_subgroups() <= MOST_SUBGROUPS
    groups = {}
    for group, rows in _sets(cohort, options):
        groups[group] = rows
        if subgroups:
            groups |= {replace(group, by=value): part for value, part in rows.parts("by")}
    return list(groups.items())


def training_value(values: Iterable[Any], given: Any = None) -> Any:
    """Find the one value that marks training rows, by the usual words unless it is ``given``."""
    wanted = _TRAINING if given is None else {label_key(given)}
    found = [value for value in values if label_key(value) in wanted]
    return found[0] if len(found) == 1 else None


def check_sets_left(read: Cohort, complete: Cohort, rows: RowCounts) -> None:
    """Stop at a set of which no row is complete, such as test rows that await their outcome."""
    if "split" not in read.roles or not rows.dropped or not rows.used:
        return
    split, left = read.roles["split"], set(map(label_key, complete.roles["split"].counts()))
    for value, n in split.counts().items():
        if label_key(value) in left:
            continue
        lacking = [each.column for each in rows.left_out if each.n >= n]
        if lacking == [read.truth.name]:
            cause = Message("have no outcome in {column}", column=lacking[0])
        else:
            columns = Listing(lacking or [each.column for each in rows.left_out])
            cause = Message("each lack a value in one of the columns {columns}", columns=columns)
        raise InputError(
            "The {n:,} rows of the set {value!r} {cause}, so nothing can be judged on them. Fill "
            "them in, or leave them out with {where}; if only one set remains, drop {split} too.",
            n=n,
            value=value,
            cause=cause,
            where=Option("where", f"{split.name}!={value}"),
            split=Option("split"),
            about="split",
        )


def _sets(cohort: Cohort, options: Options) -> Iterator[tuple[Group, Cohort]]:
    if "split" not in cohort.roles:
        yield Group(), cohort
        return
    training = _check_sets(cohort.roles["split"], options.train)
    parts = sorted(
        cohort.parts("split"),
        key=lambda part: (part[0] == training, label_key(part[0]) not in _TEST),
    )
    for value, rows in parts:
        yield Group(split=value, training=value == training), rows


def _check_sets(split: Labels, given: Any) -> Any:
    """Give the value of the training rows, or refuse a column that is no split."""
    counts = split.counts()
    if not 2 <= len(counts) <= MOST_SUBGROUPS:
        raise InputError(
            "{option} needs a column that marks a training set and one or a few others, "
            "but {name} has the values {found}.",
            option=Option("split"),
            name=split.name,
            found=list_counts(counts),
            about="split",
        )
    found = training_value(counts, given)
    if found is None:
        raise InputError(
            "The column {name} has the values {found}. "
            "Name the one that marks the training rows with {option}.",
            name=split.name,
            found=list_counts(counts),
            option=Option("train"),
            about="train",
        )
    return found
