"""The table and sentences that compare a study's Cox models on the rows that fitted them."""

from collections.abc import Iterator

from rocwise.analyses.cox.spec import RIVALS, Rivals
from rocwise.analyses.models.rivals_report import (
    chi_square_cells,
    comparison_table,
    pair_cells,
    pair_sentences,
)
from rocwise.document.outline import Block, Column
from rocwise.document.prose import statements
from rocwise.i18n import Listing, Message, _
from rocwise.study.wording import MOST_TOLD, Report


def _pairs(report: Report) -> list[list[Rivals]]:
    """Give, for each pair of models, its comparison at every horizon."""
    pairs: dict[tuple[str, str], list[Rivals]] = {}
    for each in report.findings.get(RIVALS) or ():
        pairs.setdefault(each.found.names, []).append(each)
    return list(pairs.values())


def section(report: Report) -> Iterator[Block]:
    rows = []
    tests: dict[Message, None] = {}
    for horizons in _pairs(report):
        for each in horizons:
            stub, row = pair_cells(report, each.found)
            if (test := each.found.test) is not None:
                tests[test.test] = None
                fit = chi_square_cells(test)
                row |= fit if each is horizons[0] else dict.fromkeys(fit, "")
            rows.append((stub | {Column(_("Time")): str(each.group.horizon)}, row))
    if rows:
        yield comparison_table(report, rows, str(Listing(tests)))


def methods(report: Report) -> Iterator[str]:
    if not (pairs := report.findings.get(RIVALS)):
        return
    yield _(
        "On the rows that fitted them, models were compared by the difference between their "
        "cross-validated AUCs. Its interval used the paired variance of the out-of-fold risks, "
        "plus a jackknife term for the variation between the folds' models."
    )
    if tests := [each.found.test.test for each in pairs if each.found.test]:
        yield _("The fit of nested models was compared by {test}.", test=report.all_named(tests))


def told(report: Report) -> Iterator[str]:
    for horizons in _pairs(report)[:MOST_TOLD]:
        values = statements(
            _(
                "{value} at {horizon}",
                value=report.phrase(e.found.difference),
                horizon=e.group.horizon,
            )
            for e in horizons
        )
        yield pair_sentences(report, horizons[0].found, values, horizons[0].found.test)
