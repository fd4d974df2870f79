"""The limits of `auc.delong_interval` for arrays of AUCs, each of independent rows."""

import numpy as np

from rocwise.inference.proportion import wilson
from rocwise.measures.areas.auc import as_subjects, score_variance
from rocwise.results.arrays import Array, Floats


def delong_limits(
    auc: Floats, se: Floats, m: Array, n: Array, z: float, ci: str
) -> tuple[Floats, Floats]:
    """Give the low and the high limits. They are NaN where the standard error is."""
    if ci == "delong":
        return np.maximum(auc - z * se, 0), np.minimum(auc + z * se, 1)
    # The interval of an AUC under 0.5 mirrors that of one above.
    area, flat = np.maximum(auc, 1 - auc), se == 0
    with np.errstate(divide="ignore", invalid="ignore"):
        shrink = np.exp(-z * se / (area * (1 - area)))
        low, high = area * shrink / (area * shrink + 1 - area), area / (area + (1 - area) * shrink)
    if ci == "hybrid":
        at = np.nonzero(z * z * score_variance(low, m, n) > (area - low) ** 2)
        unseen = z * z / (np.minimum(m[at], n[at]) + z * z)
        most = np.hypot(area[at] - low[at], (2 * area[at] - 1) * unseen)
        low[at] = np.maximum(_score_low(area[at], m[at], n[at], z), area[at] - most)
    low[flat] = _score_low(area[flat], m[flat], n[flat], z)
    high[flat] = 1 - _score_low(1 - area[flat], m[flat], n[flat], z)
    return np.where(auc < 0.5, 1 - high, low), np.where(auc < 0.5, 1 - low, high)


def _score_low(auc: Floats, m: Array, n: Array, z: float) -> Floats:
    m, n = m.astype(float), n.astype(float)
    low, before = auc, np.inf
    while z and (abs(low - before) > 1e-14).any():
        low, before = wilson(auc, as_subjects(low, m, n), z)[0], low
    return low
