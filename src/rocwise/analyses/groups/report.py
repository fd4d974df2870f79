"""Results fold by fold, and subgroup by subgroup."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from rocwise.analyses.comparison import tables as comparisons
from rocwise.analyses.groups.figures import figures
from rocwise.analyses.groups.keys import spelt
from rocwise.analyses.groups.repeats import WIDENED
from rocwise.analyses.groups.spec import BY_GROUP, FOLD_MEAN, FOLDS, WITHIN_GROUPS, GroupOptions
from rocwise.analyses.summary.report import performance
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Table
from rocwise.document.prose import clauses, inline
from rocwise.i18n import N_, _
from rocwise.measures.areas.report import measures
from rocwise.results.estimate import Estimate
from rocwise.study.chapter import Chapter, Heading, Item, MeasureWords, Topic
from rocwise.study.findings import Part, Result, with_part
from rocwise.study.wording import Report, methods_of, table


def metric_name(found: Any) -> str:
    """Name the metric of folds, groups, slices or periods inside a sentence."""
    return inline(str(found._title))


def folds(report: Report) -> Iterator[Block]:
    if not (results := with_part(report.overall, FOLDS)):
        return
    rows = [
        (
            report.stub(result),
            {
                Column(_("Number of folds")): cells.count(found.n_defined),
                Column(_("Runs")): cells.count(found.n_repeats),
                Column(_("Mean"), report.ci): _mean(result, found),
                Column(_("SD")): cells.measure(found.sd),
                Column(_("Pooled"), report.ci): cells.estimate(_pooled(report, result, found)),
            },
        )
        for result, found in results
    ]
    metric = shared_metric_name(results)
    note = _("The SD describes the spread between folds; it is not a standard error.")
    caption = _("The {metric} over the folds", metric=metric)
    how = _interval_methods(report, [result for result, _found in results])
    notes = [note, how and _("Interval of the mean: {method}.", method=how)]
    yield table(_("Folds"), caption, rows, notes, paper=True)
    caption = _("The {metric} in each fold", metric=metric)
    stub = _("Repeat, fold") if report.options.of(GroupOptions).repeat else _("Fold")
    yield _each(report, FOLDS, _("Each fold"), caption, stub, Detail.DOCUMENT)


def _interval_methods(report: Report, results: Sequence[Result]) -> str:
    """Name the interval of the means, and whose it is if only some were widened."""
    means = []
    for result in results:
        if (mean := result.get(FOLD_MEAN)) is not None:
            name = str(report.spoken(result))
            means.append((f"{name}, {result.group}" if result.group else name, mean))
    return methods_of(means, join=clauses)


def _mean(result: Result, folds: Any) -> Cell:
    found = result.get(FOLD_MEAN)
    return cells.measure(folds.mean) if found is None else cells.estimate(found)


def shared_metric_name(results: Sequence[tuple[Result, Any]]) -> str:
    """Name the metric of several scores, each of which may have a cut-off of its own."""
    names = {metric_name(found) for _result, found in results}
    if len(names) == 1:
        return names.pop()
    name = inline(str(results[0][1]._title.fields["name"]))
    return _("{metric} at each score's cut-off", metric=name)


def tolerance_sentence(found: Any) -> Iterator[str]:
    if found.tolerance:
        yield _("Only a loss of more than {tolerance:g} counted.", tolerance=found.tolerance)


def _pooled(report: Report, result: Result, found: Any) -> Estimate | None:
    if found.metric.name == "auc":
        return result.auc
    return found._estimate_of(found.pooled, report.options.level)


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
    yield from _mean_over_groups(report)


def _mean_over_groups(report: Report) -> Iterator[Table]:
    if not (results := with_part(report.overall, BY_GROUP)):
        return
    weight, level = report.options.of(GroupOptions).gauc or "size", report.options.level
    means = [{"gauc": found.mean(cast(Any, weight), level=level)} for _result, found in results]
    rows = [
        (
            report.stub(result),
            {
                Column(_("Number of groups")): cells.count(found.n_groups),
                Column(_("With a value")): cells.count(found.n_defined),
            }
            | report.estimates(mean),
        )
        for (result, found), mean in zip(results, means, strict=True)
    ]
    metric = shared_metric_name(results)
    caption = _("The mean {metric} within groups", metric=metric)
    yield table(_("Mean within groups"), caption, rows, [report.methods_note(means)], asked=True)
    if not report.subgroups and report.detail == Detail.WORKBOOK:
        by = report.renamed(report.findings.columns.get("by"))
        caption = _("The {metric} by {by}", metric=metric, by=by)
        yield _each(report, BY_GROUP, _("Each group"), caption, _("Group"), Detail.WORKBOOK)


def _each(
    report: Report, kept: Part[Any], name: str, caption: str, part: str, detail: Detail
) -> Table:
    """List the metric of every fold or group, with a column for each score."""
    rows: dict[tuple[tuple[Column, Cell], ...], dict[Column, Cell]] = {}
    for result in report.overall:
        if (parts := result.get(kept)) is not None:
            for value, auc in zip(parts.labels, parts.values.tolist(), strict=True):
                stub = (*report.group_stub(result).items(), (Column(part), spelt(value)))
                rows.setdefault(stub, {})[Column(report.name(result), key=result.name)] = (
                    cells.measure(auc)
                )
    return table(name, caption, [(dict(stub), row) for stub, row in rows.items()], detail=detail)


def _methods(report: Report) -> Iterator[str]:
    by = report.renamed(report.findings.columns.get("by"))
    if results := with_part(report.overall, FOLDS):
        yield _(
            "The {metric} was computed in each cross-validation fold and in all folds pooled.",
            metric=shared_metric_name(results),
        )
        if (n := results[0][1].n_repeats) > 1 and report.options.cluster is None:
            yield _(
                "The cross-validation had {n:,} repeats, of which only the first entered the "
                "pooled results.",
                n=n,
            )
        elif n > 1:
            yield _("The cross-validation had {n:,} repeats.", n=n)
        if any(c.comparison.test.template == WIDENED for c in comparisons.contrasts_of(report)):
            yield _(
                "Where the repeats disagreed, as those of unstable fits do, we raised the variance "
                "of a difference to two thirds of Nadeau and Bengio's plus the variance between "
                "repeats times the number of folds in a repeat."
            )
    if report.subgroups:
        yield _("The analysis was repeated in the subgroups of {name}.", name=by)
    if any("gauc" in result.measures for result in report.overall):
        yield _("The AUC within each level of {name} was averaged (GAUC).", name=by)
    elif within := with_part(report.overall, BY_GROUP):
        metric = shared_metric_name(within)
        yield _("The {metric} within each level of {name} was averaged.", metric=metric, name=by)


def _told(report: Report, result: Result) -> Iterator[str]:
    if (found := result.get(FOLDS)) is not None:
        text = _(
            "Over {n} folds, the mean {metric} of {name} was {mean} (SD {sd}).",
            metric=metric_name(found),
            name=report.spoken(result),
            n=found.n_defined,
            mean=cells.measure(found.mean),
            sd=cells.measure(found.sd),
        )
        yield report.citing(text, _("Folds"))
        compared = [c.second for c in comparisons.contrasts_of(report) if c.between == "scores"]
        if result is next((each for each in compared[::-1] if each.group == result.group), None):
            yield _("The scores were compared by their means over the folds.")


CHAPTER = Chapter(
    sections={
        Heading("folds", N_("Cross-validation folds"), topic=Topic.GROUPS): folds,
        Heading("subgroups", N_("Subgroups"), topic=Topic.GROUPS): subgroups,
    },
    figures=figures,
    measures=lambda report: {
        "gauc": MeasureWords(described=True),
        WITHIN_GROUPS: MeasureWords(lambda name: _("mean {metric} within groups", metric=name)),
    },
    methods={Topic.GROUPS: _methods},
    about_score={Topic.MEASURES: _told},
    checklist=lambda report: {Item.VARIABILITY: report.see(_("Subgroups"))},
)
