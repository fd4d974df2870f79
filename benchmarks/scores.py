"""Simulated scores of many shapes."""

import numpy as np


def _nearly_sorted(rng, z):
    order = z.argsort()
    moved = rng.choice(len(z), len(z) // 100, replace=False)
    order[moved] = order[rng.permutation(moved)]
    return order


CONTINUOUS = {
    "normal": lambda rng, z: z,
    "uniform": lambda rng, z: (z.argsort().argsort() + rng.random(len(z))) / len(z),
    "skewed": lambda rng, z: np.exp(2 * z),
    "heavy-tailed": lambda rng, z: z / np.abs(rng.normal(size=len(z))),
}
TIED = {
    "rounded": lambda rng, z: z.round(3),
    "few values": lambda rng, z: z.round().clip(-2, 2),
    "half zeros": lambda rng, z: np.maximum(z - np.median(z), 0),
}
ORDERED = {
    "sorted": lambda rng, z: z.argsort(),
    "reversed": lambda rng, z: z.argsort()[::-1],
    "nearly sorted": _nearly_sorted,
}


def sample(n, shape="normal", dtype="float64", prevalence=0.3, seed=0):
    """Give a boolean outcome and a score whose AUC is about 0.76."""
    rng = np.random.default_rng(seed)
    truth = rng.random(n) < prevalence
    z = rng.normal(size=n) + truth
    if shape in ORDERED:
        order = ORDERED[shape](rng, z)
        return truth[order], z[order].astype(dtype)
    return truth, (CONTINUOUS | TIED)[shape](rng, z).astype(dtype)
