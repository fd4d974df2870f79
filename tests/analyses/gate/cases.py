from tests.contract import ONE, Study

CASES = {
    "failed": Study(
        ONE | {"require": ["auc>=0.5", "auc_low>=0.99"]},
        "Failed: 1 of 2 not met",
        adds="requirements",
    ),
}
