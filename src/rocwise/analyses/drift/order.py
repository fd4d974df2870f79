"""The order in time of periods that have labels and no dates."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise, takewhile
from numbers import Real
from typing import Any

import numpy as np

from rocwise.analyses.drift.dates import checked_date, days_of, month_number
from rocwise.errors import InputError
from rocwise.i18n import N_, Option
from rocwise.validation.column import Labels
from rocwise.validation.spelling import label_key

# A hyphen is a minus sign in T-3, day-3 and "week -3", but joins the parts of week-3.
_MAY_COUNT_BACK = re.compile(
    r"(^.?|[^a-z]|day|lag)-\s*\d|−|ago|before|prior|last|前", re.IGNORECASE
)
_MONTH_AND_YEAR = re.compile(r"(0?[1-9]|1[0-2])((?:19|20)\d\d)")
_YEAR_AND_PART = re.compile(r"((?:19|20)\d\d)(0?[1-9]|[1-5]\d)")  # its month or week
_NAME_AND_YEAR = re.compile(r"([a-z]{3,9})[-' ]*(\d\d)", re.IGNORECASE)  # Excel's Nov-24
# Dates without separators whose year comes last. As numbers, they have lost any leading zero.
_DAY, _MONTH = r"(?P<day>\d\d)", r"(?P<month>\d\d)"
_YEAR_LAST = [
    (re.compile(f"{start}(?P<year>{year})"), width + digits)
    for start, width in ((_MONTH + _DAY, 4), (_DAY + _MONTH, 4), (_MONTH, 2))
    for year, digits in ((r"[1-4]\d", 2), (r"20\d\d", 4))
]
_MOST_YEARS = 5  # over which such dates may spread, before plain numbers are the likelier reading
_NOT_CALENDAR = re.compile(
    r"epoch|step|iter|batch|version|release|checkpoint|round|visit|轮|批|版本", re.IGNORECASE
)
# By what is written beside a number, the highest that it can be before it starts again.
_CYCLES = {
    "|第": (12, 31, 53, 366),
    "q|qtr|quarter|第?季度?": (4,),
    "m|mo|mon|month|第?个?月份?": (12,),
    "w|wk|[ck]w|week|第?周": (53,),
    "d|day|第?[日天号]": (31, 366),
}


def declared_order(column: Labels, levels: Sequence[Any]) -> list[Any]:
    """Put the labels in the order of a category's levels."""
    places = {label_key(str(level)): at for at, level in enumerate(levels)}
    return sorted(column.values, key=lambda label: places[label_key(str(label))])


def natural_order(column: Labels) -> list[Any]:
    """Order labels such as 3, W10, Mar or Q1 2025. Give none if they do not tell their order."""
    keys = _numbers(column.values)
    if keys is None:
        return []
    places = sorted(range(len(keys)), key=keys.__getitem__)
    ordered = [column.values[at] for at in places]
    if not keys or len(keys[0]) > 1:
        return ordered
    if not _NOT_CALENDAR.search(column.name) and all(days_of(ordered, "day")):
        doubt = N_(
            "The periods of {name}, from {first} to {last}, may be dates as Excel numbers them. "
            "If so, give {option}. If they only count up, write them like step 1."
        )
    elif _may_be_dates_in_another_order(ordered):
        doubt = N_(
            "The periods of {name}, from {first} to {last}, may be dates whose order is not that "
            "of the numbers. Write them as 2025-03 or 2025-03-31, or give an ordered category."
        )
    elif _starts_again(column, [key[0] for key in keys]):
        doubt = N_(
            "The periods of {name}, from {first} to {last}, may run across a new year. Give dates, "
            "labels with the year such as 2025-W01, or an ordered category. If they only count "
            "up, write them like step 1."
        )
    else:
        return ordered
    raise InputError(
        doubt,
        name=column.name,
        first=ordered[0],
        last=ordered[-1],
        option=Option("every", "week"),
        about="period",
    )


