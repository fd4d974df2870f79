"""The uncertainty of the rates at a cut-off."""

import json
import pickle
from itertools import product
from unittest import mock

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn import metrics

import rocwise as rw
from rocwise.inference.bootstrap import Bootstrap
from tests.oracles import in_blocks

Z = 1.959963984540054


def simulate(n, seed=0, share=0.4):
    rng = np.random.default_rng(seed)
    truth = rng.random(n) < share
    return rng, truth, rng.normal(truth)


def of_table(tp, fp, tn, fn, **options):
    return rw.roc_from_counts([1, 0], [tp, fn], [fp, tn]).cutoff(threshold=1, **options)


def limits(rates):
    return np.array([(found.low, found.high) for found in rates.values()])


def test_weighted_rates_are_those_of_scikit_learn():
    rng, truth, score = simulate(80)
    weight, called = rng.random(80), score >= 0.3
    cutoff = rw.roc(truth, score, weight=weight).cutoff(threshold=0.3, beta=2)
    given = {"y_true": truth, "y_pred": called, "sample_weight": weight}
    precision, recall = metrics.precision_score(**given), metrics.recall_score(**given)
    expected = {
        "f_score": metrics.fbeta_score(**given, beta=2),
        "g_score": np.sqrt(precision * recall),
        "mcc": metrics.matthews_corrcoef(**given),
        "kappa": metrics.cohen_kappa_score(truth, called, sample_weight=weight),
        "balanced_accuracy": metrics.balanced_accuracy_score(**given),
        "lift": precision / np.average(truth, weights=weight),
    }
    assert {name: cutoff.rates[name].value for name in expected} == pytest.approx(expected)


def test_predictive_values_at_a_prevalence_follow_mercaldo():
    se, sp, prevalence = 36 / 45, 70 / 80, 0.05
    rates = of_table(36, 10, 70, 9).at_prevalence(prevalence)
    odds = logit(prevalence) + np.log(se / (1 - sp))
    margin = Z * np.sqrt((1 - se) / se / 45 + sp / (1 - sp) / 80)
    assert [rates.ppv.low, rates.ppv.value, rates.ppv.high] == pytest.approx(
        expit(odds + np.array([-margin, 0, margin]))
    )


@pytest.mark.parametrize("ci", ["auto", "exact"])
def test_every_defined_rate_has_limits_around_it_whichever_cells_are_empty(ci):
    for tp, fp, tn, fn in product([0, 7], repeat=4):
        if tp + fn and fp + tn:
            cutoff = of_table(tp, fp, tn, fn, ci=ci)
            for found in (*cutoff.rates.values(), *cutoff.at_prevalence(0.1).values()):
                assert found.low <= found.value <= found.high, found
                assert found.low < found.high
            repr(cutoff.rates)


def test_a_rate_of_zero_over_zero_is_an_error():
    cutoff = of_table(0, 0, 5, 5)
    with pytest.raises(rw.UndefinedError, match="PPV is 0/0"):
        _ = cutoff.ppv
    assert cutoff.to_dict()["ppv"] is None
    assert "nobody positive" in repr(cutoff)


def test_equal_weights_and_counts_change_no_interval():
    rng, truth, score = simulate(60)
    plain = limits(rw.roc(truth, score).cutoff(threshold=0.5).rates)
    weighted = rw.roc(truth, score, weight=np.full(60, 1e-7))
    assert limits(weighted.cutoff(threshold=0.5).rates) == pytest.approx(plain)
    count = rng.integers(1, 4, 60)
    counted = rw.roc(truth, score, count=count).cutoff(replicates=50)
    repeated = rw.roc(truth.repeat(count), score.repeat(count)).cutoff(replicates=50)
    assert counted.to_dict() == repeated.to_dict()


@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize("lower", [False, True])
def test_weighted_errors_are_those_of_a_ratio_estimator(soft, lower):
    rng, truth, score = simulate(90)
    truth, weight = rng.random(90) if soft else truth, rng.lognormal(size=90)
    curve = rw.roc(truth, score, weight=weight, soft=soft, lower=lower)
    called = score <= 0.4 if lower else score >= 0.4
    ppv = np.average(truth[called], weights=weight[called])
    residuals = weight * called * (truth - ppv) / weight[called].sum()
    for form in (curve, in_blocks(curve, 7)):
        assert form.cutoff(threshold=0.4).ppv.se == pytest.approx(np.linalg.norm(residuals))
    chosen = [form.cutoff("kappa").fixed for form in (curve, in_blocks(curve, 7))]
    assert limits(chosen[0]) == pytest.approx(limits(chosen[1]))


