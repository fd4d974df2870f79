"""Drift over the periods of a study."""

from typing import TYPE_CHECKING, Any

from rocwise.analyses.curves.spec import ARGUMENTS
from rocwise.analyses.groups.spec import GroupOptions, groups_of, metric_keywords, report_ungrouped
from rocwise.i18n import N_
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import GROUPS, Form, Role, option
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.analyses.drift.result import Drift

DRIFT: "Part[Drift]" = Part("drift")
_LENGTHS = {
    "day": N_("Day"),
    "week": N_("Week"),
    "month": N_("Month"),
    "quarter": N_("Quarter"),
    "year": N_("Year"),
}


def _period(name: str, given: Any) -> Any:
    """Read a label or a date; what it means is checked against the column."""
    return given if isinstance(given, int | float) else str(given)


class DriftOptions(Options):
    period: str | None = option(
        GROUPS,
        "COL",
        N_("Dates or periods over which to follow each score, with an alert where it gets worse."),
        applies=("curve",),
        in_memory=True,
        role=Role(N_("Periods"), "labels", allows_gaps=True),
        form=Form(N_("Dates, to follow drift"), "menu", offer="columns"),
    )
    every: str | None = option(
        GROUPS,
        "LENGTH",
        N_("The length of the periods into which dates are gathered; a week by default."),
        choices=tuple(_LENGTHS),
        needs=("period",),
        form=Form(N_("Length of a period"), "menu", {"": N_("Automatic"), **_LENGTHS}),
    )
    until: str | float | None = option(
        GROUPS,
        "VALUE",
        N_("The last period or date of the reference; by default it is the first period alone."),
        _period,
        needs=("period",),
        form=Form(N_("End of the reference period"), "text", example="2025-03-30"),
    )


def _measure(job: Job, result: Result) -> None:
    options, made = job.options.of(DriftOptions), job.get(ARGUMENTS)
    if not options.period or made is None or result.curve is None or not job.group.is_main:
        return
    from rocwise.analyses.drift.result import drift

    report_ungrouped(job, "period")
    columns = {"truth": job.cohort.truth, "score": made.score, "period": groups_of(job, "period")}
    how: dict[str, Any] = made.keywords | {
        "every": options.every,
        "until": options.until,
        "level": options.level,
    }
    how["tolerance"] = options.of(GroupOptions).tolerance or 0
    found = job.attempt("period", lambda: drift(**columns, **how, **metric_keywords(job, result)))
    result.add(DRIFT, found)


SPEC = AnalysisSpec(package=__package__, options=DriftOptions, figures=("drift",), measure=_measure)
