"""The rates of a 2x2 table, each written once for numbers and for arrays."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rocwise.i18n import N_
from rocwise.results.rates import SYNONYMS
from rocwise.validation.options import check_choice

Formula = Callable[..., Any]


class Rate(NamedTuple):
    """A function of ``tp, fp, tn, fn`` that their common scale does not change.

    ``mixed`` says that it depends on the prevalence. ``among`` marks the cells in the
    denominator of a plain proportion.
    """

    label: str
    formula: Formula
    mixed: bool = False
    among: tuple[int, int, int, int] | None = None
    bounds: tuple[float, float] = (0, 1)


def sensitivity(tp: Any, fp: Any, tn: Any, fn: Any) -> Any:
    return tp / (tp + fn)


def specificity(tp: Any, fp: Any, tn: Any, fn: Any) -> Any:
    return tn / (tn + fp)


def youden(*cells: Any) -> Any:
    """Youden (1950), Cancer 3, 32-35."""
    return sensitivity(*cells) + specificity(*cells) - 1


def f_score(tp: Any, fp: Any, tn: Any, fn: Any, beta: Any = 1) -> Any:
    return (1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp)


def kappa(tp: Any, fp: Any, tn: Any, fn: Any) -> Any:
    """Cohen (1960), Educational and Psychological Measurement 20, 37-46."""
    return 2 * (tp * tn - fp * fn) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))


def mcc(tp: Any, fp: Any, tn: Any, fn: Any) -> Any:
    """Matthews (1975), Biochimica et Biophysica Acta 405, 442-451."""
    return (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tn + fn)) / np.sqrt((tp + fn) * (tn + fp))


_POSITIVES, _NEGATIVES, _ALL = (1, 0, 0, 1), (0, 1, 1, 0), (1, 1, 1, 1)
_SIGNED, _RATIO = (-1, 1), (0, math.inf)

RATES: dict[str, Rate] = {
    "sensitivity": Rate(N_("Sensitivity"), sensitivity, among=_POSITIVES),
    "specificity": Rate(N_("Specificity"), specificity, among=_NEGATIVES),
    "ppv": Rate(N_("PPV"), lambda tp, fp, tn, fn: tp / (tp + fp), True, (1, 1, 0, 0)),
    "npv": Rate(N_("NPV"), lambda tp, fp, tn, fn: tn / (tn + fn), True, (0, 0, 1, 1)),
    "accuracy": Rate(
        N_("Accuracy"), lambda tp, fp, tn, fn: (tp + tn) / (tp + fp + tn + fn), True, _ALL
    ),
    "balanced_accuracy": Rate(N_("Balanced accuracy"), lambda *cells: (1 + youden(*cells)) / 2),
    "youden": Rate(N_("Youden index"), youden, bounds=_SIGNED),
    "f_score": Rate(N_("F-score"), f_score, True),
    "g_score": Rate(
        N_("G-score"), lambda tp, fp, tn, fn: tp / np.sqrt((tp + fp) * (tp + fn)), True
    ),
    "mcc": Rate(N_("MCC"), mcc, True, bounds=_SIGNED),
    "kappa": Rate(N_("Kappa"), kappa, True, bounds=_SIGNED),
    "lr_positive": Rate(
        N_("Positive likelihood ratio"),
        lambda tp, fp, tn, fn: tp * (tn + fp) / (fp * (tp + fn)),
        bounds=_RATIO,
    ),
    "lr_negative": Rate(
        N_("Negative likelihood ratio"),
        lambda tp, fp, tn, fn: fn * (tn + fp) / (tn * (tp + fn)),
        bounds=_RATIO,
    ),
    "odds_ratio": Rate(
        N_("Diagnostic odds ratio"), lambda tp, fp, tn, fn: tp * tn / (fp * fn), bounds=_RATIO
    ),
    "fpr": Rate(N_("False positive rate"), lambda tp, fp, tn, fn: fp / (tn + fp), among=_NEGATIVES),
    "fnr": Rate(N_("False negative rate"), lambda tp, fp, tn, fn: fn / (tp + fn), among=_POSITIVES),
    "positive_rate": Rate(
        N_("Share called positive"),
        lambda tp, fp, tn, fn: (tp + fp) / (tp + fp + tn + fn),
        True,
        _ALL,
    ),
    "lift": Rate(
        N_("Lift"),
        lambda tp, fp, tn, fn: tp * (tp + fp + tn + fn) / ((tp + fp) * (tp + fn)),
        True,
        bounds=_RATIO,
    ),
}
OTHER_NAMES = SYNONYMS | {"f1": "f_score"}


def own_rate(name: Any) -> str:
    """Check the name of a rate, which may be that of machine learning, and give its key in `RATES`.

    >>> own_rate("precision"), own_rate("f1"), own_rate("npv")
    ('ppv', 'f_score', 'npv')
    """
    own = OTHER_NAMES.get(name, name) if isinstance(name, str) else name
    check_choice("rates", own, RATES)
    return own


def restated(prevalence: float, tp: Any, fp: Any, tn: Any, fn: Any) -> tuple[Any, Any, Any, Any]:
    """Give the proportions of the four cells in a population with another prevalence."""
    positive, negative = prevalence / (tp + fn), (1 - prevalence) / (tn + fp)
    return tp * positive, fp * negative, tn * negative, fn * positive


def rate(
    name: str, tp: Any, fp: Any, tn: Any, fn: Any, beta: float = 1, prevalence: float | None = None
) -> Any:
    """Give a rate by name; it is NaN where its denominator and numerator are both zero.

    >>> float(rate("ppv", 9, 10, 90, 1, prevalence=0.5))
    0.9
    """
    cells: Any = [np.multiply(cell, 1.0) for cell in (tp, fp, tn, fn)]
    with np.errstate(divide="ignore", invalid="ignore"):
        if prevalence is not None and RATES[name].mixed:
            cells = restated(prevalence, *cells)
        return RATES[name].formula(*cells, *([beta] if name == "f_score" else []))
