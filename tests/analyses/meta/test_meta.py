"""The bivariate model against lme4 and metafor; see expected.R."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from scipy.special import expit, logit

import rocwise as rw
from rocwise.cli import main

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text())
ORDINARY = EXPECTED["ordinary"]["counts"]
COLUMNS = {"tp": "tp", "fp": "fp", "fn": "fn", "tn": "tn"}


@pytest.mark.parametrize("pooling", ["binomial", "normal"])
@pytest.mark.parametrize("name", EXPECTED)
def test_the_fit_is_that_of_r(name, pooling):
    want = EXPECTED[name][pooling]
    fit = rw.meta_analysis(**EXPECTED[name]["counts"], pooling=pooling).fit
    assert fit.mean == pytest.approx(want["mean"], abs=1e-4)
    assert fit.between.ravel() == pytest.approx(want["between"], abs=2e-4)
    assert fit.covariance.ravel() == pytest.approx(want["covariance"], rel=2e-3, abs=1e-5)


@pytest.mark.parametrize("name", EXPECTED)
def test_deeks_is_the_weighted_regression(name):
    test = rw.meta_analysis(**EXPECTED[name]["counts"]).deeks_published
    assert [test.statistic, test.p_value] == pytest.approx(EXPECTED[name]["deeks"])


@pytest.mark.parametrize(("ci", "law"), [("t", stats.t(12)), ("wald", stats.norm())])
def test_pooled_values_follow_from_the_parameters_of_r(ci, law):
    want = EXPECTED["ordinary"]["binomial"]
    mean, covariance = np.array(want["mean"]), np.reshape(want["covariance"], (2, 2))
    scales = {
        "sensitivity": (lambda m: m[0], expit),
        "specificity": (lambda m: m[1], expit),
        "lr_positive": (lambda m: np.log(expit(m[0]) / expit(-m[1])), np.exp),
        "lr_negative": (lambda m: np.log(expit(-m[0]) / expit(m[1])), np.exp),
        "odds_ratio": (sum, np.exp),
    }
    found = rw.meta_analysis(**ORDINARY, ci=ci)
    for key, (scale, back) in scales.items():
        slope = np.array([scale(mean + h) - scale(mean - h) for h in 1e-6 * np.eye(2)]) / 2e-6
        ends = scale(mean) + law.ppf([0.025, 0.5, 0.975]) * np.sqrt(slope @ covariance @ slope)
        got = getattr(found, key)
        assert [got.low, got.value, got.high] == pytest.approx(back(ends), rel=1e-3)


def test_the_regions_and_the_curve_follow_from_them_too():
    want, found = EXPECTED["ordinary"]["binomial"], rw.meta_analysis(**ORDINARY)
    covariance, between = (np.reshape(want[key], (2, 2)) for key in ("covariance", "between"))
    plain = rw.meta_analysis(**ORDINARY, ci="wald")
    for prediction, radius in (
        (False, 2 * 14 / 12 * stats.f.ppf(0.95, 2, 12)),
        (True, stats.chi2.ppf(0.95, 2)),
    ):
        fpr, sensitivity = (plain if prediction else found).region(prediction)
        offsets = logit(np.stack([sensitivity, 1 - fpr], axis=1)) - want["mean"]
        squared = (offsets @ np.linalg.inv(covariance + prediction * between) * offsets).sum(axis=1)
        assert squared == pytest.approx(radius, rel=3e-3)
    # Rutter and Gatsonis's own parameters, by Harbord's conversion.
    ratio = (between[1, 1] / between[0, 0]) ** 0.25
    accuracy, shape = ratio * want["mean"][0] + want["mean"][1] / ratio, 2 * np.log(ratio)

    def curve(fpr):
        return expit(accuracy * np.exp(-shape / 2) + np.exp(-shape) * logit(fpr))

    assert found.curve()[1] == pytest.approx(curve(found.curve()[0]), abs=1e-4)
    assert found.auc == pytest.approx(integrate.quad(curve, 0, 1)[0], abs=1e-4)


def test_the_prediction_interval_rests_on_the_penalised_likelihood():
    counts = {key: np.add(each, 1) for key, each in EXPECTED["homogeneous"]["counts"].items()}
    tp, fp, fn, tn = (np.array(counts[key]) for key in COLUMNS)
    logits = np.log([tp / fn, tn / fp]).T
    within = [np.diag(each) for each in np.transpose([1 / tp + 1 / fn, 1 / tn + 1 / fp])]

    def fit(x):
        factor = np.array([[np.exp(x[0]), 0], [x[1], np.exp(x[2])]])
        totals = factor @ factor.T + within
        weights = np.linalg.inv(totals)
        covariance = np.linalg.inv(weights.sum(axis=0))
        mean = covariance @ np.einsum("sij,sj->i", weights, logits)
        total = sum(map(stats.multivariate_normal.logpdf, logits - mean, 0 * logits, totals))
        total += np.log(np.linalg.det(covariance)) / 2 + x[0] + x[2]
        return -total, (factor @ factor.T + covariance)[0, 0]

    variance = fit(optimize.minimize(lambda x: fit(x)[0], [-1, 0, -1]).x)[1]
    found = rw.meta_analysis(**counts, pooling="normal")
    want = expit(found.fit.mean[0] - stats.t.ppf(0.975, 6) * np.sqrt(variance))
    assert found.heterogeneity["sensitivity"].low == pytest.approx(want, abs=1e-4)


def test_deeks_p_is_simulated_only_where_small_accurate_studies_tilt_the_funnel():
    rng, size = np.random.default_rng(0), np.geomspace(8, 60, 25).astype(int)
    tests = []
    for _ in range(20):
        tp, tn = rng.binomial(size, 0.95), rng.binomial(size, 0.95)
        found = rw.meta_analysis(tp, size - tn, size - tp, tn)
        tests.append([found.deeks.p_value, found.deeks_published.p_value])
    simulated, published = np.mean(np.array(tests) < 0.05, axis=0)
    assert simulated <= 0.15 < published
    assert "simulated" in str(found.deeks)
    assert rw.meta_analysis(tp, size - tn, size - tp, tn, ci="wald").deeks.p_value == tests[-1][1]
    tp, tn = rng.binomial(20 * size, 0.7), rng.binomial(20 * size, 0.7)
    assert rw.meta_analysis(tp, 20 * size - tn, 20 * size - tp, tn).deeks.df == 23


def test_the_prediction_region_of_huge_studies_is_hotellings():
    logits, n, k = np.random.default_rng(0).normal(1, 0.5, (2, 8)), 10**6, 8
    tp, tn = (expit(logits) * n).round()
    fpr, sensitivity = rw.meta_analysis(tp, n - tn, n - tp, tn).region(True)
    offsets = logit(np.stack([sensitivity, 1 - fpr], axis=1)) - logits.mean(axis=1)
    squared = (offsets @ np.linalg.inv(np.cov(logits)) * offsets).sum(axis=1)
    assert squared == pytest.approx(2 * (k + 1) / (k - 2) * stats.f.ppf(0.95, 2, k - 2), rel=0.01)


def test_identical_studies_have_a_point_and_no_curve():
    found = rw.meta_analysis([40] * 4, [10] * 4, [10] * 4, [90] * 4)
    assert (found.sensitivity.value, found.specificity.value) == pytest.approx((0.8, 0.9))
    assert (found.auc, found.correlation, found.deeks.p_value) == (None, None, None)
    assert {"no-summary-curve", "no-funnel"} <= {each.code for each in found.cautions}


def test_no_false_positive_anywhere_points_to_the_other_model():
    counts = [30, 41, 18], [0, 0, 0], [5, 9, 7], [50, 60, 70]
    with pytest.raises(rw.UndefinedError, match="pooling='normal'"):
        rw.meta_analysis(*counts)
    assert rw.meta_analysis(*counts, pooling="normal").specificity > 0.98


@pytest.mark.parametrize(
    ("last", "says"),
    [
        ("C,20,-3,4,50", "Row 4 of the column 'fp' holds -3"),
        ("C,20.5,3,4,50", "Row 4 of the column 'tp' holds 20.5"),
        ("C,20,3,,50", "Row 4 of the column 'fn' has no count"),
        ("C,0,3,0,50", "The study in row 4 has nobody"),
        ("A,20,3,4,50", "Rows 2 and 4 both hold the study 'A'"),
        ("", "only 2 (rows 2, 3)"),
    ],
)
def test_a_bad_table_is_refused_by_its_row(last, says, tmp_path, capsys):
    path = tmp_path / "studies.csv"
    path.write_text(f"study,tp,fp,fn,tn\nA,30,5,6,70\nB,44,9,3,61\n{last}")
    flags = [word for name in ("study", *COLUMNS) for word in (f"--{name}", name)]
    assert main(["analyze", str(path), *flags, "--lang", "en"]) != 0
    assert says in " ".join(capsys.readouterr().err.split())
    with pytest.raises(rw.InputError) as error:
        rw.meta_analysis(*COLUMNS, study="study", data=path)
    assert says in str(error.value)


def test_a_study_needs_all_four_columns_and_no_outcome():
    with pytest.raises(rw.InputError, match="a different column in each"):
        rw.analyze(ORDINARY, tp="tp", fp="fp", fn="fn")
    with pytest.raises(rw.InputError, match="cannot be used with"):
        rw.analyze(ORDINARY, **COLUMNS, truth="tp")
    with pytest.raises(rw.InputError, match="does not apply"):
        rw.analyze(ORDINARY, **COLUMNS, cutoff="youden")


def test_the_command_suggests_a_meta_analysis_for_such_a_table(tmp_path, capsys):
    path = tmp_path / "studies.csv"
    path.write_text("Study,TP,FP,FN,TN\nA,30,5,6,70\nB,44,9,3,61\nC,20,3,4,50")
    assert main(["analyze", str(path)]) == 0
    assert "--tp TP --fp FP --fn FN --tn TN --study Study" in capsys.readouterr().out
