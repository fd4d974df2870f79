"""Dates and labels as periods in their order."""

import re
from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from rocwise.analyses.drift.dates import PERIOD_OF, Every, day_within, days_of, periods_between
from rocwise.analyses.drift.order import declared_order, natural_order
from rocwise.errors import InputError
from rocwise.i18n import Listing, Message, Option
from rocwise.validation.column import Labels
from rocwise.validation.convert import as_labels, library_of
from rocwise.validation.spelling import label_key

MOST_PERIODS = 2_000

_YEAR_LAST = re.compile(r"\d{1,2}[-/. ](\d{1,2}|[A-Za-z]{3,9})[-/. ](\d{4}|\d\d)(?!\d)")


@dataclass(frozen=True)
class Periods:
    """The period of each row, with the labels in order of time. Dates have their ``every``.

    Labels that do not tell their order, such as "before" and "after", are ``in_row_order``.
    The ``calendar`` of dates also has the periods between them that have no rows.
    """

    labels: Labels
    every: Every | None
    in_row_order: bool = False
    calendar: tuple[str, ...] = ()

    def check_order(self, until: Any) -> None:
        """Refuse to take a reference from the order of the rows, unless ``until`` confirms it."""
        if not self.in_row_order:
            return
        codes = self.labels.codes
        if until is None or (np.diff(codes[codes >= 0]) < 0).any():
            raise InputError(
                "The labels of {name} ({periods}) do not tell their order in time. Give dates or "
                "numbers; or sort the rows, oldest first, and name the last period of the "
                "reference in {option}.",
                name=self.labels.name,
                periods=Listing(self.labels.values),
                option=Option("until"),
                about="period",
            )

    def name_of(self, given: Any) -> Any:
        """Give the label of the period that holds a date; any other value stands for itself."""
        day = self._day(given)
        return PERIOD_OF[self.every](day) if self.every and day else given

    def _day(self, given: Any) -> date | None:
        return day_within(str(given), self.every) if self.every else None

    def place(self, given: Any, about: str) -> int:
        """Find a period by its label, or by a date within it."""
        places = {label_key(str(label)): at for at, label in enumerate(self.labels.values)}
        if (found := places.get(label_key(str(self.name_of(given))))) is None:
            raise InputError(
                "{option} is in none of the periods of {name}: {periods}.",
                option=Option(about, given),
                name=self.labels.name,
                periods=Listing(self.labels.values),
                about=about,
            )
        return found

    def up_to(self, given: Any) -> range:
        """Give the places of the periods up to a label, or to a date that may have no rows."""
        if self._day(given):
            return range(sum(label <= self.name_of(given) for label in self.labels.values))
        return range(self.place(given, "until") + 1)


def whole_days(values: Any, name: str) -> Any:
    """Drop the time of day from timestamps, which may all differ, before they are labelled."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        days, codes = np.unique(values.astype("M8[D]"), return_inverse=True)
        return Labels(name, np.where(np.isnat(values), -1, codes), tuple(days[~np.isnat(days)]))
    if library_of(values) in ("pandas", "polars", "pyarrow", "narwhals"):
        import narwhals as nw

        series = nw.from_native(values, series_only=True, pass_through=True)
        if isinstance(series, nw.Series) and series.dtype == nw.Datetime:
            return as_labels(series.dt.replace_time_zone(None).dt.truncate("1d"), name)
    return values


def periods_of(column: Labels, every: Every | None, levels: Sequence[Any] | None = None) -> Periods:
    """Gather dates by ``every``, by default the week; put other labels in order of time.

    ``levels`` are those of an ordered category.
    """
    days = days_of(column.values, every)
    are_numbers = all(isinstance(value, Real) for value in column.values)
    names: Sequence[Any]
    in_row_order = False
    calendar: tuple[str, ...] = ()
    if every or (any(days) and (all(days) or not are_numbers)):
        known = [day for day in days if day]
        if len(known) < len(days):
            raise _not_a_date(column, column.values[days.index(None)], every)
        are_monthly = all(day.day == 1 for day in known) or all(map(_ends_month, known))
        every = every or ("month" if are_monthly else "week")
        names = list(map(cache(PERIOD_OF[every]), known))
        ordered = sorted(set(names))
        calendar = periods_between(min(known), max(known), every, MOST_PERIODS) if known else ()
    else:
        column = column if are_numbers else replace(column, values=tuple(map(str, column.values)))
        names = column.values
        if not levels and (unclear := next(filter(_YEAR_LAST.match, map(str, names)), None)):
            raise _not_a_date(column, unclear, every)
        ordered = declared_order(column, levels) if levels else natural_order(column)
        if in_row_order := not ordered:
            ordered = list(dict.fromkeys((*column.in_row_order(), *names)))
    if len(ordered) > MOST_PERIODS:
        raise InputError(
            "{name} makes {n:,} periods, and at most {most:,} can be followed. Give a column of "
            "weeks, or dates such as 2025-03-31 with a longer {option}.",
            name=column.name,
            n=len(ordered),
            most=MOST_PERIODS,
            option=Option("every"),
        )
    places = {name: at for at, name in enumerate(ordered)}
    codes = np.array([*(places[name] for name in names), -1])[column.codes]
    return Periods(Labels(column.name, codes, tuple(ordered)), every, in_row_order, calendar)


def _ends_month(day: date) -> bool:
    return day.day == monthrange(day.year, day.month)[1]


def _not_a_date(column: Labels, value: Any, every: Every | None) -> InputError:
    error = InputError(
        "{name} holds {value!r}, which is not a date with the year first. Write dates as "
        "2025-03-31.",
        name=column.name,
        value=value,
    )
    if not every:
        return error
    other = Message("For periods such as 1, 2, 3, leave out {option}.", option=Option("every"))
    return InputError("{sentence} {next}", sentence=error.message, next=other)
