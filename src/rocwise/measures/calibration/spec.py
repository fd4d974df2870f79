"""The calibration of the scores that are predicted risks."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rocwise.i18n import N_
from rocwise.measures.calibration.wanted import check_risks_found, risks_to_check
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import MODELS, Form, option
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.measures.calibration.result import Calibration, MulticlassCalibration

CALIBRATION: "Part[Calibration | MulticlassCalibration]" = Part("calibration")


class CalibrationOptions(Options):
    calibration: bool = option(
        MODELS,
        "",
        N_("Check the calibration of predicted risks."),
        applies=("curve", "timed", "model"),
        form=Form(N_("Calibration of predicted risks"), "switch"),
    )

    def implied(self) -> dict[str, Any]:
        return super().implied() | ({"calibration": True} if "calibration" in self.figure else {})


def _measure(job: Job, result: Result) -> None:
    options = job.options.of(CalibrationOptions)
    if (curve := risks_to_check(job, result, options.calibration)) is not None:
        result.add(CALIBRATION, job.attempt("calibration", curve.calibration, level=options.level))


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    if findings.options.of(CalibrationOptions).calibration:
        check_risks_found(findings, "calibration", CALIBRATION)


SPEC = AnalysisSpec(
    package=__package__,
    options=CalibrationOptions,
    figures=("calibration",),
    measure=_measure,
    conclude=_conclude,
)
