"""The logistic combination of the scores: fitted once, and applied to every other group."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rocwise.i18n import N_, Message, _
from rocwise.measures.calibration.wanted import VALIDATED_RISKS
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job, blaming
from rocwise.study.options import Options
from rocwise.study.settings import MODELS, Form, option, sides
from rocwise.study.spec import AnalysisSpec, Subject

if TYPE_CHECKING:
    from rocwise.analyses.models.combination import Combination

COMBINATION: "Part[Combination]" = Part("combination")


def _also_with_combine(name: str) -> Any:
    setting = Options.settings()[name]
    return replace(setting, needs=("combine", *setting.needs))


class ModelOptions(Options):
    combine: bool = option(
        MODELS,
        "",
        N_("Combine the scores by logistic regression."),
        excludes=("fold",),
        applies=("curve",),
        several=True,
        in_memory=True,
        form=Form(N_("Combine the markers by logistic regression"), "switch"),
    )
    categorical = _also_with_combine("categorical")
    reference = _also_with_combine("reference")

    @property
    def fits_model(self) -> bool:
        return self.combine or super().fits_model


def _prepare(cohort: Cohort, options: Options) -> tuple[Cohort, Options]:
    """Add the combination as a predictor. Categories enter it, and get no curve of their own."""
    if not options.of(ModelOptions).combine:
        return cohort, options
    columns = tuple(p.columns[0] for p in cohort.predictors if p.kind in ("score", "category"))
    both = Predictor(_("Combination"), "combination", columns, fitted=True)
    ranked = (each for each in cohort.predictors if each.kind != "category")
    return replace(cohort, predictors=(*ranked, both)), options


def _build(job: Job) -> Result:
    """Fit the combination on the first rows, or apply it to these."""
    cohort, options, name = job.cohort, job.options, Message("Combination")
    if not job.group.held_out:
        why = Caution(
            "apparent-combination",
            "These rows also fitted the combination. Its curve, its cut-off and every measure that "
            "is neither cross-validated nor corrected are optimistic.",
        )
        job.cautions.append(why)
    if job.earlier and (model := job.earlier[0].get(COMBINATION)) is not None:
        curve = model.evaluate(cohort.truth, list(job.predictor.columns), **cohort.sampling)
        result = job.curve_result(curve, name=name)
        if not job.group.held_out:
            result.add_measure("auc", _apparent(curve.auc(ci=options.ci, **options.resampling)))
        return result
    model = _fit(job)
    apparent = _apparent(model.curve.auc(ci=options.ci, **options.resampling))
    found = {"auc": model.auc, "auc_apparent": apparent}
    result = job.curve_result(model.curve, name=name, measures=found)
    result.add(COMBINATION, model)
    job.add(VALIDATED_RISKS, model.validated_curve)
    return result


def _fit(job: Job) -> "Combination":
    from rocwise.analyses.models.combination import combine

    cohort, options = job.cohort, job.options
    with blaming("combine", options):
        return combine(
            cohort.truth,
            list(job.predictor.columns),
            reference=dict(map(sides, options.reference)),
            **cohort.outcome,
            **cohort.sampling,
            level=options.level,
            seed=options.seed,
        )


def _apparent(auc: Estimate) -> Estimate:
    return Estimate(N_("Apparent AUC"), auc.value, lambda: auc.interval, auc.level)


SPEC = AnalysisSpec(
    package=__package__,
    options=ModelOptions,
    prepare=_prepare,
    subjects={"combination": Subject(N_("the combined model"), _build)},
)
