"""Charts in ROC space: on linear, logarithmic and normal-deviate axes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.charts.items import PlotItem
from rocwise.charts.scores import threshold_axis, thresholds_of
from rocwise.i18n import Message
from rocwise.results.arrays import Floats
from rocwise.results.chart import UNIT, Axis, Band, Lines, Mark, Series, guide

FPR = Axis(Message("1 − specificity"), UNIT)
SENSITIVITY = Axis(Message("Sensitivity"), UNIT)
CHANCE = guide(UNIT, UNIT)
SHAPE_NAMES = {
    "hull": Message("Convex hull"),
    "binormal": Message("Binormal fit"),
    "kernel": Message("Kernel smoothing"),
}


def roc_space(series: Sequence[Series]) -> Lines:
    return Lines(FPR, SENSITIVITY, (CHANCE, *series))


def roc(items: Sequence[PlotItem]) -> Lines:
    """Sensitivity against 1 − specificity. A curve alone has the rates of its cut-offs marked."""
    series = [each for item in items for each in _series(item, alone=len(items) == 1)]
    return replace(roc_space(series), thresholds=threshold_axis(items))


def log_roc(items: Sequence[PlotItem]) -> Lines:
    """The same on a logarithmic axis that reaches one false positive."""
    least = min(_least(item.rate("fpr")) for item in items)
    axis = Axis(Message("False positive rate"), (least, 1), "log")
    return replace(roc([with_fine_band(item) for item in items]), x=axis)


def det(items: Sequence[PlotItem]) -> Lines:
    """Misses against false alarms on normal-deviate axes (Martin and others, 1997)."""
    chart = log_roc(items)
    equal = max(np.maximum(item.rate("fpr"), item.rate("fnr")).min() for item in items)
    top = 0.5 if equal < 0.05 else 0.9 if equal < 0.4 else 0.99
    points = np.hstack([[item.rate("fpr"), item.rate("fnr")] for item in items])
    limits = _least(points[:, points.max(axis=0) <= top]), top
    return replace(
        chart,
        x=replace(chart.x, limits=limits, scale="probit"),
        y=Axis(Message("False negative rate"), limits, "probit"),
        series=tuple(_as_miss_rate(each) for each in chart.series if each.look != "segment"),
        corner="lower left",
    )


def with_fine_band(item: PlotItem) -> PlotItem:
    """Compute a band again where an even grid is too coarse: at low false positive rates."""
    if (band := item.band) is None:
        return item
    grid = np.union1d(band.fpr, np.geomspace(_least(item.rate("fpr")), 1, 100))
    fine = item.subject.band(fpr=grid, simultaneous=band.simultaneous, level=band.level)
    return replace(item, band=fine)


def band_name(level: float, *, simultaneous: bool = False) -> Message:
    if simultaneous:
        return Message("{level:g}% simultaneous band", level=level * 100)
    return Message("{level:g}% pointwise band", level=level * 100)


def _series(item: PlotItem, *, alone: bool) -> Iterator[Series]:
    x, y, band = item.rate("fpr"), item.rate("sensitivity"), item.band
    marks = tuple(_mark(cutoff, alone) for cutoff in item.cutoffs)
    if band is not None:
        named = band_name(band.level, simultaneous=band.simultaneous) if alone else ""
        band = Band(band.fpr, band.low, band.high, named)
    yield Series(
        x,
        y,
        item.name,
        item.group,
        estimate=item.measure("auc"),
        thresholds=thresholds_of(item),
        band=band,
        shade=_partial_area(item, x, y) if item.partial else None,
        marks=marks,
    )
    if alone and len(item.cutoffs) == 1:
        (mark,), youden = marks, item.cutoffs[0].youden.value
        name = Message("Youden index {youden:.3f}", youden=youden)
        yield Series(np.full(2, mark.x), np.array([mark.x, mark.y]), name, item.group, "segment")
    for shape in item.shapes:
        name = Message(
            "{name}, area {area:.3f}", name=SHAPE_NAMES[shape.kind], area=shape.area.value
        )
        yield Series(
            shape.fpr,
            shape.sensitivity,
            name,
            None if alone else item.group,
            "outline" if shape.kind == "hull" else "smooth",
        )


def _mark(cutoff: Any, alone: bool) -> Mark:
    label = Message(
        "{cutoff}\nSensitivity {sensitivity:.1%}\nSpecificity {specificity:.1%}",
        cutoff=cutoff.caption,
        sensitivity=cutoff.sensitivity.value,
        specificity=cutoff.specificity.value,
    )
    return Mark(cutoff.fpr.value, cutoff.sensitivity.value, label if alone else cutoff.label)


def _partial_area(item: PlotItem, x: Floats, y: Floats) -> Band:
    area = item.measure("partial_auc", **item.partial)
    name = Message("{area} {value:.3f}", area=Message(area.name), value=area.value)
    if item.partial.get("sensitivity") is not None:
        low, high = item.partial["sensitivity"]
        y, x = _between(y, x, low, high)
        return Band(np.r_[x, 1], np.full(len(x) + 1, low), np.r_[y, high], name)
    x, y = _between(x, y, *item.partial["fpr"])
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


def _as_miss_rate(series: Series) -> Series:
    def turned(band: Band | None) -> Band | None:
        return band and replace(band, low=1 - band.high, high=1 - band.low)

    marks = tuple(Mark(mark.x, 1 - mark.y, mark.label) for mark in series.marks)
    return replace(
        series, y=1 - series.y, band=turned(series.band), shade=turned(series.shade), marks=marks
    )
