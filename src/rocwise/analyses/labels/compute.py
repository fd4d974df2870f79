"""The metrics of a confusion matrix of any size, whose rows are the true classes.

Each is a function of sums over the classes' own 2x2 tables, so one routine differentiates all.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rocwise.points.rates import rate
from rocwise.results.arrays import Array, Floats

_STEP = 1e-30  # complex-step derivative: Squire and Trapp (1998), SIAM Review 40, 110-112


def per_class(counts: Array) -> Array:
    """Give four rows: ``tp, fp, tn, fn`` of each class against the rest."""
    tp, true, called = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    fp = called - tp
    return np.stack([tp, fp, np.maximum(true.sum() - true - fp, 0), true - tp])


class Metric(NamedTuple):
    """``terms`` of each class's ``tp, fp, tn, fn``, whose sums over classes ``combine`` takes."""

    terms: Callable[..., Sequence[Any]]
    combine: Callable[..., Any] = np.divide

    def __call__(self, counts: Array) -> float:
        """Give the value, which is NaN where it is undefined."""
        return self.of_cells(per_class(counts))

    def of_cells(self, cells: Array) -> float:
        """Give the same from what `per_class` gives."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(self.combine(*np.sum(self.terms(*cells * 1.0), axis=1)))

    def influence(self, counts: Array, subjects: int) -> Floats:
        """Give the derivative of the value by each cell of the matrix.

        It is taken with half a subject less in the cell, and so comes close to the change from
        leaving one out. The plain derivative understates that where a class is rare.
        """
        total = counts.sum()
        cells = per_class(counts) / total
        slopes = []
        with np.errstate(divide="ignore", invalid="ignore"):
            sums = np.sum(self.terms(*cells), axis=1, keepdims=True)
            steps = _STEP * 1j - np.minimum(cells, 1 / subjects) / 2
            for chosen in np.eye(4):
                moved = sums + 1j * np.imag(self.terms(*(cells + chosen[:, None] * steps)))
                slopes.append(self.combine(*moved).imag / _STEP / total)
        tp, fp, tn, fn = slopes
        # A subject is a true negative of all but two classes; what all subjects share cancels.
        table = (fn - tn)[:, None] + (fp - tn)
        np.fill_diagonal(table, tp - tn)
        return table - (table * counts).sum() / total


def _agreement(tp: Any, fp: Any, tn: Any, fn: Any) -> Any:
    return tp * tn - fp * fn


def _recall_if_present(tp: Any, fp: Any, tn: Any, fn: Any) -> tuple[Any, Any]:
    present = (tp + fn).real > 0
    return np.where(present, tp / (tp + fn), 0), present


accuracy = Metric(lambda tp, fp, tn, fn: (tp, tp + fn))
balanced_accuracy = Metric(_recall_if_present)
# Cohen (1960), Educational and Psychological Measurement 20, 37-46.
kappa = Metric(lambda tp, fp, tn, fn: (_agreement(tp, fp, tn, fn), (tp + fn) * (tn + fn)))
# Gorodkin (2004), Computational Biology and Chemistry 28, 367-374.
mcc = Metric(
    lambda tp, fp, tn, fn: (
        _agreement(tp, fp, tn, fn),
        (tp + fp) * (tn + fn),
        (tp + fn) * (tn + fp),
    ),
    lambda agreement, called, true: agreement / np.sqrt(called * true),
)


def averaged(
    name: str, cells: Array, average: str | int, beta: float = 1, undefined: float | None = None
) -> Metric:
    """Give a rate of `points.rates` as a ``"macro"``, ``"weighted"`` or ``"micro"`` average.

    A number chooses one class instead. A class whose rate is 0/0 has the value ``undefined``.
    """
    formula = partial(rate, name, beta=beta)
    if average == "micro":
        return Metric(lambda *terms: terms, formula)
    defined = ~np.isnan(formula(*cells))
    substitute = math.nan if undefined is None else undefined
    k = len(defined)
    chosen = np.ones(k) if isinstance(average, str) else np.arange(k) == average

    def terms(tp: Any, fp: Any, tn: Any, fn: Any) -> tuple[Any, Any]:
        values = np.where(defined, formula(tp, fp, tn, fn), substitute)
        weights = tp + fn if average == "weighted" else chosen
        return np.where(weights.real > 0, values * weights, 0), weights

    return Metric(terms)
