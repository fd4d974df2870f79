"""Areas and the other single numbers of each score, model or classifier, whole and by class."""

from collections.abc import Iterator, Sequence

from rocwise.analyses.participants.report import label
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Paragraph, Table
from rocwise.document.prose import about, sentences
from rocwise.i18n import N_, _
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Result
from rocwise.study.wording import Report, Row, table

_MEANINGS = {
    "score": N_(
        "An AUC of {auc} means that {name} is {side} in a random positive subject than in a "
        "random negative one {share} of the time (ties count half); 0.5 is chance."
    ),
    "timed": N_(
        "An AUC of {auc} means that {name} is {side} in a random subject with an event by time "
        "{at:g} than in one still free of it {share} of the time; 0.5 is chance."
    ),
    "model": N_(
        "A macro AUC of {auc} means that {name} scores a class {side} for a random member than "
        "for a random non-member {share} of the time, averaged over the classes; 0.5 is chance."
    ),
    "marker": N_(
        "An AUC of {auc} means that {name} is {side} in a random subject of a later class than in "
        "one of an earlier class {share} of the time, averaged over the pairs; 0.5 is chance."
    ),
}


def areas(report: Report) -> Iterator[Block]:
    scored = [result for result in report.overall if result.kind != "labels"]
    labelled = [result for result in report.overall if result.kind == "labels"]
    caption = {
        "detections": _("Detection of {n:,} objects", n=report.options.total_positives or 0),
        "survival": _("Time-dependent areas under the ROC curve"),
    }.get(report.findings.design, _("Areas under the curve"))
    yield measures(report, _("Areas"), caption, scored)
    if report.findings.design == "detections":
        yield Paragraph(
            _(
                "Average precision is the precision averaged over all objects; "
                "one that was never detected counts as 0."
            )
        )
    elif scored and (auc := scored[0].auc) is not None:
        yield Paragraph(_meaning(report, scored[0], auc))
    yield measures(report, _("Classifiers"), _("Classifiers that give only labels"), labelled)
    yield _hulls(report)


def measures(report: Report, name: str, caption: str, results: Sequence[Result]) -> Table:
    """Make a table with a row for each result and a column for each of its measures."""
    alike = len({result.n for result in results}) == 1
    size = Column("n", detail=Detail.WORKBOOK if alike else Detail.TERMINAL)
    rows = [
        (report.stub(result), {size: cells.count(result.n), **_cells(report, result)})
        for result in results
    ]
    return table(name, caption, rows, _notes(report, results))


def _cells(report: Report, result: Result) -> Row:
    row: dict[Column, Cell] = {}
    for key, found in result.measures.items():
        if key == "auc" and result.kind == "combination":
            row[Column(_("AUC"), report.ci, key=key)] = cells.estimate(found)
        else:
            row |= report.estimates({key: found})
        if key in result.baselines:
            baseline = cells.measure(result.baselines[key], decimals=found.decimals)
            row[Column(_("Baseline"), key=key)] = baseline
        if key == "auc":
            row |= _beside_auc(report, result)
    return row


def _beside_auc(report: Report, result: Result) -> Row:
    row: dict[Column, Cell] = {}
    if (auc := result.auc) is not None and auc.se is not None:
        row[Column(_("SE"), detail=Detail.DOCUMENT, key="auc")] = cells.measure(
            auc.se, decimals=auc.decimals
        )
    if result.auc_delong is not None:
        column = Column(_("AUC, symmetric DeLong"), report.ci, Detail.WORKBOOK, "auc")
        row[column] = cells.estimate(result.auc_delong)
    if result.chance is not None:
        row[Column(_("p"), key="auc")] = cells.p_value(result.chance.p_value)
    return row


def _notes(report: Report, results: Sequence[Result]) -> list[str]:
    notes = [report.methods_note(result.measures for result in results)]
    notes.append(combination_note(results))
    if any(result.chance is not None for result in results):
        notes.append(_("The p value tests the AUC against 0.5."))
    if any(result.baselines for result in results):
        notes.append(_("A baseline is the value to its left for a score with no skill."))
    reasons = (about(r.group, r.reason) for r in results if r.reason is not None)
    return [*dict.fromkeys(reasons), sentences(notes)]


def combination_note(results: Sequence[Result]) -> str:
    """Say what the AUC of a combination is, on the rows that it was fitted to."""
    own = [r for r in results if r.kind == "combination" and not r.group.held_out]
    if any(result.combination is not None for result in own):
        return _(
            "On the rows that fitted it, the AUC of the combination is cross-validated; "
            "its other values are optimistic."
        )
    return _("The AUC of the combination is the apparent one, and so optimistic.") if own else ""


def _meaning(report: Report, result: Result, auc: Estimate) -> str:
    """Say in one plain sentence what an AUC means."""
    text = _(
        _MEANINGS.get("timed" if result.group.at is not None else result.kind, _MEANINGS["score"]),
        auc=cells.estimate(auc, limits=False),
        share=cells.measure(auc.value, "share", decimals=auc.decimals),
        name=report.spoken(result),
        side=_("lower") if result.lower else _("higher"),
        at=result.group.at,
    )
    return sentences([text])


def _hulls(report: Report) -> Table:
    rows = []
    for group, hull in report.findings.hulls.items():
        stub = report.group_stub(report.findings.groups[group][0])
        for vertex in hull.hull:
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


def classes(report: Report) -> Iterator[Block]:
    results = report.overall
    rows = [
        (
            report.stub(result) | {Column(_("Class")): str(part.name)},
            _cells(report, part),
        )
        for result in results
        for part in result.classes
    ]
    ordered = all(result.kind == "marker" for result in results)
    caption = _("Each pair of classes") if ordered else _("Each class against the rest")
    parts = [part for result in results for part in result.classes]
    yield table(_("Classes"), caption, rows, _notes(report, parts))
    yield _confusions(report, [r for r in results if r.confusion is not None])


def _confusions(report: Report, results: Sequence[Result]) -> Table:
    rows = []
    for result in results:
        names = list(map(label, result.confusion.classes))
        columns = [Column(_("Predicted {label}", label=name)) for name in names]
        for name, counts in zip(names, result.confusion.counts.tolist(), strict=True):
            stub = report.stub(result) | {Column(_("True class")): name}
            rows.append((stub, dict(zip(columns, map(cells.count, counts), strict=True))))
    scored = any(result.kind == "model" for result in results)
    note = _("A model predicts the class to which it gives the top score.") if scored else ""
    return table(_("Confusion"), _("Confusion matrices"), rows, [note], Detail.DOCUMENT)
