"""McNemar's test that two rules are right equally often on the same subjects.

McNemar (1947), Psychometrika 12, 153-157.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rocwise.i18n import Message
from rocwise.inference import intervals
from rocwise.inference.difference import DIFFERENCE
from rocwise.inference.influence import TOO_FEW_CLUSTERS
from rocwise.inference.proportion import at_effective_size
from rocwise.inference.references import FAY_2021, MCNEMAR_1947
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array
from rocwise.results.comparison import Comparison, null_difference
from rocwise.results.estimate import Alternative, Estimate, Interval
from rocwise.results.method import Method

MOST_FOR_EXACT = 25  # discordant pairs


class Pairs(NamedTuple):
    """Of ``n`` subjects, those on whom only the ``first`` rule is right, and only the ``second``.

    With weights or clusters they are effective numbers, and ``adjusted`` says so.
    """

    first: float
    second: float
    n: float
    df: float = math.inf
    adjusted: bool = False

    @property
    def difference(self) -> float:
        return (self.first - self.second) / self.n

    @property
    def se(self) -> float:
        return math.sqrt(max((self.first + self.second) / self.n - self.difference**2, 0) / self.n)

    def z(self, null: float) -> float:
        """Give Tango's score statistic for a true difference; at zero it is McNemar's."""
        b, c = self.first / self.n, self.second / self.n
        linear = (2 - b + c) * null - b - c
        second = (math.sqrt(max(linear**2 + 8 * c * null * (1 - null), 0)) - linear) / 4
        variance = (2 * second + null * (1 - null)) / self.n
        return (b - c - null) / math.sqrt(max(variance, 1e-300))


def pairs(rows: Rows, gain: Array, among: Array) -> Pairs:
    """Count the discordant pairs.

    ``among`` is how far each row belongs to those compared, and ``gain`` the part of it on which
    the first rule alone is right, or minus that for the second. With weights or clusters the
    counts are divided by the design effect of the difference.
    """
    weight = 1 if rows.total_weight is None else rows.total_weight
    parts = (np.maximum(gain, 0), np.maximum(-gain, 0), among)
    b, c, n = (float((part * weight).sum()) for part in parts)
    if rows.independent and not rows.weighted:
        return Pairs(b, c, n)
    members = rows.per_unit(among / n)
    units = round(1 / dot(members, members), 9)
    terms = rows.unit_influence((gain - among * (b - c) / n) / n)
    variance, df = dot(terms, terms), math.inf
    if rows.cluster is not None:
        df = units - 1
        variance *= units / df if df > 0 else 0
    per_subject = (b + c) / n - ((b - c) / n) ** 2
    if rows.cluster is None or min(variance, per_subject) < 1e-24:
        # Half a typical unit on each side keeps the ratio sound when few are discordant.
        per_subject, variance = per_subject + 1 / units, variance + 1 / units**2
    size = per_subject / variance
    return Pairs(b / n * size, c / n * size, size, df, adjusted=True)


def mcnemar(
    found: Pairs,
    first: Estimate,
    second: Estimate,
    *,
    n: int,
    alternative: Alternative,
    level: float,
    margin: float | None = None,
    exact: bool = False,
) -> Comparison:
    """Test the difference of two paired rates, and give the interval that agrees with the test.

    If asked, or with few discordant pairs, it is exact with the statistic ``b``. Otherwise that is
    ``(b - c) / sqrt(b + c)``, with no continuity correction; the interval, and the test against a
    ``margin``, are then those of Tango (1998), Statistics in Medicine 17, 891-908.
    """
    null, statistic, p_value = null_difference(margin, alternative), None, None
    test = (
        Method("McNemar's test", cites=[MCNEMAR_1947])
        if margin is None
        else Message("Tango's score test")
    )
    if found.df <= 0:
        interval = Interval(cautions=(TOO_FEW_CLUSTERS,))
    elif math.isinf(found.df) and (exact or round(found.first + found.second) <= MOST_FOR_EXACT):
        test = (
            Method("McNemar's exact test", cites=[MCNEMAR_1947])
            if margin is None
            else Method("Fay's melded test", cites=[FAY_2021])
        )
        statistic, (p_value, interval) = found.first, _exact(found, null, alternative, level)
    else:
        statistic, interval = found.z(null), _tango(found, level)
        p_value = intervals.p_value(statistic, alternative, found.df)
    if found.adjusted:
        test = at_effective_size(test)
    return Comparison(
        difference=Estimate(DIFFERENCE, found.difference, interval, level),
        first=first,
        second=second,
        n=n,
        statistic=statistic,
        df=found.df if 0 < found.df < math.inf else None,
        p_value=p_value,
        test=test,
        paired=True,
        alternative=alternative,
        margin=margin,
        cautions=interval.cautions,
    )


def _tango(found: Pairs, level: float) -> Interval:
    from scipy.optimize import brentq

    z, value = intervals.critical(level, found.df), found.difference

    def limit(end: int) -> float:
        def excess(null: float) -> float:
            return -end * found.z(null) - z

        return brentq(excess, value, end, xtol=1e-14) if excess(end) > 0 else float(end)

    return Interval(limit(-1), limit(1), found.se, Message("Tango's score interval"))


def _exact(
    found: Pairs, null: float, alternative: Alternative, level: float
) -> tuple[float, Interval]:
    """Give the melded p-value and interval, which at zero are those of the exact binomial test.

    Fay and Lumbard (2021), Statistics in Medicine 40, 1147-1159.
    """
    from scipy.optimize import brentq

    def lower_limit(tail: Callable[[float], float]) -> float:
        def excess(difference: float) -> float:
            return tail(difference) - (1 - level) / 2

        # The tail at zero is exact, so it decides the side on which the limit lies.
        end = -1.0 if excess(0) >= 0 else 1.0
        return brentq(excess, end, 0, xtol=1e-14) if excess(end) * end > 0 else end

    greater = _melded_tail(found.first, found.second, found.n)
    less = _melded_tail(found.second, found.first, found.n)
    sides = {"greater": greater(null), "less": less(-null)}
    p_value = float(min(1.0, sides.get(alternative, 2 * min(sides.values()))))
    method = Method("Fay's melded interval", cites=[FAY_2021])
    return p_value, Interval(lower_limit(greater), -lower_limit(less), found.se, method)


def _melded_tail(b: float, c: float, n: float) -> Callable[[float], float]:
    """Give the p-value against a difference of at most ``null``, as a function of that.

    The difference is ``T (2 B - 1)``, where ``T`` is the proportion of discordant pairs and ``B``
    that of them in favour of the first rule. Each gets the beta distribution of its less favourable
    Clopper-Pearson limit, and ``T`` is integrated out over its quantiles.
    """
    from scipy.special import betainc, betaincinv, roots_legendre

    discordant, concordant = b + c, max(n - b - c, 1e-12)
    if not b:
        return lambda null: float(betainc(concordant, c + 1, min(1 + null, 1)))
    nodes, weights = roots_legendre(200)
    fewer = betaincinv(discordant, concordant + 1, (nodes + 1) / 2).clip(1e-300)
    more = betaincinv(discordant + 1, concordant, (nodes + 1) / 2)

    def tail(null: float) -> float:
        favourable = (1 + null / (more if null < 0 else fewer)) / 2
        return dot(weights, betainc(b, c + 1, favourable.clip(0, 1))) / 2

    return tail
