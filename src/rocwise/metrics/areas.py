"""The ROC AUC and average precision, for two classes, many classes and many labels."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, get_args

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing, _
from rocwise.measures.areas.auc import AUC
from rocwise.metrics.curves import ranked
from rocwise.metrics.targets import (
    Target,
    check_positive_label,
    one_column,
    read_labels,
    read_scores,
    read_target,
    read_weight,
    same_lengths,
)
from rocwise.metrics.warning import warn, warn_undefined
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.crosstab import totals
from rocwise.ranking.transpose import transposed
from rocwise.results.arrays import Array, Bools, Floats
from rocwise.validation.options import check_choice

Average = Literal["macro", "micro", "weighted", "samples", None]
MultiClass = Literal["raise", "ovr", "ovo"]


def roc_auc_score(
    y_true: Any,
    y_score: Any,
    *,
    average: Average = "macro",
    sample_weight: Any = None,
    max_fpr: float | None = None,
    multi_class: MultiClass = "raise",
    labels: Any = None,
) -> float | Floats:
    """Give the area under the ROC curve; with ``max_fpr``, McClish's standardised partial area.

    Returns
    -------
    float or ndarray
        With ``average=None``, an area for each class or label.

    References
    ----------
    McClish (1989). Medical Decision Making 9, 190-195.
    Hand and Till (2001). Machine Learning 45, 171-186.

    Examples
    --------
    >>> roc_auc_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    check_choice("average", average, get_args(Average))
    check_choice("multi_class", multi_class, get_args(MultiClass))
    if max_fpr is not None and not 0 < max_fpr <= 1:
        raise InputError("max_fpr must be above 0 and at most 1, not {value!r}.", value=max_fpr)
    target, score, weight = _read(y_true, y_score, sample_weight)
    area = partial(_roc_area, None if max_fpr == 1 else max_fpr)
    if target.multilabel:
        return _over_labels(area, target.codes, score, weight, average)
    if len(target.classes) <= 2 and (score.ndim == 1 or score.shape[1] == 2):
        return area(
            ranked(target.is_class(target.classes[-1]), one_column(score, "y_score"), weight)
        )
    check_choice("multi_class", multi_class, ("ovr", "ovo"))
    check_choice("max_fpr", max_fpr, (None, 1))
    target = _on_columns(target, score, labels)
    rounding = 2**-7 if str(getattr(y_score, "dtype", "")).endswith("float16") else 1e-8
    if not np.allclose(1, score @ np.ones(score.shape[1], score.dtype), atol=rounding):
        raise InputError(
            "Each row of y_score must add up to 1. To rank other scores, use rocwise.multiclass()."
        )
    if multi_class == "ovo":
        return _over_pairs(target, score, weight, average)
    check_choice("average", average, ("macro", "micro", "weighted", None))
    return _over_labels(area, _indicators(target), score, weight, average)


def average_precision_score(
    y_true: Any,
    y_score: Any,
    *,
    average: Average = "macro",
    pos_label: Any = 1,
    sample_weight: Any = None,
) -> float | Floats:
    """Give the mean over the positives of the precision at their own score.

    Returns
    -------
    float or ndarray
        With ``average=None``, a value for each class or label.
    """
    check_choice("average", average, get_args(Average))
    target, score, weight = _read(y_true, y_score, sample_weight)
    if not target.multilabel and len(target.classes) <= 2:
        check_positive_label(pos_label, target.classes)
        return _pr_area(ranked(target.is_class(pos_label), one_column(score, "y_score"), weight))
    check_choice("pos_label", pos_label, [1])
    truth = target.codes if target.multilabel else _indicators(_on_columns(target, score, None))
    return _over_labels(_pr_area, truth, score, weight, average)


def _read(y_true: Any, y_score: Any, sample_weight: Any) -> tuple[Target, Array, Array | None]:
    read = read_target(y_true, "y_true"), read_scores(y_score), read_weight(sample_weight)
    same_lengths(y_true=read[0].codes, y_score=read[1], sample_weight=read[2])
    return read


