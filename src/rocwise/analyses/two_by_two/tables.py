"""The tables of yes/no tests and of graded results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rocwise.analyses.agreement.report import agreement_notes, agreement_row
from rocwise.analyses.labels.spec import MOST_PAIRED
from rocwise.analyses.two_by_two.spec import GRADES, PAIRS, RESTATED, TABLE, TableOptions
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Table
from rocwise.document.prose import percent, sentences, series
from rocwise.i18n import _
from rocwise.measures.areas.report import MAIN_TABLE, measures
from rocwise.points.rates import RATES
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, Row, table

if TYPE_CHECKING:
    from rocwise.analyses.two_by_two.result import TwoByTwo

PREDICTIVE = ("ppv", "npv")
_FURTHER = ("balanced_accuracy", "kappa", "mcc", "f_score", "g_score")
_TOGETHER = ("sensitivity", "specificity", *PREDICTIVE)


def section(report: Report) -> Iterator[Block]:
    if found := with_part(report.overall, TABLE):
        yield _accuracy(report, found)
        rest = [replace(result, measures=_further(result)) for result, _test in found]
        yield replace(measures(report, _("Classifiers"), _("Further measures"), rest), asked=True)
        yield from _pairs(report)


def _further(result: Result) -> dict[str, Estimate]:
    return {key: found for key, found in result.measures.items() if key in _FURTHER}


def main_name(report: Report) -> str:
    """Name the table of accuracy, which is the paper's main one unless there are scores too."""
    return _(MAIN_TABLE) if all(r.kind == "labels" for r in report.overall) else _("Accuracy")


def _cells(report: Report, result: Result, test: "TwoByTwo") -> dict[Column, Cell]:
    counts = {
        _("True positives"): test.tp,
        _("False positives"): test.fp,
        _("False negatives"): test.fn,
        _("True negatives"): test.tn,
    }
    row: dict[Column, Cell] = {Column(name): cells.count(n) for name, n in counts.items()}
    for key, found in test.reported.items():
        row[Column(_(RATES[key].label), report.ci)] = cells.estimate(found, key)
    if (restated := result.get(RESTATED)) is not None:
        share = percent(restated.prevalence)
        for key in PREDICTIVE:
            name = _("{name} at {share} prevalence", name=_(RATES[key].label), share=share)
            row[Column(sentences([name]), report.ci)] = cells.estimate(restated.rates.get(key), key)
    return row


def _accuracy(report: Report, found: Sequence[tuple[Result, "TwoByTwo"]]) -> Table:
    """Give a few tests a column each, and many a row each."""
    rows: list[tuple[Row, Row]] = [(report.stub(r), _cells(report, r, test)) for r, test in found]
    if len(rows) <= MOST_PAIRED:
        heads = [Column(", ".join(map(str, stub.values())), report.ci) for stub, _row in rows]
        rows = [
            (
                {Column(_("Measure")): column.heading},
                {head: row[column] for head, (_stub, row) in zip(heads, rows, strict=True)},
            )
            for column in rows[0][1]
        ]
    notes = [
        _("PPV and NPV, positive and negative predictive value."),
        report.methods_note(test.reported for _result, test in found),
    ]
    if any(None in test.reported.values() for _result, test in found):
        notes.append(_("A dash stands for 0/0: the test gave everybody the same result."))
    return table(main_name(report), _("Diagnostic accuracy"), rows, [sentences(notes)], paper=True)


def _pairs(report: Report) -> Iterator[Block]:
    together: list[tuple[Row, Row]] = []
    agreeing: list[tuple[Row, Row]] = []
    pairs = report.findings.get(PAIRS) or {}
    for group, each in pairs.items():
        stub = report.group_stub(report.findings.groups[group][0])
        for pair in each:
            tests = {
                Column(_("Tests")): sentences([series(map(report.renamed, pair.agreement.names))])
            }
            for rule, both in ((_("In series"), pair.series), (_("In parallel"), pair.parallel)):
                row = report.estimates({key: both.rates.get(key) for key in _TOGETHER})
                together.append((stub | tests | {Column(_("Rule")): rule}, row))
            name, row_of_pair = agreement_row(report, pair.agreement)
            agreeing.append(({**stub, **name}, row_of_pair))
    note = _("In series, both tests must be positive; in parallel, either is enough.")
    is_one = all(len(each) == 1 for each in pairs.values())
    yield table(_("Combined tests"), _("The tests combined"), together, [note], paper=is_one)
    notes = agreement_notes(report, [pair.agreement for each in pairs.values() for pair in each])
    caption = _("Agreement between the tests")
    yield table(_("Agreement"), caption, agreeing, notes, asked=is_one)


def grades(report: Report) -> Iterator[Block]:
    rows: list[tuple[Row, Row]] = []
    found = with_part(report.overall, GRADES)
    shown = []
    for result, graded in found:
        for grade in graded.grades:
            rates = {"lr_positive": grade.likelihood_ratio, "ppv": grade.probability}
            row = {
                Column(_("With the condition")): cells.count(grade.positives),
                Column(_("Without it")): cells.count(grade.negatives),
                **report.estimates(rates),
            }
            rows.append((report.stub(result) | {Column(_("Result")): grade.name}, row))
            shown.append(rates)
    if not found:
        return
    if (prevalence := report.options.prevalence) is None:
        before = _("The pre-test probability is the prevalence among the subjects analysed.")
    else:
        before = _("The pre-test probability is {share}.", share=percent(prevalence))
    notes = [sentences([before, report.methods_note(shown)])]
    caption = _("Likelihood ratio and post-test probability of each grade")
    paper = bool(report.options.of(TableOptions).grades) or len(report.scored) == 1
    yield table(_("Grades"), caption, rows, notes, paper=paper)
