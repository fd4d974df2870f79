"""Survival and incidence curves, with the numbers at risk beneath them."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rocwise.analyses.kaplan_meier.curve import SurvivalCurve
from rocwise.analyses.kaplan_meier.rank_tests import GRAY, ROBUST_LOG_RANK
from rocwise.analyses.models.tables import ratio_cell
from rocwise.analyses.survival.time_unit import time_label
from rocwise.charts.forest import check_count
from rocwise.charts.items import MOST_CURVES, Builder, PlotItem, apart
from rocwise.document.outline import Number
from rocwise.i18n import Message
from rocwise.inference.intervals import critical
from rocwise.results.arrays import Floats
from rocwise.results.chart import UNIT, AtRisk, Axis, Band, Lines, Series, Text
from rocwise.results.comparison import p_text, significance_level

if TYPE_CHECKING:
    from rocwise.analyses.kaplan_meier.result import KaplanMeier

_MOST_BANDS = 2
_MOST_STEPS = 4_000
_MOST_TICKS = 300  # more marks of censoring would only thicken the line
_MONTHS = (1, 2, 3, 6, 12, 24, 36, 60, 120)


def curves(item: PlotItem, *, rising: bool) -> Lines:
    """Draw each group's survival or, if ``rising``, its cumulative incidence."""
    found: KaplanMeier = item.subject
    check_count(len(found.groups), MOST_CURVES)
    last = float(found.follow_up.times[-1]) or 1.0
    ticks, is_alone = _ticks(last, found.time_unit), len(found.groups) == 1
    series: list[Series] = []
    for group, curve in enumerate(found):
        name: Text = curve.name
        if is_alone:
            name = Message("Event") if found.competes else ""
        series += _series(curve, name, group, rising, len(found.groups) <= _MOST_BANDS)
        if is_alone and found.competes:
            series += _series(curve._of_competing, Message("Competing event"), 1, rising, True)
    y = Axis(Message("Survival probability"), UNIT)
    if rising:
        top = max(np.max(each.y if each.band is None else each.band.high) for each in series)
        y = Axis(Message("Cumulative incidence"), (0, min(1, math.floor(top * 13 + 1) / 10)))
    return Lines(
        Axis(time_label(found.time_unit), (0, last), ticks=ticks),
        y,
        tuple(series),
        corner="upper left" if rising else "lower left",
        square=False,
        remarks=tuple(_remarks(found)),
        at_risk=tuple(
            AtRisk("" if is_alone else curve.name, tuple(map(curve.at_risk, ticks)), group)
            for group, curve in enumerate(found)
        ),
    )


def _series(
    curve: SurvivalCurve, name: Text, group: int, rising: bool, banded: bool
) -> list[Series]:
    incidence, follow_up = curve.incidence, curve.incidence.follow_up
    n = len(incidence.times)
    steps = np.unique(np.linspace(0, n - 1, min(n, _MOST_STEPS)).round().astype(int))
    x = np.r_[0, incidence.times[steps].repeat(2), follow_up.times[-1]]

    def shown(risk: Floats) -> Floats:
        return risk if rising else 1 - risk

    def stairs(risk: Floats) -> Floats:
        return shown(np.append(0, np.nan_to_num(risk[steps], nan=1)).repeat(2))

    band = None
    if banded:
        limits = np.sort(list(map(stairs, incidence.limits(critical(curve.level)))), axis=0)
        band = Band(x, *limits)
    series = [Series(x, stairs(incidence.risk), name, group, band=band)]
    lost = np.unique(follow_up.time[follow_up.censored])
    if 0 < len(lost) <= _MOST_TICKS and not curve.n_competing:
        series.append(Series(lost, shown(incidence.at(lost)), group=group, look="ticks"))
    return series


def _ticks(last: float, unit: str | None) -> tuple[float, ...]:
    """Give up to eight round times from 0. Months fall on whole years where they can."""
    power = 10.0 ** math.floor(math.log10(last / 8))
    steps = [
        *(_MONTHS if unit == "months" and last > 4 else ()),
        *(power * k for k in (1, 2, 5, 10, 20)),
    ]
    step = next(each for each in steps if last / each < 8)
    return tuple(round(step * k, 12) for k in range(int(last / step) + 1))


def _remarks(found: "KaplanMeier") -> Iterator[Message]:
    if found.hazard_ratio is not None and isinstance(
        cell := ratio_cell(found.hazard_ratio), Number
    ):
        yield Message(
            "{name} {value} ({level:g}% CI {limits})",
            name=Message(found.hazard_ratio.name),
            value=cell.text,
            level=found.level * 100,
            limits=cell.limits,
        )
    if found.test is not None and found.test.p_value is not None:
        plain = found.unadjusted_test or found.test
        test = GRAY if plain.test == GRAY else Message("Log-rank")
        if plain.test == ROBUST_LOG_RANK:
            test = Message("Robust log-rank")
        p = p_text(found.test.p_value, significance_level(found.level)).removeprefix("p")
        fields = {"test": test, "p": Message("p"), "value": p}
        if found.unadjusted_test is None:
            yield Message("{test} {p}{value}", **fields)
        else:
            yield Message("{test}, adjusted {p}{value}", **fields)


INCIDENCE: dict[str, Builder] = {"incidence": apart(partial(curves, rising=True))}
SURVIVAL: dict[str, Builder] = {"survival": apart(partial(curves, rising=False))} | INCIDENCE
