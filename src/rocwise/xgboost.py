"""Evaluation metrics for XGBoost's early stopping."""

from typing import Any

from rocwise.analyses.scoring.boosting import BoostingMetric
from rocwise.analyses.scoring.metric import MetricName
from rocwise.validation.multiclass import Absent

__all__ = ["metric"]


class _Metric(BoostingMetric):
    @property
    def __name__(self) -> str:
        # Early stopping minimises a metric unless its name begins as that of a built-in one to be
        # maximised, and XGBClassifier has no keyword to say otherwise. "pre" is such a beginning.
        return f"prefer_high_{self._metric.label}"

    def __call__(self, first: Any, second: Any, sample_weight: Any = None) -> Any:
        """``train`` passes the scores and a DMatrix; ``fit`` the labels, scores and weights."""
        if hasattr(second, "get_label"):
            return self.__name__, self.value(second.get_label(), first, second.get_weight())
        return self.value(first, second, sample_weight)


def metric(
    metric: MetricName = "auc",
    *,
    positive: Any = None,
    classes: Any = None,
    absent: Absent = "raise",
    **options: Any,
) -> _Metric:
    """Make a metric for ``custom_metric`` of ``train`` and ``cv``, or a model's ``eval_metric``.

    It is logged under a name such as ``prefer_high_pr_auc``, which early stopping maximises.

    Parameters
    ----------
    metric, absent, options
        As in `rocwise.scorer`. The weights of the evaluation set are used.
    positive, classes
        The positive class is the label 1, unless ``positive`` is another label, or a name among
        ``classes``, which were numbered in sorted order.

    Returns
    -------
    callable
        It gives a float, with its name where XGBoost wants one.
    """
    return _Metric(metric, positive, classes, absent, options)
