"""Planning a study: power and sample size."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, get_args

from rocwise.analyses.power.compute import Design, Variance, of_difference, one_auc, two_aucs
from rocwise.analyses.power.rates import plan_rates
from rocwise.analyses.power.references import OBUCHOWSKI_2004
from rocwise.analyses.power.result import Power
from rocwise.curve import Curve
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import Listing, Message, Option
from rocwise.measures.areas.references import DELONG_1988
from rocwise.measures.choices import Alternative
from rocwise.results.method import Method
from rocwise.validation.options import check_choice, check_positive, check_proportion


def power(
    auc: float | Curve | None = None,
    *,
    sensitivity: float | None = None,
    specificity: float | None = None,
    null: float = 0.5,
    versus: float | Curve | None = None,
    correlation: float | None = None,
    width: float | None = None,
    n_positive: float | None = None,
    ratio: float | None = None,
    prevalence: float | None = None,
    dropout: float = 0.0,
    power: float | None = None,
    alpha: float | None = 0.05,
    alternative: Alternative = "two-sided",
    method: Variance | None = None,
) -> Power:
    """Solve for whichever one of ``auc``, ``n_positive``, ``power`` and ``alpha`` is ``None``.

    Parameters
    ----------
    auc, null
        The AUC that is expected, and the value to test it against. A pilot Curve gives its AUC,
        its ``ratio`` and, unless ``power`` is given, its size.
    sensitivity, specificity
        In place of ``auc``: the rates expected of a yes/no test. With ``width`` give either or
        both; for a test against ``null`` or ``versus``, give one.
    versus, correlation
        A second AUC to test against, and the correlation of the two scores within a class: 0 for
        separate samples, each of the size found. Two pilot Curves give their own variances.
        It is 0.5 by default. For a rate, ``versus`` is that of a second test on the same subjects,
        and the correlation is 0 by default, which errs on the large side.
    width
        In place of ``power``: the full width wanted of the ``1 - alpha`` interval.
    ratio, prevalence
        Negatives per positive, 1 by default; or the share of a series that has the condition.
    dropout
        The share expected to be lost, which the number to enrol allows for.
    method
        ``"delong"`` is the variance that DeLong's method finds for normal scores.
        ``"obuchowski"`` is pROC's, and the default only for the test of one AUC.

    Returns
    -------
    Power
        The class sizes, with the power or width that they give.

    References
    ----------
    Obuchowski, Lieber and Wians (2004). Clinical Chemistry 50, 1118-1125.
    Obuchowski and McClish (1997). Statistics in Medicine 16, 1529-1542.
    Buderer (1996). Academic Emergency Medicine 3, 895-900.
    Connor (1987). Biometrics 43, 207-211.

    Examples
    --------
    >>> plan = power(0.73, power=0.9)
    >>> plan.positives, plan.negatives
    (30, 30)
    >>> round(power(0.85, versus=0.75, n_positive=100).power, 2)
    0.87
    >>> power(sensitivity=0.9, width=0.2, prevalence=0.2).total
    173
    """
    check_choice("alternative", alternative, get_args(Alternative))
    ratio = _ratio(ratio, prevalence, dropout)
    if sensitivity is not None or specificity is not None:
        if auc is not None or method is not None or isinstance(versus, Curve) or alpha is None:
            raise InputError(
                "A plan for sensitivity or specificity takes numbers, and neither {auc} nor "
                "{method}.",
                auc=Option("auc"),
                method=Option("method"),
                about="auc",
            )
        _check_numbers(sensitivity=sensitivity, specificity=specificity, null=null, versus=versus)
        _check_numbers(width=width, power=power, alpha=alpha)
        _check_sizes(n_positive, 1 if ratio is None else ratio, correlation or 0)
        _check_power(power, alpha)
        asked = Power(
            n_positive=0,
            n_negative=0,
            auc=None,
            sensitivity=sensitivity,
            specificity=specificity,
            null=null if versus is None and width is None else None,
            versus=versus,
            correlation=None if versus is None else correlation or 0,
            width=width,
            power=power,
            alpha=alpha,
            alternative=alternative if width is None else "two-sided",
            variance=Message(""),
            prevalence=prevalence,
            dropout=dropout,
        )
        return plan_rates(asked, n_positive, ratio)
    correlation = 0.5 if correlation is None else correlation
    if method is None:
        method = "obuchowski" if versus is None and width is None else "delong"
    check_choice("method", method, get_args(Variance))
    design_of: Callable[[float], Design] | None = None
    if isinstance(auc, Curve) or isinstance(versus, Curve):
        pilot, auc, versus, correlation, design_of = _pilot(auc, versus, correlation, ratio, method)
        ratio = pilot.n_negative / pilot.n_positive if ratio is None else ratio
        if n_positive is None and power is None and width is None:
            n_positive = pilot.n_positive
    ratio = 1 if ratio is None else ratio
    _check_numbers(auc=auc, null=null, versus=versus, width=width, power=power, alpha=alpha)
    _check_sizes(n_positive, ratio, correlation)
    _check_unknown(auc, n_positive, power, alpha, width)
    if design_of is None and versus is not None:
        design_of = partial(
            two_aucs, second=versus, correlation=correlation, ratio=ratio, method=method
        )
    design_of = design_of or partial(one_auc, null=null, ratio=ratio, method=method)
    auc, n_positive, power, alpha = _solve(
        design_of,
        null if versus is None else versus,
        alternative,
        width,
        auc,
        n_positive,
        power,
        alpha,
    )
    return Power(
        n_positive=n_positive,
        n_negative=n_positive * ratio,
        auc=auc,
        null=null if versus is None and width is None else None,
        versus=versus,
        correlation=None if versus is None else correlation,
        width=width,
        power=power,
        alpha=alpha,
        alternative=alternative if width is None else "two-sided",
        variance=Method("DeLong's variance", cites=[DELONG_1988])
        if method == "delong"
        else Method("Obuchowski's variance", cites=[OBUCHOWSKI_2004]),
        prevalence=prevalence,
        dropout=dropout,
    )


def _ratio(ratio: float | None, prevalence: float | None, dropout: float) -> float | None:
    """Give the negatives per positive, having checked how subjects will be enrolled."""
    if dropout != 0:
        check_proportion("dropout", dropout)
    if prevalence is None:
        return ratio
    check_proportion("prevalence", prevalence)
    if ratio is not None:
        raise InputError(
            "Give {first} or {second}, not both.",
            first=Option("ratio"),
            second=Option("prevalence"),
        )
    return (1 - prevalence) / prevalence


def _check_power(power: float | None, alpha: float | None) -> None:
    if power is not None and alpha is not None and power <= alpha:
        raise InputError(
            "{option} must be above the level of the test.", option=Option("power"), about="power"
        )


def _pilot(
    auc: Any, versus: Any, correlation: float, ratio: float | None, method: Variance
) -> tuple[Any, ...]:
    """Give a pilot curve, the two AUCs, their correlation, and any design of their own."""
    if not isinstance(auc, Curve):
        raise InputError(
            "With a pilot curve as {option}, give one first too.", option=Option("versus")
        )
    if auc.source.weighted or auc.source.sizes.clusters:
        raise UnsupportedError(
            "Sample sizes are for independent, unweighted subjects, so a pilot cannot have "
            "{weight}, {cluster} or soft labels. Give its AUC as a number.",
            weight=Option("weight"),
            cluster=Option("cluster"),
        )
    if not isinstance(versus, Curve):
        return auc, auc.auc().value, versus, correlation, None
    if ratio is not None:
        raise UnsupportedError(
            "The variances of two pilot curves hold at their own class ratio. Leave out {option}, "
            "or give the AUCs as numbers.",
            option=Option("ratio"),
            about="ratio",
        )
    from rocwise.analyses.comparison.compare import compare
    from rocwise.inference.pairing import on_common_rows

    pilot, versus = on_common_rows([auc, versus])[0]
    test = compare(pilot, versus, paired=True)
    estimates = test.first, test.second, test.difference
    one, other, variance = ((estimate.se or 0) ** 2 * pilot.n_positive for estimate in estimates)
    if not (one and other and variance):
        raise UndefinedError("The pilot curves have no variance to plan with.")
    design = of_difference(test.difference.value, one, other, variance, method)
    correlation = (one + other - variance) / (2 * math.sqrt(one * other))
    return pilot, test.first.value, test.second.value, correlation, lambda _: design


def _check_numbers(**proportions: Any) -> None:
    for name, value in proportions.items():
        if value is not None or name == "null":
            check_proportion(name, value)


def _check_sizes(n_positive: Any, ratio: Any, correlation: Any) -> None:
    for name, value in (("n_positive", 1 if n_positive is None else n_positive), ("ratio", ratio)):
        check_positive(name, value)
    if not (isinstance(correlation, Real) and -1 < float(correlation) < 1):
        raise InputError(
            "{option} must be a number between -1 and 1, not {value!r}.",
            option=Option("correlation"),
            value=correlation,
            about="correlation",
        )


def _check_unknown(auc: Any, n_positive: Any, power: Any, alpha: Any, width: Any) -> None:
    if width is not None and (None in (auc, alpha) or (n_positive, power) != (None, None)):
        raise InputError(
            "{width} needs {auc}, and solves for the size: leave out {n} and {power}.",
            width=Option("width"),
            auc=Option("auc"),
            n=Option("n_positive"),
            power=Option("power"),
            about="width",
        )
    if width is None and [auc, n_positive, power, alpha].count(None) != 1:
        raise InputError(
            "Give two of {options}, and the third is solved for.",
            options=Listing(map(Option, ("auc", "n_positive", "power"))),
            about="power",
        )


def _solve(
    design_of: Callable[[float], Design],
    reference: float,
    alternative: str,
    width: float | None,
    auc: Any,
    n: Any,
    power: Any,
    alpha: Any,
) -> tuple[float, float, float | None, float]:
    """Fill in the one of the last four that is missing."""
    if width is not None:
        return auc, design_of(auc).size_for_width(alpha / 2, width), None, alpha
    sides = 2 if alternative == "two-sided" else 1
    _check_power(power, alpha)
    if auc is None:
        end = 0.0001 if alternative == "less" else 0.9999
        return _detectable(design_of, reference, end, n, alpha / sides, power), n, power, alpha
    design = _usable(design_of(auc), alternative)
    if n is None:
        return auc, max(1, design.size(alpha / sides, power)), power, alpha
    if power is None:
        return auc, n, design.power(n, alpha / sides), alpha
    return auc, n, power, min(1, sides * design.tail(n, power))


def _usable(design: Design, alternative: str) -> Design:
    wanted = {"greater": design.effect, "less": -design.effect}.get(alternative, abs(design.effect))
    if wanted < 1e-12:
        raise InputError(
            "There is nothing to detect: the AUC must differ from the one it is tested against, "
            "in the direction of {option}.",
            option=Option("alternative", alternative),
            about="auc",
        )
    if design.null_variance <= 0:
        raise UndefinedError(
            "Obuchowski's null variance is negative for these AUCs. Use {option}.",
            option=Option("method", "delong"),
            about="method",
        )
    return design


def _detectable(
    design_of: Callable[[float], Design],
    start: float,
    end: float,
    n: float,
    tail: float,
    power: float,
) -> float:
    """Give the AUC between ``start`` and ``end`` that is detected with the power."""
    from scipy.optimize import brentq

    def excess(auc: float) -> float:
        design = design_of(auc)
        return design._replace(null_variance=max(0, design.null_variance)).power(n, tail) - power

    if excess(end) < 0:
        raise UndefinedError(
            "No AUC can be detected with this power by so few subjects.", about="n_positive"
        )
    return brentq(excess, start, end)
