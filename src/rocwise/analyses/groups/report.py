"""Results fold by fold, and subgroup by subgroup."""

from collections.abc import Iterator

from rocwise.analyses.comparison import report as comparisons
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Table
from rocwise.i18n import _
from rocwise.measures.areas.report import measures
from rocwise.measures.cutoffs.report import main_table
from rocwise.study.wording import Report, table


def folds(report: Report) -> Iterator[Block]:
    results = [result for result in report.overall if result.folds is not None]
    rows = [
        (
            report.stub(result),
            {
                Column(_("Number of folds")): cells.count(result.folds.n_defined),
                Column(_("Mean AUC")): cells.measure(result.folds.mean),
                Column(_("SD")): cells.measure(result.folds.sd),
                Column(_("Pooled AUC"), report.ci): cells.estimate(result.auc),
            },
        )
        for result in results
    ]
    note = _("The SD describes the spread between folds; it is not a standard error.")
    yield table(_("Folds"), _("The AUC over the folds"), rows, [note])
    yield _each(
        report, "folds", _("Each fold"), _("The AUC in each fold"), _("Fold"), Detail.DOCUMENT
    )


def subgroups(report: Report) -> Iterator[Block]:
    by = report.findings.columns.get("by")
    yield measures(report, _("Subgroups"), _("Results by {by}", by=by), report.subgroups)
    contrasts = [c for c in report.findings.comparisons if c.second.group.by is not None]
    yield from comparisons.tables(report, [c for c in contrasts if c.between == "groups"])
    if report.detail > Detail.TERMINAL:
        yield from comparisons.tables(report, [c for c in contrasts if c.between == "scores"])
        caption = _("Cut-offs by {by}", by=by)
        yield main_table(report, _("Subgroup cut-offs"), caption, report.subgroups)
    yield _mean_over_groups(report)
    if not report.subgroups and report.detail == Detail.WORKBOOK:
        caption = _("The AUC by {by}", by=by)
        yield _each(report, "by_group", _("Each group"), caption, _("Group"), Detail.WORKBOOK)


def _mean_over_groups(report: Report) -> Table:
    results = [r for r in report.overall if r.by_group is not None]
    rows = [
        (
            report.stub(result),
            {
                Column(_("Number of groups")): cells.count(result.by_group.n_groups),
                Column(_("With both classes")): cells.count(result.by_group.n_defined),
            }
            | report.estimates({"gauc": result.measures.get("gauc")}),
        )
        for result in results
    ]
    note = report.methods_note({"gauc": result.measures.get("gauc")} for result in results)
    return table(_("Subgroups"), _("The mean AUC within groups"), rows, [note])


def _each(report: Report, field: str, name: str, caption: str, part: str, detail: Detail) -> Table:
    """List the AUC of every fold or group, with a column for each score."""
    rows: dict[tuple[tuple[Column, Cell], ...], dict[Column, Cell]] = {}
    for result in report.overall:
        if (parts := getattr(result, field)) is not None:
            for value, auc in zip(parts.labels, parts.values.tolist(), strict=True):
                stub = (*report.group_stub(result).items(), (Column(part), str(value)))
                rows.setdefault(stub, {})[Column(report.name(result), key=result.name)] = (
                    cells.measure(auc)
                )
    return table(name, caption, [(dict(stub), row) for stub, row in rows.items()], detail=detail)
