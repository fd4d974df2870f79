"""The figures of folds and subgroups, and the forest plot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from rocwise.analyses.curves.figures import CAPTIONS
from rocwise.analyses.groups.spec import FOLDS
from rocwise.charts import forest
from rocwise.charts.items import MOST_CURVES, PlotItem, side_by_side, text_of, titled
from rocwise.charts.kinds import chart_of
from rocwise.i18n import N_, Message
from rocwise.results.chart import Chart, Row
from rocwise.study.chapter import FigureKind
from rocwise.study.figures import drawn, is_crowded, largest, part_figure
from rocwise.study.findings import Findings, Group, Result
from rocwise.study.wording import Report


def figures(report: Report) -> dict[str, FigureKind]:
    findings, results = report.findings, drawn(report.findings)
    if not results:
        return {}
    first, found = results[0], {}
    subgroups = [
        g for g in findings.groups if g.by is not None and replace(g, by=None) == first.group
    ]
    if first.auc is not None:
        found["forest"] = FigureKind(
            "subgroups",
            N_("Forest plot of the AUC with its confidence interval."),
            partial(_forest, findings, subgroups),
            50 if subgroups or is_crowded(findings) else None,
            notes=[
                Message("The AUC of the combination is cross-validated.")
                for result in results
                if "auc_apparent" in result.measures
            ],
        )
    if first.curve is not None and 0 < len(subgroups) <= MOST_CURVES:
        build = partial(_by_group, findings, subgroups)
        found["subgroups"] = FigureKind("subgroups", N_("ROC curves in each subgroup."), build, 80)
    if of_folds := part_figure(report, FOLDS, "roc"):
        caption = N_("The ROC curve of each fold, and their vertical mean.")
        found["folds"] = FigureKind("folds", caption, of_folds, 90)
    if of_folds := part_figure(report, FOLDS, "pr"):
        caption = N_("The precision-recall curve of each fold, and of all rows pooled.")
        found["folds-pr"] = FigureKind("folds", caption, of_folds)
    for kind in ("colored-roc", "colored-pr") if first.curve is not None else ():
        if of_folds := part_figure(report, FOLDS, kind):
            found[kind] = FigureKind(*CAPTIONS[kind], of_folds)
    return found


def _by_group(findings: Findings, subgroups: Sequence[Group]) -> Chart:
    panels = []
    for score in drawn(findings):
        items = [
            PlotItem(result.subject, text_of(result.group.by), color, measures=result.measures)
            for color, result in enumerate(_results_of(score, findings, subgroups))
            if result.measures
        ]
        panels += titled(chart_of(items, "roc"), score.name) if items else []
    return side_by_side(panels)


def _forest(findings: Findings, subgroups: Sequence[Group]) -> Chart:
    if not subgroups:
        scores = largest([r for r in findings.leading if r.auc is not None], forest.MOST_ROWS)
        return forest.forest_of([forest.row(text_of(r.name), r.subject, r.auc, 0) for r in scores])
    rows = []
    for color, score in enumerate(drawn(findings)):
        rows.append(Row(text_of(score.name), look="heading"))
        for result in _results_of(score, findings, subgroups):
            row = forest.row(text_of(result.group.by), result.subject, result.auc, color)
            rows.append(row if result.measures else replace(row, size=f"{result.n:,}"))
        rows.append(forest.row(Message("All"), score.subject, score.auc, color, "whole"))
    return forest.forest_of(rows)


def _results_of(score: Result, findings: Findings, groups: Sequence[Group]) -> Iterator[Result]:
    return (r for r in findings.results if r.name == score.name and r.group in groups)
