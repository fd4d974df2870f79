"""The order in time of periods that have labels and no dates."""

import re
from collections.abc import Sequence
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.validation.column import Labels
from rocwise.validation.spelling import label_key

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MAY_COUNT_BACK = re.compile(r"[-−]\s*\d|ago|before|prior|last|前", re.IGNORECASE)
_QUARTER = re.compile(r"\bq|季", re.IGNORECASE)


def month_number(word: str) -> int | None:
    """Read the English name of a month, whole or shortened.

    >>> month_number("Sept"), month_number("ma"), month_number("week")
    (9, None, None)
    """
    word = word.lower()
    found = (n for n, name in enumerate(_MONTHS, 1) if len(word) > 2 and name.startswith(word))
    return next(found, None)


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
    if keys and len(keys[0]) == 1 and _starts_again(column, [key[0] for key in keys]):
        raise InputError(
            "The periods of {name}, from {first} to {last}, may run across a new year. Give dates, "
            "or labels with the year such as 2025-W01.",
            name=column.name,
            first=ordered[0],
            last=ordered[-1],
            about="period",
        )
    return ordered


def _numbers(labels: Sequence[Any]) -> list[list[Any]] | None:
    """Give the numbers by which each label sorts: one that counts up, or several with a year."""
    if all(isinstance(label, Real) for label in labels):
        return [[label] for label in labels]
    if all(months := list(map(month_number, labels))):
        return [[month] for month in months]
    if len({re.sub(r"\d+", "0", label) for label in labels}) > 1:
        return None
    found = [sorted(re.findall(r"\d+", label), key=lambda n: len(n) != 4) for label in labels]
    has_year = all(each and len(each[0]) == 4 for each in found)
    if not has_year and (len(found[0]) != 1 or _MAY_COUNT_BACK.search(labels[0])):
        return None
    return [list(map(int, each)) for each in found]


def _starts_again(column: Labels, numbers: Sequence[Any]) -> bool:
    """Tell whether weeks, months or quarters reach the end of a year, and then seem to go on at 1.

    Either some are missing in the middle, or the rows come period by period and start there.
    """
    is_quarter = bool(_QUARTER.search(str(column.values[0])))
    if min(numbers) != 1 or max(numbers) not in ((4,) if is_quarter else (12, 52, 53)):
        return False
    gaps = [b - a - 1 for a, b in pairwise(sorted(numbers)) if b - a > 1]
    if len(gaps) == 1 and gaps[0] >= (1 if is_quarter else 3):
        return True
    steps = np.diff(np.array(numbers, float)[column.codes[column.codes >= 0]])
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(rises + falls == len(numbers) - 1 and min(rises, falls) == 1)
