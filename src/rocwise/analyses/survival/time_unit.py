"""The unit of follow-up: reading it, converting to the unit of the horizons, and wording it."""

import re
from collections.abc import Sequence
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Message, Option
from rocwise.study.findings import Group
from rocwise.study.settings import as_number, text
from rocwise.validation.outcome import listed
from rocwise.validation.spelling import plain_text

DAYS_IN = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
UNIT_NAMES = {
    "days": N_("days"),
    "weeks": N_("weeks"),
    "months": N_("months"),
    "years": N_("years"),
}
_SPELLINGS = {
    "days": "d|days?|[天日]数?",
    "weeks": "w|wks?|weeks?|周数?|星期",
    "months": "m|mos?|months?|个?月数?",
    "years": "y|yrs?|years?|年数?",
}


def read_unit(name: str, given: Any) -> str:
    """Read a unit. One that is not known, such as "cycles", stands as it is.

    >>> read_unit("time_unit", "Month"), read_unit("time_unit", "年"), read_unit("", "cycles")
    ('months', 'years', 'cycles')
    """
    word = text(name, given).strip()
    if not word or as_number(word) is not None:
        raise InputError(
            "{option} takes a word such as days, months or years, not {value!r}.",
            option=Option(name),
            value=given,
            about=name,
        )
    return _known(word) or word


def optional_unit(given: Any) -> str | None:
    """Read the keyword ``time_unit`` of a function."""
    return None if given is None else read_unit("time_unit", given)


def read_horizon(name: str, given: Any) -> float | str:
    """Read a number, or a number with a unit of its own.

    >>> read_horizon("at", "365"), read_horizon("at", "3 years"), read_horizon("at", "6个月")
    (365, '3y', '6m')
    """
    if (number := as_number(given)) is not None:
        return number
    found = re.fullmatch(r"([0-9.]+)[\s-]*(\D+)", plain_text(str(given)))
    if found and (number := as_number(found[1])) is not None and (unit := _known(found[2])):
        return f"{number}{unit[0]}"
    raise InputError(
        "{option} takes a number, or a number with its unit such as 6m or 5y, not {value!r}.",
        option=Option(name),
        value=given,
        about=name,
    )


def unit_in_name(column: str) -> str | None:
    """Give the unit with which the name of a column ends, if it does.

    >>> [unit_in_name(name) for name in ("OS_months", "随访时间（月）", "os_5_years", "time_m")]
    ['months', 'months', None, None]
    """
    ending = re.search(r"([a-z]{3,}|[天日周月年]数?)[)\]]?$", name := plain_text(column).lower())
    if ending is None or re.search(r"[0-9一二三五十][\s_个-]*$", name[: ending.start()]):
        return None
    return _known(ending[1])


def in_one_unit(
    horizons: Sequence[float | str], unit: str | None, column: str
) -> tuple[tuple[float, ...], str | None]:
    """Give the horizons as numbers, and their unit: the finest that they name, or else ``unit``.

    >>> in_one_unit(["6m", "1y"], "days", "time")
    ((6, 12), 'months')
    """
    named = [(float(at[:-1]), _known(at[-1]) or "") for at in horizons if isinstance(at, str)]
    if not named:
        return tuple(at for at in horizons if not isinstance(at, str)), unit
    if len(named) < len(horizons):
        raise InputError(
            "Give a unit to every time in {option}, as in 1y,3y,5y, or to none.",
            option=Option("at"),
            about="at",
        )
    if unit not in DAYS_IN:
        raise InputError(
            "To convert the times in {at}, say with {option} whether {name} is in {units}.",
            at=Option("at"),
            option=Option("time_unit"),
            name=column,
            units=Listing(DAYS_IN),
            about="time_unit",
        )
    finest = min((own for _at, own in named), key=DAYS_IN.__getitem__)
    numbers = (float(convert(at, own, finest)) for at, own in named)
    return tuple(int(at) if at.is_integer() else at for at in numbers), finest


def convert(times: Any, unit: str, to: str) -> Any:
    """Restate times in another unit. A year has 365.25 days, or 12 months."""
    return times if unit == to else times * DAYS_IN[unit] / DAYS_IN[to]


def horizons_in(unit: str | None, at: Any) -> list[float]:
    """Read one horizon or several as numbers in ``unit``, converting those that name another."""
    given = [read_horizon("at", each) for each in listed(at)]
    numbers, own = in_one_unit(given, unit, "time")
    return [float(convert(n, own, unit) if own and unit else n) for n in numbers]


def duration(at: float, unit: str | None) -> Message:
    """Word a horizon, as in "5 years", or "time 5" if it has no unit."""
    return Group(at=at, time_unit=unit).horizon


def rounded_duration(at: float, unit: str | None) -> Message:
    """Word an observed time, which a change of unit may have left with many digits."""
    return duration(float(f"{at:.5g}"), unit)


def unit_name(unit: str) -> Message | str:
    """Give a unit in the reader's language, if it is a known one."""
    return Message(UNIT_NAMES[unit]) if unit in UNIT_NAMES else unit


def time_label(unit: str | None, label: str = N_("Time")) -> Message:
    """Label an axis or a column of times, as in "Time (years)"."""
    if unit is None:
        return Message(label)
    return Message("{value} ({limits})", value=Message(label), limits=unit_name(unit))


def _known(word: str) -> str | None:
    spelt = plain_text(word).lower()
    return next((unit for unit, forms in _SPELLINGS.items() if re.fullmatch(forms, spelt)), None)
