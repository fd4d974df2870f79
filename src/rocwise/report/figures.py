"""The figures of a report: those shown by default, and any other on request."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rocwise.api.charts import decisions, groups
from rocwise.api.charts.kinds import chart_of, kinds_of
from rocwise.api.charts.trace import MOST_CURVES, Trace, in_turn, side_by_side, text_of, titled
from rocwise.errors import InputError
from rocwise.i18n import Listing, Message, Option
from rocwise.inputs.options import check_choice
from rocwise.report.captions import caption, section
from rocwise.results.chart import Chart, Lines, Row, Text
from rocwise.results.chart_style import FIGURE_KINDS
from rocwise.study.findings import Findings, Group, Result

_MOST_PANELS = 12


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A chart and its place in a report. ``name`` is the stem of its files.

    If it is one ROC or precision-recall panel, ``curves`` has the Curve of each of its groups.
    """

    name: str
    section: str
    caption: Text
    chart: Chart
    curves: tuple[Any, ...] = ()

    @property
    def kind(self) -> str:
        return self.name


def figures(findings: Findings, kinds: Sequence[str] = ()) -> list[Figure]:
    """Give the figures of these kinds, or else those that the findings call for."""
    charts = _Charts(findings)
    for kind in kinds:
        check_choice("figure", kind, FIGURE_KINDS)
        if charts.builder(kind) is None:
            raise InputError(
                "This analysis has no figure {kind!r}. {option} may be {kinds}.",
                about="figure",
                kind=kind,
                option=Option("figure"),
                kinds=Listing(filter(charts.builder, FIGURE_KINDS), most=len(FIGURE_KINDS)),
            )
    builders = {kind: charts.builder(kind) for kind in kinds or charts.usual()}
    return [charts.figure(kind, build()) for kind, build in builders.items() if build]


