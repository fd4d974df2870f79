"""The chart of a metric over time."""

import math

import numpy as np

from rocwise.charts.items import Builder, PlotItem, apart
from rocwise.i18n import N_, Message
from rocwise.results.chart import Axis, Lines, Series, guide

HEADINGS = {
    "day": N_("Day"),
    "week": N_("Week of"),
    "month": N_("Month"),
    "quarter": N_("Quarter"),
    "year": N_("Year"),
}
_CHARACTERS = 40  # that fit along the axis


def over_time(item: PlotItem) -> Lines:
    """Each period with its interval, against a line at the reference's value."""
    found, series = item.subject, []
    periods, last = found.periods, len(found.periods) - 1
    kinds = (
        (Message("Reference period"), None, lambda period: period.in_reference),
        (Message("No alert"), 0, lambda period: not (period.in_reference or period.alert)),
        (Message("Alert"), 1, lambda period: period.alert),
    )
    for kind, color, belongs in kinds:
        shown = {
            at: p.estimate for at, p in enumerate(periods) if belongs(p) and p.estimate is not None
        }
        if shown:
            value, low, high = np.array([(e.value, e.low, e.high) for e in shown.values()], float).T
            places = np.array(list(shown), float)
            series.append(Series(places, value, kind, color, "points", y_bars=(low, high)))
    level = guide([-0.5, last + 0.5], [found.reference.value] * 2, Message("Reference value"))
    labels = tuple(str(period.label) for period in periods)
    step = math.ceil(len(labels) / max(2, _CHARACTERS // (max(map(len, labels)) + 2)))
    name = Message(HEADINGS[found.every]) if found.every else found.column
    ticks = tuple(range(step // 2, len(labels), step))
    time = Axis(name, (-0.5, last + 0.5), levels=labels, ticks=ticks)
    return Lines(time, Axis(found._title), (level, *series), corner="lower left", square=False)


DRIFT: dict[str, Builder] = {"time": apart(over_time)}
