from tests.contract import BOTH, Study

CASES = {
    "soft": Study({"truth": "p_2", "soft": True, "scores": "x1"}, "150 subjects."),
    "split": Study(
        BOTH | {"split": "set"},
        "applied unchanged",
        adds="comparisons",
        figures="roc pr distribution panels sets",
    ),
}
