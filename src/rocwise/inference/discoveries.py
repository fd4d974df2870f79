"""The false-discovery rate of many tests."""

import numpy as np

from rocwise.results.arrays import Floats


def q_values(p: Floats) -> Floats:
    """Give the least false-discovery rate at which each test is a discovery. NaN is no test.

    Benjamini and Hochberg (1995), Journal of the Royal Statistical Society B 57, 289-300. SciPy has
    this too, but takes longer to import than a screen takes to run.
    """
    q, tested = np.full(len(p), np.nan), np.flatnonzero(p == p)
    falling = tested[p[tested].argsort()[::-1]]
    q[falling] = np.minimum.accumulate(p[falling] * (len(tested) / np.arange(len(tested), 0, -1)))
    return q
