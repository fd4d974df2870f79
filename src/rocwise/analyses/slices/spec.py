"""The search for weak slices in a study."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.curves.spec import ARGUMENTS
from rocwise.analyses.groups.spec import GroupOptions, metric_keywords
from rocwise.i18n import N_
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import GROUPS, Form, Role, option, row_number
from rocwise.study.spec import AnalysisSpec
from rocwise.validation.column import Labels

if TYPE_CHECKING:
    from rocwise.analyses.slices.result import Slices

SLICES: "Part[Slices]" = Part("slices")


class SliceOptions(Options):
    slice: tuple[str, ...] = option(
        GROUPS,
        "COL",
        N_("Search this column, and pairs of those named, for subgroups where a score does worse."),
        many=True,
        applies=("curve",),
        in_memory=True,
        role=Role(N_("Sliced by"), "covariates", allows_gaps=True),
        form=Form(N_("Search for weak subgroups in"), "boxes", offer="columns"),
    )
    min_size: int = option(
        GROUPS, "N", N_("The fewest subjects in a slice."), row_number, 30, needs=("slice",)
    )


def _column(column: Any) -> Any:
    """Give a category as text, which is never cut at quartiles, and ratings by their words."""
    if isinstance(column, Labels):
        return replace(column, values=tuple(map(str, column.values)))
    from rocwise.validation.convert import as_labels

    labels = as_labels(np.ma.masked_array(column.values, column.missing), column.name)
    if column.words.keys() >= set(labels.values):
        return replace(labels, values=tuple(column.words[value] for value in labels.values))
    return labels


def _measure(job: Job, result: Result) -> None:
    options, made = job.options.of(SliceOptions), job.get(ARGUMENTS)
    if not options.slice or made is None or result.curve is None or not job.group.is_main:
        return
    from rocwise.analyses.slices.result import slices

    by = {column.name: _column(column) for column in job.cohort.columns_of("slice")}
    how: dict[str, Any] = made.keywords | {"min_size": options.min_size, "level": options.level}
    how["tolerance"] = options.of(GroupOptions).tolerance or 0
    found = job.attempt(
        "slice",
        lambda: slices(job.cohort.truth, made.score, by, **how, **metric_keywords(job, result)),
    )
    result.add(SLICES, found)


SPEC = AnalysisSpec(
    package=__package__, options=SliceOptions, figures=("slices",), measure=_measure
)
