from tests.contract import ONE, Study

CASES = {
    "gaps": Study(
        ONE | {"fairness": "g"},
        "the largest gap in sensitivity",
        adds="fairness",
        figures="roc pr distribution fairness",
    ),
}
