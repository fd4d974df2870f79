"""The AUC over time."""

from collections.abc import Sequence

import numpy as np

from rocwise.analyses.survival.time_unit import time_label
from rocwise.charts.items import Builder, PlotItem, of_method
from rocwise.charts.roc import band_name
from rocwise.i18n import Message
from rocwise.measures.charts import CURVE
from rocwise.results.chart import Axis, Band, Lines, Series, guide


def over_time(items: Sequence[PlotItem]) -> Lines:
    """The time-dependent AUC at each horizon. Up to three curves have bands."""
    series, lowest = [], 0.45
    for item in items:
        times = np.asarray(item.subject.times, float)
        low, value, high = np.array([(a.low, a.value, a.high) for a in item.subject.aucs], float).T
        name = band_name(item.subject.aucs[0].level)
        band = Band(times, low, high, name if len(items) == 1 else "")
        series.append(
            Series(times, value, item.name, item.group, band=band if len(items) <= 3 else None)
        )
        lowest = min(lowest, *value, *(low if len(items) <= 3 else ()))
    span = 0, max(each.x.max() for each in series)
    return Lines(
        Axis(time_label(items[0].subject.time_unit), span),
        Axis(Message("Time-dependent AUC"), (np.floor(lowest * 10) / 10, 1)),
        (guide(span, (0.5, 0.5)), *series),
        square=False,
    )


TIME_AUC: dict[str, Builder] = {"time": over_time}
TIME_CURVE = CURVE | {"time": of_method("auc_over_time", over_time)}
