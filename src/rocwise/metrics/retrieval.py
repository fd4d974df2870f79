"""Precision, recall and F-scores."""

import math
from collections.abc import Collection
from typing import Any, Literal, get_args

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import _
from rocwise.metrics.targets import Target, check_positive_label, read_labels, read_pair
from rocwise.metrics.warning import warn, warn_undefined
from rocwise.points.rates import rate
from rocwise.ranking.crosstab import totals
from rocwise.results.arrays import Array, Floats
from rocwise.validation.options import check_choice

Average = Literal["binary", "micro", "macro", "weighted", "samples", None]
ZeroDivision = Literal["warn"] | float
_AVERAGES = get_args(Average)


def precision_recall_fscore_support(
    y_true: Any,
    y_pred: Any,
    *,
    beta: float = 1.0,
    labels: Any = None,
    pos_label: Any = 1,
    average: Average = None,
    warn_for: Collection[str] = ("precision", "recall", "f-score"),
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
) -> tuple[float | Floats, float | Floats, float | Floats, Array | None]:
    """Give precision, recall and the F-score of each class, or their averages.

    Returns
    -------
    precision, recall, f_score, support
        Arrays by class or, with an ``average``, three numbers and ``None``.

    Examples
    --------
    >>> precision_recall_fscore_support([0, 1, 1, 1], [0, 1, 0, 0], average="binary")
    (1.0, 0.3333333333333333, 0.5, None)
    """
    check_choice("average", average, _AVERAGES)
    if zero_division == zero_division:  # NaN is a choice too
        check_choice("zero_division", zero_division, ("warn", 0, 1, math.nan))
    if not beta >= 0:
        raise InputError("beta must not be negative.")
    true, predicted, weight = read_pair(y_true, y_pred, sample_weight)
    labels = _chosen_labels(true, labels, pos_label, average)
    sums = _sums(true, predicted, weight, labels, average == "samples")
    tp, called, support = sums.sum(axis=1, keepdims=True) if average == "micro" else sums
    cells = tp, called - tp, 0, support - tp
    f_name = "ppv" if beta == 0 else "sensitivity" if math.isinf(beta) else "f_score"
    results = []
    for metric, name in (("precision", "ppv"), ("recall", "sensitivity"), ("f-score", f_name)):
        values = rate(name, *cells, beta=beta)
        if np.isnan(values).any():
            values[np.isnan(values)] = 0 if zero_division == "warn" else zero_division
            if zero_division == "warn" and metric in warn_for:
                warn_undefined(
                    _(
                        "Some {metric} is 0/0 and is taken as 0; zero_division= sets that.",
                        metric=metric,
                    )
                )
        weights = support if average == "weighted" else weight if average == "samples" else None
        results.append(values if average is None else _mean(values, weights))
    return results[0], results[1], results[2], support if average is None else None


def precision_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
) -> float | Floats:
    """Give ``tp / (tp + fp)``.

    Returns
    -------
    float or ndarray
        With ``average=None``, a value for each class.
    """
    return precision_recall_fscore_support(**locals(), warn_for=["precision"])[0]


def recall_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
) -> float | Floats:
    """Give ``tp / (tp + fn)``.

    Returns
    -------
    float or ndarray
        With ``average=None``, a value for each class.
    """
    return precision_recall_fscore_support(**locals(), warn_for=["recall"])[1]


def fbeta_score(
    y_true: Any,
    y_pred: Any,
    *,
    beta: float,
    labels: Any = None,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
) -> float | Floats:
    """Give the harmonic mean of precision and recall, with recall ``beta`` times as important.

    Returns
    -------
    float or ndarray
        With ``average=None``, a value for each class.
    """
    return precision_recall_fscore_support(**locals(), warn_for=["f-score"])[2]


def f1_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
) -> float | Floats:
    """Give the harmonic mean of precision and recall.

    Returns
    -------
    float or ndarray
        With ``average=None``, a value for each class.
    """
    return fbeta_score(**locals(), beta=1)


def _chosen_labels(true: Target, labels: Any, pos_label: Any, average: Average) -> list[Any]:
    if not true.multilabel:
        check_choice("average", average, [a for a in _AVERAGES if a != "samples"])
    if average == "binary":
        if true.multilabel or len(true.classes) > 2:
            raise InputError(
                "average='binary' needs two classes. Choose 'macro', 'micro', 'weighted' or None."
            )
        check_positive_label(pos_label, true.classes)
        return [pos_label]
    if pos_label not in (None, 1):
        warn(_("pos_label counts only with average='binary'. For one class, use labels=."))
    chosen = list(true.classes) if labels is None else read_labels(labels)
    if true.multilabel and not set(chosen) <= set(true.classes):
        raise InputError("labels must be column numbers, from 0 to {last}.", last=true.classes[-1])
    return chosen


def _sums(
    true: Target, predicted: Target, weight: Array | None, labels: list[Any], by_row: bool
) -> Array:
    """Give three rows: the true positives, the rows called positive, and the positive rows."""
    if true.multilabel:
        is_true, called = true.codes[:, labels], predicted.codes[:, labels]
        flags = np.stack([is_true & called, called, is_true])
        if by_row:
            return flags.sum(axis=2) * (1 if weight is None else weight)
        return flags.sum(axis=1) if weight is None else weight @ flags
    right, k = true.codes == predicted.codes, len(true.classes)
    hits = totals(true.codes, k + 1, right if weight is None else right * weight)
    sums = np.stack([hits, *(totals(each.codes, k + 1, weight) for each in (predicted, true))])
    position = {label: i for i, label in enumerate(true.classes)}
    return sums[:, [position.get(label, k) for label in labels]]


def _mean(values: Floats, weights: Array | None) -> float:
    """Average the values that are not NaN, equally if all their weights are zero."""
    known = ~np.isnan(values)
    if not known.any():
        return math.nan
    weights = weights[known] if weights is not None and weights[known].sum() else None
    return float(np.average(values[known], weights=weights))
