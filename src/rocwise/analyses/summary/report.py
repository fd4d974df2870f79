"""The paper's table of performance: each score's AUC, cut-off and rates in one row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Table
from rocwise.document.prose import percent, sentences
from rocwise.i18n import _
from rocwise.measures.areas.report import MAIN_TABLE, leads_with_precision, undefined_notes
from rocwise.measures.areas.spec import CHANCE
from rocwise.measures.cutoffs.report import origins, threshold, use_stub, with_unit
from rocwise.measures.cutoffs.reported import ReportedCutoff
from rocwise.study.chapter import Chapter, Item
from rocwise.study.compose import SUMMARY
from rocwise.study.findings import Result
from rocwise.study.wording import Report, Row, table

_MOST_ACROSS = 3  # rows that the terminal turns into columns, to have room for every measure
_WITH_PRECISION = ("f_score", "g_score", "mcc")


def _section(report: Report) -> Iterator[Block]:
    results = [result for result in report.overall if result.curve is not None]
    yield performance(report, _(MAIN_TABLE), _(report.findings.design.performance), results)
    if leads_with_precision(report):
        yield _precision(report, results)


def performance(report: Report, name: str, caption: str, results: Sequence[Result]) -> Table:
    """Make a table of the paper with a row for each result, or for each of its cut-offs."""
    lines = [(result, each) for result in results for each in result.cutoffs or [None]]
    in_terminal = report.detail == Detail.TERMINAL
    is_turned = in_terminal and len(lines) == len(results) <= _MOST_ACROSS
    is_turned &= len({result.group for result in results}) == 1
    lesser = Detail.DOCUMENT if in_terminal and not is_turned else Detail.TERMINAL
    is_known = {result.n for result in results} == {report.n}
    size = Column("n", detail=Detail.DOCUMENT if is_known else Detail.TERMINAL)
    rows = []
    for result, operating in lines:
        row: dict[Column, Cell] = {size: cells.count(result.n), **_area(report, result)}
        if operating is not None:
            row |= _at_cutoff(report, result, operating, lesser)
        rows.append((_stub(report, result) | use_stub(operating), row))
    notes = [*undefined_notes(report, results), sentences(_notes(report, results))]
    found = table(name, caption, rows, notes, paper=True)
    return _turned(found) if is_turned and results else found


def _stub(report: Report, result: Result) -> dict[Column, Cell]:
    """Name a result without its unit, where that stands beside its cut-off."""
    stub = report.stub(result)
    if result.cutoffs and report.detail != Detail.WORKBOOK:
        stub[list(stub)[-1]] = report.without_unit(report.name(result))
    return stub


def _area(report: Report, result: Result) -> Row:
    chance = result.get(CHANCE)
    return {
        Column(_("AUC"), report.ci, key="auc"): cells.estimate(result.auc),
        Column(_("p"), key="auc"): cells.p_value(None if chance is None else chance.p_value),
    }


def _at_cutoff(report: Report, result: Result, operating: ReportedCutoff, lesser: Detail) -> Row:
    rates, cutoff = operating.reported, threshold(operating.cutoff)
    if report.detail != Detail.WORKBOOK and report.unit(result):
        cutoff = with_unit(report, result, operating)
    row: dict[Column, Cell] = {Column(_("Cut-off")): cutoff}
    for key, name, detail in (
        ("sensitivity", _("Sensitivity"), Detail.TERMINAL),
        ("specificity", _("Specificity"), Detail.TERMINAL),
        ("ppv", _("PPV"), lesser),
        ("npv", _("NPV"), lesser),
    ):
        row[Column(name, report.ci, detail, "rates")] = cells.estimate(rates.get(key), key)
    youden = cells.estimate(rates.get("youden"), limits=False)
    return row | {Column(_("Youden index"), detail=lesser): youden}


def _notes(report: Report, results: Sequence[Result]) -> Iterator[str]:
    has_cutoffs = any(result.cutoffs for result in results)
    prevalence = report.options.prevalence
    if report.detail > Detail.TERMINAL:
        yield _("AUC, area under the ROC curve; CI, confidence interval.")
        if has_cutoffs:
            yield _("PPV and NPV, positive and negative predictive value.")
        yield _("The p value tests the AUC against 0.5.")
    yield from origins(report, results)
    if has_cutoffs and prevalence:
        yield _("Predictive values are at a prevalence of {share}.", share=percent(prevalence))
    elif has_cutoffs and report.detail > Detail.TERMINAL:
        yield _("Predictive values are at the prevalence in this sample.")
    for result in results:
        if (apparent := result.measures.get("auc_apparent")) is not None:
            text = _(
                "The AUC of {model} is cross-validated (apparent AUC {auc}); its rates are "
                "apparent, and so optimistic.",
                model=report.spoken(result),
                auc=cells.estimate(apparent, limits=False),
            )
            yield report.scoped(result.group, text)
    if any(each.is_apparent and "auc_apparent" not in each.measures for each in results):
        yield _("The AUC of the combination is the apparent one, and so optimistic.")


def _turned(found: Table) -> Table:
    """Set the scores side by side, with a line for each measure."""
    columns = [Column(""), *(Column(str(row[found.stub - 1])) for row in found.rows)]
    rows = [
        [column.heading, *found.cells(at)]
        for at, column in enumerate(found.columns)
        if at >= found.stub and column.detail == Detail.TERMINAL
    ]
    limits = next(column.limits for column in found.columns if column.limits)
    shared = [str(cell) for cell in found.rows[0][: found.stub - 1]]
    caption = _("{value} ({limits})", value=found.caption, limits=", ".join([*shared, limits]))
    return replace(found, caption=caption, columns=columns, rows=rows, stub=1)


def _precision(report: Report, results: Sequence[Result]) -> Table:
    rows = []
    for result in results:
        row = report.estimates({"pr_auc": result.measures.get("pr_auc")})
        if "pr_auc" in result.baselines:
            row[Column(_("Baseline"), key="pr_auc")] = cells.measure(result.baselines["pr_auc"])
        for operating in result.cutoffs[:1]:
            for key in _WITH_PRECISION:
                if (found := operating.rates.get(key)) is not None:
                    column = Column(_(found.name), report.ci, Detail.DOCUMENT)
                    row[column] = cells.estimate(found, key)
        rows.append((report.stub(result), row))
    notes = [_("A baseline is the value to its left for a score with no skill.")]
    if report.detail > Detail.TERMINAL and any(len(result.cutoffs) > 1 for result in results):
        notes.append(_("Each score is taken at its first cut-off."))
    caption = _("Precision and recall")
    return table(caption, caption, rows, [sentences(notes)], paper=True)


CHAPTER = Chapter(
    sections={SUMMARY: _section},
    checklist=lambda report: {Item.ACCURACY: report.see(_(MAIN_TABLE))},
)
