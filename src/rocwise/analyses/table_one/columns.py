"""Finding and reading the columns that `table_one` describes."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files.describe import is_id_name
from rocwise.io.frames import Columns
from rocwise.io.several import names_in
from rocwise.study.categories import names_category
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels, as_numbers
from rocwise.validation.outcome import listed
from rocwise.validation.sample import check_lengths


def read_columns(
    data: Any, by: Any, variables: Any, categorical: Any, amounts: Sequence[Any]
) -> tuple[Labels | None, list[Labels | Numbers], Sequence[Any]]:
    """Give the groups, the variables, and the count, weight and cluster."""
    patterns = ["*"] if variables is None else list(map(str, listed(variables)))
    declared = list(map(str, listed(categorical)))
    source = Columns(data, *names_in(by, patterns, declared, *amounts))
    if not source:
        raise InputError("{option} must be a table.", option=Option("data"), about="data")
    taken = {name for each in names_in(by, *amounts) for name in source.match(each, "by")}
    codes = [name for pattern in declared for name in source.match(pattern, "categorical")]
    names = [name for pattern in patterns for name in source.match(pattern, "variables")]
    names = [name for name in dict.fromkeys([*names, *codes]) if name not in taken]
    if variables is None:
        passed_over = _not_characteristics(data, source, names)
        names = [name for name in names if name in codes or name not in passed_over]
    if not names:
        raise InputError(
            "There is nothing to describe. Name some columns in {option}.",
            option=Option("variables"),
            about="variables",
        )
    columns = [replace(_read(source, name, name in codes), name=name) for name in names]
    grouping = None if by is None else as_labels(source.labels(by, "by"), "by")
    check_lengths([(c.name, len(c)) for c in (*columns, grouping) if c is not None])
    return grouping, columns, source.amounts(*amounts)


def _read(source: Columns, name: str, is_code: bool) -> Labels | Numbers:
    ratings = source.table.describe([name])[0].levels if source.table is not None else ()
    if is_code or ratings or names_category(name, source):
        return as_labels(source.labels(name, "variables", ratings), name)
    return as_numbers(source.numbers(name, "variables"), name)


def _not_characteristics(data: Any, source: Columns, names: Sequence[str]) -> set[str]:
    """Name the IDs, dates, free text and empty columns."""
    from rocwise.io.files import open_table

    table = source.table if isinstance(data, str | os.PathLike) else open_table(data)
    kinds = ("date", "text", "empty")
    return {
        column.name
        for column in table.describe(names)
        if column.kind in kinds
        or is_id_name(column.name)
        or (column.kind == "id" and column.low is None)
    }
