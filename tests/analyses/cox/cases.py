from tests.analyses.kaplan_meier.cases import TIMED
from tests.contract import Study

CASES = {
    "combined": Study(
        TIMED | {"covariate": "x2", "combine": True, "at": [5, 10], "cutoff": "none"},
        "multivariable Cox regression",
        adds="baseline time survival cox calibration decision",
        lacks="distributions cutoffs",
        figures="horizons roc sets survival time regression calibration decision",
    ),
    "rivals": Study(
        TIMED | {"scores": (), "model": ["few=x1", "more=x1+x2"], "split": "set"},
        "fitted significantly better than",
        adds="baseline time survival cox rivals comparisons calibration decision",
        lacks="distributions",
        figures="roc panels sets survival survival-cutoff regression calibration decision",
    ),
}
