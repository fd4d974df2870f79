"""Results over folds, and over more subgroups than can be listed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.comparison.result import ALSO_PAIRED, PAIRED_AS, Offer
from rocwise.analyses.comparison.spec import ComparisonOptions
from rocwise.analyses.comparison.tests import AtRate
from rocwise.analyses.curves.spec import ARGUMENTS
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import N_, Listing, Option
from rocwise.measures.areas.spec import METHODS, AreaOptions
from rocwise.results.arrays import Bools
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate
from rocwise.results.rates import own_name
from rocwise.study.applicable import count_subjects
from rocwise.study.cohort import MOST_SUBGROUPS, Cohort
from rocwise.study.findings import Findings, Group, Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import GROUPS, Form, Role, as_number, option, proportion, sides, text
from rocwise.study.spec import AnalysisSpec
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.options import needs_too
from rocwise.validation.sample import missing_values

if TYPE_CHECKING:
    from rocwise.analyses.groups.folds import Folds
    from rocwise.analyses.groups.groups import Groups

_AREAS = ("auc", "pr_auc", "partial_auc", "gini", "ks", "eer")
_AT_CUTOFF = ("sensitivity", "specificity", "fpr", "ppv", "npv", "accuracy")
# The rate that is measured where another is fixed.
_MEASURED = {"fpr": "sensitivity", "specificity": "sensitivity", "sensitivity": "specificity"}
_METRIC_MENU = {
    "": N_("AUC"),
    "pr_auc": N_("Average precision"),
    "sensitivity": N_("Sensitivity"),
    "specificity": N_("Specificity"),
    "ppv": N_("PPV"),
}


def _metric(name: str, given: Any) -> str:
    rate, value = sides(text(name, given))
    rate, fixed = own_name(rate), as_number(value)
    written = f"{rate}={value}" if value else rate
    if written in _AREAS + _AT_CUTOFF or (rate in _MEASURED and fixed and 0 < fixed < 1):
        return written
    raise InputError(
        "{option} takes one of {names}, or a fixed rate as in {example}; not {value!r}.",
        option=Option(name),
        names=Listing(_AREAS + _AT_CUTOFF, most=20),
        example=Option(name, "fpr=0.01"),
        value=given,
        about=name,
    )


class GroupOptions(Options):
    gauc: str | None = option(
        GROUPS,
        "WEIGHT",
        N_("The mean AUC of the subgroups. Over 30 are given only as this mean, by size."),
        choices=("size", "positives", "pairs", "equal"),
        needs=("by",),
        applies=("curve", "timed", "model", "marker"),
    )
    fold: str | None = option(
        GROUPS,
        "COL",
        N_("Cross-validation folds. Scores are then compared fold by fold, not pooled."),
        applies=("curve", "timed", "model", "marker"),
        in_memory=True,
        role=Role(N_("Folds"), "labels"),
        form=Form(N_("Cross-validation folds"), "menu", offer="categories"),
    )
    repeat: str | None = option(
        GROUPS,
        "COL",
        N_("The run of a repeated cross-validation."),
        needs=("fold",),
        role=Role(N_("Repeats"), "labels"),
        form=Form(N_("Repeats of the cross-validation"), "menu", offer="categories"),
    )
    metric: str | None = option(
        GROUPS,
        "METRIC",
        N_(
            "What to judge folds, slices and periods by: auc (the default), pr_auc, partial_auc, "
            "fpr=0.01 (sensitivity there), or a rate such as ppv at the first cut-off."
        ),
        _metric,
        needs=("fold", "gauc", "slice", "period"),
        form=Form(N_("Metric of folds, slices and periods"), "menu", _METRIC_MENU),
    )
    tolerance: float | None = option(
        GROUPS,
        "NUMBER",
        N_("Flag a slice or a period only if it is worse by more than this."),
        proportion,
        needs=("slice", "period"),
    )

    @property
    def repeats_rows(self) -> bool:
        return bool(self.fold) or super().repeats_rows

    def check_runs(self, table: Any, cohort: Cohort) -> None:
        if self.fold:
            from rocwise.analyses.groups.unnamed_repeats import check_repeats_named

            check_repeats_named(table, cohort, self)

    def pooled_rows(self, cohort: Cohort) -> Bools | None:
        return _first_repeat(cohort)


def _record_groups(groups: "Groups") -> dict[str, Any]:
    each = {"group": groups.labels, "n": groups.sizes, groups.metric.name: groups.values}
    return {"groups": groups.n_groups, "defined": groups.n_defined, **each}


WITHIN_GROUPS = "within_groups"  # the key of the mean of a metric other than the AUC
FOLDS: "Part[Folds]" = Part("folds")
FOLD_MEAN: Part[Estimate] = Part("fold_mean")
BY_GROUP: "Part[Groups]" = Part("by_group", _record_groups)


def metric_keywords(job: Job, result: Result) -> dict[str, Any]:
    """Give the ``metric`` that the option names, with its own options."""
    name, value = sides(job.options.of(GroupOptions).metric or "auc")
    areas = job.options.of(AreaOptions)
    if value:
        return {"metric": _MEASURED[name], name: as_number(value)}
    if name == "partial_auc":
        return {"metric": name, "scale": areas.partial_scale} | areas.partial
    if name in _AREAS:
        return {"metric": METHODS.get(name, name)}
    if not result.cutoffs:
        raise UndefinedError(
            "{option} needs a cut-off, and {name} has none.",
            option=Option("metric", name),
            name=result.name,
            about="metric",
        )
    return {"metric": name, "threshold": result.cutoffs[0].cutoff}


def groups_of(job: Job, role: str) -> Labels:
    """Give a role's column. Its values are those of this set, also where no row was complete."""
    column, incomplete = job.cohort.roles[role], job.cohort.incomplete
    if (lost := incomplete.get(role)) is None:
        return column.without_unused()
    if (sets := incomplete.get("split")) is not None:
        lost = lost.take(sets.codes == sets.values.index(job.group.split))
    return column.without_unused(lost)


