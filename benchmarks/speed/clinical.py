"""Time-dependent AUC, Harrell's C, decision curves, calibration and combined markers."""

import numpy as np
import pandas as pd
from dcurves import dca
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sksurv.metrics import concordance_index_censored, cumulative_dynamic_auc
from sksurv.util import Surv
from statsmodels.discrete.discrete_model import Logit

import rocwise as rw
from benchmarks.timing import Row, best, warm

SIZES = {200: "200", 10**3: "10³", 10**4: "10⁴", 50_000: "50,000", 10**5: "10⁵", 10**6: "10⁶"}
HORIZONS = np.linspace(0.2, 2, 10)


def cohort(n):
    rng = np.random.default_rng(n)
    score = rng.normal(size=n)
    onset, end = rng.exponential(2 * np.exp(-score)), rng.exponential(2, n)
    return np.minimum(onset, end), onset <= end, score


def predictions(n):
    rng = np.random.default_rng(n)
    risk = expit(rng.normal(-1, 1.5, n))
    return (rng.random(n) < risk).astype(np.int64), risk


def time_auc_rows(n, targets=(None, None)):
    time, event, score = cohort(n)
    outcome = Surv.from_arrays(event, time)

    def aucs():
        return rw.time_roc(time, event, score, at=1).auc_over_time(HORIZONS).aucs

    theirs, (expected, _) = best(
        lambda: cumulative_dynamic_auc(outcome, outcome, score, HORIZONS, tied_tol=0)
    )
    ours, values = warm(lambda: [auc.value for auc in aucs()])
    np.testing.assert_allclose(values, expected, rtol=1e-9)
    work = f"Time-dependent AUC, {SIZES[n]}, 10 horizons"
    yield Row(work, ours, "scikit-survival", theirs, targets[0])
    ours, _ = warm(lambda: [auc.low for auc in aucs()])
    yield Row(f"{work}, with intervals", ours, "scikit-survival", theirs, targets[1], "it has none")


def concordance_row(n):
    time, event, score = cohort(n)
    ours, value = warm(lambda: rw.time_roc(time, event, score, at=1).concordance().value)
    theirs, (expected, *_) = best(lambda: concordance_index_censored(event, time, score, 0), 1)
    assert abs(value - expected) < 1e-9
    return Row(f"Harrell's C with its interval, {SIZES[n]}", ours, "scikit-survival", theirs)


def benefit_row(n, target=None):
    truth, risk = predictions(n)
    frame = pd.DataFrame({"truth": truth, "risk": risk})
    ours, found = warm(lambda: rw.roc(truth, risk).net_benefit())
    theirs, table = best(lambda: dca(frame, "truth", ["risk"], thresholds=found.thresholds), 2)
    np.testing.assert_allclose(found.value, table.query("model == 'risk'").net_benefit, atol=1e-12)
    return Row(f"Decision curve with its band, {SIZES[n]}", ours, "dcurves", theirs, target)


def slope_row(n):
    truth, risk = predictions(n)
    ours, slope = warm(lambda: rw.roc(truth, risk).calibration().slope.value)
    theirs, fit = best(lambda: Logit(truth, np.c_[np.ones(n), logit(risk)]).fit(disp=False), 2)
    assert abs(slope - fit.params[1]) < 1e-6
    return Row(f"Calibration slope, {SIZES[n]}", ours, "statsmodels", theirs)


def combination_row(n):
    truth, _ = predictions(n)
    markers = np.random.default_rng(1).normal(size=(n, 5)) + 0.5 * truth[:, None]
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
    model = LogisticRegression(C=np.inf)
    ours, auc = warm(lambda: rw.combine(truth, markers).auc.value)
    theirs, aucs = best(
        lambda: cross_val_score(model, markers, truth, cv=folds, scoring="roc_auc"), 1
    )
    assert abs(auc - aucs.mean()) < 0.02  # the folds differ
    return Row(f"Cross-validated AUC of 5 markers, {SIZES[n]}", ours, "scikit-learn", theirs)


def rows(quick):
    yield from time_auc_rows(10**5, (5, 1))
    yield benefit_row(10**6, 30)
    if quick:
        return
    for n in (10**3, 10**4, 10**6):
        yield from time_auc_rows(n)
    yield benefit_row(10**3)
    yield concordance_row(10**4)
    yield slope_row(10**6)
    yield from map(combination_row, (200, 50_000))
