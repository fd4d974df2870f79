"""Evaluation metrics for LightGBM's early stopping."""

from typing import Any

from rocwise.analyses.scoring.boosting import BoostingMetric
from rocwise.analyses.scoring.metric import MetricName
from rocwise.validation.multiclass import Absent

__all__ = ["metric"]


class _Metric(BoostingMetric):
    def __call__(self, first: Any, second: Any, weight: Any = None) -> tuple[str, float, bool]:
        """``train`` passes the scores and a Dataset; ``fit`` the labels, scores and weights."""
        if hasattr(second, "get_label"):
            first, second, weight = second.get_label(), first, second.get_weight()
        # LightGBM's own "auc" may be logged beside this one, and two of one name would mix.
        return f"rocwise_{self._metric.label}", self.value(first, second, weight), True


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
        LightGBM shows a metric only the codes of the classes, given in sorted order. The positive
        class is the code 1, unless ``positive`` is another code, or a name among ``classes``.

    Returns
    -------
    callable
        It gives a name such as ``rocwise_pr_auc``, a float, and that higher is better.
    """
    return _Metric(metric, positive, classes, absent, options)
