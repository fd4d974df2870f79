"""The AUC in a loop over different samples, as in training or cross-validation."""

import numpy as np
import scors
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.scores import sample
from benchmarks.table import duration
from benchmarks.timing import Row, best, warm

SIZES = {"10³": (1000, 1), "10⁴": (10**4, 2), "3 × 10⁴": (30_000, 2), "10⁵": (10**5, 4)}
CALLS = 50  # on as many samples: given one, the processor would learn the branches of a sort


def loop_row(label, n, target):
    samples = [sample(n, seed=seed) for seed in range(CALLS)]
    ours, found = warm(lambda: [rw.roc(*each).auc().value for each in samples])
    theirs, wanted = best(lambda: [scors.roc_auc(*each) for each in samples])
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-12)
    assert abs(found[0] - roc_auc_score(*samples[0])) < 1e-12
    whole, _ = warm(lambda: [rw.roc(*each).auc().low for each in samples])
    note = f"{duration(whole / CALLS)} with the interval, which scors lacks"
    return Row(f"AUC in a loop, {label}", ours / CALLS, "scors", theirs / CALLS, target, note)


def rows(quick):
    for label, (n, target) in SIZES.items():
        yield loop_row(label, n, target)
