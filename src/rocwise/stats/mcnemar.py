"""McNemar's test that two rules are right equally often on the same subjects."""

import math
from typing import NamedTuple

import numpy as np

from rocwise.i18n import Message
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array
from rocwise.results.comparison import Comparison
from rocwise.results.estimate import Estimate, Interval
from rocwise.stats import intervals
from rocwise.stats.difference import DIFFERENCE, null_difference
from rocwise.stats.influence import TOO_FEW_CLUSTERS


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

    def z(self, null: float) -> float:
        """Give Tango's score statistic for a true difference; at zero it is McNemar's."""
        b, c = self.first / self.n, self.second / self.n
        linear = (2 - b + c) * null - b - c
        second = (math.sqrt(max(linear**2 + 8 * c * null * (1 - null), 0)) - linear) / 4
        variance = (2 * second + null * (1 - null)) / self.n
        return (b - c - null) / math.sqrt(max(variance, 1e-300))


def pairs(rows: Rows, gain: Array, among: Array) -> Pairs:
    """Count the discordant pairs.

    ``among`` is each row's share in the subjects compared, and ``gain`` the part of it on which
    the first rule alone is right, or minus that for the second. With weights or clusters the
    counts are divided by the design effect of the difference.
    """
    mass = 1 if rows.mass is None else rows.mass
    parts = (np.maximum(gain, 0), np.maximum(-gain, 0), among)
    b, c, n = (float((part * mass).sum()) for part in parts)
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
    alternative: str,
    margin: float | None = None,
) -> Comparison:
    """Test the difference of two paired rates, and give the interval that agrees with the test.

    The statistic is ``(b - c) / sqrt(b + c)``, with no continuity correction. The interval, and
    the test against a ``margin``, are those of Tango (1998), Statistics in Medicine 17, 891-908.
    """
    test = Message("McNemar's test") if margin is None else Message("Tango's score test")
    if found.adjusted:
        test = Message("{method}, effective sample size", method=test)
    statistic = p_value = None
    if found.df > 0:
        statistic = found.z(null_difference(margin, alternative))
        p_value = intervals.p_value(statistic, alternative, found.df)
        interval = _tango(found, first.level)
    else:
        interval = Interval(cautions=(TOO_FEW_CLUSTERS,))
    return Comparison(
        difference=Estimate(DIFFERENCE, found.difference, interval, first.level),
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

    se = math.sqrt(max((found.first + found.second) / found.n - value**2, 0) / found.n)
    return Interval(limit(-1), limit(1), se, Message("Tango's score interval"))
