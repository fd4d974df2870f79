"""McNemar's test and Tango's interval."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import binomtest, chi2, multinomial, ttest_1samp

import rocwise as rw
from tests.oracles import in_blocks

# Positives on whom both rules, the first alone, the second alone and neither are right; negatives.
COUNTS = np.array([20, 12, 3, 5, 30, 4, 9, 7])
TRUTH = np.repeat([1, 0], 4)
FIRST, SECOND = np.array([1, 1, 0, 0, 0, 0, 1, 1]), np.array([1, 0, 1, 0, 0, 1, 0, 1])


def compare(metric="sensitivity", count=COUNTS, copies=1, margin=None, **design):
    rows = np.arange(8).repeat(count * copies)
    a, b = (rw.roc(TRUTH[rows], score[rows], **design) for score in (FIRST, SECOND))
    return rw.compare(a, b, paired=True, metric=metric, thresholds=(1, 1), margin=margin)


def score_statistic(b, c, n, null):
    """Fit the discordant chances under the null by maximising the likelihood."""

    def loss(q):
        return -(b * np.log(q + null) + c * np.log(q) + (n - b - c) * np.log(1 - 2 * q - null))

    bounds = max(0, -null), (1 - null) / 2
    q = minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 1e-12}).x
    return (b - c - n * null) / np.sqrt(n * (2 * q + null * (1 - null)))


@pytest.mark.parametrize(
    ("metric", "b", "c", "n"),
    [("sensitivity", 12, 3, 40), ("specificity", 4, 9, 50), ("accuracy", 16, 12, 90)],
)
def test_the_test_and_its_interval(metric, b, c, n):
    found, (b, c, n) = compare(metric, copies=2), (2 * b, 2 * c, 2 * n)
    assert found.p_value == pytest.approx(chi2.sf((b - c) ** 2 / (b + c), 1))
    difference = found.difference
    assert difference.value == pytest.approx(found.first.value - found.second.value)
    at_limits = [score_statistic(b, c, n, limit) for limit in (difference.low, difference.high)]
    assert at_limits == pytest.approx([1.959964, -1.959964], rel=1e-5)


def test_a_margin_is_tested_by_the_same_statistic():
    found = compare("specificity", margin=0.2, copies=2)
    assert found.statistic == pytest.approx(score_statistic(8, 18, 100, -0.2), rel=1e-5)


def test_without_discordant_pairs_the_interval_still_has_width():
    found = compare(count=COUNTS * [1, 0, 0, 1, 1, 1, 1, 1])
    assert found.p_value == 1
    assert found.difference.high == pytest.approx(1 - 0.025 ** (1 / 25))


def discordant(b, c, n, **options):
    count = np.array([n - b - c, b, c, 0, 1, 1, 1, 1])
    first, second = (rw.roc(TRUTH, score, count=count) for score in (FIRST, SECOND))
    return rw.compare(
        first, second, paired=True, metric="sensitivity", thresholds=(1, 1), **options
    )


@pytest.mark.parametrize(("b", "c", "n"), [(9, 2, 80), (6, 0, 30), (1, 12, 13), (17, 8, 5000)])
def test_few_discordant_pairs_get_the_exact_test_and_the_melded_interval(b, c, n):
    for side in ("two-sided", "greater", "less"):
        found = discordant(b, c, n, alternative=side)
        assert found.p_value == pytest.approx(binomtest(b, b + c, alternative=side).pvalue)
    rng = np.random.default_rng(0)

    def beta(p, q):
        return rng.beta(max(p, 1e-9), max(q, 1e-9), 400_000)

    for limit, x, y in ((found.difference.low, b, c), (-found.difference.high, c, b)):
        share = beta(b + c + 1, n - b - c) if limit < 0 else beta(b + c, n - b - c + 1)
        assert np.mean(share * (2 * beta(x, y + 1) - 1) <= limit) == pytest.approx(0.025, abs=1e-3)


def test_the_melded_interval_covers_whatever_the_chances():
    tables = np.array([(b, c, 10 - b - c) for b in range(11) for c in range(11 - b)])
    found = [discordant(b, c, 10).difference for b, c, _ in tables]
    for p, q, _ in np.random.default_rng(0).dirichlet([1, 1, 2], 50):
        covered = [each.low <= p - q <= each.high for each in found]
        assert multinomial.pmf(tables, 10, [p, q, 1 - p - q]) @ covered >= 0.95


def test_equal_weights_change_nothing():
    weighted, plain = compare(weight=np.full(90, 7.5)), compare()
    assert weighted.p_value == pytest.approx(plain.p_value)
    assert weighted.difference.low == pytest.approx(plain.difference.low)


def test_clusters_are_the_units():
    found = compare(copies=5, cluster=np.arange(90).repeat(5))
    gains = (FIRST - SECOND)[:4].repeat(COUNTS[:4])
    assert found.difference.se == pytest.approx(gains.mean() / ttest_1samp(gains, 0).statistic)
    assert found.df == 39
    assert compare(cluster=TRUTH.repeat(COUNTS)).p_value is None


def test_chosen_cutoffs_get_a_caution_and_counts_alone_are_refused():
    spread = np.arange(8) / 100  # with two values there would be nothing to choose
    a, b = (rw.roc(TRUTH, score + spread, count=COUNTS) for score in (FIRST, SECOND))
    options = {"paired": True, "metric": "accuracy", "thresholds": (a.cutoff(), b.cutoff())}
    assert "cutoffs-taken-as-fixed" in [c.code for c in rw.compare(a, b, **options).cautions]
    with pytest.raises(rw.UnsupportedError, match="rows of both curves"):
        rw.compare(in_blocks(a, 1), in_blocks(b, 1), **options)
