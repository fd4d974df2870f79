import numpy as np

from tests.contract import BOTH, ONE, Study, cohort

FADING = cohort(700) | {"day": (np.datetime64("2025-03-03") + np.arange(700) // 20).astype(str)}
FADING["x1"] = np.where(np.arange(700) < 560, FADING["x1"], -FADING["x1"])

CASES = {
    "steady": Study(
        BOTH | {"period": "g", "metric": "pr_auc"},
        "not significantly worse in any of 2 other periods",
        adds="comparisons drift",
        figures="roc pr distribution panels drift",
    ),
    "fading": Study(
        ONE | {"period": "day", "until": "2025-03-16"},
        "significantly worse in 1 of 3 other periods (the week of 2025-03-31",
        data=FADING,
        adds="drift",
        figures="roc pr distribution drift",
    ),
}
