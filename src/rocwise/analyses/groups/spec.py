"""Results over folds, and over more subgroups than can be listed."""

from typing import TYPE_CHECKING, Any

from rocwise.analyses.curves.spec import ARGUMENTS
from rocwise.errors import InputError
from rocwise.i18n import N_, Option
from rocwise.study.applicable import count_subjects
from rocwise.study.cohort import MOST_SUBGROUPS, Cohort
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import GROUPS, Role, option
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.analyses.groups.folds import Folds
    from rocwise.analyses.groups.groups import Groups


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
        N_("Cross-validation folds."),
        applies=("curve", "timed", "model", "marker"),
        in_memory=True,
        role=Role(N_("Folds"), "labels"),
    )

    @property
    def repeats_rows(self) -> bool:
        return bool(self.fold) or super().repeats_rows


def _record_groups(groups: "Groups") -> dict[str, Any]:
    each = {"group": groups.labels, "n": groups.sizes, "auc": groups.values}
    return {"groups": groups.n_groups, "defined": groups.n_defined, **each}


FOLDS: "Part[Folds]" = Part("folds")
BY_GROUP: "Part[Groups]" = Part("by_group", _record_groups)


def _prepare(cohort: Cohort, options: Options) -> tuple[Cohort, Options]:
    """Give too many subgroups as their mean, where there is one."""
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


def _measure(job: Job, result: Result) -> None:
    cohort, options, made = job.cohort, job.options.of(GroupOptions), job.get(ARGUMENTS)
    if made is not None and options.fold:
        from rocwise.analyses.groups.folds import folds

        arguments = cohort.truth, made.score, cohort.roles["fold"]
        result.add(FOLDS, job.attempt("fold", folds, *arguments, **made.keywords))
    if made is not None and options.gauc and job.group.by is None:
        from rocwise.analyses.groups.groups import groups

        found = groups(cohort.truth, made.score, cohort.roles["by"], **made.keywords)
        if (mean := job.attempt("by", found.auc, options.gauc, level=options.level)) is not None:
            result.add(BY_GROUP, found)
            result.measures = {"auc": result.measures["auc"], "gauc": mean} | result.measures


SPEC = AnalysisSpec(
    package=__package__,
    options=GroupOptions,
    figures=("forest", "subgroups", "folds", "folds-pr"),
    prepare=_prepare,
    measure=_measure,
)
