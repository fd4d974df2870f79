"""The terms of a fitted logistic or Cox model, and its equation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from rocwise.analyses.models.coding import Coding
from rocwise.i18n import N_, _
from rocwise.io.state import State
from rocwise.results.arrays import Floats
from rocwise.results.comparison import Test, p_text
from rocwise.results.estimate import Estimate, Interval

ODDS_RATIO, HAZARD_RATIO = N_("Odds ratio"), N_("Hazard ratio")


@dataclass(frozen=True, slots=True, repr=False, kw_only=True)
class Term:
    """A number, a piece of a spline, or one ``level`` of a category against its ``reference``.

    Attributes
    ----------
    name, marker : str
        The term, such as ``race=black``, and the predictor that it belongs to.
    coefficient, ratio : Estimate
        Per unit, with the other predictors held fixed. ``p_value`` goes with their intervals.
        The ratio is also called ``odds_ratio`` or ``hazard_ratio``.
    test, gain : Test
        Tests of fit, not of AUCs, and of the whole ``marker``: whether it improves the fit of the
        others, and whether they improve its own. Both allow for any non-linearity found.
    linear_test : Test
        ``test`` without that allowance.
    non_linearity : Test or None
        Of a spline: whether it fits better than a straight line.
    vif, gvif : float or None
        The variance inflation factor of the term, and the generalised one of the whole marker.
    """

    name: str
    coefficient: Estimate
    ratio: Estimate
    p_value: float | None
    test: Test
    gain: Test
    linear_test: Test
    marker: str
    level: Any = None
    reference: Any = None
    non_linearity: Test | None = None
    vif: float | None = None
    gvif: float | None = None

    @property
    def odds_ratio(self) -> Estimate:
        return self.ratio

    @property
    def hazard_ratio(self) -> Estimate:
        return self.ratio

    @property
    def wald(self) -> float | None:
        """Wald's χ², the square of the coefficient over its standard error."""
        se = self.coefficient.se
        return (self.coefficient.value / se) ** 2 if se else None

    @property
    def ratio_key(self) -> str:
        """``"odds_ratio"`` or ``"hazard_ratio"``."""
        return self.ratio.name.lower().replace(" ", "_")

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes.
        """
        found = {each.name: getattr(self, each.name) for each in fields(self)}
        found |= {self.ratio_key: found.pop("ratio"), "wald": self.wald}
        return {k: v.to_dict() if isinstance(v, Estimate | Test) else v for k, v in found.items()}

    def __repr__(self) -> str:
        name = self.name
        if self.level is not None:
            name = _("{first} vs {second}", first=name, second=self.reference)
        shown = self.ratio if self.non_linearity is None else self.coefficient
        return f"{name}: {shown}; {p_text(self.p_value)}"


def terms_of(
    coding: Coding,
    found: Sequence[tuple[float, Interval, float | None]],
    ratio: str,
    level: float,
    test: Test,
    **more: Any,
) -> Iterator[Term]:
    """Describe one predictor, given the coefficient, interval and p-value of each of its terms.

    ``ratio`` is `ODDS_RATIO` or `HAZARD_RATIO`. ``more`` holds further fields that the terms share.
    """
    shared: dict[str, Any] = {"gain": Test(test=test.test), "linear_test": test} | more
    levels = coding.levels[1:] or (None,) * coding.size
    for name, category, (value, interval, p) in zip(
        coding.term_names(), levels, found, strict=True
    ):
        coefficient = Estimate(N_("Coefficient"), value, interval, level)
        yield Term(
            name=name,
            coefficient=coefficient,
            ratio=exponentiated(coefficient, ratio),
            p_value=p,
            test=test,
            marker=coding.name,
            level=category,
            reference=coding.levels[0] if coding.levels else None,
            **shared,
        )


def with_inflation(terms: Sequence[Term], covariance: Floats) -> tuple[Term, ...]:
    """Add the variance inflation factors, from the covariance of the terms' coefficients.

    See Davis et al. (1986), in Moolgavkar and Prentice, Modern Statistical Methods in Chronic
    Disease Epidemiology, and Fox and Monette (1992), JASA 87, 178-183.
    """
    scale = np.sqrt(np.diag(covariance))
    correlation = covariance / scale / scale[:, None] if scale.all() else np.zeros((1, 1))
    if not np.isfinite(correlation).all() or np.linalg.eigvalsh(correlation)[0] < 1e-13:
        return tuple(terms)
    inverse, found = np.linalg.inv(correlation), []
    for place, term in enumerate(terms):
        own = [at for at, other in enumerate(terms) if other.marker == term.marker]
        block = np.ix_(own, own)
        gvif = np.linalg.det(correlation[block] @ inverse[block])
        found.append(replace(term, vif=float(inverse[place, place]), gvif=float(gvif)))
    return tuple(found)


def exponentiated(found: Estimate, name: str) -> Estimate:
    """Turn a coefficient into a ratio."""
    interval = found.interval
    if interval.low is not None and interval.high is not None:
        interval = replace(interval, low=_exp(interval.low), high=_exp(interval.high), se=None)
    return Estimate(name, _exp(found.value), interval, found.level)


def linear_sum(coefficients: Floats, names: Sequence[str], largest: Floats) -> str:
    """Write a linear predictor with enough digits to give it to within 0.005.

    ``largest`` holds the greatest absolute value of each term.

    >>> linear_sum(np.array([-3.21004, 0.5, -0.118]), ["pct", "albumin"], np.array([20, 50]))
    '-3.21 + 0.5 × pct - 0.118 × albumin'
    """
    for digits in range(4, 18):
        shown = np.array([float(f"{value:.{digits}g}") for value in coefficients])
        if abs(shown - coefficients) @ np.append(1, largest) < 0.005:
            break
    terms = (
        f" {'-' if value < 0 else '+'} {abs(value):.{digits}g} × {name}"
        for value, name in zip(shown[1:], names, strict=True)
    )
    return f"{shown[0]:.{digits}g}" + "".join(terms)


def to_state(value: Any) -> Any:
    """Give a Term, an Estimate or a Test as values that `rocwise.io.state` can store."""
    if isinstance(value, Estimate):
        own = {"name": value.name, "value": value.value, "level": value.level}
        interval = {each.name: getattr(value.interval, each.name) for each in fields(Interval)}
        return {"estimate": own | {"interval": interval, "cautions": value._cautions()}}
    if isinstance(value, Term | Test):
        state = {each.name: to_state(getattr(value, each.name)) for each in fields(value)}
        return {"term" if isinstance(value, Term) else "test": state}
    return value


def from_state(value: Any) -> Any:
    """Undo `to_state`."""
    if not isinstance(value, dict):
        return value
    state: State
    ((kind, state),) = value.items()
    if kind == "estimate":
        return Estimate(**state | {"interval": Interval(**state["interval"])})
    return {"term": Term, "test": Test}[kind](**{k: from_state(v) for k, v in state.items()})


def _exp(value: float) -> float:
    return math.exp(value) if value < 709 else math.inf
