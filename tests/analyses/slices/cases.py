from tests.contract import BOTH, ONE, Study, cohort

WEAK = cohort(600)
WEAK["x1"] = WEAK["x1"] * (1 - 2 * (WEAK["g"] == 2))

CASES = {
    "none": Study(
        BOTH | {"slice": ["g", "set"], "metric": "sensitivity"},
        "not significantly worse in any of",
        adds="comparisons slices",
        figures="roc pr distribution panels slices",
    ),
    "weak": Study(
        ONE | {"slice": ["g", "x2"]},
        "most clearly for g = 2",
        data=WEAK,
        adds="slices",
        figures="roc pr distribution slices",
    ),
}
