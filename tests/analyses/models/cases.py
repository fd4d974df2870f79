import shlex

from tests.contract import BOTH, SAMPLES, Command, Study

CASES = {
    "combined": Study(
        BOTH | {"combine": True},
        "10-fold cross-validation",
        adds="comparisons combination calibration decision",
        figures="roc pr distribution panels calibration decision",
    ),
    "rivals": Study(
        {
            "truth": "y",
            "model": ["A=x2+g", "B=x2+g+p_1"],
            "categorical": "g",
            "log": "p_1",
            "spline": "x2=3",
            "split": "set",
        },
        "fitted significantly better than the model “A”",
        adds="baseline comparisons combination rivals calibration decision",
        figures="roc pr distribution panels sets regression splines calibration decision",
    ),
    "predict": Command(
        shlex.join(["predict", str(SAMPLES / "model.json"), str(SAMPLES / "sepsis.xlsx")]),
        "'Risk' can be computed",
    ),
}
