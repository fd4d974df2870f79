"""The names of the kinds of figure. Each result has some of them."""

from typing import Literal

FigureKind = Literal[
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
    "splines",
    "lasso",
    "nomogram",
    "calibration",
    "decision",
    "pairs",
    "post-test",
    "sroc",
    "funnel",
    "volcano",
    "time",
    "by-covariate",
    "survival",
    "incidence",
]
