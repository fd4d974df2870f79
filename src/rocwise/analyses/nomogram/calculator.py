"""A nomogram as the calculator of a page, with the model's own coefficients."""

from collections.abc import Callable

import numpy as np

from rocwise.analyses.nomogram.compute import choices_of
from rocwise.analyses.nomogram.result import Nomogram
from rocwise.document.calculator import Field, Readout
from rocwise.document.outline import Calculator
from rocwise.i18n import _


def calculator(found: Nomogram, title: str, renamed: Callable[[str], str], risk: str) -> Calculator:
    """Give a form whose fields add up to the total points. ``risk`` names a logistic risk."""
    readouts = [
        Readout(
            risk if scale.horizon is None else _("Risk at {horizon}", horizon=scale.horizon),
            scale.link,
            found.linear_at_zero + scale.offset,
            1 / found.points_per_unit,
        )
        for scale in found._scales
    ]
    fields = [_field(found, name, renamed(name)) for name in found.points]
    return Calculator(title, fields, _("Total points"), readouts, paper=True)


def _field(found: Nomogram, name: str, label: str) -> Field:
    coding, points = found._codings[name], found.points[name]
    if choices_of(coding):
        return Field(label, choices=[(str(value), own) for value, own in points.items()])
    slope, *bends = found._coefficients[name] * found.points_per_unit
    knots = np.log(coding.knots) if coding.log else np.array(coding.knots)
    cubes = []
    if bends:
        # A restricted cubic spline is a line plus a truncated cube at each knot. The last two
        # weights are those that leave it straight beyond the last knot.
        free = np.array(bends) / (knots[-1] - knots[0]) ** 2
        before_last = -free @ (knots[-1] - knots[:-2]) / (knots[-1] - knots[-2])
        weights = [*free, before_last, -free.sum() - before_last]
        cubes = [(float(knot), float(own)) for knot, own in zip(knots, weights, strict=True)]
    return Field(
        label,
        limits=(coding.quantiles[0], coding.quantiles[-1]),
        log=coding.log,
        line=(-found._least[name] * found.points_per_unit, float(slope)),
        cubes=cubes,
    )
