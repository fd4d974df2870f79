"""A 2x2 table with what is needed to tell how it varies from sample to sample."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rocwise.inference.influence import StandardError, too_few
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Sizes
from rocwise.results.arrays import Bools, Floats

_CLASS = np.array([0, 1, 1, 0])  # of tp, fp, tn and fn; 0 is positive
_STEP = 1e-30


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """The cells ``tp, fp, tn, fn``, and their products summed over the independent units.

    A unit's influence on a rate is its own four cells times the rate's gradient, so the sum of
    squared influences is a quadratic form in ``products``. ``sizes`` is ``None`` for plain
    counts, whose products are the cells themselves on the diagonal.
    """

    cells: Floats
    products: Floats
    sizes: Sizes | None = None

    @classmethod
    def of_counts(cls, tp: float, fp: float, tn: float, fn: float) -> Self:
        cells = np.array([tp, fp, tn, fn], float)
        return cls(cells, np.diag(cells))

    @classmethod
    def of_rows(cls, rows: Rows, called: Bools) -> Self:
        """Make the table of the rows, some of which are ``called`` positive."""
        positive, negative = rows.split(None)
        own = (positive * called, negative * called, negative * ~called, positive * ~called)
        weight = rows.total_weight
        cells = np.array([(cell if weight is None else cell * weight).sum() for cell in own], float)
        if rows.independent and not rows.weighted:
            return cls.of_counts(*cells)
        terms = np.stack([rows.unit_influence(cell.astype(float)) for cell in own])
        return cls(cells, np.einsum("iu,ju->ij", terms, terms), rows.sizes)

    @classmethod
    def of_squares(cls, cells: Any, sides: Floats, sizes: Sizes) -> Self:
        """Make the table from a tally's ``squares``, summed on each side of the cut-off."""
        above, below = sides
        products = np.diag([above[0], above[1], below[1], below[0]])
        products[0, 1] = products[1, 0] = above[2]
        products[2, 3] = products[3, 2] = below[2]
        return cls(np.array(cells), products, sizes)

    @property
    def clustered(self) -> bool:
        return self.sizes is not None and self.sizes.clusters is not None

    @property
    def unit(self) -> Floats:
        """The weight of a typical unit of each cell's class."""
        if self.sizes is None:
            return np.ones(4)
        return (np.bincount(_CLASS, self.cells) / np.maximum(self._effective, 1))[_CLASS]

    @property
    def _effective(self) -> Floats:
        assert self.sizes is not None
        return np.array([self.sizes.effective_positive, self.sizes.effective_negative])

    def padded(self, units: float) -> Self:
        """Add some typical units to every cell."""
        unit = self.unit
        products = self.products + np.diag(units * unit**2)
        return replace(self, cells=self.cells + units * unit, products=products)

    def moved(self, cells: Floats) -> Self:
        """Give a table with slightly other cells. Those that gain do so in typical units."""
        kept = np.divide(cells, self.cells, out=np.ones(4), where=cells < self.cells)
        gained = np.maximum(cells - self.cells, 0) * self.unit
        products = self.products * np.sqrt(np.outer(kept, kept)) + np.diag(gained)
        return replace(self, cells=cells, products=products)

    def gradient(self, formula: Callable[..., Any]) -> Floats:
        """Differentiate a rate by the cells. An imaginary step loses no digit to subtraction."""
        stepped = self.cells[:, None] / self.cells.sum() + np.eye(4) * _STEP * 1j
        return formula(*stepped).imag / _STEP / self.cells.sum()

    def standard_error(self, gradient: Floats) -> StandardError:
        """Give the standard error of the rate that has this gradient.

        With clusters each class has the factor ``m / (m - 1)`` of its effective number of them,
        and the degrees of freedom are Satterthwaite's over the two classes.
        """
        terms = self.products * np.outer(gradient, gradient)
        if self.sizes is None or self.sizes.clusters is None:
            return StandardError(math.sqrt(max(terms.sum(), 0)))
        freedom = self._effective - 1
        matters = np.bincount(_CLASS, self.cells * abs(gradient)) > 0
        if (freedom[matters] <= 0).any() and (undefined := too_few(self.sizes)):
            return undefined
        freedom[~matters] = math.inf
        factor = np.sqrt(1 + 1 / freedom)[_CLASS]
        terms *= np.outer(factor, factor)
        parts = np.array([terms[::3, ::3].sum(), terms[1:3, 1:3].sum()])  # positives, negatives
        denominator = (parts**2 / freedom).sum()
        df = min(
            parts.sum() ** 2 / denominator if denominator else math.inf, self.sizes.clusters - 1
        )
        return StandardError(math.sqrt(max(terms.sum(), 0)), df)
