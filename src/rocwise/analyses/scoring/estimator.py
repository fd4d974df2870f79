"""Curves from a fitted estimator that follows scikit-learn's conventions."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np

from rocwise.analyses.multiclass.multilabel import multilabel
from rocwise.analyses.multiclass.result import Multiclass, multiclass
from rocwise.binary import roc
from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.frames import frame_kind
from rocwise.validation.class_names import place_of
from rocwise.validation.column import Labels
from rocwise.validation.convert import as_labels, check_aligned, from_tensor
from rocwise.validation.multiclass import Absent, class_codes
from rocwise.validation.options import check_choice
from rocwise.validation.outcome import KNOWN_PAIRS
from rocwise.validation.sample import Missing
from rocwise.validation.spelling import label_key

Response = Literal["auto", "predict_proba", "decision_function"]
RESPONSES = get_args(Response)


def roc_from_estimator(
    estimator: Any,
    features: Any,
    truth: Any,
    *,
    positive: Any = None,
    response: Response = "auto",
    name: str | None = None,
    absent: Absent = "raise",
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> Curve | Multiclass:
    """Score rows with a fitted classifier, and rank them. Columns are matched by its ``classes_``.

    Parameters
    ----------
    estimator
        A fitted classifier, pipeline or search of scikit-learn, or one that acts like them.
    features, truth
        The rows to judge it on, which should not be those that it was fitted on.
    positive
        The positive class, inferred as in `roc`. Among three or more, it stands against the rest.
    response
        The method that gives the scores. ``"auto"`` is ``predict_proba`` if there is one.
    name
        What figures call the model; by default the name of its class.
    absent
        As in `multiclass`.
    count, weight, cluster, missing
        As in `roc`.

    Returns
    -------
    Curve or Multiclass
        A Curve for two classes, or if ``positive`` is named. Its thresholds are for the positive
        class's column or, where the model gives one column, for that: they then read ``<=`` if
        the positive class is the first of ``classes_``.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> model = LogisticRegression().fit([[9], [7], [2], [1]], ["fraud", "fraud", "ok", "ok"])
    >>> curve = roc_from_estimator(model, [[8], [3]], ["fraud", "ok"], positive="fraud")
    >>> curve.name, curve.auc().value
    ('LogisticRegression', 1.0)
    """
    check_choice("response", response, RESPONSES)
    index = check_aligned(features, truth, count, weight, cluster)
    classes, name = classes_of(estimator), name or type(_final(estimator)).__name__
    scores = _scores(estimator, features, response)
    design: Any = {"count": count, "weight": weight, "cluster": cluster, "missing": missing}
    if np.shape(truth)[1:] not in ((), (1,)):
        if positive is not None:
            raise InputError(
                "{option} names one class, but the outcome has a column per label. Leave it out.",
                option=Option("positive"),
                about="positive",
            )
        by_label = _by_label(scores, classes)
        labels = list(truth.columns) if hasattr(truth, "columns") else None
        return multilabel(truth, by_label, labels=labels, name=name, absent=absent, **design)
    if len(classes) > 2 and positive is None:
        return multiclass(truth, scores, classes=classes, name=name, absent=absent, **design)
    place = positive_place(classes, positive)
    # A lone column is the second class's. It keeps its sign, so that cut-offs can be applied to it.
    columns = scores.reshape(len(scores), -1)
    is_lone = columns.shape[1] == 1
    score, lower = columns[:, 0 if is_lone else place], is_lone and place == 0
    found = as_labels(truth, "truth")
    codes = class_codes(found, classes)
    flags = np.where(codes < 0, -1, (codes == place).view(np.int8))
    curve = roc(Labels(found.name, flags, (0, 1)), score, lower=lower, **design)
    if (rows := curve.source.rows) is not None:
        rows.index = index
    rest = tuple(classes[:place] + classes[place + 1 :])
    sides = {"positive": classes[place], "negative": rest if len(rest) > 1 else rest[0]}
    return Curve(
        curve.source, curve.reading._replace(name=name, **sides), frame_kind(features, truth)
    )


def classes_of(estimator: Any) -> list[Any]:
    """Give the classes in the order of the score columns, or a list of them for each label."""
    if not hasattr(estimator, "classes_"):
        raise InputError(
            "This {kind} has no classes_. If it is a classifier of scikit-learn's kind, fit it "
            "first. For any other model, pass its scores to roc().",
            kind=type(estimator).__name__,
            about="estimator",
        )
    return [each.tolist() if hasattr(each, "tolist") else each for each in estimator.classes_]


def positive_place(classes: Sequence[Any], positive: Any) -> int:
    """Give the position of the positive class, which is inferred only for plain pairs."""
    keys = list(map(label_key, classes))
    if len(keys) < 2:
        raise InputError(
            "The model was fitted on one class alone, {classes}, so it cannot rank rows.",
            classes=Listing(classes, quoted=True),
            about="estimator",
        )
    if positive is not None:
        return place_of(positive, classes, "positive")
    for pair in KNOWN_PAIRS:
        if set(keys) == set(pair):
            return keys.index(pair[0])
    raise InputError(
        "The model has the classes {classes}. Name the positive one with {option}.",
        classes=Listing(classes, quoted=True),
        option=Option("positive"),
        about="positive",
    )


def _final(estimator: Any) -> Any:
    """Give the model inside a search or a pipeline."""
    if hasattr(estimator, "best_estimator_"):
        return _final(estimator.best_estimator_)
    return _final(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator


def _scores(estimator: Any, features: Any, response: Response) -> Any:
    methods = RESPONSES[1:] if response == "auto" else (response,)
    method = next((method for method in methods if hasattr(estimator, method)), None)
    if method is None:
        raise InputError(
            "This {kind} gives no scores: it lacks {methods}. For predicted classes use "
            "confusion().",
            kind=type(estimator).__name__,
            methods=Listing(methods),
            about="response",
        )
    scores = from_tensor(getattr(estimator, method)(features))
    by_pair = getattr(_final(estimator), "decision_function_shape", None) == "ovo"
    if method == "decision_function" and by_pair and np.ndim(scores) > 1:
        raise InputError(
            "This model scores pairs of classes. Set its decision_function_shape to 'ovr'.",
            about="response",
        )
    return scores if isinstance(scores, list) else np.asarray(scores)


def _by_label(scores: Any, classes: list[Any]) -> Any:
    """Give a column per label. Forests give a matrix for each, with a column per class."""
    if not isinstance(scores, list):
        return scores
    pairs = zip(scores, classes, strict=True)
    # A label that the model never saw as 1 has the probability 0.
    return np.column_stack([matrix @ np.equal(seen, 1) for matrix, seen in pairs])
