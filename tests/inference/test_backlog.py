"""Estimates that are logged do not keep their rows, and a value alone costs no interval."""

import gc
import weakref

import numpy as np
import pytest

import rocwise as rw
from rocwise.inference import influence

N = 60_000
TRUTH = np.arange(N) % 2


def curve_of(seed):
    return rw.roc(TRUTH, np.random.default_rng(seed).normal(TRUTH))


@pytest.mark.parametrize(
    "measure",
    [
        lambda curve: curve.auc(),
        lambda curve: curve.auc(ci=None),
        lambda curve: curve.gini(),
        lambda curve: curve.pr_auc(),
        lambda curve: curve.partial_auc(fpr=(0, 0.1)),
        lambda curve: curve.equal_error_rate(),
        lambda curve: curve.ks(ci=None),
    ],
)
def test_a_log_of_estimates_holds_only_the_last_two_samples(measure):
    log, rows = [], []
    for seed in range(6):
        curve = curve_of(seed)
        log.append(measure(curve))
        rows.append(weakref.ref(curve.source.rows))
    del curve
    gc.collect()
    assert [held() for held in rows[:-2]] == [None] * 4
    assert repr(log[0]) == repr(measure(curve_of(0)))


def test_a_loop_that_uses_only_values_computes_no_interval(monkeypatch):
    calls = []
    monkeypatch.setattr(influence, "standard_error", lambda *args: calls.append(args[0]))
    curves = [curve_of(seed) for seed in range(6)]
    for curve in curves:
        auc, precision = curve.auc(), curve.pr_auc()
        assert 0.7 < float(auc) < 0.8 > float(precision)
    assert not any(curve.source in calls for curve in curves)
