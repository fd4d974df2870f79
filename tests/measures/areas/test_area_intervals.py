"""The default intervals of areas against their definitions, and the tests that go with them."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtri

import rocwise as rw

Z = ndtri(0.975)


def excellent(seed, m=18, n=80, scale=30):
    rng = np.random.default_rng(seed)
    truth = np.arange(m + n) < m
    return truth, rng.exponential(np.where(truth, scale, 1))


def newcombe_low(auc, m, n):
    """Method 5 of Newcombe (2006), solved directly."""

    def excess(area):
        shape = 1 + ((m + n) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
        return auc - area - Z * np.sqrt(area * (1 - area) * shape / (m * n))

    return brentq(excess, 0, auc - 1e-9, xtol=1e-14)


@pytest.mark.parametrize("seed", range(8))
def test_an_excellent_marker_has_the_lesser_of_two_lower_limits(seed):
    truth, score = excellent(seed)
    curve = rw.roc(truth, score)
    auc, plain = curve.auc(), curve.auc(ci="logit")
    assert auc.low == pytest.approx(min(plain.low, newcombe_low(auc.value, 18, 80)))
    assert auc.high == pytest.approx(plain.high)
    mirrored = rw.roc(truth, score, lower=True).auc()
    assert (mirrored.low, mirrored.high) == pytest.approx((1 - auc.high, 1 - auc.low))


def test_ties_and_large_samples_keep_nearly_the_logit_interval():
    flag = rw.roc_from_counts([1, 0], [30, 170], [10, 190])
    truth = np.arange(200_000) % 2
    large = rw.roc(truth, np.random.default_rng(0).normal(2.7 * truth))
    for curve in (flag, large):
        auc, plain = curve.auc(), curve.auc(ci="logit")
        assert auc.high - auc.low == pytest.approx(plain.high - plain.low, rel=0.01)
    assert flag.auc_test().p_value < 0.002


@pytest.mark.parametrize("ci", ["hybrid", "logit", "delong", "bootstrap"])
@pytest.mark.parametrize("level", [0.9, 0.99])
@pytest.mark.parametrize("lower", [False, True])
def test_the_p_value_is_that_of_the_interval(ci, level, lower):
    curve = rw.roc(*excellent(3, scale=8), lower=lower)
    auc = curve.auc(ci=ci, level=level)
    for limit, step, alternative in ((auc.low, 1e-7, "greater"), (auc.high, -1e-7, "less")):
        if 0 < limit < 1:
            outside, inside = (
                curve.auc_test(null, ci=ci, alternative=alternative).p_value
                for null in (limit - step, limit + step)
            )
            assert outside < (1 - level) / 2 < inside


@pytest.mark.parametrize("ci", ["hybrid", "logit", "delong", "bootstrap"])
def test_a_study_tests_chance_by_the_method_of_its_interval(ci):
    truth, verdicts = np.arange(60) < 20, set()
    noise = np.random.default_rng(1).normal(size=60)
    for shift in np.linspace(0.2, 0.8, 25):
        data = {"y": truth, "x": noise + shift * truth}
        found = rw.analyze(data, truth="y", scores="x", ci=ci, cutoff="none", replicates=400)
        (result,) = found.to_dict()["results"]
        verdicts.add((result["auc"]["low"] > 0.5, result["chance"]["p_value"] < 0.05))
    assert verdicts == {(False, False), (True, True)}


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("metric", ["auc", "gini"])
def test_a_widened_difference_is_tested_by_its_own_interval(paired, metric):
    a, b = rw.roc(*excellent(1, scale=300)), rw.roc(*excellent(2, scale=30))
    how = {"paired": paired, "metric": metric}
    found, wald = rw.compare(a, b, **how), rw.compare(a, b, ci="wald", **how)
    assert "widened" in found.method
    assert found.p_value > wald.p_value
    at_the_limit = rw.compare(a, b, margin=-found.difference.low, **how)
    assert at_the_limit.p_value == pytest.approx(0.025)
    assert rw.compare(b, a, **how).p_value == pytest.approx(found.p_value)
    assert rw.compare_all([a, b], **how).omnibus.p_value == pytest.approx(found.p_value)


def test_two_perfect_scores_may_still_differ():
    truth = np.arange(30) >= 20
    found = rw.compare(rw.roc(truth, np.arange(30)), rw.roc(truth, truth * 1.0), paired=True)
    assert found.p_value == 1
    assert found.difference.low == pytest.approx(newcombe_low(1, 10, 20) - 1)


def test_average_precision_has_boyds_interval():
    area = rw.roc(*excellent(0, 40, scale=5)).pr_auc()
    margin = Z / np.sqrt(40 * area.value * (1 - area.value))
    assert [area.low, area.high] == pytest.approx(
        expit(logit(area.value) + np.array([-margin, margin]))
    )


@pytest.mark.parametrize("metric", ["auc", "pr_auc"])
def test_clusters_of_unrelated_rows_cost_little_width(metric):
    widths = []
    for seed in range(20):
        cluster = np.random.default_rng([1, seed]).integers(15, size=1200)
        estimate = getattr(rw.roc(*excellent(seed, 400, 800, scale=5), cluster=cluster), metric)
        found, resampled = estimate(), estimate(ci="bootstrap", replicates=400)
        widths.append([found.high - found.low, resampled.high - resampled.low])
    ours, theirs = np.mean(widths, axis=0)
    assert ours < 1.5 * theirs
