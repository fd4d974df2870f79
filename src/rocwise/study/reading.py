"""From a table and options to a cohort: which columns, and which kind of study."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files import Table
from rocwise.io.files.codes import Conventions
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.conditions import readings
from rocwise.study.findings import Design
from rocwise.study.job import blaming
from rocwise.study.options import Options
from rocwise.study.predictors import declared_categories, read_models, read_predicted, read_scores
from rocwise.study.settings import listed_codes
from rocwise.validation.class_names import given_classes, places_among
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.follow_up import event_outcome
from rocwise.validation.outcome import list_counts, one_or_several, split_values

NUMBER_ROLES = ("weight", "time")
LABEL_ROLES = ("cluster", "by", "split", "fold")


def needed_columns(options: Options) -> list[str]:
    """List the names and patterns of every column that the options use."""
    single = (getattr(options, role) for role in ("truth", *NUMBER_ROLES, *LABEL_ROLES))
    filters = (name for each in options.where for name, _ in readings(each))
    names = [*filter(None, single), *options.scores, *options.predicted, *options.count, *filters]
    names += declared_categories(options)
    if not (groups := options.group_column) and not options.group_sheet:
        return names
    stacked = (options.truth, *(options.scores if groups else ()))
    return [*groups, *(name for name in names if name not in stacked)]


def conventions(table: Any, options: Options) -> Conventions:
    """Gather what the options say of how cells are written, by the real names of the columns."""
    codes: dict[str | None, list[Any]] = {}
    for entry in options.missing_code:
        for pattern, code in listed_codes(entry):
            for column in table.match(pattern, "missing_code") if pattern else [None]:
                codes.setdefault(column, []).append(code)
    return Conventions({"point": ".", "comma": ","}.get(options.decimal or ""), codes)


def read_cohort(table: Table, options: Options) -> Cohort:
    """Read the columns. A table with a count per class gives one row per row and class."""
    if options.truth is None:
        truth, count = _stack_counts(table, options.count)
        table = table.take(np.tile(np.arange(table.height), len(options.count)))
        roles = {"count": count} | read_roles(table, options)
    else:
        truth, roles = read_truth(table, options), read_roles(table, options)
    taken = {truth.name, *(column.name for column in roles.values())}
    taken |= {table.find(name) for name in options.count}
    design = _design(truth, options)
    predicted = read_predicted(table, options, taken, () if options.soft else truth.values)
    taken |= {each.name for each in predicted}
    if design == "multiclass":
        classes = _class_order(truth, options)
        models = read_models(table, options, taken, truth)
        return Cohort(design, truth, models + predicted, roles, classes=classes)
    cohort = Cohort(design, truth, read_scores(table, options, taken) + predicted, roles)
    return cohort if options.soft else _with_outcome(cohort, options)


def read_truth(table: Table, options: Options) -> Any:
    """Read the outcome column."""
    name = options.truth or ""
    if options.soft:
        return table.numbers(name, about="truth")
    named = (*options.positive, *options.negative, *options.classes, *options.competing)
    return table.labels(name, named=named, about="truth")


def read_roles(table: Table, options: Options) -> dict[str, Any]:
    """Read the columns that weight, group or time the rows."""
    roles: dict[str, Any] = {}
    if len(options.count) == 1:
        roles["count"] = table.numbers(options.count[0], about="count")
    for role in (*NUMBER_ROLES, *LABEL_ROLES):
        if (name := getattr(options, role)) is not None:
            read = table.numbers if role in NUMBER_ROLES else table.labels
            roles[role] = read(name, about=role)
    return roles


def _stack_counts(table: Table, names: Sequence[str]) -> tuple[Labels, Numbers]:
    """Make an outcome and one column of counts from a count column per class."""
    columns = [table.numbers(name, about="count") for name in names]
    for column in columns:
        if column.missing is not None:
            raise InputError(
                "Row {row} of the column {column!r} has no count. Write 0 if it means nobody.",
                row=int(table.row_numbers[column.missing.argmax()]),
                column=column.name,
                about="count",
            )
    classes = tuple(column.name for column in columns)
    name = " / ".join(classes)
    truth = Labels(name, np.repeat(np.arange(len(classes)), table.height), classes)
    return truth, Numbers(name, np.concatenate([column.values for column in columns]))


def _class_order(truth: Labels, options: Options) -> tuple[Any, ...]:
    """List the classes as the table spells them, in the order of ``classes`` if it is given."""
    found = tuple(truth.counts())
    if not options.classes:
        return found
    places = places_among(given_classes(options.classes), found)
    if sorted(places) != list(range(len(found))):
        raise InputError(
            "{option} must list exactly the values of the outcome {name}: {found}.",
            option=Option("classes"),
            name=truth.name,
            found=list_counts(truth.counts()),
            about="classes",
        )
    return tuple(found[place] for place in places)


def _design(truth: Any, options: Options) -> Design:
    if options.time is not None:
        return "survival"
    if options.total_positives is not None:
        return "detections"
    if options.soft or options.positive or options.negative or len(truth.values) <= 2:
        return "binary"
    return "multiclass" if len(truth.counts()) > 2 else "binary"


def _with_outcome(cohort: Cohort, options: Options) -> Cohort:
    """Settle the two classes once, so that every group of rows reads them alike."""
    truth = cohort.truth
    if not truth.values:
        raise InputError("The outcome {name} is empty.", name=truth.name, about="truth")
    named = options.positive or None, options.negative or None
    if len(truth.values) == 1 and truth.missing is not None and cohort.design != "detections":
        raise InputError(
            "The outcome {name} holds only {found}; the other rows are blank or marked as missing, "
            "and are never taken as negative. Fill them in, or name their mark, as in {option}.",
            name=truth.name,
            found=list_counts(truth.counts()),
            option=Option("negative", "-"),
            about="truth",
        )
    if cohort.design == "survival":
        with blaming("truth"):
            *both, competing = event_outcome(truth, *named, options.competing)
    else:
        both, competing = list(split_values(truth.name, truth.counts(), *named)), []
    classes = (*map(one_or_several, both), *competing)
    merged = [side for side in classes if isinstance(side, tuple)]
    if merged and isinstance(truth, Labels):
        predictors = tuple(_merge_predicted(each, merged) for each in cohort.predictors)
        cohort = replace(cohort, truth=_merge(truth, merged), predictors=predictors)
    return replace(cohort, positive=classes[0], negative=classes[1], classes=classes)


def _merge_predicted(predictor: Predictor, merged: list[tuple[Any, ...]]) -> Predictor:
    if predictor.kind != "labels":
        return predictor
    return replace(predictor, columns=(_merge(predictor.columns[0], merged),))


def _merge(labels: Labels, merged: list[tuple[Any, ...]]) -> Labels:
    """Make one class of each set of values."""
    becomes = [next((side for side in merged if value in side), value) for value in labels.values]
    values = tuple(dict.fromkeys(becomes))
    codes = np.array([*map(values.index, becomes), -1])
    return Labels(labels.name, codes[labels.codes], values)
