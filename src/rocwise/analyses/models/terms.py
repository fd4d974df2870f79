"""A fitted logistic model, as terms and as an equation."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocwise.analyses.models.added_value import added_value_test
from rocwise.analyses.models.logistic import Regression
from rocwise.i18n import N_, _
from rocwise.results.arrays import Floats
from rocwise.results.comparison import Test, p_text
from rocwise.results.estimate import Estimate
from rocwise.study.categories import Coding


@dataclass(frozen=True, slots=True, repr=False)
class Term:
    """One marker in the model, or one ``level`` of a category against its ``reference``.

    Attributes
    ----------
    coefficient, odds_ratio : Estimate
        Per unit, with the other markers held fixed. ``p_value`` goes with their intervals.
    test, gain : Test
        Tests of fit, not of AUCs, and of the whole ``marker``: whether it improves the fit of the
        others, and whether they improve its own. Both allow for any non-linearity found.
    linear_test : Test
        ``test`` without that allowance.
    """

    name: str
    coefficient: Estimate
    odds_ratio: Estimate
    p_value: float | None
    test: Test
    gain: Test
    linear_test: Test
    marker: str
    level: Any = None
    reference: Any = None

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes.
        """
        parts = ("coefficient", "odds_ratio", "test", "gain", "linear_test")
        plain = {k: getattr(self, k) for k in ("name", "p_value", "marker", "level", "reference")}
        return plain | {part: getattr(self, part).to_dict() for part in parts}

    def __repr__(self) -> str:
        name = self.name
        if self.level is not None:
            name = _("{first} vs {second}", first=name, second=self.reference)
        return f"{name}: {self.odds_ratio}; {p_text(self.p_value)}"


def marker_terms(
    model: Regression,
    coding: Coding,
    positions: Mapping[int, Any],
    splines: Mapping[int, Floats],
    unstandardise: Floats,
    level: float,
) -> Iterator[Term]:
    """Describe one marker, given the level at each of its positions in the design.

    ``unstandardise`` restores the markers' own units, and ``splines`` are those of the whole model.
    """
    own, others = list(positions), [p for p in range(1, len(unstandardise)) if p not in positions]
    linear = model.test(own)
    of_others = [splines[position] for position in others if position in splines]
    test = added_value_test(model, own, of_others) if of_others else linear
    gain = Test(test=linear.test)
    if others:
        gain = added_value_test(
            model, others, [splines[position] for position in own if position in splines]
        )
    for position, category in positions.items():
        value = float(unstandardise[position] @ model.fit.coefficients)
        interval, p_value = model.interval(unstandardise[position], level)
        ratio = interval
        if interval.low is not None and interval.high is not None:
            ratio = replace(interval, low=_exp(interval.low), high=_exp(interval.high), se=None)
        yield Term(
            coding.term_name(category),
            Estimate(N_("Coefficient"), value, interval, level),
            Estimate(N_("Odds ratio"), _exp(value), ratio, level),
            p_value,
            test,
            gain,
            linear,
            coding.name,
            category,
            coding.levels[0] if coding.levels else None,
        )


def equation(coefficients: Floats, names: Sequence[str], largest: Floats) -> str:
    """Write a model with enough digits to give the log-odds to within 0.005.

    ``largest`` holds the greatest absolute value of each marker.

    >>> equation(np.array([-3.21004, 0.5, -0.118]), ["pct", "albumin"], np.array([20, 50]))
    'logit(p) = -3.21 + 0.5 × pct - 0.118 × albumin'
    """
    for digits in range(4, 18):
        shown = np.array([float(f"{value:.{digits}g}") for value in coefficients])
        if abs(shown - coefficients) @ np.append(1, largest) < 0.005:
            break
    terms = (
        f" {'-' if value < 0 else '+'} {abs(value):.{digits}g} × {name}"
        for value, name in zip(shown[1:], names, strict=True)
    )
    return f"logit(p) = {shown[0]:.{digits}g}" + "".join(terms)


def _exp(value: float) -> float:
    return math.exp(value) if value < 709 else math.inf
