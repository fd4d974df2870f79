"""Dates and labels as periods in their order."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import pairwise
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
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_TIME_OF_DAY = re.compile(r"[T ]\d{1,2}:\d\d.*")
_LAST_OF_YEAR = (12, 52, 53)  # the numbers of months and weeks that are followed by 1
_NAMES: dict[Every, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}


@dataclass(frozen=True)
class Periods:
    """The period of each row, with the labels in order of time. Dates have their ``every``.

    Labels that do not tell their order, such as "before" and "after", are ``in_row_order``.
    """

    labels: Labels
    every: Every | None
    in_row_order: bool = False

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
    read = cache(_year_first)
    days = [read(text[:11]) or _with_month_name(text) for text in map(str, column.values)]
    are_numbers = all(isinstance(value, Real) for value in column.values)
    names: Sequence[Any]
    in_row_order = False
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
        _check_one_year(column.name, ordered)
        if in_row_order := not ordered:
            ordered = list(column.in_row_order())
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
    return Periods(Labels(column.name, codes, tuple(ordered)), every, in_row_order)


def _natural_order(column: Labels) -> list[Any]:
    """Order labels such as W9 and W10 by their numbers. Others have no order, and give none."""
    texts = {value: str(value) for value in column.values}
    if unclear := [value for value, text in texts.items() if _YEAR_LAST.match(text)]:
        raise _not_a_date(column, unclear[0])
    if len({re.sub(r"\d+", "0", text) for text in texts.values()}) > 1:
        return []

    def numbers(value: Any) -> list[int]:  # a year of four digits leads, as in W52-2024
        return list(map(int, sorted(re.findall(r"\d+", texts[value]), key=lambda n: len(n) != 4)))

    return sorted(texts, key=numbers)


def _check_one_year(name: str, ordered: Sequence[Any]) -> None:
    """Refuse the numbers of weeks or months that run to the end of a year and start again."""
    found = [re.fullmatch(r"\D*(\d+)(?:\.0)?\D*", str(label)) for label in ordered]
    if not found or not all(found):
        return
    numbers = [int(each[1]) for each in found if each]
    steps = [later - earlier for earlier, later in pairwise(numbers) if later - earlier > 1]
    if numbers[0] == 1 and numbers[-1] in _LAST_OF_YEAR and len(steps) == 1 and steps[0] > 3:
        raise InputError(
            "{name} holds {first} and {last} with a gap between, so its periods may run across a "
            "new year. Give dates, or labels with the year such as 2025-W01.",
            name=name,
            first=ordered[0],
            last=ordered[-1],
            about="period",
        )


def _as_date(value: Any) -> date | None:
    return _year_first(str(value)) or _with_month_name(str(value))


def _year_first(text: str) -> date | None:
    found = _YEAR_FIRST.match(text) or _COMPACT.match(text)
    return _date(*found.groups()) if found else None


def _with_month_name(text: str) -> date | None:
    """Read an English month, a year of four digits and perhaps a day, in any order.

    >>> [str(_with_month_name(text)) for text in ("Nov 30, 2024", "2025-March", "Nov 24")]
    ['2024-11-30', '2025-03-01', 'None']
    """
    text = _TIME_OF_DAY.sub("", text).lower()
    words, numbers = re.findall(r"[a-z]{3,}", text), sorted(re.findall(r"\d+", text), key=len)
    months = [n for word in words for n, name in enumerate(_MONTHS, 1) if name.startswith(word)]
    if len(months) != 1 or len(numbers) not in (1, 2) or len(numbers[-1]) != 4:
        return None
    return _date(numbers[-1], months[0], numbers[0] if len(numbers) == 2 else 1)


def _date(*parts: Any) -> date | None:
    try:
        return date(*map(int, parts))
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
