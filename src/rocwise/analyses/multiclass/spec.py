"""Models and markers for three or more classes, and columns of predicted classes."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from rocwise.analyses.groups.spec import partitions
from rocwise.analyses.labels.confusion import confusion
from rocwise.analyses.multiclass.result import multiclass
from rocwise.errors import InputError
from rocwise.i18n import Message, Option
from rocwise.measures.calibration.spec import MOST_UNASKED
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Result
from rocwise.study.job import Job
from rocwise.validation.class_names import namings
from rocwise.validation.column import Numbers
from rocwise.validation.outcome import listed

# Probabilities that were rounded to two decimals still add up to 1 within this much a class.
_ROUNDING = 0.005


def model_result(job: Job) -> Result:
    """Find the averages and the areas of each class, of a model or of one ordered marker."""
    cohort, predictor, options = job.cohort, job.predictor, job.options
    for name, refused in (("ci", {"bootstrap"}), ("pr_area", {"integral", "davis-goadrich"})):
        if asked := refused.intersection(listed(getattr(options, name))):
            raise InputError(
                "{option} is available only for two classes.",
                option=Option(name, min(asked)),
                about=name,
            )
    scores, how = _arguments(job)
    model = multiclass(cohort.truth, scores, name=predictor.name, **how)
    area = partial(model.auc, ci=options.ci, level=options.level)
    measures: dict[str, Any] = {"auc": area()}
    for average in model.averages[1:]:
        measures[f"auc_{average.replace('-', '_')}"] = job.attempt(None, area, average=average)
    if predictor.kind == "model":
        measures["pr_auc"] = model.pr_auc(level=options.level)
        found = _of_model(job, model)
    else:
        found = {"classes": _pairs(job, model)}
    found |= partitions(job, scores, how)
    measures |= found.pop("measures", {})
    defined = {key: estimate for key, estimate in measures.items() if estimate is not None}
    return job.result(model, counts=model.class_sizes, measures=defined, **found)


def _arguments(job: Job) -> tuple[Any, dict[str, Any]]:
    """Give the scores and the keywords of `multiclass`. Names place the columns, if they can."""
    cohort, predictor = job.cohort, job.predictor
    how: dict[str, Any] = cohort.sampling | {"lower": predictor.lower}
    columns = {column.name: column for column in predictor.columns}
    for naming in namings(list(columns), cohort.classes):
        return {label: columns[name] for label, name in naming.items()}, how
    scores = list(predictor.columns) if predictor.kind == "model" else predictor.columns[0]
    return scores, how | ({"classes": cohort.classes} if job.options.classes else {})


def _of_model(job: Job, model: Any) -> dict[str, Any]:
    options = job.options
    found = {
        "baselines": {"auc_micro": model.no_skill},
        "classes": tuple(_class_result(job, str(c), curve) for c, curve in model.curves.items()),
        "confusion": job.attempt(None, model.confusion, level=options.level),
    }
    wanted = options.calibration or (
        job.group.is_main and model.n <= MOST_UNASKED and _add_up_to_one(job)
    )
    if wanted and all(curve.is_probability for curve in model.curves.values()):
        found["calibration"] = job.attempt("calibration", model.calibration, level=options.level)
    return found


def _add_up_to_one(job: Job) -> bool:
    columns = job.predictor.columns
    if not isinstance(columns[0], Numbers):
        return False
    totals = np.sum([column.values[:1000] for column in columns], axis=0)
    return not (abs(totals - 1) > _ROUNDING * len(columns)).any()


def _pairs(job: Job, marker: Any) -> tuple[Result, ...]:
    return tuple(
        _class_result(
            job, Message("{high} against {low}", high=high, low=low), marker.pair(high, low)
        )
        for low, high in combinations(marker.classes, 2)
    )


def _class_result(job: Job, name: Any, curve: Any) -> Result:
    level = job.options.level
    precision = curve.pr_auc(level=level)
    return job.result(
        curve,
        name=name,
        cautions=(),
        kind="score",
        counts={curve.positive: curve.n_positive, curve.negative: curve.n_negative},
        measures={"auc": curve.auc(ci=job.options.ci, level=level), "pr_auc": precision},
        baselines={"pr_auc": precision.baseline},
    )


def labels_result(job: Job) -> Result:
    """Find the rates of a classifier. With two classes its area is its balanced accuracy."""
    cohort, options = job.cohort, job.options
    how = (
        {"classes": cohort.classes}
        if cohort.design == "multiclass"
        else {"positive": cohort.positive}
    )
    table = confusion(
        cohort.truth, job.predictor.columns[0], level=options.level, **how, **cohort.sampling
    )
    measures = table.estimates()
    if options.beta is not None and "f_score" in measures:
        measures["f_score"] = table.f_score(beta=options.beta)
    leading_first = sorted(measures.items(), key=lambda item: item[0] != "balanced_accuracy")
    return job.result(
        table,
        counts=dict(zip(table.classes, table.counts.sum(axis=1).tolist(), strict=True)),
        measures=dict(leading_first),
        confusion=table,
    )


def classifier_hull(cohort: Cohort) -> Any:
    """Give the two-class classifiers of one group together, with the hull across them."""
    from rocwise.analyses.labels.classifiers import classifiers

    columns = [each.columns[0] for each in cohort.predictors if each.kind == "labels"]
    return classifiers(cohort.truth, columns, positive=cohort.positive, **cohort.sampling)
