"""Small reader studies, as long and as wide tables."""

import numpy as np
import polars as pl

COLUMNS = {"reader": "reader", "case": "case", "modality": "mode"}


def long_table(n_readers=4, modalities=("CT", "MRI"), n_cases=40, seed=0):
    rng = np.random.default_rng(seed)
    truth, shared = np.arange(n_cases) % 5 < 2, rng.normal(size=n_cases)
    parts = []
    for modality in modalities:
        seen = shared + rng.normal(size=n_cases)
        for reader in range(1, n_readers + 1):
            latent = seen + rng.normal(size=n_cases) + truth * rng.normal(2.2, 0.4)
            columns = {"case": np.arange(n_cases), "truth": 1 * truth, "reader": f"R{reader}"}
            rating = 1 + np.digitize(latent, [-1, 0.5, 1.5, 3])
            parts.append(pl.DataFrame(columns | {"mode": modality, "rating": rating}))
    return pl.concat(parts)


def wide_table(long):
    named = long.with_columns(name=pl.col("reader") + "_" + pl.col("mode"))
    return named.pivot("name", index=["case", "truth"], values="rating")
