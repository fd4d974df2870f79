"""What a smoother gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rocwise.inference import intervals
from rocwise.inference.influence import StandardError, row_standard_error, standard_error, worth
from rocwise.measures.areas import bounded
from rocwise.measures.areas.auc import AUC, hybrid_margins
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import EVERY_SCORE, Influence, Source
from rocwise.results.arrays import Floats
from rocwise.results.estimate import Interval


@dataclass(frozen=True, slots=True, eq=False)
class SmoothFit:
    """A fitted curve. ``influence()`` gives that of its area, on blocks with every score."""

    fpr: Floats
    sensitivity: Floats
    area: float
    parameters: dict[str, float]
    influence: Callable[[], Influence]

    def area_error(self, source: Source) -> StandardError:
        """Give the standard error of the area, for which no run of negatives may be pooled."""
        if not isinstance(source, ArraySource):
            return standard_error(source, self.influence(), EVERY_SCORE)
        tally, entry = source.locate(EVERY_SCORE)
        as_positive, as_negative = self.influence()(tally)
        return row_standard_error(source.rows, as_positive[entry], as_negative[entry])

    def interval(self, source: Source, level: float) -> Interval:
        """Give the logit interval of the area, extended towards 0.5 as that of the AUC is."""
        own, sizes = self.area_error(source), source.sizes
        interval = bounded.analytic(self.area, own, sizes.smaller, level)
        if not interval.se:
            return interval
        if sizes.clusters:
            placements = AUC.influence(source, AUC.value(source))
            sizes = worth(source, placements, standard_error(source, placements).se)
        z = intervals.critical(level, own.df)
        below, above = hybrid_margins(self.area, interval.se, sizes, z)
        low, high = self.area - below, self.area + above
        return replace(interval, low=low, high=high, method=bounded.WITH_TAIL)
