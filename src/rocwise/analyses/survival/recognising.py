"""Telling that a table holds follow-up, and the commands to suggest for it."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rocwise.analyses.survival.time_unit import DAYS_IN, convert, unit_in_name
from rocwise.i18n import Option, _
from rocwise.io.files import Column, Table
from rocwise.study.suggest import (
    MOST_OUTCOMES,
    is_follow_up,
    needs_positive,
    outcomes,
    suggest,
    usable_captions,
)
from rocwise.validation.outcome import split_values

_EVENT = re.compile(
    r"(.*[\W_])?(f?status|fustat|event|censor(ed)?|death|dead|died|relapse|recurrence|outcome"
    r"|os|[pdre]fs|[dc]ss|[pd]fi)|.*(结局|状态|事件|死亡|复发)",
    re.IGNORECASE,
)
_CENSORED = re.compile(r"0(\.0)?|censor(ed)?|alive|(0:)?living|删失|存活|生存", re.IGNORECASE)
_ABOUT_ENTRY = re.compile(r"smok|marital|menopaus|^(er|pr|her2|node)[\W_]|婚|烟|绝经", re.I)
_MOST_CODES = 4


def suggestions(table: Table, columns: Sequence[Column]) -> dict[str, dict[str, Any]]:
    """Give keywords for each column that could hold the event, and each code that could be it."""
    if not (times := [each for each in columns if is_follow_up(each) and not each.problems]):
        return {}
    coded = [each for each in columns if 2 <= len(each.counts) <= _MOST_CODES]
    named = [c for c in coded if _EVENT.fullmatch(c.name) and not _ABOUT_ENTRY.search(c.name)]
    events = named or [each for each in outcomes(columns) if len(each.counts) == 2]
    others = [each for each in columns if each not in events]
    scores = suggest(others, captions=usable_captions(table))
    scores.pop("fold", None)
    if scores["scores"] == ["SCORE"]:  # follow-up alone gives survival curves
        del scores["scores"]
    found = {}
    for event in events[:MOST_OUTCOMES]:
        time = max(
            times, key=lambda each: each.name[:2].lower() == event.name[:2].lower()
        )  # OS, PFS
        keywords = scores | {"truth": event.name, "time": time.name, "at": _horizon(table, time)}
        for value, codes in _readings(event):
            lead = _(
                "If {time} is the follow-up time and {column} = {value} is the event, with your "
                "own time points in {at}:",
                time=time.name,
                column=event.name,
                value=value,
                at=Option("at"),
            )
            found[lead] = keywords | codes
    return found


def _readings(event: Column) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Give each code that could be the event, with the keywords that say so."""
    values = list(event.counts)
    censored = [value for value in values if _CENSORED.fullmatch(str(value))]
    if "censor" in event.name.lower():  # whose 1 means censored in some tables, the event in others
        censored = censored if len(values) > 2 else []
    elif len(values) == 2 and not needs_positive(event):
        yield split_values(event.name, dict(event.counts))[0][0], {}
        return
    if len(values) > 2 and not censored:
        return
    for value in (value for value in values if value not in censored):
        competing = [other for other in values if other != value and other not in censored]
        yield value, {"positive": value} | ({"competing": competing} if len(values) > 2 else {})


def _horizon(table: Table, time: Column) -> str:
    """Round the median time down to one digit, in years if the unit is known and it is over one."""
    numbers = table.numbers(time.name)
    known = numbers.values if numbers.missing is None else numbers.values[~numbers.missing]
    median, unit = float(np.median(known[known > 0])), unit_in_name(time.name)
    if unit in DAYS_IN and convert(median, unit, "years") >= 1:
        median, unit = convert(median, unit, "years"), "years"
    step = 10.0 ** math.floor(math.log10(median))
    at = f"{median // step * step:g}"
    return f"{at}{unit[0]}" if unit else at
