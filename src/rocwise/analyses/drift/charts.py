"""The chart of a metric over time."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from rocwise.charts.items import Builder, PlotItem, apart
from rocwise.i18n import N_, Message
from rocwise.results.chart import Axis, Chart, Lines, Series, guide

HEADINGS = {
    "day": N_("Day"),
    "week": N_("Week of"),
    "month": N_("Month"),
    "quarter": N_("Quarter"),
    "year": N_("Year"),
}
_CHARACTERS = 40  # that fit along the axis


def over_time(items: Sequence[PlotItem]) -> Chart:
    """A panel for each score, on one scale."""
    estimates = [p.estimate for item in items for p in item.subject.periods]
    estimates += [item.subject.reference for item in items]
    defined = (each for each in estimates if each is not None)
    ends = [end for e in defined for end in (e.low, e.value, e.high) if end is not None]
    margin = 0.08 * (max(ends) - min(ends) or 0.1)
    return apart(partial(_panel, limits=(min(ends) - margin, max(ends) + margin)))(items)


def _panel(item: PlotItem, limits: tuple[float, float]) -> Lines:
    """Each period with its interval, against a line at the reference's value."""
    found, series = item.subject, []
    labels, last = tuple(map(str, found._calendar)), len(found._calendar) - 1
    place = {label: at for at, label in enumerate(found._calendar)}
    periods = {place[period.label]: period for period in found.periods}
    kinds = (
        (Message("Reference period"), None, lambda period: period.in_reference),
        (Message("No alert"), 0, lambda period: period.p_value is not None and not period.alert),
        (Message("Alert"), 1, lambda period: period.alert),
    )
    for kind, color, belongs in kinds:
        shown = {
            at: p.estimate for at, p in periods.items() if belongs(p) and p.estimate is not None
        }
        if shown:
            value, low, high = np.array([(e.value, e.low, e.high) for e in shown.values()], float).T
            places = np.array(list(shown), float)
            series.append(Series(places, value, kind, color, "points", y_bars=(low, high)))
    untested = [at for at, p in periods.items() if p.p_value is None and not p.in_reference]
    # A line has no height that could be read as a value.
    key = Message("Not tested (vertical)")
    rules = tuple((at, key if at == untested[0] else "") for at in untested)
    level = guide([0, last], [found.reference.value] * 2, Message("Reference value"))
    step = math.ceil(len(labels) / max(2, _CHARACTERS // (max(map(len, labels)) + 2)))
    name = Message(HEADINGS[found.every]) if found.every else found.column
    ticks = tuple(range(step // 2, len(labels), step))
    time = Axis(name, (-0.5, last + 0.5), levels=labels, ticks=ticks)
    metric = Axis(found._title, limits)
    return Lines(time, metric, (level, *series), corner="lower left", rules=rules, square=False)


DRIFT: dict[str, Builder] = {"time": over_time}
