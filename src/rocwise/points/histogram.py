"""The weight of each class in ranges of the score."""

from functools import partial

import numpy as np

from rocwise.ranking.source import EVERY_SCORE, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Array, Floats


def histogram(source: Source, edges: Array) -> Floats:
    """Count positives (first row) and negatives below, between and from the rising edges.

    A score on an edge belongs to the range above it.
    """
    return np.sum(source.map(partial(_counts, edges, source.lower), EVERY_SCORE), axis=0)


def _counts(edges: Array, lower: bool, block: Tally) -> Floats:
    rising = block.observed if lower else block.observed[::-1]
    below = np.r_[0, rising.searchsorted(edges), len(block)]
    cuts = below if lower else len(block) - below
    return np.abs(np.diff([block.tp[cuts], block.fp[cuts]])).astype(float)
