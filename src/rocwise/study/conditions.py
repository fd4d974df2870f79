"""Conditions on the values of a column, such as ``age>=40`` or ``site=A``."""

import operator
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files import Table
from rocwise.results.arrays import Bools
from rocwise.study.settings import SIGN, as_number
from rocwise.validation.column import Numbers
from rocwise.validation.spelling import meant_by

_ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_OPPOSITES = {">=": "<", "<=": ">", ">": "<=", "<": ">=", "=": "!=", "!=": "="}
_PLAIN = str.maketrans(
    {"≥": ">=", "≤": "<=", "≠": "!=", "＞": ">", "＜": "<", "＝": "=", "！": "!"}
)


class Condition(NamedTuple):
    """A sign and what stands after it. A missing value meets no condition."""

    sign: str
    value: str

    def __str__(self) -> str:
        return self.sign + self.value

    @property
    def opposite(self) -> "Condition":
        return Condition(_OPPOSITES[self.sign], self.value)

    def met(self, table: Table, name: str, about: str) -> Bools:
        """Mark the rows that meet the condition in a column."""
        if self.sign not in _ORDERS:
            labels = table.labels(name, named=[self.value], about=about)
            same = meant_by(self.value, labels.values)
            return np.array([*(each == (self.sign == "=") for each in same), False])[labels.codes]
        bound = as_number(self.value)
        if bound is None:
            raise InputError(
                "{condition!r} needs a number. For text, name each value with {option}.",
                condition=str(self),
                option=Option(about),
                about=about,
            )
        numbers = table.numbers(name, about=about)
        if table.cells(name).dtype == pl.String:
            self._check_limits(numbers, bound, about)
        met = _ORDERS[self.sign](numbers.values, bound)
        return met if numbers.missing is None else met & ~numbers.missing

    def _check_limits(self, numbers: Numbers, bound: float, about: str) -> None:
        """Refuse a cell such as ``<10``, which may lie on either side of 5."""
        for limit in filter(None, map(comparison, numbers.words.values())):
            edge = as_number(limit.value)
            if edge is not None and (edge > bound if "<" in limit.sign else edge < bound):
                raise InputError(
                    "The column {column!r} holds {cell!r}, which may or may not be {condition}. "
                    "Compare with another number, or correct those cells.",
                    column=numbers.name,
                    cell=str(limit),
                    condition=str(self),
                    about=about,
                )


def comparison(given: Any) -> Condition | None:
    """Read a text that starts with a sign other than ``=``.

    >>> comparison("≥ 3"), comparison("severe")
    (Condition(sign='>=', value='3'), None)
    """
    found = re.fullmatch(rf"\s*({SIGN})(.+)", given) if isinstance(given, str) else None
    condition = found and _condition(found[1], found[2])
    return condition if condition and condition.sign != "=" else None


def readings(text: str) -> Iterator[tuple[str, Condition]]:
    """Part a text at each of its signs in turn, since a name or a value may hold one too.

    >>> [(name, str(condition)) for name, condition in readings("age=>=65")]
    [('age', '=>=65'), ('age=', '>=65')]
    """
    for sign in re.compile(SIGN).finditer(text, 1):
        yield text[: sign.start()].strip(), _condition(sign[0], text[sign.end() :])


def _condition(sign: str, value: str) -> Condition:
    return Condition(sign.translate(_PLAIN).replace("==", "="), value.strip())


class RowFilter(NamedTuple):
    """The conditions on one column. A row must equal one of the values, and meet the others."""

    name: str
    conditions: tuple[Condition, ...]

    def apply(self, table: Table) -> Table:
        equal = [
            each.met(table, self.name, "where") for each in self.conditions if each.sign == "="
        ]
        table = table.take(np.any(equal, axis=0)) if equal else table
        # Text that "!=" leaves out need not be read as a number.
        for each in sorted(self.conditions, key=lambda each: each.sign in _ORDERS):
            if each.sign != "=":
                table = table.take(each.met(table, self.name, "where"))
        return table

    @property
    def values(self) -> list[str]:
        """The values that are named. One that no row holds is a slip of the pen."""
        return [each.value for each in self.conditions if each.sign not in _ORDERS]


def row_filters(table: Any, where: Sequence[str]) -> list[RowFilter]:
    """Gather the conditions of ``where`` by column, those that only name values first."""
    found: dict[str, list[Condition]] = {}
    for text in where:
        name, condition = _reading(table, text)
        found.setdefault(name, []).append(condition)
    filters = (RowFilter(name, tuple(conditions)) for name, conditions in found.items())
    return sorted(filters, key=lambda each: len(each.values) < len(each.conditions))


def filter_rows(table: Table, where: Sequence[str]) -> Table:
    """Keep the rows that ``where`` selects."""
    kept = table
    for wanted in row_filters(table, where):
        if wanted.values:
            table.where(wanted.name, wanted.values, "where")  # refuses a value that no row holds
        kept = wanted.apply(kept)
    if where and not kept.height:
        raise no_row_matches(where)
    return kept


def no_row_matches(where: Sequence[str]) -> InputError:
    option = Option("where", " & ".join(where))
    return InputError("No row matches {option}.", option=option, about="where")


def _reading(table: Any, text: str) -> tuple[str, Condition]:
    """Take the longest name that is a column's."""
    first, *others = readings(text)
    for name, condition in reversed(others):
        with suppress(InputError):
            return table.find(name, "where"), condition
    return table.find(first[0], "where"), first[1]
