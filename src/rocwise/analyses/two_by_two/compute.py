"""The intervals of a yes/no test, and the mid-p version of McNemar's test."""

from functools import partial

from rocwise.inference import intervals
from rocwise.points.rate_intervals import NAMED, fixed_interval
from rocwise.points.rates import rate
from rocwise.points.two_by_two import Table
from rocwise.results.estimate import Interval

# The places, among tp, fp, tn and fn, of the two cells that a likelihood ratio compares.
_COMPARED = {"lr_positive": [0, 1], "lr_negative": [3, 2]}


def interval(
    table: Table, level: float, exact: bool, prevalence: float | None, name: str
) -> Interval:
    """Give a rate's interval. A likelihood ratio needs no 0.5 for an empty cell in the other row.

    Simel, Samsa and Matchar (1991), Journal of Clinical Epidemiology 44, 763-770.
    """
    if name in _COMPARED and not table.cells.all() and table.cells[_COMPARED[name]].all():
        error = table.standard_error(table.gradient(partial(rate, name)))
        if error.se and error.se > 1e-12:
            return intervals.logarithmic(float(rate(name, *table.cells)), error, level, NAMED[name])
    return fixed_interval(table, name, level, exact, prevalence=prevalence)


def mid_p(first: float, second: float) -> float:
    """Give McNemar's two-sided p-value with half the probability of the observed discordant pairs.

    Fagerland, Lydersen and Laake (2013), BMC Medical Research Methodology 13, 91.

    >>> round(mid_p(0, 6), 6)  # twice a half of 1 / 64
    0.015625
    """
    from scipy.special import betainc

    fewer, more = sorted([first, second])
    if fewer == more:
        return 1.0
    below = betainc(more + 1, fewer, 0.5) if fewer else 0.0
    return float(betainc(more, fewer + 1, 0.5) + below)
