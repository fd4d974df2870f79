"""The distribution of each plain score, in each class."""

from functools import partial
from typing import TYPE_CHECKING

from rocwise.results.lazy import Lazy
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.measures.distributions.result import Distribution

DISTRIBUTIONS: "Part[tuple[Distribution, ...]]" = Part("distributions")


def _measure(job: Job, result: Result) -> None:
    from rocwise.measures.distributions.result import distributions

    if result.curve is not None and job.group.at is None:
        result.add(DISTRIBUTIONS, Lazy(partial(distributions, result.curve)))


SPEC = AnalysisSpec(package=__package__, measure=_measure)
