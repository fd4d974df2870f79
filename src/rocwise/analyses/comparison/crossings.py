"""Where one ROC curve lies above another."""

import numpy as np

from rocwise.inference.influence import too_few
from rocwise.inference.intervals import critical
from rocwise.measures.bands.compute import Heights, score_limits, simultaneous_critical
from rocwise.points.segments import ROUNDING, coordinates
from rocwise.ranking.source import Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats

GRID = np.array([1, 2, *range(5, 100, 5)]) / 100  # the false positive rates that are judged


def crossings(a: Tally, b: Tally) -> tuple[int, Floats]:
    """Give the side on which ``a`` starts (1 above, -1 below, 0 never apart) and the crossings.

    Each is a row of false positive rate and sensitivity. Curves that coincide for a while and then
    swap sides cross where they first met.
    """
    # Along the sum of its two rates, a curve has one height at each position, even on a staircase.
    curves = [(x + y, y) for x, y in map(coordinates, (a, b))]
    along = np.union1d(curves[0][0], curves[1][0])
    height = np.interp(along, *curves[0])
    difference = height - np.interp(along, *curves[1])
    distinct = np.flatnonzero(np.abs(difference) > ROUNDING)
    sides = np.sign(difference[distinct])
    last = distinct[:-1][sides[1:] != sides[:-1]]
    fraction = difference[last] / (difference[last] - difference[last + 1])
    position, y = (v[last] + fraction * (v[last + 1] - v[last]) for v in (along, height))
    return int(sides[0]) if len(sides) else 0, np.stack([position - y, y], axis=1).clip(0, 1)


def reversals(a: Source, b: Source, level: float) -> list[tuple[float, float]]:
    """Give the pairs of false positive rates at which first one curve leads, then the other.

    A lead counts where the simultaneous interval of the difference leaves out zero. Its limits
    come from those of the two curves, taken as independent (Zou and Donner 2008).
    """
    if too_few(a.sizes) or too_few(b.sizes):
        return []
    heights = Heights(GRID)
    first, second = heights.of(a), heights.of(b)
    difference = first - second
    # Most pairs fail this much weaker test, which needs neither the limits nor SciPy.
    binomial = first * (1 - first) / a.sizes.n_positive + second * (1 - second) / b.sizes.n_positive
    least = critical(level) * np.sqrt(binomial.clip(0))
    if not ((difference > least).any() and (-difference > least).any()):
        return []
    z = simultaneous_critical(GRID, min(a.sizes.smaller, b.sizes.smaller), level)
    low_a, high_a = score_limits(a, heights, first, level, z, simultaneous=True) - first
    low_b, high_b = score_limits(b, heights, second, level, z, simultaneous=True) - second
    sides = (difference > np.hypot(low_a, high_b)).astype(int) - (
        -difference > np.hypot(high_a, low_b)
    )
    rates, turns = GRID[sides != 0], np.flatnonzero(np.diff(sides[sides != 0]))
    return list(zip(rates[turns].tolist(), rates[turns + 1].tolist(), strict=True))
