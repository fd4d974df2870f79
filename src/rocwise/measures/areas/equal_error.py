"""The equal error rate: where the curve meets the line from (0, 1) to (1, 0)."""

import math
from functools import partial
from typing import Any

import numpy as np

from rocwise.i18n import N_
from rocwise.inference.statistic import Statistic
from rocwise.points.segments import coordinates, rise
from rocwise.ranking.source import Influence, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats

_LEVEL = 1e-12  # heights closer than this differ only by rounding


class EqualError(Statistic):
    """The false positive rate that equals the false negative rate, on the interpolated curve."""

    name = N_("Equal error rate")

    def part(self, block: Tally) -> Any:
        return _fpr_at((1.0,), block)[0]

    def influence(self, source: Source, value: float) -> Influence:
        # The slope of the curve divides the variance between the classes. A staircase has none,
        # so it is taken over about two standard errors on either side.
        reach = min(1.0, 3 * math.sqrt(value * (1 - value) / source.sizes.smaller) + _LEVEL)
        before, after = np.sum(source.map(partial(_fpr_at, (1 - reach, 1 + reach))), axis=0)
        return partial(_influence, value, (after - before) / (2 * reach))


EQUAL_ERROR = EqualError()


def _fpr_at(sums: tuple[float, ...], block: Tally) -> Floats:
    """Give a block's part of the false positive rate where it and the sensitivity have each sum."""
    x, y = coordinates(block)
    return np.array([rise(x + y, x, at) for at in sums])


def _influence(value: float, flatness: float, block: Tally) -> tuple[Floats, Floats]:
    y = coordinates(block)[1]
    above = 1 - value - (y[1:] + y[:-1]) / 2
    called = (0.5 + above * (abs(above) > _LEVEL) / (np.diff(y) + _LEVEL)).clip(0, 1)
    return (
        flatness * (1 - value - called) / block.positives,
        (1 - flatness) * (called - value) / block.negatives,
    )
