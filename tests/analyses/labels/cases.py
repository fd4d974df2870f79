from tests.contract import BOTH, SAMPLES, Study

CASES = {
    "alone": Study(
        {"truth": "y", "predicted": ["iRF", "RF", "SVM"]},
        "Balanced accuracy",
        SAMPLES / "hard_labels.csv",
        adds="accuracy classes comparisons",
        lacks="distributions cutoffs",
        figures="classifiers confusion",
    ),
    "beside-scores": Study(
        BOTH | {"predicted": "said"},
        "negative likelihood ratio",
        adds="accuracy classes comparisons",
        figures="roc pr distribution panels classifiers post-test",
    ),
}
