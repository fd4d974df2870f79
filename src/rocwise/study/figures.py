"""The figures of a report: those shown by default, and any other on request."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from rocwise.charts.items import MOST_CURVES, PlotItem, side_by_side, text_of, titled, within
from rocwise.charts.kinds import chart_of
from rocwise.document.outline import Detail, Figure
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import Listing, Message, Option
from rocwise.results.chart import Chart, Lines, ScopeTitle, Text, panels_of
from rocwise.study.chapter import FigureKind
from rocwise.study.findings import Findings, Group, Part, Result
from rocwise.study.wording import Report

_MOST_PANELS = 15  # that can be read on a page; the supplement shows more only on request


def figures(findings: Findings, kinds: Sequence[str] = ()) -> list[Figure]:
    """Give the figures of these kinds, or else those that the findings call for."""
    report = Report(findings, Detail.DOCUMENT)
    offered = {
        k: each for chapter in report.chapters for k, each in chapter.figures(report).items()
    }
    if unknown := [kind for kind in kinds if kind not in offered]:
        raise InputError(
            "This analysis has no figure {kind!r}. {option} may be {kinds}.",
            about="figure",
            kind=unknown[0],
            option=Option("figure"),
            kinds=Listing(offered, most=None),
        )
    if kinds:
        return [_figure(report, kind, offered[kind]) for kind in dict.fromkeys(kinds)]
    usual = {kind: each.rank for kind, each in offered.items() if each.rank is not None}
    found = []
    for kind in sorted(usual, key=usual.__getitem__):
        # A figure that nobody asked for, and that would be past a limit, is no reason to stop.
        with suppress(UndefinedError, UnsupportedError):
            found.append(_figure(report, kind, offered[kind]))
    return [each for each in found if each.paper or len(panels_of(each.chart)) <= _MOST_PANELS]


def drawn(findings: Findings) -> list[Result]:
    """Give the leading results that figures show: the best scores, or else the classifiers.

    A fitted model is the main result, so it comes first and is drawn solid.
    """
    best = largest(_scores(findings), MOST_CURVES) or findings.leading
    return sorted(best, key=lambda result: not result.fitted)


def is_crowded(findings: Findings) -> bool:
    """Tell whether there are more scores than a figure can show."""
    return len(_scores(findings)) > MOST_CURVES


def largest(results: Sequence[Result], most: int) -> list[Result]:
    """Keep the results whose leading measure is largest, in their own order."""
    values = [-float(next(iter(result.measures.values()))) for result in results]
    kept = sorted(range(len(results)), key=values.__getitem__)[:most]
    return [results[i] for i in sorted(kept)]


def part_items(report: Report, part: Part[Any]) -> list[PlotItem]:
    """Give a part of each drawn result that has it, in that result's colour."""
    return [
        PlotItem(subject, text_of(result.name), color, report.options.level)
        for color, result in enumerate(drawn(report.findings))
        if (subject := result.get(part)) is not None
    ]


def part_figure(report: Report, part: Part[Any], kind: str) -> Callable[[], Chart] | None:
    """Give what draws a part of each drawn result, if any has it."""
    results, items = drawn(report.findings), part_items(report, part)
    if len(items) == 1 < len(results):
        return lambda: side_by_side(titled(chart_of(items, kind), items[0].name))
    return partial(chart_of, items, kind) if items else None


def _scores(findings: Findings) -> list[Result]:
    return [result for result in findings.leading if result.kind != "labels"]


def _figure(report: Report, name: str, kind: FigureKind) -> Figure:
    """Build a figure. Its caption says what it shows, of which rows, and what its marks mean."""
    findings, chart = report.findings, kind.build()
    has_curves = any(result.curve is not None for result in drawn(findings))
    more: list[Text] = [*_marks(chart)] if has_curves and kind.explain_marks else []
    if (group := next(iter(findings.sets), None)) and not kind.every_set:
        more.append(Message("Shown for: {group}.", group=group))
        scope = ScopeTitle("{group}", group=within(_scope_title(group), chart.title))
        chart = replace(chart, title=scope)
    if is_crowded(findings):
        more.append(Message("Only the scores with the largest areas are drawn."))
    caption = Message(kind.caption)
    for sentence in (*more, *kind.notes):
        caption = Message("{sentence} {next}", sentence=caption, next=sentence)
    return Figure(name, kind.section, caption, chart, kind.sliders, kind.paper)


def _scope_title(group: Group) -> Message:
    if group.split is None:
        return Message("{group}", group=group)
    return Message("Data set: {group}", group=group)


def _marks(chart: Chart) -> Iterator[Message]:
    series = [s for panel in panels_of(chart) if isinstance(panel, Lines) for s in panel.series]
    if any(each.look == "segment" for each in series):
        yield Message("A point marks the cut-off; the dotted segment is its Youden index.")
    elif any(each.marks for each in series):
        yield Message("Points mark the cut-offs.")
    if any(each.band is not None and not each.band.name and each.look == "line" for each in series):
        yield Message("Shading shows confidence bands.")
