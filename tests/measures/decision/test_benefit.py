"""Decision curves against dcurves and brute force."""

import json

import numpy as np
import pytest
from statsmodels.duration.survfunc import SurvfuncRight
from statsmodels.stats.proportion import proportion_confint

import rocwise as rw
from tests import reference
from tests.oracles import in_blocks


def check(case, found):
    reference.check(
        case,
        net_benefit=found.value,
        treat_all=found.treat_all,
        interventions_avoided=found.interventions_avoided,
    )


def predictions(n, seed=0):
    rng = np.random.default_rng(seed)
    risk = rng.integers(0, 11, n) / 10
    return rng.random(n) < 0.1 + 0.7 * risk, risk, rng


@reference.cases("net_benefit", "net_benefit")
def test_matches_dcurves(case):
    given = case["given"]
    options = {"prevalence": given.get("prevalence"), "harm": given.get("test_harm", 0)}
    check(case, reference.curve(case).net_benefit(given["thresholds"], **options))


@reference.cases("net_benefit", "survival_net_benefit")
def test_censored_matches_dcurves(case):
    given = case["given"]
    names = given["time"], given["event"], given["score"]
    curve = rw.time_roc(*names, at=given["at_time"], data=reference.rows(case))
    check(case, curve.net_benefit(given["thresholds"]))


@pytest.mark.parametrize("seed", range(5))
def test_value_is_the_weighted_mean_gain_on_any_source(seed):
    truth, risk, rng = predictions(60, seed)
    weight = rng.uniform(0.2, 3, 60)
    curve = rw.roc(truth, risk, weight=weight)
    found = curve.net_benefit()
    gains = [(risk >= t) * np.where(truth, 1, -t / (1 - t)) for t in found.thresholds]
    np.testing.assert_allclose(found.value, np.average(gains, 1, weight), atol=1e-12)
    singletons = rw.roc(truth, risk, weight=weight, cluster=np.arange(60))
    np.testing.assert_allclose(singletons.net_benefit().value, found.value, atol=1e-12)
    cut = in_blocks(curve, 3).net_benefit()
    np.testing.assert_allclose([cut.low, cut.high], [found.low, found.high], atol=1e-12)


@pytest.mark.parametrize("cluster_size", [1, 4])
def test_band_nears_the_normal_one_in_a_large_sample(cluster_size):
    truth, risk, _ = predictions(5000)
    cluster = np.arange(5000).repeat(cluster_size)  # copies add no information
    found = rw.roc(truth[cluster], risk[cluster], cluster=cluster).net_benefit([0.2, 0.6])
    for t, low, high in zip(found.thresholds, found.low, found.high, strict=True):
        gain = (risk >= t) * np.where(truth, 1, -t / (1 - t))
        assert high - low == pytest.approx(2 * 1.96 * gain.std() / 5000**0.5, rel=2e-3)


def test_band_at_a_prevalence_combines_wilson_limits():
    truth, risk, _ = predictions(2000)
    found = rw.roc(truth, risk).net_benefit(0.5, prevalence=0.1)
    hits, sizes = np.bincount(truth, risk >= 0.5), np.bincount(truth)
    (fpr, tpr), (low, high) = hits / sizes, proportion_confint(hits, sizes, method="wilson")
    margin = np.hypot(0.1 * (tpr - low[1]), 0.9 * (high[0] - fpr))
    assert found.value - found.low == pytest.approx([margin], rel=1e-3)


def test_censored_band_has_greenwoods_error_when_all_are_treated():
    rng = np.random.default_rng(0)
    onset, end = rng.exponential(size=(2, 4000)).round(1)
    time, event = np.minimum(onset, end), onset <= end
    found = rw.time_roc(time, event, rng.uniform(0.6, 1, 4000), at=1).net_benefit(0.5)
    free = SurvfuncRight(time, event)
    se = 2 * free.surv_prob_se[free.surv_times == 1]  # the benefit is 1 - 2 * free
    assert found.high - found.low == pytest.approx(2 * 1.96 * se, rel=2e-3)


def test_censored_benefit_is_undefined_past_the_follow_up_of_those_treated():
    curve = rw.time_roc([1, 2, 3, 6, 7], [1, 0, 1, 0, 1], [0.9, 0.8, 0.3, 0.2, 0.1], at=5)
    found = curve.net_benefit([0.5, 0.85, 0.95])
    assert found.to_dict()["net_benefit"] == [None, pytest.approx(0.2), 0]
    assert [why.code for why in found.cautions] == ["short-follow-up"]
    json.dumps(found.to_dict(), allow_nan=False)
    with pytest.raises(rw.UnsupportedError, match="prevalence="):
        curve.net_benefit(prevalence=0.1)


def test_a_float32_score_lies_on_its_threshold():
    assert rw.roc([0, 1], np.float32([0.1, 0.7])).net_benefit(0.7).value == [0.5]


def test_useful_range_is_where_the_model_beats_both_plain_policies():
    found = rw.roc([0, 0, 1, 1], [0.2, 0.2, 0.6, 0.6], count=[50] * 4).net_benefit()
    assert found.useful == ((0.21, 0.6),)
    assert "0.21–0.6" in repr(found)
    assert rw.roc([0, 1], [0.2, 0.6]).net_benefit().useful == ()
    assert rw.roc([0, 1], [0.5, 0.5]).net_benefit().useful == ()


@pytest.mark.parametrize(
    "options",
    [{"thresholds": t} for t in (0, 1, [10, 20], [], [np.nan], np.full(1001, 0.5))]
    + [{"harm": -1}, {"prevalence": 5}],
)
def test_bad_options_are_named(options):
    with pytest.raises(rw.InputError, match=next(iter(options)) + "="):
        rw.roc([0, 1], [0.2, 0.7]).net_benefit(**options)


@pytest.mark.parametrize("prevalence", [None, 0.3])
def test_the_lead_over_treating_all_is_the_net_benefit_of_the_mirrored_problem(prevalence):
    rng = np.random.default_rng(0)
    risk = rng.random(300)
    truth, design = rng.random(300) < risk, {"weight": rng.uniform(1, 3, 300)}
    found = rw.roc(truth, risk, **design).net_benefit([0.2], prevalence=prevalence)
    mirrored = rw.roc(~truth, 1 - risk, **design)
    mirrored = mirrored.net_benefit([0.8], prevalence=prevalence and 1 - prevalence)
    assert found.above_all == pytest.approx(mirrored.low * 0.2 / 0.8)


def test_noise_is_seldom_called_useful():
    rng = np.random.default_rng(0)
    noise = (rw.roc(rng.random(200) < 0.3, rng.beta(3, 7, 200)) for _ in range(200))
    assert np.mean([bool(curve.net_benefit().useful) for curve in noise]) <= 0.065
