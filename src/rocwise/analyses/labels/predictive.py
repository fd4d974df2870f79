"""Comparing the predictive values of two tests on the same subjects."""

import math

import numpy as np

from rocwise.analyses.labels.references import LEISENRING_2000
from rocwise.i18n import N_
from rocwise.inference import intervals
from rocwise.inference.difference import DIFFERENCE
from rocwise.inference.influence import TOO_FEW_CLUSTERS
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Bools
from rocwise.results.caution import Caution
from rocwise.results.comparison import Comparison, null_difference
from rocwise.results.estimate import Alternative, Estimate, Interval
from rocwise.results.method import Method

_TEST = Method(
    "Leisenring's score test",
    cites=[LEISENRING_2000],
    prose=N_("Leisenring's generalised score test"),
)
_INVERTED = Method("score interval", prose=N_("our inversion of Leisenring's test"))
_NO_VARIANCE = Caution(
    "same-predictive-values",
    "A predictive value could not be compared, because the two tests never differ in it: both "
    "are always right, always wrong, or positive in the same subjects.",
)


def leisenring(
    rows: Rows,
    has_class: Bools,
    calls: tuple[Bools, Bools],
    estimates: tuple[Estimate, Estimate],
    *,
    n: int,
    alternative: Alternative,
    level: float,
    margin: float | None,
) -> Comparison:
    """Test that the subjects whom each test puts in a class belong to it equally often.

    Leisenring, Alonzo and Pepe (2000), Biometrics 56, 345-351. For the interval, we invert the
    test: the residuals are taken from two values that differ by ``null`` around the pooled one.
    """
    weight = 1 if rows.total_weight is None else rows.total_weight
    sizes = [float((called * weight).sum()) for called in calls]
    first, second = (called / size for called, size in zip(calls, sizes, strict=True))
    values = [estimate.value for estimate in estimates]
    value, pooled = values[0] - values[1], np.average(values, weights=sizes)
    # Each unit's term is ``fixed - null * moving``.
    fixed = rows.per_unit((has_class - pooled) * (first - second))
    moving = rows.per_unit((first * sizes[1] + second * sizes[0]) / sum(sizes))
    df = math.inf if rows.cluster is None else int(np.count_nonzero(moving)) - 1
    statistic = p_value = None
    if df <= 0 or dot(fixed, fixed) < 1e-24:
        interval = Interval(cautions=(TOO_FEW_CLUSTERS if df <= 0 else _NO_VARIANCE,))
    else:
        null = null_difference(margin, alternative)
        terms, z2 = fixed - null * moving, intervals.critical(level, df) ** 2
        statistic = (value - null) / math.sqrt(dot(terms, terms))
        p_value = intervals.p_value(statistic, alternative, df)
        a, b = 1 - z2 * dot(moving, moving), value - z2 * dot(fixed, moving)
        low, high = _limits(a, b, value**2 - z2 * dot(fixed, fixed), value)
        own = fixed - value * moving
        interval = Interval(low, high, math.sqrt(dot(own, own)), _INVERTED)
    return Comparison(
        difference=Estimate(DIFFERENCE, value, interval, level),
        first=estimates[0],
        second=estimates[1],
        n=n,
        statistic=statistic,
        df=df if 0 < df < math.inf else None,
        p_value=p_value,
        test=_TEST,
        paired=True,
        alternative=alternative,
        margin=margin,
        cautions=interval.cautions,
    )


def _limits(a: float, b: float, c: float, value: float) -> tuple[float, float]:
    """Give the roots of ``a x^2 - 2 b x + c`` on each side of ``value``, or else -1 and 1."""
    roots = [float(x.real) for x in np.roots([a, -2 * b, c]) if not x.imag]
    return max([-1.0, *(x for x in roots if x < value)]), min(
        [1.0, *(x for x in roots if x > value)]
    )
