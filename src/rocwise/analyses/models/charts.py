"""The figures of a regression model: a forest plot of its ratios, and the shape of its splines."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rocwise.analyses.models.coding import Coding
from rocwise.charts.items import PlotItem
from rocwise.errors import UndefinedError
from rocwise.i18n import N_, Message
from rocwise.ranking.progress import in_turn_with_progress
from rocwise.results.chart import Axis, Band, Chart, Forest, Grid, Lines, Row, Series, Text, guide
from rocwise.study.chapter import FigureKind
from rocwise.study.wording import Report

if TYPE_CHECKING:
    from rocwise.analyses.models.fitted import FittedModel

Renamed = Callable[[str], Text]
_POINTS, _PROFILED_POINTS = 41, 11  # each limit of a profile likelihood takes many fits


def forest(models: Sequence[FittedModel], renamed: Renamed = str) -> Forest:
    """The adjusted ratio of each term, on a logarithmic axis."""
    rows: list[Row] = []
    for group, model in enumerate(models):
        rows += [Row(renamed(model.name), look="heading")] * (len(models) > 1)
        for coding in model.predictors:
            rows += _rows(model, coding, renamed(coding.name), group)
    axis = Axis(Message(models[0].terms[0].ratio.name), scale="log")
    return Forest(axis, tuple(rows), reference=1)


def splines(models: Sequence[FittedModel], renamed: Renamed = str) -> Chart:
    """The adjusted ratio along each spline, against the predictor's median."""
    panels = tuple(
        _spline(model, coding, renamed, renamed(model.name) if len(models) > 1 else "")
        for model in models
        for coding in model.predictors
        if coding.knots
    )
    if not panels:
        raise UndefinedError("No predictor of this model is a spline.")
    return panels[0] if len(panels) == 1 else Grid(panels)


def figures(
    report: Report, models: Sequence[FittedModel], section: str, unasked: bool = True
) -> dict[str, FigureKind]:
    """Offer the figures of a study's models, under the kinds ``regression`` and ``splines``."""
    if not models:
        return {}
    is_odds = models[0].terms[0].ratio_key == "odds_ratio"
    own = {"section": section, "every_set": True, "explain_marks": False}
    kind: Callable[..., FigureKind] = partial(FigureKind, **own)  # type: ignore[arg-type]
    n = max(model.n for model in models)
    fitted = [Message("Fitted to {n:,} subjects.", n=n)]
    if "split" in report.findings.columns:
        fitted = [Message("Fitted to the training set (n = {n:,}).", n=n)]
    found = {
        "regression": kind(
            caption=N_("Adjusted odds ratios, with their confidence intervals.")
            if is_odds
            else N_("Adjusted hazard ratios, with their confidence intervals."),
            build=partial(forest, models, report.shown_as),
            rank=105 if unasked else None,
            notes=[
                Message("A number's ratio is per unit, unless its row says otherwise."),
                *fitted,
            ],
            paper=unasked,
        )
    }
    if any(coding.knots for model in models for coding in model.predictors):
        found["splines"] = kind(
            caption=N_(
                "Restricted cubic splines: the adjusted ratio against the median, with its "
                "pointwise confidence band."
            ),
            build=partial(splines, models, report.shown_as),
            rank=106,
            notes=fitted,
            paper=True,
        )
    return found


def _rows(model: FittedModel, coding: Coding, name: Text, group: int) -> Iterator[Row]:
    terms = [term for term in model.terms if term.marker == coding.name]
    versus = partial(Message, N_("{name}: {first} vs {second}"), name=name)
    if coding.knots:
        low, high = spline_contrast(coding)
        found = model.ratio(coding.name, high, low)
        yield Row(versus(first=f"{high:.4g}", second=f"{low:.4g}"), found, group=group)
    elif coding.levels:
        yield from (
            Row(versus(first=term.level, second=term.reference), term.ratio, group=group)
            for term in terms
        )
    else:
        label = Message("log({name})", name=name) if coding.log else name
        yield Row(label, terms[0].ratio, group=group)


def spline_contrast(coding: Coding) -> tuple[float, float]:
    """Give the two values that sum a spline up: its quartiles or, if they tie, its outer knots."""
    low, high = coding.quantiles[1], coding.quantiles[3]
    return (low, high) if low < high else (coding.knots[0], coding.knots[-1])


def _spline(model: FittedModel, coding: Coding, renamed: Renamed, title: Text) -> Lines:
    """Draw between the outer knots and a little beyond, where there are subjects enough."""
    least, _q1, median, _q3, most = coding.quantiles
    first, last = coding.knots[0], coding.knots[-1]
    low, high = max(least, first - (last - first) / 10), min(most, last + (last - first) / 10)
    points = _PROFILED_POINTS if getattr(model, "penalised", False) else _POINTS
    x = np.union1d((np.geomspace if coding.log else np.linspace)(low, high, points), median)
    ratios = in_turn_with_progress(
        lambda value: model.ratio(coding.name, value, median), list(x), N_("Drawing the figures")
    )
    y, lows, highs = np.array([(r.value, r.low or r.value, r.high or r.value) for r in ratios]).T
    series = guide([low, high], [1, 1]), Series(x, y, group=0, band=Band(x, lows, highs))
    across = Axis(renamed(coding.name), (low, high), "log" if coding.log else "linear")
    return Lines(across, Axis(Message(ratios[0].name), scale="log"), series, title, square=False)


def _of_items(build: Callable[..., Chart], items: Sequence[PlotItem]) -> Chart:
    return build([item.subject for item in items])


CHARTS = {"forest": partial(_of_items, forest), "splines": partial(_of_items, splines)}
