"""Resampling the choice of a cut-off: its variability, and the optimism of its rates."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocwise.i18n import N_, Message
from rocwise.inference.bootstrap import Bootstrap
from rocwise.inference.intervals import critical, p_value
from rocwise.inference.references import EFRON_1993
from rocwise.measures.cutoffs.criteria import Criterion, Rule, ends
from rocwise.measures.cutoffs.large_bootstrap import LARGE, GroupedCells
from rocwise.points.operating_points import OperatingPoints
from rocwise.ranking.cells import Cells
from rocwise.ranking.source import EVERY_SCORE, Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Bools, Floats
from rocwise.results.estimate import Interval
from rocwise.results.method import Method

# A maximum of noise around a parabola lies above the true one by 3/4 of the optimism. Replicates
# have that bias twice: once from the sample, and once from their own choice.
_REPLICATE_BIAS = 1.5
# On a fine scale the place of a maximum converges at the cube root of n, and plain percentiles
# cover 98% for 95%. Among a few steps they cover too little, so each rival is taken alone too.
_WIDER_TAILS = 1.6
_FEW_STEPS = 3


@dataclass(frozen=True, slots=True, eq=False)
class Choices:
    """The cut-off chosen again in each replicate.

    ``cells`` has the rows ``tp, fp, tn, fn``. ``optimism`` is by how much a replicate's
    sensitivity and specificity exceed, on average, those of its cut-off on the original rows.
    ``limits`` holds the two points that bound the cut-off. An interval holds the central
    proportion ``level`` of each set of replicates in ``sets``. Under a floor, ``loosest`` has the
    cells of the tied point nearest to it, where the best cut-off of the population may lie.

    For the optimism see Efron and Tibshirani (1993), An Introduction to the Bootstrap, chapter 17.
    """

    cells: Floats
    loosest: Floats | None
    optimism: Floats
    limits: OperatingPoints
    sets: list[Bools]
    level: float
    method: Message

    @property
    def refitted(self) -> bool:
        """Whether the replicates fitted a model again. A stored cut-off keeps only their label."""
        return ".632+" in self.method.english

    def corrected(self, cells: Any, times: float = 1) -> Floats:
        """Take the optimism out of a table, leaving the size of each class as it is."""
        tp, fp, tn, fn = cells
        missed, alarmed = times * self.optimism
        missed = np.clip(missed * (tp + fn), -fn, tp)
        alarmed = np.clip(alarmed * (tn + fp), -fp, tn)
        return np.array([tp - missed, fp + alarmed, tn - alarmed, fn + missed])

    def interval(self, formula: Callable[..., Any], value: float, fixed: Interval) -> Interval:
        """Give percentiles of the bias-corrected replicates, widened to hold ``fixed``."""
        values = formula(*self.corrected(self.cells, _REPLICATE_BIAS))
        defined = ~np.isnan(values)
        if fixed.low is None or fixed.high is None or not defined.any():
            return fixed
        parts = [values[wanted] for among in self.sets if (wanted := among & defined).any()]
        if self.loosest is not None:
            others = formula(*self.loosest)
            parts += [others[wanted]] if (wanted := ~np.isnan(others)).any() else []
        held = np.array([(fixed.low, fixed.high), *(tails(x, x, self.level) for x in parts)])
        values, se = values[defined], None
        if np.isfinite(values).all():
            se = max(float(values.std()), fixed.se or 0.0)
        low, high = float(held.min(initial=value)), float(held.max(initial=value))
        method = Method(
            "{test}",
            prose=N_(
                "{test}, whose percentiles we shifted for optimism and widened to take in the "
                "interval at a fixed cut-off"
            ),
            test=self.method,
        )
        return replace(fixed, low=low, high=high, se=se, method=method)


def choices(
    source: Source,
    rule: Rule,
    cells: Any,
    bootstrap: Bootstrap,
    level: float,
    grouped: bool,
    stratified: bool,
) -> Choices:
    """Repeat the choice that gave ``cells`` in replicates of the rows, or of their groups."""
    count = bootstrap.replicates
    sampler: Cells | GroupedCells
    if grouped:
        sampler = GroupedCells(source, cells)
        method = Method(
            "large-sample bootstrap of the choice, {n:,} replicates",
            cites=[EFRON_1993],
            prose=N_(
                "a large-sample bootstrap that repeated the choice in each of {n:,} replicates"
            ),
            n=count,
        )
    else:
        sampler = Cells([source], rule.need if source.sizes.n > LARGE else EVERY_SCORE, stratified)
        method = Method(
            "bootstrap of the choice, {n:,} replicates",
            cites=[EFRON_1993],
            prose=N_("a bootstrap that repeated the choice in each of {n:,} replicates"),
            n=count,
        )
    found = bootstrap.run(
        lambda generator, size: choose_in(rule, *sampler.replicates(generator, size)),
        sampler.prepare(count),
    )
    tally, drawn = sampler.tallies[0], found[:, :4].T
    gaps, spans = np.hsplit(found[:, 8:].astype(np.intp), 2)
    tp, fp, tn, fn = drawn
    # The original rows in a replicate's gap fall on either side of its threshold alike.
    optimism = [
        np.mean(tp / (tp + fn) - tally.tp[gaps].mean(axis=1) / tally.positives),
        np.mean(tally.fp[gaps].mean(axis=1) / tally.negatives - fp / (fp + tn)),
    ]
    first, last = tails(spans[:, 0], spans[:, 1], _expanded(level, source.sizes.df))
    sets = [np.ones(count, bool)]
    if last - first <= _FEW_STEPS:
        sets += [(gaps[:, 0] <= point) & (point <= gaps[:, 1]) for point in {first, last}]
    elif isinstance(rule, Criterion):
        level = max(level / 2, 1 - (1 - level) * _WIDER_TAILS)
    if isinstance(rule, Criterion):
        earliest, latest = _within_one_subject(rule, tally, source.sizes)
        first, last = min(first, earliest), max(last, latest)
    limits = operating_points(tally, [first, last])
    loosest = None
    if not isinstance(rule, Criterion):
        loosest = found[:, 4:8].T
        # A sample without errors of one kind gives replicates without them, so those get as many
        # as Agresti and Coull (1998), The American Statistician 52, 119-126, add to a proportion.
        subject = (tally.positives + tally.negatives) / source.sizes.n
        errors = loosest[1 if rule.rate in ("sensitivity", "npv") else 3]
        errors[errors == 0] = subject * critical(level) ** 2 / 2
    return Choices(drawn, loosest, np.array(optimism), limits, sets, level, method)


def _expanded(level: float, df: float) -> float:
    """Give the proportion of replicates that covers at this level when there are few clusters.

    Hesterberg (2015), The American Statistician 69, 371-386.
    """
    if not 0 < df < math.inf:
        return level
    return 1 - p_value(critical(level, df) * math.sqrt(1 + 1 / df))


def _within_one_subject(rule: Criterion, tally: Tally, sizes: Sizes) -> tuple[int, int]:
    """Give the first and last points that one more subject could make the best.

    No replicate has a positive lower than the sample's lowest, so none chooses a cut-off there.
    """
    tp, fp, m, n = (
        np.asarray(x, float) for x in (tally.tp, tally.fp, tally.positives, tally.negatives)
    )
    positive, negative, weight = m / sizes.n_positive, n / sizes.n_negative, float(rule.weight)
    missed, found = (rule.merit(tp + x, fp, m + positive, n, weight) for x in (0, positive))
    spared, alarmed = (rule.merit(tp, fp + x, m, n + negative, weight) for x in (0, negative))
    earlier, later = np.flatnonzero(spared >= alarmed.max()), np.flatnonzero(found >= missed.max())
    return earlier.min(initial=len(tp) - 1), later.max(initial=0)


def choose_in(rule: Rule, batch: Tally) -> Floats:
    """Give each replicate's best table, and that of the farthest point that does as well.

    Then come the ends of the points that have the best table, and of those that do as well.
    """
    m, n = batch.positives[:, None], batch.negatives[:, None]
    at, leads = rule.lead(batch.tp, batch.fp, m, n)
    first, last = ends(leads)

    def table(place: Any) -> list[Floats]:
        tp, fp = (np.take_along_axis(cell, place[:, None], 1) for cell in (batch.tp, batch.fp))
        return [tp, fp, n - fp, m - tp]

    best = table(at)
    same = (batch.tp == best[0]) & (batch.fp == best[1])
    return np.column_stack([*best, *table(first + last - at), *ends(same), first, last])


def tails(lower: Any, upper: Any, level: float) -> tuple[Any, Any]:
    """Give a low and a high quantile without interpolating, since values may be infinite."""
    tail = (1 - level) / 2
    return np.quantile(lower, tail, method="lower"), np.quantile(upper, 1 - tail, method="higher")


def operating_points(tally: Tally, points: Any) -> OperatingPoints:
    """Give the points of a whole tally at these places, 0 being where nobody is positive."""
    observed = np.concatenate([tally.leading[:1], tally.observed])[points]
    following = np.concatenate([tally.leading, tally.observed[-1:]])[points]
    totals = tally.positives, tally.negatives
    return OperatingPoints(tally.tp[points], tally.fp[points], observed, following, *totals)
