"""Charts in ROC space: on linear, logarithmic and normal-deviate axes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.api.charts.scores import threshold_axis, thresholds_of
from rocwise.api.charts.trace import Trace, within
from rocwise.i18n import Message
from rocwise.results.arrays import Floats
from rocwise.results.chart import UNIT, Axis, Band, Lines, Mark, Series, guide

FPR = Axis(Message("1 − specificity"), UNIT)
SENSITIVITY = Axis(Message("Sensitivity"), UNIT)
CHANCE = guide(UNIT, UNIT)


def roc_space(series: Sequence[Series]) -> Lines:
    return Lines(FPR, SENSITIVITY, (CHANCE, *series))


def roc(traces: Sequence[Trace]) -> Lines:
    """Sensitivity against 1 − specificity. A curve alone has the rates of its cut-offs marked."""
    series = [each for trace in traces for each in _series(trace, alone=len(traces) == 1)]
    return replace(roc_space(series), thresholds=threshold_axis(traces))


def log_roc(traces: Sequence[Trace]) -> Lines:
    """The same on a logarithmic axis that reaches one false positive."""
    least = _least(traces, "fpr")
    axis = Axis(Message("False positive rate"), (least, 1), "log")
    return replace(roc([with_fine_band(trace) for trace in traces]), x=axis)


def det(traces: Sequence[Trace]) -> Lines:
    """Misses against false alarms on normal-deviate axes, where binormal scores give a line."""
    chart = log_roc(traces)
    equal = min(np.maximum(t.rate("fpr"), t.rate("fnr")).min() for t in traces)
    least = min(_least(traces, "fpr"), _least(traces, "fnr"))
    limits = least, 0.5 if equal < 0.05 else 0.9 if equal < 0.4 else 0.99
    return replace(
        chart,
        x=replace(chart.x, limits=limits, scale="probit"),
        y=Axis(Message("False negative rate"), limits, "probit"),
        series=tuple(map(_upside_down, chart.series)),
        corner="lower left",
    )


def shapes(traces: Sequence[Trace]) -> Lines:
    """Hulls or smoothed curves without the curves that they came from."""
    return roc_space(
        [
            Series(s.fpr, s.sensitivity, within(t.name, s.label), t.group, estimate=s.area)
            for t in traces
            for s in [t.subject]
        ]
    )


def with_fine_band(trace: Trace) -> Trace:
    """Compute a band again where an even grid is too coarse: at low false positive rates."""
    if (band := trace.band) is None:
        return trace
    grid = np.union1d(band.fpr, np.geomspace(_least([trace], "fpr"), 1, 100))
    fine = trace.subject.band(fpr=grid, simultaneous=band.simultaneous, level=band.level)
    return replace(trace, band=fine)


def band_name(band: Any) -> Message:
    if band.simultaneous:
        return Message("{level:g}% simultaneous band", level=band.level * 100)
    return Message("{level:g}% pointwise band", level=band.level * 100)


def _series(trace: Trace, *, alone: bool) -> Iterator[Series]:
    x, y, band = trace.rate("fpr"), trace.rate("sensitivity"), trace.band
    if band is not None:
        band = Band(band.fpr, band.low, band.high, band_name(band) if alone else "")
    yield Series(
        x,
        y,
        trace.name,
        trace.group,
        estimate=trace.measure("auc"),
        thresholds=thresholds_of(trace),
        band=band,
        shade=_partial_area(trace, x, y, alone) if trace.partial else None,
        marks=tuple(_mark(cutoff, alone, len(trace.cutoffs) == 1) for cutoff in trace.cutoffs),
    )
    for shape in trace.shapes:
        name = Message("{name}, area {area:.3f}", name=shape.label, area=shape.area.value)
        look: Any = "outline" if shape.kind == "hull" else "smooth"
        yield Series(
            shape.fpr,
            shape.sensitivity,
            within("" if alone else trace.name, name),
            trace.group,
            look,
        )


def _mark(cutoff: Any, alone: bool, only: bool) -> Mark:
    x, y = 1 - cutoff.specificity.value, cutoff.sensitivity.value
    if not alone:
        return Mark(x, y, cutoff.text)
    label = Message(
        "Cut-off {cutoff}\nSensitivity {sensitivity:.1%}\nSpecificity {specificity:.1%}",
        cutoff=cutoff.text,
        sensitivity=y,
        specificity=cutoff.specificity.value,
    )
    if not only:
        return Mark(x, y, label)
    label = Message("{rates}\nYouden index {youden:.3f}", rates=label, youden=cutoff.youden.value)
    return Mark(x, y, label, foot=x)


def _partial_area(trace: Trace, x: Floats, y: Floats, alone: bool) -> Band:
    area = trace.measure("partial_auc", **trace.partial)
    name = within(
        "" if alone else trace.name,
        Message("{area} {value:.3f}", area=Message(area.name), value=area.value),
    )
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


def _least(traces: Sequence[Trace], name: str) -> float:
    """Give the power of ten at or below the smallest rate that is not zero."""
    rates = np.concatenate([trace.rate(name) for trace in traces])
    return 10.0 ** np.floor(np.log10(rates[rates > 0].min(initial=0.01)))


def _upside_down(series: Series) -> Series:
    def turned(band: Band | None) -> Band | None:
        return band and replace(band, low=1 - band.high, high=1 - band.low)

    marks = tuple(Mark(mark.x, 1 - mark.y, mark.label) for mark in series.marks)
    return replace(
        series, y=1 - series.y, band=turned(series.band), shade=turned(series.shade), marks=marks
    )
