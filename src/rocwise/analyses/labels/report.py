"""The tables, figures and sentences of classifiers that give only labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from rocwise.analyses.curves.figures import own_figures, plot_item
from rocwise.analyses.labels.charts import points
from rocwise.analyses.labels.references import PROVOST_2001
from rocwise.analyses.labels.spec import CONFUSION, HULLS
from rocwise.charts.items import in_turn
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Detail, Table
from rocwise.i18n import N_, _
from rocwise.measures.areas.report import DISCRIMINATION, MAIN_TABLE, measures
from rocwise.results.chart import Chart
from rocwise.study.chapter import (
    Chapter,
    FigureKind,
    Heading,
    Item,
    MeasureWords,
    SubjectWords,
    Topic,
)
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, Row, interval_sentences, label, table

if TYPE_CHECKING:
    from rocwise.analyses.labels.confusion import Confusion

BY_CLASS = Heading("classes", N_("Results by class"), topic=Topic.MEASURES)

_MOST_IN_MATRIX = 30  # classes; past that a document lists so many of the commonest confusions
_Confusions = Sequence[tuple[Result, "Confusion"]]


def _rates(report: Report) -> Iterator[Block]:
    labelled = [result for result in report.overall if result.kind == "labels"]
    name = _(MAIN_TABLE) if len(labelled) == len(report.overall) else _("Classifiers")
    if report.findings.positive is None:  # yes/no tests have a chapter of their own
        yield measures(report, name, _("Classifiers that give only labels"), labelled, paper=True)
    yield _hulls(report)


def _hulls(report: Report) -> Table:
    rows = []
    for group, hull in (report.findings.get(HULLS) or {}).items():
        stub = report.group_stub(report.findings.groups[group][0])
        for vertex in hull.hull if len(hull.confusions) > 1 else ():
            trivial = _("Call everybody positive") if vertex.fpr else _("Call nobody positive")
            name = trivial if vertex.name is None else report.renamed(vertex.name)
            row = {
                Column(_("Sensitivity")): cells.measure(vertex.sensitivity, "sensitivity"),
                Column(_("Specificity")): cells.measure(1 - vertex.fpr, "specificity"),
                Column(_("Cost ratio from")): cells.measure(vertex.low),
                Column(_("Cost ratio to")): cells.measure(vertex.high),
            }
            rows.append((stub | {Column(_("Classifier")): name}, row))
    note = _(
        "The cost ratio is the cost of a missed case over that of a false alarm, at this sample's "
        "prevalence. A classifier that is not listed is the best at no cost ratio."
    )
    return table(_("Convex hull"), _("The best classifier at each cost ratio"), rows, [note])


def _confusions(report: Report) -> Iterator[Block]:
    found = with_part(report.overall, CONFUSION)
    if report.detail == Detail.TERMINAL or not found:
        return
    scored = any(result.kind != "labels" for result, _confusion in found)
    note = _("A model predicts the class to which it gives the top score.") if scored else ""
    most = max(len(confusion.classes) for _result, confusion in found)
    if report.detail == Detail.DOCUMENT and most > _MOST_IN_MATRIX:
        caption, rows = _("The commonest confusions"), _commonest(report, found)
        notes = [note, _("The Excel workbook has the whole confusion matrix.")]
    else:
        caption, rows, notes = _("Confusion matrices"), _matrices(report, found), [note]
    yield table(_("Confusion"), caption, rows, notes, Detail.DOCUMENT)


def _commonest(report: Report, found: _Confusions) -> Iterator[tuple[Row, Row]]:
    for result, confusion in found:
        names, counts = list(map(label, confusion.classes)), confusion.counts
        wrong = counts * ~np.eye(len(counts), dtype=bool)
        true, predicted = wrong.nonzero()
        for at in np.argsort(-wrong[true, predicted], kind="stable")[:_MOST_IN_MATRIX]:
            stub = report.stub(result) | {
                Column(_("True class")): names[true[at]],
                Column(_("Predicted class")): names[predicted[at]],
            }
            yield stub, {Column("n"): cells.count(wrong[true[at], predicted[at]].item())}


def _matrices(report: Report, found: _Confusions) -> Iterator[tuple[Row, Row]]:
    for result, confusion in found:
        names = list(map(label, confusion.classes))
        columns = [Column(_("Predicted {label}", label=name)) for name in names]
        for name, counts in zip(names, confusion.counts.tolist(), strict=True):
            stub = report.stub(result) | {Column(_("True class")): name}
            yield stub, dict(zip(columns, map(cells.count, counts), strict=True))


def _figures(report: Report) -> dict[str, FigureKind]:
    findings, found = report.findings, {}
    results = [result for result in findings.leading if result.kind == "labels"]
    hulls = findings.get(HULLS)
    if results and len(results) == len(findings.leading):
        found = own_figures(report, ("confusion", "roc", "cost") if hulls else ("confusion",))
        section = found["confusion"].section if hulls else BY_CLASS.key
        found["confusion"] = replace(found["confusion"], section=section, rank=65, paper=not hulls)
    if hulls:

        def build() -> Chart:
            items = in_turn([plot_item(report, result) for result in results])
            return points(items, hulls[results[0].group].hull if len(items) > 1 else ())

        caption = N_("Each classifier as a point in ROC space, with its intervals.")
        found["classifiers"] = FigureKind(
            "areas", caption, build, 60, explain_marks=False, paper=True
        )
    return found


def _methods(report: Report) -> Iterator[str]:
    if report.findings.positive is None and any(r.kind == "labels" for r in report.overall):
        yield _(
            "Classifiers that give only a label were assessed from their confusion matrices, "
            "with {level} confidence intervals.",
            level=report.level,
        )
        yield from interval_sentences(
            report, (r.measures for r in report.overall if r.kind == "labels")
        )
    if any(len(each.confusions) > 1 for each in (report.findings.get(HULLS) or {}).values()):
        yield _(
            "The ROC convex hull identified the best classifier at each cost ratio {cited}.",
            cited=report.cite(PROVOST_2001),
        )


def _subjects(report: Report) -> dict[str, SubjectWords]:
    told: tuple[str, ...] = ("accuracy", "balanced_accuracy", "recall", "specificity")
    if report.findings.positive is not None:
        told = (
            "recall",
            "specificity",
            "precision",
            "npv",
            "accuracy",
            "lr_positive",
            "lr_negative",
        )
    return {"labels": SubjectWords(heading=N_("Classifier"), told=told)}


CHAPTER = Chapter(
    sections={DISCRIMINATION: _rates, BY_CLASS: _confusions},
    figures=_figures,
    subjects=_subjects,
    measures=lambda report: {"g_score": MeasureWords(lesser=True)},
    methods={Topic.MEASURES: _methods},
    checklist=lambda report: {Item.CROSS_TABLE: report.see(_("Confusion"))},
)