def report_ungrouped(job: Job, role: str) -> None:
    """Count the rows that lack a value in the column of a role, or refuse them if so asked."""
    column = job.cohort.roles[role]
    if (gap := column.missing) is None or not (n := int(np.count_nonzero(gap))):
        return
    if job.options.missing == "raise":
        missing_values([(column.name, n)], n, len(column), "raise")
    job.cautions.append(
        Caution(
            "rows-ungrouped",
            "{name} is missing in {n:,} of {rows:,} rows. They are left out of the results by "
            "{name}, and count in all others.",
            name=column.name,
            n=n,
            rows=len(column),
        )
    )


def _check(cohort: Cohort, options: Options) -> None:
    own, compared = options.of(GroupOptions), options.of(ComparisonOptions).compare
    if own.metric == "partial_auc" and not options.of(AreaOptions).partial_auc:
        raise needs_too(Option("metric", own.metric), Option("partial_auc"), "partial_auc")
    for test in ("mcnemar", "venkatraman"):
        if own.fold and test in compared:
            raise InputError(
                "{test} would pool the folds, as if one model had scored them all. Compare an "
                "area or a rate such as {rate}, or leave out {fold}.",
                test=Option("compare", test),
                rate=Option("compare", "specificity=0.9"),
                fold=Option("fold"),
                about="compare",
            )


def _first_repeat(cohort: Cohort) -> Bools | None:
    """Mark the first of several repeats, unless an ID ties a subject's repeats together."""
    if "fold" not in cohort.roles or "cluster" in cohort.roles:
        return None
    from rocwise.analyses.groups.repeats import repeats_named

    column = cohort.roles.get("repeat", cohort.roles["fold"])
    named = range(len(column.values)) if "repeat" in cohort.roles else repeats_named(column.values)
    if not named or not (known := column.codes >= 0).any():
        return None
    first = known & (np.array(named)[column.codes] == named[column.codes[known].min()])
    return None if (first == known).all() else first


