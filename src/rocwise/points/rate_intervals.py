"""Intervals for the rates of a table whose threshold was fixed beforehand."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rocwise.errors import UnsupportedError
from rocwise.i18n import Message, Option
from rocwise.inference import intervals
from rocwise.inference.influence import StandardError
from rocwise.inference.proportion import at_effective_size, proportion
from rocwise.points.rates import RATES, rate
from rocwise.points.two_by_two import Table
from rocwise.results.estimate import NO_INTERVAL, Estimate, Interval
from rocwise.results.rates import Rates

MOST_EXACT = 100_000  # subjects in the table of an exact odds ratio

NAMED = {
    "lr_positive": Message("log scale, Simel"),
    "lr_negative": Message("log scale, Simel"),
    "odds_ratio": Message("log scale, Woolf"),
}


def estimates(
    cells: Any,
    interval: Callable[[str], Interval] | None,
    level: float,
    beta: float = 1,
    prevalence: float | None = None,
) -> Rates:
    """Give each defined rate of ``tp, fp, tn, fn``; ``interval(name)`` is called when needed."""
    formula = partial(rate, beta=beta, prevalence=prevalence)
    values = {name: float(formula(name, *cells)) for name in RATES}
    return Rates(
        {
            name: Estimate(
                RATES[name].label,
                value,
                partial(interval, name) if interval else NO_INTERVAL,
                level,
            )
            for name, value in values.items()
            if not math.isnan(value)
        },
        {name: RATES[name].label for name, value in values.items() if math.isnan(value)},
    )


def fixed_interval(
    table: Table,
    name: str,
    level: float,
    exact: bool = False,
    beta: float = 1,
    prevalence: float | None = None,
) -> Interval:
    """Give Wilson's interval for a proportion, and the delta method's for any other rate."""
    formula = partial(rate, name, beta=beta, prevalence=prevalence)
    if RATES[name].among and (prevalence is None or not RATES[name].mixed):
        return _proportion(table, name, level, exact)
    return _delta(table, name, formula, level)


def effective_size(table: Table, name: str, level: float) -> tuple[float, StandardError]:
    """Give the number of independent subjects whose proportion would be as precise as this one.

    It is p (1 - p) / variance, times (z / t)^2 for the degrees of freedom of clusters (Korn and
    Graubard 1998, Survey Methodology 24, 193-201). Half a typical unit in each cell keeps it
    sound with weights, and where the clusters show no variance.
    """
    among, formula = np.array(RATES[name].among, bool), partial(rate, name)
    if table.sizes is None:
        return table.cells[among].sum(), StandardError(0.0)
    steady = table
    error = table.standard_error(table.gradient(formula)) if table.clustered else StandardError(0.0)
    if error.se is not None and error.se < 1e-12:
        steady = table.padded(0.5)
        error = steady.standard_error(steady.gradient(formula))
    if not error.se:
        return math.nan, error
    p, kept = formula(*steady.cells), table.cells[among].sum() / steady.cells[among].sum()
    shrink = intervals.critical(level) / intervals.critical(level, error.df)
    return p * (1 - p) * kept * (shrink / error.se) ** 2, error


def _proportion(table: Table, name: str, level: float, exact: bool) -> Interval:
    n, error = effective_size(table, name, level)
    if error.se is None:
        return Interval(cautions=error.cautions)
    found = proportion(float(rate(name, *table.cells)), n, level, exact)
    if table.sizes is None:
        return found
    method = at_effective_size(found.method)
    return replace(
        found, se=table.standard_error(table.gradient(partial(rate, name))).se, method=method
    )


def _delta(table: Table, name: str, formula: Callable[..., Any], level: float) -> Interval:
    """Be symmetric on the log scale for a ratio, and in the log-odds for a bounded rate.

    Half a unit is added to every cell if one is empty; the limits still take in the value. For
    likelihood ratios this is Simel, Samsa and Matchar (1991), Journal of Clinical Epidemiology 44,
    763-770, and for the odds ratio Woolf (1955), Annals of Human Genetics 19, 251-253.
    """
    value, (least, most) = float(formula(*table.cells)), RATES[name].bounds
    method = NAMED.get(name) or (
        Message("delta method, log scale") if most > 1 else Message("delta method, logit scale")
    )
    if not table.cells.all():
        table = table.padded(0.5)
        method = Message("{method}, 0.5 added to each cell", method=method)
    centre, error = float(formula(*table.cells)), table.standard_error(table.gradient(formula))
    if error.se is None:
        return Interval(cautions=error.cautions)
    if most > 1:
        found = intervals.logarithmic(centre, error, level, method)
    else:
        width = most - least
        rescaled = min(max((centre - least) / width, 1e-300), 1 - 1e-16)
        on_logit = intervals.logit(rescaled, replace(error, se=error.se / width), level, method)
        found = intervals.scaled(on_logit, width, least)
    assert found.low is not None and found.high is not None
    return Interval(min(found.low, value), max(found.high, value), error.se, method)


def exact_odds_ratio(table: Table, level: float) -> Estimate:
    """Give the conditional maximum-likelihood odds ratio and its exact limits, as Fisher's test."""
    from scipy.stats.contingency import odds_ratio

    tp, fp, tn, fn = table.cells.astype(np.int64)
    found = odds_ratio([[tp, fp], [fn, tn]])

    def interval() -> Interval:
        low, high = map(float, found.confidence_interval(level))
        return Interval(low, high, None, Message("conditional maximum likelihood, exact limits"))

    return Estimate(RATES["odds_ratio"].label, found.statistic, interval, level)


def check_exact(weighted: bool, n: int) -> None:
    """Refuse exact intervals where the cells are no counts of independent subjects, or are huge."""
    if weighted or n > MOST_EXACT:
        raise UnsupportedError(
            "{option} needs at most {most:,} independent subjects, without weights, soft labels "
            "or clusters. The default intervals allow for all of these.",
            option=Option("ci", "exact"),
            most=MOST_EXACT,
            about="ci",
        )
