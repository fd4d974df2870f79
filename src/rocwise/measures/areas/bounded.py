"""Intervals for a statistic that lies between 0 and 1."""

import math
from dataclasses import replace
from functools import partial

from rocwise.i18n import N_
from rocwise.inference import intervals
from rocwise.inference.bootstrap import Bootstrap, resample
from rocwise.inference.influence import StandardError, too_few
from rocwise.inference.proportion import proportion, wilson
from rocwise.inference.statistic import Statistic
from rocwise.measures.areas.average_precision import PrArea
from rocwise.measures.areas.partial_auc import PartialAuc
from rocwise.measures.areas.references import BOYD_2013
from rocwise.ranking.source import Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.results.caution import Caution
from rocwise.results.estimate import Interval
from rocwise.results.method import Method

INFLUENCE_ON_LOGIT = Method(
    "influence function, logit scale", prose=N_("the influence function on the logit scale")
)
WITH_TAIL = Method(
    "influence function, logit scale, allowing for the tail",
    prose=N_("the influence function on the logit scale, widened for the few subjects in the tail"),
)


def analytic(value: float, error: StandardError, subjects: float, level: float) -> Interval:
    """Give the logit interval or, with no variance to go by, Wilson's for so many subjects."""
    if intervals.inside(value, error).se != 0:
        return intervals.logit(value, error, level, INFLUENCE_ON_LOGIT)
    why = Caution(
        "zero-variance",
        "The estimated variance is zero, so the interval rests on the class sizes alone.",
    )
    return replace(proportion(value, subjects, level), se=0.0, cautions=(why,))


def binomial(value: float, error: StandardError, positives: float, level: float) -> Interval:
    """Give the logit interval of a precision-recall area as of a proportion of the positives.

    Boyd, Eng and Page (2013), Machine Learning and Knowledge Discovery in Databases, 451-466.
    """
    if not intervals.inside(value, error).se:
        return analytic(value, error, positives, level)
    method = Method(
        "Boyd's logit interval", cites=[BOYD_2013], prose=N_("Boyd, Eng and Page's logit method")
    )
    of_binomial = replace(error, se=math.sqrt(value * (1 - value) / positives))
    return replace(intervals.logit(value, of_binomial, level, method), se=error.se)


def of_errors(value: float, error: StandardError, sizes: Sizes, level: float) -> Interval:
    """Give the logit interval of an error rate of both classes, extended towards 0.5 to Wilson's.

    A sample with few errors shows too little variance. Wilson's limit is for twice the smaller
    class, whose variance is the least that the rate can have when the classes are of one size.
    """
    interval = analytic(value, error, sizes.smaller, level)
    if not interval.se or interval.low is None or interval.high is None:
        return interval
    subjects = 2 * sizes.smaller
    low, high = map(float, wilson(value, subjects, intervals.critical(level)))
    if value < 0.5:
        return replace(interval, high=max(high, interval.high), method=WITH_TAIL)
    return replace(interval, low=min(low, interval.low), method=WITH_TAIL)


def of_tail(
    source: Source,
    area: PartialAuc | PrArea,
    value: float,
    error: StandardError,
    sizes: Sizes,
    level: float,
) -> Interval:
    """Give the interval of an area that rests on the few most extreme subjects of a class.

    A sample that happens to lack them has a high area and a small variance. So the loss from one
    more negative on top, and one more positive at the bottom, joins the lower margin in
    quadrature. It fades as ``1 / n``.
    """
    m, n, negatives = sizes.effective_positive, sizes.effective_negative, 1.0
    if isinstance(area, PartialAuc):
        # The variance is estimated from the subjects in the range alone.
        tail = m * (1 - area.low) if area.by_sensitivity else n * area.high
        error = replace(error, df=min(error.df, 2 + tail))
    elif area.prevalence is not None:
        # Each negative stands for many, and a top grade in which none was seen may be expected
        # to hold three (Hanley and Lippman-Hand 1983, JAMA 249, 1743-1745).
        stands_for = m / n * (1 / area.prevalence - 1)
        negatives = max(1.0, min(stands_for, -math.log(1 - level)))
    interval = analytic(value, error, sizes.smaller, level)
    if interval.low is None:
        return interval
    margin = value - interval.low
    loss = value - sum(source.map(partial(_with_unseen, area, 1 / m, negatives / n)))
    if interval.se:
        interval = replace(interval, method=WITH_TAIL)
    margin = math.hypot(margin, loss)
    if isinstance(area, PartialAuc):
        # The range may lack a whole subgroup, such as cases that do not show the marker. Agresti
        # and Coull (1998), The American Statistician 52, 119-126, add as many to a proportion.
        unseen = intervals.critical(level) ** 2 / 2
        added = (unseen / m, 0.0) if area.by_sensitivity else (0.0, unseen / n)
        margin = max(margin, value - sum(source.map(partial(_with_unseen, area, *added))))
    return replace(interval, low=max(0.0, value - margin))


def _with_unseen(area: Statistic, of_positives: float, of_negatives: float, block: Tally) -> float:
    added, positives = block.negatives * of_negatives, block.positives * (1 + of_positives)
    return area.part(Tally(block.tp, block.fp + added, positives, block.negatives + added))


def resampled(source: Source, statistic: Statistic, bootstrap: Bootstrap, level: float) -> Interval:
    """Give the percentile interval."""
    if undefined := too_few(source.sizes):
        return Interval(cautions=undefined.cautions)
    values = resample([source], statistic.part, bootstrap, stratified=statistic.stratified)
    interval = intervals.percentile(values.clip(0, 1), level)
    if values.max() - values.min() > 1e-12:
        return interval
    why = Caution(
        "zero-variance",
        "Every replicate gave the same value, so the bootstrap shows no uncertainty. "
        "The default interval does.",
    )
    return replace(interval, cautions=(why,))
