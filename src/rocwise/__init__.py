"""ROC, precision-recall and cut-off analysis, with an interval for every number."""

__version__ = "0.1.0"
