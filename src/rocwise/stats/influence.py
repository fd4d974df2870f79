"""The analytic route to uncertainty: a variance is a sum of squared influences.

The sum runs over the independent units, which are subjects or clusters, and each class has the
factor ``m / (m - 1)`` of its effective size. For the plain AUC this is DeLong's variance, and
with clusters it is Obuchowski's up to those factors.
"""

import math
from dataclasses import dataclass
from functools import partial

from rocwise.errors import UnsupportedError
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import SQUARES, Influence, Pairable, Sizes, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution

_ROUNDING = 1e-15  # a standard error under this is what rounding leaves of zero


@dataclass(frozen=True, slots=True)
class Spread:
    """A standard error and its degrees of freedom, or a caution on why there is none."""

    se: float | None
    df: float = math.inf
    cautions: tuple[Caution, ...] = ()


def too_few(sizes: Sizes) -> Spread | None:
    """Give the undefined spread if a class is too small to show how it varies."""
    if sizes.smaller > 1:
        return None
    if sizes.clusters is None:
        why = Caution("too-few-rows", "An interval or test needs at least 2 rows per class.")
    else:
        why = Caution(
            "too-few-clusters", "An interval or test needs at least 2 clusters per class."
        )
    return Spread(None, cautions=(why,))


def from_variance(variance: float, sizes: Sizes) -> Spread:
    """Give the spread of a variance; with clusters it has one degree of freedom less than them."""
    se = math.sqrt(max(variance, 0))
    return Spread(se if se > _ROUNDING else 0.0, sizes.clusters - 1 if sizes.clusters else math.inf)


def spread(source: Source, influence: Influence) -> Spread:
    """Give the standard error of a statistic from its influence."""
    sizes = source.sizes
    if undefined := too_few(sizes):
        return undefined
    if isinstance(source, ArraySource) and (source.weighted or not source.rows.independent):
        terms = units(source, influence)
        return from_variance(dot(terms, terms), sizes)
    squares = partial(_squares, influence, sizes.corrections)
    return from_variance(sum(source.map(squares, SQUARES)), sizes)


def units(source: ArraySource, influence: Influence) -> Floats:
    """Give each independent unit's influence, scaled so that the squares add up to the variance.

    Statistics on the same rows have the same units, so these vectors combine as the statistics
    do: subtract them for a paired difference, average them for a mean over classes.
    """
    positive, negative = source.rows.corrections
    values = source.by_row(influence, (math.sqrt(positive), math.sqrt(negative)))
    return source.rows.unit_influence(values)


def paired_spread(a: Source, influence_a: Influence, b: Source, influence_b: Influence) -> Spread:
    """Give the standard error of a difference between two statistics on the same rows."""
    sizes = a.sizes
    if undefined := too_few(sizes):
        return undefined
    if isinstance(a, ArraySource) and isinstance(b, ArraySource):
        terms = units(a, influence_a)
        terms -= units(b, influence_b)
        return from_variance(dot(terms, terms), sizes)
    if not isinstance(a, Pairable):
        raise UnsupportedError(
            "A paired comparison needs the rows of both curves, and one of these holds only "
            "counts. Build both with roc() from the same rows.",
            about="paired",
        )
    sums = a.squared_differences(b, influence_a, influence_b)
    return from_variance(sum(f * s for f, s in zip(sizes.corrections, sums, strict=True)), sizes)


def _squares(influence: Influence, corrections: tuple[float, float], block: Tally) -> float:
    as_positive, as_negative = influence(block)
    positive, negative = corrections
    if block.squares is None:
        pos, neg, cross = block.pos, block.neg, 0.0
    else:
        pos, neg, both = block.squares
        cross = 2 * math.sqrt(positive * negative) * dot(both * as_positive, as_negative)
    return (
        positive * dot(pos * as_positive, as_positive)
        + negative * dot(neg * as_negative, as_negative)
        + cross
    )
