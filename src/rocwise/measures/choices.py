"""The values that the options of a Curve's methods can take."""

from typing import Literal

Alternative = Literal["two-sided", "greater", "less"]
AucInterval = Literal["hybrid", "logit", "delong", "bootstrap"]
AreaInterval = Literal["logit", "bootstrap"]
PrInterval = Literal["auto", AreaInterval]
CutoffInterval = Literal["auto", "exact", "bootstrap"]
BandInterval = Literal["score", "bootstrap"]
PartialScale = Literal["mcclish", "mean", "raw"]
PrMethod = Literal["step", "integral", "davis-goadrich"]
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
