"""The baseline table of a study: by set if there are several, and by outcome."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from rocwise.i18n import N_
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part
from rocwise.study.options import Options
from rocwise.study.settings import WHAT, Form, option
from rocwise.study.spec import AnalysisSpec
from rocwise.validation.column import Labels, Numbers

if TYPE_CHECKING:
    from rocwise.analyses.table_one.result import TableOne

BASELINE: "Part[TableOne]" = Part("baseline")
BASELINE_BY_SET: "Part[TableOne]" = Part("baseline_by_set")
MOST_SCORES = 30  # more are a screen, and no characteristics of the subjects

_SUMMARIES = {
    "": N_("If there are covariates"),
    "auto": N_("Mean or median, by normality"),
    "mean": N_("Mean and SD"),
    "median": N_("Median and quartiles"),
    "none": N_("None"),
}


class BaselineOptions(Options):
    baseline: Literal["auto", "mean", "median", "none"] | None = option(
        WHAT,
        "SUMMARY",
        N_("How the baseline table summarises numbers. With covariates it is auto by default."),
        choices=("auto", "mean", "median", "none"),
        in_memory=True,
        form=Form(N_("Baseline table"), "menu", _SUMMARIES),
    )


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    """With several sets, the outcomes are compared in the training set alone."""
    options = findings.options.of(BaselineOptions)
    summary = options.baseline or ("auto" if cohort.covariates else "none")
    if summary == "none" or not _columns(cohort):
        return
    from rocwise.analyses.table_one.characteristic import Rules
    from rocwise.analyses.table_one.result import describe

    rules = Rules(summary, 6 if options.standard else 7, options.standard, options.seed)
    if training := next((group for group in groups if group.training and group.by is None), None):
        sets, columns = cohort.roles["split"], [*_columns(cohort), cohort.truth]
        found = describe(columns, sets, [training.split], rules, **cohort.sampling)
        findings.add(BASELINE_BY_SET, found)
        cohort = groups[training]
    present = cohort.truth.counts() if isinstance(cohort.truth, Labels) else {}
    first = [value for value in cohort.classes if value in present]
    by = cohort.truth if len(present) > 1 else None
    findings.add(BASELINE, describe(_columns(cohort), by, first, rules, **cohort.sampling))


def _columns(cohort: Cohort) -> list[Labels | Numbers]:
    """Give the covariates, and then the scores and the categories that a model holds."""
    plain = [p for p in cohort.predictors if p.kind in ("score", "marker") or p.fitted]
    scores = {column.name: column for each in plain for column in each.columns}
    covariates = {column.name: column for column in cohort.covariates}
    return list((covariates | scores if len(scores) <= MOST_SCORES else covariates).values())


SPEC = AnalysisSpec(package=__package__, options=BaselineOptions, conclude=_conclude)
