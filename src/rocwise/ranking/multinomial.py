"""Drawing with replacement from cells of exchangeable units."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from rocwise.ranking.jit_policy import IfCompiled
from rocwise.results.arrays import Array, Ints

# A binomial draw per cell costs as much as drawing this many units one by one.
_UNITS_PER_BINOMIAL = 24
# Up to here, 32 random bits choose a unit evenly to within 0.1%.
_MOST_SINGLE_DRAWS = 1 << 22


class MultinomialSampler:
    """Cells of the given sizes, from which a replicate draws as many units as they hold."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes, self.total = sizes, int(sizes.sum())
        singly = self.total <= min(_UNITS_PER_BINOMIAL * len(sizes), _MOST_SINGLE_DRAWS)
        self.cell_of_unit = np.arange(len(sizes), dtype=np.uint32).repeat(sizes) if singly else None

    def draw(self, generator: "np.random.Generator", size: int) -> Array:
        """Give the number of units drawn from each cell, in a row for each replicate."""
        cells = len(self.sizes)
        if self.cell_of_unit is None:
            return generator.multinomial(self.total, self.sizes / self.total, size)
        words = generator.bit_generator.random_raw((size, (self.total + 1) // 2))
        bits = words.view(np.uint32)
        units = np.multiply(bits[:, : self.total], self.total, dtype=np.int64)
        units >>= 32
        drawn = self.cell_of_unit.take(units) + np.arange(0, size * cells, cells)[:, None]
        return np.bincount(drawn.ravel(), minlength=size * cells).reshape(size, cells)


def draw_strata(
    strata: Sequence[MultinomialSampler],
    generator: "np.random.Generator",
    size: int,
    compiled: bool,
) -> Array:
    """Give the draws of several samplers side by side. Kernels need a generator on SFC64."""
    if compiled and all(stratum.cell_of_unit is not None for stratum in strata):
        with IfCompiled():
            from rocwise.ranking.draw_kernels import count_draws

            *firsts, cells = accumulate((len(stratum.sizes) for stratum in strata), initial=0)
            drawn = np.zeros((size, cells), np.int32)
            state: Any = generator.bit_generator.state
            assert state["bit_generator"] == "SFC64"
            for stratum, first in zip(strata, firsts, strict=True):
                count_draws(state["state"]["state"], stratum.cell_of_unit, first, drawn)
            generator.bit_generator.state = state
            return drawn
    return np.hstack([stratum.draw(generator, size) for stratum in strata])
