from tests.contract import BOTH, ONE, Study

CASES = {
    "folds": Study(
        BOTH | {"fold": "g"},
        "Over 3 folds",
        adds="comparisons folds",
        figures="roc pr distribution panels folds",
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
