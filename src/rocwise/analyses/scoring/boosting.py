"""What the evaluation metrics for LightGBM and XGBoost share."""

from typing import Any

import numpy as np

from rocwise.analyses.multiclass.multilabel import multilabel
from rocwise.analyses.multiclass.result import multiclass
from rocwise.analyses.scoring.estimator import positive_place
from rocwise.analyses.scoring.metric import MetricName, NamedMetric
from rocwise.binary import roc
from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.validation.class_names import given_classes
from rocwise.validation.multiclass import ABSENT, Absent
from rocwise.validation.options import check_choice


class BoostingMetric:
    """A metric on a booster's labels, which are the codes 0, 1, 2 and so on."""

    def __init__(
        self, metric: MetricName, positive: Any, classes: Any, absent: Absent, options: Any
    ) -> None:
        check_choice("absent", absent, ABSENT)
        self._metric = NamedMetric(metric, options, ("positive", "classes", "absent"))
        self._positive, self._absent = positive, absent
        self._knows_classes = classes is not None
        if classes is not None:
            # Both libraries' users number the classes in sorted order, as LabelEncoder does.
            ordered = sorted(given_classes(classes))
            if positive is not None or len(ordered) == 2:
                self._positive = positive_place(ordered, positive)
        elif positive is not None and not (
            isinstance(positive, int | np.integer) and positive >= 0
        ):
            raise InputError(
                "A booster knows its classes only as 0, 1 and so on. To name the class {value!r}, "
                "also list them all in {option}.",
                value=positive,
                option=Option("classes"),
                about="classes",
            )

    def value(self, truth: Any, scores: Any, weight: Any) -> float:
        truth, scores = np.asarray(truth), np.asarray(scores)
        weight = None if weight is None or not len(weight) else weight
        by_label = scores.ndim == 2 and truth.size == scores.size
        if self._positive is None and (by_label or scores.shape[1:] > (2,)):
            rank = multilabel if by_label else multiclass
            truth = truth.reshape(scores.shape) if by_label else truth.astype(np.int64)
            return self._metric.of(rank(truth, scores, weight=weight, absent=self._absent))
        if scores.ndim == 1 and truth.max(initial=0) > 1 and len(np.unique(truth)) > 2:
            raise InputError(
                "The booster gives one value a row, but the labels go up to {most:g}. For classes, "
                "it must give a probability for each, as with the objective 'multi:softprob'.",
                most=truth.max(),
                about="score",
            )
        place = 1 if self._positive is None else int(self._positive)
        check_choice("positive", place, range(scores.shape[1] if scores.ndim == 2 else 2))
        if scores.ndim == 1:  # the score of class 1, so class 0 has the lower ones
            curve = roc(truth, scores, positive=place, lower=place == 0, weight=weight)
        else:
            flags = truth.reshape(scores.shape)[:, place] if by_label else truth == place
            curve = roc(flags, scores[:, place], weight=weight)
        return self._metric.of(curve)
