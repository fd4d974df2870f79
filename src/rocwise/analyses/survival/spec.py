"""One score against a censored outcome, at one horizon."""

from typing import Any

from rocwise.analyses.curves.spec import curve_result
from rocwise.analyses.survival.result import time_roc
from rocwise.study.findings import Result
from rocwise.study.job import Job

MOST_SHARING = 8  # scores that share one model of censoring; the work grows with their square


def timed_result(job: Job) -> Result:
    """Find the time-dependent ROC. What spans the whole follow-up goes with the first horizon."""
    cohort, options, predictor = job.cohort, job.options, job.predictor
    assert job.group.at is not None
    curve = time_roc(
        cohort.roles["time"],
        cohort.truth,
        predictor.columns[0],
        at=job.group.at,
        competing=options.competing,
        controls=options.controls,
        censoring=options.censoring,
        censoring_by=_other_scores(job),
        lower=predictor.lower,
        **cohort.outcome,
        **cohort.sampling,
    )
    found: dict[str, Any] = {"follow_up": curve.follow_up()}
    if job.group.at != options.at[0]:
        return curve_result(job, curve, None, None, **found)
    measures = {"c_index": curve.concordance(level=options.level)}
    if job.group.by is None:
        found["over_time"] = job.attempt("time", curve.auc_over_time, level=options.level)
    return curve_result(job, curve, measures, None, **found)


def _other_scores(job: Job) -> list[Any]:
    """Give the other complete scores, since censoring that depends on one biases them all."""
    others = [each.columns[0] for each in job.cohort.predictors if each is not job.predictor]
    return [each for each in others if each.missing is None] if len(others) < MOST_SHARING else []
