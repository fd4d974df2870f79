"""The decision curve of a model."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Listing, Message, Option, _
from rocwise.inference.influence import standard_error_of
from rocwise.inference.intervals import critical
from rocwise.inference.references import WILSON_1927
from rocwise.io.frames import make_table
from rocwise.measures.calibration.risks import require_probabilities
from rocwise.measures.decision import compute as benefit
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.lists import as_lists
from rocwise.results.method import Method
from rocwise.validation.grid import as_risks
from rocwise.validation.options import check_proportion

if TYPE_CHECKING:
    from rocwise.curve import Curve


@dataclass(frozen=True, slots=True, kw_only=True, repr=False, eq=False)
class NetBenefit(Plottable[Literal["decision"]]):
    """The net benefit at each threshold, with a pointwise band. Treating nobody has 0.

    Attributes
    ----------
    thresholds, value, low, high
        Arrays: the thresholds, and the net benefit with its limits. Undefined ones are NaN.
    above_all
        The lower limit of its lead over treating everyone.
    prevalence, harm, level
        Those for which it was computed.

    References
    ----------
    Vickers and Elkin (2006). Medical Decision Making 26, 565-574.
    """

    name: str
    thresholds: Floats
    value: Floats
    low: Floats
    high: Floats
    above_all: Floats
    prevalence: float
    harm: float
    level: float
    method: Message
    cautions: tuple[Caution, ...]
    frame_kind: str

    @property
    def treat_all(self) -> Floats:
        """The net benefit of treating everyone."""
        return self.prevalence - (1 - self.prevalence) * _odds(self.thresholds)

    @property
    def interventions_avoided(self) -> Floats:
        """The net number of needless treatments avoided per person, against treating everyone."""
        return (self.value - self.treat_all) / _odds(self.thresholds)

    @property
    def useful(self) -> tuple[tuple[float, float], ...]:
        """The ranges of thresholds in which the model beats treating everyone and nobody.

        It does so where the intervals of both leads lie above zero.
        """
        better = np.minimum(self.low, self.above_all) > 1e-12
        starts, stops = (
            np.flatnonzero(np.diff(better, prepend=False, append=False)).reshape(-1, 2).T
        )
        firsts, lasts = self.thresholds[starts].tolist(), self.thresholds[stops - 1].tolist()
        return tuple(zip(firsts, lasts, strict=True))

    def points(self) -> Any:
        """List the decision curve.

        Returns
        -------
        DataFrame
            A row for each threshold.
        """
        return make_table(self._columns(), self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        facts = {"prevalence": self.prevalence, "harm": self.harm, "level": self.level}
        columns = self._columns() | {"above_all": self.above_all}
        return facts | {"method": self.method.english} | as_lists(columns)

    def _columns(self) -> dict[str, Floats]:
        names = ("low", "high", "treat_all", "interventions_avoided")
        rest = {name: getattr(self, name) for name in names}
        return {"threshold": self.thresholds, "net_benefit": self.value} | rest

    def __repr__(self) -> str:
        if ranges := [f"{a:g}" if a == b else f"{a:g}–{b:g}" for a, b in self.useful]:
            text = _(
                "Net benefit of {name}: significantly above treating all and none at thresholds "
                "{ranges}",
                name=self.name,
                ranges=Listing(ranges),
            )
        else:
            text = _(
                "Net benefit of {name}: not shown to be above treating all and none", name=self.name
            )
        return with_cautions(text, self.cautions)

    def _charts(self) -> Charts:
        from rocwise.measures.decision.charts import NET_BENEFIT

        return NET_BENEFIT


def decision_curve(
    curve: "Curve", thresholds: Any, prevalence: float | None, harm: float, level: float
) -> NetBenefit:
    """Check the options of `Curve.net_benefit`, and compute it."""
    risks = np.arange(1, 100) / 100 if thresholds is None else as_risks("thresholds", thresholds)
    check_proportion("level", level)
    if prevalence is not None:
        check_proportion("prevalence", prevalence)
    if not (isinstance(harm, Real) and 0 <= float(harm) < math.inf):
        raise InputError(
            "{option} must be a number from 0 up, not {value!r}.",
            option=Option("harm"),
            value=harm,
            about="harm",
        )
    require_probabilities(curve)
    rows, sizes = curve.source.rows, curve.source.sizes
    if not isinstance(rows, benefit.Followed):
        found, spared = benefit.treated(curve.source, risks, prevalence)
        method: Message = Method("Wilson limits combined by MOVER", cites=[WILSON_1927])
    elif prevalence is not None:
        raise UnsupportedError(
            "With follow-up times the risk comes from the cohort itself, so leave out {option}.",
            option=Option("prevalence"),
            about="prevalence",
        )
    else:
        found, spared, method = rows.treated(curve.source, risks)
    z = critical(level, sizes.df)
    value, low, high = benefit.net_benefit(found, _odds(risks), z)
    # Treating everyone adds to the model the net benefit of treating those whom it spares.
    forgone = benefit.net_benefit(spared, _odds(risks), z)[2]
    return NetBenefit(
        name=curve.name,
        thresholds=risks,
        value=value - harm,
        low=low - harm,
        high=high - harm,
        above_all=-forgone - harm,
        prevalence=float(found.prevalence),
        harm=float(harm),
        level=level,
        method=method,
        cautions=curve.reading.cautions
        + standard_error_of(0, sizes).cautions
        + _gaps(risks, value),
        frame_kind=curve.frame_kind,
    )


def _odds(risks: Floats) -> Floats:
    return risks / (1 - risks)


def _gaps(risks: Floats, value: Floats) -> tuple[Caution, ...]:
    if not (undefined := np.isnan(value)).any():
        return ()
    why = Caution(
        "short-follow-up",
        "The net benefit is undefined at thresholds {thresholds}: follow-up of those treated "
        "ends before the horizon.",
        thresholds=Listing((f"{risk:g}" for risk in risks[undefined]), most=5),
    )
    return (why,)
