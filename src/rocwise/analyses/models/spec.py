"""The logistic models of a study: each is fitted once, and applied to every other group."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any, TypeVar

from rocwise.analyses.models.formulas import possible_names, read_formulas, unknown_marker
from rocwise.analyses.models.predict_command import PREDICT, SAVED_MODELS
from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Message, Option, _
from rocwise.measures.calibration.wanted import VALIDATED_RISKS
from rocwise.measures.choices import DelongInterval
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate
from rocwise.results.lazy import Lazy
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.findings import Findings, Group, Part, Result, fitted_models, with_part
from rocwise.study.job import Job, attempt, blaming
from rocwise.study.kinds import TWO_CLASSES, StudyKind
from rocwise.study.options import Options
from rocwise.study.settings import MODELS, Form, as_number, option, pair, sides
from rocwise.study.spec import AnalysisSpec, Subject, subjects_of
from rocwise.validation.names import fitting_columns, named_columns
from rocwise.validation.spelling import listed_in

if TYPE_CHECKING:
    from rocwise.analyses.models.result import Combination
    from rocwise.analyses.models.rivals import ModelComparison
    from rocwise.curve import Curve

COMBINATION: "Part[Combination]" = Part("combination", is_model=True)
RIVALS: "Part[tuple[ModelComparison, ...]]" = Part("model_comparisons")
KIND = "combination"  # of the predictors that the models are
MOST_MODELS = 8
FITTING = ("combine", "model")  # the options that ask for a model
OPTIMISTIC = Caution(
    "apparent-combination",
    "These rows also fitted the model. Its curve, its cut-off and every measure that "
    "is neither cross-validated nor corrected are optimistic.",
)
Model = TypeVar("Model")


def _also_with_model(name: str) -> Any:
    setting = Options.settings()[name]
    return replace(setting, needs=(*FITTING, *setting.needs))


class ModelOptions(Options):
    combine: bool = option(
        MODELS,
        "",
        N_("Combine the scores and covariates by logistic regression, or Cox's with follow-up."),
        excludes=("fold", "soft"),
        in_memory=True,
        form=Form(N_("Combine the markers and covariates by logistic or Cox regression"), "switch"),
    )
    model: tuple[str, ...] = option(
        MODELS,
        "NAME=A+B",
        N_("A model with a name and its columns, such as clinical=age+sex. Several are compared."),
        pair,
        many=True,
        excludes=("fold", "soft"),
        in_memory=True,
        form=Form(N_("Models to compare"), "text", example=N_("A=age+sex; B=age+sex+CRP")),
    )
    categorical = _also_with_model("categorical")
    reference = _also_with_model("reference")
    log: tuple[str, ...] = option(
        MODELS,
        "COL",
        N_("A predictor that enters the models as its natural logarithm."),
        many=True,
        needs=FITTING,
        form=Form(N_("Enter as a logarithm"), "boxes", offer="numbers"),
    )
    spline: tuple[str, ...] = option(
        MODELS,
        "COL",
        N_(
            "A predictor that enters the models as a restricted cubic spline with 4 knots. "
            "COL=3 gives their number, and COL=40,55,70 their places."
        ),
        many=True,
        needs=FITTING,
        form=Form(N_("Enter as a spline"), "boxes", offer="numbers"),
    )

    @property
    def fits_model(self) -> bool:
        return self.combine or bool(self.model) or super().fits_model

    @property
    def further_names(self) -> tuple[str, ...]:
        return (*super().further_names, *possible_names(self.model))

    def model_columns(self, columns: Sequence[str], covariates: Sequence[str]) -> list[str]:
        named = (name for own in read_formulas(self.model, columns).values() for name in own)
        own = [*(covariates if self.combine else ()), *named]
        return [*super().model_columns(columns, covariates), *own]


def _forms_of(predictor: Predictor, options: Options) -> dict[str, Any]:
    """Give the keywords ``reference``, ``log`` and ``spline`` of one model, and those of all."""
    names, own = [column.name for column in predictor.columns], options.of(ModelOptions)

    def by_column(pairs: Any) -> dict[str, Any]:
        return {name: value for given, value in pairs for name in fitting_columns(given, names)}

    return options.fitting | {
        "reference": by_column(map(sides, own.reference)),
        "log": list(by_column((name, None) for name in own.log)),
        "spline": by_column(_spline(each, names) for each in own.spline),
    }


def validated_ci(options: Options) -> DelongInterval:
    """Give the interval of a cross-validated AUC, which has no bootstrap and no textbook form."""
    if options.ci == "bootstrap" or (options.ci == "delong" and options.standard):
        return "hybrid"
    return options.ci


def _spline(given: str, names: list[str]) -> tuple[str, Any]:
    """Part a column from the number of its knots, or from their places."""
    from rocwise.analyses.models.coding import USUAL_KNOTS

    name, knots = sides(given)
    if not knots or named_columns(given, names):
        return given, USUAL_KNOTS
    numbers = [as_number(each) for each in listed_in(knots)]
    return name, knots if None in numbers else numbers if len(numbers) > 1 else numbers[0]


def _prepare(cohort: Cohort, options: Options) -> tuple[Cohort, Options]:
    """Add each model as a predictor. Categories enter them, and get no curve of their own."""
    own = options.of(ModelOptions)
    if not (own.combine or own.model):
        return cohort, options
    _check_outcome(cohort, own)
    markers = [p.columns[0] for p in cohort.predictors if p.kind in ("score", "category")]
    columns = {column.name: column for column in (*markers, *cohort.covariates)}
    formulas = read_formulas(own.model, list(columns))
    if own.combine and len(columns) < 2:
        raise InputError(
            "{option} needs two or more scores or covariates.",
            option=Option("combine"),
            about="combine",
        )
    ranked = [each for each in cohort.predictors if each.kind != "category"]
    combined = [_("Combination")] * own.combine
    _check_names(formulas, [*columns, *(each.name for each in ranked), *combined])
    formulas |= {name: list(columns) for name in combined}
    models = [
        Predictor(name, KIND, tuple(columns[each] for each in names), fitted=True)
        for name, names in formulas.items()
    ]
    used = list(dict.fromkeys(name for names in formulas.values() for name in names))
    _check_forms(own, used)
    unused = (
        p.columns[0] for p in cohort.predictors if p.kind == "category" and p.name not in used
    )
    covariates = (*cohort.covariates, *unused)
    return replace(cohort, predictors=(*ranked, *models), covariates=covariates), options


def _check_outcome(cohort: Cohort, options: ModelOptions) -> None:
    """Refuse any outcome but one of two classes, unless its design has a model of its own."""
    design, name = cohort.design, "model" if options.model else "combine"
    if (key := design.subject_of("score")) != "curve" and design.subject_of(KIND) == KIND:
        known = subjects_of(options).get(key)
        raise InputError(
            "{option} does not apply to {subject}. Leave it out.",
            option=Option(name),
            subject=Message(known.name if known else design.title),
            about=name,
        )
    if design.subject_of(KIND) == KIND and cohort.positive is None and len(cohort.classes) > 2:
        raise InputError(
            "A logistic model needs an outcome of two classes, but {name} has {values}. "
            "Name the two sides with {positive} and {negative}.",
            name=cohort.truth.name,
            values=Listing(cohort.classes, quoted=True),
            positive=Option("positive"),
            negative=Option("negative"),
            about="positive",
        )


def _check_names(formulas: Mapping[str, Any], taken: Sequence[str]) -> None:
    if len(formulas) > MOST_MODELS:
        raise InputError("At most {most} models can be compared.", most=MOST_MODELS, about="model")
    for name in formulas:
        if not name or name in taken:
            raise InputError(
                "A model needs a name that no column or other model has, so {name!r} will not do.",
                name=name,
                about="model",
            )


def _check_forms(options: ModelOptions, used: list[str]) -> None:
    named = {"log": options.log, "spline": [_spline(each, used)[0] for each in options.spline]}
    for key, names in named.items():
        for name in (name for name in names if not fitting_columns(name, used)):
            raise unknown_marker(key, name, used)


def _build(job: Job) -> Result:
    """Fit a model on the first rows, or apply it to these."""
    cohort, options, name = job.cohort, job.options, model_name(job)
    if not job.group.held_out:
        job.cautions.append(OPTIMISTIC)
    if job.earlier and (model := job.earlier[0].get(COMBINATION)) is not None:
        columns = [each for each in job.predictor.columns if each.name in model.markers]
        curve = model.evaluate(cohort.truth, columns, **cohort.sampling)
        result = job.curve_result(curve, name=name)
        if not job.group.held_out:
            result.add_measure("auc", apparent_auc(curve, options))
        return result
    model = _fit(job)
    found = {"auc": model.auc, "auc_apparent": model.apparent_auc}
    result = job.curve_result(model.curve, name=name, measures=found)
    result.add(COMBINATION, model)
    job.add(VALIDATED_RISKS, model.validated_curve)
    return result


def _fit(job: Job) -> "Combination":
    from rocwise.analyses.models.combination import combine

    model, options = fit(job, partial(combine, job.cohort.truth)), job.options
    model._validated_ci = validated_ci(options)
    model._apparent_interval = {key: getattr(options, key) for key in ("ci", "replicates", "seed")}
    if len(rivals := [each for each in job.cohort.predictors if each.fitted]) > 1:
        model._share_folds([column for each in rivals for column in each.columns])
    return model


def fit(job: Job, function: Callable[..., Model]) -> Model:
    """Call `combine` or `cox`, which already has its outcome, with the options of the study."""
    cohort, options = job.cohort, job.options
    with blaming("model" if options.of(ModelOptions).model else "combine", options):
        return function(
            list(job.predictor.columns),
            name=job.predictor.name,
            **_forms_of(job.predictor, options),
            **cohort.outcome,
            **cohort.sampling,
            level=options.level,
            seed=options.seed,
        )


def model_name(job: Job) -> str | Message:
    """Give the name that ``--model`` gave, or else that of the combination."""
    names = (sides(each)[0] for each in job.options.of(ModelOptions).model)
    return job.predictor.name if job.predictor.name in names else Message("Combination")


def apparent_auc(curve: "Curve", options: Options) -> Estimate:
    auc = curve.auc(ci=options.ci, **options.resampling)
    return Estimate(N_("Apparent AUC"), auc.value, lambda: auc.interval, auc.level)


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    """Compare each model with every smaller one, on the rows that fitted them, and keep them."""
    models = [model for _result, model in with_part(findings.results, COMBINATION)]
    by_size = sorted(models, key=lambda model: len(model.coefficients))
    tries = (partial(larger.compare, smaller) for smaller, larger in combinations(by_size, 2))
    found = (attempt(findings.options, findings.general, "model", each) for each in tries)
    findings.add(RIVALS, tuple(filter(None, found)) or None)
    if kept := [model for _result, model in fitted_models(findings.results)]:
        findings.add(SAVED_MODELS, Lazy(lambda: [m._without_rows().__getstate__() for m in kept]))


_BUILDING = StudyKind(
    key="model",
    place=20,
    title=N_("A prediction model"),
    summary=N_("Logistic regression, selection, validation and a nomogram"),
    table=N_(
        "One row per patient, with a column for the outcome and a column for each candidate "
        "predictor."
    ),
    defined_by=("combine", "model"),
    design=("covariate", "split", "validate"),
    analysis=("combine", "model", "select", "impute", "optimism", "nomogram"),
    omits=("grades",),
    preset={"combine": "on"},
    subjects=("curve",),
    outcome=TWO_CLASSES,
    markers=N_("Markers"),
    has_demo=True,
)
_APPLYING = StudyKind(
    key="predict",
    place=120,
    title=N_("A saved model, applied to new patients"),
    summary=N_("Each patient's risk, added to your table"),
    table=N_(
        "One row per new patient, with the model's predictors under the same headings. You will "
        "also need the JSON file from the model's report."
    ),
    design=("model", "at"),
    command=PREDICT.name,
)
SPEC = AnalysisSpec(
    package=__package__,
    options=ModelOptions,
    figures=("regression", "splines"),
    commands=(PREDICT,),
    prepare=_prepare,
    subjects={KIND: Subject(N_("the combined model"), _build)},
    conclude=_conclude,
    kinds=(_BUILDING, _APPLYING),
)
