"""Adjusting each score's ROC curve for covariates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from rocwise.i18n import N_
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job, blaming
from rocwise.study.kinds import TWO_CLASSES, StudyKind
from rocwise.study.options import Options
from rocwise.study.settings import GROUPS, Form, Role, option, proportion
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.analyses.adjusted.result import AdjustedRoc
    from rocwise.results.caution import Caution
    from rocwise.results.estimate import Estimate


class AdjustOptions(Options):
    adjust: tuple[str, ...] = option(
        GROUPS,
        "COL",
        N_("Adjust the ROC curve for this covariate, such as age, sex or centre."),
        many=True,
        excludes=("soft",),
        applies=("curve",),
        in_memory=True,
        role=Role(N_("Adjusted for"), "covariates"),
        form=Form(N_("Adjust the ROC curve for"), "boxes", offer="columns"),
    )
    adjust_method: Literal["strata", "linear"] | None = option(
        GROUPS,
        "HOW",
        N_("Adjust within strata, or by a linear model; by default strata for categories alone."),
        choices=("strata", "linear"),
        needs=("adjust",),
    )
    adjust_scale: Literal["auto", "raw", "log", "ranks"] | None = option(
        GROUPS,
        "SCALE",
        N_("Regress the raw score, its logarithm or its ranks; by default the first that fits."),
        choices=("auto", "raw", "log", "ranks"),
        needs=("adjust",),
    )
    adjust_specificity: float = option(
        GROUPS,
        "SHARE",
        N_("The specificity of the cut-offs that depend on the covariates."),
        proportion,
        0.9,
        needs=("adjust",),
        form=Form(N_("Specificity of the adjusted cut-offs"), "text", example="0.9"),
    )

    @property
    def scale(self) -> Literal["auto", "raw", "log", "ranks"]:
        return self.adjust_scale or ("raw" if self.standard else "auto")

    @property
    def adjusted_ci(self) -> str:
        """The interval of an adjusted AUC, which has no bootstrap."""
        return "hybrid" if self.ci == "bootstrap" else self.ci


@dataclass(frozen=True)
class Adjusted:
    """An adjusted curve, its AUC, and the AUC and cut-off at some values of the covariates."""

    roc: AdjustedRoc
    auc: Estimate
    specificity: float
    by_covariate: list[tuple[dict[str, Any], Estimate | None, float]]

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return (*self.roc.cautions, *self.auc.cautions)

    def to_dict(self) -> dict[str, Any]:
        from rocwise.analyses.adjusted.result import DESCRIBED

        points = [{"at": at, "auc": auc, "cutoff": cutoff} for at, auc, cutoff in self.by_covariate]
        own = {"auc": self.auc, "specificity": self.specificity, "by_covariate": points}
        return {name: getattr(self.roc, name) for name in DESCRIBED} | own


ADJUSTED: Part[Adjusted] = Part("adjusted")


def _measure(job: Job, result: Result) -> None:
    """Each set of rows is adjusted by its own negatives. A model that was fitted here is not."""
    options = job.options.of(AdjustOptions)
    if not options.adjust or result.curve is None or result.fitted or job.group.by is not None:
        return
    from rocwise.analyses.adjusted.adjusting import adjusted_roc

    cohort, specificity = job.cohort, options.adjust_specificity
    with blaming("adjust", options):
        found = adjusted_roc(
            cohort.truth,
            job.predictor.columns[0],
            {column.name: column for column in cohort.columns_of("adjust")},
            method=options.adjust_method,
            scale=options.scale,
            lower=result.lower,
            **cohort.outcome,
            **cohort.sampling,
        )
    how: dict[str, Any] = {"ci": options.adjusted_ci, "level": options.level}
    points = found.by_covariate(specificity=specificity, **how)
    result.add(ADJUSTED, Adjusted(found, found.auc(**how), specificity, points))


_KIND = StudyKind(
    key="adjusted",
    place=80,
    title=N_("Markers, adjusted for age, sex or centre"),
    summary=N_("Covariate-adjusted ROC curves, and cut-offs for each kind of patient"),
    table=N_(
        "One row per patient, with the true outcome, the markers, and the characteristics to "
        "adjust for."
    ),
    defined_by=("adjust",),
    design=("adjust",),
    analysis=("adjust_specificity", "categorical"),
    subjects=("curve",),
    outcome=TWO_CLASSES,
    markers=N_("Markers"),
    has_demo=True,
)
SPEC = AnalysisSpec(
    package=__package__,
    options=AdjustOptions,
    figures=("adjusted", "by-covariate"),
    measure=_measure,
    kinds=(_KIND,),
)
