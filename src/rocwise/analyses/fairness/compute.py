"""Gaps in a rate between groups, and AUCs across a group's border."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rocwise.analyses.groups.groupby import rows_of
from rocwise.analyses.groups.keys import spelt
from rocwise.curve import Curve
from rocwise.i18n import N_
from rocwise.inference import difference
from rocwise.inference.influence import StandardError
from rocwise.inference.intervals import critical
from rocwise.inference.proportion import wilson
from rocwise.inference.references import ZOU_2008
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Bools
from rocwise.results.comparison import Comparison
from rocwise.results.estimate import Estimate
from rocwise.results.method import Method

_TEST = Method(
    "test from the limits of both rates",
    cites=[ZOU_2008],
    prose=N_("a test that combined the confidence limits of both rates"),
)


def across(curve: Curve, positives: Bools, negatives: Bools, level: float) -> Estimate | None:
    """Give the AUC of the positives among some rows against the negatives among others.

    Borkan et al. (2019), WWW Companion, 491-500.
    """
    rows = rows_of(curve)
    wanted = np.where(rows.truth, positives, negatives)
    chosen: Rows = rows.take(wanted)
    if not (chosen.sizes.n_positive and chosen.sizes.n_negative):
        return None
    found = Curve(ArraySource(chosen, curve.lower), curve.reading).auc(level=level)
    return Estimate(found.name, found.value, found.interval, level)


def gaps(
    rates: Mapping[Any, Estimate], sizes: Mapping[Any, int], reference: Any, df: float
) -> dict[Any, Comparison]:
    """Compare each group's rate with the reference's, with Holm's adjustment over the groups.

    Both rates' limits add in quadrature: method 10 of Newcombe (1998), Statistics in Medicine 17,
    873-890, kept at least as wide as Wald's. The p-value is that at which a limit reaches zero.
    """
    rates = {label: rate for label, rate in rates.items() if rate.low is not None}
    if reference not in rates:
        return {}
    labels, second = [label for label in rates if label != reference], rates[reference]

    def compared(label: Any, level: float) -> Comparison:
        first = rates[label]
        se = math.hypot(first.se or 0, second.se or 0)
        own, other = (partial(_margins, rate, df) for rate in (first, second))
        found = difference.wald_comparison(
            first,
            second,
            StandardError(se, df),
            _TEST,
            n=sizes[label] + sizes[reference],
            paired=False,
            alternative="two-sided",
            level=level,
            margins=partial(difference.joint_margins, own, other, se, se),
        )
        return replace(found, test=_TEST, names=(spelt(label), spelt(reference)))

    tests = [compared(label, second.level) for label in labels]
    if len(tests) > 1:
        adjusted, levels = (
            difference.holm([t.p_value for t in tests]),
            difference.holm_levels(tests),
        )
        tests = [
            replace(test, p_adjusted=p, difference_adjusted=compared(label, level).difference)
            for label, test, p, level in zip(labels, tests, adjusted, levels, strict=True)
        ]
    return dict(zip(labels, tests, strict=True))


def _margins(rate: Estimate, df: float, z: float) -> tuple[float, float]:
    """Give Wilson's margins at any critical value, for the size that the interval implies."""
    assert rate.low is not None and rate.high is not None
    far = rate.low if rate.value > 0.5 else rate.high
    n = far * (1 - far) * (critical(rate.level, df) / (far - rate.value)) ** 2
    low, high = wilson(rate.value, n, z) if z else (rate.value, rate.value)
    return float(rate.value - low), float(high - rate.value)
