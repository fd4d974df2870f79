"""Allowing for a cut-off that was chosen on the rows in which it is then tested.

Whatever rule chose it, its statistic is at most the largest over all the cut-offs on offer. So the
tail of that maximum is a valid p-value, and its quantile widens an interval enough.
"""

import math

import numpy as np

from rocwise.inference.intervals import critical, p_value
from rocwise.results.arrays import Array, Ints

SMALLEST_GROUP = 0.1  # the share of subjects on either side of the cut-offs on offer


class MaximalStatistic:
    """The largest standardised rank statistic over the cut-offs of a score with no effect.

    The cut-offs are those between the 10th and 90th centiles. If the chosen one, which leaves
    ``n_below`` subjects under it, lies further out, the range reaches as far on both sides.
    """

    def __init__(self, score: Array, count: Ints | None, n_below: int) -> None:
        tied = np.bincount(np.unique(score, return_inverse=True)[1], count)
        below, n = tied.cumsum()[:-1], tied.sum()
        least = min(SMALLEST_GROUP * n, n_below, n - n_below)
        below = below[np.minimum(below, n - below) >= least]
        self._log_odds = np.log(below / (n - below))

    def p_value(self, z: float) -> float:
        """Give the smaller of two bounds on the chance that the maximum reaches ``z``.

        One suits many cut-offs: Lausen and Schumacher (1992), Biometrics 48, 73-85. The other
        suits few: Worsley (1982), Biometrika 69, 297-302, with the exact chance of each crossing.
        """
        from scipy.special import owens_t

        z, gaps = abs(z), np.diff(self._log_odds)
        # Neighbouring statistics have the correlation exp(-gap / 2).
        found = p_value(z) + 4 * float(owens_t(z, np.sqrt(np.tanh(gaps / 4))).sum())
        if z > 1:
            density = math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
            found = min(found, density * ((z - 1 / z) * float(gaps.sum()) + 4 / z))
        return min(found, 1.0)

    def critical(self, level: float) -> float:
        """Give the value that the maximum exceeds with the chance ``1 - level``."""
        from scipy.optimize import brentq

        if len(self._log_odds) < 2:
            return critical(level)
        return float(brentq(lambda z: self.p_value(z) - (1 - level), 0, 40))
