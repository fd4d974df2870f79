"""scikit-learn's metric functions, with its signatures, conventions and results.

Unlike the rest of rocwise, they take the label that sorts last as positive where scikit-learn
does, return bare numbers, and answer an undefined value with a warning. Every other name of
``sklearn.metrics`` can be imported from here too, and is scikit-learn's own.
"""

# ruff: noqa: F401 (__all__ is made on request, since it depends on scikit-learn)

from rocwise.metrics.agreement import (
    accuracy_score,
    balanced_accuracy_score,
    cohen_kappa_score,
    confusion_matrix,
    matthews_corrcoef,
)
from rocwise.metrics.areas import average_precision_score, roc_auc_score
from rocwise.metrics.curves import auc, det_curve, precision_recall_curve, roc_curve
from rocwise.metrics.forwarding import forward
from rocwise.metrics.retrieval import (
    f1_score,
    fbeta_score,
    precision_recall_fscore_support,
    precision_score,
    recall_score,
)
from rocwise.metrics.warning import UndefinedMetricWarning

_OWN = [
    "UndefinedMetricWarning",
    "accuracy_score",
    "auc",
    "average_precision_score",
    "balanced_accuracy_score",
    "cohen_kappa_score",
    "confusion_matrix",
    "det_curve",
    "f1_score",
    "fbeta_score",
    "matthews_corrcoef",
    "precision_recall_curve",
    "precision_recall_fscore_support",
    "precision_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
]

__getattr__, __dir__ = forward("sklearn.metrics", _OWN)
