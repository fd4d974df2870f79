"""Intervals for a proportion of ``n`` subjects, where ``n`` may be an effective size."""

import math
from typing import Any

import numpy as np

from rocwise.i18n import N_, Message
from rocwise.inference.intervals import critical
from rocwise.inference.references import CLOPPER_1934, WILSON_1927
from rocwise.results.arrays import Floats
from rocwise.results.estimate import Interval
from rocwise.results.method import Method

_WILSON = Method("Wilson", cites=[WILSON_1927], prose=N_("Wilson's score method"))
_EXACT = Method(
    "Clopper-Pearson", cites=[CLOPPER_1934], prose=N_("the exact method of Clopper and Pearson")
)


def wilson(p: Any, n: Any, z: Any) -> tuple[Any, Any]:
    """Give the proportions from which ``p`` lies ``z`` of their own standard errors away.

    Wilson (1927), Journal of the American Statistical Association 22, 209-212.

    >>> np.round(wilson(26 / 41, 41, 1.959964), 4).tolist()
    [0.4812, 0.7641]
    """
    pull = z * z / (2 * n)
    root = np.sqrt(pull * (2 * p * (1 - p) + pull))
    # In this form the limits are exactly 0 and 1 where ``p`` is.
    return p * p / (p + pull + root), 1 - (1 - p) ** 2 / (1 - p + pull + root)


def proportion_limits(p: Floats, variance: Floats, n: Any, z: float) -> tuple[Floats, Floats]:
    """Give Wilson's limits at the sample size that would have this variance, or at ``n`` if 0."""
    binomial = p * (1 - p)
    with np.errstate(divide="ignore", invalid="ignore"):
        n = np.where((binomial < 1e-15) | (variance == 0), n, binomial / variance)
        return wilson(p.clip(0, 1), n, z)


def jeffreys(p: Any, n: Any, z: float) -> tuple[Any, Any]:
    """Give the quantiles of Jeffreys's posterior that leave the tails of a normal ``z``.

    Far out in the tails, as in a simultaneous band, they hold where Wilson's limits do not.
    See Brown, Cai and DasGupta (2001), Statistical Science 16, 101-133.
    """
    from scipy.special import betaincinv, ndtr

    low, rest = (
        np.minimum(betaincinv(q * n + 0.5, (1 - q) * n + 0.5, ndtr(-z)), q) for q in (p, 1 - p)
    )
    return low, 1 - rest


def clopper_pearson(p: float, n: float, level: float) -> tuple[float, float]:
    """Give the proportions at which the binomial tail beyond ``p`` is half of ``1 - level``.

    Clopper and Pearson (1934), Biometrika 26, 404-413.
    """
    from scipy.special import betaincinv

    hits, misses, tail = p * n, (1 - p) * n, (1 - level) / 2
    low = betaincinv(hits, misses + 1, tail) if hits else 0.0
    return low, betaincinv(hits + 1, misses, 1 - tail) if misses else 1.0


def proportion(p: float, n: float, level: float, exact: bool = False) -> Interval:
    """Give Wilson's interval or, if ``exact``, Clopper and Pearson's."""
    low, high = clopper_pearson(p, n, level) if exact else wilson(p, n, critical(level))
    method = _EXACT if exact else _WILSON
    return Interval(float(low), float(high), math.sqrt(p * (1 - p) / n), method)


def at_effective_size(method: Message | None) -> Method:
    """Name a method for counts that was applied to weighted or clustered rows."""
    prose = N_("the {method} method at the effective sample size")
    return Method("{method}, effective sample size", prose=prose, method=method)
