from tests.contract import Study

SECTIONS = {"adds": "agreement", "lacks": "subjects distributions areas cutoffs"}
CASES = {
    "yes-no": Study({"agreement": ["y", "said"]}, "kappa was", **SECTIONS, figures="agreement"),
    "weighted": Study(
        {"agreement": ["stage", "g", "said"], "kappa_weights": "linear"},
        "linear kappa was",
        **SECTIONS,
        figures="agreement",
    ),
}
