from tests.contract import ONE, Study

CASES = {
    "chosen": Study(ONE, "maximising the Youden index", cautions="cutoff-chosen"),
    "given": Study(ONE | {"cutoff": 0.5}, "specified in advance"),
    "grey-zone": Study(ONE | {"cutoff": "grey-zone", "prevalence": 0.1}, "grey zone"),
}
