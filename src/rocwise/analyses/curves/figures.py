"""The figures of curves, and the plot items from which other analyses make theirs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from rocwise.analyses.curves.spec import CurveOptions
from rocwise.charts.items import PlotItem, renamed, side_by_side, text_of, titled
from rocwise.charts.kinds import chart_of
from rocwise.document.outline import Slider
from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.i18n import N_, Listing, Message
from rocwise.measures.areas.report import leads_with_precision
from rocwise.measures.areas.spec import AreaOptions
from rocwise.measures.bands.spec import BAND, USUAL_BAND
from rocwise.measures.cutoffs.slider import slider_points
from rocwise.measures.shapes.spec import HULL, SMOOTH
from rocwise.results.chart import Chart, Text
from rocwise.study.chapter import FigureKind
from rocwise.study.figures import drawn
from rocwise.study.findings import Group, Result
from rocwise.study.wording import Report

# The section and the caption of each kind that a result draws by itself.
CAPTIONS = {
    "roc": ("areas", N_("ROC curves. The dashed diagonal is chance.")),
    "panels": ("cutoffs", N_("The ROC curve of each score.")),
    "colored-roc": ("cutoffs", N_("ROC curves, coloured by the threshold.")),
    "log-roc": ("areas", N_("ROC curves, with the false positive rate on a logarithmic axis.")),
    "det": ("areas", N_("Detection error trade-off (DET) curves, on normal-deviate axes.")),
    "pr": ("areas", N_("Precision-recall curves. A dashed baseline is the share of positives.")),
    "colored-pr": ("cutoffs", N_("Precision-recall curves, coloured by the threshold.")),
    "rates": ("cutoffs", N_("Rates at each threshold.")),
    "distribution": ("distributions", N_("Distribution of the scores in each class.")),
    "confusion": ("cutoffs", N_("Confusion matrix. Percentages are shares of the true class.")),
    "lift": ("areas", N_("Lift among the share of subjects with the most positive scores.")),
    "gain": ("areas", N_("Cumulative gain: the share of positives found among those called.")),
    "cost": ("cutoffs", N_("Cost curves: the expected cost at each mix of prevalence and costs.")),
}
_OF_ONE = {
    "roc": N_("ROC curve. The dashed diagonal is chance."),
    "pr": N_("Precision-recall curve. The dashed baseline is the share of positives."),
}


_WITH_AUC = ("roc", "panels", "colored-roc", "log-roc", "det")


def own_figures(report: Report, kinds: Iterable[str]) -> dict[str, FigureKind]:
    """Offer some of the kinds that the drawn results have, none of them unasked."""
    results = drawn(report.findings)

    @cache
    def items() -> list[PlotItem]:
        is_alone = len(results) == 1 and results[0].curve is not None
        return plot_items(report, results[0].group, banded=is_alone)

    def offer(kind: str) -> FigureKind:
        section, caption = CAPTIONS[kind]
        if len(results) == 1 and results[0].group.at is None:
            caption = _OF_ONE.get(kind, caption)
        return FigureKind(section, caption, lambda: chart_of(items(), kind))

    return {kind: offer(kind) for kind in kinds}


def curve_figures(report: Report) -> dict[str, FigureKind]:
    """Offer the figures of results that are Curves."""
    results = drawn(report.findings)
    if not results or results[0].curve is None:
        return {}
    first, found = results[0], own_figures(report, CAPTIONS)

    def change(kind: str, **how: Any) -> None:
        found[kind] = replace(found[kind], **how)

    sliders = [_slider(report, result) for result in results]
    is_plain = first.group.at is None
    change("roc", rank=0, sliders=sliders, paper=True)
    on_pr = [replace(slider, precision=True) for slider in sliders]
    change("pr", rank=10 if is_plain and "pr_auc" in first.measures else None, sliders=on_pr)
    change("pr", paper=leads_with_precision(report))
    change("distribution", rank=20 if is_plain else None)
    change(
        "panels",
        rank=40 if len(results) > 1 and any(result.cutoffs for result in results) else None,
        build=lambda: chart_of(plot_items(report, first.group, banded=True), "panels"),
    )
    for kind in _WITH_AUC:
        change(kind, notes=[*_about_fitted(results)])
    if len(report.findings.sets) > 1:
        caption = N_("ROC curves in each set of rows.")
        found["sets"] = FigureKind(
            "areas", caption, partial(_by_set, report), 70, every_set=True, paper=True
        )
        change("roc", paper=False)
    return found


def plot_items(report: Report, group: Group, *, banded: bool = False) -> list[PlotItem]:
    """Give the results of a group that are drawn, each score in its usual colour."""
    colors = {result.name: color for color, result in enumerate(drawn(report.findings))}
    results = [r for r in report.findings.groups[group] if r.name in colors and r.measures]
    results.sort(key=lambda result: colors[result.name])
    items = [replace(plot_item(report, result), group=colors[result.name]) for result in results]
    with suppress(UndefinedError, UnsupportedError):  # the rows may allow no band
        if banded:
            pairs = zip(items, results, strict=True)
            return [replace(item, band=item.band or r.get(USUAL_BAND)) for item, r in pairs]
    return items


def plot_item(report: Report, result: Result) -> PlotItem:
    """Give a result with all that was found of it and can be drawn beside it."""
    options, found = report.options, result.measures
    if "auc_apparent" in found:  # a legend gives the area of the curve that is drawn
        found = {**found, "auc": renamed(found["auc_apparent"], N_("AUC"))}
    return PlotItem(
        result.subject,
        _drawn_name(result, text_of(result.name)),
        level=options.level,
        measures=found,
        parts=tuple(plot_item(report, part) for part in result.classes if part.measures),
        cutoffs=tuple(operating.cutoff for operating in result.cutoffs),
        band=result.get(BAND),
        shapes=tuple(shape for part in (HULL, SMOOTH) if (shape := result.get(part)) is not None),
        partial=options.of(AreaOptions).partial if "partial_auc" in found else {},
        rates=options.of(CurveOptions).rates,
    )


def _by_set(report: Report) -> Chart:
    charts = ((chart_of(plot_items(report, group), "roc"), group) for group in report.sets)
    return side_by_side([p for c, group in charts for p in titled(c, in_group("", group))])


def _slider(report: Report, result: Result) -> Slider:
    name = _drawn_name(result, report.shown_as(text_of(result.name)))
    cutoffs = [operating.cutoff for operating in result.cutoffs]
    points = partial(slider_points, result.curve, cutoffs)
    return Slider(id(result), name, points, report.options.prevalence)


def _about_fitted(results: Sequence[Result]) -> Iterator[Message]:
    aucs = [result.measures["auc"].value for result in results if "auc_apparent" in result.measures]
    if len(aucs) == 1:
        yield Message(
            "The combination is drawn as fitted to these rows, which flatters it; its "
            "cross-validated AUC is {auc:.3f}.",
            auc=aucs[0],
        )
    elif aucs:
        yield Message(
            "The models are drawn as fitted to these rows, which flatters them; their "
            "cross-validated AUCs are {aucs}, in the legend's order.",
            aucs=Listing(f"{auc:.3f}" for auc in aucs),
        )


def _drawn_name(result: Result, name: Text) -> Text:
    """Mark the curve of a model on the rows that fitted it, wherever it is drawn or exported."""
    return Message("{name} (apparent)", name=name) if "auc_apparent" in result.measures else name


def in_group(name: Text, group: Group) -> Text:
    if name and group:
        return Message("{name} ({group})", name=name, group=group)
    return name or Message("{group}", group=group)
