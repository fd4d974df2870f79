"""In large samples a 95% interval is as wide as 3.92 standard deviations of its estimate.

Counting how often intervals cover needs thousands of them to show one that is 15% too narrow. The
spread of the estimates shows it in seconds, since an interval is worked out only when it is read.
"""

from functools import partial

import numpy as np
import pytest
from scipy.special import expit, ndtri

import rocwise as rw

N = 600
RUNS = 1000  # the standard deviation is then known to 2.2%
WIDTH_RUNS = 25
LEAST, MOST = 0.92, 1.12


def markers(rng):
    truth = rng.random(N) < 0.4
    return truth, *(rng.normal(size=N) + rng.normal(size=(2, N)) + [[1.6], [1.2]] * truth)


def areas(rng):
    curve = rw.roc(*markers(rng)[:2])
    return {
        "AUC": curve.auc(),
        "partial AUC": curve.partial_auc(fpr=(0, 0.3)),
        "average precision": curve.pr_auc(),
    }


def weights(rng):
    truth, score, _ = markers(rng)
    return {"AUC": rw.roc(truth, score, weight=rng.gamma(2, size=N)).auc()}


def clusters(rng):
    truth, score, _ = markers(rng)
    cluster = np.arange(N) // 4
    shared = rng.normal(size=N)[cluster] * truth
    return {"AUC": rw.roc(truth, score + 2 * shared, cluster=cluster).auc()}


def differences(rng):
    truth, *scores = markers(rng)
    a, b = map(partial(rw.roc, truth), scores)
    return {
        "paired": rw.compare(a, b, paired=True).difference,
        "unpaired": rw.compare(a, rw.roc(*markers(rng)[:2]), paired=False).difference,
    }


def rates(rng):
    cutoff = rw.roc(*markers(rng)[:2]).cutoff(threshold=0.8)
    return {name: getattr(cutoff, name) for name in ("sensitivity", "ppv", "youden")}


def risks(rng):
    logit = rng.normal(size=N)
    found = rw.roc(rng.random(N) < expit(logit), expit(logit)).calibration()
    return {name: getattr(found, name) for name in ("slope", "observed_expected", "brier")}


def classes(rng):
    truth = rng.integers(3, size=N)
    scores = np.eye(3)[truth] + rng.normal(size=(N, 3))
    return {
        "macro AUC": rw.multiclass(truth, scores, classes=[0, 1, 2]).auc(),
        "kappa": rw.confusion(truth, scores.argmax(axis=1)).kappa,
    }


def follow_up(rng):
    score = rng.normal(size=N)
    lived, lost = rng.exponential(np.exp(-score)), rng.exponential(2, N)
    curve = rw.time_roc(
        np.minimum(lived, lost), lived < lost, score, at=1, censoring="kaplan-meier"
    )
    return {"AUC": curve.auc(), "Harrell's C": curve.concordance()}


@pytest.mark.parametrize(
    "study", [areas, weights, clusters, differences, rates, risks, classes, follow_up]
)
def test_an_interval_is_as_wide_as_its_estimate_varies(study):
    rng = np.random.default_rng(0)
    runs = [study(rng) for _ in range(RUNS)]
    ratios = {
        name: np.mean([run[name].high - run[name].low for run in runs[:WIDTH_RUNS]])
        / (2 * ndtri(0.975) * np.std([run[name].value for run in runs], ddof=1))
        for name in runs[0]
    }
    assert {name: ratio for name, ratio in ratios.items() if not LEAST < ratio < MOST} == {}
