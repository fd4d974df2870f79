"""Testing a difference from its standard error."""

import math

from rocwise.i18n import Message
from rocwise.ranking.source import Sizes
from rocwise.results.caution import Caution
from rocwise.results.comparison import Comparison
from rocwise.results.estimate import Estimate, Interval
from rocwise.stats import intervals
from rocwise.stats.influence import Spread


def unpaired_spread(a: Spread, sizes_a: Sizes, b: Spread, sizes_b: Sizes) -> Spread:
    """Combine the spreads of two separate samples, with Welch's degrees of freedom."""
    if a.se is None or b.se is None:
        return a if a.se is None else b
    variance = a.se**2 + b.se**2
    if not variance:
        return Spread(0.0)
    parts = ((a.se, a.df, sizes_a.n - 1), (b.se, b.df, sizes_b.n - 1))
    df = 1 / sum((se**2 / variance) ** 2 / min(df, rows) for se, df, rows in parts)
    return Spread(math.sqrt(variance), df)


def wald_comparison(
    first: Estimate,
    second: Estimate,
    spread: Spread,
    test: Message,
    *,
    n: int,
    paired: bool,
    alternative: str,
    cautions: tuple[Caution, ...] = (),
) -> Comparison:
    """Refer the difference over its standard error to the normal or the t distribution."""
    difference = first.value - second.value
    statistic = p_value = None
    interval = intervals.symmetric(difference, spread, first.level, test, (-1, 1))
    if spread.se:
        statistic = difference / spread.se
        p_value = intervals.p_value(statistic, alternative, spread.df)
    elif spread.se is not None and paired and abs(difference) < 1e-15:
        statistic, p_value = 0.0, 1.0
        why = Caution(
            "same-ranking", "The two scores place every subject alike, so they cannot differ."
        )
        interval = Interval(0.0, 0.0, 0.0, test, (why,))
    elif spread.se is not None:
        why = Caution(
            "zero-variance", "The difference has zero variance, so the test is undefined."
        )
        interval = Interval(se=0.0, cautions=(why,))
    return Comparison(
        difference=Estimate("difference", difference, interval, first.level),
        first=first,
        second=second,
        n=n,
        statistic=statistic,
        p_value=p_value,
        test=test,
        paired=paired,
        alternative=alternative,
        df=None if math.isinf(spread.df) else spread.df,
        cautions=cautions + interval.cautions,
    )
