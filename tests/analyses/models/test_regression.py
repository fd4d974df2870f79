"""Regression tables, splines and rival models, against R and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.interpolate import CubicSpline
from scipy.stats import chi2
from sklearn.metrics import average_precision_score

import rocwise as rw
from rocwise.analyses.models.logistic import variance_inflation
from tests.reference import cases, check, rows


def patients(n=240, seed=2):
    rng = np.random.default_rng(seed)
    data = {"age": rng.normal(60, 12, n), "pct": rng.lognormal(size=n), "CD4+": rng.normal(size=n)}
    data["site"] = rng.choice(["a", "b", "c"], n, p=[0.5, 0.3, 0.2])
    log_odds = ((data["age"] - 60) / 20) ** 2 + np.log(data["pct"]) - 1
    return pd.DataFrame(data | {"y": rng.logistic(size=n) < log_odds})


def logit(truth, *columns):
    return sm.Logit(truth, sm.add_constant(np.column_stack(columns))).fit(disp=0, tol=1e-12)


def fitted(case, key="predictors"):
    given = case["given"]
    return rw.combine(
        given["truth"],
        given[key],
        data=rows(case),
        positive=given["positive"],
        reference={k: v for k, v in given.get("reference", {}).items() if k in given[key]},
        missing=given.get("missing", "raise"),
        repeats=1,
    )


def outcome(test):
    return {"statistic": test.statistic, "df": test.df, "p_value": test.p_value}


def row_of(found):
    wald = (found.value / found.se) ** 2
    ratios = np.exp([found.value, found.low, found.high])
    return dict(zip(("odds_ratio", "lower", "upper"), ratios, strict=True)) | {
        "coefficient": found.value,
        "standard_error": found.se,
        "wald_chi_square": wald,
        "p_value": chi2.sf(wald, 1),
    }


@cases("logistic", "logistic_model")
def test_a_model_agrees_with_r(case):
    model = fitted(case)
    terms = {
        term.name: row_of(term.coefficient)
        | {"wald_chi_square": term.wald, "p_value": term.p_value, "odds_ratio": term.ratio.value}
        | {"lower": term.ratio.low, "upper": term.ratio.high}
        for term in model.terms
    }
    unweighted = variance_inflation(model._model.design)
    check(
        case,
        **{name: getattr(model, name) for name in ("n", "n_positive", "log_likelihood", "aic")},
        terms=terms | {"intercept": row_of(model.intercept)},
        likelihood_ratio=outcome(model.test),
        likelihood_ratio_by_variable={t.marker: outcome(t.linear_test) for t in model.terms},
        auc=model.apparent_auc.value,
        vif={term.name: term.vif for term in model.terms},
        gvif={term.marker: term.gvif for term in model.terms},
        vif_unweighted=dict(zip(terms, unweighted, strict=True)),
    )


@cases("logistic", "logistic_nested")
def test_nested_models_agree_with_r(case):
    check(case, **outcome(fitted(case).compare(fitted(case, "predictors2")).linear_test))


@cases("logistic", "external_validation")
def test_a_saved_model_on_other_rows_agrees_with_r(case, tmp_path):
    fitted(case).save(tmp_path / "model.json")
    model = rw.load(tmp_path / "model.json")
    curve = model.evaluate(case["given"]["truth"], data=rows(case, "2"))
    found = curve.calibration()
    coefficients = {term.name: term.coefficient.value for term in model.terms}
    check(
        case,
        coefficients=coefficients | {"intercept": model.intercept.value},
        n=curve.n,
        auc=curve.auc().value,
        brier=found.brier.value,
        intercept_with_slope_1=found.intercept.value,
        intercept=found.line_intercept.value,
        slope=found.slope.value,
    )


def test_univariable_results_are_those_of_each_predictor_alone():
    data = patients()
    model = rw.combine("y", ["age", "site", "pct"], data=data, log="pct")
    alone = [
        logit(data.y, data.age),
        logit(data.y, data.site == "b", 1.0 * (data.site == "c")),
        logit(data.y, np.log(data.pct)),
    ]
    assert [term.name for term in model.univariable] == ["age", "site=b", "site=c", "log(pct)"]
    found = [(term.coefficient.value, term.coefficient.se) for term in model.univariable]
    expected = np.vstack([np.c_[each.params, each.bse][1:] for each in alone])
    np.testing.assert_allclose(found, expected, rtol=1e-6)
    assert model.univariable[1].test.p_value == pytest.approx(alone[1].llr_pvalue)


@pytest.mark.parametrize("log", [(), "pct"])
def test_a_spline_spans_the_natural_cubic_splines(log):
    data = patients()
    scale = np.log if log else np.asarray
    knots = scale(np.quantile(data.pct, [0.05, 0.35, 0.65, 0.95]))
    cardinal = CubicSpline(knots, np.eye(4)[:, 1:], bc_type="natural")

    def basis(values):
        x = scale(np.asarray(values, float))
        inside = x.clip(knots[0], knots[-1])
        return cardinal(inside) + cardinal(inside, 1) * (x - inside)[:, None]

    expected = logit(data.y, basis(data.pct), data.age)
    model = rw.combine("y", ["pct", "age"], data=data, spline="pct", log=log)
    np.testing.assert_allclose(model.predict(data=data), expected.predict(), rtol=1e-5)
    contrast = expected.t_test(np.r_[0, np.diff(basis([1, 30]), axis=0)[0], 0])
    ratio = model.ratio("pct", 30, 1)
    assert np.log([ratio.low, ratio.high]) == pytest.approx(contrast.conf_int()[0], rel=1e-5)
    line = logit(data.y, scale(data.pct), data.age)
    assert model.terms[0].non_linearity.statistic == pytest.approx(2 * (expected.llf - line.llf))
    nested = rw.combine("y", ["pct", "age"], data=data, log=log, name="line").compare(model)
    assert (nested.larger, nested.linear_test.df) == ("Combination", 2)


def test_counts_place_knots_as_repeated_rows_do():
    data = patients(80).assign(n=np.arange(80) % 4)
    repeated = data.loc[data.index.repeat(data.n)]
    counted, plain = (
        rw.combine("y", ["age", "site"], spline={"age": 3}, **how)
        for how in ({"data": data, "count": "n"}, {"data": repeated})
    )
    assert counted.predictors == plain.predictors
    np.testing.assert_allclose(counted.coefficients, plain.coefficients, rtol=1e-6)


def test_a_comparison_is_antisymmetric_and_needs_the_same_rows():
    data = patients()
    a, b = (rw.combine("y", names, data=data) for names in (["age", "pct"], ["pct", "site"]))
    found = a.compare(b)
    assert (found.test, found.first) == (None, a.auc.value)
    assert found.difference.value == pytest.approx(-b.compare(a).difference.value, abs=0.01)
    with pytest.raises(rw.InputError, match="not fitted to the same rows"):
        a.compare(rw.combine("y", "age", data=data[1:]))
    with pytest.raises(rw.InputError, match="are the same"):
        a.compare(rw.combine("y", ["pct", "age"], data=data))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"log": "CD4+"}, r"CD4\+ holds -.* in row \d+ of the data"),
        ({"log": "site"}, "site is a category"),
        ({"spline": {"age": 2}}, "spline in age takes from 3 to 7"),
        ({"spline": {"age": [70, 60, 50]}}, "rising order"),
        ({"spline": {"age": "many"}}, "not 'many'"),
        ({"spline": "old"}, "old has too few different values"),
        ({"spline": "weight"}, "'weight', which is none of the markers"),
        ({"categorical": "rare"}, "Nobody with 1 in rare has the event"),
        ({"categorical": "one"}, "one does not vary"),
        ({"categorical": "copy"}, "copy repeats what is in site"),
    ],
)
def test_bad_predictors_are_named(options, words):
    data = patients()
    data = data.assign(old=data.age > 65, one="x", copy=data.site + "!")
    data["rare"] = 1 * (~data.y & (data.index % 9 == 0))
    with pytest.raises(rw.InputError, match=words):
        rw.combine("y", ["age", "CD4+", "site", "old"], data=data, **options)


def test_a_study_fits_its_models_to_the_same_rows_and_folds():
    data = patients()
    data.loc[:9, "pct"] = np.nan
    models = ["small=age+CD4+", "large=CD4++age+pct+site"]
    study = rw.analyze(data, truth="y", model=models, log="pct", replicates=20)
    small, large = (result.combination for result in study.results)
    assert (small.n, large.n, study.findings.baseline.n) == (230, 230, 230)
    assert [term.name for term in large.terms] == ["CD4+", "age", "log(pct)", "site=b", "site=c"]
    (found,) = study.findings.model_comparisons
    assert found.difference == large.auc - small.auc
    kept = data[10:]
    few = kept.age, kept["CD4+"]
    many = *few, np.log(kept.pct), kept.site == "b", kept.site == "c"
    expected = 2 * (logit(kept.y, *many).llf - logit(kept.y, *few).llf)
    assert found.linear_test.statistic == pytest.approx(expected)


def test_frozen_models_are_compared_and_reclassified_on_the_test_set():
    data = patients().assign(part=["train", "test"] * 120)
    options = {"model": ["a=age", "b=age+pct"], "compare": "pr_auc", "nri": True, "cutoff": "none"}
    record = rw.analyze(data, truth="y", split="part", **options).to_dict()
    train, test = data[::2], data[1::2]
    old, new = (
        logit(train.y, *train[names].to_numpy().T).predict(sm.add_constant(test[names]))
        for names in (["age"], ["age", "pct"])
    )
    (compared,) = record["comparisons"]
    gap = average_precision_score(test.y, old) - average_precision_score(test.y, new)
    assert (compared["split"], compared["difference"]["value"]) == ("test", pytest.approx(gap))
    held_out, fitted_here = (each["idi"] for each in record["reclassifications"])
    assert held_out["value"] == pytest.approx(
        (new - old)[test.y].mean() - (new - old)[~test.y].mean()
    )
    assert fitted_here["low"] is None


def test_covariates_enter_the_combination_and_get_no_curve():
    options = {"scores": "pct", "covariate": ["age", "site"], "reference": {"site": "c"}}
    study = rw.analyze(patients(), truth="y", combine=True, cutoff="none", **options)
    assert [str(result.name) for result in study.results] == ["pct", "Combination"]
    names = [term.name for term in study.results[1].combination.terms]
    assert names == ["pct", "age", "site=a", "site=b"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "a=age+weight"}, "no column 'weight'"),
        ({"model": "a=age+"}, "lacks a column"),
        ({"model": "a=age+y"}, "'y', which has another part"),
        ({"model": "age=age+pct"}, "'age' will not do"),
        ({"model": "a=age", "log": "pct"}, "'pct', which is none of the markers"),
        ({"model": "a=age", "spline": "age=x"}, "not 'x'"),
        ({"scores": "age", "combine": True}, "two or more scores or covariates"),
        ({"model": "a=age", "truth": "site"}, "two classes, but site has"),
        ({"model": "a=age", "soft": True}, "cannot be used with"),
        ({"scores": "age", "log": "age"}, "needs combine= or model="),
    ],
)
def test_bad_models_of_a_study_are_named(options, words):
    with pytest.raises(rw.InputError, match=words):
        rw.analyze(patients(), **{"truth": "y"} | options)
