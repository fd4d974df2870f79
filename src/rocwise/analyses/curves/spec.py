"""One score against two classes."""

from typing import Any

from rocwise.analyses.groups.spec import partitions
from rocwise.binary import roc
from rocwise.curve import Curve
from rocwise.measures.calibration.spec import risk_checks
from rocwise.measures.cutoffs.spec import find_cutoffs
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Result
from rocwise.study.job import Job

_MEASURES = {"gini": "gini", "ks": "ks", "eer": "equal_error_rate"}


def score_result(job: Job) -> Result:
    """Rank a score, and find all that the options ask of it."""
    cohort, predictor = job.cohort, job.predictor
    how: dict[str, Any] = cohort.outcome | cohort.sampling | {"lower": predictor.lower}
    curve = roc(cohort.truth, predictor.columns[0], **how)
    if cohort.classes:  # a subgroup may hold only some of the values that make a class
        curve.reading = curve.reading._replace(positive=cohort.positive, negative=cohort.negative)
    return curve_result(job, curve, **partitions(job, predictor.columns[0], how))


def curve_result(
    job: Job,
    curve: Curve,
    measures: dict[str, Estimate] | None = None,
    risks: dict[str, Any] | None = None,
    **found: Any,
) -> Result:
    """Find the areas, shapes and cut-offs of any Curve.

    ``measures`` add to or replace its own, and ``risks`` replace its `risk_checks`.
    """
    options = job.options
    shapes = _shapes(job, curve)
    areas = {f"{kind}_auc": shapes[kind].area for kind in ("hull", "smooth") if shapes.get(kind)}
    auc = curve.auc(ci=options.ci, **options.resampling)
    measures = {"auc": auc} | (measures or {}) | _further_areas(job, curve) | areas
    found = {
        "counts": {curve.positive: curve.n_positive, curve.negative: curve.n_negative},
        "baselines": {k: e.baseline for k, e in measures.items() if hasattr(e, "baseline")},
        **shapes,
        **find_cutoffs(job, curve),
        **(risk_checks(job, curve) if risks is None else risks),
        **found,
    }
    return job.result(curve, measures=measures, **found)


def _further_areas(job: Job, curve: Curve) -> dict[str, Estimate]:
    options, how = job.options, job.options.resampling
    found = {}
    if options.partial_auc:
        limits = options.partial | {"scale": options.partial_scale}
        found["partial_auc"] = job.attempt("partial_auc", curve.partial_auc, **limits, **how)
    for method in options.pr_area or (["step"] if job.group.at is None else []):
        key = "pr_auc" if method == "step" else f"pr_auc_{method.replace('-', '_')}"
        found[key] = job.attempt("pr_area", curve.pr_auc, method=method, **how)
        if options.prevalence is not None:
            found[f"{key}_at_prevalence"] = job.attempt(
                "pr_area", curve.pr_auc, method=method, prevalence=options.prevalence, **how
            )
    for key in options.measure:
        found[key] = job.attempt("measure", getattr(curve, _MEASURES[key]), **how)
    return {key: estimate for key, estimate in found.items() if estimate is not None}


def _shapes(job: Job, curve: Curve) -> dict[str, Any]:
    options = job.options
    found: dict[str, Any] = {}
    if options.hull:
        found["hull"] = job.attempt("hull", curve.hull)
    if options.smooth:
        found["smooth"] = job.attempt("smooth", curve.smooth, method=options.smooth)
    if options.band:
        whole = options.band == "simultaneous"
        found["band"] = job.attempt("band", curve.band, simultaneous=whole, **options.resampling)
    return found
