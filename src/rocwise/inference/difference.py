"""Testing differences from their standard errors."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from rocwise.i18n import N_, Message
from rocwise.inference import intervals
from rocwise.inference.influence import StandardError
from rocwise.inference.references import ZOU_2008
from rocwise.ranking.source import Sizes
from rocwise.results.caution import Caution
from rocwise.results.comparison import Comparison, Test, null_difference
from rocwise.results.estimate import Alternative, Estimate, Interval
from rocwise.results.method import Method

DIFFERENCE = N_("difference")
_CLOSE_ENOUGH = 1.2  # in simulations, the symmetric interval covered when this near the other
_CERTAIN = 40.0  # a statistic beyond which the p-value is zero to double precision


def unpaired_standard_error(
    a: StandardError, sizes_a: Sizes, b: StandardError, sizes_b: Sizes
) -> StandardError:
    """Combine the standard errors of two separate samples.

    The degrees of freedom are those of Welch (1947), Biometrika 34, 28-35.
    """
    if a.se is None or b.se is None:
        return a if a.se is None else b
    variance = a.se**2 + b.se**2
    if not variance:
        return StandardError(0.0)
    parts = ((a.se, a.df, sizes_a.n - 1), (b.se, b.df, sizes_b.n - 1))
    df = 1 / sum((se**2 / variance) ** 2 / min(df, rows) for se, df, rows in parts)
    return StandardError(math.sqrt(variance), df)


def widened(
    first: intervals.Margins,
    second: intervals.Margins,
    se: float,
    apart: float,
    one_limit: bool = False,
) -> intervals.Margins | None:
    """Give the margins of a difference, or ``None`` where the symmetric interval will do.

    The choice is made at 95% whatever the level, so that one test agrees with every interval.
    A claim of non-inferiority rests on ``one_limit``, with no caution of the other to make up for
    it. Pairing then shrinks only the symmetric part, and not what allows for unseen subjects.
    """
    z = intervals.critical(0.95)
    if one_limit and 0 < se < apart:
        unpaired = max(joint_margins(first, second, apart, apart, z))
        apart = se / math.sqrt(1 - z * z * (apart**2 - se**2) / unpaired**2)
    margins = partial(joint_margins, first, second, se, apart)
    return margins if max(margins(z)) > _CLOSE_ENOUGH * z * se else None


def joint_margins(
    first: intervals.Margins, second: intervals.Margins, se: float, apart: float, z: float
) -> tuple[float, float]:
    """Give the margins of a difference from those of its two terms, or ``z * se`` if that is more.

    They add in quadrature, as in Zou and Donner (2008), Statistics in Medicine 27, 1693-1702.
    Pairing shrinks them as it shrinks the standard error from ``apart``, what it would be without
    pairing. Their own term for the correlation leaves similar scores an interval far too wide.
    """
    (first_below, first_above), (second_below, second_above) = first(z), second(z)
    shrink = se / apart if apart else 1.0
    below, above = math.hypot(first_below, second_above), math.hypot(first_above, second_below)
    return max(shrink * below, z * se), max(shrink * above, z * se)


def wald_comparison(
    first: Estimate,
    second: Estimate,
    error: StandardError,
    test: Message,
    *,
    n: int,
    paired: bool,
    alternative: Alternative,
    level: float,
    margin: float | None = None,
    reach: float = 1.0,
    margins: intervals.Margins | None = None,
    identical: bool = False,
) -> Comparison:
    """Refer the difference over its standard error to the normal or the t distribution.

    ``reach`` is the largest difference that the metric allows. ``margins`` widen the interval,
    and the test follows it. Scores that are ``identical`` in rank are non-inferior by any margin.
    """
    difference = first.value - second.value
    statistic = p_value = None
    method = Message("Wald")
    interval = intervals.symmetric(difference, error, level, method, (-reach, reach))
    distance = difference - null_difference(margin, alternative)
    if identical and margin is not None:
        p_value, interval = 0.0, Interval(0.0, 0.0, 0.0, method, (_same_ranking(),))
    elif margins and error.se is not None:
        below, above = margins(intervals.critical(level, error.df))
        low, high = max(-reach, difference - below), min(reach, difference + above)
        interval = Interval(low, high, error.se, Message("combined from both intervals"))
        test = Method(
            "{test}, widened",
            cites=[ZOU_2008],
            prose=N_(
                "{test}, with the interval widened by combining the confidence limits of both "
                "estimates and the p value derived from that interval"
            ),
            test=test,
        )
        statistic = intervals.inverted(
            margins, distance, distance / error.se if error.se else _CERTAIN
        )
        p_value = intervals.p_value(statistic, alternative, error.df)
    elif error.se:
        statistic = distance / error.se
        p_value = intervals.p_value(statistic, alternative, error.df)
    elif error.se is not None and paired and margin is None and abs(difference) < 1e-15:
        statistic, p_value = 0.0, 1.0
        interval = Interval(0.0, 0.0, 0.0, method, (_same_ranking(),))
    elif error.se is not None:
        interval = Interval(se=0.0, cautions=(_zero_variance(),))
    return Comparison(
        difference=Estimate(DIFFERENCE, difference, interval, level),
        first=first,
        second=second,
        n=n,
        statistic=statistic,
        p_value=p_value,
        test=test,
        paired=paired,
        alternative=alternative,
        margin=margin,
        df=None if math.isinf(error.df) else error.df,
        cautions=interval.cautions,
    )


def _same_ranking() -> Caution:
    return Caution(
        "same-ranking", "The two scores place every subject alike, so they cannot differ."
    )


def _zero_variance() -> Caution:
    return Caution("zero-variance", "The difference has zero variance, so the test is undefined.")


def omnibus(
    values: Sequence[float], errors: Mapping[tuple[int, int], StandardError], most_df: float
) -> Test:
    """Test that all the values are equal, given the standard error of each difference ``i < j``.

    The variances of the differences fix their covariances. The Wald statistic (DeLong et al.
    1988) is referred to Hotelling's distribution with their degrees of freedom: for three
    or more values at most ``most_df``, since chi-squared rejects too often when one class is
    small. Scores that duplicate others add no degree of freedom.
    """
    name = Method("Wald test that all are equal", prose=N_("Hotelling's test of equality"))
    variances = np.zeros((len(values), len(values)))
    for (i, j), error in errors.items():
        if error.se is None:
            return Test(test=name, cautions=error.cautions)
        variances[i, j] = variances[j, i] = error.se**2
    sizes, axes = np.linalg.eigh((variances[0, 1:] + variances[1:, :1] - variances[1:, 1:]) / 2)
    along, varies = np.subtract(values[1:], values[0]) @ axes, sizes > 1e-10 * sizes[-1]
    rank, df = int(varies.sum()), min(error.df for error in errors.values())
    if rank > 1:
        df = min(df, most_df)
    if np.abs(along[~varies]).max(initial=0) > 1e-9 or rank > df:
        return Test(test=name, cautions=(_zero_variance(),))
    statistic = float((along[varies] ** 2 / sizes[varies]).sum())
    p_value = intervals.joint_p_value(statistic, rank, df) if rank else 1.0
    return Test(statistic=statistic, df=rank, p_value=p_value, test=name)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjust p-values by Holm's step-down method. An undefined test still counts as one.

    Holm (1979), Scandinavian Journal of Statistics 6, 65-70.

    >>> holm([0.01, 0.04, 0.03, None])
    [0.04, 0.09, 0.09, None]
    """
    adjusted, least = list(p_values), 0.0
    for step, (p, place) in enumerate(
        sorted((p, i) for i, p in enumerate(p_values) if p is not None)
    ):
        adjusted[place] = least = min(1.0, max(least, p * (len(p_values) - step)))
    return adjusted


def holm_levels(tests: Sequence[Comparison]) -> list[float]:
    """Give the confidence level of the step of Holm's method at which each test is decided.

    An interval of that level leaves out the null exactly when the adjusted test rejects it.
    """
    levels, left = [0.0] * len(tests), len(tests)
    p_values = [math.inf if test.p_value is None else test.p_value for test in tests]
    for place in np.argsort(p_values):
        levels[place] = 1 - (1 - tests[place].difference.level) / left
        left -= p_values[place] * left < tests[place].alpha
    return levels
