"""Where one ROC curve lies above another."""

import numpy as np

from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats
from rocwise.stats.segments import ROUNDING, coordinates


def crossings(a: Tally, b: Tally) -> tuple[int, Floats]:
    """Give the side on which ``a`` starts (1 above, -1 below, 0 never apart) and the crossings.

    Each is a row of false positive rate and sensitivity. Curves that run together for a while
    and then part on the other side cross where they first met.
    """
    # Along the sum of its two rates, a curve has one height at each place, even on a staircase.
    curves = [(x + y, y) for x, y in map(coordinates, (a, b))]
    along = np.union1d(curves[0][0], curves[1][0])
    height = np.interp(along, *curves[0])
    lead = height - np.interp(along, *curves[1])
    apart = np.flatnonzero(np.abs(lead) > ROUNDING)
    sides = np.sign(lead[apart])
    last = apart[:-1][sides[1:] != sides[:-1]]
    share = lead[last] / (lead[last] - lead[last + 1])
    place, y = (v[last] + share * (v[last + 1] - v[last]) for v in (along, height))
    return int(sides[0]) if len(sides) else 0, np.stack([place - y, y], axis=1).clip(0, 1)
