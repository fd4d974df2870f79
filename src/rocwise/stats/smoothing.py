"""What a smoother gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import EVERY_SCORE, Influence, Need, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats
from rocwise.stats.influence import Spread, from_variance, spread, too_few

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class Smooth:
    """A fitted curve. ``influence()`` gives that of its area, on blocks with every score."""

    fpr: Floats
    sensitivity: Floats
    area: float
    parameters: dict[str, float]
    influence: Callable[[], Influence]

    def spread(self, source: Source) -> Spread:
        """Give the standard error of the area, for which no run of negatives may be pooled."""
        if not isinstance(source, ArraySource):
            return spread(_Unpooled(source), self.influence())
        if undefined := too_few(source.sizes):
            return undefined
        rows, (tally, entry) = source.rows, source.locate(EVERY_SCORE)
        classes = zip(rows.split(None), self.influence()(tally), rows.corrections, strict=True)
        values = np.sum([share * of[entry] * factor**0.5 for share, of, factor in classes], axis=0)
        terms = rows.unit_influence(values)
        return from_variance(dot(terms, terms), source.sizes)


class _Unpooled:
    """A source that always gives every score."""

    def __init__(self, source: Source) -> None:
        self.lower, self.weighted, self.sizes = source.lower, source.weighted, source.sizes
        self.rows, self._map = None, source.map

    def map(self, work: Callable[[Tally], T], need: Need = EVERY_SCORE) -> list[T]:
        return self._map(work, need._replace(scores=True, every=True))
