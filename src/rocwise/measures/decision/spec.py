"""Decision curves of the scores that are predicted risks."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.i18n import N_
from rocwise.measures.calibration.wanted import check_risks_found, risks_to_check
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import MODELS, Form, option, proportion
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.measures.decision.result import NetBenefit

NET_BENEFIT: "Part[NetBenefit]" = Part("net_benefit")


class DecisionOptions(Options):
    decision: bool = option(
        MODELS,
        "",
        N_("Decision curves: the net benefit of predicted risks."),
        applies=("curve", "timed"),
        form=Form(N_("Decision curves of predicted risks"), "switch"),
    )
    risks: tuple[float, ...] = option(
        MODELS,
        "A,B,...",
        N_("The categories of the NRI, or else the span of decision curves."),
        proportion,
        many=True,
        commas=True,
        needs=("decision", "nri"),
        form=Form(N_("Risk thresholds"), "text", example="0.1, 0.3"),
    )

    def implied(self) -> dict[str, Any]:
        return super().implied() | ({"decision": True} if "decision" in self.figure else {})

    @property
    def decision_span(self) -> tuple[float, ...]:
        """The risks that a decision curve must span; with none, it has its usual span."""
        return self.risks


def _measure(job: Job, result: Result) -> None:
    options = job.options.of(DecisionOptions)
    if (curve := risks_to_check(job, result, options.decision)) is None:
        return
    span, grid = options.decision_span, None
    if span:
        grid = np.union1d(np.linspace(min(span), max(span), 51).round(12), span)
    how = {"prevalence": options.prevalence, "level": options.level}
    result.add(NET_BENEFIT, job.attempt("decision", curve.net_benefit, grid, **how))


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    if findings.options.of(DecisionOptions).decision:
        check_risks_found(findings, "decision", NET_BENEFIT)


SPEC = AnalysisSpec(
    package=__package__,
    options=DecisionOptions,
    figures=("decision",),
    measure=_measure,
    conclude=_conclude,
)