def test_copies_within_a_cluster_add_no_precision():
    _, truth, score = simulate(200)
    once = rw.roc(truth, score, cluster=np.arange(200))
    thrice = rw.roc(truth.repeat(3), score.repeat(3), cluster=np.arange(200).repeat(3))
    for options in ({"threshold": 0.5}, {"replicates": 100}):
        a, b = (limits(curve.cutoff(**options).rates) for curve in (once, thrice))
        assert a == pytest.approx(b)
    plain = rw.roc(truth, score).cutoff(threshold=0.5).sensitivity
    m = truth.sum()
    assert thrice.cutoff(threshold=0.5).sensitivity.se == pytest.approx(
        plain.se * (m / (m - 1)) ** 0.5
    )


def test_one_cluster_of_positives_leaves_only_their_rates_without_interval():
    cutoff = rw.roc([1, 1, 0, 0, 0], [3, 1, 2, 0, 4], cluster=list("aabcd")).cutoff()
    assert cutoff.sensitivity.low is None
    assert cutoff.sensitivity.cautions[0].code == "too-few-clusters"
    assert cutoff.specificity.low is not None
    assert "choice-not-resampled" in [caution.code for caution in cutoff.cautions]


def test_a_score_that_points_the_wrong_way_says_so():
    assert "lower=" in repr(rw.roc([1, 1, 0, 0], [1, 2, 3, 4]).cutoff(ci=None))


def test_exact_intervals_refuse_weights():
    with pytest.raises(rw.UnsupportedError, match="without weights"):
        rw.roc([0, 1], [1, 2], weight=[1, 2]).cutoff(threshold=2, ci="exact")


def test_values_and_fixed_intervals_cost_no_bootstrap():
    curve = rw.roc(*simulate(100)[1:])
    with mock.patch.object(Bootstrap, "run", side_effect=AssertionError):
        cutoff = curve.cutoff()
        assert cutoff.sensitivity.value == cutoff.tp / (cutoff.tp + cutoff.fn)
        assert cutoff.cautions == ()
        assert (limits(cutoff.fixed) == limits(curve.cutoff(threshold=cutoff).rates)).all()
        assert curve.cutoff(ci=None).to_dict()["sensitivity"]["low"] is None


def test_the_optimism_is_that_of_a_plain_resampling_loop():
    rng, truth, score = simulate(60)
    classes, gains = (score[truth], score[~truth]), []
    for _ in range(1500):
        pos, neg = (rng.choice(scores, len(scores)) for scores in classes)
        distinct = np.unique(np.concatenate([pos, neg]))
        cuts = (distinct[1:] + distinct[:-1])[:, None] / 2
        index = (pos >= cuts).mean(axis=1) - (neg >= cuts).mean(axis=1)
        cut = cuts[index.argmax()]
        gains.append(index.max() - (classes[0] >= cut).mean() + (classes[1] >= cut).mean())
    cutoff = rw.roc(truth, score).cutoff()
    optimism = cutoff.youden.value - cutoff.corrected.youden.value
    assert optimism == pytest.approx(np.mean(gains), abs=0.012)  # three standard errors
    assert optimism > 0.04


@pytest.mark.parametrize("design", ["plain", "weight", "cluster"])
def test_the_large_sample_form_agrees_with_resampling_the_rows(design):
    rng, truth, score = simulate(6000)
    cluster = rng.integers(0, 300, 6000)
    extra = {
        "plain": {},
        "weight": {"weight": rng.lognormal(size=6000)},
        "cluster": {"cluster": cluster},
    }
    lower = design == "cluster"
    score = -(score + rng.normal(size=300)[cluster]) if lower else score
    curve = rw.roc(truth, score, lower=lower, **extra[design])
    grouped, rows = (
        curve.cutoff(specificity=0.9, ci=ci, replicates=400) for ci in ("auto", "bootstrap")
    )
    assert grouped.sensitivity.method.startswith("large-sample bootstrap")
    assert rows.sensitivity.method.startswith("bootstrap")
    assert grouped.sensitivity.se == pytest.approx(rows.sensitivity.se, rel=0.2)
    if design != "cluster":
        blocked = in_blocks(curve, 500).cutoff(specificity=0.9, replicates=400)
        assert limits(blocked.rates) == pytest.approx(limits(grouped.rates))
        assert blocked.threshold_interval == grouped.threshold_interval


def test_threads_and_row_order_change_no_digit(monkeypatch):
    rng, truth, score = simulate(150)
    results = []
    for threads in "12":
        monkeypatch.setenv("ROCWISE_THREADS", threads)
        order = rng.permutation(150)
        results.append(rw.roc(truth[order], score[order]).cutoff().to_dict())
    assert results[0] == results[1]


def test_a_cutoff_pickles_without_its_rows_or_function():
    curve = rw.roc(*simulate(20_000)[1:])
    cutoff = curve.cutoff(lambda tp, fp, tn, fn: tp - fp, replicates=100)
    saved = pickle.dumps(cutoff)
    again = pickle.loads(saved)
    assert len(saved) < 20_000
    assert json.dumps(again.to_dict()) == json.dumps(cutoff.to_dict())
    assert repr(again.at_prevalence(0.1)) == repr(cutoff.at_prevalence(0.1))
    assert pickle.loads(pickle.dumps(cutoff)).table().equals(cutoff.table())
