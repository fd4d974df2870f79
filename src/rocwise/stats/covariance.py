"""The influence route for several statistics at once, which may depend on the scores."""

import math
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from rocwise.i18n import Message
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import EVERY_SCORE, Influence, Need, Sizes, Source, TallySource
from rocwise.ranking.tally import Tally, dot, running
from rocwise.results.arrays import Array, Floats, Ints
from rocwise.results.caution import Caution
from rocwise.results.estimate import Interval
from rocwise.stats.influence import Spread, from_variance, too_few
from rocwise.stats.intervals import critical
from rocwise.stats.proportion import wilson

Side = Literal["left", "right"]

_EVERYTHING = Need(scores=True, every=True, squares=True)


def covariance(source: Source, influence: Influence) -> Floats:
    """Give the covariance matrix of statistics whose influences have the shape (..., k, entries).

    The result has the shape (..., k, k), and is NaN if a class is too small to show how it varies.
    """
    if too_few(source.sizes):
        return source.map(partial(_products, influence, (math.nan, math.nan)), _EVERYTHING)[0]
    if not isinstance(source, ArraySource) or source.rows.independent:
        work = partial(_products, influence, source.sizes.corrections)
        return np.sum(source.map(work, _EVERYTHING), axis=0)
    tally, entry = source.locate(EVERY_SCORE)
    as_positive, as_negative = influence(tally)
    *batch, k, _ = as_positive.shape
    matrices = np.empty((*batch, k, k))
    for at in np.ndindex(*batch):
        pairs = zip(as_positive[at], as_negative[at], strict=True)
        terms = np.stack([row_units(source.rows, a[entry], b[entry]) for a, b in pairs])
        matrices[at] = cross(terms, terms)
    return matrices


def row_units(rows: Rows, as_positive: Floats, as_negative: Floats) -> Floats:
    """Give each unit's influence, from that of each row as a positive and as a negative."""
    (share, rest), (positive, negative) = rows.split(None), np.sqrt(rows.corrections)
    return rows.unit_influence(positive * share * as_positive + negative * rest * as_negative)


def row_spread(rows: Rows, as_positive: Floats, as_negative: Floats) -> Spread:
    """Give the standard error of one statistic, from influences as `row_units` takes them."""
    if undefined := too_few(rows.sizes):
        return undefined
    terms = row_units(rows, as_positive, as_negative)
    return from_variance(dot(terms, terms), rows.sizes)


def cross(a: Floats, b: Floats) -> Floats:
    """Sum the products of every row of ``a`` with every row of ``b``."""
    return np.einsum("...in,...jn->...ij", a, b)


def spread_of(variance: float, sizes: Sizes) -> Spread:
    """Give the spread of one statistic from its entry in a covariance matrix."""
    return too_few(sizes) or from_variance(variance, sizes)


def log_interval(value: float, spread: Spread, level: float, most: float = math.inf) -> Interval:
    """Give the interval that is symmetric in the logarithm of a positive value."""
    if not spread.se:
        return Interval(se=spread.se, cautions=spread.cautions or (no_variance(),))
    factor = math.exp(min(critical(level, spread.df) * spread.se / value, 700))
    method = Message("influence function, log scale")
    return Interval(float(value / factor), float(min(value * factor, most)), spread.se, method)


def no_variance() -> Caution:
    return Caution("zero-variance", "The variance is zero, so there is no interval.")


def critical_for(level: float, sizes: Sizes) -> float:
    """Give the standard errors from a value to its limits; more when clusters are few."""
    return critical(level, from_variance(0, sizes).df)


def share_limits(share: Floats, variance: Floats, n: Any, z: float) -> tuple[Floats, Floats]:
    """Give Wilson's limits at the sample size that would have this variance, or at ``n`` if 0."""
    binomial = share * (1 - share)
    with np.errstate(divide="ignore", invalid="ignore"):
        n = np.where((binomial < 1e-15) | (variance == 0), n, binomial / variance)
        return wilson(share.clip(0, 1), n, z)


def effective_size(sizes: Sizes) -> float:
    """Give the number of independent, equally weighted subjects that a sample is worth."""
    return min(sizes.effective_positive + sizes.effective_negative, sizes.clusters or math.inf)


def reached(edges: Floats, scores: Array, side: Side = "right") -> Ints:
    """Count the rising edges that each score reaches or, with ``side="left"``, exceeds."""
    return _like(scores, edges).searchsorted(scores, side)


def coarsen(source: Source, edges: Floats, side: Side = "right") -> Source:
    """Replace each score by the number of edges that it has `reached`, in one pass."""
    if isinstance(source, ArraySource) and not source.rows.independent:
        return ArraySource(replace(source.rows, score=reached(edges, source.rows.score, side)))
    parts = source.map(partial(_between, edges, side), _EVERYTHING)
    amounts = np.sum(parts, axis=0)
    tp, fp = running(amounts[:2])
    squares = amounts[2:] if source.weighted else None
    tally = Tally(tp, fp, tp.item(-1), fp.item(-1), np.arange(len(edges), -1, -1), None, squares)
    return TallySource([tally], False, source.sizes)


def _like(scores: Array, edges: Floats) -> Array:
    """Take edges in the scores' own type, so that a float32 0.7 lies on an edge of 0.7."""
    return edges.astype(scores.dtype) if scores.dtype.kind == "f" else edges


def _between(edges: Floats, side: Side, block: Tally) -> Array:
    """Sum the classes, and their squares, between the edges from the top down."""
    rising = block.observed[::-1]
    short = rising.searchsorted(_like(rising, edges), "left" if side == "right" else "right")
    points = np.concatenate([[0], len(block) - short[::-1], [len(block)]])
    squares = () if block.squares is None else running(block.squares)
    return np.diff([totals[points] for totals in (block.tp, block.fp, *squares)])


def _products(influence: Influence, corrections: tuple[float, float], block: Tally) -> Floats:
    as_positive, as_negative = (
        values * math.sqrt(factor)
        for values, factor in zip(influence(block), corrections, strict=True)
    )
    pos, neg, both = (block.pos, block.neg, None) if block.squares is None else block.squares
    products = cross(as_positive * pos, as_positive) + cross(as_negative * neg, as_negative)
    if both is None:
        return products
    mixed = cross(as_positive * both, as_negative)
    return products + mixed + mixed.swapaxes(-1, -2)
