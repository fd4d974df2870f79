"""The options of the tests between scores and between subgroups, and what they give."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rocwise.analyses.comparison.result import Contrast, Overall
from rocwise.analyses.comparison.tests import Tests, check_metrics
from rocwise.i18n import N_, Option
from rocwise.measures.areas.spec import measure_key
from rocwise.results.caution import Caution
from rocwise.study.applicable import check_several
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part, Result
from rocwise.study.identity import shares_clusters
from rocwise.study.notes import name_in
from rocwise.study.options import Options
from rocwise.study.settings import TESTS, Form, number, option
from rocwise.study.spec import AnalysisSpec


class ComparisonOptions(Options):
    compare: tuple[str, ...] = option(
        TESTS,
        "METRIC",
        N_(
            "What to compare: auc (the default), partial_auc, pr_auc, venkatraman, mcnemar, "
            "specificity=0.9 (sensitivity there), sensitivity=0.9 (specificity there), or none."
        ),
        measure_key,
        many=True,
        none_excludes=("margin",),
        applies=("curve", "timed", "model", "marker", "labels"),
    )
    margin: float | None = option(
        TESTS,
        "NUMBER",
        N_("Test that the first score is no worse by more than this."),
        number,
        applies=("curve", "timed", "model", "marker", "labels", "readers"),
        form=Form(N_("Non-inferiority margin"), "text", example="0.05"),
    )


COMPARISONS: Part[tuple[Contrast, ...]] = Part("comparisons")
OMNIBUS: Part[tuple[Overall, ...]] = Part("omnibus")


def _check(cohort: Cohort, options: Options) -> None:
    own = options.of(ComparisonOptions)
    # Fitted models are compared only on rows that did not fit them.
    rivals = "split" in cohort.roles and sum(each.fitted for each in cohort.predictors) > 1
    if cohort.design.rows_are_subjects and not (options.by or rivals) and own.compare != ("none",):
        for name in sorted(options.given().keys() & {"compare", "margin"}):
            check_several(name, cohort)
    check_metrics(
        options, own.compare, {"score" if p.fitted else p.kind for p in cohort.predictors}
    )


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    """Compare the scores in each set of rows, and the subgroups if they are separate samples."""
    own = findings.options.of(ComparisonOptions)
    tests = Tests(findings.options, own.compare, own.margin, findings.general)
    subgroups: dict[tuple[Any, ...], list[Result]] = {}
    for group, results in findings.groups.items() if cohort.design.rows_are_subjects else ():
        if group.by is None:
            tests.add(results, paired=True)
            continue
        for result in results:
            subgroups.setdefault((group.split, group.at, result.name), []).append(result)
    for family in () if shares_clusters(cohort, "by") else subgroups.values():
        tests.add(family, paired=False)
    findings.add(COMPARISONS, tuple(_with_crossing(findings, each) for each in tests.contrasts))
    findings.add(OMNIBUS, tuple(tests.overall))


def _with_crossing(findings: Findings, contrast: Contrast) -> Contrast:
    """Add a caution to a pair of curves whose crossing an interval supports."""
    first, second, dominance = contrast.first, contrast.second, contrast.dominance
    if not (first.group.is_main and dominance is not None and dominance.between):
        return contrast
    why = Caution(
        "curves-cross",
        "The curves of {first} and {second} cross, so which is better depends on the "
        "specificity that you need. Compare them there, as with {option}.",
        first=name_in(findings, first),
        second=name_in(findings, second),
        option=Option("compare", "specificity=0.9"),
    )
    return replace(contrast, noticed=(why,))


SPEC = AnalysisSpec(
    package=__package__, options=ComparisonOptions, check=_check, conclude=_conclude
)