class _Charts:
    """Decides which results go into each kind of chart."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.labels = [r for r in findings.leading if r.kind == "labels" and r.subject is not None]
        scored = [r for r in findings.leading if r.kind != "labels" and r.subject is not None]
        best = sorted(scored, key=_leading_value, reverse=True)[:MOST_CURVES]
        self.leading = [r for r in scored if any(r is other for other in best)] or self.labels
        self.crowded = len(scored) > MOST_CURVES
        self.sets = [group for group in findings.groups if group.by is None]
        self.subgroups = [
            group
            for group in findings.groups
            if group.by is not None and replace(group, by=None) == self.sets[0]
        ]

    def usual(self) -> Iterable[str]:
        design, leading = self.findings.design, self.leading
        if leading is self.labels:
            yield from ("classifiers", "confusion")
            return
        yield "roc"
        if design == "detections" or (design == "binary" and "pr_auc" in leading[0].measures):
            yield "pr"
        if design == "binary":
            yield "distribution"
        if len(leading) > 1 and any(result.cutoffs for result in leading):
            yield "panels"
        if design == "multiclass":
            yield "confusion"
        if self.crowded or self.subgroups:
            yield "forest"
        yield from ("classifiers", "sets", "subgroups", "folds", "time", "calibration", "decision")

    def builder(self, kind: str) -> Callable[[], Chart] | None:
        """Give what builds a kind of chart, if these findings have it."""
        leading = self.leading
        special: dict[str, tuple[Any, Callable[[], Chart]]] = {
            "classifiers": (self.labels and self.findings.positive is not None, self._classifiers),
            "sets": (len(self.sets) > 1 and self._overlaid, self._sets),
            "subgroups": (
                0 < len(self.subgroups) <= MOST_CURVES and self._overlaid,
                self._by_group,
            ),
            "forest": (leading[0].auc is not None, self._forest),
        }
        if kind in special:
            return special[kind][1] if special[kind][0] else None
        if kind in ("calibration", "decision"):
            return self._of_field("net_benefit" if kind == "decision" else kind, kind)
        if kind.startswith("folds"):
            return self._of_field("folds", "pr" if kind == "folds-pr" else "roc")
        if kind.startswith("colored") and self._overlaid and leading[0].folds is not None:
            return self._of_field("folds", kind)
        if kind not in kinds_of(leading[0].subject) or (kind, leading[0].kind) in _NOT_FOR_MARKERS:
            return None
        if self.findings.design == "multiclass" and kind in ("roc", "pr"):
            return lambda: self._models(kind)
        return lambda: chart_of(self._with_bands() if kind == "panels" else self.traces, kind)

    def figure(self, kind: str, chart: Chart) -> Figure:
        design, first = self.findings.design, self.sets[0]
        slides = kind in ("roc", "pr") and design in ("binary", "survival") and self._overlaid
        whole = kind in ("sets", "time") or (design == "multiclass" and kind in ("roc", "pr"))
        words = caption(kind, design, chart, rows=None if whole else first, crowded=self.crowded)
        curves = (
            tuple(r.subject for r in self.leading) if slides and isinstance(chart, Lines) else ()
        )
        return Figure(kind, section(kind, design), words, chart, curves)

    @cached_property
    def traces(self) -> list[Trace]:
        """The leading results. A score alone always has its band."""
        traces = self._traces(self.leading)
        return _with_bands(traces) if len(traces) == 1 and self._overlaid else traces

    @property
    def _overlaid(self) -> bool:
        return "panels" in kinds_of(self.leading[0].subject)

    def _with_bands(self) -> list[Trace]:
        return _with_bands(self.traces)

    def _traces(self, results: Iterable[Result]) -> list[Trace]:
        """Give those of the results that are drawn, each score in its usual colour."""
        colors = {result.name: group for group, result in enumerate(self.leading)}
        drawn = (r for r in results if r.name in colors and r.subject is not None)
        return [replace(self._trace(result), group=colors[result.name]) for result in drawn]

    def _trace(self, result: Result) -> Trace:
        options = self.findings.options
        return Trace(
            result.subject,
            text_of(result.name),
            level=options.level,
            measures=result.measures,
            parts=tuple(self._trace(part) for part in result.classes if part.subject is not None),
            cutoffs=tuple(operating.cutoff for operating in result.cutoffs),
            band=result.band,
            shapes=tuple(shape for shape in (result.hull, result.smooth) if shape is not None),
            partial=options.partial if "partial_auc" in result.measures else {},
            rates=options.rates,
        )

    def _of_field(self, field: str, kind: str) -> Callable[[], Chart] | None:
        traces = [
            Trace(subject, text_of(result.name), group, self.findings.options.level)
            for group, result in enumerate(self.leading)
            if (subject := getattr(result, field)) is not None
        ]
        return (lambda: chart_of(traces, kind)) if traces else None

    def _classifiers(self) -> Chart:
        hull = self.findings.hulls.get(self.sets[0])
        return decisions.points(
            in_turn([self._trace(r) for r in self.labels]), hull.hull if hull else ()
        )

    def _models(self, kind: str) -> Chart:
        """Give a panel to each model in each set: a row a set, or a row a model if many."""
        by_set = [(group, self._traces(self.findings.groups[group])) for group in self.sets]
        panels = [
            panel
            for group, traces in by_set
            for trace in traces
            for panel in titled(chart_of([trace], kind), _in_group(trace.name, group))
        ]
        columns = len(self.leading) if len(self.sets) > 1 and 1 < len(self.leading) <= 3 else None
        return side_by_side(panels[: 2 * _MOST_PANELS], columns)

    def _sets(self) -> Chart:
        by_set = ((group, self._traces(self.findings.groups[group])) for group in self.sets)
        return side_by_side(
            [replace(chart_of(t, "roc"), title=_in_group("", group)) for group, t in by_set if t]
        )

    def _by_group(self) -> Chart:
        panels = []
        for score in self.leading:
            traces = [
                Trace(result.subject, text_of(group.by), color, measures=result.measures)
                for color, group in enumerate(self.subgroups)
                for result in self.findings.groups[group]
                if result.name == score.name and result.subject is not None
            ]
            panels += titled(chart_of(traces, "roc"), score.name) if traces else []
        return side_by_side(panels)

    def _forest(self) -> Chart:
        if not self.subgroups:
            results = [r for r in self.findings.leading if r.auc is not None]
            best = sorted(results, key=_leading_value, reverse=True)[: groups.MOST_ROWS]
            return groups.forest([self._trace(result) for result in best])
        rows = []
        for score, trace in zip(self.leading, self.traces, strict=True):
            rows.append(Row(trace.name, look="heading"))
            for group in self.subgroups:
                (result,) = (r for r in self.findings.groups[group] if r.name == score.name)
                name = text_of(group.by)
                if result.auc is None:
                    rows.append(Row(name, size=f"{result.n:,}", note=Message("Undefined")))
                else:
                    rows.append(
                        groups.row(replace(self._trace(result), name=name, group=trace.group))
                    )
            rows.append(groups.row(replace(trace, name=Message("All")), "whole"))
        return groups.forest_of(rows)


_NOT_FOR_MARKERS = {("pr", "marker"), ("confusion", "marker")}


def _with_bands(traces: Sequence[Trace]) -> list[Trace]:
    return [replace(t, band=t.band or t.subject.band(level=t.level)) for t in traces]


def _leading_value(result: Result) -> float:
    return float(next(iter(result.measures.values())))


def _in_group(name: Text, group: Group) -> Text:
    if not group:
        return name
    return (
        Message("{name} ({group})", name=name, group=group)
        if name
        else Message("{group}", group=group)
    )
