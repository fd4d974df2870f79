"""Curves as arrays."""

from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing, _
from rocwise.metrics.targets import one_column, read_scores, read_target, read_weight, same_lengths
from rocwise.metrics.warning import warn, warn_undefined
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import EVERY_SCORE, whole
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Array, Bools, Floats
from rocwise.validation.column import Numbers
from rocwise.validation.convert import from_tensor
from rocwise.validation.options import check_flag
from rocwise.validation.sample import check_amounts


def auc(x: Any, y: Any) -> float:
    """Integrate by the trapezoidal rule; ``x`` must rise or fall throughout.

    Returns
    -------
    float
        The area under the points.
    """
    x = one_column(np.asarray(from_tensor(x)), "x")
    y = one_column(np.asarray(from_tensor(y)), "y")
    same_lengths(x=x, y=y)
    rises, falls = (x[1:] > x[:-1]).any(), (x[1:] < x[:-1]).any()
    if len(x) < 2 or (rises and falls):
        raise InputError("An area needs at least 2 points, with x in rising or falling order.")
    return float(np.trapezoid(y, x.astype(float))) * (-1 if falls else 1)


def roc_curve(
    y_true: Any,
    y_score: Any,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    drop_intermediate: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """Give the points of the ROC curve.

    Returns
    -------
    fpr, tpr, thresholds : ndarray
        The thresholds fall, from infinity.

    Examples
    --------
    >>> [part.tolist() for part in roc_curve([0, 1, 0, 1], [1, 2, 3, 4])]
    [[0.0, 0.0, 0.5, 0.5, 1.0], [0.0, 0.5, 0.5, 1.0, 1.0], [inf, 4.0, 3.0, 2.0, 1.0]]
    """
    tally = _tally(y_true, y_score, pos_label, sample_weight)
    pos, neg = tally.pos, tally.neg
    turns = (pos[1:-1] != pos[2:]) | (neg[1:-1] != neg[2:])
    tp, fp, scores = _thinned(tally, turns, drop_intermediate)
    if not tally.positives or not tally.negatives:
        warn_undefined(_("y_true has only one class, so one of the two rates is NaN."))
    with np.errstate(invalid="ignore"):
        return fp / tally.negatives, tp / tally.positives, np.append(np.inf, scores)


def precision_recall_curve(
    y_true: Any,
    y_score: Any,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Array]:
    """Give the points of the precision-recall curve.

    Returns
    -------
    precision, recall, thresholds : ndarray
        The thresholds rise. The last point, (1, 0), has none.
    """
    tally = _tally(y_true, y_score, pos_label, sample_weight)
    tp, fp, scores = _thinned(tally, _beside_positives(tally), drop_intermediate)
    precision, recall = np.ones(len(tp)), np.ones(len(tp))
    np.divide(tp[:0:-1], tp[:0:-1] + fp[:0:-1], out=precision[:-1])
    if tally.positives:
        np.divide(tp[::-1], tally.positives, out=recall)
    else:
        warn(_("y_true has no positive row, so recall is taken as 1 at every threshold."))
    recall[-1] = 0
    return precision, recall, scores[::-1]


def det_curve(
    y_true: Any,
    y_score: Any,
    pos_label: Any = None,
    sample_weight: Any = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Floats]:
    """Give the points of the detection error trade-off curve.

    Returns
    -------
    fpr, fnr, thresholds : ndarray
        From the last point with no false negative to the first with no false positive.
    """
    tally = _tally(y_true, y_score, pos_label, sample_weight, two_classes=True)
    kept = np.append(tally.pos[:2].any(), _beside_positives(tally))[: len(tally) - 1]
    tp, fp, scores = _thinned(tally, kept, drop_intermediate)
    useful = slice(fp.searchsorted(0, "right") - 1, tp.searchsorted(tp[-1]) + 1)
    with np.errstate(invalid="ignore"):
        rates = fp[useful] / fp[-1], (tp[-1] - tp[useful]) / tp[-1]
    return rates[0][::-1], rates[1][::-1], np.append(np.inf, scores)[useful][::-1]


def ranked(truth: Bools, score: Array, weight: Array | None) -> ArraySource:
    """Rank the rows whose weight is not zero."""
    if weight is None:
        return ArraySource(Rows(truth, score))
    rows = Rows(truth, score, weight=weight.astype(float, copy=False))
    lowest = check_amounts(Numbers("sample_weight", weight), whole=False)
    return ArraySource(rows if lowest else rows.take(weight > 0))


def _tally(
    y_true: Any, y_score: Any, pos_label: Any, sample_weight: Any, *, two_classes: bool = False
) -> Tally:
    target, weight = read_target(y_true, "y_true"), read_weight(sample_weight)
    score = one_column(read_scores(y_score), "y_score")
    same_lengths(y_true=one_column(target.codes, "y_true"), y_score=score, sample_weight=weight)
    found, classes = Listing(target.classes, quoted=True), set(target.classes)
    if pos_label is None and not (classes <= {0, 1} or classes <= {-1, 1}):
        raise InputError(
            "y_true has the labels {found}. Name the positive one with pos_label=.", found=found
        )
    if two_classes and len(classes) != 2:
        raise InputError("A DET curve needs two classes, but y_true has {found}.", found=found)
    truth = target.is_class(1 if pos_label is None else pos_label)
    return whole(ranked(truth, score, weight), EVERY_SCORE)


def _beside_positives(tally: Tally) -> Bools:
    gains = tally.pos > 0
    return gains[1:-1] | gains[2:]


def _thinned(tally: Tally, kept: Bools, drop: bool) -> tuple[Array, Array, Array]:
    """Give the points, and the scores of all but the origin.

    ``kept`` marks which of the points just before the last stay when others are dropped.
    """
    check_flag("drop_intermediate", drop)
    if not drop or not len(kept):
        return tally.tp, tally.fp, tally.observed
    marks = np.ones(len(tally) + 1, bool)
    marks[-1 - len(kept) : -1] = kept
    points = np.flatnonzero(marks)
    return tally.tp.take(points), tally.fp.take(points), tally.observed.take(points[1:] - 1)
