"""Partial and precision-recall areas, Gini, KS and the equal error rate."""

import pickle

import numpy as np
import pytest
from scipy import integrate, stats

import rocwise as rw
from tests.oracles import in_blocks, mean_precision, pair_auc
from tests.reference import TRAPS

ESTIMATES = {
    "fpr": lambda curve, **ci: curve.partial_auc(fpr=(0.05, 0.3), **ci),
    "sensitivity": lambda curve, **ci: curve.partial_auc(sensitivity=(0.7, 1), scale="raw", **ci),
    "step": lambda curve, **ci: curve.pr_auc(**ci),
    "integral": lambda curve, **ci: curve.pr_auc("integral", prevalence=0.2, **ci),
    "eer": lambda curve, **ci: curve.equal_error_rate(**ci),
    "gini": lambda curve, **ci: curve.gini(**ci),
}
each_estimate = pytest.mark.parametrize("estimate", ESTIMATES.values(), ids=ESTIMATES)
each_seed = pytest.mark.parametrize("seed", range(6))


def sample(seed, n=60):
    rng = np.random.default_rng(seed)
    truth = np.arange(n) < n // 3
    return truth, np.round(rng.normal(truth) * [1, 4, 1000][seed % 3])


def vertices(truth, score):
    called = score >= np.r_[np.inf, np.unique(score)[::-1]][:, None]
    return called[:, ~truth].mean(axis=1), called[:, truth].mean(axis=1)


def fields(estimate):
    return [estimate.value, estimate.low, estimate.high, estimate.se]


@each_seed
def test_partial_auc_is_the_mean_height(seed):
    truth, score = sample(seed)
    fpr, tpr = vertices(truth, score)
    grid = 0.13 + 0.5 * (np.arange(100_000) + 0.5) / 100_000
    curve = rw.roc(truth, score)
    by_fpr = curve.partial_auc(fpr=(0.13, 0.63), scale="mean")
    by_sensitivity = curve.partial_auc(sensitivity=(0.13, 0.63), scale="mean")
    assert by_fpr.value == pytest.approx(np.interp(grid, fpr, tpr).mean(), abs=1e-5)
    assert by_sensitivity.value == pytest.approx(1 - np.interp(grid, tpr, fpr).mean(), abs=1e-5)


@each_seed
@pytest.mark.parametrize("axis", ["fpr", "sensitivity"])
def test_the_whole_range_is_the_auc_with_delongs_variance(seed, axis):
    curve = rw.roc(*sample(seed))
    area = curve.partial_auc(**{axis: (0, 1)})
    assert (area.value, area.se) == pytest.approx((pair_auc(*sample(seed)), curve.auc().se))


@each_seed
def test_interpolated_pr_areas(seed):
    truth, score = sample(seed)
    fp, tp = np.round(np.array(vertices(truth, score)) * [[40], [20]])
    integral = trapezoids = 0
    for i in np.flatnonzero(np.diff(tp)):

        def precision(found, i=i):
            found = np.maximum(found, 1e-9)
            return found / (found + np.interp(found, tp[i : i + 2], fp[i : i + 2]))

        integral += integrate.quad(precision, tp[i], tp[i + 1])[0]
        trapezoids += np.trapezoid(precision(np.arange(tp[i], tp[i + 1] + 1)))
    curve = rw.roc(truth, score)
    assert curve.pr_auc("integral").value == pytest.approx(integral / 20)
    assert curve.pr_auc("davis-goadrich").value == pytest.approx(trapezoids / 20)


@each_seed
def test_another_prevalence_reweights_the_negatives(seed):
    truth, score = sample(seed)
    area = rw.roc(truth, score).pr_auc(prevalence=0.05)
    weight = np.where(truth, 0.05 / 20, 0.95 / 40)
    assert (area.value, area.baseline) == pytest.approx(
        (mean_precision(truth, score, weight), 0.05)
    )


