import numpy as np

from tests.contract import BOTH, Study, cohort


def with_gaps():
    table = cohort()
    return table | {"x2": np.where(np.arange(150) % 5, table["x2"], np.nan)}


CASES = {
    "imputed": Study(
        BOTH | {"combine": True, "impute": 5},
        "30 had a value imputed",
        data=with_gaps(),
        adds="comparisons imputation combination calibration decision",
        figures="roc pr distribution panels calibration decision",
    ),
}
