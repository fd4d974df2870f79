"""Combined markers against statsmodels, scikit-learn and brute force."""

import json
import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import chi2

import rocwise as rw
from rocwise.analyses.models import cross_validation
from rocwise.analyses.models.logistic import standardise
from rocwise.inference.regression.refitting import Subjects
from rocwise.ranking.rows import Rows
from tests.oracles import wins
from tests.reference import SAMPLES


def patients(n=120, seed=0, effects=(1, -0.7, 0)):
    rng = np.random.default_rng(seed)
    markers = rng.normal(size=(n, 3))
    truth = rng.random(n) < expit(markers @ effects)
    return truth, markers * [1, 50, 0.1] + [0, 200, 7.4]


def logit_fit(truth, markers, **options):
    return sm.Logit(truth, sm.add_constant(markers)).fit(disp=False, **options)


def coefficients(model):
    return [model.intercept, *(term.coefficient for term in model.terms)]


def codes(result):
    return {caution.code for caution in result.cautions}


@pytest.mark.parametrize("seed", range(3))
def test_model_and_tests_match_statsmodels(seed):
    truth, markers = patients(seed=seed)
    model, fit = rw.combine(truth, markers), logit_fit(truth, markers)
    np.testing.assert_allclose([c.value for c in coefficients(model)], fit.params, rtol=1e-6)
    limits = [(term.odds_ratio.low, term.odds_ratio.high) for term in model.terms]
    np.testing.assert_allclose(limits, np.exp(fit.conf_int()[1:]), rtol=1e-4)
    np.testing.assert_allclose([term.p_value for term in model.terms], fit.pvalues[1:], rtol=1e-5)
    np.testing.assert_allclose(model.predict(markers), fit.predict(), rtol=1e-6)
    assert model.test.p_value == pytest.approx(fit.llr_pvalue)
    for place, term in enumerate(model.terms):
        without = logit_fit(truth, np.delete(markers, place, axis=1))
        alone = logit_fit(truth, markers[:, place])
        assert term.test.statistic == pytest.approx(2 * (fit.llf - without.llf), abs=1e-7)
        assert term.gain.p_value == pytest.approx(chi2.sf(2 * (fit.llf - alone.llf), 2))


def test_the_printed_equation_gives_the_probabilities():
    truth, markers = patients()
    model = rw.combine(truth, markers)
    intercept, *terms = (
        model.equation.removeprefix("logit(p) = ").replace(" - ", " + -").split(" + ")
    )
    slopes = [float(term.split(" × ")[0]) for term in terms]
    printed = expit(float(intercept) + markers @ slopes)
    np.testing.assert_allclose(printed, model.predict(markers), atol=0.00125)


def test_clusters_get_the_sandwich_and_a_wald_test():
    truth, markers = patients(400)
    cluster = np.arange(400) // 2
    model = rw.combine(truth, markers, cluster=cluster)
    options = {"groups": cluster, "use_correction": False}
    fit = logit_fit(truth, markers, cov_type="cluster", cov_kwds=options)
    np.testing.assert_allclose([c.se for c in coefficients(model)], fit.bse, rtol=0.01)
    assert model.test.method == "robust Wald test"
    wald = fit.wald_test(np.eye(4)[1:], scalar=True).statistic
    assert model.test.statistic == pytest.approx(wald, rel=0.02)


def test_counts_repeat_rows_and_weights_only_weigh_them():
    truth, markers = patients(60)
    count = np.arange(60) % 3 + 1
    counted = rw.combine(truth, markers, count=count, repeats=2)
    repeated = rw.combine(truth.repeat(count), markers.repeat(count, axis=0), repeats=2)
    assert repr(counted) == repr(repeated)
    small, large = (rw.combine(truth, markers, weight=count * k, repeats=2) for k in (1e-6, 1e6))
    assert repr(small) == repr(large) and small.equation == counted.equation
    assert small.terms[0].coefficient.se > 1.3 * counted.terms[0].coefficient.se


