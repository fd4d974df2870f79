from tests.contract import BOTH, Study

CASES = {
    "logistic": Study(
        BOTH | {"combine": True, "nomogram": True},
        "is shown as a nomogram",
        adds="comparisons combination calibration decision nomogram",
        figures="roc pr distribution panels nomogram calibration decision",
    ),
}
