"""One score against two classes."""

from typing import Any, NamedTuple

from rocwise.i18n import N_
from rocwise.points.rates import OTHER_NAMES, RATES, own_rate
from rocwise.study.design import Design
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import LOOK, option
from rocwise.study.spec import AnalysisSpec, Subject


class CurveOptions(Options):
    rates: tuple[str, ...] = option(
        LOOK,
        "A,B,...",
        N_("The rates to draw against the threshold."),
        read=lambda name, given: own_rate(given),
        choices=(*RATES, *OTHER_NAMES),
        many=True,
        commas=True,
    )

    def implied(self) -> dict[str, Any]:
        lacks_figure = self.rates and "rates" not in self.figure
        return super().implied() | ({"figure": (*self.figure, "rates")} if lacks_figure else {})


class Arguments(NamedTuple):
    """What made a subject, so that the same can be made of a part of its rows."""

    score: Any
    keywords: dict[str, Any]


ARGUMENTS = Part[Arguments]("arguments")


def _build(job: Job) -> Result:
    from rocwise.binary import roc

    cohort, predictor = job.cohort, job.predictor
    how: dict[str, Any] = cohort.outcome | cohort.sampling | {"lower": predictor.lower}
    curve = roc(cohort.truth, predictor.columns[0], **how)
    if cohort.classes:  # a subgroup may hold only some of the values that make a class
        curve.reading = curve.reading._replace(positive=cohort.positive, negative=cohort.negative)
    job.add(ARGUMENTS, Arguments(predictor.columns[0], how))
    return job.curve_result(curve)


SPEC = AnalysisSpec(
    package=__package__,
    options=CurveOptions,
    figures=(
        *("roc", "panels", "colored-roc", "log-roc", "det", "pr", "colored-pr"),
        *("rates", "distribution", "confusion", "lift", "gain", "cost", "sets"),
    ),
    design=Design(),
    subjects={"curve": Subject(N_("a score for two classes"), _build)},
)
