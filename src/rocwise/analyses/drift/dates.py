"""Reading dates as logs and spreadsheets write them, and naming the period of each."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import cache
from typing import Any, Literal

Every = Literal["day", "week", "month", "quarter", "year"]

PERIOD_OF: dict[Every, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}
_SHORTEST = {"day": 1, "week": 7, "month": 28, "quarter": 90, "year": 365}  # in days
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?!\d)")
_YEAR_AND_MONTH = re.compile(r"(\d{4})(?:[-/年]|(?=\d\d$))(\d{1,2})月?$")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[T_ ]?\d\d.*)?$")  # perhaps with a time
_AS_IN_EXCEL = re.compile(r"^(\d{1,2}-[a-z]{3})-(\d\d)$", re.IGNORECASE)  # 30-Dec-24
_TIME_OF_DAY = re.compile(r"[T :]\d{1,2}:\d\d.*?(?= \d{4}$|$)")  # ctime writes the year after it
_MOST_SHORT_YEARS = 10  # a wider spread of two-digit years is likelier to be one of days
_EXCEL_DAYS = (36_526, 54_789)  # 2000 to 2049
_UNIX_SECONDS = (1e9, 1.9e9)  # 2001 to 2030; later ones could be written as YYYYMMDDHH


def days_of(values: Sequence[Any], every: Every | None) -> list[date | None]:
    """Give the day of each value that is a date, with ``None`` for the others."""
    if days := _from_numbers(values, every):
        return list(days)
    texts = list(map(str, values))
    years = [int(found[2]) for text in texts if (found := _AS_IN_EXCEL.match(text))]
    if years and max(years) - min(years) > _MOST_SHORT_YEARS:
        return [None] * len(texts)
    read = cache(_year_first)
    return [read(text[:11]) or _in_words(text) or _month(text, every) for text in texts]


def day_within(text: str, every: Every) -> date | None:
    """Read a date that picks out one period. A month would stand for several days or weeks."""
    lacks_day = len(re.findall(r"\d+", text)) < 2 and every in ("day", "week")
    return None if lacks_day and _in_words(text) else days_of([text], every)[0]


def periods_between(first: date, last: date, every: Every, most: int) -> tuple[str, ...]:
    """Name every period from one day to another, or none if there are over ``most``.

    >>> periods_between(date(2024, 11, 30), date(2025, 1, 1), "month", 10)
    ('2024-11', '2024-12', '2025-01')
    """
    steps = range(0, (last - first).days, _SHORTEST[every])
    days = [*(first + timedelta(step) for step in steps), last] if len(steps) < most else []
    return tuple(dict.fromkeys(map(PERIOD_OF[every], days)))


def month_number(word: str) -> int | None:
    """Read the English name of a month, whole or shortened.

    >>> month_number("Sept"), month_number("ma"), month_number("week")
    (9, None, None)
    """
    word = word.lower()
    found = (n for n, name in enumerate(_MONTHS, 1) if len(word) > 2 and name.startswith(word))
    return next(found, None)


def checked_date(*parts: Any) -> date | None:
    """Give the date of a year, a month and a day, if there is one."""
    try:
        return date(*map(int, parts))
    except ValueError:
        return None


def _from_numbers(values: Sequence[Any], every: Every | None) -> list[date]:
    """Read Unix time in any usual unit, as days in UTC; or with ``every``, Excel's serial days."""
    try:
        numbers = list(map(float, values))
    except (TypeError, ValueError):
        return []
    least, most = min(numbers, default=0), max(numbers, default=0)
    if every and _EXCEL_DAYS[0] <= least and most < _EXCEL_DAYS[1]:
        return [date(1899, 12, 30) + timedelta(int(number)) for number in numbers]
    for unit in (1, 10**3, 10**6, 10**9):
        if _UNIX_SECONDS[0] <= least / unit and most / unit < _UNIX_SECONDS[1]:
            day = cache(lambda number: date(1970, 1, 1) + timedelta(number))
            return [day(int(number // (86_400 * unit))) for number in numbers]
    return []


def _year_first(text: str) -> date | None:
    found = _YEAR_FIRST.match(text) or _COMPACT.match(text)
    return checked_date(*found.groups()) if found else None


def _month(text: str, every: Every | None) -> date | None:
    """Read 2024-11 as a month, if ``every`` shows that it is no week."""
    found = _YEAR_AND_MONTH.match(text) if every in ("month", "quarter", "year") else None
    return checked_date(*found.groups(), 1) if found else None


def _in_words(text: str) -> date | None:
    """Read an English month, a year of four digits and perhaps a day, in any order; or 30-Dec-24.

    >>> [str(_in_words(text)) for text in ("Nov 30, 2024", "2025-March", "Nov 24")]
    ['2024-11-30', '2025-03-01', 'None']
    """
    text = _AS_IN_EXCEL.sub(r"\1 20\2", _TIME_OF_DAY.sub("", text).lower())
    words, numbers = re.findall(r"[a-z]{3,}", text), sorted(re.findall(r"\d+", text), key=len)
    months = list(filter(None, map(month_number, words)))
    if len(months) != 1 or len(numbers) not in (1, 2) or len(numbers[-1]) != 4:
        return None
    return checked_date(numbers[-1], months[0], numbers[0] if len(numbers) == 2 else 1)
