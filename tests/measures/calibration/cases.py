from tests.contract import Study

CASES = {
    "asked": Study(
        {"truth": "y", "scores": "p_2", "calibration": True},
        "calibration slope",
        adds="calibration decision",
        figures="roc pr distribution calibration decision",
    ),
}
