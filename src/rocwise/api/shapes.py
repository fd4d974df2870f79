"""Shapes derived from a Curve: its hull and its smoothed form."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from rocwise.api.base import CurveBase
from rocwise.api.frames import make_table
from rocwise.api.plottable import Plottable
from rocwise.errors import InputError
from rocwise.i18n import N_, Message, Option, _
from rocwise.inputs.options import check_choice, check_share
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate

_LABELS = {
    "hull": N_("convex hull"),
    "binormal": N_("binormal fit"),
    "kernel": N_("kernel smoothing"),
}
_AREA = N_("AUC")


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Shape(Plottable):
    """A curve from (0, 0) to (1, 1) that is derived from the ROC curve of the score ``name``.

    ``kind`` is ``"hull"``, ``"binormal"`` or ``"kernel"``. A Shape has no rows of its own, so it
    has no cut-offs and cannot be compared.
    """

    name: str
    kind: str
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
        """Give a table of the hull's vertices, or of points along a smooth curve."""
        rates = {"sensitivity": self.sensitivity.copy(), "specificity": 1 - self.fpr}
        return make_table(rates | {"fpr": self.fpr.copy()}, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the fields but the points as plain values, at full precision."""
        return {"kind": self.kind, "area": self.area.to_dict(), **self.parameters}

    def __repr__(self) -> str:
        text = _("{name}, {shape}: {area}", name=self.name, shape=self.label, area=self.area)
        return with_cautions(text, self.cautions)


class ShapeMethods(CurveBase):
    __slots__ = ()

    def hull(self, *, level: float = 0.95) -> Shape:
        """Give the convex hull: the cut-offs that are best for some costs and prevalence.

        Its area is the AUC of the score after isotonic recalibration on these same rows, so it is
        optimistic. The interval allows for that, and so reaches further down than up.

        References
        ----------
        Provost and Fawcett (2001). Machine Learning 42, 203-231.

        Examples
        --------
        >>> import rocwise as rw
        >>> hull = rw.roc([0, 1, 0, 1], [1, 2, 3, 4]).hull()
        >>> hull.area.value, hull.points().select("fpr", "sensitivity").rows()
        (0.875, [(0.0, 0.0), (0.0, 0.5), (0.5, 1.0), (1.0, 1.0)])
        """
        from rocwise.stats.auc import AUC
        from rocwise.stats.hull import hull, hull_interval
        from rocwise.stats.segments import coordinates

        check_share("level", level)
        segments = hull(self.source)
        area = Estimate(
            _AREA,
            min(1, AUC.part(segments)),
            lambda: hull_interval(self.source, segments, level),
            level,
            lambda: self.cautions,
        )
        return Shape(self.name, "hull", *coordinates(segments), area, self.frame_kind)

    def smooth(
        self, method: str = "binormal", *, bandwidth: float | None = None, level: float = 0.95
    ) -> Shape:
        """Give a smooth curve, whose area has an interval from its own influence function.

        Parameters
        ----------
        method
            ``"binormal"`` fits ``probit(sensitivity) = a + b * probit(fpr)`` to the points by
            least squares. ``"kernel"`` spreads each score over a normal density.
        bandwidth
            That density's standard deviation. By default it is
            ``0.9 * min(sd, IQR / 1.34) * n ** -0.2`` of both classes together.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc_from_counts([1, 2, 3, 4], [1, 4, 10, 15], negatives=[15, 10, 4, 1])
        >>> round(curve.smooth().area, 3)
        0.907
        """
        from rocwise.stats.binormal import binormal
        from rocwise.stats.kernel import kernel

        check_choice("method", method, ("binormal", "kernel"))
        check_share("level", level)
        if bandwidth is not None:
            _check_bandwidth(bandwidth, method)
        source = self.source
        fit = binormal(source) if method == "binormal" else kernel(source, bandwidth)
        area = Estimate(
            _AREA, fit.area, lambda: fit.interval(source, level), level, lambda: self.cautions
        )
        points = fit.fpr, fit.sensitivity
        return Shape(self.name, method, *points, area, self.frame_kind, fit.parameters)


def _check_bandwidth(bandwidth: Any, method: str) -> None:
    if method != "kernel" or not (isinstance(bandwidth, Real) and 0 < float(bandwidth) < math.inf):
        raise InputError(
            "{option} must be a number above 0, and goes with {method}.",
            option=Option("bandwidth"),
            method=Option("method", "kernel"),
            about="bandwidth",
        )
