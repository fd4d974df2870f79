"""Guaranteed thresholds, the top k and budgets."""

import numpy as np
import pytest
from scipy import stats

import rocwise as rw

RNG = np.random.default_rng(0)
Y = RNG.random(5000) < 0.2
SCORE = RNG.normal(2 * Y)


def allowed(n, rate, confidence):
    return np.flatnonzero(stats.binom.cdf(np.arange(n), n, rate) <= 1 - confidence).max()


@pytest.mark.parametrize("score", [SCORE, SCORE.round(1)], ids=["distinct", "tied"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_guaranteed_threshold_is_the_order_statistic(score, sign):
    curve = rw.roc(Y, sign * score, lower=sign < 0)
    limit = np.sort(score[~Y])[::-1][allowed((~Y).sum(), 0.01, 0.95)]
    for target in ({"fpr": 0.01}, {"specificity": 0.99}):
        found = curve.cutoff(**target, confidence=0.95)
        assert sign * found.threshold > limit
        assert found.tp == (score[Y] > limit).sum()
    limit = np.sort(score[Y])[allowed(Y.sum(), 0.1, 0.9)]
    found = curve.cutoff(sensitivity=0.9, confidence=0.9)
    assert sign * found.threshold <= limit
    assert found.fp == (score[~Y] >= limit).sum()


def test_too_few_rows_say_how_many_it_takes():
    def cutoff(negatives):
        y = np.arange(negatives + 5) >= negatives
        return rw.roc(y, np.arange(len(y))).cutoff(fpr=0.001, confidence=0.95)

    assert 0.999**2995 < 0.05 < 0.999**2994
    assert cutoff(2995).fp == 0
    with pytest.raises(
        rw.UndefinedError, match="at least 2,995 negative rows, and there are 2,994"
    ):
        cutoff(2994)


@pytest.mark.parametrize("score", [SCORE, SCORE.round(1)], ids=["distinct", "tied"])
@pytest.mark.parametrize("k", [1, 100, 1777, 5000, 6000])
def test_the_top_k_takes_as_many_as_ties_allow(score, k):
    called = [0, *((score >= value).sum() for value in np.unique(score))]
    expected = max(n for n in called if n <= k)
    curve = rw.roc(Y, score)
    for found in (curve.cutoff(top=k), curve.cutoff(budget=min(1, k / 5000))):
        assert found.predict(score).sum() == found.tp + found.fp == expected


def test_a_guaranteed_budget_allows_fewer_alerts():
    found = rw.roc(Y, SCORE).cutoff(budget=0.02, confidence=0.95)
    assert found.tp + found.fp == allowed(5000, 0.02, 0.95)


@pytest.mark.parametrize("how", [{"fpr": 0.01, "confidence": 0.95}, {"top": 50}, {"budget": 0.1}])
def test_they_save_and_load(how, tmp_path):
    found = rw.roc(Y, SCORE).cutoff(**how, replicates=50)
    found.save(tmp_path / "threshold.json")
    loaded = rw.load(tmp_path / "threshold.json")
    assert (repr(loaded), loaded.to_dict()) == (repr(found), found.to_dict())
    assert loaded.predict(SCORE).sum() == found.tp + found.fp


def test_a_study_takes_them_too():
    table, curve = {"y": Y, "s": SCORE}, rw.roc(Y, SCORE)
    for options, expected in (
        ({"cutoff": "fpr=0.01", "confidence": 0.95}, curve.cutoff(fpr=0.01, confidence=0.95)),
        ({"cutoff": "top=40"}, curve.cutoff(top=40)),
        ({"cutoff": "budget=1%"}, curve.cutoff(top=50)),
    ):
        (result,) = rw.analyze(table, truth="y", scores="s", **options).results
        assert result.cutoffs[0].cutoff.cells == expected.cells
    with pytest.raises(rw.InputError, match="guarantees a target"):
        rw.analyze(table, truth="y", scores="s", cutoff="youden", confidence=0.95)


def test_what_cannot_be_guaranteed_is_refused():
    for sampling in ({"weight": 1 + Y}, {"cluster": np.arange(5000) // 2}):
        with pytest.raises(rw.UnsupportedError, match="independent rows"):
            rw.roc(Y, SCORE, **sampling).cutoff(fpr=0.1, confidence=0.95)
    for how in ({"ppv": 0.5}, {}, {"top": 5}, {"fpr": 0}):
        with pytest.raises(rw.InputError):
            rw.roc(Y, SCORE).cutoff(**how, confidence=0.95)


def test_a_rate_near_one_keeps_its_digits():
    curve = rw.roc_from_counts([0, 1], positives=[10, 90], negatives=[99_990, 10])
    assert "Specificity 0.99990" in repr(curve.cutoff(threshold=1, ci=None))
    assert "Specificity 0.99990" in repr(curve.cutoff(threshold=1))
