"""Confidence bands: one on request, and the one that a curve drawn alone gets."""

from functools import partial
from typing import TYPE_CHECKING

from rocwise.i18n import N_
from rocwise.results.lazy import Lazy
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import AREAS, Form, option
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.measures.bands.result import Band

BAND: "Part[Band]" = Part("band")
USUAL_BAND: "Part[Band]" = Part("usual_band", private=True)

_BANDS = {"": N_("None"), "pointwise": N_("Pointwise"), "simultaneous": N_("Simultaneous")}


class BandOptions(Options):
    band: str | None = option(
        AREAS,
        "KIND",
        N_("A confidence band."),
        choices=("pointwise", "simultaneous"),
        applies=("curve", "timed"),
        form=Form(N_("Confidence band"), "menu", _BANDS),
    )


def _measure(job: Job, result: Result) -> None:
    options, curve = job.options.of(BandOptions), result.curve
    if curve is not None and options.band:
        whole = options.band == "simultaneous"
        how = options.resampling | ({"ci": "bootstrap"} if options.standard and not whole else {})
        result.add(BAND, job.attempt("band", curve.band, simultaneous=whole, **how))
    elif curve is not None and not options.standard:
        result.add(USUAL_BAND, Lazy(partial(curve.band, level=options.level)))


SPEC = AnalysisSpec(package=__package__, options=BandOptions, measure=_measure)
