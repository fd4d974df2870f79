"""The Kolmogorov-Smirnov distance between the scores of the two classes."""

from functools import partial
from typing import Any

import numpy as np

from rocwise.i18n import N_
from rocwise.inference.statistic import Statistic
from rocwise.points.rates import youden
from rocwise.points.segments import ROUNDING, coordinates
from rocwise.ranking.source import Influence, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats


class Ks(Statistic):
    """The curve's greatest vertical distance from the diagonal. Blocks combine by their maximum."""

    name = N_("KS statistic")

    def part(self, block: Tally) -> Any:
        return np.abs(np.subtract(*coordinates(block))).max(axis=-1)

    def value(self, source: Source) -> float:
        return float(max(source.map(self.part)))

    def influence(self, source: Source, value: float) -> Influence:
        return partial(_influence, *farthest(source))


KS = Ks()


def farthest(source: Source) -> tuple[float, float]:
    """Give the false positive rate and the sensitivity of the point farthest from the diagonal."""
    return _first_farthest(*np.transpose(source.map(_farthest)))


def under_diagonal(*cells: Any) -> Any:
    """Give the criterion that is greatest at the farthest point below the diagonal."""
    return -youden(*cells)


def _farthest(block: Tally) -> tuple[float, float]:
    return _first_farthest(*coordinates(block))


def _first_farthest(x: Floats, y: Floats) -> tuple[float, float]:
    distance = np.abs(y - x)
    point = (distance >= distance.max() - ROUNDING).argmax()
    return float(x[point]), float(y[point])


def _influence(fpr: float, sensitivity: float, block: Tally) -> tuple[Floats, Floats]:
    reached = np.add(*coordinates(block))
    called = (reached[1:] + reached[:-1]) / 2 < fpr + sensitivity
    side = 1 if sensitivity >= fpr else -1
    return side * (called - sensitivity) / block.positives, side * (fpr - called) / block.negatives
