"""The requirements in a report."""

from collections.abc import Iterator

from rocwise.analyses.gate.spec import GATE
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Number
from rocwise.i18n import N_, _
from rocwise.study.chapter import Chapter, Heading
from rocwise.study.wording import Report, table


def section(report: Report) -> Iterator[Block]:
    if (gate := report.findings.get(GATE)) is None:
        return
    rows = [
        (
            {Column(_("Requirement")): check.requirement, Column(_("Measure")): check.metric},
            {
                Column(_("Value")): _value(check.value),
                Column(_("Met")): _("Yes") if check.passed else _("No"),
            },
        )
        for check in gate.checks
    ]
    failed = sum(not check.passed for check in gate.checks)
    if failed:
        caption = _("Failed: {failed} of {n} not met", failed=failed, n=len(rows))
    else:
        caption = _("Passed: every requirement is met")
    yield table(_("Requirements"), caption, rows, asked=True)


def _value(value: float | None) -> Cell:
    """Keep enough digits that a near miss does not look like its limit."""
    return cells.UNDEFINED if value is None else Number(value, f"{value:.6g}")


CHAPTER = Chapter(sections={Heading("requirements", N_("Requirements")): section})
