"""The figures of a report: those shown by default, and any other on request."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rocwise.analyses.curves.captions import caption, section
from rocwise.analyses.curves.figures import Charts
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import Listing, Option
from rocwise.results.chart import Chart, Text
from rocwise.results.chart_style import FIGURE_KINDS
from rocwise.study.findings import Findings


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A chart and its place in a report. ``name`` is its kind, and the stem of its files.

    If it is one ROC or precision-recall panel, ``curves`` has the Curve of each of its groups.
    """

    name: str
    section: str
    caption: Text
    chart: Chart
    curves: tuple[Any, ...] = ()


def figures(findings: Findings, kinds: Sequence[str] = ()) -> list[Figure]:
    """Give the figures of these kinds, or else those that the findings call for."""
    charts = Charts(findings)
    if kinds:
        return [_figure(charts, kind) for kind in dict.fromkeys(kinds)]
    found = []
    for kind in filter(charts.builder, _usual(charts)):
        # A figure that nobody asked for, and that would be past a limit, is no reason to stop.
        with suppress(UndefinedError, UnsupportedError):
            found.append(_figure(charts, kind))
    return found


def _usual(charts: Charts) -> Iterator[str]:
    design, leading = charts.findings.design, charts.leading
    if leading is charts.labels:
        yield from ("classifiers", "confusion")
        return
    yield "roc"
    if design in ("binary", "detections") and "pr_auc" in leading[0].measures:
        yield "pr"
    if design == "binary":
        yield "distribution"
    if design == "multiclass":
        yield "confusion"
    if len(leading) > 1 and any(result.cutoffs for result in leading):
        yield "panels"
    if charts.crowded or charts.subgroups:
        yield "forest"
    yield from ("classifiers", "sets", "subgroups", "folds", "time", "calibration", "decision")


def _figure(charts: Charts, kind: str) -> Figure:
    build = charts.builder(kind)
    if build is None:
        raise InputError(
            "This analysis has no figure {kind!r}. {option} may be {kinds}.",
            about="figure",
            kind=kind,
            option=Option("figure"),
            kinds=Listing([each for each in FIGURE_KINDS if charts.builder(each)], most=30),
        )
    chart, slides = build(), kind in ("roc", "pr") and charts.of_curves
    curves = tuple(result.subject for result in charts.leading) if slides else ()
    return Figure(kind, section(kind, charts), caption(kind, charts, chart), chart, curves)
