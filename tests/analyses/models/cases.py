from tests.contract import BOTH, Study

CASES = {
    "combined": Study(
        BOTH | {"combine": True},
        "10-fold cross-validation",
        adds="comparisons combination calibration decision",
        figures="roc pr distribution panels calibration decision",
    ),
}
