"""A fitted logistic model, told marker by marker and as an equation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocwise.i18n import N_
from rocwise.results.arrays import Floats
from rocwise.results.comparison import Test, p_text
from rocwise.results.estimate import Estimate
from rocwise.stats.combination import Regression


@dataclass(frozen=True, slots=True, repr=False)
class Term:
    """One marker in the model. Its odds ratio is per unit, with the other markers held fixed.

    ``p_value`` goes with the intervals. ``test`` asks whether this marker adds to the others, and
    ``gain`` whether the others add to it: whether the combination beats this marker alone.
    """

    name: str
    coefficient: Estimate
    odds_ratio: Estimate
    p_value: float | None
    test: Test
    gain: Test

    def to_dict(self) -> dict[str, Any]:
        """Give the fields as plain values, at full precision."""
        parts = ("coefficient", "odds_ratio", "test", "gain")
        plain = {"name": self.name, "p_value": self.p_value}
        return plain | {part: getattr(self, part).to_dict() for part in parts}

    def __repr__(self) -> str:
        return f"{self.name}: {self.odds_ratio}; {p_text(self.p_value)}"


def term(model: Regression, place: int, name: str, contrast: Floats, level: float) -> Term:
    """Describe the marker at a place in the design; ``contrast`` gives its own units back."""
    value = float(contrast @ model.fit.coefficients)
    interval, p_value = model.interval(contrast, level)
    ratio = interval
    if interval.low is not None and interval.high is not None:
        ratio = replace(interval, low=_exp(interval.low), high=_exp(interval.high), se=None)
    others = [other for other in range(1, len(contrast)) if other != place]
    test = model.test([place])
    return Term(
        name,
        Estimate(N_("Coefficient"), value, interval, level),
        Estimate(N_("Odds ratio"), _exp(value), ratio, level),
        p_value,
        test,
        model.test(others) if others else Test(test=test.test),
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
