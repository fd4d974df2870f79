"""The rates of a 2x2 table, each written once for numbers and for arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

Formula = Callable[[Any, Any, Any, Any], Any]

RATES: dict[str, Formula] = {
    "sensitivity": lambda tp, fp, tn, fn: tp / (tp + fn),
    "specificity": lambda tp, fp, tn, fn: tn / (tn + fp),
    "fpr": lambda tp, fp, tn, fn: fp / (tn + fp),
    "ppv": lambda tp, fp, tn, fn: tp / (tp + fp),
    "npv": lambda tp, fp, tn, fn: tn / (tn + fn),
    "accuracy": lambda tp, fp, tn, fn: (tp + tn) / (tp + fp + tn + fn),
}


def rate(name: str, tp: Any, fp: Any, tn: Any, fn: Any) -> Any:
    """Give a rate by name; it is NaN where its denominator and numerator are both zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return RATES[name](*(np.asarray(cell, dtype=float) for cell in (tp, fp, tn, fn)))
