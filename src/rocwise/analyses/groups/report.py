"""Results fold by fold, and subgroup by subgroup."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rocwise.analyses.comparison import tables as comparisons
from rocwise.analyses.groups.figures import figures
from rocwise.analyses.groups.spec import BY_GROUP, FOLDS
from rocwise.analyses.summary.report import performance
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Table
from rocwise.i18n import N_, _
from rocwise.measures.areas.report import measures
from rocwise.study.chapter import Chapter, Heading, Item, MeasureWords, Topic
from rocwise.study.findings import Part, Result, with_part
from rocwise.study.wording import Report, table


def folds(report: Report) -> Iterator[Block]:
    rows = [
        (
            report.stub(result),
            {
                Column(_("Number of folds")): cells.count(found.n_defined),
                Column(_("Mean AUC")): cells.measure(found.mean),
                Column(_("SD")): cells.measure(found.sd),
                Column(_("Pooled AUC"), report.ci): cells.estimate(result.auc),
            },
        )
        for result, found in with_part(report.overall, FOLDS)
    ]
    note = _("The SD describes the spread between folds; it is not a standard error.")
    yield table(_("Folds"), _("The AUC over the folds"), rows, [note], paper=True)
    yield _each(
        report, FOLDS, _("Each fold"), _("The AUC in each fold"), _("Fold"), Detail.DOCUMENT
    )


def subgroups(report: Report) -> Iterator[Block]:
    by, results = report.renamed(report.findings.columns.get("by")), report.subgroups
    caption = _("Results by {by}", by=by)
    if any(result.curve is not None for result in results):
        yield performance(report, _("Subgroups"), caption, results)
        if report.detail > Detail.TERMINAL:
            yield measures(report, _("Subgroup areas"), _("Areas by {by}", by=by), results)
    else:
        yield measures(report, _("Subgroups"), caption, results, paper=True)
    contrasts = [c for c in comparisons.contrasts_of(report) if c.second.group.by is not None]
    between = [contrast for contrast in contrasts if contrast.between == "groups"]
    yield from (replace(each, asked=True) for each in comparisons.tables(report, between))
    if report.detail > Detail.TERMINAL:
        yield from comparisons.tables(report, [c for c in contrasts if c.between == "scores"])
    yield _mean_over_groups(report)
    if not report.subgroups and report.detail == Detail.WORKBOOK:
        caption = _("The AUC by {by}", by=by)
        yield _each(report, BY_GROUP, _("Each group"), caption, _("Group"), Detail.WORKBOOK)


def _mean_over_groups(report: Report) -> Table:
    results = with_part(report.overall, BY_GROUP)
    rows = [
        (
            report.stub(result),
            {
                Column(_("Number of groups")): cells.count(found.n_groups),
                Column(_("With both classes")): cells.count(found.n_defined),
            }
            | report.estimates({"gauc": result.measures.get("gauc")}),
        )
        for result, found in results
    ]
    note = report.methods_note({"gauc": r.measures.get("gauc")} for r, _found in results)
    return table(_("Mean within groups"), _("The mean AUC within groups"), rows, [note], asked=True)


def _each(
    report: Report, kept: Part[Any], name: str, caption: str, part: str, detail: Detail
) -> Table:
    """List the AUC of every fold or group, with a column for each score."""
    rows: dict[tuple[tuple[Column, Cell], ...], dict[Column, Cell]] = {}
    for result in report.overall:
        if (parts := result.get(kept)) is not None:
            for value, auc in zip(parts.labels, parts.values.tolist(), strict=True):
                stub = (*report.group_stub(result).items(), (Column(part), str(value)))
                rows.setdefault(stub, {})[Column(report.name(result), key=result.name)] = (
                    cells.measure(auc)
                )
    return table(name, caption, [(dict(stub), row) for stub, row in rows.items()], detail=detail)


def _methods(report: Report) -> Iterator[str]:
    by = report.renamed(report.findings.columns.get("by"))
    if any(FOLDS in result.parts for result in report.overall):
        yield _("The AUC was computed in each cross-validation fold and in all folds pooled.")
    if report.subgroups:
        yield _("The analysis was repeated in the subgroups of {name}.", name=by)
    if any(BY_GROUP in result.parts for result in report.overall):
        yield _("The AUC within each level of {name} was averaged (GAUC).", name=by)


def _told(report: Report, result: Result) -> Iterator[str]:
    if (found := result.get(FOLDS)) is not None:
        yield _(
            "Over {n} folds, the mean AUC of {name} was {mean} (SD {sd}).",
            name=report.spoken(result),
            n=found.n_defined,
            mean=cells.measure(found.mean),
            sd=cells.measure(found.sd),
        )


CHAPTER = Chapter(
    sections={
        Heading("folds", N_("Cross-validation folds"), topic=Topic.GROUPS): folds,
        Heading("subgroups", N_("Subgroups"), topic=Topic.GROUPS): subgroups,
    },
    figures=figures,
    measures=lambda report: {"gauc": MeasureWords(described=True)},
    methods={Topic.GROUPS: _methods},
    about_score={Topic.MEASURES: _told},
    checklist=lambda report: {Item.VARIABILITY: report.see(_("Subgroups"))},
)
