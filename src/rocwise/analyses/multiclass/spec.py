"""Models and markers for three or more classes."""

from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from rocwise.analyses.curves.spec import ARGUMENTS, Arguments
from rocwise.analyses.labels.spec import CONFUSION
from rocwise.analyses.multiclass.design import MulticlassDesign
from rocwise.errors import InputError
from rocwise.i18n import N_, Message, Option
from rocwise.measures.areas.spec import add_chance_test
from rocwise.measures.calibration.spec import CALIBRATION, CalibrationOptions
from rocwise.measures.calibration.wanted import MOST_UNASKED
from rocwise.measures.distributions.spec import DISTRIBUTIONS
from rocwise.results.lazy import Lazy
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Name, Result
from rocwise.study.job import Job
from rocwise.study.kinds import CLASSES, StudyKind
from rocwise.study.options import Options
from rocwise.study.spec import AnalysisSpec, Subject
from rocwise.validation.class_names import namings
from rocwise.validation.column import Numbers
from rocwise.validation.outcome import listed

if TYPE_CHECKING:
    from rocwise.analyses.multiclass.result import Multiclass
    from rocwise.curve import Curve

# Probabilities that were rounded to two decimals still add up to 1 within this much a class.
_ROUNDING = 0.005


def _check(cohort: Cohort, options: Options) -> None:
    if options.classes and cohort.design is not SPEC.design:
        raise InputError(
            "{option} is for three or more classes. For two, use {positive}.",
            option=Option("classes"),
            positive=Option("positive"),
            about="classes",
        )


def average_key(average: str) -> str:
    """Give the key of the AUC by an average other than the leading one."""
    return f"auc_{average.replace('-', '_')}"


def _build(job: Job) -> Result:
    """Find the averages and the areas of each class, of a model or of one ordered marker."""
    from rocwise.analyses.multiclass.result import multiclass

    cohort, predictor, options = job.cohort, job.predictor, job.options
    for name, refused in (("ci", {"bootstrap"}), ("pr_area", {"integral", "davis-goadrich"})):
        if asked := refused.intersection(listed(getattr(options, name))):
            raise InputError(
                "{option} is available only for two classes.",
                option=Option(name, min(asked)),
                about=name,
            )
    scores, how = _arguments(job)
    job.add(ARGUMENTS, Arguments(scores, how))
    model = multiclass(cohort.truth, scores, name=predictor.name, **how)
    area = partial(model.auc, ci=cast(Any, options.ci), level=options.level)
    result = job.result(model, counts=model.class_sizes, measures={"auc": area()})
    for average in model.averages[1:]:
        result.add_measure(average_key(average), job.attempt(None, area, average=average))
    if predictor.kind == "model":
        _add_classes(job, result, model)
    else:
        result.classes = _pairs(job, model)
    return result


def _arguments(job: Job) -> tuple[Any, dict[str, Any]]:
    """Give the scores and the keywords of `multiclass`. Names place the columns, if they can."""
    cohort, predictor = job.cohort, job.predictor
    how: dict[str, Any] = cohort.sampling | {"lower": predictor.lower}
    columns = {column.name: column for column in predictor.columns}
    is_renamed = bool(job.options.value_names)  # the columns then follow the classes
    for naming in () if is_renamed else namings(list(columns), cohort.classes):
        return {label: columns[name] for label, name in naming.items()}, how
    scores = list(predictor.columns) if predictor.kind == "model" else predictor.columns[0]
    return scores, how | ({"classes": cohort.classes} if job.options.classes or is_renamed else {})


def _add_classes(job: Job, result: Result, model: "Multiclass") -> None:
    options = job.options.of(CalibrationOptions)
    result.add_measure("pr_auc", model.pr_auc(level=options.level))
    result.baselines["auc_micro"] = model.no_skill
    result.classes = tuple(_class_result(job, str(c), curve) for c, curve in model.curves.items())
    result.add(CONFUSION, job.attempt(None, model.confusion, level=options.level))
    wanted = options.calibration or (
        job.group.is_main and model.n <= MOST_UNASKED and _add_up_to_one(job)
    )
    if wanted and all(curve.is_probability for curve in model.curves.values()):
        result.add(CALIBRATION, job.attempt("calibration", model.calibration, level=options.level))


def _add_up_to_one(job: Job) -> bool:
    columns = job.predictor.columns
    if not isinstance(columns[0], Numbers):
        return False
    totals = np.sum([column.values[:1000] for column in columns], axis=0)
    return not (abs(totals - 1) > _ROUNDING * len(columns)).any()


def _pairs(job: Job, marker: "Multiclass") -> tuple[Result, ...]:
    return tuple(
        _class_result(
            job, Message("{high} against {low}", high=high, low=low), marker.pair(high, low)
        )
        for low, high in combinations(marker.classes, 2)
    )


def _class_result(job: Job, name: Name, curve: "Curve") -> Result:
    from rocwise.measures.distributions.result import distributions

    options, result = job.options, job.curve_result(curve, name=name, kind="score")
    precision = curve.pr_auc(level=options.level)
    result.add_measure("auc", curve.auc(ci=options.ci, level=options.level))
    result.add_measure("pr_auc", precision, precision.baseline)
    result.add(DISTRIBUTIONS, Lazy(partial(distributions, curve)))
    add_chance_test(result, options)
    return result


_KIND = StudyKind(
    key="classes",
    place=100,
    title=N_("Three or more grades or diagnoses"),
    summary=N_("A marker across ordered grades, or a model with a probability for each class"),
    table=N_(
        "One row per patient, with the true class, and markers or a column of probabilities for "
        "each class."
    ),
    subjects=("model", "marker"),
    outcome=CLASSES,
    markers=N_("Models and markers"),
)
SPEC = AnalysisSpec(
    package=__package__,
    figures=("pairs",),
    design=MulticlassDesign(),
    check=_check,
    subjects={
        "model": Subject(N_("a model with a column per class"), _build),
        "marker": Subject(N_("one marker for ordered classes"), _build),
    },
    kinds=(_KIND,),
)
