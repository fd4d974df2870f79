from tests.contract import BOTH, SAMPLES, Study

CASES = {
    "alone": Study(
        {"truth": "y", "predicted": ["iRF", "RF", "SVM"]},
        "balanced accuracy was 0.821",
        SAMPLES / "hard_labels.csv",
        adds="classes comparisons",
        lacks="distributions cutoffs",
        figures="classifiers confusion",
    ),
    "beside-scores": Study(
        BOTH | {"predicted": "said"},
        "balanced accuracy",
        adds="classes comparisons",
        figures="roc pr distribution panels classifiers",
    ),
}
