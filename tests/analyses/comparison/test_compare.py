"""Comparisons of two curves and of several."""

import json
import pickle
from itertools import product

import numpy as np
import pytest
from scipy import stats

import rocwise as rw
from tests.oracles import in_blocks, wins
from tests.reference import TRAPS

METRICS = [
    {},
    {"metric": "gini"},
    {"metric": "partial_auc", "fpr": (0, 0.3)},
    {"metric": "partial_auc", "sensitivity": (0.7, 1), "scale": "raw"},
    {"metric": "pr_auc"},
    {"metric": "pr_auc", "method": "integral", "prevalence": 0.2},
    {"metric": "sensitivity", "specificity": 0.8},
    {"metric": "specificity", "sensitivity": 0.8},
    {"metric": "equal_error_rate"},
    {"metric": "ks"},
]
each_metric = pytest.mark.parametrize("options", METRICS, ids=str)
each_design = pytest.mark.parametrize("paired", [True, False])


def sample(n=90, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % 3 == 0
    return truth, rng.normal(size=n) + rng.normal(np.outer([2, 1.5, 1], truth))


def curves(n=90, **design):
    truth, scores = sample(n)
    return [rw.roc(truth, score, **design) for score in scores]


@each_metric
@each_design
def test_influence_and_bootstrap_agree(options, paired):
    a, b, _ = curves(1200)
    wald = rw.compare(a, b, paired=paired, **options)
    resampled = rw.compare(a, b, paired=paired, ci="bootstrap", replicates=300, **options)
    assert wald.difference.value == wald.first.value - wald.second.value
    assert resampled.difference.se == pytest.approx(wald.difference.se, rel=0.3)
    assert (wald.p_value < 0.05) == (wald.difference.low * wald.difference.high > 0)
    assert rw.compare(b, a, paired=paired, **options).statistic == pytest.approx(-wald.statistic)


@each_metric
@each_design
def test_copies_within_a_cluster_add_no_information(options, paired):
    truth, scores = sample()
    copies = [rw.roc(truth.repeat(3), s.repeat(3), cluster=np.arange(270) // 3) for s in scores]
    clustered, plain = (rw.compare(*c[:2], paired=paired, **options) for c in (copies, curves()))
    assert clustered.difference.se == pytest.approx(plain.difference.se)


@each_metric
def test_unpaired_curves_need_no_rows(options):
    a, b, _ = curves(weight=np.linspace(1, 3, 90))
    cut = rw.compare(in_blocks(a, 7), in_blocks(b, 11), paired=False, **options)
    assert cut.p_value == pytest.approx(rw.compare(a, b, paired=False, **options).p_value)


@pytest.mark.parametrize(
    "name", ["paired-missing", "identical-rankings", "zero-variance-difference"]
)
def test_traps(name):
    given, expect = TRAPS[name]["input"], TRAPS[name]["expect"]
    a, b = (rw.roc(given["truth"], given[key], missing="drop") for key in ("score", "score2"))
    test = rw.compare(a, b, paired=True)
    got = [test.difference.value, test.difference.se**2, test.p_value]
    assert got == pytest.approx(
        [expect[key] for key in ("difference", "variance_of_difference", "p")]
    )
    assert test.cautions


def test_the_margin_test_agrees_with_the_interval():
    better, worse, _ = curves()
    lowest = rw.compare(worse, better, paired=True, level=0.9).difference.low
    test = rw.compare(worse, better, paired=True, margin=-lowest)
    mirrored = rw.compare(better, worse, paired=True, margin=-lowest, alternative="less")
    assert (test.p_value, mirrored.p_value) == pytest.approx((0.05, 0.05))
    assert "non-inferiority" in repr(test)
    assert rw.compare(better, better, paired=True, margin=0.1).passed


def test_the_paired_omnibus_test_is_delongs():
    truth, scores = sample()
    pairs = np.array([wins(truth, score) for score in scores])
    covariance = np.cov(pairs.mean(axis=2)) / 30 + np.cov(pairs.mean(axis=1)) / 60
    contrast = np.array([[1, -1, 0], [0, 1, -1]])
    gaps = contrast @ pairs.mean(axis=(1, 2))
    statistic = gaps @ np.linalg.solve(contrast @ covariance @ contrast.T, gaps)
    a, b, c = curves()
    for several in ([a, b, c], [a, b, c, a]):
        test = rw.compare_all(several, paired=True).omnibus
        assert (test.statistic, test.df) == pytest.approx((statistic, 2))
        df = (1 / 30 + 1 / 60) ** 2 / (1 / 30**3 + 1 / 60**3)
        assert test.p_value == pytest.approx(stats.f.sf(statistic * (df - 1) / (2 * df), 2, df - 1))


def test_the_unpaired_omnibus_statistic_is_cochrans_q():
    areas, ses = np.transpose([(c.auc().value, c.auc().se) for c in curves()])
    q = np.sum(((areas - np.average(areas, weights=ses**-2)) / ses) ** 2)
    assert rw.compare_all(curves(), paired=False).omnibus.statistic == pytest.approx(q)


@each_design
def test_the_omnibus_test_of_two_is_their_comparison(paired):
    tests = rw.compare_all(curves(cluster=np.arange(90) // 5)[:2], paired=paired)
    assert tests.omnibus.p_value == pytest.approx(tests.pairs[0].p_value)


def test_pairs_are_named_and_adjusted():
    tests = pickle.loads(
        pickle.dumps(rw.compare_all(dict(zip("abc", curves(), strict=True)), paired=True))
    )
    assert [pair.names for pair in tests.pairs] == [("a", "b"), ("a", "c"), ("b", "c")]
    ranked = sorted(tests.pairs, key=lambda pair: pair.p_value)
    holm = np.maximum.accumulate([pair.p_value * (3 - i) for i, pair in enumerate(ranked)])
    assert [pair.p_adjusted for pair in ranked] == pytest.approx(holm.clip(max=1))
    assert json.loads(json.dumps(tests.to_dict(), allow_nan=False))["pairs"][1]["names"] == [
        "a",
        "c",
    ]


def test_thresholds_get_mcnemars_test_or_that_of_two_shares():
    (truth, scores), (a, b, _) = sample(), curves()
    first, second = scores[0, truth] >= 1, scores[1, truth] >= 1.5
    paired, unpaired = (
        rw.compare(a, b, paired=p, metric="sensitivity", thresholds=(1, 1.5)) for p in (True, False)
    )
    assert "McNemar" in paired.method
    assert paired.difference.value == pytest.approx(first.mean() - second.mean())
    assert unpaired.difference.se == pytest.approx(np.sqrt((first.var() + second.var()) / 30))


@pytest.mark.parametrize(
    ("first", "second", "low"),
    [((9, 10), (3, 10), 0.1705), ((10, 10), (0, 20), 0.6791)],
)
def test_two_shares_reach_newcombes_limits(first, second, low):
    """The limits are those of method 10 in Table II of Newcombe (1998)."""
    a, b = (rw.roc_from_counts([0, 1], [n - k, k], negatives=[9, 9]) for k, n in (first, second))
    found = rw.compare(a, b, paired=False, metric="sensitivity", thresholds=(1, 1)).difference
    assert found.low == pytest.approx(low, abs=1e-4)


@each_design
def test_venkatraman_ignores_the_row_order_and_repeats_counts(paired):
    truth, scores = sample()
    scores, count = np.round(scores[:2]), np.arange(90) % 2 + 1

    def test(rows, **design):
        a, b = (rw.roc(truth[rows], score[rows], **design) for score in scores)
        found = rw.compare(a, b, paired=paired, metric="venkatraman", replicates=200)
        return found.statistic, found.p_value

    repeated = np.arange(90).repeat(count)
    by_class = repeated[truth[repeated].argsort()]
    assert test(repeated) == test(by_class) == test(np.arange(90), count=count)


def test_venkatraman_matches_full_enumeration():
    truth = np.array([0, 0, 0, 1, 0, 1, 1, 1])
    ranks = np.array([[0, 1, 2, 3, 4, 5, 6, 7], [5, 1, 7, 0, 6, 3, 2, 4]])

    def gap(first, second):
        return 2 * np.abs(np.cumsum(truth[first.argsort()] - truth[second.argsort()])).sum()

    rng = np.random.default_rng(0)
    gaps = [
        gap(*np.where(trades, ranks[::-1], ranks) + rng.random((2, 8)) / 2)
        for trades in product([False, True], repeat=8)
        for _ in range(20)
    ]
    a, b = (rw.roc(truth, rank) for rank in ranks)
    test = rw.compare(a, b, paired=True, metric="venkatraman", replicates=20_000)
    assert test.statistic == gap(*ranks)
    assert test.p_value == pytest.approx(np.mean(np.array(gaps) >= test.statistic), abs=0.012)


@each_design
def test_venkatraman_sees_crossing_curves_of_equal_area(paired):
    truth, noise = np.arange(300) < 150, np.random.default_rng(1).normal(size=(2, 300))
    a = rw.roc(truth, np.where(truth, 3 * noise[0] + 2, noise[0]))
    b = rw.roc(truth, np.where(truth, noise[1] + 2, 3 * noise[1]))
    assert rw.compare(a, b, paired=paired).p_value > 0.05
    assert rw.compare(a, b, paired=paired, metric="venkatraman", replicates=499).p_value < 0.01


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"metric": "f1"}, "'partial_auc'"),
        ({"fpr": (0, 0.1)}, "metric='auc' has no option 'fpr'"),
        ({"metric": "pr_auc", "scale": "raw"}, "It takes: method=, prevalence="),
        ({"metric": "partial_auc"}, "needs one range"),
        ({"metric": "partial_auc", "fpr": (0, 0.1), "scale": "z"}, "'mcclish'"),
        ({"metric": "sensitivity"}, "specificity="),
        ({"metric": "sensitivity", "specificity": 90}, "between 0 and 1"),
        ({"metric": "sensitivity", "specificity": "high"}, "between 0 and 1"),
        ({"metric": "accuracy", "thresholds": 0.5}, "each of the 2 curves"),
        ({"metric": "venkatraman"}, "cannot honour weight=, cluster="),
        ({"metric": "venkatraman", "margin": 0.1}, "no direction"),
        ({"margin": -0.1}, "margin="),
        ({"alternative": "one-sided"}, "'greater'"),
        ({"replicates": 1}, "replicates="),
    ],
)
def test_refusals(options, words):
    a, b, _ = curves(cluster=np.arange(90) // 2)
    with pytest.raises(rw.InputError, match=words):
        rw.compare(a, b, paired=True, **options)


def test_wrong_kinds_are_named():
    a = curves()[0]
    with pytest.raises(rw.InputError, match="Estimate, Shape"):
        rw.compare(a.auc(), a.hull(), paired=True)
    with pytest.raises(rw.InputError, match="at least two"):
        rw.compare_all([a], paired=True)


def test_a_false_positive_rate_is_one_minus_the_specificity():
    rng = np.random.default_rng(0)
    truth = np.arange(100) % 2
    a, b = (rw.roc(truth, rng.normal(shift * truth)) for shift in (1, 2))
    for metric, fpr, specificity in (
        ("sensitivity", 0.3, 0.7),
        ("partial_auc", (0.1, 0.3), (0.7, 0.9)),
    ):
        first, second = (
            rw.compare(a, b, paired=True, metric=metric, **rate).difference
            for rate in ({"fpr": fpr}, {"specificity": specificity})
        )
        assert (first.value, first.se) == pytest.approx((second.value, second.se))
        with pytest.raises(rw.InputError, match="exactly one"):
            rw.compare(a, b, paired=True, metric=metric, fpr=fpr, specificity=specificity)


def test_delong_and_wald_name_the_same_unwidened_test():
    truth = [0] * 10 + [1] * 10
    a, b = (
        rw.roc(truth, [*range(9), 10, 9, *range(11, 20)]),
        rw.roc(truth, [*range(0, 20, 2), *range(7, 27, 2)]),
    )
    auto, delong, wald = (rw.compare(a, b, paired=True, ci=ci) for ci in ("auto", "delong", "wald"))
    estimates = {"first": a.auc(ci="delong").to_dict(), "second": b.auc(ci="delong").to_dict()}
    assert delong.to_dict() == wald.to_dict() | estimates
    assert delong.method == "DeLong's paired test" != auto.method
