"""The convex hull and the smoothed curve, on request."""

from typing import TYPE_CHECKING

from rocwise.i18n import N_
from rocwise.study.findings import Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import AREAS, Form, option
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.measures.shapes.result import Shape

HULL: "Part[Shape]" = Part("hull")
SMOOTH: "Part[Shape]" = Part("smooth")


class ShapeOptions(Options):
    hull: bool = option(AREAS, "", N_("The convex hull and its area."), applies=("curve", "timed"))
    smooth: str | None = option(
        AREAS,
        "METHOD",
        N_("A smoothed curve and its area."),
        choices=("binormal", "kernel"),
        applies=("curve", "timed"),
        form=Form(
            N_("Smoothed curve"),
            "menu",
            {"": N_("None"), "binormal": N_("Binormal"), "kernel": N_("Kernel")},
        ),
    )


def _measure(job: Job, result: Result) -> None:
    options, curve = job.options.of(ShapeOptions), result.curve
    if curve is not None and options.hull:
        result.add(HULL, job.attempt("hull", curve.hull))
    if curve is not None and options.smooth:
        result.add(SMOOTH, job.attempt("smooth", curve.smooth, method=options.smooth))
    for part in (HULL, SMOOTH):
        if (shape := result.get(part)) is not None:
            result.add_measure(f"{part.key}_auc", shape.area)


SPEC = AnalysisSpec(package=__package__, options=ShapeOptions, measure=_measure)
