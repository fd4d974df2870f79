from tests.contract import Command, Study

CASES = {
    "typed": Command("table 85 20 15 180 --prevalence 0.1", "85.0%"),
    "nobody-positive": Command("table 0 0 15 180", "0/0"),
    "two-tests": Study(
        {"truth": "y", "predicted": ["said", "dead"], "prevalence": 0.1},
        "Leisenring",
        adds="accuracy classes comparisons",
        lacks="distributions cutoffs",
        figures="classifiers post-test confusion",
    ),
    "bands": Study(
        {"truth": "y", "scores": "x1", "grades": [-0.5, 0.5]},
        "the likelihood ratio ranged from",
        adds="grades",
    ),
}
