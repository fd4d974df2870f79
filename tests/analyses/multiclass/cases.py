from tests.contract import SAMPLES, Study

CASES = {
    "marker": Study(
        {"truth": "stage", "scores": "x1", "classes": [0, 1, 2]},
        "all pairs of classes",
        adds="classes",
        lacks="distributions cutoffs",
        figures="roc",
    ),
    "models": Study(
        {"truth": "group", "scores": ["lr_*", "rf_*"], "where": "group1=test"},
        "The macro AUC was 0.791",
        SAMPLES / "three_classes.csv",
        adds="classes comparisons calibration",
        lacks="distributions cutoffs",
        figures="roc confusion calibration",
    ),
}
