"""Drawing with replacement from cells of exchangeable units."""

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

    def draw(self, generator: "np.random.Generator", size: int, compiled: bool = False) -> Array:
        """Give the number of units drawn from each cell, in a row for each replicate."""
        cells = len(self.sizes)
        if self.cell_of_unit is None:
            return generator.multinomial(self.total, self.sizes / self.total, size)
        words = generator.bit_generator.random_raw((size, (self.total + 1) // 2))
        bits = words.view(np.uint32)
        if compiled:
            from rocwise.ranking.draw_kernels import count_draws

            counts = np.zeros((size, cells), np.int32)
            with IfCompiled():
                count_draws(bits, self.cell_of_unit, counts)
                return counts
        units = np.multiply(bits[:, : self.total], self.total, dtype=np.int64)
        units >>= 32
        drawn = self.cell_of_unit.take(units) + np.arange(0, size * cells, cells)[:, None]
        return np.bincount(drawn.ravel(), minlength=size * cells).reshape(size, cells)
