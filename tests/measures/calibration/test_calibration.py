"""Calibration against the peers' values, statsmodels and brute force."""

import json
import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit
from statsmodels.stats.proportion import proportion_confint

import rocwise as rw
from rocwise.measures.calibration.result import MulticlassCalibration
from tests import reference
from tests.oracles import in_blocks


def predictions(n=300, seed=0):
    rng = np.random.default_rng(seed)
    risk = expit(rng.normal(size=n)).round(2).clip(0.01, 0.99)
    return rng.random(n) < expit(0.7 * logit(risk) - 0.3), risk, rng


def numbers(calibration):
    """Flatten every value and limit of a calibration."""
    names = ("slope", "intercept", "line_intercept", "observed_expected", "brier", "log_loss")
    estimates = [getattr(calibration, name) for name in names]
    parts = [(e.value, e.low, e.high) for e in estimates]
    return np.concatenate([*parts, *calibration.groups, *calibration.smooth[:4]])


def codes(result):
    return {caution.code for caution in result.cautions}


@reference.cases("calibration", "calibration_line")
def test_line_matches_glm(case):
    found = reference.curve(case).calibration()
    reference.check(
        case,
        intercept_with_slope_1=found.intercept.value,
        intercept=found.line_intercept.value,
        slope=found.slope.value,
    )


@reference.cases("calibration", "probability_scores")
def test_scores_match_scikit_learn(case):
    found = reference.curve(case).calibration()
    reference.check(case, brier=found.brier.value, log_loss=found.log_loss.value)


@reference.cases("calibration", "calibration_bins")
def test_groups_match_scikit_learn(case):
    groups = reference.curve(case).calibration(bins=case["given"]["bins"], binning="uniform").groups
    reference.check(case, mean_probability=groups.predicted, share_positive=groups.observed)


@reference.cases("calibration", "multiclass_probability_scores")
def test_multiclass_scores_match_scikit_learn(case):
    given, data = case["given"], reference.rows(case)
    columns = {name: data[column] for name, column in given["probabilities"].items()}
    found = rw.multiclass(data[given["truth"]], columns).calibration()
    reference.check(case, brier=found.brier.value, log_loss=found.log_loss.value)


@pytest.mark.parametrize("design", ["plain", "weight", "cluster"])
def test_slope_has_the_sandwich_error(design):
    truth, risk, rng = predictions(600)
    weight = rng.uniform(0.5, 3, 600) if design == "weight" else np.ones(600)
    cluster = np.arange(600) // (3 if design == "cluster" else 1)
    x = sm.add_constant(logit(risk))
    fit = sm.GLM(truth, x, sm.families.Binomial(), var_weights=weight).fit()
    scores = x * (weight * (truth - fit.fittedvalues))[:, None]
    sums = np.column_stack([np.bincount(cluster, column) for column in scores.T])
    sandwich = fit.cov_params() @ sums.T @ sums @ fit.cov_params()
    options = {"plain": {}, "weight": {"weight": weight}, "cluster": {"cluster": cluster}}[design]
    slope = rw.roc(truth, risk, **options).calibration().slope
    assert slope.value == pytest.approx(fit.params[1], rel=1e-7)
    # Ours also has the factor m / (m - 1) of each class.
    assert 1 < slope.se / np.sqrt(sandwich[1, 1]) < 1.005


def test_smooth_curve_is_the_fit_of_a_natural_spline():
    truth, risk, _ = predictions(150)
    smooth = rw.roc(truth, risk).calibration().smooth
    weight = np.where(truth, 1 / truth.sum(), 1 / (~truth).sum())
    shares = np.linspace(0.005, 0.995, 199) + 1e-9
    central = -np.quantile(-risk, shares, weights=weight, method="inverted_cdf")
    knots = logit(np.quantile(central, [0.1, 0.5, 0.9], method="nearest"))
    spline = CubicSpline(knots, np.eye(3), bc_type="natural")

    def basis(p):
        inside = logit(p).clip(knots[0], knots[-1])
        return spline(inside) + spline(inside, 1) * (logit(p) - inside)[:, None]

    fit = sm.Logit(truth, basis(risk)).fit(disp=False)
    np.testing.assert_allclose(smooth.observed, fit.predict(basis(smooth.predicted)), rtol=1e-6)
    assert (smooth.low < smooth.observed).all() and (smooth.observed < smooth.high).all()


