"""The logistic combination of the scores: fitted once, and applied to every other group."""

from rocwise.analyses.curves.spec import curve_result
from rocwise.analyses.models.combination import combine
from rocwise.i18n import N_, Message
from rocwise.measures.calibration.spec import risk_checks
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Result
from rocwise.study.job import Job, blaming
from rocwise.study.settings import sides


def combination_result(job: Job, fitted: Result | None) -> Result:
    """Fit the combination, or apply the one of ``fitted`` to these rows."""
    cohort, options = job.cohort, job.options
    scores, name = list(job.predictor.columns), Message("Combination")
    if not job.group.held_out:
        why = Caution(
            "apparent-combination",
            "These rows also fitted the combination. Its curve, its cut-off and every measure that "
            "is neither cross-validated nor corrected are optimistic.",
        )
        job.cautions.append(why)
    if fitted is None:
        with blaming("combine"):
            model = combine(
                cohort.truth,
                scores,
                reference=dict(map(sides, options.reference)),
                **cohort.outcome,
                **cohort.sampling,
                level=options.level,
                seed=options.seed,
            )
        apparent = model.curve.auc(ci=options.ci, **options.resampling)
        measures = {"auc": model.auc, "auc_apparent": _apparent(apparent)}
        risks = risk_checks(job, model.validated_curve)
        return curve_result(job, model.curve, measures, risks, name=name, combination=model)
    curve = fitted.combination.evaluate(cohort.truth, scores, **cohort.sampling)
    if job.group.held_out:
        return curve_result(job, curve, name=name)
    apparent = _apparent(curve.auc(ci=options.ci, **options.resampling))
    return curve_result(job, curve, {"auc": apparent}, {}, name=name)


def _apparent(auc: Estimate) -> Estimate:
    return Estimate(N_("Apparent AUC"), auc.value, lambda: auc.interval, auc.level)
