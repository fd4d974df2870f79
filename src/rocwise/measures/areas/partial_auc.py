"""The area under part of the ROC curve.

McClish (1989), Medical Decision Making 9, 190-195, has the area and its standardised scale.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rocwise.i18n import N_
from rocwise.inference.statistic import Statistic
from rocwise.points.segments import ROUNDING, coordinates, passed, rise
from rocwise.ranking.source import Influence, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats

NAMES = {
    "mcclish": N_("Partial AUC (McClish)"),
    "raw": N_("Partial AUC (raw)"),
    "mean": N_("Partial AUC (mean)"),
}


@dataclass(frozen=True)
class PartialAuc(Statistic):
    """The mean sensitivity over a range of the false positive rate.

    ``by_sensitivity`` makes it the mean specificity over a range of the sensitivity. A limit
    inside a tie cuts its diagonal segment.
    """

    low: float
    high: float
    by_sensitivity: bool = False

    name = NAMES["mean"]

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def chance(self) -> float:
        """The value for the diagonal."""
        middle = (self.low + self.high) / 2
        return 1 - middle if self.by_sensitivity else middle

    def scaling(self, scale: str) -> tuple[float, float]:
        """Give the factor and the offset that put the value on a named scale."""
        if scale == "mcclish":
            factor = 0.5 / (1 - self.chance)
            return factor, 1 - factor
        return (self.width if scale == "raw" else 1.0), 0.0

    def part(self, block: Tally) -> Any:
        x, y = self._axes(block)
        return dot(np.diff(y), self._placements(x))

    def value(self, source: Source) -> float:
        return min(1.0, super().value(source))

    def influence(self, source: Source, value: float) -> Influence:
        return partial(self._influence, value, np.sum(source.map(self._heights), axis=0))

    def _range(self) -> tuple[float, float]:
        return (1 - self.high, 1 - self.low) if self.by_sensitivity else (self.low, self.high)

    def _axes(self, block: Tally) -> tuple[Floats, Floats]:
        """Give the points; by sensitivity, those of the curve with classes and order reversed."""
        x, y = coordinates(block)
        return (1 - y[..., ::-1], 1 - x[..., ::-1]) if self.by_sensitivity else (x, y)

    def _placements(self, x: Floats) -> Floats:
        """Give the fraction of the range over which a subject of each entry is counted in y."""
        low, high = self._range()
        inside = x.clip(low, high)
        within = (passed(x, low) + passed(x, high)) / 2 * np.diff(inside)
        return (high - inside[..., 1:] + within) / (high - low)

    def _heights(self, block: Tally) -> Floats:
        """Give a block's part of the height at each limit; that of a vertical run is its top."""
        return np.array([rise(*self._axes(block), limit + ROUNDING) for limit in self._range()])

    def _influence(self, value: float, heights: Floats, block: Tally) -> tuple[Floats, Floats]:
        x, y = self._axes(block)
        start, end = (
            limit * height - np.diff(y) * passed(x, limit) ** 2 / 2 - (height - y[1:]).clip(0)
            for limit, height in zip(self._range(), heights, strict=True)
        )
        of_y, of_x = self._placements(x) - value, (end - start) / self.width - value
        as_positive, as_negative = (of_x[::-1], of_y[::-1]) if self.by_sensitivity else (of_y, of_x)
        return as_positive / block.positives, as_negative / block.negatives
