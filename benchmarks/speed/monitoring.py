"""A metric by group, by week and by slice, beside a loop over scikit-learn's."""

from itertools import combinations

import numpy as np
import pandas as pd
from sklearn import metrics

import rocwise as rw
from benchmarks.scores import sample
from benchmarks.timing import Row, best, warm


def looped(frame, keys, metric=metrics.roc_auc_score):
    parts = (part for by in keys for _, part in frame.groupby(list(by)))
    return [metric(part["truth"], part["score"]) for part in parts]


def rows(quick):
    n, rng = 10**6, np.random.default_rng(0)
    truth, score = sample(n, "normal", np.float64)
    levels = {"user": 2000, "week": 52, "region": 5, "channel": 3, "device": 4}
    frame = pd.DataFrame({name: rng.integers(k, size=n) for name, k in levels.items()})
    frame = frame.assign(truth=truth, score=score)
    sliced, named = ["region", "channel", "device"], ("truth", "score")
    cases = {
        "Average precision in 2,000 groups, 10⁶": (
            lambda: rw.groups(*named, "user", data=frame, metric="pr_auc").values,
            lambda: looped(frame, [["user"]], metrics.average_precision_score),
        ),
        "Drift over 52 weeks, 10⁶": (
            lambda: rw.drift(*named, "week", data=frame).table()["auc"],
            lambda: looped(frame, [["week"]]),
        ),
        "59 slices, 10⁶": (
            lambda: rw.slices(*named, sliced, data=frame).table()["auc"],
            lambda: looped(frame, [*combinations(sliced, 1), *combinations(sliced, 2)]),
        ),
    }
    for work, (ours, peer) in cases.items():
        (seconds, values), (theirs, answers) = warm(ours), best(peer)
        assert np.allclose(np.sort(values), np.sort(answers))
        yield Row(work, seconds, "pandas and scikit-learn, values only", theirs)
