"""What a smoother gives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import EVERY_SCORE, Influence, Source
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Floats
from rocwise.stats.influence import Spread, from_variance, spread, too_few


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
            return spread(source, self.influence(), EVERY_SCORE)
        if undefined := too_few(source.sizes):
            return undefined
        rows, (tally, entry) = source.rows, source.locate(EVERY_SCORE)
        classes = zip(rows.split(None), self.influence()(tally), rows.corrections, strict=True)
        values = np.sum([share * of[entry] * factor**0.5 for share, of, factor in classes], axis=0)
        terms = rows.unit_influence(values)
        return from_variance(dot(terms, terms), source.sizes)
