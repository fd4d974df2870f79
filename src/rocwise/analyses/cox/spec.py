"""The Cox models of a study: each is fitted once, and judged at every horizon and in every set."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any

from rocwise.analyses.models.spec import OPTIMISTIC, apparent_auc, fit, model_name, validated_ci
from rocwise.analyses.survival.spec import FOLLOW_UP, MODEL_SUBJECT, SurvivalOptions
from rocwise.i18n import N_
from rocwise.measures.calibration.wanted import VALIDATED_RISKS
from rocwise.results.caution import Caution
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part, Result, with_part
from rocwise.study.job import Job, attempt
from rocwise.study.spec import AnalysisSpec, Subject

if TYPE_CHECKING:
    from rocwise.analyses.cox.result import Cox
    from rocwise.analyses.models.rivals import ModelComparison


@dataclass(frozen=True)
class Rivals:
    """Two models at the horizon of one ``group``."""

    group: Group
    found: "ModelComparison"

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.found.cautions

    def to_dict(self) -> dict[str, Any]:
        return {"at": self.group.at} | self.found.to_dict()


# A model is kept with the first horizon of the rows that fitted it.
COX: "Part[Cox]" = Part("cox", is_model=True)
RIVALS: Part[tuple[Rivals, ...]] = Part("cox_comparisons")


def _build(job: Job) -> Result:
    """Fit a model on the first rows, or apply it to these."""
    cohort, group, options = job.cohort, job.group, job.options.of(SurvivalOptions)
    model = (job.earlier[0].get(COX) if job.earlier else None) or _fit(job)
    how, measures = options.weighting, {}
    is_fitted_here = not group.held_out and group.by is None
    if is_fitted_here:
        curve = model.curve(group.at, **how)
        measures["auc"] = model.auc(group.at, ci=validated_ci(options), **how)
        job.add(VALIDATED_RISKS, model.validated_curve(group.at, **how))
    else:
        columns = [each for each in job.predictor.columns if each.name in model.markers]
        time = cohort.roles["time"]
        curve = model.evaluate(time, cohort.truth, columns, at=group.at, **how, **cohort.sampling)
    if not group.held_out:
        measures["auc_apparent" if is_fitted_here else "auc"] = apparent_auc(curve, options)
        job.cautions += [OPTIMISTIC, *model.cautions]
    result = job.curve_result(curve, name=model_name(job), measures=measures)
    result.add(FOLLOW_UP, curve.follow_up())
    result.add(COX, None if job.earlier else model)
    if group.at == options.at[0] and is_fitted_here:
        result.add_measure("c_index", model._concordance(options.controls))
    elif group.at == options.at[0] and group.held_out:
        result.add_measure("c_index", curve.concordance(level=options.level))
    return result


def _fit(job: Job) -> "Cox":
    from rocwise.analyses.cox.fitting import cox

    cohort, options = job.cohort, job.options.of(SurvivalOptions)
    function = partial(
        cox,
        cohort.roles["time"],
        cohort.truth,
        at=list(dict.fromkeys(options.at)),
        time_unit=job.group.time_unit,
        competing=cohort.classes[2:],
    )
    return fit(job, function)


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    """Compare each model with every earlier one at each horizon, on the rows that fitted them."""
    models, found = [model for _result, model in with_part(findings.results, COX)], []
    how = findings.options.of(SurvivalOptions).weighting
    for earlier, later in combinations(models, 2):
        for group in (group for group in findings.sets if not group.held_out):
            work = partial(later.compare, earlier, group.at, **how)
            if (pair := attempt(findings.options, findings.general, "model", work)) is not None:
                found.append(Rivals(group, pair))
    findings.add(RIVALS, tuple(found) or None)


SPEC = AnalysisSpec(
    package=__package__,
    figures=("regression", "splines"),
    subjects={MODEL_SUBJECT: Subject(N_("a Cox model"), _build)},
    conclude=_conclude,
)
