"""Scores replaced by the range that they fall in, between rising edges."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from rocwise.points.thresholds import in_type_of
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import EVERYTHING, Source, TallySource
from rocwise.ranking.tally import Tally, running
from rocwise.results.arrays import Array, Floats, Ints

Side = Literal["left", "right"]


def reached(edges: Floats, scores: Array, side: Side = "right") -> Ints:
    """Count the rising edges that each score reaches or, with ``side="left"``, exceeds."""
    return in_type_of(scores, edges).searchsorted(scores, side)


def coarsen(source: Source, edges: Floats, side: Side = "right") -> Source:
    """Replace each score by the number of edges that it has `reached`, in one pass."""
    if isinstance(source, ArraySource) and not source.rows.independent:
        return ArraySource(replace(source.rows, score=reached(edges, source.rows.score, side)))
    amounts = np.sum(source.map(partial(_between, edges, side), EVERYTHING), axis=0)
    return TallySource([Tally.of(amounts, np.arange(len(edges), -1, -1))], False, source.sizes)


def _between(edges: Floats, side: Side, block: Tally) -> Array:
    """Sum the classes, and their squares, between the edges from the top down."""
    rising = block.observed[::-1]
    short = rising.searchsorted(in_type_of(rising, edges), "left" if side == "right" else "right")
    points = np.concatenate([[0], len(block) - short[::-1], [len(block)]])
    squares = () if block.squares is None else running(block.squares)
    return np.diff([totals[points] for totals in (block.tp, block.fp, *squares)])
