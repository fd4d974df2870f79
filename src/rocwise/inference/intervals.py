"""From a standard error or from replicates to an interval or a p-value."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rocwise.i18n import N_, Message
from rocwise.inference.influence import StandardError
from rocwise.inference.references import EFRON_1993
from rocwise.results.arrays import Floats
from rocwise.results.estimate import Alternative, Interval
from rocwise.results.method import Method

# How far an interval reaches below and above its value, at any critical value.
Margins = Callable[[float], tuple[float, float]]


def critical(level: float, df: float = math.inf) -> float:
    """Give the two-sided critical value of the normal distribution, or of Student's t."""
    if math.isinf(df):
        from statistics import NormalDist

        return NormalDist().inv_cdf(0.5 + level / 2)
    from scipy.special import stdtrit

    return float(stdtrit(df, 0.5 + level / 2))


def p_value(
    statistic: float, alternative: Alternative = "two-sided", df: float = math.inf
) -> float:
    """Give the tail probability of a z or t statistic."""
    beyond = {"two-sided": abs(statistic), "greater": statistic, "less": -statistic}[alternative]
    if math.isinf(df):
        tail = math.erfc(beyond / math.sqrt(2)) / 2
    else:
        from scipy.special import stdtr

        tail = float(stdtr(df, -beyond))
    return 2 * tail if alternative == "two-sided" else tail


def inverted(margins: Margins, distance: float, most: float) -> float:
    """Give the critical value at which a limit meets a null ``distance`` below the estimate.

    As a test statistic, it rejects exactly the values that the interval leaves out. It has the
    sign of the distance, and its size is at most that of ``most``.
    """
    if not distance:
        return 0.0
    side, goal = int(distance < 0), abs(distance)
    near, short, far = 0.0, -goal, abs(most)
    over = margins(far)[side] - goal
    for _ in range(100):  # false position, with the Illinois rule
        if abs(over) <= 1e-12 * goal or short * over >= 0:
            break
        z = far - over * (far - near) / (over - short)
        excess = margins(z)[side] - goal
        near, short = (far, over) if excess * over < 0 else (near, short / 2)
        far, over = z, excess
    return math.copysign(far, distance)


def joint_p_value(statistic: float, rank: int, df: float = math.inf) -> float:
    """Give the tail of a Wald statistic on ``rank`` values: chi-squared, or Hotelling's."""
    from scipy.special import chdtrc, fdtrc

    if math.isinf(df):
        return float(chdtrc(rank, statistic))
    return float(fdtrc(rank, df - rank + 1, statistic * (df - rank + 1) / (rank * df)))


def symmetric(
    value: float,
    error: StandardError,
    level: float,
    method: Message,
    bounds: tuple[float, float] = (-math.inf, math.inf),
) -> Interval:
    """Give the value plus and minus its margin, clipped to the bounds."""
    if error.se is None:
        return Interval(cautions=error.cautions)
    margin = critical(level, error.df) * error.se
    low, high = float(max(bounds[0], value - margin)), float(min(bounds[1], value + margin))
    return Interval(low, high, error.se, method, error.cautions)


def inside(value: float, error: StandardError) -> StandardError:
    """Set the standard error of a proportion to zero at 0 and 1, where it is only rounding."""
    return replace(error, se=0.0) if error.se and not 1e-13 < value < 1 - 1e-13 else error


def logit(value: float, error: StandardError, level: float, method: Message) -> Interval:
    """Give the interval that is symmetric in the log-odds of a value strictly within 0 and 1."""
    if error.se is None:
        return Interval(cautions=error.cautions)
    low, high = logit_limits(value, critical(level, error.df) * error.se)
    return Interval(low, high, error.se, method, error.cautions)


def logit_limits(value: float, margin: float) -> tuple[float, float]:
    """Give the limits when a symmetric ``margin`` is carried to the log-odds and back."""
    shrink = math.exp(-margin / (value * (1 - value)))
    return value * shrink / (value * shrink + 1 - value), value / (value + (1 - value) * shrink)


def logarithmic(
    value: float, error: StandardError, level: float, method: Message, most: float = math.inf
) -> Interval:
    """Give the interval that is symmetric in the logarithm of a positive value, up to ``most``."""
    if error.se is None:
        return Interval(cautions=error.cautions)
    margin = critical(level, error.df) * error.se / value
    with np.errstate(over="ignore"):
        low, high = (value * np.exp([-margin, margin])).tolist()
    return Interval(low, float(min(high, most)), error.se, method, error.cautions)


def percentile_limits(replicates: Floats, level: float) -> tuple[Floats, Floats, Message]:
    """Give the percentile limits of replicates along the first axis, and the method's label.

    Efron and Tibshirani (1993), An Introduction to the Bootstrap, chapter 13.
    """
    low, high = np.quantile(replicates, [0.5 - level / 2, 0.5 + level / 2], axis=0)
    method = Method(
        "percentile bootstrap, {n:,} replicates",
        cites=[EFRON_1993],
        prose=N_("a percentile bootstrap of {n:,} replicates"),
        n=len(replicates),
    )
    return low, high, method


def percentile(replicates: Floats, level: float) -> Interval:
    """Give the percentile interval of one statistic."""
    low, high, method = percentile_limits(replicates, level)
    return Interval(float(low), float(high), float(replicates.std(ddof=1)), method)


def scaled(interval: Interval, factor: float, offset: float = 0.0) -> Interval:
    """Give the interval of ``factor * value + offset``."""
    if interval.low is None or interval.high is None:
        return interval
    low, high = sorted(factor * limit + offset for limit in (interval.low, interval.high))
    se = None if interval.se is None else interval.se * abs(factor)
    return replace(interval, low=low, high=high, se=se)
