from tests.contract import ONE, Study

CASES = {
    "partial": Study(
        ONE | {"partial_auc": "fpr=0:0.2", "measure": ["gini", "ks", "eer"]},
        "over specificity 80%–100%",
    ),
}
