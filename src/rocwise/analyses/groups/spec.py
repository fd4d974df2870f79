"""Results over folds, and over more subgroups than can be listed."""

from typing import Any

from rocwise.study.job import Job


def partitions(job: Job, score: Any, how: dict[str, Any]) -> dict[str, Any]:
    """Give the ``folds`` and ``by_group`` of a result, and the ``measures`` that they add.

    ``score`` and ``how`` are the arguments that made its subject.
    """
    cohort, options = job.cohort, job.options
    wants_mean = options.gauc is not None and job.group.by is None
    if "fold" not in cohort.roles and not wants_mean:
        return {}
    from rocwise.analyses.groups.folds import folds
    from rocwise.analyses.groups.groups import groups

    found: dict[str, Any] = {}
    if "fold" in cohort.roles:
        found["folds"] = job.attempt(
            "fold", folds, cohort.truth, score, cohort.roles["fold"], **how
        )
    if wants_mean:
        parts = groups(cohort.truth, score, cohort.roles["by"], **how)
        mean = job.attempt("by", parts.auc, options.gauc, level=options.level)
        found |= {} if mean is None else {"by_group": parts, "measures": {"gauc": mean}}
    return found
