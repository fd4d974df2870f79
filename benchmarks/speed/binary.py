"""The AUC and average precision, beside the fastest of four peers."""

import tracemalloc

import numpy as np
import polars as pl
import polars_ds
import rapidstats
import scors
from sklearn import metrics

import rocwise as rw
from benchmarks.scores import CONTINUOUS, ORDERED, TIED, sample
from benchmarks.timing import Row, best, warm

SIZES = {100: "100", 10**6: "10⁶", 10**7: "10⁷"}


def auc_peers(truth, score, weight=None):
    peers = {
        "scors": lambda: scors.roc_auc(truth, score, weights=weight),
        "rapidstats": lambda: rapidstats.metrics.roc_auc(truth, score, weight),
        "scikit-learn": lambda: metrics.roc_auc_score(truth, score, sample_weight=weight),
    }
    if weight is None:
        frame = pl.DataFrame({"truth": truth, "score": score})
        peers["polars-ds"] = lambda: frame.select(polars_ds.query_roc_auc("truth", "score")).item()
    return peers


def precision_peers(truth, score):
    return {
        "scors": lambda: scors.average_precision(truth, score),
        "rapidstats": lambda: rapidstats.metrics.average_precision(truth, score),
        "scikit-learn": lambda: metrics.average_precision_score(truth, score),
    }


def race(work, ours, peers, target, note=""):
    """Time each peer briefly, then the fastest again as we are timed."""
    seconds, answer = warm(ours)
    trials = {name: best(call, repeats=1, budget=0.1) for name, call in peers.items()}
    for name, (_, theirs) in trials.items():
        # Some peers add in float32, or break ties by row order, so only scikit-learn is exact.
        assert abs(answer - theirs) < (1e-9 if name == "scikit-learn" else 5e-3), (work, name)
    fastest = min(trials, key=lambda name: trials[name][0])
    return Row(work, seconds, fastest, best(peers[fastest])[0], target, note)


def auc_row(n, shape, dtype, target, only=None):
    truth, score = sample(n, shape, dtype)
    peers = auc_peers(truth, score)

    def ours():
        return rw.roc(truth, score).auc().value

    note = ""
    if n == 10**7:
        warm(ours)
        tracemalloc.start()
        ours()
        extra = tracemalloc.get_traced_memory()[1] / (truth.nbytes + score.nbytes)
        note = f"extra memory {extra:.2f}x"
        tracemalloc.stop()
    peers = {only: peers[only]} if only else peers
    return race(f"AUC, {SIZES[n]}, {shape}, {dtype}", ours, peers, target, note)


def precision_row(shape, dtype):
    truth, score = sample(10**6, shape, dtype)
    work = f"Average precision, 10⁶, {shape}, {dtype}"
    return race(work, lambda: rw.roc(truth, score).pr_auc().value, precision_peers(truth, score), 5)


def weighted_row(shape):
    truth, score = sample(10**6, shape)
    weight = np.random.default_rng(1).uniform(0.5, 2, len(truth))
    return race(
        f"Weighted AUC, 10⁶, {shape}",
        lambda: rw.roc(truth, score, weight=weight).auc().value,
        auc_peers(truth, score, weight),
        4 if shape in CONTINUOUS else 1,
    )


def rows(quick):
    continuous = [(shape, dtype) for shape in CONTINUOUS for dtype in ("float64", "float32")]
    special = [*ORDERED, *TIED]
    if quick:
        continuous, special = [("normal", "float64"), ("skewed", "float32")], special[::4]
    for kind in continuous:
        yield auc_row(10**6, *kind, 10)
        if not quick or kind == continuous[0]:
            yield auc_row(10**7, *kind, 15)
    yield auc_row(100, "normal", "float64", 25, only="scikit-learn")
    yield from (precision_row(shape, dtype) for shape, dtype in continuous)
    yield from (auc_row(10**6, shape, "float64", 2) for shape in special)
    yield from (weighted_row(shape) for shape in (["normal"] if quick else [*CONTINUOUS, *special]))
    if not quick:
        yield auc_row(10**7, "normal", "float64", 30, only="scikit-learn")
        yield from (auc_row(10**7, shape, "float64", 2) for shape in special)
