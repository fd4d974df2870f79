from tests.contract import ONE, Study

COVARIATES = {"covariate": ["x2", "said", "stage"], "categorical": "stage"}

CASES = {
    "by-outcome": Study(ONE | COVARIATES, "Shapiro-Wilk", adds="baseline"),
    "by-set": Study(
        ONE | COVARIATES | {"split": "set"},
        "Baseline characteristics, by data set",
        adds="baseline",
        figures="roc pr distribution sets",
    ),
    "clustered": Study(
        ONE | {"baseline": "median", "cluster": "ward"},
        "given as median (quartiles)",
        adds="baseline",
        cautions="baseline-untested",
    ),
}
