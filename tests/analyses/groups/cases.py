from tests.contract import BOTH, ONE, Study

CASES = {
    "folds": Study(
        BOTH | {"fold": "g"},
        "Over 3 folds",
        adds="comparisons folds",
        figures="roc pr distribution panels folds",
    ),
    "repeats": Study(
        BOTH | {"fold": "g", "repeat": "set", "metric": "fpr=0.2"},
        "corrected resampled t test",
        adds="comparisons folds",
        figures="roc pr distribution panels folds",
        cautions="first-repeat",
    ),
    "subgroups": Study(
        ONE | {"by": "g"},
        "among the subgroups",
        adds="subgroups",
        figures="roc pr distribution forest subgroups",
    ),
    "gauc": Study(
        BOTH | {"by": "ward"},
        "GAUC",
        adds="comparisons subgroups",
        figures="roc pr distribution panels",
    ),
}
