"""Comparing two results, or several."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from rocwise.analyses.comparison import contrasts
from rocwise.analyses.comparison.contrasts import CURVE_METRICS, Ci, CurveMetric, Request
from rocwise.analyses.comparison.degrees_of_freedom import satterthwaite_df
from rocwise.analyses.comparison.references import VENKATRAMAN_1996, VENKATRAMAN_2000
from rocwise.analyses.comparison.several import Comparisons
from rocwise.curve import Curve
from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import N_, Listing, Option
from rocwise.inference import difference
from rocwise.inference.bootstrap import Bootstrap
from rocwise.inference.comparable import Comparable
from rocwise.inference.pairing import on_common_rows
from rocwise.measures.choices import Alternative
from rocwise.results.caution import Caution
from rocwise.results.comparison import Comparison, Test
from rocwise.results.estimate import Estimate
from rocwise.results.method import Method
from rocwise.results.rates import ERROR_RATES, Synonym, own_name, with_own_names
from rocwise.validation.options import (
    check_choice,
    check_flag,
    check_metric_options,
    check_proportion,
)

if TYPE_CHECKING:
    from rocwise.analyses.labels.metrics import LabelMetric

Pair = tuple[int, int]
Omnibus = Callable[[], Test]
AtLevel = Callable[[float], Comparison]  # one pair, with its interval at any confidence level


def compare(
    a: Curve | Comparable,
    b: Curve | Comparable,
    *,
    paired: bool,
    metric: "CurveMetric | LabelMetric | Synonym | None" = None,
    alternative: Alternative = "two-sided",
    margin: float | None = None,
    ci: Ci = "auto",
    level: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    **options: Any,
) -> Comparison:
    """Test whether two results differ in a metric. The difference is ``a`` minus ``b``.

    Parameters
    ----------
    a, b
        Two Curves, Multiclass results, Confusions, Folds or Groups.
    paired
        Whether both scored the same subjects. Their common rows are then used.
    metric, options
        For Curves: ``"auc"`` (the default), ``"partial_auc"``, ``"pr_auc"``, ``"gini"``, ``"ks"``
        or ``"equal_error_rate"``, with the options of that method; ``"sensitivity"`` at a
        ``specificity`` or ``fpr``, or the reverse; either of those or ``"accuracy"`` at two
        ``thresholds`` (McNemar's test if paired); or ``"venkatraman"``, of the whole curves.
    alternative
        ``"greater"`` and ``"less"`` are one-sided tests that ``a`` is so. The interval stays
        two-sided, so beside a 95% one the test is ``significant`` under 0.025.
    margin
        Test non-inferiority: reject that ``a`` is below ``b`` by this much or more. For an error
        rate, reject that it is above by this much. It has ``passed`` when the whole interval lies
        on the good side of the margin, as for two scores that rank alike. Where more is better,
        ``alternative="less"`` tests non-superiority instead, and ``passed`` is ``None``.
    ci
        ``"wald"`` is the Wald test with the standard error of the influence function: for the AUC,
        DeLong's test as pROC gives it. ``"auto"`` is the same, except where the two estimates' own
        intervals call for a much wider one. The test then follows that interval. ``"delong"`` and
        ``"logit"`` are the Wald test too, and give each AUC that interval. ``"bootstrap"`` takes
        the standard error, and each AUC's interval, from ``replicates`` resamples. For Folds,
        ``"wald"`` is Nadeau and Bengio's test, which ``"auto"`` widens where the repeats disagree.

    Returns
    -------
    Comparison
        The two estimates, their difference with its interval, and the test.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988). Biometrics 44, 837-845.
    Venkatraman and Begg (1996). Biometrika 83, 835-848.

    Examples
    --------
    >>> import rocwise as rw
    >>> truth = [0, 0, 0, 0, 1, 1, 1, 1]
    >>> new, old = rw.roc(truth, [1, 2, 3, 5, 4, 6, 7, 8]), rw.roc(truth, [1, 6, 3, 7, 4, 2, 5, 8])
    >>> test = rw.compare(new, old, paired=True)
    >>> test.difference.value, round(test.p_value, 3), test.method
    (0.375, 0.1, "DeLong's paired test")
    """
    request = _request(
        [a, b], options, paired, metric, alternative, margin, ci, level, replicates, seed
    )
    return _pairs([a, b], [_name(a), _name(b)], request)[0][0](level)


def compare_all(
    results: Sequence[Any] | Mapping[Any, Any], *, paired: bool, **options: Any
) -> Comparisons:
    """Test that several results are all equal, and each pair with Holm's adjustment.

    Parameters
    ----------
    results
        A list, or a dictionary that names them. Paired results use the rows common to all.
    paired, options
        As in `compare`; ``thresholds`` has one entry for each result.

    Returns
    -------
    Comparisons
        The ``omnibus`` test and the ``pairs``.

    References
    ----------
    Holm (1979). Scandinavian Journal of Statistics 6, 65-70.

    Examples
    --------
    >>> import rocwise as rw
    >>> sites = {"A": [40, 10], "B": [30, 20], "C": [28, 22]}
    >>> curves = {name: rw.roc_from_counts([2, 1], n, n[::-1]) for name, n in sites.items()}
    >>> tests = rw.compare_all(curves, paired=False)
    >>> round(tests.omnibus.p_value, 4), [round(pair.p_adjusted, 3) for pair in tests.pairs]
    (0.0004, [0.004, 0.001, 0.571])
    """
    if not isinstance(results, Mapping | list | tuple) or len(results) < 2:
        raise InputError("Give a list or a dictionary of at least two results to compare.")
    if isinstance(results, Mapping):
        names, results = [str(name) for name in results], list(results.values())
    else:
        names = [_name(result) for result in results]
        if len(set(names)) < len(names):
            names = [f"{name} {i}".strip() for i, name in enumerate(names, 1)]
    defaults = compare.__kwdefaults__ or {}
    settings = {name: options.pop(name, default) for name, default in defaults.items()}
    request = _request(results, options, paired, **settings)
    at_level, omnibus = _pairs(results, names, request)
    pairs = [pair(request.level) for pair in at_level]
    adjusted = difference.holm([pair.p_value for pair in pairs])
    for i, level in enumerate(difference.holm_levels(pairs)):
        wider = at_level[i](level).difference if len(pairs) > 1 else None
        pairs[i] = replace(pairs[i], p_adjusted=adjusted[i], difference_adjusted=wider)
    frame_kind = getattr(_pooled(results[0]), "frame_kind", "polars")
    return Comparisons(omnibus() if omnibus else None, tuple(pairs), frame_kind)


def _name(result: Any) -> str:
    return getattr(_pooled(result), "name", "")  # of the score, not of its folds


def _pooled(result: Any) -> Any:
    return getattr(result, "pooled", result)


def _request(
    results: Sequence[Any],
    options: dict[str, Any],
    paired: bool,
    metric: str | None,
    alternative: Alternative,
    margin: float | None,
    ci: Ci,
    level: float,
    replicates: int,
    seed: int,
) -> Request:
    metrics = _metrics(results)
    metric = next(iter(metrics)) if metric is None else metric
    metric = own_name(metric, metrics)
    check_flag("paired", paired)
    check_choice("metric", metric, metrics)
    options = with_own_names(options)
    check_choice("alternative", alternative, get_args(Alternative))
    resamples = metrics is CURVE_METRICS and "thresholds" not in options
    check_choice("ci", ci, [name for name in get_args(Ci) if resamples or name != "bootstrap"])
    check_proportion("level", level)
    _check_options(metric, options, metrics[metric], len(results))
    if metric == "venkatraman" and (margin is not None or alternative != "two-sided"):
        raise UnsupportedError(
            "Venkatraman's test has no direction, so it takes neither {margin} nor {alternative}.",
            margin=Option("margin"),
            alternative=Option("alternative"),
            about="metric",
        )
    if margin is not None:
        check_proportion("margin", margin)
        if alternative == "greater" and metric in ERROR_RATES:
            raise wrong_side(alternative)
        if alternative == "two-sided":
            alternative = "less" if metric in ERROR_RATES else "greater"
    bootstrap = Bootstrap(replicates, seed)
    return Request(paired, metric, options, alternative, margin, level, ci, bootstrap)


def wrong_side(alternative: str) -> InputError:
    """Give the error for a margin on the side of the metric that is better."""
    return InputError(
        "For this metric, {margin} with {alternative} would pass a worse score. Leave out the "
        "latter, and give first the score that should be non-inferior.",
        margin=Option("margin"),
        alternative=Option("alternative", alternative),
        about="alternative",
    )


def _metrics(results: Sequence[Any]) -> Mapping[Any, tuple[str, ...]]:
    first = results[0]
    if all(isinstance(result, Curve) for result in results):
        return CURVE_METRICS
    if isinstance(first, Comparable) and all(type(result) is type(first) for result in results):
        return first._metrics
    raise InputError(
        "Compare results of one kind: Curves from roc(), or those of multiclass(), confusion(), "
        "folds() or groups(). These are {kinds}.",
        kinds=Listing([type(result).__name__ for result in results]),
    )


def _check_options(metric: str, options: dict[str, Any], known: Sequence[str], count: int) -> None:
    check_metric_options(metric, options, known)
    if "thresholds" in known and not options:
        raise InputError(
            "Say where to compare: {metric} needs one of {known}.",
            metric=Option("metric", metric),
            known=Listing(map(Option, known)),
            about="metric",
        )
    if "thresholds" in options:
        given = options["thresholds"]
        if len(options) > 1 or not isinstance(given, list | tuple) or len(given) != count:
            raise InputError(
                "{option} must list a threshold or a Cutoff for each of the {count} curves, "
                "and goes with no fixed rate.",
                option=Option("thresholds"),
                count=count,
                about="thresholds",
            )


def _pairs(
    results: Sequence[Any], names: Sequence[str], request: Request
) -> tuple[list[AtLevel], Omnibus | None]:
    """Compare every pair. Also give the means to test them all at once, where there is one."""
    first = results[0]
    cautions: tuple[Caution, ...] = ()
    if request.paired and isinstance(first, Curve):
        results, cautions = on_common_rows(results)
    elif request.paired:
        results, cautions = first._paired(results[1:])
    pairs = list(combinations(range(len(results)), 2))
    omnibus = None
    if request.metric == "venkatraman":
        found = [_venkatraman(results[i], results[j], request) for i, j in pairs]
    elif request.paired and "thresholds" in request.options:
        found = [partial(_mcnemar, results, pair, request) for pair in pairs]
    else:
        found, omnibus = _wald(results, pairs, request)

    tests_less = request.margin is not None and request.alternative == "less"
    is_reversed = tests_less and request.metric not in ERROR_RATES

    def named(at_level: AtLevel, i: int, j: int, level: float) -> Comparison:
        one = replace(at_level(level), is_reversed=is_reversed)
        return replace(one, names=(names[i], names[j]), cautions=cautions + one.cautions)

    return [partial(named, one, *pair) for one, pair in zip(found, pairs, strict=True)], omnibus


def _wald(
    results: Sequence[Any], pairs: Sequence[Pair], request: Request
) -> tuple[list[AtLevel], Omnibus]:
    curves = isinstance(results[0], Curve)
    of_curves = contrasts.of_rates if "thresholds" in request.options else contrasts.of_curves
    contrast = of_curves if curves else contrasts.of_results
    estimates, sizes, standard_error, test, max_difference, margins, wider = contrast(
        results, request
    )
    if request.margin is not None and request.margin >= max_difference:
        raise InputError(
            "{option} must be under {most:g}, the largest difference that this metric allows.",
            option=Option("margin"),
            most=max_difference,
            about="margin",
        )
    errors = {pair: standard_error(*pair) for pair in pairs}
    raised = {pair: wider and wider(*pair, errors[pair]) for pair in pairs}

    def is_widened(pair: Pair) -> bool:
        return bool(raised[pair] or (margins and margins(*pair, errors[pair])))

    def one(i: int, j: int, level: float, request: Request = request) -> Comparison:
        tied = request.paired and errors[i, j].se == 0 and estimates[i] == estimates[j]
        identical = tied and request.margin is not None and _rank_alike(results[i], results[j])
        if not curves and request.paired and not identical:
            asked = request.metric, level, request.alternative, request.margin
            if exact := results[i]._exact(results[j], *asked, **request.options):
                return exact
        return difference.wald_comparison(
            estimates[i],
            estimates[j],
            *(raised[i, j] or (errors[i, j], test)),
            n=sizes[i].n + (0 if request.paired else sizes[j].n),
            paired=request.paired,
            alternative=request.alternative,
            level=level,
            margin=request.margin,
            reach=max_difference,
            margins=margins(i, j, errors[i, j]) if margins else None,
            identical=identical,
        )

    def omnibus() -> Test:
        if len(estimates) == 2 and is_widened((0, 1)):
            # With two results, the omnibus test must agree with the widened test of the pair.
            pair = one(0, 1, request.level, replace(request, margin=None, alternative="two-sided"))
            squared = None if pair.statistic is None else pair.statistic**2
            return Test(test=pair.test, statistic=squared, df=1, p_value=pair.p_value)
        values = [estimate.value for estimate in estimates]
        found = difference.omnibus(values, errors, min(map(satterthwaite_df, sizes)))
        if found.p_value is None or not any(map(is_widened, pairs)):
            return found
        # A variance that is too small for its pair is too small here, so some pair must agree.
        plain = replace(request, margin=None, alternative="two-sided")
        each = difference.holm([one(*pair, request.level, plain).p_value for pair in pairs])
        least = min((p for p in each if p is not None), default=None)
        if least is None:
            return Test(test=found.test, cautions=one(*pairs[0], request.level).cautions)
        if least <= found.p_value:
            return found
        prose = N_("{test}, with its p value raised by us to the least Holm-adjusted one")
        name = Method("{test}, widened", prose=prose, test=found.test)
        return replace(found, p_value=least, test=name)

    return [partial(one, *pair) for pair in pairs], omnibus


def _rank_alike(*results: Any) -> bool:
    """Tell whether paired scores order the rows alike; a zero variance alone may be chance."""
    holders = (getattr(each, "source", getattr(each, "groupby", each)) for each in results)
    first, second = (holder.rows for holder in holders)
    if first is None or second is None:  # rows outside memory are too many for such a chance
        return True
    if np.array_equal(first.score, second.score):
        return True
    a, b = (np.unique(rows.score, return_inverse=True)[1] for rows in (first, second))
    return first.score.ndim == 1 and np.array_equal(a, b)


def _mcnemar(curves: Sequence[Curve], pair: Pair, request: Request, level: float) -> Comparison:
    from rocwise.analyses.comparison.at_cutoffs import compare_cutoffs

    return compare_cutoffs(
        *(curves[i] for i in pair),
        cutoffs=tuple(request.options["thresholds"][i] for i in pair),
        rate=request.metric,
        alternative=request.alternative,
        level=level,
        margin=request.margin,
    )


def _venkatraman(a: Curve, b: Curve, request: Request) -> AtLevel:
    from rocwise.analyses.comparison.venkatraman import venkatraman

    statistic, p_value = venkatraman(a.source, b.source, request.paired, request.bootstrap)
    areas = _wald([a, b], [(0, 1)], replace(request, metric="auc"))[0][0](request.level)
    n = request.bootstrap.replicates
    if request.paired:
        test = Method(
            "Venkatraman's paired test, {n:,} permutations", cites=[VENKATRAMAN_1996], n=n
        )
    else:
        test = Method(
            "Venkatraman's unpaired test, {n:,} permutations", cites=[VENKATRAMAN_2000], n=n
        )
    found = replace(areas, statistic=statistic, df=None, p_value=p_value, test=test, cautions=())
    # The test is not of the areas, so an interval of their difference could contradict it.
    area_difference = areas.difference
    return lambda level: replace(
        found, difference=Estimate(area_difference.name, area_difference.value, level=level)
    )
