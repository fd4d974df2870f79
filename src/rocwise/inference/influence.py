"""Standard errors from influence functions: a variance is a sum of squared influences.

The sum runs over the independent units, which are subjects or clusters, and each class has the
factor ``m / (m - 1)`` of its effective size. For the plain AUC this is the variance of DeLong,
DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845. With clusters it is, up to those factors,
that of Obuchowski (1997), Biometrics 53, 567-578.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol, runtime_checkable

from rocwise.errors import UnsupportedError
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import COUNTS, Influence, Need, Sizes, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution

_ROUNDING = 1e-15  # a standard error under this is what rounding leaves of zero
TOO_FEW_ROWS = Caution("too-few-rows", "An interval or test needs at least 2 rows per class.")
TOO_FEW_CLUSTERS = Caution(
    "too-few-clusters", "An interval or test needs at least 2 clusters per class."
)
NO_VARIANCE = Caution("zero-variance", "The variance is zero, so there is no interval.")


@dataclass(frozen=True, slots=True)
class StandardError:
    """A standard error and its degrees of freedom, or a caution on why there is none."""

    se: float | None
    df: float = math.inf
    cautions: tuple[Caution, ...] = ()


@runtime_checkable
class Pairable(Protocol):
    """A source that can match its rows with others' although they are not in memory."""

    def sum_of_squares(self, terms: Sequence[tuple[Any, Influence]]) -> float:
        """Sum over the subjects (weight times their total influence)^2.

        ``terms`` are sources on the same rows as this one, each with an influence.
        """


def too_few(sizes: Sizes) -> StandardError | None:
    """Give an undefined standard error if a class is too small to show how it varies."""
    if sizes.smaller > 1:
        return None
    return StandardError(
        None, cautions=(TOO_FEW_ROWS if sizes.clusters is None else TOO_FEW_CLUSTERS,)
    )


def from_variance(squared: float, sizes: Sizes) -> StandardError:
    """Give the root of a variance, with the degrees of freedom of these sizes."""
    se = math.sqrt(max(squared, 0))
    return StandardError(se if se > _ROUNDING else 0.0, sizes.df)


def standard_error_of(squared: float, sizes: Sizes) -> StandardError:
    """Give the same, unless a class is too small for any variance to mean something."""
    return too_few(sizes) or from_variance(squared, sizes)


def from_units(sizes: Sizes, terms: Callable[[], Any]) -> StandardError:
    """Give the standard error from each unit's influence. ``terms`` is called only if needed."""
    if undefined := too_few(sizes):
        return undefined
    return from_variance(variance(terms()), sizes)


def standard_error(source: Source, influence: Influence, need: Need = COUNTS) -> StandardError:
    """Give the standard error of a statistic from its influence; ``need`` is for a tally's."""
    sizes = source.sizes
    if undefined := too_few(sizes):
        return undefined
    if isinstance(source, ArraySource) and (source.weighted or not source.rows.independent):
        return from_variance(variance(units(source, influence)), sizes)
    squares = partial(_squares, influence, sizes.corrections)
    return from_variance(sum(source.map(squares, need._replace(squares=True))), sizes)


def worth(source: Source, influence: Influence, se: float | None) -> Sizes:
    """Give the effective size of each class of a clustered sample, for one statistic.

    Each class is divided by the statistic's design effect, as Korn and Graubard (1998) do for a
    proportion: Survey Methodology 24, 193-201. The result lies between its clusters and its rows.
    """
    sizes = source.sizes
    if not sizes.clusters or not se:
        return sizes
    squares = source.map(partial(_squares, influence, sizes.corrections), Need(squares=True))
    efficiency = min(1.0, sum(squares) / se**2)
    return replace(
        sizes,
        effective_positive=max(sizes.effective_positive, sizes.n_positive * efficiency),
        effective_negative=max(sizes.effective_negative, sizes.n_negative * efficiency),
    )


def units(source: Source, influence: Influence) -> Any:
    """Give each independent unit's influence, scaled so that the squares add up to the variance.

    Statistics on the same rows have the same units, so these vectors combine as the statistics
    do: subtract them for a paired difference, add them for a sum over classes.
    """
    if isinstance(source, ArraySource):
        return source.by_unit(influence, _roots(source.rows.corrections))
    if not isinstance(source, Pairable):
        raise UnsupportedError(
            "A paired comparison needs the rows of both curves, and one of these holds only "
            "counts. Build both with roc() from the same rows.",
            about="paired",
        )
    return _OutOfCoreUnits(((source, scaled(influence, _roots(source.sizes.corrections))),))


def variance(terms: Any) -> float:
    """Add up the squares of `units`, or of their sums and differences."""
    if isinstance(terms, _OutOfCoreUnits):
        return terms.parts[0][0].sum_of_squares(terms.parts)
    return dot(terms, terms)


def scaled(influence: Influence, factors: tuple[float, float], shift: float = 0) -> Influence:
    """Multiply the influence of each class by its factor, and add ``shift`` for a positive."""
    return partial(_scaled, influence, factors, shift)


def row_units(rows: Rows, as_positive: Floats, as_negative: Floats) -> Floats:
    """Give each unit's influence, from that of each row as a positive and as a negative."""
    (label, rest), (positive, negative) = rows.split(None), _roots(rows.corrections)
    return rows.unit_influence(positive * label * as_positive + negative * rest * as_negative)


def row_standard_error(rows: Rows, as_positive: Floats, as_negative: Floats) -> StandardError:
    """Give the standard error of one statistic, from influences as `row_units` takes them."""
    return from_units(rows.sizes, partial(row_units, rows, as_positive, as_negative))


def paired_standard_error(
    a: Source, influence_a: Influence, b: Source, influence_b: Influence
) -> StandardError:
    """Give the standard error of a difference between two statistics on the same rows."""
    if undefined := too_few(a.sizes):
        return undefined
    terms = units(a, influence_a)
    terms -= units(b, influence_b)
    return from_variance(variance(terms), a.sizes)


@dataclass(frozen=True, slots=True)
class _OutOfCoreUnits:
    """A sum of influences on rows outside memory, which `variance` has the source evaluate."""

    parts: tuple[tuple[Pairable, Influence], ...]

    def __add__(self, other: "_OutOfCoreUnits") -> "_OutOfCoreUnits":
        return _OutOfCoreUnits(self.parts + other.parts)

    def __sub__(self, other: "_OutOfCoreUnits") -> "_OutOfCoreUnits":
        negated = tuple((source, scaled(f, (-1, -1))) for source, f in other.parts)
        return _OutOfCoreUnits(self.parts + negated)


def _roots(corrections: tuple[float, float]) -> tuple[float, float]:
    return math.sqrt(corrections[0]), math.sqrt(corrections[1])


def _scaled(
    influence: Influence, factors: tuple[float, float], shift: float, block: Tally
) -> tuple[Floats, Floats]:
    as_positive, as_negative = influence(block)
    return as_positive * factors[0] + shift, as_negative * factors[1]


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
