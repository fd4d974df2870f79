"""What a smoother gives."""

from collections.abc import Callable
from dataclasses import dataclass

from rocwise.inference.influence import StandardError, row_standard_error, standard_error
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import EVERY_SCORE, Influence, Source
from rocwise.results.arrays import Floats


@dataclass(frozen=True, slots=True, eq=False)
class Smooth:
    """A fitted curve. ``influence()`` gives that of its area, on blocks with every score."""

    fpr: Floats
    sensitivity: Floats
    area: float
    parameters: dict[str, float]
    influence: Callable[[], Influence]

    def spread(self, source: Source) -> StandardError:
        """Give the standard error of the area, for which no run of negatives may be pooled."""
        if not isinstance(source, ArraySource):
            return standard_error(source, self.influence(), EVERY_SCORE)
        tally, entry = source.locate(EVERY_SCORE)
        as_positive, as_negative = self.influence()(tally)
        return row_standard_error(source.rows, as_positive[entry], as_negative[entry])
