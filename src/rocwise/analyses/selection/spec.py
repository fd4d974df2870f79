"""The options that select a model's predictors. The model itself does the selecting."""

from typing import Any

from rocwise.analyses.selection.methods import METHODS, USUAL_P
from rocwise.i18n import N_
from rocwise.study.options import Options
from rocwise.study.settings import MODELS, Form, option, proportion
from rocwise.study.spec import AnalysisSpec

_CHOICES = {
    "": N_("None"),
    "lasso": N_("LASSO, λ.min"),
    "lasso-1se": N_("LASSO, λ.1se"),
    "univariable": N_("Univariable screening"),
    "backward": N_("Backward elimination"),
    "backward-aic": N_("Backward elimination by AIC"),
}


class SelectionOptions(Options):
    select: tuple[str, ...] = option(
        MODELS,
        "METHOD",
        N_("Select each model's predictors. Several methods are applied in turn."),
        choices=METHODS,
        many=True,
        commas=True,
        needs=("combine", "model"),
        excludes=("count", "weight", "cluster"),
        form=Form(N_("Select the predictors"), "menu", _CHOICES),
    )
    select_p: float = option(
        MODELS,
        "P",
        N_("The p value under which screening or backward elimination keeps a predictor."),
        proportion,
        USUAL_P,
        needs=("select",),
        form=Form(N_("p value for keeping a predictor"), "text", example="0.1"),
    )

    @property
    def fitting(self) -> dict[str, Any]:
        return super().fitting | {"select": self.select, "select_p": self.select_p}


SPEC = AnalysisSpec(package=__package__, options=SelectionOptions, figures=("lasso",))
