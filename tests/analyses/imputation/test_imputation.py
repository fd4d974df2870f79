"""Multiple imputation: Rubin's rules written out, and what it must recover and must not leak."""

import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

import rocwise as rw


def simulated(seed=0, n=300, effect=1.0):
    """``a`` is missing more often in the positives with a low ``b``, which biases complete rows."""
    rng = np.random.default_rng(seed)
    b = rng.normal(size=n)
    a, level = 0.6 * b + 0.8 * rng.normal(size=n), rng.choice(["p", "q", "r"], n)
    truth = rng.random(n) < expit(effect * (a + 0.5 * b))
    lost = rng.random(n) < np.where(truth & (b < 0.5), 0.7, 0.1)
    level = [None if gap else each for gap, each in zip(rng.random(n) < 0.1, level, strict=True)]
    return truth, {"a": np.where(lost, np.nan, a), "b": b, "g": level}


def completed(model):
    """Give each imputation in the terms' own units, with an intercept."""
    to_own = np.linalg.inv(model._design.unstandardise.T)
    return [(to_own @ each).T for each in model._completed]


def test_coefficients_and_the_auc_are_pooled_by_rubins_rules():
    truth, markers = simulated()
    model, m = rw.combine(truth, markers, impute=6), 6
    fits = [sm.Logit(truth, each).fit(disp=0) for each in completed(model)]
    estimates = np.array([fit.params[1] for fit in fits])
    between = estimates.var(ddof=1) * (1 + 1 / m)
    total, complete_df = np.mean([fit.bse[1] ** 2 for fit in fits]) + between, 300 - 5
    observed = (complete_df + 1) / (complete_df + 3) * complete_df * (1 - between / total)
    df = 1 / ((between / total) ** 2 / (m - 1) + 1 / observed)
    term = model.terms[0]
    limits = stats.t.interval(0.95, df, estimates.mean(), total**0.5)
    assert (term.coefficient.low, term.coefficient.high) == pytest.approx(limits)
    p = 2 * stats.t.sf(estimates.mean() / total**0.5, df)
    assert (term.p_value, term.test.p_value) == pytest.approx((p, p), rel=1e-4)
    assert model.imputation.missing_variance["a"] == pytest.approx(between / total)
    aucs = [roc_auc_score(truth, fit.fittedvalues) for fit in fits]
    assert model.imputation.auc.value == pytest.approx(expit(logit(aucs).mean()))


def test_imputed_values_are_observed_ones_and_the_others_are_untouched():
    truth, markers = simulated()
    known = ~np.isnan(markers["a"])
    for each in completed(rw.combine(truth, markers, impute=2)):
        np.testing.assert_allclose(each[known, 1], markers["a"][known], atol=1e-12)
        assert abs(each[~known, 1, None] - markers["a"][known]).min(axis=1).max() < 1e-12
        assert set(each[:, 3:].sum(axis=1).round(9)) == {0, 1}


def test_imputation_removes_the_bias_of_the_complete_rows():
    truth, markers = simulated(n=6000)
    biased = rw.combine(truth, markers, missing="drop").coefficients[:2]
    pooled = rw.combine(truth, markers, impute=5)
    assert pooled.n == 6000
    assert biased[1] > 0.8
    np.testing.assert_allclose(pooled.coefficients[:2], [1, 0.5], atol=0.12)


def test_the_outcome_does_not_leak_into_the_rows_that_judge_the_model():
    found = []
    for seed in range(15):
        rng = np.random.default_rng(seed)
        truth, x = rng.random(80) < 0.5, rng.normal(size=(80, 3))
        x[:, :2][rng.random((80, 2)) < 0.7] = np.nan
        model = rw.combine(truth, x, impute=5, folds=4, repeats=1)
        found.append([model.imputation.auc.value, model.auc.value])
    with_outcome, held_out = np.mean(found, axis=0)
    assert with_outcome > 0.65
    assert held_out == pytest.approx(0.5, abs=0.06)


def test_new_rows_are_filled_from_their_other_values_after_saving_too(tmp_path):
    truth, markers = simulated()
    model = rw.combine(truth, {name: markers[name] for name in "ab"}, impute=4)
    stacked = np.vstack(completed(model))
    a = np.polyval(np.polyfit(stacked[:, 2], stacked[:, 1], 1), 1.5)
    new = {"a": [np.nan, a, np.nan], "b": [1.5, 1.5, np.nan]}
    model.save(tmp_path / "model.json")
    for each in (model, rw.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        filled, given, blank = each.predict(new)
        assert filled == pytest.approx(given)
        assert np.isnan(blank)


def test_a_cox_model_pools_its_imputations():
    event, markers = simulated(n=200)
    time = np.random.default_rng(1).exponential(np.exp(-markers["b"]))
    model = rw.cox(time, event, markers, impute=3, select="backward-aic", at=1, repeats=1)
    fits = [rw.cox(time, event, each[:, 1:]) for each in completed(model)]
    np.testing.assert_allclose(model.coefficients, np.mean([f.coefficients for f in fits], axis=0))
    assert model.n == 200
    assert 0.6 < model.concordance < model.imputation.auc + 0.02
    assert np.isfinite(model.predict(markers)).mean() > 0.9


def test_a_study_keeps_incomplete_rows_in_every_set_and_tests_nested_models():
    truth, markers = simulated()
    table = markers | {"y": truth, "set": np.where(np.arange(300) < 200, "train", "test")}
    found = rw.analyze(table, truth="y", model=["A=b", "B=b+a"], split="set", impute=3)
    assert [result.n for result in found.results] == [100, 100, 200, 200]
    (pair,) = found.findings.model_comparisons
    assert pair.test.p_value == pytest.approx(found.results[3].combination.terms[1].p_value)


def test_complete_data_give_the_plain_model():
    truth, markers = simulated()
    model = rw.combine(truth, {"b": markers["b"]}, impute=5)
    assert model.imputation is None
    assert model.auc == rw.combine(truth, {"b": markers["b"]}).auc


def test_bad_requests_are_refused():
    truth, markers = simulated()
    with pytest.raises(rw.InputError, match="impute"):
        rw.combine(truth, markers, impute=1)
    with pytest.raises(rw.UndefinedError, match="rare has a value in only 2"):
        rw.combine(truth, markers | {"rare": [1, 2] + [np.nan] * 298}, impute=5)
    with pytest.raises(rw.InputError, match="missing"):
        rw.combine(np.where(np.arange(300), truth, np.nan), markers, impute=5)
