"""A model as a nomogram: points for each predictor, and the risk for their total."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from scipy.special import expit, logit

from rocwise.analyses.nomogram import compute
from rocwise.analyses.nomogram.labels import value_text
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import UndefinedError
from rocwise.i18n import Listing, Message, _
from rocwise.io.frames import make_table
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution

if TYPE_CHECKING:
    from rocwise.analyses.models.coding import Coding
    from rocwise.analyses.models.fitted import FittedModel


class RiskScale(NamedTuple):
    """A risk as a function of the linear predictor plus ``offset``.

    The ``link`` is the logit, or the complementary log-log of the risk by a ``horizon``.
    """

    link: Literal["logit", "cloglog"] = "logit"
    offset: float = 0.0
    at: float | None = None
    horizon: Message | None = None

    def risk(self, linear: Any) -> Any:
        shifted = np.asarray(linear) + self.offset
        return expit(shifted) if self.link == "logit" else -np.expm1(-np.exp(shifted.clip(max=50)))

    def linear(self, risk: Any) -> Any:
        return (logit(risk) if self.link == "logit" else np.log(-np.log1p(-risk))) - self.offset


class Nomogram(Plottable[Literal["nomogram"]]):
    """The nomogram of a logistic or Cox model. Make it with the model's ``nomogram()``.

    The linear predictor is ``linear_at_zero + total points / points_per_unit``.

    Attributes
    ----------
    points : dict of str to dict
        For each predictor, the points of each level, or of the ends of its range and of round
        values between them.
    points_per_unit, linear_at_zero : float
    at : tuple of float
        The horizons of a Cox model.

    References
    ----------
    Harrell (2015). Regression Modeling Strategies, 2nd edition.
    """

    cautions: tuple[Caution, ...] = ()

    def __init__(self, model: "FittedModel", scales: Sequence[RiskScale]) -> None:
        self.name, self._kind, self._scales = model.name, model._kind, tuple(scales)
        self.at = tuple(scale.at for scale in scales if scale.at is not None)
        self._codings = {coding.name: coding for coding in model.predictors}
        places = model.predictors.places
        self._coefficients = {name: model.coefficients[own] for name, own in places.items()}
        extremes = {name: self._effect(name, self._turns(name)) for name in places}
        self._least = {name: float(own.min()) for name, own in extremes.items()}
        if not (widest := max(np.ptp(own) for own in extremes.values())):
            raise UndefinedError("Every coefficient is 0, so the model has no nomogram.")
        self.points_per_unit = float(compute.SCALE / widest)
        self.linear_at_zero = model._constant + sum(self._least.values())
        self._most = {k: float(np.ptp(own) * self.points_per_unit) for k, own in extremes.items()}
        self.points = {name: self._marks(coding) for name, coding in self._codings.items()}

    def risk(self, total: Any) -> Floats:
        """Turn total points into the model's risk.

        Returns
        -------
        ndarray
            With a last axis for the horizons, if there are several.
        """
        linear = self.linear_at_zero + np.asarray(total, float) / self.points_per_unit
        risks = np.stack([scale.risk(linear) for scale in self._scales], axis=-1)
        return risks if len(self._scales) > 1 else risks[..., 0]

    def table(self) -> Any:
        """List the points.

        Returns
        -------
        DataFrame
            With the columns ``marker``, ``value`` (as text) and ``points``.
        """
        rows = [(name, *mark) for name, marks in self.points.items() for mark in marks.items()]
        names, values, points = zip(*rows, strict=True)
        columns = {"marker": names, "value": map(value_text, values), "points": points}
        return make_table({key: list(column) for key, column in columns.items()}, self._kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, and the risk at round totals of points.
        """
        points = {
            name: [{"value": value, "points": found} for value, found in marks.items()]
            for name, marks in self.points.items()
        }
        own = {name: getattr(self, name) for name in ("points_per_unit", "linear_at_zero")}
        totals = self._totals(20)
        risks = {"total": totals.tolist(), "risk": self.risk(totals).tolist()}
        return {"points": points, "at": list(self.at)} | own | risks

    def __repr__(self) -> str:
        lines = [_("Nomogram of {name}", name=self.name)]
        for name, marks in self.points.items():
            pairs = [f"{value_text(value)} → {points:.0f}" for value, points in marks.items()]
            lines.append(f"{name}: {Listing(pairs, most=None)}")
        return "\n".join(lines)

    def _effect(self, name: str, values: Any) -> Floats:
        return self._coefficients[name] @ self._codings[name].basis(values)

    def _points(self, name: str, values: Any) -> Floats:
        return (self._effect(name, values) - self._least[name]) * self.points_per_unit

    def _turns(self, name: str) -> Any:
        """Give the values among which a predictor has its least and its greatest effect."""
        if choices := compute.choices_of(self._codings[name]):
            return list(choices.values())
        return compute.turning_points(self._codings[name], self._coefficients[name])

    def _marks(self, coding: "Coding") -> dict[Any, float]:
        name, values = coding.name, compute.choices_of(coding)
        values = values or {v: v for v in compute.marked_values(coding, self._most[name]).tolist()}
        return dict(zip(values, self._points(name, list(values.values())).tolist(), strict=True))

    def _totals(self, count: int) -> Floats:
        """Give round totals from 0 to the most possible, or to where every risk is over 99%."""
        certain = max(scale.linear(0.99) for scale in self._scales) - self.linear_at_zero
        most = min(sum(self._most.values()), max(certain * self.points_per_unit, compute.SCALE))
        step = compute.round_step(most, count)
        return np.arange(np.ceil(most / step - 1e-9) + 1) * step

    def _charts(self) -> Charts:
        from rocwise.analyses.nomogram.charts import CHARTS

        return CHARTS
