"""Scorers for scikit-learn's searches and cross-validation."""

from dataclasses import dataclass
from typing import Any

from rocwise.analyses.scoring.estimator import RESPONSES, Response, classes_of, roc_from_estimator
from rocwise.analyses.scoring.metric import MetricName, NamedMetric
from rocwise.validation.multiclass import ABSENT, Absent
from rocwise.validation.options import check_choice


@dataclass(frozen=True, eq=False, repr=False)
class Scorer:
    """What scikit-learn takes as ``scoring``. Make it with `scorer`.

    Attributes
    ----------
    positive, response, absent
        As they were given.
    """

    _metric: NamedMetric
    positive: Any
    response: Response
    absent: Absent

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        response = self.response
        # Probabilities round to 0 and 1, which would tie rows that the model ranks apart.
        two_classes = len(classes_of(estimator)) == 2
        if response == "auto" and two_classes and hasattr(estimator, "decision_function"):
            response = "decision_function"
        # scikit-learn pairs rows by position, whatever their indexes.
        weight = sample_weight.to_numpy() if hasattr(sample_weight, "iloc") else sample_weight
        truth = y.to_numpy() if hasattr(y, "iloc") else y
        how: Any = {"positive": self.positive, "response": response, "absent": self.absent}
        return self._metric.of(roc_from_estimator(estimator, X, truth, weight=weight, **how))

    def get_metadata_routing(self) -> object:
        """Ask for ``sample_weight`` where scikit-learn's metadata routing is switched on.

        Returns
        -------
        MetadataRequest
        """
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=repr(self))
        request.score.add_request(param="sample_weight", alias=True)
        return request

    def _accept_sample_weight(self) -> bool:
        """Without that routing, a search asks this of each scorer in a dictionary."""
        return True

    def __repr__(self) -> str:
        given = {"positive": self.positive} if self.positive is not None else {}
        options = [f"{name}={value!r}" for name, value in {**given, **self._metric.options}.items()]
        return f"scorer({', '.join([repr(self._metric.name), *options])})"


def scorer(
    metric: MetricName = "auc",
    *,
    positive: Any = None,
    response: Response = "auto",
    absent: Absent = "raise",
    **options: Any,
) -> Scorer:
    """Make a scorer, which finds the positive class's column and gives a float; more is better.

    Parameters
    ----------
    metric
        ``"auc"``, ``"pr_auc"``, ``"partial_auc"``, ``"gini"`` or ``"ks"``, as a Curve gives them;
        or ``"sensitivity"`` or ``"specificity"`` at a fixed rate, as `Curve.interpolate` does.
        For three or more classes, or several labels, the first two are averaged.
    positive, absent
        As in `roc_from_estimator`.
    response
        ``"auto"`` prefers ``decision_function`` for two classes, and else ``predict_proba``.
    options
        Those of the metric, such as ``fpr=0.01``, or ``average="weighted"``.

    Returns
    -------
    Scorer
        A function of ``(estimator, X, y, sample_weight=None)`` that pickles.

    Examples
    --------
    >>> scorer("sensitivity", fpr=0.01, positive="fraud")
    scorer('sensitivity', positive='fraud', fpr=0.01)
    """
    check_choice("response", response, RESPONSES)
    check_choice("absent", absent, ABSENT)
    return Scorer(
        NamedMetric(metric, options, ("positive", "response", "absent")), positive, response, absent
    )
