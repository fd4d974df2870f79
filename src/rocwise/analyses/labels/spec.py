"""Columns of predicted classes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rocwise.i18n import N_
from rocwise.measures.cutoffs.spec import CutoffOptions
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part, Result
from rocwise.study.job import Job
from rocwise.study.kinds import CLASSES, StudyKind
from rocwise.study.spec import AnalysisSpec, Subject

if TYPE_CHECKING:
    from rocwise.analyses.labels.classifiers import Classifiers
    from rocwise.analyses.labels.confusion import Confusion


def _record_hulls(hulls: "dict[Group, Classifiers]") -> list[dict[str, Any]]:
    return [hull.to_dict() | group.to_dict() for group, hull in hulls.items()]


CONFUSION: "Part[Confusion]" = Part("confusion")
# The two-class classifiers of each set of rows together, with the hull across them.
HULLS: "Part[dict[Group, Classifiers]]" = Part("hulls", _record_hulls)
MOST_PAIRED = 4  # yes/no tests that are combined, and compared in every rate, unasked


def _build(job: Job) -> Result:
    """Find the rates of a classifier. With two classes its area is its balanced accuracy."""
    from rocwise.analyses.labels.confusion import confusion

    cohort, options = job.cohort, job.options.of(CutoffOptions)
    is_binary = cohort.positive is not None
    how: dict[str, Any] = (
        {"positive": cohort.positive} if is_binary else {"classes": cohort.classes}
    )
    found = confusion(
        cohort.truth, job.predictor.columns[0], level=options.level, **how, **cohort.sampling
    )
    estimates = found.estimates()
    if options.beta is not None and "f_score" in estimates:
        estimates["f_score"] = found.f_score(beta=options.beta)
    result = job.result(
        found,
        counts=dict(zip(found.classes, found.counts.sum(axis=1).tolist(), strict=True)),
        measures=dict(sorted(estimates.items(), key=lambda item: item[0] != "balanced_accuracy")),
    )
    result.add(CONFUSION, found)
    return result


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    has_hull = findings.options.predicted and findings.positive is not None
    findings.add(HULLS, {group: _classifiers(groups[group]) for group in findings.sets if has_hull})


def _classifiers(cohort: Cohort) -> "Classifiers":
    from rocwise.analyses.labels.classifiers import classifiers

    columns = [each.columns[0] for each in cohort.predictors if each.kind == "labels"]
    return classifiers(cohort.truth, columns, positive=cohort.positive, **cohort.sampling)


_KIND = StudyKind(
    key="labels",
    place=110,
    title=N_("Predicted classes, against the true ones"),
    summary=N_("Confusion matrices and accuracy of classifiers or doctors"),
    table=N_("One row per patient, with the true class and a column for each prediction."),
    defined_by=("predicted",),
    design=("predicted",),
    omits=("levels",),
    subjects=("labels",),
    outcome=CLASSES,
)
SPEC = AnalysisSpec(
    package=__package__,
    figures=("classifiers",),
    subjects={"labels": Subject(N_("predicted classes"), _build)},
    conclude=_conclude,
    kinds=(_KIND,),
)
