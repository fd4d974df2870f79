from tests.contract import Study

CASES = {
    "free": Study(
        {"truth": "y", "scores": ["p_1", "p_2"], "nri": True},
        "category-free",
        adds="comparisons reclassification calibration decision",
        figures="roc pr distribution panels calibration decision",
    ),
}
