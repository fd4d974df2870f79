"""Many classes and labels, the confusion matrix, and the AUC of many groups."""

from functools import partial

import numpy as np
import polars as pl
from scipy.special import expit, softmax
from sklearn import metrics

import rocwise as rw
from benchmarks.timing import Row, best, warm

AVERAGES = {
    "one-vs-rest": ("macro", "ovr", "macro"),
    "one-vs-one": ("ovo", "ovo", "macro"),
    "micro": ("micro", "ovr", "micro"),
}


def race(work, ours, peer, theirs, target):
    (seconds, answer), (peer_seconds, peer_answer) = warm(ours), best(theirs)
    np.testing.assert_allclose(answer, peer_answer, rtol=0, atol=1e-9, err_msg=work)
    return Row(work, seconds, peer, peer_seconds, target)


def classes(n):
    rng = np.random.default_rng(0)
    truth = rng.integers(10, size=n)
    return truth, softmax(rng.normal(np.eye(10)[truth]), axis=1)


def area_row(name, truth, scores):
    ours, scheme, average = AVERAGES[name]
    return race(
        f"10 classes, 10⁶: {name}",
        lambda: rw.multiclass(truth, scores).auc(ours).value,
        "scikit-learn",
        partial(metrics.roc_auc_score, truth, scores, multi_class=scheme, average=average),
        25 if name == "micro" else 40,
    )


def many_classes_row(n=50_000, k=1_000):
    rng = np.random.default_rng(0)
    truth, scores = rng.permutation(np.arange(n) % k), rng.normal(size=(n, k))
    scores[np.arange(n), truth] += 2
    scores = softmax(scores, axis=1)
    return race(
        f"{k:,} classes, {n:,} rows: one-vs-rest",
        lambda: rw.multiclass(truth, scores).auc().value,
        "scikit-learn",
        partial(metrics.roc_auc_score, truth, scores, multi_class="ovr"),
        30,
    )


def labels_row(n=10**5, k=14):
    rng = np.random.default_rng(0)
    truth = (rng.random((n, k)) < np.geomspace(0.01, 0.4, k)).astype(int)
    scores = expit(rng.normal(truth - 2))
    return race(
        f"{k} labels, 10⁵ rows: macro AUC",
        lambda: rw.multilabel(truth, scores).auc().value,
        "scikit-learn",
        partial(metrics.roc_auc_score, truth, scores),
        30,
    )


def confusion_row(truth, predicted):
    def ours():
        result = rw.confusion(truth, predicted)
        return np.append(result.counts, result.f_score(average="macro").value)

    def theirs():
        matrix = metrics.confusion_matrix(truth, predicted)
        return np.append(matrix, metrics.f1_score(truth, predicted, average="macro"))

    return race("Confusion matrix and macro F1, 10⁶", ours, "scikit-learn", theirs, 40)


def group_row(keys, frame, target):
    def by_ranks():
        truth, rank = pl.col("truth"), pl.col("score").rank()
        positives, negatives = truth.sum(), pl.len() - truth.sum()
        wins = (rank * truth).sum() - positives * (positives + 1) / 2
        areas = frame.group_by("user").agg(auc=wins / (positives * negatives), n=pl.len())
        mean = (pl.col("auc") * pl.col("n")).sum() / pl.col("n").sum()
        return areas.filter(pl.col("auc").is_finite()).select(mean).item()

    return race(
        f"AUC per group, 2 × 10⁶ rows, 50,000 groups, {keys} keys",
        lambda: rw.groups("truth", "score", "user", data=frame).auc().value,
        "polars rank expression",
        by_ranks,
        target,
    )


def impressions(n, groups):
    rng = np.random.default_rng(0)
    truth = (rng.random(n) < 0.3).astype(int)
    return pl.DataFrame(
        {"truth": truth, "score": rng.normal(truth), "user": rng.integers(groups, size=n)}
    )


def rows(quick):
    truth, scores = classes(10**6)
    for name in list(AVERAGES)[: 1 if quick else None]:
        yield area_row(name, truth, scores)
    yield confusion_row(truth, scores.argmax(axis=1))
    yield labels_row()
    if not quick:
        yield many_classes_row()
    frame = impressions(2 * 10**6, 50_000)
    yield group_row("dense integer", frame, 8)
    yield group_row("text", frame.with_columns(user=pl.format("user{}", "user")), 2)
