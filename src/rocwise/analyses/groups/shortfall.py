"""Testing that a metric is worse in some rows than in a reference: for slices and for periods."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from rocwise.analyses.groups.groupby import rows_of, some_rows
from rocwise.analyses.groups.grouped import why_undefined
from rocwise.analyses.groups.metric import Metric
from rocwise.curve import Curve
from rocwise.errors import UndefinedError
from rocwise.i18n import Message
from rocwise.inference import intervals
from rocwise.ranking.arrays import ArraySource
from rocwise.results.arrays import Ints
from rocwise.results.estimate import Estimate


class Judged(NamedTuple):
    """The metric in some rows, or the ``reason`` why they have none."""

    n: int
    n_positive: float
    estimate: Estimate | None = None
    reason: Message | None = None
    information: float = 0.0
    df: float = math.inf


def judge(curve: Curve, metric: Metric, level: float, members: Ints | None = None) -> Judged:
    """Estimate the metric in some of a curve's rows, or in all, and let go of those rows."""
    if members is not None and not len(members):
        return Judged(0, 0, reason=Message("no complete rows"))
    if members is not None:
        rows = some_rows(rows_of(curve), members)
        sizes = rows.sizes
        if not metric.is_possible(sizes.n_positive, sizes.n_negative):
            reason = why_undefined(sizes.n_positive, sizes.n_negative)
            return Judged(sizes.n, sizes.n_positive, reason=reason)
        curve = Curve(ArraySource(rows, curve.lower), curve.reading, curve.frame_kind)
    try:
        found = metric.of(curve, level)
    except UndefinedError:
        if members is None:
            raise
        return Judged(curve.n, curve.n_positive, reason=why_undefined(1, 1))
    found = Estimate(found.name, found.value, found.interval, level)
    df = curve.source.sizes.df
    return Judged(curve.n, curve.n_positive, found, None, metric.information(curve), df)


@dataclass(frozen=True)
class Shortfall:
    """A one-sided test that rows do worse than the ``reference`` by more than ``tolerance``.

    The reference is other rows or, if ``nested``, includes those that are tested.
    """

    reference: Judged
    sign: int
    tolerance: float
    nested: bool

    def statistic(self, part: Judged) -> float | None:
        """Give the shortfall in standard errors, or ``None`` if either side has no interval.

        A small part that happens to score low may show little variance too. So its variance is
        never taken as less than the reference's would be at that size.
        """
        reference = self.reference
        own, other = _error(part, self.sign), _error(reference, -self.sign)
        if own is None or other is None or part.estimate is None or reference.estimate is None:
            return None
        proportion = part.information / reference.information
        variance = max(own**2, (reference.estimate.se or other) ** 2 / proportion)
        if math.isfinite(reference.df):  # a slice may touch most clusters, yet hold few rows
            proportion = min(proportion, part.n / reference.n)
        variance = variance * (1 - proportion) if self.nested else variance + other**2
        if variance <= 0:
            return None
        loss = self.sign * (reference.estimate.value - part.estimate.value)
        return (loss - self.tolerance) / math.sqrt(variance)

    def p_value(self, part: Judged) -> float | None:
        if (statistic := self.statistic(part)) is None:
            return None
        return intervals.p_value(statistic, "greater", min(part.df, self.reference.df))


def _error(part: Judged, towards: int) -> float | None:
    """Give the standard error, or the larger one that the limit above (1) or below (-1) implies."""
    found = part.estimate
    if found is None or found.low is None or found.high is None:
        return None
    margin = found.high - found.value if towards > 0 else found.value - found.low
    return max(found.se or 0, margin / intervals.critical(found.level, part.df))
