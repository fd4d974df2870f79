"""Which results of a study go into each kind of chart."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from rocwise.analyses.labels import charts as decisions
from rocwise.charts import forest
from rocwise.charts.items import (
    MOST_CURVES,
    PlotItem,
    in_turn,
    renamed,
    side_by_side,
    text_of,
    titled,
)
from rocwise.charts.kinds import chart_of, kinds_of
from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.i18n import N_, Message
from rocwise.results.chart import Chart, Row, Text
from rocwise.study.findings import Findings, Group, Result

Build = Callable[[], Chart]

# The kinds that show a field of each result: the field, and the kind of figure that it has.
_FIELDS = {
    "calibration": ("calibration", "calibration"),
    "decision": ("net_benefit", "decision"),
    "folds": ("folds", "roc"),
    "folds-pr": ("folds", "pr"),
}
# Of several classes, the kinds that need no score for each class.
_WITHOUT_MODEL = {"marker": ("roc", "pairs"), "labels": ("confusion",)}


class Charts:
    """The charts of some findings.

    ``leading`` are the results that are drawn, ``labels`` the classifiers that give only labels.
    ``sets`` are the groups of rows that are not subgroups, and ``subgroups`` those of the first.
    """

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.labels = [result for result in findings.leading if result.kind == "labels"]
        scored = [result for result in findings.leading if result.kind != "labels"]
        self.leading = _best(scored, MOST_CURVES) or self.labels
        self.crowded = len(scored) > MOST_CURVES
        self.of_curves = "panels" in kinds_of(self.leading[0].subject)
        self.sets = [group for group in findings.groups if group.by is None]
        inside = (group for group in findings.groups if replace(group, by=None) == self.sets[0])
        self.subgroups = [group for group in inside if group.by is not None]

    def builder(self, kind: str) -> Build | None:
        """Give what builds a kind of chart, if these findings have it."""
        first, many = self.leading[0], self.findings.design == "multiclass"
        special = {
            "classifiers": (self.labels and not many, self._classifiers),
            "panels": (self.of_curves, lambda: chart_of(_with_bands(self._traces), kind)),
            "sets": (self.of_curves and len(self.sets) > 1, self._by_set),
            "subgroups": (
                self.of_curves and 0 < len(self.subgroups) <= MOST_CURVES,
                self._by_group,
            ),
            "forest": (first.auc is not None, self._forest),
        }
        if kind in special:
            applies, build = special[kind]
            return build if applies else None
        if kind in _FIELDS:
            return self._of_field(*_FIELDS[kind])
        if kind.startswith("colored") and self.of_curves and first.folds is not None:
            return self._of_field("folds", kind)
        if kind not in kinds_of(first.subject):
            return None
        if many and first.kind != "model" and kind not in _WITHOUT_MODEL[first.kind]:
            return None
        if many and kind in ("roc", "pr"):
            return partial(self._by_model, kind)
        return lambda: chart_of(self._traces, kind)

    @cached_property
    def _traces(self) -> list[PlotItem]:
        traces = self._traces_in(self.sets[0])
        return _with_bands(traces) if self.of_curves and len(traces) == 1 else traces

    def _traces_in(self, group: Group) -> list[PlotItem]:
        """Give the results of a group that are drawn, each score in its usual colour."""
        colors = {result.name: color for color, result in enumerate(self.leading)}
        drawn = (r for r in self.findings.groups[group] if r.name in colors and r.measures)
        return [replace(self._trace(result), group=colors[result.name]) for result in drawn]

    def _trace(self, result: Result) -> PlotItem:
        options, measures = self.findings.options, result.measures
        if "auc_apparent" in measures:  # a legend gives the area of the curve that is drawn
            measures = {**measures, "auc": renamed(measures["auc_apparent"], N_("AUC"))}
        return PlotItem(
            result.subject,
            drawn_name(result, text_of(result.name)),
            level=options.level,
            measures=measures,
            parts=tuple(self._trace(part) for part in result.classes if part.measures),
            cutoffs=tuple(operating.cutoff for operating in result.cutoffs),
            band=result.band,
            shapes=tuple(shape for shape in (result.hull, result.smooth) if shape is not None),
            partial=options.partial if "partial_auc" in measures else {},
            rates=options.rates,
        )

    def _of_field(self, field: str, kind: str) -> Build | None:
        traces = [
            PlotItem(subject, text_of(result.name), color, self.findings.options.level)
            for color, result in enumerate(self.leading)
            if (subject := getattr(result, field)) is not None
        ]
        if len(traces) == 1 < len(self.leading):
            return lambda: side_by_side(titled(chart_of(traces, kind), traces[0].name))
        return partial(chart_of, traces, kind) if traces else None

    def _classifiers(self) -> Chart:
        traces = in_turn([self._trace(result) for result in self.labels])
        return decisions.points(traces, self.findings.hulls[self.sets[0]].hull)

    def _by_model(self, kind: str) -> Chart:
        """Give a panel to each model in each set of rows."""
        panels = [
            panel
            for group in self.sets
            for trace in self._traces_in(group)
            for panel in titled(chart_of([trace], kind), _in_group(trace.name, group))
        ]
        a_row_a_set = len(self.sets) > 1 and len(self.leading) in (2, 3)
        return side_by_side(panels, len(self.leading) if a_row_a_set else None)

    def _by_set(self) -> Chart:
        charts = ((chart_of(self._traces_in(group), "roc"), group) for group in self.sets)
        return side_by_side([p for c, group in charts for p in titled(c, _in_group("", group))])

    def _by_group(self) -> Chart:
        panels = []
        for score in self.leading:
            traces = [
                PlotItem(result.subject, text_of(result.group.by), color, measures=result.measures)
                for color, result in enumerate(self._subgroups_of(score))
                if result.measures
            ]
            panels += titled(chart_of(traces, "roc"), score.name) if traces else []
        return side_by_side(panels)

    def _forest(self) -> Chart:
        if not self.subgroups:
            scores = _best(
                [r for r in self.findings.leading if r.auc is not None], forest.MOST_ROWS
            )
            return forest.forest_of(
                [forest.row(text_of(r.name), r.subject, r.auc, 0) for r in scores]
            )
        rows = []
        for color, score in enumerate(self.leading):
            rows.append(Row(text_of(score.name), look="heading"))
            for result in self._subgroups_of(score):
                row = forest.row(text_of(result.group.by), result.subject, result.auc, color)
                rows.append(row if result.measures else replace(row, size=f"{result.n:,}"))
            rows.append(forest.row(Message("All"), score.subject, score.auc, color, "whole"))
        return forest.forest_of(rows)

    def _subgroups_of(self, score: Result) -> Iterable[Result]:
        results = self.findings.results
        return (r for r in results if r.name == score.name and r.group in self.subgroups)


def drawn_name(result: Result, name: Text) -> Text:
    """Mark the curve of a model on the rows that fitted it, wherever it is drawn or exported."""
    return Message("{name} (apparent)", name=name) if "auc_apparent" in result.measures else name


def _best(results: Sequence[Result], most: int) -> list[Result]:
    """Keep the results whose leading measure is largest, in their own order."""
    values = [-float(next(iter(result.measures.values()))) for result in results]
    kept = sorted(range(len(results)), key=values.__getitem__)[:most]
    return [results[i] for i in sorted(kept)]


def _with_bands(traces: Sequence[PlotItem]) -> list[PlotItem]:
    """Give each curve a band, where its rows allow one."""
    with suppress(UndefinedError, UnsupportedError):
        return [replace(t, band=t.band or t.subject.band(level=t.level)) for t in traces]
    return list(traces)


def _in_group(name: Text, group: Group) -> Text:
    if name and group:
        return Message("{name} ({group})", name=name, group=group)
    return name or Message("{group}", group=group)
