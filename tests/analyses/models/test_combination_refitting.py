"""What is learnt from the rows is allowed for: in rates, calibration, tests, NRI and figures."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit, ndtr
from scipy.stats import t as student
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.analyses.models.logistic import Regression
from rocwise.inference.regression.refitting import Subjects, refit
from rocwise.ranking.rows import Rows
from rocwise.study.figures import figures

TRUTH = np.arange(100) < 50


def six_markers(seed, shift=0.9):
    markers = np.random.default_rng(seed).normal(size=(100, 6))
    markers[:, 0] += shift * TRUTH
    return markers


def fitted_risks(truth, markers):
    return sm.Logit(truth, sm.add_constant(markers)).fit(disp=False).predict()


def test_a_batch_of_refits_is_statsmodels_on_each_resample():
    design = sm.add_constant(six_markers(0))
    times = np.random.default_rng(0).multinomial(100, np.full(100, 0.01), 5)
    found = refit(Subjects(design.T, Rows(TRUTH, TRUTH), np.ones(7)), times)
    for coefficients, n in zip(found, times, strict=True):
        fit = sm.Logit(TRUTH.repeat(n), design.repeat(n, axis=0)).fit(disp=False)
        np.testing.assert_allclose(coefficients, fit.params, atol=1e-6)


def test_a_separated_resample_gets_firths_fit_and_a_constant_marker_none():
    design = sm.add_constant(six_markers(0, shift=9)[:, :2]).T
    rows = Rows(TRUTH, TRUTH)
    subjects = Subjects(np.vstack([design, np.zeros(100)]), rows, np.zeros(4))
    firth = Regression(design, rows)
    assert firth.penalised
    found = refit(subjects, np.ones((1, 100)))[0]
    np.testing.assert_allclose(found, [*firth.fit.coefficients, 0], atol=1e-3)


@pytest.mark.parametrize("ci", ["auto", "large"])
def test_the_corrected_youden_index_is_that_of_new_subjects(ci, monkeypatch):
    if ci == "large":
        monkeypatch.setattr("rocwise.measures.cutoffs.selection.is_large", lambda source: True)
    found = []
    for seed in range(60):
        model = rw.combine(TRUTH, six_markers(seed))
        cutoff = model.curve.cutoff(replicates=60)
        slopes = np.array([term.coefficient.value for term in model.terms])
        limit, sd = logit(cutoff.threshold) - model.intercept.value, np.linalg.norm(slopes)
        true = ndtr(limit / sd) - ndtr((limit - 0.9 * slopes[0]) / sd)
        found.append([true, cutoff.youden.value, cutoff.corrected.youden.value])
    true, apparent, corrected = np.mean(found, axis=0)
    assert apparent > true + 0.15 and corrected == pytest.approx(true, abs=0.04)


def test_corrected_rates_ignore_row_order_and_read_counts_as_rows():
    markers, count = six_markers(1).round(), np.arange(100) % 2 + 1
    counted = rw.combine(TRUTH, markers, count=count)
    repeated = rw.combine(TRUTH.repeat(count)[::-1], markers.repeat(count, axis=0)[::-1])
    first, second = (m.curve.cutoff(replicates=50).corrected.youden for m in (counted, repeated))
    assert first.value == pytest.approx(second.value)


def test_calibration_keeps_rows_whose_probability_rounds_to_1():
    markers = six_markers(2)[:, :2]
    model = rw.combine(TRUTH, markers)
    markers[-1, 0] = 60
    curve = model.evaluate(TRUTH, markers)
    assert model.predict(markers)[-1] == 1
    log_odds = model.intercept.value + markers @ [t.coefficient.value for t in model.terms]
    line = sm.Logit(TRUTH, sm.add_constant(log_odds)).fit(disp=False)
    found = curve.calibration()
    assert found.slope.value == pytest.approx(line.params[1], rel=1e-5)
    losses = np.logaddexp(0, np.where(TRUTH, -log_odds, log_odds))
    assert found.log_loss.value == pytest.approx(losses.mean()) and not found.cautions


def test_the_slope_of_a_model_that_leaves_no_doubt_has_no_interval():
    found = rw.combine(TRUTH, six_markers(0, shift=3)).validated_curve.calibration()
    assert found.slope.low is None and found.slope.cautions[0] in found.cautions


def test_calibration_has_no_intervals_where_hardly_anyone_is_mistaken():
    found = rw.roc(TRUTH, expit(4 * six_markers(0, shift=6)[:, 0] - 12)).calibration()
    assert found.brier.low is found.log_loss.low is found.intercept.low is None
    assert "few-errors" in {why.code for why in found.cautions}


def test_few_errors_are_the_degrees_of_freedom_of_calibration():
    risk = expit(4 * six_markers(0, shift=3)[:, 0] - 6)
    found = rw.roc(TRUTH, risk).calibration()
    errors = (TRUTH - risk) ** 2
    margin = student.ppf(0.975, errors.sum()) * errors.std(ddof=1) / 10 / errors.mean()
    assert 1 < errors.sum() < 8
    assert found.brier.high == pytest.approx(errors.mean() * np.exp(margin), rel=0.01)
    assert "widened for few errors" in f"{found.slope}"


def test_a_useless_marker_adds_nothing_to_a_skewed_one():
    rejected = []
    for seed in range(150):
        rng = np.random.default_rng(seed)
        logged, noise = rng.normal(size=(2, 200))
        truth = rng.random(200) < expit(1.5 * logged)
        markers = {"skewed": np.exp(1.5 * logged), "useless": logged + noise}
        skewed, useless = rw.combine(truth, markers).terms
        true_model = sm.Logit(truth, sm.add_constant(np.column_stack([logged, logged + noise])))
        p_values = [test.p_value for test in (useless.linear_test, useless.test, skewed.gain)]
        rejected.append(np.array([*p_values, true_model.fit(disp=False).pvalues[2]]) < 0.05)
    as_a_line, adds, gain, on_the_logarithm = np.mean(rejected, axis=0)
    assert as_a_line > 0.2 and adds == gain == pytest.approx(on_the_logarithm, abs=0.025)


def test_a_useful_marker_still_adds_to_a_skewed_one():
    rng = np.random.default_rng(0)
    logged, other = rng.normal(size=(2, 300))
    truth = rng.random(300) < expit(1.5 * logged + other)
    model = rw.combine(truth, {"skewed": np.exp(2 * logged), "other": other})
    assert model.non_linear == ["skewed"] and model.terms[1].test.p_value < 0.001
    assert "non-linear" in {why.code for why in model.cautions}


def test_nri_has_no_test_on_the_rows_that_fitted_the_models():
    markers = six_markers(3)
    sets = markers[:, :3], markers[:, :2]
    ridge = [LogisticRegression().fit(x, TRUTH).predict_proba(x)[:, 1] for x in sets]
    models = [rw.combine(TRUTH, x) for x in sets]
    for both in (
        [model.curve for model in models],
        [model.validated_curve for model in models],
        [rw.roc(TRUTH, fitted_risks(TRUTH, x).round(3)) for x in sets],
        [rw.roc(TRUTH, risks) for risks in ridge],
    ):
        found = rw.reclassification(*both)
        assert set(found.p_values.values()) == {None} and found.idi.low is found.nri.low is None
        assert "fitted-here" in {why.code for why in found.cautions}
    new = six_markers(4)
    both = [m.evaluate(TRUTH, new[:, :k]) for m, k in zip(models, (3, 2), strict=True)]
    assert rw.reclassification(*both).p_values["idi"] is not None
    assert rw.reclassification(*both, fitted_here=True).p_values["idi"] is None


def test_a_legend_gives_the_area_of_the_curve_that_is_drawn():
    markers = six_markers(5, shift=0)[:, :3]
    data = {"y": TRUTH} | dict(zip("abc", markers.T, strict=True))
    findings = rw.analyze(data, truth="y", scores=["a", "b", "c"], combine=True).findings
    roc, forest = (figure.chart for figure in figures(findings, ["roc", "forest"]))
    drawn = [each for each in roc.series if each.estimate is not None]
    for each in drawn:
        assert each.estimate.value == pytest.approx(np.trapezoid(each.y, each.x))
    assert str(drawn[0].name) == "Combination (apparent)"
    area = roc_auc_score(TRUTH, fitted_risks(TRUTH, markers))
    assert drawn[0].estimate.value == pytest.approx(area)
    assert forest.rows[-1].estimate == findings.results[-1].auc != area
