from tests.contract import BOTH, Study

CASES = {
    "bootstrap and test of fit": Study(
        BOTH | {"combine": True, "optimism": True, "hosmer_lemeshow": True},
        "After bootstrap correction for optimism",
        adds="comparisons combination calibration decision validation",
        figures="roc pr distribution panels calibration decision",
    ),
}
