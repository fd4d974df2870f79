"""The interval of the readers' mean, and the tests of differences between means."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rocwise.analyses.readers.accuracy import NAMES, Request
from rocwise.analyses.readers.compute import Panel, Variance, f_test
from rocwise.analyses.readers.references import BANERJEE_1961, HILLIS_2007, OBUCHOWSKI_1995
from rocwise.i18n import Message
from rocwise.inference import intervals
from rocwise.inference.difference import wald_comparison
from rocwise.inference.influence import NO_VARIANCE
from rocwise.results.comparison import Alternative, Comparison, Test, null_difference
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.method import Method

FEW_READERS = 3  # with no more, Hillis's test rejects a true null in up to 8% of studies
FEW_CASES = 20  # with fewer in a class, their covariances are too uncertain to take as known
FEW_READERS_FOR_F = 4

_METHODS = {
    "nothing": Method("Obuchowski-Rockette-Hillis", cites=[OBUCHOWSKI_1995, HILLIS_2007]),
    "readers": Method("Obuchowski-Rockette, readers fixed", cites=[OBUCHOWSKI_1995]),
    "cases": Method("Obuchowski-Rockette, cases fixed", cites=[OBUCHOWSKI_1995]),
}
ORIGINAL = Method("Obuchowski-Rockette", cites=[OBUCHOWSKI_1995])
WIDENED = Method("Obuchowski-Rockette-Banerjee", cites=[OBUCHOWSKI_1995, BANERJEE_1961])


def mean_estimate(panel: Panel, request: Request, otherwise: Estimate | None) -> Estimate:
    """Give the readers' mean. ``otherwise`` has the interval to use if that is 0 or 1."""
    value, level, method = panel.mean, request.level, _METHODS[request.fixed]
    variance = Variance.of([panel], request.fixed)
    error = variance.standard_error
    if not error.se:
        interval = otherwise.interval if otherwise else Interval(se=0.0, cautions=(NO_VARIANCE,))
    elif request.ci == "standard":
        interval = intervals.symmetric(value, error, level, method, (0, 1))
    else:
        limits = intervals.logit_limits(value, variance.margin((1 - level) / 2))
        base = WIDENED if request.fixed == "nothing" else method
        interval = Interval(*limits, error.se, Method("{method}, logit scale", method=base))
    return Estimate(NAMES[request.metric], value, interval, level)


def contrast(
    panels: Sequence[Panel],
    estimates: tuple[Estimate, Estimate],
    request: Request,
    cases: tuple[int, int],
    alternative: Alternative,
    margin: float | None,
) -> Comparison:
    """Test the difference of two estimates, which is the sum of the panels' means.

    ``cases`` counts the positives and the negatives.
    """
    variance, method = Variance.of(panels, request.fixed), _METHODS[request.fixed]
    error, level = variance.standard_error, request.level
    found = wald_comparison(
        *estimates,
        error,
        method,
        n=sum(cases),
        paired=True,
        alternative=alternative,
        level=level,
        margin=margin,
    )
    value, interval = found.difference.value, replace(found.difference.interval, method=method)
    fewest = {"auc": min(cases), "sensitivity": cases[0], "specificity": cases[1]}[request.metric]
    is_few = min(map(len, panels)) <= FEW_READERS or fewest < FEW_CASES
    if error.se and is_few and request.fixed == "nothing" and request.ci == "auto":
        variance = Variance.of(panels, "nothing", fewest - 1 if fewest < FEW_CASES else math.inf)
        reach, distance = (
            variance.margin((1 - level) / 2),
            value - null_difference(margin, alternative),
        )
        interval = Interval(max(value - reach, -1), min(value + reach, 1), error.se, WIDENED)
        if alternative == "two-sided":
            p_value = min(1.0, 2 * variance.tail(abs(distance)))
        else:
            p_value = variance.tail(distance if alternative == "greater" else -distance)
        found = replace(found, test=WIDENED, df=None, p_value=p_value)
    return replace(found, difference=Estimate(found.difference.name, value, interval, level))


def omnibus(panels: Sequence[Panel], request: Request) -> Test:
    """Test that modalities with the same readers are all equal. ``df`` is the denominator's."""
    from scipy.special import chdtrc, fdtrc

    test = Message("{method}, F test", method=_METHODS[request.fixed])
    if (found := f_test(panels, request.fixed)) is None:
        return Test(test=test, cautions=(NO_VARIANCE,))
    (f, df), rank = found, len(panels) - 1
    if request.fixed == "nothing" and request.ci == "auto" and len(panels[0]) <= FEW_READERS_FOR_F:
        df, test = rank * (len(panels[0]) - 1), Message("{method}, F test", method=ORIGINAL)
    if math.isinf(df):
        return Test(test=test, statistic=f, p_value=float(chdtrc(rank, rank * f)))
    return Test(test=test, statistic=f, df=df, p_value=float(fdtrc(rank, df, f)))
