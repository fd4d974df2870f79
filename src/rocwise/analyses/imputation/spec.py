"""The option that imputes a model's missing predictors. The model itself does the imputing."""

from typing import Any

from rocwise.i18n import N_
from rocwise.study.options import Options
from rocwise.study.settings import MODELS, Form, number, option
from rocwise.study.spec import AnalysisSpec


class ImputationOptions(Options):
    impute: int | None = option(
        MODELS,
        "N",
        N_("Impute the models' missing predictors N times, such as 20, and pool by Rubin's rules."),
        lambda name, given: given if given is True else number(name, given),
        needs=("combine", "model"),
        excludes=("count", "weight", "cluster"),
        form=Form(N_("Number of imputations for missing predictors"), "text", example="20"),
    )

    def implied(self) -> dict[str, Any]:
        # A row that lacks only some of its predictors has to stay in the study.
        keeps_rows = self.impute is not None and self.missing == "drop"
        return super().implied() | ({"missing": "each"} if keeps_rows else {})

    @property
    def fitting(self) -> dict[str, Any]:
        return super().fitting | {"impute": self.impute}


SPEC = AnalysisSpec(package=__package__, options=ImputationOptions)
