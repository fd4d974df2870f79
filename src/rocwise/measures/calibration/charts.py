"""Charts of predicted risks: calibration, net benefit, and the AUC over time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from rocwise.charts.items import PlotItem, apart, renamed, side_by_side
from rocwise.charts.roc import band_name
from rocwise.i18n import N_, Message
from rocwise.results.chart import UNIT, Axis, Band, Chart, Lines, Series, guide, panels_of


def _calibration(trace: PlotItem) -> Lines:
    """Observed against predicted risk: a smooth curve with its band, and grouped points."""
    fit, groups, smooth = trace.subject, trace.subject.groups, trace.subject.smooth
    series = [
        Series(
            groups.predicted,
            groups.observed,
            Message("Groups ({level:g}% CI)", level=fit.level * 100),
            trace.group,
            "points",
            y_bars=(groups.low, groups.high),
        )
    ]
    if smooth is not None:
        band = Band(smooth.predicted, smooth.low, smooth.high)
        name = Message("Smoothed ({level:g}% band)", level=fit.level * 100)
        series.append(
            Series(smooth.predicted, smooth.observed, name, trace.group, "mean", band=band)
        )
    notes = {N_("Slope"): fit.slope, N_("Intercept"): fit.intercept, N_("Brier score"): fit.brier}
    reach = 1.05 * np.nanmax(
        np.concatenate([groups.high, *(v for s in series for v in (s.x, s.y))])
    )
    limits = (0, reach) if 0 < reach < 0.6 else UNIT
    return Lines(
        Axis(Message("Predicted risk"), limits),
        Axis(Message("Observed proportion"), limits),
        (*series, guide(UNIT, UNIT, Message("Ideal"))),
        corner="upper left",
        notes=tuple(renamed(each, name) for name, each in notes.items() if each is not None),
    )


def calibration(traces: Sequence[PlotItem]) -> Chart:
    """A panel for each model, or each class of each. The first has the legend for them all."""
    first, *others = cast("tuple[Lines, ...]", panels_of(apart(_by_class)(traces)))
    plain = (replace(p, series=tuple(replace(s, name="") for s in p.series)) for p in others)
    return side_by_side([first, *plain])


def _by_class(trace: PlotItem) -> Chart:
    classes = getattr(trace.subject, "classes", None)
    return apart(_calibration)([trace] if classes is None else trace.of(classes))


def decision(traces: Sequence[PlotItem]) -> Lines:
    """Net benefit against the threshold, beside treating all and none. One curve has a band."""
    series, references = [], {}
    for trace in traces:
        c = trace.subject
        band = Band(c.thresholds, c.low, c.high, band_name(c.level)) if len(traces) == 1 else None
        series.append(
            Series(c.thresholds, c.value, trace.name or Message("Model"), trace.group, band=band)
        )
        references[c.prevalence] = c
    for c in references.values():
        name = Message("Treat all")
        if len(references) > 1:
            name = Message("Treat all, prevalence {share:.3g}", share=c.prevalence)
        series.append(Series(c.thresholds, c.treat_all, name, look="outline"))
    last = max(trace.subject.thresholds.max() for trace in traces)
    span = UNIT if last > 0.9 else (0, last)
    top = 1.2 * max(references)
    return Lines(
        Axis(Message("Threshold probability"), span),
        Axis(Message("Net benefit"), (-0.15 * top, top)),
        (*series, guide(span, (0, 0), Message("Treat none"))),
        corner="upper right",
        square=False,
    )


def over_time(traces: Sequence[PlotItem]) -> Lines:
    """The time-dependent AUC at each horizon. Up to three curves have bands."""
    series, lowest = [], 0.45
    for trace in traces:
        times = np.asarray(trace.subject.times, float)
        low, value, high = np.array([(a.low, a.value, a.high) for a in trace.subject.aucs], float).T
        name = band_name(trace.subject.aucs[0].level)
        band = Band(times, low, high, name if len(traces) == 1 else "")
        series.append(
            Series(times, value, trace.name, trace.group, band=band if len(traces) <= 3 else None)
        )
        lowest = min(lowest, *value, *(low if len(traces) <= 3 else ()))
    span = 0, max(each.x.max() for each in series)
    return Lines(
        Axis(Message("Time"), span),
        Axis(Message("Time-dependent AUC"), (np.floor(lowest * 10) / 10, 1)),
        (guide(span, (0.5, 0.5)), *series),
        square=False,
    )
