"""Intervals for a statistic that lies between 0 and 1."""

import math
from dataclasses import replace
from functools import partial

from rocwise.i18n import Message
from rocwise.ranking.source import Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.results.caution import Caution
from rocwise.results.estimate import Interval
from rocwise.stats import intervals
from rocwise.stats.bootstrap import Bootstrap, resample
from rocwise.stats.influence import Spread, too_few
from rocwise.stats.proportion import proportion
from rocwise.stats.statistic import Statistic


def analytic(value: float, spread: Spread, subjects: float, level: float) -> Interval:
    """Give the logit interval or, with no variance to go by, Wilson's for so many subjects."""
    if intervals.inside(value, spread).se != 0:
        return intervals.logit(value, spread, level, Message("influence function, logit scale"))
    why = Caution(
        "zero-variance",
        "The estimated variance is zero, so the interval rests on the class sizes alone.",
    )
    return replace(proportion(value, subjects, level), se=0.0, cautions=(why,))


def allow_for_unseen(interval: Interval, source: Source, area: Statistic, value: float) -> Interval:
    """Lower the limit of an area that rests on the few negatives with the highest scores.

    A sample that happens to lack them has a high area and a small variance. So the loss from one
    more negative on top, and one more positive at the bottom, joins the lower margin in
    quadrature. It fades as ``1 / n``.
    """
    if interval.low is None:
        return interval
    loss = value - sum(source.map(partial(_with_unseen, area, source.sizes)))
    return replace(interval, low=max(0.0, value - math.hypot(value - interval.low, loss)))


def _with_unseen(area: Statistic, sizes: Sizes, block: Tally) -> float:
    negative = block.negatives / sizes.effective_negative
    positives = block.positives * (1 + 1 / sizes.effective_positive)
    return area.part(Tally(block.tp, block.fp + negative, positives, block.negatives + negative))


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