def _roc_area(max_fpr: float | None, source: ArraySource) -> float:
    if not 0 < np.count_nonzero(source.rows.truth) < len(source.rows):
        warn_undefined(_("y_true has only one class, so the ROC AUC is undefined."))
        return math.nan
    if max_fpr is None:
        return AUC.value(source)
    from rocwise.measures.areas.partial_auc import PartialAuc

    area = PartialAuc(0.0, float(max_fpr))
    factor, offset = area.scaling("mcclish")
    return factor * area.value(source) + offset


def _pr_area(source: ArraySource) -> float:
    from rocwise.measures.areas.average_precision import PrArea

    if source.rows.truth.any():
        return PrArea().value(source)
    warn(_("y_true has no positive row, so recall is taken as 1 at every threshold."))
    return 0.0


def _on_columns(target: Target, score: Array, labels: Any) -> Target:
    """Give the target with a class for each column of the scores."""
    classes = target.classes if labels is None else tuple(read_labels(labels))
    if classes != tuple(sorted(set(classes))) or not set(target.classes) <= set(classes):
        raise InputError(
            "labels must be distinct, in sorted order, and include those of y_true: {found}.",
            found=Listing(target.classes, quoted=True),
        )
    _check_columns(score, len(classes))
    return Target(target.among(classes), classes)


def _check_columns(score: Array, wanted: int) -> None:
    if score.shape[1:] != (wanted,):
        raise InputError(
            "y_score needs a column for each of the {n} classes, but its shape is {shape}.",
            n=wanted,
            shape=score.shape,
        )


def _indicators(target: Target) -> Bools:
    return (np.arange(len(target.classes)).astype(target.codes.dtype)[:, None] == target.codes).T


def _over_labels(
    area: Callable[[ArraySource], float],
    truth: Bools,
    score: Array,
    weight: Array | None,
    average: Average,
) -> float | Floats:
    """Average an area over the columns, over the rows, or over all cells as one."""
    _check_columns(score, truth.shape[1])
    weights = None
    if average == "samples":
        weights, weight = weight, None
    else:
        truth, score = np.ascontiguousarray(truth.T), transposed(score)
    if average == "micro":
        weight = None if weight is None else np.tile(weight, len(truth))
        return area(ranked(truth.ravel(), score.ravel(), weight))
    if average == "weighted":
        weights = np.array([np.count_nonzero(t) if weight is None else weight @ t for t in truth])
        if np.isclose(weights.sum(), 0):
            return 0
    values = np.array([area(ranked(t, s, weight)) for t, s in zip(truth, score, strict=True)])
    if average is None:
        return values
    return float(
        np.average(values if weights is None else np.where(weights, values, 0), weights=weights)
    )


def _over_pairs(target: Target, score: Array, weight: Array | None, average: Average) -> float:
    from rocwise.analyses.multiclass.compute import one_vs_one

    if average is None:
        raise NotImplementedError(_("With multi_class='ovo', average cannot be None."))
    check_choice("average", average, ("macro", "weighted"))
    if weight is not None:
        raise InputError(
            "multi_class='ovo' takes no sample_weight. rocwise.multiclass() does, as weight=."
        )
    sizes = totals(target.codes, len(target.classes))
    present = np.flatnonzero(sizes)
    if len(present) < len(sizes):
        target = Target(target.among(tuple(target.classes[i] for i in present)), ())
        score, sizes = score[:, present], sizes[present]
    if len(sizes) < 2:
        warn_undefined(_("y_true has only one class, so the ROC AUC is undefined."))
        return math.nan
    off_diagonal = ~np.eye(len(sizes), dtype=bool)
    weights = np.add.outer(sizes, sizes)[off_diagonal] if average == "weighted" else None
    return float(np.average(one_vs_one(target.codes, score)[off_diagonal], weights=weights))
