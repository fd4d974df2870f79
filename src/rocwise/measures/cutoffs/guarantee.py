"""Thresholds whose error rate on new rows stays within a target, by order statistics."""

import math
from bisect import bisect_right

from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import N_, Listing, Message, Option
from rocwise.measures.cutoffs.criteria import Floor
from rocwise.measures.cutoffs.references import TONG_2018
from rocwise.ranking.source import Source
from rocwise.results.method import Method
from rocwise.validation.options import check_proportion

# For each rate that can be guaranteed: the rows that it is a share of, by their name in `Sizes`.
_AMONG = {
    "fpr": "n_negative",
    "specificity": "n_negative",
    "sensitivity": "n_positive",
    "positive_rate": "n",
}
_ROWS = {"n_negative": N_("negative rows"), "n_positive": N_("positive rows"), "n": N_("rows")}


def most_errors(n: int, error_rate: float, confidence: float) -> int:
    """Give how many of ``n`` rows may be errors, or -1 if even none would be too many.

    The true error rate just past the (k + 1)-th most extreme row is at most Beta(k + 1, n - k),
    which exceeds ``error_rate`` with the probability that a binomial count is at most k.

    Tong, Feng and Li (2018), Science Advances 4, eaao1659.

    >>> most_errors(58, 0.05, 0.95), most_errors(59, 0.05, 0.95), most_errors(1000, 0.05, 0.95)
    (-1, 0, 38)
    """
    from scipy.special import betaincc

    risk = 1 - confidence
    return bisect_right(range(n), risk, key=lambda k: betaincc(k + 1, n - k, error_rate)) - 1


def rows_needed(error_rate: float, confidence: float) -> int:
    """Give the fewest rows at which making no error guarantees the rate.

    >>> rows_needed(0.001, 0.95)
    2995
    """
    return math.ceil(math.log1p(-confidence) / math.log1p(-error_rate))


def check_guaranteed(way: str) -> None:
    """Refuse a way of setting a cut-off that order statistics say nothing of."""
    if way not in ("fpr", "specificity", "sensitivity", "budget"):
        raise InputError(
            "{option} guarantees a target for one of {rates}. Give one of those, or leave it out.",
            option=Option("confidence"),
            rates=Listing(["fpr", "specificity", "sensitivity", "budget"]),
            about="confidence",
        )


def guaranteed(
    source: Source, floor: Floor, label: Message, confidence: float
) -> tuple[Floor, Method]:
    """Tighten a floor on these rows until it holds in the population with this confidence."""
    check_proportion("confidence", confidence)
    check_proportion(floor.rate, floor.target)
    if source.weighted or source.sizes.clusters or getattr(source, "fitted_here", False):
        raise UnsupportedError(
            "{option} needs independent rows that count alike and did not fit the model: no "
            "weights, clusters, soft labels or censoring. Keep one new row of each subject.",
            option=Option("confidence"),
            about="confidence",
        )
    among = _AMONG[floor.rate]
    n = int(getattr(source.sizes, among))
    error_rate = floor.target if floor.is_ceiling else 1 - floor.target
    label = Method(
        "{target} with {percent:.10g}% confidence",
        cites=[TONG_2018],
        prose=N_("order statistics, for {target} with {percent:.10g}% confidence"),
        target=label,
        percent=100 * confidence,
    )
    errors = most_errors(n, error_rate, confidence)
    if errors < 0:
        raise UndefinedError(
            "To guarantee this ({criterion}) takes at least {needed:,} {rows}, and there are "
            "{n:,}. Add rows, or relax the target or {option}.",
            criterion=label,
            needed=rows_needed(error_rate, confidence),
            rows=Message(_ROWS[among]),
            n=n,
            option=Option("confidence"),
            about="confidence",
        )
    return Floor(floor.rate, (errors if floor.is_ceiling else n - errors) / n, floor.need), label