def _numbers(labels: Sequence[Any]) -> list[list[Any]] | None:
    """Give the numbers by which each label sorts: one that counts up, or several with a year."""
    if all(dated := [_MONTH_AND_YEAR.fullmatch(str(label)) for label in labels]):
        return [[int(each[2]), int(each[1])] for each in dated if each]
    if all(dated := [_YEAR_AND_PART.fullmatch(str(label)) for label in labels]):
        return [[int(each[1]), int(each[2])] for each in dated if each]
    if all(isinstance(label, Real) for label in labels):
        return [[label] for label in labels]
    if months_and_years := _months_with_short_years(labels):
        return months_and_years
    if all(months := list(map(month_number, labels))):
        return [[month] for month in months]
    if len({re.sub(r"\d+", "0", label) for label in labels}) > 1:
        return None
    found = [sorted(re.findall(r"\d+", label), key=lambda n: len(n) != 4) for label in labels]
    has_year = all(each and len(each[0]) == 4 for each in found)
    if not has_year and (len(found[0]) != 1 or _MAY_COUNT_BACK.search(labels[0])):
        return None
    return [list(map(int, each)) for each in found]


def _months_with_short_years(labels: Sequence[str]) -> list[list[int]]:
    """Read Nov-24, Dec-24, Jan-25, if none is over a quarter from the next.

    Were the numbers days of the month, the order would then be the same.
    """
    found = [_NAME_AND_YEAR.fullmatch(label) for label in labels]
    keys = [[int(each[2]), month] for each in found if each and (month := month_number(each[1]))]
    months = sorted(12 * year + month for year, month in keys)
    are_close = all(later - earlier <= 3 for earlier, later in pairwise(months))
    return keys if len(keys) == len(labels) and are_close else []


def _may_be_dates_in_another_order(rising: Sequence[Any]) -> bool:
    """Tell whether numbers in rising order may be dates, such as 12302024, that do not rise."""
    texts = list(map(str, rising))
    for layout, width in _YEAR_LAST:
        read = (_with_year_last(layout, text.zfill(width)) for text in texts)
        days = [day for day in takewhile(bool, read) if day]
        are_dates = len(days) == len(texts) and max(days).year - min(days).year <= _MOST_YEARS
        if are_dates and days != sorted(days):
            return True
    # As a number, October of 2024.10 is January, and 2024.11 comes before February.
    parts = {part[1] for text in texts if (part := re.fullmatch(r"20\d\d\.(\d+)", text))}
    is_padded = any(part.startswith("0") and part != "0" for part in parts)
    has_late = {"1", "9"} <= parts or (parts & {"11", "12"} and parts & set("23456789"))
    return bool(has_late) and not is_padded


def _with_year_last(layout: re.Pattern[str], text: str) -> date | None:
    if not (found := layout.fullmatch(text)):
        return None
    return checked_date(f"20{found['year'][-2:]}", found["month"], found.groupdict().get("day", 1))


def _starts_again(column: Labels, numbers: Sequence[Any]) -> bool:
    """Tell whether numbers such as those of weeks may reach the end of a year and start again.

    Either one gap stands out, and is wider than that at the ends; or the rows start in the middle.
    """
    unit = re.sub(r"[\W\d_]", "", str(column.values[0])).lower()
    if not unit and _NOT_CALENDAR.search(column.name):
        return False
    unit = "month" if month_number(unit) else unit
    lengths = next((each for name, each in _CYCLES.items() if re.fullmatch(name, unit)), ())
    if len(numbers) < 2 or min(numbers) < 0 or max(numbers) > max(lengths, default=-1):
        return False
    cycle = min(length for length in lengths if length >= max(numbers))
    *_others, usual, widest = sorted([0, *(b - a - 1 for a, b in pairwise(sorted(numbers)))])
    at_ends = cycle - max(numbers) + min(numbers) - 1
    if widest > max(at_ends, 2 * usual, 0 if cycle == 4 else 2):
        return True
    in_rows = np.array(numbers, float)[column.codes[column.codes >= 0]]
    steps = np.diff(in_rows)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    turns_once = (falls if in_rows[-1] < in_rows[0] else rises) == 1
    return bool(rises + falls == len(numbers) - 1 and rises and falls and turns_once)