def _counted_once(cohort: Cohort, options: Options) -> Cohort:
    """Let only the first repeat count, where subjects would otherwise count in each."""
    if (first := _first_repeat(cohort)) is None:
        return cohort
    if options.count:
        raise InputError(
            "Counted rows in repeated cross-validation need {option} as well.",
            option=Option("cluster"),
            about="cluster",
        )
    once = Numbers(cohort.roles.get("repeat", cohort.roles["fold"]).name, first.astype(np.int64))
    return replace(cohort, roles={**cohort.roles, "count": once})


def _is_counted_once(cohort: Cohort, options: Options) -> bool:
    return "fold" in cohort.roles and "count" in cohort.roles and not options.count


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    if _is_counted_once(cohort, findings.options):
        findings.rows = replace(findings.rows, classes=cohort.subjects())
        findings.columns = {k: name for k, name in findings.columns.items() if k != "count"}


def _prepare(cohort: Cohort, options: Options) -> tuple[Cohort, Options]:
    """Give too many subgroups as their mean, where there is one."""
    cohort = _counted_once(cohort, options)
    if cohort.n_subgroups() <= MOST_SUBGROUPS:
        return cohort, options
    if not count_subjects(cohort).keys() <= set(options.settings()["gauc"].applies):
        raise InputError(
            "{option} makes over {n} subgroups, too many to report one by one.",
            option=Option("by"),
            n=MOST_SUBGROUPS,
            about="by",
        )
    return cohort, options.replace(gauc=options.of(GroupOptions).gauc or "size")


def _comparison_key(metric: str) -> str:
    return at.key if (at := AtRate.of(metric)) else metric


def _measure(job: Job, result: Result) -> None:
    cohort, options, made = job.cohort, job.options.of(GroupOptions), job.get(ARGUMENTS)
    if made is not None and options.fold:
        from rocwise.analyses.groups.folds import folds

        columns = {"truth": cohort.truth, "score": made.score, "fold": cohort.roles["fold"]}
        keywords: dict[str, Any] = made.keywords | {"repeat": cohort.roles.get("repeat")}
        keywords |= {"count": None} if _is_counted_once(cohort, options) else {}
        each = job.attempt(
            "fold", lambda: folds(**columns, **keywords, **metric_keywords(job, result))
        )
        result.add(FOLDS, each)
        if each is not None:
            result.add(PAIRED_AS, Offer(_comparison_key(options.metric or "auc"), each, {}))
            ci: Any = "wald" if options.standard else "auto"
            result.add(FOLD_MEAN, job.attempt("fold", each.estimate, level=options.level, ci=ci))
    if made is not None and options.gauc and job.group.by is None:
        from rocwise.analyses.groups.groups import groups

        keywords = made.keywords | metric_keywords(job, result)
        found = groups(cohort.truth, made.score, cohort.roles["by"], **keywords)
        if (mean := job.attempt("by", found.mean, options.gauc, level=options.level)) is not None:
            result.add(BY_GROUP, found)
            key = "gauc" if found.metric.name == "auc" else WITHIN_GROUPS
            if found.groupby.nested and found.metric.sign > 0:  # its key implies more is better
                result.add(ALSO_PAIRED, Offer(key, found, {"average": options.gauc}))
            if found.metric.name == "auc":
                result.measures = {"auc": result.measures["auc"], "gauc": mean} | result.measures


SPEC = AnalysisSpec(
    package=__package__,
    options=GroupOptions,
    figures=("forest", "subgroups", "folds", "folds-pr"),
    prepare=_prepare,
    check=_check,
    measure=_measure,
    conclude=_conclude,
)
