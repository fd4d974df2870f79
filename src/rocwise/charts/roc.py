"""Charts in ROC space: on linear, logarithmic and normal-deviate axes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.charts.items import PlotItem, within
from rocwise.charts.scores import threshold_axis, thresholds_of
from rocwise.i18n import Message
from rocwise.results.arrays import Floats
from rocwise.results.chart import UNIT, Axis, Band, Lines, Mark, Series, guide

FPR = Axis(Message("1 − specificity"), UNIT)
SENSITIVITY = Axis(Message("Sensitivity"), UNIT)
CHANCE = guide(UNIT, UNIT)
_SHAPES = {
    "hull": Message("Convex hull"),
    "binormal": Message("Binormal fit"),
    "kernel": Message("Kernel smoothing"),
}


def roc_space(series: Sequence[Series]) -> Lines:
    return Lines(FPR, SENSITIVITY, (CHANCE, *series))


def roc(traces: Sequence[PlotItem]) -> Lines:
    """Sensitivity against 1 − specificity. A curve alone has the rates of its cut-offs marked."""
    series = [each for trace in traces for each in _series(trace, alone=len(traces) == 1)]
    return replace(roc_space(series), thresholds=threshold_axis(traces))


def log_roc(traces: Sequence[PlotItem]) -> Lines:
    """The same on a logarithmic axis that reaches one false positive."""
    least = min(_least(trace.rate("fpr")) for trace in traces)
    axis = Axis(Message("False positive rate"), (least, 1), "log")
    return replace(roc([with_fine_band(trace) for trace in traces]), x=axis)


def det(traces: Sequence[PlotItem]) -> Lines:
    """Misses against false alarms on normal-deviate axes, where binormal scores give a line."""
    chart = log_roc(traces)
    equal = max(np.maximum(t.rate("fpr"), t.rate("fnr")).min() for t in traces)
    top = 0.5 if equal < 0.05 else 0.9 if equal < 0.4 else 0.99
    points = np.hstack([[trace.rate("fpr"), trace.rate("fnr")] for trace in traces])
    limits = _least(points[:, points.max(axis=0) <= top]), top
    return replace(
        chart,
        x=replace(chart.x, limits=limits, scale="probit"),
        y=Axis(Message("False negative rate"), limits, "probit"),
        series=tuple(_upside_down(each) for each in chart.series if each.look != "segment"),
        corner="lower left",
    )


def shapes(traces: Sequence[PlotItem]) -> Lines:
    """Hulls or smoothed curves without the curves that they came from."""
    return roc_space(
        [
            Series(s.fpr, s.sensitivity, within(t.name, _SHAPES[s.kind]), t.group, estimate=s.area)
            for t in traces
            for s in [t.subject]
        ]
    )


def with_fine_band(trace: PlotItem) -> PlotItem:
    """Compute a band again where an even grid is too coarse: at low false positive rates."""
    if (band := trace.band) is None:
        return trace
    grid = np.union1d(band.fpr, np.geomspace(_least(trace.rate("fpr")), 1, 100))
    fine = trace.subject.band(fpr=grid, simultaneous=band.simultaneous, level=band.level)
    return replace(trace, band=fine)


def band_name(level: float, *, simultaneous: bool = False) -> Message:
    if simultaneous:
        return Message("{level:g}% simultaneous band", level=level * 100)
    return Message("{level:g}% pointwise band", level=level * 100)


def _series(trace: PlotItem, *, alone: bool) -> Iterator[Series]:
    x, y, band = trace.rate("fpr"), trace.rate("sensitivity"), trace.band
    marks = tuple(_mark(cutoff, alone) for cutoff in trace.cutoffs)
    if band is not None:
        named = band_name(band.level, simultaneous=band.simultaneous) if alone else ""
        band = Band(band.fpr, band.low, band.high, named)
    yield Series(
        x,
        y,
        trace.name,
        trace.group,
        estimate=trace.measure("auc"),
        thresholds=thresholds_of(trace),
        band=band,
        shade=_partial_area(trace, x, y) if trace.partial else None,
        marks=marks,
    )
    if alone and len(trace.cutoffs) == 1:
        (mark,), youden = marks, trace.cutoffs[0].youden.value
        name = Message("Youden index {youden:.3f}", youden=youden)
        yield Series(np.full(2, mark.x), np.array([mark.x, mark.y]), name, trace.group, "segment")
    for shape in trace.shapes:
        name = Message("{name}, area {area:.3f}", name=_SHAPES[shape.kind], area=shape.area.value)
        yield Series(
            shape.fpr,
            shape.sensitivity,
            name,
            None if alone else trace.group,
            "outline" if shape.kind == "hull" else "smooth",
        )


def _mark(cutoff: Any, alone: bool) -> Mark:
    label = Message(
        "{cutoff}\nSensitivity {sensitivity:.1%}\nSpecificity {specificity:.1%}",
        cutoff=cutoff.caption,
        sensitivity=cutoff.sensitivity.value,
        specificity=cutoff.specificity.value,
    )
    return Mark(cutoff.fpr.value, cutoff.sensitivity.value, label if alone else cutoff.text)


def _partial_area(trace: PlotItem, x: Floats, y: Floats) -> Band:
    area = trace.measure("partial_auc", **trace.partial)
    name = Message("{area} {value:.3f}", area=Message(area.name), value=area.value)
    if trace.partial.get("sensitivity") is not None:
        low, high = trace.partial["sensitivity"]
        y, x = _between(y, x, low, high)
        return Band(np.r_[x, 1], np.full(len(x) + 1, low), np.r_[y, high], name)
    x, y = _between(x, y, *trace.partial["fpr"])
    return Band(x, np.zeros_like(y), y, name)


def _between(x: Floats, y: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """Cut a rising line to a range of ``x``."""
    inside = (x >= low) & (x <= high)
    # Where the line is upright at an end, interpolation gives its top.
    first = np.interp(np.nextafter(low, -1), x, y)
    return np.r_[low, x[inside], high], np.r_[first, y[inside], np.interp(high, x, y)]


def _least(rates: Floats) -> float:
    """Give the power of ten at or below the smallest rate that is not zero."""
    return 10.0 ** np.floor(np.log10(rates[rates > 0].min(initial=0.01)))


def _upside_down(series: Series) -> Series:
    def turned(band: Band | None) -> Band | None:
        return band and replace(band, low=1 - band.high, high=1 - band.low)

    marks = tuple(Mark(mark.x, 1 - mark.y, mark.label) for mark in series.marks)
    return replace(
        series, y=1 - series.y, band=turned(series.band), shade=turned(series.shade), marks=marks
    )
