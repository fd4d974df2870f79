"""Validating a two-class outcome and one score."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError, UndefinedError
from rocwise.ranking.rows import Rows
from rocwise.ranking.threads import PIECE
from rocwise.results.caution import Caution
from rocwise.validation.column import Numbers
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.outcome import Outcome, binary_outcome, refuse_measurement
from rocwise.validation.sample import sample

_MANY_ROWS = 100_000  # from here, listing the values of a mistaken outcome would be slow


class Reading(NamedTuple):
    """How the input was understood. ``words`` is as in `Numbers`."""

    name: str
    positive: Any
    negative: Any
    words: Mapping[Any, str] = {}
    dropped: int = 0
    cautions: tuple[Caution, ...] = ()


_PLAIN_FLOATS, _FALSE = (np.dtype(np.float64), np.dtype(np.float32)), np.array(False)
_OF_BOOLEANS, _OF_NUMBERS = Reading("score", True, False), Reading("score", 1, 0)


def binary_rows(
    truth: Any,
    score: Any,
    *,
    positive: Any = None,
    negative: Any = None,
    soft: bool = False,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: str = "raise",
) -> tuple[Rows, Reading]:
    """Check the columns and give their complete rows, which may all be of one class."""
    index = check_aligned(truth, score, count, weight, cluster)
    scores = as_numbers(score, "score", copy=True)
    if len(scores) > _MANY_ROWS and not soft and negative is None and getattr(truth, "shape", None):
        head = as_labels(truth[:1000], "truth")
        refuse_measurement(head.name, head.values)
    labels = as_numbers(truth, "truth") if soft else as_labels(truth, "truth")
    used = sample((labels, scores), count, weight, cluster, missing, index)
    if isinstance(labels, Numbers):
        outcome = _soft_labels(labels, positive is not None or negative is not None)
    else:
        outcome = binary_outcome(labels, positive, negative)
    rows = used.rows(outcome.is_positive, scores.values)
    cautions = scores.cautions + used.cautions
    return rows, Reading(
        scores.name, outcome.positive, outcome.negative, scores.words, used.dropped, cautions
    )


def plain_rows(truth: Any, score: Any) -> tuple[Rows, Reading] | None:
    """Give what `binary_rows` would for two clean, small arrays with both classes, but sooner.

    Anything else gives ``None``, and is left to the full checks and their messages.
    """
    if not (type(truth) is type(score) is np.ndarray and truth.ndim == score.ndim == 1):
        return None
    n, kind = len(score), truth.dtype.kind
    if not (0 < n == len(truth) <= PIECE and kind in "biuf" and score.dtype in _PLAIN_FLOATS):
        return None
    is_positive, score = truth != _FALSE if kind == "b" else truth == 1, score.copy()
    positives = np.count_nonzero(is_positive)
    lowest = score.item(score.argmin())  # or the first NaN
    if lowest != lowest or not 0 < positives < n:
        return None
    if kind == "b":
        return Rows(is_positive, score), _OF_BOOLEANS
    return (Rows(is_positive, score), _OF_NUMBERS) if np.count_nonzero(truth) == positives else None


def require_both_classes(rows: Rows) -> None:
    """Refuse rows on which a curve is undefined."""
    truth = rows.truth
    if not 0 < (truth.sum() if rows.soft else np.count_nonzero(truth)) < len(truth):
        check_class_sizes(rows.sizes.n_positive, rows.sizes.n_negative)


def check_class_sizes(positives: float, negatives: float) -> None:
    """Refuse class sizes of which one is zero."""
    sizes = {"positives": int(positives), "negatives": int(negatives)}
    if not positives:
        raise UndefinedError(
            "There are no positive rows ({positives:,} positive, {negatives:,} negative). "
            "A curve needs both classes: check the outcome and which value is positive.",
            about="truth",
            **sizes,
        )
    if not negatives:
        raise UndefinedError(
            "There are no negative rows ({positives:,} positive, {negatives:,} negative). "
            "A curve needs both classes: check the outcome and which value is positive.",
            about="truth",
            **sizes,
        )


def _soft_labels(column: Numbers, named: bool) -> Outcome:
    if named:
        raise InputError(
            "Soft labels are each row's share of being positive, so no class can be named.",
            about="soft",
        )
    proportions: Any = column.values.astype(float)
    if cell := column.first((proportions < 0) | (proportions > 1)):
        raise InputError(
            "{name} holds {value:g} in row {row:,} of the data, "
            "but soft labels are shares from 0 to 1.",
            about="truth",
            **cell,
        )
    return Outcome(proportions, 1, 0)