def test_a_few_extreme_probabilities_do_not_bend_the_smooth_curve():
    truth, risk, _ = predictions()
    plain = rw.roc(truth, risk).calibration().smooth
    bent = rw.roc([*truth, False, True, True], [*risk, *[1 - 1e-12] * 3]).calibration().smooth
    assert bent.predicted[-1] < 0.99
    found = np.interp(plain.predicted, bent.predicted, bent.observed)
    np.testing.assert_allclose(found, plain.observed, atol=0.01)


def test_quantile_groups_are_of_equal_size_with_wilson_limits():
    rng = np.random.default_rng(1)
    risk = np.sort(rng.random(1000))
    truth = rng.random(1000) < risk
    groups = rw.roc(truth, risk).calibration(bins=4).groups
    assert groups.n.tolist() == [250] * 4
    np.testing.assert_allclose(groups.predicted, risk.reshape(4, -1).mean(axis=1))
    limits = proportion_confint(truth.reshape(4, -1).sum(axis=1), 250, method="wilson")
    np.testing.assert_allclose([groups.low, groups.high], limits, atol=1e-4)


def test_counts_repeat_rows_and_the_scale_of_weights_is_moot():
    truth, risk, rng = predictions()
    count = rng.integers(1, 4, len(risk))
    repeated = numbers(rw.roc(truth.repeat(count), risk.repeat(count)).calibration())
    np.testing.assert_allclose(numbers(rw.roc(truth, risk, count=count).calibration()), repeated)
    small, large = (rw.roc(truth, risk, weight=count * k).calibration() for k in (1e-7, 1e7))
    np.testing.assert_allclose(numbers(small), numbers(large), rtol=1e-6)


@pytest.mark.parametrize("weighted", [False, True])
def test_blocks_change_nothing(weighted):
    truth, risk, rng = predictions()
    curve = rw.roc(truth, risk, weight=rng.uniform(1, 2, len(risk)) if weighted else None)
    cut = in_blocks(curve, 17)
    assert cut.is_probability
    np.testing.assert_allclose(numbers(cut.calibration()), numbers(curve.calibration()), rtol=1e-6)


def test_certain_predictions_are_left_out_of_the_line_and_reported():
    truth, risk, _ = predictions()
    found = rw.roc([*truth, True, False, True], [*risk, 0, 0, 1]).calibration()
    assert found.slope.value == pytest.approx(rw.roc(truth, risk).calibration().slope.value)
    assert codes(found) == {"certain-predictions", "impossible-outcome"}
    assert found.groups.n.sum() == len(risk) + 3


@pytest.mark.parametrize(
    "risk", [[0.3] * 4, [0.1, 0.2, 0.7, 0.8], [0.1, 0.5, 0.5, 0.8], [0, 0, 1, 1], [0] * 4]
)
def test_undefined_parts_are_none_with_a_caution(risk):
    found = rw.roc([0, 0, 1, 1], risk).calibration()
    assert found.slope is None and found.smooth is None
    assert "no-calibration-slope" in codes(found)
    assert found.brier.value == pytest.approx(np.mean((np.array([0, 0, 1, 1]) - risk) ** 2))
    json.dumps(found.to_dict(), allow_nan=False)
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_scores_that_are_no_probabilities_are_refused():
    with pytest.raises(rw.InputError, match="from 10 to 90"):
        rw.roc([0, 1], [10, 90]).calibration()
    with pytest.raises(rw.InputError, match="lower="):
        rw.roc([0, 1], [0.9, 0.1], lower=True).calibration()
    curves = {k: rw.roc([k, 1 - k], [0.9, 0.3]) for k in (0, 1)}
    with pytest.raises(rw.InputError, match=r"add up to 1\.8"):
        MulticlassCalibration(curves)
