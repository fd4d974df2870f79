"""The covariance of several statistics, from influence functions that may use the scores."""

import math
from functools import partial

import numpy as np

from rocwise.inference.influence import row_units, too_few
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import EVERY_SCORE, EVERYTHING, Influence, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats


def covariance(source: Source, influence: Influence) -> Floats:
    """Give the covariance matrix of statistics whose influences have the shape (..., k, entries).

    The result has the shape (..., k, k), and is NaN if a class is too small to show how it varies.
    """
    if too_few(source.sizes):
        return source.map(partial(_products, influence, (math.nan, math.nan)), EVERYTHING)[0]
    if not isinstance(source, ArraySource) or source.rows.independent:
        work = partial(_products, influence, source.sizes.corrections)
        return np.sum(source.map(work, EVERYTHING), axis=0)
    tally, entry = source.locate(EVERY_SCORE)
    as_positive, as_negative = influence(tally)
    *batch, k, _ = as_positive.shape
    matrices = np.empty((*batch, k, k))
    for at in np.ndindex(*batch):
        pairs = zip(as_positive[at], as_negative[at], strict=True)
        terms = np.stack([row_units(source.rows, a[entry], b[entry]) for a, b in pairs])
        matrices[at] = cross(terms, terms)
    return matrices


def cross(a: Floats, b: Floats) -> Floats:
    """Sum the products of every row of ``a`` with every row of ``b``."""
    return np.einsum("...in,...jn->...ij", a, b)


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
