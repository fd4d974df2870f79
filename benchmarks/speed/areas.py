"""The full curve and the paired bootstrap, beside scikit-learn."""

import numpy as np
from sklearn import metrics

import rocwise as rw
from benchmarks.scores import CONTINUOUS, sample
from benchmarks.timing import Row, best, warm

REPLICATES = 2000
FPR = 0.001


def curve_row(shape, dtype, *rates):
    truth, score = sample(10**6, shape, dtype)
    ours, points = warm(lambda: rw.roc(truth, score).points(*rates))
    theirs, _ = best(lambda: metrics.roc_curve(truth, score))
    peer = metrics.roc_curve(truth, score, drop_intermediate=False)
    np.testing.assert_allclose(points.select("fpr", "sensitivity", "observed"), np.transpose(peer))
    note = f"{len(points.columns)} columns against 3"
    return Row(f"Full ROC curve, 10⁶, {shape}, {dtype}", ours, "scikit-learn", theirs, 8, note)


def peer_differences(truth, scores):
    found = []
    for score in scores:
        fpr, tpr, _ = metrics.roc_curve(truth, score)
        found.append([metrics.average_precision_score(truth, score), np.interp(FPR, fpr, tpr)])
    return np.subtract(*found)


def bootstrap_row(n=2 * 10**6, positives=200):
    rng = np.random.default_rng(0)
    truth = rng.permutation(n) < positives
    scores = (rng.normal(size=n) + rng.normal(size=(2, n))) / 2**0.5 + np.outer([3.5, 3.2], truth)

    def ours():
        a, b = (rw.roc(truth, score) for score in scores)
        asked = [{"metric": "pr_auc"}, {"metric": "sensitivity", "specificity": 1 - FPR}]
        return [rw.compare(a, b, paired=True, ci="bootstrap", **m).difference.value for m in asked]

    def one_replicate():
        drawn = rng.integers(n, size=n)
        return peer_differences(truth[drawn], scores[:, drawn])

    seconds, differences = warm(ours)
    np.testing.assert_allclose(differences, peer_differences(truth, scores), atol=1e-9)
    theirs = best(one_replicate, repeats=1)[0] * REPLICATES
    work = "Paired bootstrap of AP and TPR, 2 x 10⁶ rows, 200 positives"
    return Row(
        work, seconds, "scikit-learn loop", theirs, 1000, "peer extrapolated from one replicate"
    )


def rows(quick):
    for shape in ["normal"] if quick else CONTINUOUS:
        for dtype in ("float64", "float32"):
            yield curve_row(shape, dtype)
        yield curve_row(shape, "float64", "fpr", "sensitivity")
    yield bootstrap_row()
