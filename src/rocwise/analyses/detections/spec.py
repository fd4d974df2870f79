"""Detections, among which a missed object has no row."""

from dataclasses import replace

from rocwise.analyses.detections.result import detections
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Group, Result
from rocwise.study.job import Job, blaming
from rocwise.study.options import Options


def detector_results(groups: dict[Group, Cohort], options: Options) -> tuple[Result, ...]:
    """Give a result for each score, or for each score and value of ``by``.

    The rows of such a value are those of one detector, which was shown all the objects. So they
    stand side by side like scores, and are never pooled.
    """
    found = []
    for group, cohort in groups.items():
        for predictor in cohort.predictors if group or len(groups) == 1 else ():
            result = _result(Job(predictor, cohort, Group(), options))
            name = f"{group.by}: {predictor.name}" if len(cohort.predictors) > 1 else str(group.by)
            found.append(replace(result, name=name) if group else result)
    return tuple(found)


def _result(job: Job) -> Result:
    """Find average precision over all the objects, and the detection rates asked for."""
    cohort, options, predictor = job.cohort, job.options, job.predictor
    assert options.total_positives is not None
    found = detections(
        cohort.truth,
        predictor.columns[0],
        total_positives=options.total_positives,
        images=options.images,
        lower=predictor.lower,
        **cohort.outcome,
        **cohort.sampling,
    )
    measures = {
        "pr_auc": found.pr_auc(level=options.level),
        "ceiling": found.ceiling(level=options.level),
    }
    unit = "false_positives" if options.images is None else "per_image"
    with blaming("false_positives"):
        for allowed in options.false_positives:
            rate = found.rate(**{unit: allowed}, level=options.level)
            measures[f"detection_rate_at_{allowed:g}"] = rate
    counts = {cohort.positive: found.n_hits, cohort.negative: found.n_false}
    return job.result(found, counts=counts, measures=measures)