def test_the_baseline_is_shown_and_kept():
    area = pickle.loads(
        pickle.dumps(rw.roc([0, 0, 1, 1], [1, 3, 2, 4], weight=[3, 3, 1, 1]).pr_auc())
    )
    assert area.to_dict()["baseline"] == 0.25
    assert "; baseline 0.250" in repr(area)


@each_seed
@pytest.mark.parametrize("lower", [False, True])
def test_ks_gini_and_equal_error_rate(seed, lower):
    truth, score = sample(seed)
    curve, signed = rw.roc(truth, score, lower=lower), -score if lower else score
    fpr, tpr = vertices(truth, signed)
    ks = curve.ks(replicates=200)
    assert ks.value == pytest.approx(stats.ks_2samp(score[truth], score[~truth]).statistic)
    assert 0 <= ks.low < ks.value < ks.high <= 1
    assert curve.gini().value == pytest.approx(2 * pair_auc(truth, signed) - 1)
    assert curve.equal_error_rate().value == pytest.approx(np.interp(1, fpr + tpr, fpr))


@each_estimate
@each_seed
def test_blocks_change_nothing(estimate, seed):
    weight = np.random.default_rng(seed).uniform(1, 3, 60) if seed > 2 else None
    curve = rw.roc(*sample(seed), weight=weight)
    for size, pooled in ((1, True), (7, True), (7, False)):
        assert fields(estimate(in_blocks(curve, size, pooled))) == pytest.approx(
            fields(estimate(curve))
        )


@each_estimate
def test_counts_repeat_rows_and_the_scale_of_weights_is_nothing(estimate):
    (truth, score), count = sample(1), np.arange(60) % 3 + 1
    counted, repeated = (
        rw.roc(truth, score, count=count),
        rw.roc(truth.repeat(count), score.repeat(count)),
    )
    assert fields(estimate(counted)) == pytest.approx(fields(estimate(repeated)))
    light, heavy = (estimate(rw.roc(truth, score, weight=count * scale)) for scale in (1e-6, 1e6))
    assert fields(light) == pytest.approx(fields(heavy))
    assert light.se > estimate(counted).se


@each_estimate
def test_copies_within_a_cluster_add_no_information(estimate):
    truth, score = sample(2)
    copies = rw.roc(truth.repeat(4), score.repeat(4), cluster=np.arange(60).repeat(4))
    assert estimate(copies).se == pytest.approx(estimate(rw.roc(truth, score)).se)


@each_estimate
def test_the_bootstrap_agrees_with_the_influence(estimate):
    curve = rw.roc(*sample(2, 1500))
    resampled = estimate(curve, ci="bootstrap", replicates=400)
    assert resampled.se == pytest.approx(estimate(curve).se, rel=0.2)
    assert resampled.low < resampled.value < resampled.high


@each_estimate
def test_separated_classes_still_have_an_interval(estimate):
    curve = rw.roc([0, 0, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6])
    found = estimate(curve)
    assert found.low <= found.value <= found.high
    assert found.high - found.low > 0.1
    assert "zero-variance" in [c.code for c in estimate(curve, ci="bootstrap").cautions]


@each_estimate
@pytest.mark.parametrize("ci", ["logit", "bootstrap"])
def test_one_positive_has_no_interval(estimate, ci):
    found = estimate(rw.roc(**TRAPS["single-positive"]["input"]), ci=ci)
    assert found.low is None
    assert "too-few-rows" in [caution.code for caution in found.cautions]


@pytest.mark.parametrize("name", ["partial-auc-inside-tie", "partial-auc-below-chance"])
def test_partial_auc_traps(name):
    given, expect = TRAPS[name]["input"], TRAPS[name]["expect"]
    curve, limits = rw.roc(given["truth"], given["score"]), (0, given["max_fpr"])
    raw, standardised = curve.partial_auc(fpr=limits, scale="raw"), curve.partial_auc(fpr=limits)
    assert raw.value == pytest.approx(expect["partial_auc"], abs=1e-12)
    assert standardised.value == pytest.approx(expect["partial_auc_standardised"], abs=1e-12)
    assert ("below chance in this range" in repr(standardised)) == ("warning" in expect)


