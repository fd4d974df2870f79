"""The calibration plot."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from rocwise.charts.items import Builder, PlotItem, apart, renamed, side_by_side
from rocwise.i18n import N_, Message
from rocwise.results.chart import UNIT, Axis, Band, Chart, Lines, Series, guide, panels_of


def _calibration(item: PlotItem) -> Lines:
    """Observed against predicted risk: a smooth curve with its band, and grouped points."""
    fit, groups, smooth = item.subject, item.subject.groups, item.subject.smooth
    series = [
        Series(
            groups.predicted,
            groups.observed,
            Message("Groups ({level:g}% CI)", level=fit.level * 100),
            item.group,
            "points",
            y_bars=(groups.low, groups.high),
        )
    ]
    if smooth is not None:
        band = Band(smooth.predicted, smooth.low, smooth.high)
        name = Message("Smoothed ({level:g}% band)", level=fit.level * 100)
        series.append(
            Series(smooth.predicted, smooth.observed, name, item.group, "mean", band=band)
        )
    notes = {N_("Slope"): fit.slope, N_("Intercept"): fit.intercept, N_("Brier score"): fit.brier}
    named = tuple(renamed(each, name) for name, each in notes.items() if each is not None)
    return replace(_panel(series, groups.high), notes=named)


def _panel(series: Sequence[Series], highs: Any) -> Lines:
    reach = 1.05 * np.nanmax(np.concatenate([highs, *(v for s in series for v in (s.x, s.y))]))
    limits = (0, reach) if 0 < reach < 0.6 else UNIT
    return Lines(
        Axis(Message("Predicted risk"), limits),
        Axis(Message("Observed proportion"), limits),
        (*series, guide(UNIT, UNIT, Message("Ideal"))),
        corner="upper left",
    )


def calibration(items: Sequence[PlotItem]) -> Chart:
    """A panel for each model, or each class of each. The first has the legend for them all."""
    first, *others = cast("tuple[Lines, ...]", panels_of(apart(_by_class)(items)))
    plain = (replace(p, series=tuple(replace(s, name="") for s in p.series)) for p in others)
    return side_by_side([first, *plain])


def overlaid(items: Sequence[PlotItem]) -> Lines:
    """The smooth curves and grouped points of rival models, without their intervals."""
    series = []
    for item in items:
        fit, slope = item.subject, item.subject.slope
        own: dict[str, Any] = {"name": item.name, "estimate": slope and renamed(slope, N_("Slope"))}
        points = Series(fit.groups.predicted, fit.groups.observed, "", item.group, "points")
        if fit.smooth is None:
            series.append(replace(points, **own))
        else:
            line = Series(fit.smooth.predicted, fit.smooth.observed, group=item.group)
            series += [replace(line, **own), points]
    return _panel(series, [])


def _by_class(item: PlotItem) -> Chart:
    classes = getattr(item.subject, "classes", None)
    return apart(_calibration)([item] if classes is None else item.of(classes))


CALIBRATION: dict[str, Builder] = {"calibration": calibration}
