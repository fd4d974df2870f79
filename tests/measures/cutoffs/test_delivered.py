"""The interval for the true rate at the threshold that was chosen."""

import numpy as np
import pytest
from scipy.stats import binomtest, norm

import rocwise as rw


def chosen(seed, n=30, **rule):
    truth = np.arange(2 * n) < n
    return rw.roc(truth, np.random.default_rng(seed).normal(truth)).cutoff(replicates=30, **rule)


@pytest.mark.parametrize("rule", [{}, {"criterion": "accuracy"}, {"sensitivity": 0.95}])
def test_it_holds_wilsons_interval_and_is_at_most_30_percent_wider(rule):
    for seed in range(20):
        cutoff = chosen(seed, 12, **rule)
        for rate, hits in (("sensitivity", cutoff.tp), ("specificity", cutoff.tn)):
            low, high = binomtest(int(hits), 12).proportion_ci(method="wilson")
            found = cutoff.delivered[rate]
            assert found.low - 1e-12 <= low < high <= found.high + 1e-12
            assert found.high - found.low <= 1.3 * (high - low) + 1e-12


def test_it_covers_the_true_rates_more_often_than_wilsons():
    covered = {"delivered": [], "fixed": []}
    for seed in range(250):
        cutoff = chosen(seed)
        true = {
            "sensitivity": norm.sf(cutoff.threshold - 1),
            "specificity": norm.cdf(cutoff.threshold),
        }
        for name, hits in covered.items():
            rates = getattr(cutoff, name)
            hits += [rates[rate].low <= value <= rates[rate].high for rate, value in true.items()]
    assert np.mean(covered["delivered"]) >= max(0.94, np.mean(covered["fixed"]) + 0.02)


def test_a_given_threshold_has_nothing_to_allow_for():
    cutoff = chosen(0, threshold=0.5)
    assert cutoff.delivered is cutoff.fixed
    with pytest.raises(rw.InputError, match="like"):
        cutoff.at_prevalence(0.1, like="wilson")
