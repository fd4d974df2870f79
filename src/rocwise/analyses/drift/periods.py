"""Dates and labels as periods in their order."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from numbers import Real
from typing import Any, Literal

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.validation.column import Labels
from rocwise.validation.convert import as_labels, library_of
from rocwise.validation.spelling import label_key

Every = Literal["day", "week", "month", "quarter", "year"]
MOST_PERIODS = 2_000

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?!\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)$")
_YEAR_LAST = re.compile(r"\d{1,2}[-/. ](\d{1,2}|[A-Za-z]{3,9})[-/. ](\d{4}|\d\d)(?!\d)")
_NAMES: dict[Every, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}


@dataclass(frozen=True)
class Periods:
    """The period of each row, with the labels in order of time. Dates have their ``every``."""

    labels: Labels
    every: Every | None

    def name_of(self, given: Any) -> Any:
        """Give the label of the period that holds a date; any other value stands for itself."""
        day = _as_date(given) if self.every else None
        return _NAMES[self.every](day) if self.every and day else given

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
        if self.every and _as_date(given):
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


def periods_of(column: Labels, every: Every | None) -> Periods:
    """Gather dates by ``every``, by default the week; put other labels in their natural order."""
    read = cache(_as_date)
    days = [read(str(value)[:11]) for value in column.values]
    are_numbers = all(isinstance(value, Real) for value in column.values)
    names: Sequence[Any]
    if every or (any(days) and (all(days) or not are_numbers)):
        known = [day for day in days if day]
        if len(known) < len(days):
            raise _not_a_date(column, column.values[days.index(None)])
        every = every or ("month" if all(day.day == 1 for day in known) else "week")
        names = list(map(cache(_NAMES[every]), known))
        ordered = sorted(set(names))
    else:
        names = column.values
        ordered = list(names) if are_numbers else _natural_order(column)
    if len(ordered) > MOST_PERIODS:
        raise InputError(
            "{name} makes {n:,} periods, and at most {most:,} can be followed. Give dates with a "
            "longer {option}, or a column of weeks.",
            name=column.name,
            n=len(ordered),
            most=MOST_PERIODS,
            option=Option("every"),
        )
    places = {name: at for at, name in enumerate(ordered)}
    codes = np.array([*(places[name] for name in names), -1])[column.codes]
    return Periods(Labels(column.name, codes, tuple(ordered)), every)


def _natural_order(column: Labels) -> list[Any]:
    """Order labels such as W9 and W10 by their numbers, and others as the rows first show them."""
    texts = {value: str(value) for value in column.values}
    if unclear := [value for value, text in texts.items() if _YEAR_LAST.match(text)]:
        raise _not_a_date(column, unclear[0])
    if len({re.sub(r"\d+", "0", text) for text in texts.values()}) > 1:
        return list(column.in_row_order())

    def numbers(value: Any) -> list[int]:  # a year of four digits leads, as in W52-2024
        return list(map(int, sorted(re.findall(r"\d+", texts[value]), key=lambda n: len(n) != 4)))

    return sorted(texts, key=numbers)


def _as_date(value: Any) -> date | None:
    found = _YEAR_FIRST.match(str(value)) or _COMPACT.match(str(value))
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None


def _not_a_date(column: Labels, value: Any) -> InputError:
    return InputError(
        "{name} holds {value!r}, which is not a date with the year first. Write dates as "
        "2025-03-31; for periods such as 1, 2, 3, leave out {option}.",
        name=column.name,
        value=value,
        option=Option("every"),
    )
