"""From the rank sums of many columns to areas, standard errors, p values and q values."""

import math

import numpy as np

from rocwise.ranking.columns import RankSums
from rocwise.results.arrays import Bools, Floats


def areas(sums: RankSums) -> Floats:
    """Give each AUC; NaN where a class has no value in the column."""
    with np.errstate(invalid="ignore"):
        return sums.wins / (2 * sums.size * sums.rest)


def standard_errors(sums: RankSums) -> Floats:
    """Give DeLong's standard errors; NaN where a class has fewer than two values.

    DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845.
    """
    m, n = sums.size, sums.rest
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = sums.own_scatter * (m / (m - 1)) + sums.rest_scatter * (n / (n - 1))
        is_flat = (sums.wins == 0) | (sums.wins == 2 * m * n) | is_constant(sums)
        se = np.where(is_flat, 0, np.sqrt(variance) / (2 * m * n))
    return np.where(np.minimum(m, n) > 1, se, np.nan)


def is_constant(sums: RankSums) -> Bools:
    """Mark the columns whose values are all the same."""
    return _untied(sums) <= 0


def z_scores(sums: RankSums) -> Floats:
    """Give the size of each rank-sum statistic, corrected for ties and for continuity.

    Mann and Whitney (1947), Annals of Mathematical Statistics 18, 50-60.
    """
    pairs, total = sums.size * sums.rest, sums.size[0] + sums.rest[0]
    excess = np.maximum(abs(sums.wins - pairs) - 1, 0) / 2
    with np.errstate(divide="ignore", invalid="ignore"):
        z = excess / np.sqrt(pairs * (_untied(sums) / (12.0 * total * (total - 1))))
    return np.where(pairs == 0, np.nan, np.where(excess == 0, 0, z))


def p_values(z: Floats) -> Floats:
    """Give two-sided normal tails, without the time that importing SciPy takes."""
    tails = map(math.erfc, (z.ravel() / math.sqrt(2)).tolist())
    return np.fromiter(tails, float, z.size).reshape(z.shape)


def _untied(sums: RankSums) -> Floats:
    """Give N^3 - N less the ties of each column. Two values make it at least 3 N (N - 1)."""
    total = (sums.size[0] + sums.rest[0]).astype(sums.ties.dtype)
    untied = total * (total * total - 1) - sums.ties
    return np.where(untied < total * (total - 1), 0, untied)
