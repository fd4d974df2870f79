from tests.contract import Study

CASES = {
    "screened, then by the LASSO": Study(
        {
            "truth": "y",
            "scores": ["x1", "x2", "g"],
            "combine": True,
            "select": ["univariable", "lasso"],
        },
        "kept 2 of 3 candidates: x1 and x2",
        adds="grades comparisons selection combination calibration decision",
        figures="roc pr distribution panels lasso calibration decision",
        cautions="after-selection",
    ),
}
