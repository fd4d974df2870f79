"""Shapes derived from a Curve: its hull and its smoothed form."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, get_args

from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import InputError
from rocwise.i18n import N_, Message, Option, _
from rocwise.io.frames import make_table
from rocwise.measures.choices import Smoothing
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate, Interval
from rocwise.validation.options import check_choice, check_proportion

if TYPE_CHECKING:
    from rocwise.curve import Curve

_LABELS = {
    "hull": N_("convex hull"),
    "binormal": N_("binormal fit"),
    "kernel": N_("kernel smoothing"),
}
_AREA = N_("AUC")


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Shape(Plottable[Literal["roc"]]):
    """A curve from (0, 0) to (1, 1) that is derived from the ROC curve of the score ``name``.

    A Shape has no rows of its own, so it has no cut-offs and cannot be compared.

    Attributes
    ----------
    kind
        ``"hull"``, ``"binormal"`` or ``"kernel"``.
    fpr, sensitivity, area
        Its points as arrays, and the Estimate of the area under them.
    parameters
        ``a`` and ``b`` of a binormal fit, or the ``bandwidth`` of a kernel.
    """

    name: str
    kind: Literal["hull", Smoothing]
    fpr: Floats
    sensitivity: Floats
    area: Estimate
    frame_kind: str
    parameters: dict[str, float] = field(default_factory=dict)

    @property
    def label(self) -> Message:
        return Message(_LABELS[self.kind])

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.area.cautions

    def points(self) -> Any:
        """List the points.

        Returns
        -------
        DataFrame
            The hull's vertices, or points along a smooth curve.
        """
        rates = {"sensitivity": self.sensitivity.copy(), "specificity": 1 - self.fpr}
        return make_table(rates | {"fpr": self.fpr.copy()}, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, without the points.
        """
        return {"kind": self.kind, "area": self.area.to_dict(), **self.parameters}

    def __repr__(self) -> str:
        text = _("{name}, {shape}: {area}", name=self.name, shape=self.label, area=self.area)
        return with_cautions(text, self.cautions)

    def _charts(self) -> Charts:
        from rocwise.measures.shapes.charts import SHAPE

        return SHAPE


def convex_hull(curve: "Curve", level: float) -> Shape:
    """Give the convex hull of a curve (Provost and Fawcett 2001), with its area."""
    from rocwise.measures.areas.auc import AUC
    from rocwise.measures.shapes.hull import hull, hull_interval
    from rocwise.points.segments import coordinates

    check_proportion("level", level)
    segments = hull(curve.source)
    area = Estimate(
        _AREA,
        min(1, AUC.part(segments)),
        lambda: hull_interval(curve.source, segments, level),
        level,
        lambda: curve.cautions,
    )
    return Shape(curve.name, "hull", *coordinates(segments), area, curve.frame_kind)


def smoothed(curve: "Curve", method: Smoothing, bandwidth: float | None, level: float) -> Shape:
    """Give the binormal or the kernel estimate of a curve, with its area."""
    from rocwise.measures.shapes.binormal import binormal
    from rocwise.measures.shapes.kernel import kernel

    check_choice("method", method, get_args(Smoothing))
    check_proportion("level", level)
    if bandwidth is not None:
        _check_bandwidth(bandwidth, method)
    source = curve.source
    fit = binormal(source) if method == "binormal" else kernel(source, bandwidth)

    def interval() -> Interval:
        return fit.interval(source, level)

    area = Estimate(_AREA, fit.area, interval, level, lambda: curve.cautions)
    points = fit.fpr, fit.sensitivity
    return Shape(curve.name, method, *points, area, curve.frame_kind, fit.parameters)


def _check_bandwidth(bandwidth: Any, method: str) -> None:
    if method != "kernel" or not (isinstance(bandwidth, Real) and 0 < float(bandwidth) < math.inf):
        raise InputError(
            "{option} must be a number above 0, and goes with {method}.",
            option=Option("bandwidth"),
            method=Option("method", "kernel"),
            about="bandwidth",
        )
