"""Evaluation metrics for LightGBM's early stopping."""

from typing import Any

import numpy as np

from rocwise.analyses.scoring.boosting import BoostingMetric
from rocwise.analyses.scoring.metric import MetricName
from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.validation.multiclass import Absent

__all__ = ["metric"]

_SYMMETRIC = ("auc", "gini", "ks")  # of two classes, the same whichever is positive


class _Metric(BoostingMetric):
    def __call__(self, first: Any, second: Any, weight: Any = None) -> tuple[str, float, bool]:
        """``train`` passes the scores and a Dataset; ``fit`` the labels, scores and weights."""
        if hasattr(second, "get_label"):
            first, second, weight = second.get_label(), first, second.get_weight()
        elif not self._knows_classes and self._singles_out_a_class(second):
            raise InputError(
                "LGBMClassifier renumbers the labels, so this metric cannot tell which class is "
                "positive. List the labels in {option}, as in classes=[0, 1], or "
                "classes=['fraud', 'legit'] with positive='fraud'.",
                option=Option("classes"),
                about="classes",
            )
        # LightGBM's own "auc" may be logged beside this one, and two of one name would mix.
        return f"rocwise_{self._metric.label}", self.value(first, second, weight), True

    def _singles_out_a_class(self, scores: Any) -> bool:
        if np.shape(scores)[1:] > (2,):
            return self._positive is not None
        return self._metric.name not in _SYMMETRIC


def metric(
    metric: MetricName = "auc",
    *,
    positive: Any = None,
    classes: Any = None,
    absent: Absent = "raise",
    **options: Any,
) -> _Metric:
    """Make a metric for ``feval`` of ``train`` and ``cv``, or ``eval_metric`` of ``fit``.

    Parameters
    ----------
    metric, absent, options
        As in `rocwise.scorer`. The weights of the evaluation set are used.
    positive, classes
        In ``train`` and ``cv`` the positive class is the label 1, unless ``positive`` is another
        label, or a name among ``classes``, which were numbered in sorted order. ``fit`` hides the
        labels from a metric, so there one that depends on the positive class needs ``classes``.

    Returns
    -------
    callable
        It gives a name such as ``rocwise_pr_auc``, a float, and that higher is better.
    """
    return _Metric(metric, positive, classes, absent, options)
