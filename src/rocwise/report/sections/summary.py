"""The title, and the one table and few sentences that a hurried reader needs."""

from collections.abc import Iterator

from rocwise.i18n import _
from rocwise.report import cells
from rocwise.report.outline import Block, Cell, Column, Paragraph
from rocwise.report.sections.cutoffs import MAIN_RATES, threshold
from rocwise.report.wording import Report, Row, sentences, table
from rocwise.study.findings import Result


def title(report: Report) -> str:
    if report.options.title:
        return report.options.title
    name = {
        "multiclass": _("Multiclass ROC analysis"),
        "detections": _("Detection analysis"),
        "survival": _("Time-dependent ROC analysis"),
    }.get(report.findings.design, _("ROC analysis"))
    truth = report.findings.columns.get("truth")
    return name if truth is None else _("{name}: {meaning}", name=name, meaning=truth)


def summary(report: Report) -> Iterator[Block]:
    yield Paragraph("")
