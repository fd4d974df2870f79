"""The nomogram of each fitted model, on request."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from rocwise.i18n import N_
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part, fitted_models
from rocwise.study.job import attempt
from rocwise.study.options import Options
from rocwise.study.settings import MODELS, Form, option
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.analyses.nomogram.result import Nomogram

NOMOGRAM: "Part[Nomogram]" = Part("nomogram")


class NomogramOptions(Options):
    nomogram: bool = option(
        MODELS,
        "",
        N_("Add each model's nomogram and points, and a risk calculator in the HTML report."),
        needs=("combine", "model"),
        form=Form(N_("Nomogram and risk calculator"), "switch"),
    )

    def implied(self) -> dict[str, Any]:
        return super().implied() | ({"nomogram": True} if "nomogram" in self.figure else {})


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    if not findings.options.of(NomogramOptions).nomogram:
        return
    horizons = sorted({group.at for group in groups if group.at is not None}) or None
    for result, model in fitted_models(findings.results):
        found = attempt(
            findings.options, findings.general, "nomogram", partial(model.nomogram, horizons)
        )
        result.add(NOMOGRAM, found)


SPEC = AnalysisSpec(
    package=__package__, options=NomogramOptions, figures=("nomogram",), conclude=_conclude
)
