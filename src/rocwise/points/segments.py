"""The ROC curve as straight segments, one for each entry of a block."""

import numpy as np

from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats

ROUNDING = 1e-13  # of a rate, such as 1 - 0.9 or one from sums of weights


def coordinates(block: Tally) -> tuple[Floats, Floats]:
    """Give the false positive rate and the sensitivity at each point."""
    return (
        block.fp / np.expand_dims(block.negatives, -1),
        block.tp / np.expand_dims(block.positives, -1),
    )


def passed(x: Floats, at: float) -> Floats:
    """Give the fraction of each segment at or before ``x = at``. ``x`` never falls."""
    return 1 - ((x[..., 1:] - at) / (np.diff(x) + 1e-300)).clip(0, 1)


def rise(x: Floats, y: Floats, at: float) -> Floats:
    """Give how far ``y`` rises in a block up to ``x = at``. Over all blocks it adds up to y."""
    return dot(np.diff(y), passed(x, at))
