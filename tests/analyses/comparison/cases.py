from tests.contract import BOTH, Study

CASES = {
    "margin": Study(
        BOTH | {"margin": 0.05, "cluster": "ward"},
        "non-inferior",
        adds="comparisons",
        figures="roc pr distribution panels",
    ),
    "others": Study(
        BOTH | {"compare": ["venkatraman", "mcnemar", "specificity=0.8"]},
        "Venkatraman",
        adds="comparisons",
        figures="roc pr distribution panels",
    ),
}
