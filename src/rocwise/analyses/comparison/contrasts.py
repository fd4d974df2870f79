"""A metric on several results, and the standard error of each difference between them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.analyses.comparison.degrees_of_freedom import tail_df
from rocwise.curve import Curve
from rocwise.i18n import N_, Message
from rocwise.inference import influence
from rocwise.inference.bootstrap import Bootstrap, resample
from rocwise.inference.comparable import Comparable
from rocwise.inference.difference import joint_margins, unpaired_standard_error, widened
from rocwise.inference.influence import StandardError
from rocwise.inference.intervals import Margins, critical
from rocwise.inference.references import EFRON_1993
from rocwise.inference.statistic import Statistic
from rocwise.measures.areas.auc import AUC, hybrid_margins
from rocwise.measures.areas.average_precision import PrArea
from rocwise.measures.areas.equal_error import EQUAL_ERROR
from rocwise.measures.areas.estimating import partial_statistic, pr_statistic
from rocwise.measures.areas.ks import KS
from rocwise.measures.areas.references import DELONG_1988
from rocwise.measures.bands.compute import AtRate
from rocwise.measures.bands.result import fixed_rate
from rocwise.measures.choices import Alternative
from rocwise.ranking.arrays import rank_with_rows
from rocwise.ranking.source import Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats
from rocwise.results.estimate import Estimate
from rocwise.results.lazy import Lazy
from rocwise.results.method import Method

Ci = Literal["auto", "delong", "logit", "wald", "bootstrap"]
CurveMetric = Literal[
    "auc",
    "partial_auc",
    "pr_auc",
    "gini",
    "ks",
    "equal_error_rate",
    "sensitivity",
    "specificity",
    "accuracy",
    "venkatraman",
]

# The options of each metric.
CURVE_METRICS: dict[CurveMetric, tuple[str, ...]] = {
    "auc": (),
    "partial_auc": ("fpr", "sensitivity", "specificity", "scale"),
    "pr_auc": ("method", "prevalence"),
    "gini": (),
    "ks": (),
    "equal_error_rate": (),
    "sensitivity": ("specificity", "fpr", "thresholds"),
    "specificity": ("sensitivity", "thresholds"),
    "accuracy": ("thresholds",),
    "venkatraman": (),
}

# Once min(AUC, 1 - AUC) times the smaller class exceeds this, the interval is nearly symmetric.
_SYMMETRIC_FROM = 100

StandardErrorOf = Callable[[int, int], StandardError]
MarginsOf = Callable[[int, int, StandardError], Margins | None]
WiderTest = Callable[[int, int, StandardError], tuple[StandardError, Message] | None]


@dataclass(frozen=True, slots=True)
class Request:
    """What is to be compared."""

    paired: bool
    metric: str
    options: dict[str, Any]
    alternative: Alternative
    margin: float | None
    level: float
    ci: Ci
    bootstrap: Bootstrap

    @property
    def resampled(self) -> bool:
        return self.ci == "bootstrap"

    @property
    def interval(self) -> dict[str, Any]:
        """The keywords that give each of the two estimates the interval that ``ci`` names."""
        if self.resampled and self.metric in ("auc", "partial_auc"):
            bootstrap = self.bootstrap
            return {"ci": self.ci, "replicates": bootstrap.replicates, "seed": bootstrap.seed}
        return {"ci": self.ci} if self.metric == "auc" and self.ci in ("delong", "logit") else {}


class Contrasts(NamedTuple):
    """Estimates, and the ``standard_error(i, j)`` of estimate ``i`` minus estimate ``j``.

    ``margins`` are given where the interval of a difference may be asymmetric. ``wider`` gives
    a larger standard error and the name of its test, for a pair that needs them.
    """

    estimates: Sequence[Estimate]
    sizes: Sequence[Sizes]
    standard_error: StandardErrorOf
    test: Message
    max_difference: float = 1.0
    margins: MarginsOf | None = None
    wider: WiderTest | None = None


def of_results(results: Sequence[Comparable], request: Request) -> Contrasts:
    """Contrast results that give the influence of each unit themselves."""
    test = results[0]._test(results[1:], request.paired) or _wald(request)
    options = request.options | (request.interval if results[0]._takes_ci else {})
    if results[0]._widens and request.ci != "auto":
        options["ci"] = "wald"
    measures = [r._measure(request.metric, request.level, **options) for r in results]
    sizes, units = [m.sizes for m in measures], [Lazy(m.units) for m in measures]

    def paired(i: int, j: int) -> StandardError:
        return influence.from_units(sizes[i], lambda: units[i]() - units[j]())

    own = [] if request.paired else list(map(influence.from_units, sizes, units))
    between = paired if request.paired else _unpaired(own, sizes)

    def standard_error(i: int, j: int) -> StandardError:
        found = between(i, j)
        return replace(found, df=min(found.df, measures[i].most_df, measures[j].most_df))

    def wider(i: int, j: int, error: StandardError) -> tuple[StandardError, Message] | None:
        first, second = measures[i].widening, measures[j].widening
        if (either := first or second) is None:
            return None
        if request.paired:
            found = (first - second).widened(error) if first and second else error
        else:
            a, b = (w.widened(own[k]) if w else own[k] for w, k in ((first, i), (second, j)))
            found = unpaired_standard_error(a, sizes[i], b, sizes[j])
        if found.se == error.se:
            return None
        return found, test if found.se is None else either.label(test)

    estimates = [measure.estimate for measure in measures]
    return Contrasts(estimates, sizes, standard_error, test, measures[0].reach, wider=wider)


def of_curves(curves: Sequence[Curve], request: Request) -> Contrasts:
    """Contrast a statistic of the tally, by its influence or by the bootstrap."""
    sources = [curve.source for curve in curves]
    if request.paired:
        rank_with_rows(sources)
    method = "interpolate" if request.metric in ("sensitivity", "specificity") else request.metric
    options = request.options | request.interval
    estimates = [getattr(c, method)(**options, level=request.level) for c in curves]
    statistic, factor, offset = _statistic(request.metric, request.options)
    if request.resampled:
        unscaled = _by_bootstrap(sources, statistic, request)
    else:
        values = [(estimate.value - offset) / factor for estimate in estimates]
        unscaled = _by_influence(sources, statistic, values, request.paired)

    def standard_error(i: int, j: int) -> StandardError:
        found = unscaled(i, j)
        tails = () if request.resampled else (tail_df(statistic, sizes[k]) for k in (i, j))
        return replace(found, se=found.se and found.se * factor, df=min([found.df, *tails]))

    sizes = [source.sizes for source in sources]
    margins = None
    if request.ci == "auto" and statistic is AUC:
        margins = _hybrid(sources, estimates, factor, offset, request.margin is not None)
    elif request.ci == "auto" and isinstance(statistic, AtRate):
        margins = _from_limits(estimates, sources, statistic)
    elif request.ci == "auto" and isinstance(statistic, PrArea) and statistic.prevalence is None:
        # Boyd's interval stays too wide in large samples to test by.
        areas = [c.pr_auc(**request.options, ci="logit", level=request.level) for c in curves]
        margins = _from_limits(areas, sources, statistic)
    test = _test(sources[0], statistic, request)
    return Contrasts(estimates, sizes, standard_error, test, factor, margins)


def _hybrid(
    sources: Sequence[Source],
    estimates: Sequence[Estimate],
    factor: float,
    offset: float,
    one_limit: bool,
) -> MarginsOf:
    """Build the margins of each difference from the default intervals of its two AUCs.

    This is the MOVER of Zou and Donner (2008), Statistics in Medicine 27, 1693-1702.
    """
    aucs = [(estimate.value - offset) / factor for estimate in estimates]

    @cache
    def se_and_sizes(i: int) -> tuple[float, Sizes]:
        se = (estimates[i].se or 0.0) / factor
        return se, influence.worth(sources[i], AUC.influence(sources[i], aucs[i]), se)

    def own(i: int, z: float) -> tuple[float, float]:
        below, above = hybrid_margins(aucs[i], *se_and_sizes(i), z)
        return factor * below, factor * above

    def between(i: int, j: int, error: StandardError) -> Margins | None:
        if all(
            min(aucs[k], 1 - aucs[k]) * sources[k].sizes.smaller > _SYMMETRIC_FROM for k in (i, j)
        ):
            return None
        # Two scores that both separate the classes have no variance, yet may well differ.
        if not error.se and not {aucs[i], aucs[j]} <= {0, 1}:
            return None
        unpaired_se = factor * math.hypot(se_and_sizes(i)[0], se_and_sizes(j)[0])
        return widened(partial(own, i), partial(own, j), error.se or 0, unpaired_se, one_limit)

    return between


def _from_limits(
    estimates: Sequence[Estimate], sources: Sequence[Source], statistic: Statistic
) -> MarginsOf:
    """Build the margins of each difference from its two intervals, scaled to any level."""
    errors = [
        influence.standard_error(source, statistic.influence(source, estimate.value)).se or 0.0
        for source, estimate in zip(sources, estimates, strict=True)
    ]

    def between(i: int, j: int, error: StandardError) -> Margins | None:
        if not error.se:
            return None
        first, second = (partial(_margins_of, estimates[k], error.df) for k in (i, j))
        return widened(first, second, error.se, math.hypot(errors[i], errors[j]))

    return between


def _margins_of(one: Estimate, df: float, z: float) -> tuple[float, float]:
    assert one.low is not None and one.high is not None
    scale = z / critical(one.level, df)
    return scale * (one.value - one.low), scale * (one.high - one.value)


def of_rates(curves: Sequence[Curve], request: Request) -> Contrasts:
    """Contrast a rate of separate samples, each at its own threshold.

    The margins reach at least to those that combine Wilson's limits: method 10 of Newcombe (1998),
    Statistics in Medicine 17, 873-890.
    """
    estimates = [
        curve.cutoff(threshold=threshold, level=request.level).rates[request.metric]
        for curve, threshold in zip(curves, request.options["thresholds"], strict=True)
    ]
    sizes = [curve.source.sizes for curve in curves]
    errors = [
        influence.standard_error_of((estimate.se or 0) ** 2, size)
        for estimate, size in zip(estimates, sizes, strict=True)
    ]

    def margins(i: int, j: int, error: StandardError) -> Margins | None:
        if request.ci != "auto" or None in (error.se, estimates[i].low, estimates[j].low):
            return None
        first, second = (partial(_margins_of, estimates[k], error.df) for k in (i, j))
        return partial(joint_margins, first, second, error.se or 0, error.se or 0)

    return Contrasts(estimates, sizes, _unpaired(errors, sizes), _wald(request), margins=margins)


def _statistic(metric: str, options: dict[str, Any]) -> tuple[Statistic, float, float]:
    """Give the statistic behind a metric, and the factor and offset that turn it into that."""
    if metric in ("auc", "gini"):
        return (AUC, 1, 0) if metric == "auc" else (AUC, 2, -1)
    if metric == "partial_auc":
        area = partial_statistic(*map(options.get, ("fpr", "sensitivity", "specificity")))
        return area, *area.scaling(options.get("scale", "mcclish"))
    if metric == "pr_auc":
        return pr_statistic(options.get("method", "step"), options.get("prevalence")), 1, 0
    if metric in ("ks", "equal_error_rate"):
        return KS if metric == "ks" else EQUAL_ERROR, 1, 0
    return fixed_rate(**options), 1, 0


def _by_influence(
    sources: Sequence[Source], statistic: Statistic, values: Sequence[float], paired: bool
) -> StandardErrorOf:
    each = [(s, statistic.influence(s, value)) for s, value in zip(sources, values, strict=True)]
    if paired:
        return lambda i, j: influence.paired_standard_error(*each[i], *each[j])
    return _unpaired([influence.standard_error(*one) for one in each], [s.sizes for s in sources])


def _by_bootstrap(
    sources: Sequence[Source], statistic: Statistic, request: Request
) -> StandardErrorOf:
    def replicates(together: Sequence[Source], stream: int) -> Floats:
        bootstrap = replace(request.bootstrap, seed=request.bootstrap.seed + stream)
        work = partial(_stacked, statistic)
        return resample(together, work, bootstrap, stratified=statistic.stratified)

    def standard_error(values: Floats, sizes: Sizes) -> StandardError:
        return influence.standard_error_of(values.var(ddof=1), sizes)

    sizes = [source.sizes for source in sources]
    if request.paired:
        values = replicates(sources, 0)
        return lambda i, j: standard_error(values[:, i] - values[:, j], sizes[0])
    return _unpaired(
        [standard_error(replicates([s], i), s.sizes) for i, s in enumerate(sources)], sizes
    )


def _stacked(statistic: Statistic, *tallies: Tally) -> Floats:
    return np.stack([statistic.part(tally) for tally in tallies], axis=1)


def _unpaired(errors: Sequence[StandardError], sizes: Sequence[Sizes]) -> StandardErrorOf:
    return lambda i, j: unpaired_standard_error(errors[i], sizes[i], errors[j], sizes[j])


def _test(source: Source, statistic: Statistic, request: Request) -> Message:
    paired, n = request.paired, request.bootstrap.replicates
    if request.resampled and paired:
        return Method("paired bootstrap test, {n:,} replicates", cites=[EFRON_1993], n=n)
    if request.resampled:
        return Method("unpaired bootstrap test, {n:,} replicates", cites=[EFRON_1993], n=n)
    if getattr(source.rows, "censored", False):
        if paired:
            return Method(
                "paired test with censoring weights",
                prose=N_("a paired test with censoring weights"),
            )
        return Method(
            "unpaired test with censoring weights",
            prose=N_("an unpaired test with censoring weights"),
        )
    if statistic is AUC:
        return (
            Method("DeLong's paired test", cites=[DELONG_1988])
            if paired
            else Method("DeLong's unpaired test", cites=[DELONG_1988])
        )
    return _wald(request)


def _wald(request: Request) -> Message:
    return (
        Method("paired Wald test", prose=N_("a paired Wald test"))
        if request.paired
        else Method("unpaired Wald test", prose=N_("an unpaired Wald test"))
    )
