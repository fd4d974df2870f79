import numpy as np

from tests.contract import Study


def genes(classes, width):
    rng = np.random.default_rng(5)
    y = np.arange(60) % classes
    values = rng.normal(np.outer(y, np.arange(width) < 8) * 1.5).T
    values[3, :4] = np.nan
    return {"y": y} | {f"g{at}": column for at, column in enumerate(values)}


SECTIONS = {"adds": "screen", "lacks": "distributions areas cutoffs", "figures": "ranking volcano"}
CASES = {
    "unasked": Study(
        {"truth": "y", "scores": "g*", "lower": "g1"},
        "Of 250 scores",
        genes(2, 250),
        **SECTIONS,
        cautions="scores-missing",
    ),
    "classes": Study(
        {"truth": "y", "screen": True, "methods": "standard"},
        "a separate family of tests",
        genes(3, 12),
        **SECTIONS,
    ),
}
