"""The values that the options of a Curve's methods can take."""

from typing import Literal, TypedDict

from rocwise.results.estimate import Alternative as Alternative

DelongInterval = Literal["hybrid", "logit", "delong"]
AucInterval = Literal[DelongInterval, "bootstrap"]
AreaInterval = Literal["logit", "bootstrap"]
PrInterval = Literal["auto", AreaInterval]
CutoffInterval = Literal["auto", "exact", "bootstrap"]
BandInterval = Literal["score", "bootstrap"]
PartialScale = Literal["mcclish", "mean", "raw"]
PrMethod = Literal["step", "integral", "davis-goadrich"]
CurveFigure = Literal[
    "roc",
    "panels",
    "colored-roc",
    "log-roc",
    "det",
    "pr",
    "colored-pr",
    "rates",
    "distribution",
    "confusion",
    "lift",
    "gain",
    "cost",
    "forest",
    "calibration",
    "decision",
]
CriterionName = Literal[
    "youden",
    "top-left",
    "equal",
    "product",
    "accuracy",
    "cost",
    "f_score",
    "g_score",
    "kappa",
    "mcc",
]
Smoothing = Literal["binormal", "kernel"]
Binning = Literal["quantile", "uniform"]
RateName = Literal[
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "accuracy",
    "balanced_accuracy",
    "youden",
    "f_score",
    "g_score",
    "mcc",
    "kappa",
    "lr_positive",
    "lr_negative",
    "odds_ratio",
    "fpr",
    "fnr",
    "positive_rate",
    "lift",
]
OtherRateName = Literal["recall", "tpr", "tnr", "precision", "f1"]


class IntervalKeywords(TypedDict, total=False):
    level: float
    replicates: int
    seed: int


class AucKeywords(IntervalKeywords, total=False):
    ci: AucInterval | None


class CutoffKeywords(IntervalKeywords, total=False):
    confidence: float | None
    ci: CutoffInterval | None
    beta: float