@pytest.mark.parametrize("method", ["step", "integral", "davis-goadrich"])
def test_a_constant_score_has_the_baseline_area(method):
    area = rw.roc(**TRAPS["pr-trapezoid"]["input"]).pr_auc(method)
    assert (area.value, area.baseline) == pytest.approx((0.1, 0.1), abs=1e-12)


@each_seed
def test_the_auc_test_agrees_with_the_interval(seed):
    curve = rw.roc(*sample(seed), cluster=np.arange(60) % 12 if seed % 2 else None)
    auc = curve.auc()
    assert curve.auc_test(auc.low).p_value == pytest.approx(0.05)
    assert curve.auc_test(auc.high, alternative="less").p_value == pytest.approx(0.025)


@pytest.mark.parametrize("lower", [False, True])
def test_rounding_in_weights_leaves_no_variance_at_the_bounds(lower):
    for weight in np.random.default_rng(0).lognormal(0, 4, (60, 8)):
        curve = rw.roc(np.arange(8) > 3, np.arange(8), weight=weight, lower=lower)
        assert curve.auc().high - curve.auc().low > 0.3
        assert curve.auc_test().p_value > 0.01


def test_separated_classes_get_the_mann_whitney_test():
    score = np.arange(12)
    peer = stats.mannwhitneyu(score[5:], score[:5], method="asymptotic", use_continuity=False)
    assert rw.roc(score >= 5, score).auc_test().p_value == pytest.approx(peer.pvalue)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda curve: curve.partial_auc(), "needs one range"),
        (lambda curve: curve.partial_auc(fpr=(0, 0.1), sensitivity=(0.9, 1)), "exactly one"),
        (lambda curve: curve.partial_auc(fpr=(0, 0)), "0 <= low < high <= 1"),
        (lambda curve: curve.partial_auc(fpr=0.1), "must be a range"),
        (lambda curve: curve.partial_auc(sensitivity=(90, 100)), "must be a range"),
        (lambda curve: curve.partial_auc(fpr=(0, 0.1), scale="z"), "'mcclish'"),
        (lambda curve: curve.pr_auc("trapezoid"), "'davis-goadrich'"),
        (lambda curve: curve.pr_auc("davis-goadrich"), "cannot honour weight="),
        (lambda curve: curve.pr_auc(prevalence=5), "between 0 and 1"),
        (lambda curve: curve.auc(replicates=0), "replicates="),
        (lambda curve: curve.auc(ci="bootstrap", seed=-1), "seed="),
        (lambda curve: curve.auc_test(1), "between 0 and 1"),
    ],
)
def test_bad_options_are_refused_at_the_call(call, words):
    with pytest.raises(rw.InputError, match=words):
        call(rw.roc([0, 1, 0, 1], [1, 2, 3, 4], weight=[1, 2, 1, 2]))


@pytest.mark.parametrize("scale", [0.1, 1 / 3, 7.7])
@pytest.mark.parametrize("seed", range(4))
def test_the_scale_of_weights_moves_no_limit_off_a_corner(seed, scale):
    truth = np.arange(100) % 2
    score = np.random.default_rng(seed).normal(truth)

    def errors(curve):
        ranges = {"fpr": (0.1, 0.3)}, {"fpr": (0, 0.2)}, {"sensitivity": (0.7, 0.9)}
        ks = rw.compare(curve, curve, paired=False, metric="ks").difference
        return [
            ks.se,
            curve.equal_error_rate().se,
            curve.hull().area.se,
            *(curve.partial_auc(**limits).se for limits in ranges),
        ]

    weighted = rw.roc(truth, score, weight=np.full(100, scale))
    assert errors(weighted) == pytest.approx(errors(rw.roc(truth, score)), rel=1e-9)
