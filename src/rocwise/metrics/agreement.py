"""The confusion matrix, and the metrics that summarise it."""

import math
from typing import Any, Literal, get_args

import numpy as np

from rocwise.analyses.labels import compute as confusion
from rocwise.errors import InputError
from rocwise.i18n import _
from rocwise.metrics.targets import one_column, read_labels, read_pair
from rocwise.metrics.warning import warn, warn_undefined
from rocwise.ranking.crosstab import crosstab
from rocwise.results.arrays import Array
from rocwise.validation.options import check_choice, check_flag

Normalize = Literal["true", "pred", "all"]
KappaWeights = Literal["linear", "quadratic", None]
_AXES: dict[Normalize, int | None] = {"true": 1, "pred": 0, "all": None}


def confusion_matrix(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    sample_weight: Any = None,
    normalize: Normalize | None = None,
) -> Array:
    """Count the rows of each true class (down) and predicted class (across).

    Returns
    -------
    ndarray
        The counts or, with ``normalize``, the proportions.

    Examples
    --------
    >>> confusion_matrix(["a", "b", "b"], ["a", "a", "b"]).tolist()
    [[1, 0], [1, 1]]
    """
    check_choice("normalize", normalize, (*_AXES, None))
    counts = _counts(y_true, y_pred, labels, sample_weight)
    if normalize is None:
        return counts
    sums = counts.sum(axis=_AXES[normalize], keepdims=True)
    return np.divide(counts, sums, out=np.zeros(counts.shape), where=sums != 0)


def accuracy_score(
    y_true: Any, y_pred: Any, *, normalize: bool = True, sample_weight: Any = None
) -> float:
    """Count the rows whose labels are all right.

    Returns
    -------
    float
        Their proportion or, with ``normalize=False``, their number.
    """
    check_flag("normalize", normalize)
    true, predicted, weight = read_pair(y_true, y_pred, sample_weight)
    right = true.codes == predicted.codes
    right = right.all(axis=1) if true.multilabel else right
    hits, total = (
        (np.count_nonzero(right), len(right)) if weight is None else (weight @ right, weight.sum())
    )
    return float(hits / total if normalize else hits)


def balanced_accuracy_score(
    y_true: Any, y_pred: Any, *, sample_weight: Any = None, adjusted: bool = False
) -> float:
    """Give the mean recall of the classes in ``y_true``.

    Returns
    -------
    float
        With ``adjusted``, rescaled so that chance scores 0.
    """
    check_flag("adjusted", adjusted)
    counts = _counts(y_true, y_pred, None, sample_weight)
    classes = np.count_nonzero(counts.sum(axis=1))
    if classes < len(counts):
        warn(_("y_pred has classes that y_true lacks. They have no recall, and are left out."))
    score = np.float64(confusion.balanced_accuracy(counts))
    return float((score * classes - 1) / (classes - 1) if adjusted else score)


def matthews_corrcoef(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """Give the correlation of true and predicted classes.

    Returns
    -------
    float
        From -1 to 1; it is 0 if either is constant.
    """
    counts = _counts(y_true, y_pred, None, sample_weight)
    varies = all(np.count_nonzero(counts.sum(axis=axis)) > 1 for axis in (0, 1))
    return confusion.mcc(counts) if varies else 0.0


def cohen_kappa_score(
    y1: Any,
    y2: Any,
    *,
    labels: Any = None,
    weights: KappaWeights = None,
    sample_weight: Any = None,
    replace_undefined_by: float = math.nan,
) -> float:
    """Give Cohen's kappa; ``weights`` counts a disagreement by its distance, or its square.

    Returns
    -------
    float
        Where it is undefined, ``replace_undefined_by``.

    References
    ----------
    Cohen (1968). Psychological Bulletin 70, 213-220.
    """
    check_choice("weights", weights, get_args(KappaWeights))
    if abs(replace_undefined_by) > 1:
        raise InputError("replace_undefined_by must be NaN or lie from -1 to 1.")
    counts = _counts(y1, y2, labels, sample_weight).astype(float)
    if weights is None:
        kappa = confusion.kappa(counts)
    else:
        ranks = np.arange(len(counts))
        penalty = abs(ranks[:, None] - ranks) ** (1 if weights == "linear" else 2)
        by_chance = counts.sum(axis=1) @ penalty @ counts.sum(axis=0)
        kappa = 1 - (penalty * counts).sum() * counts.sum() / by_chance if by_chance else math.nan
    if not math.isnan(kappa):
        return float(kappa)
    warn_undefined(_("Kappa is undefined with these labels; replace_undefined_by stands in."))
    return replace_undefined_by


def _counts(y_true: Any, y_pred: Any, labels: Any, sample_weight: Any) -> Array:
    true, predicted, weight = read_pair(y_true, y_pred, sample_weight)
    one_column(true.codes, "y_true")
    classes = true.classes if labels is None else tuple(read_labels(labels))
    k = len(classes)
    # The extra row and column take the labels that were not asked for.
    rows = true.among(classes)
    if labels is not None and (rows == k).all():
        raise InputError("labels must include at least one label of y_true.")
    if k == 1:
        warn(_("There is only one label. Pass all of them as labels= to get the full matrix."))
    return crosstab(rows, predicted.among(classes), k + 1, weight)[:k, :k].copy()