def test_row_order_changes_nothing_and_the_seed_does():
    truth, markers = patients()
    auc = rw.combine(truth, markers, repeats=2).auc
    assert repr(rw.combine(truth[::-1], markers[::-1], repeats=2).auc) == repr(auc)
    assert rw.combine(truth, markers, repeats=2, seed=1).auc != auc


@pytest.mark.parametrize("cluster", [None, np.arange(120) // 3])
def test_cross_validation_compares_held_out_subjects_within_folds(cluster):
    truth, markers = patients()
    fold = np.arange(120) // 30
    rows = Rows(truth, np.zeros(120), cluster=cluster)
    found = cross_validation._repeat(Subjects(standardise(markers.T)[0], rows, np.zeros(4)), fold)
    held_out = np.concatenate(
        [
            logit_fit(truth[fold != k], markers[fold != k]).predict(sm.add_constant(markers))[
                fold == k
            ]
            for k in range(4)
        ]
    )
    np.testing.assert_allclose(expit(found.log_odds), held_out, rtol=1e-6)
    counted = fold[truth][:, None] == fold[~truth]
    if cluster is not None:
        counted &= cluster[truth][:, None] != cluster[~truth]
    assert found.auc == pytest.approx(wins(truth, held_out)[counted].mean())


def test_noise_is_not_flattered_and_is_never_told_to_reverse():
    noise = np.random.default_rng(0).normal(size=(40, 60, 3))
    models = [rw.combine(np.arange(60) % 2, markers, repeats=2) for markers in noise]
    assert np.mean([model.auc.value for model in models]) == pytest.approx(0.5, abs=0.05)
    assert np.mean([model.apparent_auc.value for model in models]) > 0.58
    worst = min(models, key=lambda model: model.auc)
    assert "no-better-than-chance" in codes(worst.auc)
    assert worst.auc.se > 1.2 * worst.validated_curve.auc().se
    assert "lower=" not in repr(worst) + repr(worst.validated_curve)


@pytest.mark.parametrize("quasi", [False, True])
def test_separation_gets_firths_fit_and_profile_limits(quasi):
    truth, markers = patients(30)
    marker = truth & (np.arange(30) % 2 == 0) if quasi else markers[:, 0] + 8 * truth
    design = np.column_stack([np.ones(30), marker, markers[:, 1] / 50])
    model = rw.combine(truth, design[:, 1:], repeats=1)

    def loss(beta):
        p, q = expit(design @ beta), expit(-design @ beta)
        information = design.T * (p * q) @ design
        return -np.log(np.where(truth, p, q)).sum() - np.linalg.slogdet(information)[1] / 2

    def least(function, start):
        return minimize(function, start, method="Nelder-Mead", tol=1e-9, options={"maxiter": 5000})

    best = least(loss, np.zeros(3))
    assert model.penalised and "separation" in codes(model)
    np.testing.assert_allclose([c.value for c in coefficients(model)], best.x, atol=1e-5)
    for limit in (model.terms[0].coefficient.low, model.terms[0].coefficient.high):
        # The penalised likelihood may have several peaks.
        held = min(
            least(lambda rest, limit=limit: loss(np.insert(rest, 1, limit)), start).fun
            for start in product((-30, -2), (-5, 5))
        )
        assert 2 * (held - best.fun) == pytest.approx(chi2.ppf(0.95, 1), abs=1e-5)
    assert model.auc.low < model.auc.value <= 1
    weighted = rw.combine(truth, design[:, 1:], weight=np.full(30, 9.0))
    assert weighted.equation == model.equation and weighted.test.p_value is None


@pytest.mark.parametrize("value", [1e3, 1e6, 1e9])
def test_a_wild_outlier_is_no_separation(value):
    truth, markers = patients()
    markers[truth.argmax(), 0] = value
    model, rest = rw.combine(truth, markers), np.arange(120) != truth.argmax()
    assert not model.penalised
    expected = logit_fit(truth[rest], markers[rest]).params
    np.testing.assert_allclose([c.value for c in coefficients(model)], expected, rtol=1e-5)


def test_redundant_markers_are_refused_and_close_ones_reported():
    truth, markers = patients()
    a, b, c = markers.T
    model = rw.combine(truth, {"a": a, "b": b, "near": a + c})
    assert codes(model) == {"correlated"}
    assert model.apparent_auc == rw.combine(truth, markers).apparent_auc
    with pytest.raises(rw.InputError, match="same does not vary"):
        rw.combine(truth, {"a": a, "same": [0.1] * 120})
    with pytest.raises(rw.InputError, match="sum repeats what is in a, b, so"):
        rw.combine(truth, {"a": a, "c": c, "b": b, "sum": a + b})
    assert rw.combine(truth, a).terms[0].gain.p_value is None


def test_a_marker_may_be_constant_in_a_training_fold():
    truth, markers = patients(40)
    markers[:, 2] = np.arange(40) == 3
    assert 0.5 < rw.combine(truth, markers, repeats=1).auc < 1


def test_a_spreadsheet_says_what_stood_in_for_its_limits():
    names, data = ["降钙素原(ng/mL)", "C反应蛋白(mg/L)", "白蛋白(g/L)"], SAMPLES / "sepsis.xlsx"
    model = rw.combine("脓毒症", names, data=data, missing="drop")
    assert (model.n, model.n_positive) == (172, 61)
    assert "<0.01 → 0.01" in repr(model) and model.terms[2].odds_ratio < 1
    assert model.evaluate("脓毒症", data=data, missing="drop").auc() == model.apparent_auc
    json.dumps(model.to_dict(), allow_nan=False)
    assert repr(pickle.loads(pickle.dumps(model))) == repr(model)


def test_a_frozen_model_matches_new_columns_by_name():
    truth, markers = patients()
    frame = pd.DataFrame(markers, columns=["a", "b", "c"]).assign(y=truth)
    model = rw.combine("y", ["a", "b", "c"], data=frame[:80])
    expected = logit_fit(truth[:80], markers[:80]).predict(sm.add_constant(markers[80:]))
    for new in (frame[80:][["c", "b", "a"]], markers[80:]):
        np.testing.assert_allclose(model.predict(new), expected, rtol=1e-6)
    assert model.evaluate("y", data=frame[80:]).auc() == rw.roc(truth[80:], expected).auc()
    assert np.isnan(model.predict({"a": [1, 1], "b": [None, 2], "c": [3, 3]})).tolist() == [1, 0]
    assert isinstance(model.table(), pd.DataFrame)
    with pytest.raises(rw.InputError, match="needs the markers 'c'"):
        model.predict(frame[["a", "b"]])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"scores": np.ones((4, 51))}, "at most 50 predictors"),
        ({"scores": np.eye(4)[:, :3]}, "2 events, too few to estimate the 3 coefficients of x1"),
        ({"scores": {"a": [1, 2, 3, np.inf], "b": [1, 3, 2, 2]}}, "a holds inf in row 4"),
        ({"scores": {"a": [1] * 4, "b": [2] * 4}}, "a does not vary"),
        ({"truth": [0, 0, 0, 1]}, "at least 2 subjects"),
        ({"cluster": [1, 1, 2, 2]}, "4 clusters"),
        ({"count": [10**6] * 4}, "at most 2,000,000"),
        ({"folds": 1}, "folds="),
    ],
)
def test_bad_input_is_named(change, words):
    given = {"truth": [0, 1, 0, 1], "scores": {"a": [1, 2, 3, 4], "b": [1, 3, 2, 2]}}
    with pytest.raises(rw.InputError, match=words):
        rw.combine(**given | change)
