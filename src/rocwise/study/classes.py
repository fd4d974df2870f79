"""Models and markers for three or more classes, and columns of predicted classes."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from rocwise.api.confusion import confusion
from rocwise.api.multiclass import multiclass
from rocwise.errors import InputError
from rocwise.i18n import Message, Option
from rocwise.inputs.class_names import namings
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Result
from rocwise.study.job import Job
from rocwise.study.partitions import partitions

# Probabilities that were rounded to two decimals still add up to 1 within this much a class.
_ROUNDING = 0.005


def model_result(job: Job) -> Result:
    """Find the averages and the areas of each class, of a model or of one ordered marker."""
    cohort, predictor, options = job.cohort, job.predictor, job.options
    if options.ci == "bootstrap" or set(options.pr_area) - {"step"}:
        name = "ci" if options.ci == "bootstrap" else "pr_area"
        raise InputError(
            "{option} is available only for two classes.",
            option=Option(name, getattr(options, name)),
            about=name,
        )
    is_model = predictor.kind == "model"
    scores = list(predictor.columns) if is_model else predictor.columns[0]
    by_name = is_model and namings([column.name for column in scores], cohort.classes)
    how: dict[str, Any] = cohort.sampling | {"lower": predictor.lower}
    if by_name:
        scores = {label: next(c for c in scores if c.name == n) for label, n in by_name[0].items()}
    elif options.classes:
        how["classes"] = cohort.classes
    model = multiclass(cohort.truth, scores, name=predictor.name, **how)
    found = partitions(job, scores, how)
    leading, *others = model.averages
    keys = {leading: "auc"} | {average: f"auc_{average.replace('-', '_')}" for average in others}
    measures = {
        key: model.auc(average=a, ci=options.ci, level=options.level) for a, key in keys.items()
    }
    found |= _of_model(job, model) if is_model else {"classes": _pairs(job, model)}
    if is_model:
        measures["pr_auc"] = model.pr_auc(level=options.level)
    found["measures"] = measures | found.get("measures", {})
    return job.result(model, counts=model.class_sizes, **found)


def _of_model(job: Job, model: Any) -> dict[str, Any]:
    options = job.options
    found = {
        "baselines": {"auc_micro": model.no_skill},
        "classes": tuple(_class_result(job, str(c), curve) for c, curve in model.curves.items()),
        "confusion": model.confusion(level=options.level),
    }
    are_risks = all(curve.is_probability for curve in model.curves.values())
    if are_risks and (options.calibration or (job.group.by is None and _add_up_to_one(job))):
        found["calibration"] = job.attempt("calibration", model.calibration, level=options.level)
    return found


def _add_up_to_one(job: Job) -> bool:
    columns = job.predictor.columns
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
    result = job.result(
        curve,
        name=name,
        kind="score",
        counts={curve.positive: curve.n_positive, curve.negative: curve.n_negative},
        measures={"auc": curve.auc(ci=job.options.ci, level=level), "pr_auc": precision},
        baselines={"pr_auc": precision.baseline},
    )
    return replace(result, cautions=())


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
    from rocwise.api.classifiers import classifiers

    columns = [each.columns[0] for each in cohort.predictors if each.kind == "labels"]
    return classifiers(cohort.truth, columns, positive=cohort.positive, **cohort.sampling)
