"""Which columns the options use, and reading the outcome and the columns with a role."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.io.files import Table
from rocwise.io.files.codes import Conventions
from rocwise.study.conditions import readings
from rocwise.study.options import Options
from rocwise.study.predictors import declared_categories
from rocwise.study.settings import listed_codes
from rocwise.validation.column import Labels, Numbers


def needed_columns(options: Options) -> list[str]:
    """List the names and patterns of every column that the options use."""
    single = (options.truth, *options.roles.values())
    filters = (name for each in options.where for name, _ in readings(each))
    names = [*filter(None, single), *options.scores, *options.predicted, *options.count, *filters]
    names += [*options.covariate, *declared_categories(options), *options.further_names]
    names += (name for each in options.covariate_roles.values() for name in each)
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


def read_truth(table: Table, options: Options) -> Any:
    """Read the outcome column."""
    name = options.truth or ""
    if options.soft:
        return table.numbers(name, about="truth")
    return table.labels(name, named=options.outcome_values, about="truth")


def stack_counts(table: Table, names: Sequence[str]) -> tuple[Labels, Numbers]:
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


def read_roles(table: Table, options: Options) -> dict[str, Any]:
    """Read the columns that weight, group or time the rows."""
    kinds = {name: each.role.read_as for name, each in options.settings().items() if each.role}
    read: dict[str, Callable[..., Any]] = {"numbers": table.numbers, "labels": table.labels}
    return {role: read[kinds[role]](name, about=role) for role, name in options.roles.items()}
