"""One score against a censored outcome, at one horizon."""

from rocwise.api.survival import time_roc
from rocwise.study.binary import curve_result
from rocwise.study.findings import Result
from rocwise.study.job import Job


def timed_result(job: Job) -> Result:
    """Find the time-dependent ROC. What spans the whole follow-up goes with the first horizon."""
    cohort, options, predictor = job.cohort, job.options, job.predictor
    assert job.group.at is not None
    curve = time_roc(
        cohort.roles["time"],
        cohort.truth,
        predictor.columns[0],
        at=job.group.at,
        lower=predictor.lower,
        **cohort.outcome,
        **cohort.sampling,
    )
    if job.group.at != options.at[0]:
        return curve_result(job, curve)
    measures = {"c_index": curve.concordance(level=options.level)}
    if job.group.by is not None:
        return curve_result(job, curve, measures)
    over_time = job.attempt("time", curve.auc_over_time, level=options.level)
    return curve_result(job, curve, measures, over_time=over_time)
