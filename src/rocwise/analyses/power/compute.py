"""Power and sample size for a normal test of AUCs.

Variances are those of a study with one positive and ``ratio`` negatives; with ``n`` positives
they are ``n`` times smaller.
"""

import math
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

Variance = Literal["delong", "obuchowski"]
_NORMAL = NormalDist()


class Design(NamedTuple):
    """An effect to detect, and its variance under the null hypothesis and in truth."""

    effect: float
    null_variance: float
    variance: float

    def size(self, tail: float, power: float) -> float:
        """Give the positives needed, where ``tail`` is the test's level on one side."""
        needed = _NORMAL.inv_cdf(power) * math.sqrt(self.variance) + self._critical_value(tail)
        return (max(0, needed) / self.effect) ** 2

    def power(self, n: float, tail: float) -> float:
        return _NORMAL.cdf(
            (self._scaled_effect(n) - self._critical_value(tail)) / math.sqrt(self.variance)
        )

    def tail(self, n: float, power: float) -> float:
        critical_value = self._scaled_effect(n) - _NORMAL.inv_cdf(power) * math.sqrt(self.variance)
        return _NORMAL.cdf(-critical_value / math.sqrt(self.null_variance))

    def size_for_width(self, tail: float, width: float) -> float:
        """Give the positives at which a symmetric interval has this full width."""
        return (2 * _NORMAL.inv_cdf(tail) / width) ** 2 * self.variance

    def _scaled_effect(self, n: float) -> float:
        return abs(self.effect) * math.sqrt(n)

    def _critical_value(self, tail: float) -> float:
        return -_NORMAL.inv_cdf(tail) * math.sqrt(self.null_variance)


def delong_covariance(first: float, second: float, correlation: float, ratio: float) -> float:
    """Give DeLong's covariance of two AUCs, for normal scores of equal variance.

    Two placements of a subject have the covariance of two normal tails with half the scores'
    correlation, which is the integral of the bivariate density over that correlation: Plackett
    (1954), Biometrika 41, 351-360.
    """
    one, other = _NORMAL.inv_cdf(first), _NORMAL.inv_cdf(second)
    nodes, weights = np.polynomial.legendre.leggauss(16)
    r = (nodes + 1) * correlation / 4
    density = np.exp((r * one * other - (one**2 + other**2) / 2) / (1 - r * r)) / np.sqrt(1 - r * r)
    return float((weights * density).sum()) * correlation / (8 * math.pi) * (1 + 1 / ratio)


def obuchowski_variance(auc: float, ratio: float, rounded: bool = True) -> float:
    """Give the variance of one AUC, which is conservative enough for ratings.

    Obuchowski, Lieber and Wians (2004), Clinical Chemistry 50, 1118-1125. The constants are
    ``rounded`` as there, so that sizes agree with published ones.
    """
    root, factor = (1.414, 0.0099) if rounded else (math.sqrt(2), 1 / (32 * math.pi))
    a = root * _NORMAL.inv_cdf(auc)
    return factor * math.exp(-a * a / 2) * (5 * a * a + 8 + (a * a + 8) / ratio)


def obuchowski_covariance(first: float, second: float, correlation: float, ratio: float) -> float:
    """Give the covariance of two binormal AUCs, with equal variances and correlations.

    Obuchowski and McClish (1997), Statistics in Medicine 16, 1529-1542.
    """
    one, other = _NORMAL.inv_cdf(first), _NORMAL.inv_cdf(second)
    per_class = correlation / 2 + correlation**2 * one * other / 8
    return _NORMAL.pdf(one) * _NORMAL.pdf(other) * per_class * (1 + 1 / ratio)


def one_auc(auc: float, null: float, ratio: float, method: Variance) -> Design:
    """Give the design that tests an AUC against a fixed value."""
    if method == "obuchowski":
        return Design(auc - null, *(obuchowski_variance(area, ratio) for area in (null, auc)))
    return Design(auc - null, *(delong_covariance(area, area, 1, ratio) for area in (null, auc)))


def two_aucs(
    first: float, second: float, correlation: float, ratio: float, method: Variance
) -> Design:
    """Give the design that tests two AUCs against each other."""
    if method == "obuchowski":
        one, other = (obuchowski_variance(area, ratio, False) for area in (first, second))
        covariance = obuchowski_covariance(first, second, correlation, ratio)
    else:
        one, other = (delong_covariance(area, area, 1, ratio) for area in (first, second))
        covariance = delong_covariance(first, second, correlation, ratio)
    return of_difference(first - second, one, other, one + other - 2 * covariance, method)


def of_difference(
    effect: float, one: float, other: float, variance: float, method: Variance
) -> Design:
    """Give the design for a difference with this ``variance``, from those of its two AUCs.

    DeLong's test has the same variance under the null. Obuchowski's null gives both AUCs the
    variance of the first.
    """
    return Design(effect, variance + (one - other if method == "obuchowski" else 0), variance)
