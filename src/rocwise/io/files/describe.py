"""What each column of a table holds, so that a command can be suggested."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.io.files.cells import as_text, is_readable
from rocwise.io.files.ratings import known_order, lacks_negative_grade
from rocwise.io.files.units import odd_ones, split_units
from rocwise.results.arrays import Array, Ints
from rocwise.validation.column import Labels, Numbers

Kind = Literal["number", "ordered", "labels", "text", "date", "id", "fold", "empty"]

MOST_CATEGORIES = 20
MOST_PROBLEMS = 100

_ID = re.compile(
    r"(?i:(^|[\W_])(id|uuid|mrn|idx)$|^(no\.|#|(row_?)?index|\.?row|rowname|unnamed: 0)$"
    r"|^(patient|subject|sample|case|record|row)[ _.]?(id|no\.?|num|number)$)"
    r"|^[Nn]o$|[a-z]Id$|(?<![A-Z])ID$|[编序院案历诊本记床证卡理查編歷][号號]码?$|^姓名$"
)
_FOLD = re.compile(r"(^|[\W_]|cv|k)fold(s|[\W_]?(id|no|index))?$|^resample$|^折(数|号|次)?$", re.I)
_DATE = r"^[0-9]{1,4}[-/.年][0-9]{1,2}[-/.月][0-9]{1,4}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Column:
    """One column, described.

    ``counts`` gives the rows of each value where there are few values. ``levels`` is the likely
    order of ratings, lowest first. ``limits`` counts cells like ``<0.01``. ``problems`` holds the
    row number and text of the first cells that keep a column from being read as numbers.
    """

    name: str
    kind: Kind
    missing: int = 0
    distinct: int = 0
    counts: Mapping[Any, int] = field(default_factory=dict)
    low: float | None = None
    high: float | None = None
    levels: tuple[Any, ...] = ()
    limits: int = 0
    problems: tuple[tuple[int, str], ...] = ()


def describe_column(
    cells: pl.Series,
    rows: Ints,
    read_numbers: Callable[[pl.Series], Numbers],
    read_labels: Callable[..., Labels],
) -> Column:
    column = Column(name=cells.name, kind="text", missing=cells.null_count())
    if cells.dtype.is_temporal():
        return replace(column, kind="date", distinct=cells.drop_nulls().n_unique())
    if not is_readable(cells):
        return column
    column = replace(column, distinct=cells.drop_nulls().n_unique())
    if column.distinct <= 5 * MOST_CATEGORIES:
        counts = _count_values(cells, read_labels)
        missing = len(cells) - sum(counts.values())
        few = counts if len(counts) <= MOST_CATEGORIES else {}
        column = replace(column, missing=missing, distinct=len(counts), counts=few)
    if not column.distinct:
        return replace(column, kind="empty")
    try:
        column = _with_numbers(column, read_numbers(cells), cells.dtype == pl.String)
    except InputError:
        column = _with_text(column, as_text(cells), rows)
    if _FOLD.search(cells.name) and _numbers_parts(column):
        return replace(column, kind="fold")
    return replace(column, kind="id") if is_id_name(cells.name) else column


def is_id_name(name: str) -> bool:
    """Tell whether a column is named as IDs and row numbers are."""
    return bool(_ID.search(name))


def _count_values(cells: pl.Series, read_labels: Callable[..., Labels]) -> dict[Any, int]:
    """Count each value. A dash is one where it is the negative grade of a well-known scale."""
    counts = read_labels(cells).counts()
    if counts and known_order(["-", *counts]) and lacks_negative_grade(counts):
        return read_labels(cells, ["-"]).counts()
    return counts


def _numbers_parts(column: Column) -> bool:
    """Tell folds, which are words or count up from 0 or 1, from a fold change or a skin fold."""
    if column.low is None or column.high is None:
        return column.distinct <= 100 and not column.problems
    are_whole = all(isinstance(value, str) or value % 1 == 0 for value in column.counts)
    return are_whole and column.low in (0, 1) and column.high - column.low < column.distinct <= 100


def _with_numbers(column: Column, numbers: Numbers, from_text: bool) -> Column:
    values = numbers.values if numbers.missing is None else numbers.values[~numbers.missing]
    if not len(values):
        return replace(column, kind="empty")
    kind: Kind = "labels" if column.distinct <= 2 else "number"
    if _counts_rows(values):
        kind = "id"
    is_limit = np.isin(values, list(numbers.words) if from_text else [])
    measured = values if is_limit.all() else values[~is_limit]
    return replace(
        column,
        kind=kind,
        missing=len(numbers) - len(values),
        distinct=pl.Series(values).n_unique(),
        low=measured.min().item(),
        high=measured.max().item(),
        limits=int(is_limit.sum()),
    )


def _counts_rows(values: Array) -> bool:
    """Tell whether values are row numbers, in any order, or serial numbers with a few gaps."""
    if len(values) < 10 or values.dtype == bool or not (values == np.rint(values)).all():
        return False
    span = float(values.max()) - float(values.min()) + 1
    is_serial = span == len(values) or (span < 2 * len(values) and (values[1:] > values[:-1]).all())
    return bool(is_serial) and pl.Series(values).n_unique() == len(values)


def _with_text(column: Column, cells: pl.Series, rows: Ints) -> Column:
    if len(levels := known_order(column.counts)) > 1:
        return replace(column, kind="ordered" if len(levels) > 2 else "labels", levels=levels)
    filled = split_units(cells).with_columns(row=rows).filter(~pl.col("missing"))
    column = replace(column, missing=len(cells) - filled.height) if not column.counts else column
    words = filled.filter(~(pl.col("point") | pl.col("comma")))
    if 2 * words.height < filled.height:
        problems = words if words.height else _unlike_the_rest(filled)
        found = problems.select("row", "cell").head(MOST_PROBLEMS).rows()
        return replace(column, kind="number", problems=tuple(found))
    if 2 * words["text"].str.contains(_DATE).sum() > filled.height:
        return replace(column, kind="date")
    if column.distinct == filled.height >= 10:
        return replace(column, kind="id")
    return replace(column, kind="labels" if column.counts else "text")


def _unlike_the_rest(numbers: pl.DataFrame) -> pl.DataFrame:
    """Give the numbers whose unit, decimal mark or percent sign is not that of most."""
    text, point, comma = pl.col("text"), pl.col("point"), pl.col("comma")
    mark = pl.when(point != comma).then(point)
    percent = pl.when(text.str.contains("[1-9]")).then(text.str.ends_with("%"))
    odd = (odd_ones(numbers, kind) for kind in (pl.col("unit"), mark, percent))
    in_doubt = numbers.filter(point & comma & text.str.contains("[.,]"))
    return next((cells for cells in odd if cells.height), in_doubt)
