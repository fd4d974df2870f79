from tests.contract import ONE, Study

OWN = {"adds": "adjusted", "figures": "roc pr distribution adjusted by-covariate"}

CASES = {
    "linear": Study(
        ONE | {"adjust": ["x2", "g"], "categorical": "g"}, "ranking the residuals", **OWN
    ),
    "ranks": Study(ONE | {"adjust": "x2", "adjust_scale": "ranks"}, "probit model", **OWN),
    "strata": Study(ONE | {"adjust": "g", "categorical": "g"}, "of the same stratum", **OWN),
}
