"""The gaps between the groups of a study."""

from typing import TYPE_CHECKING

from rocwise.analyses.curves.spec import ARGUMENTS
from rocwise.analyses.groups.spec import groups_of, report_ungrouped
from rocwise.i18n import N_
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import GROUPS, Form, Role, label, option
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.analyses.fairness.result import Fairness

FAIRNESS: "Part[Fairness]" = Part("fairness")


class FairnessOptions(Options):
    fairness: str | None = option(
        GROUPS,
        "COL",
        N_("Groups whose sensitivity, FPR and PPV are compared at one cut-off, the first."),
        excludes=("soft",),
        applies=("curve",),
        in_memory=True,
        role=Role(N_("Fairness"), "labels", allows_gaps=True),
        form=Form(N_("Groups to check for fairness"), "menu", offer="categories"),
    )
    fairness_reference: str | float | None = option(
        GROUPS,
        "VALUE",
        N_("The group that the others are set against; by default the largest."),
        label,
        needs=("fairness",),
    )


def _measure(job: Job, result: Result) -> None:
    options, made = job.options.of(FairnessOptions), job.get(ARGUMENTS)
    if not options.fairness or made is None or result.curve is None or not job.group.is_main:
        return
    from rocwise.analyses.fairness.result import fairness

    report_ungrouped(job, "fairness")
    columns = job.cohort.truth, made.score, groups_of(job, "fairness")
    how = made.keywords | {"reference": options.fairness_reference, "level": options.level}
    how["threshold"] = result.cutoffs[0].cutoff if result.cutoffs else None
    result.add(FAIRNESS, job.attempt("fairness", fairness, *columns, **how))


SPEC = AnalysisSpec(
    package=__package__, options=FairnessOptions, figures=("fairness",), measure=_measure
)
