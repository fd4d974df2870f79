"""The one table and few sentences that a hurried reader needs."""

from collections.abc import Iterator

from rocwise.analyses.comparison.sentences import verdict, within
from rocwise.analyses.participants.report import sample_size
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Paragraph
from rocwise.document.prose import sentences
from rocwise.i18n import _
from rocwise.measures.areas.report import combination_note
from rocwise.measures.cutoffs.report import MAIN_RATES, origin, threshold
from rocwise.study.chapter import Chapter
from rocwise.study.compose import SUMMARY
from rocwise.study.findings import Result
from rocwise.study.wording import Report, Row, table


def summary(report: Report) -> Iterator[Block]:
    yield Paragraph(sentences(_headline(report)), detail=Detail.DOCUMENT)
    results = [result for result in report.overall if result.cutoffs]
    rows = [(report.stub(result), _cells(report, result)) for result in results]
    origins = dict.fromkeys(origin(result, result.cutoffs[0]) for result in results)
    notes = [
        _("AUC, area under the ROC curve; CI, confidence interval."),
        *origins,
        combination_note(results),
    ]
    yield table(_("Summary"), _("Diagnostic performance"), rows, [sentences(notes)], paper=True)


def _headline(report: Report) -> Iterator[str]:
    findings = report.findings
    yield sample_size(report)
    defined = [result for result in findings.leading if result.measures]
    if not defined:
        return
    key = next(iter(defined[0].measures))
    rivals = [result for result in defined if key in result.measures]
    top = max(rivals, key=lambda result: result.measures[key].value)
    found = top.measures[key]
    fields = {
        "name": _("{name} ({group})", name=report.spoken(top), group=top.group)
        if top.group
        else report.spoken(top),
        "measure": report.measure(key, found),
        "value": report.phrase(found, key),
    }
    if len(rivals) == 1:
        yield _("The {measure} of {name} was {value}.", **fields)
    else:
        yield _("The highest {measure} was that of {name}, at {value}.", **fields)
    # After a combination that they leave out, tests between its scores would be misread as its own.
    if not top.is_apparent:
        yield verdict(report, within(report, top.group))
    if findings.notes:
        yield _("Read the cautions before using these results.")


def _cells(report: Report, result: Result) -> Row:
    cutoff = result.cutoffs[0].cutoff
    row: dict[Column, Cell] = {Column(_("AUC"), report.ci): cells.estimate(result.auc)}
    row[Column(_("Cut-off"))] = threshold(cutoff)
    for key in MAIN_RATES:
        row[Column(_(cutoff.rates[key].name))] = cells.estimate(
            cutoff.rates[key], key, limits=False
        )
    return row


CHAPTER = Chapter(sections={SUMMARY: summary})
