import json
import pickle

import numpy as np
import pytest

import rocwise as rw
from tests import reference


def simulate(n=200, competing=0.0, seed=0, effect=0.7):
    rng = np.random.default_rng(seed)
    x, z = rng.normal(size=(2, n))
    arm = rng.choice(["a", "b", "c"], n)
    own = 0.3 * np.exp(effect * (x + (arm == "b")))
    rival = competing * np.exp(0.8 * z) + 1e-12
    times = rng.exponential(1 / np.array([own, rival, [0.1] * n]))
    columns = {"t": times.min(0), "e": (times.argmin(0) + 1) % 3, "x": x, "z": z, "arm": arm}
    return columns | {"risk": own / (own + rival) * -np.expm1(-2 * (own + rival))}


def fit(data, predictors=("x", "z", "arm"), **options):
    return rw.cox("t", "e", list(predictors), data=data, **options)


def from_case(case, **options):
    given, data = case["given"], reference.rows(case).drop_nulls(case["given"]["predictors"])
    columns = given["time"], given["event"], given["predictors"]
    return rw.cox(*columns, data=data, reference=given.get("reference"), **options), data


@reference.cases("cox", "cox_model")
def test_the_model_matches_r(case):
    (model, data), times = from_case(case), case["given"]["at_times"]
    terms = {
        term.name.removesuffix(".0"): {
            "coefficient": term.coefficient.value,
            "standard_error": term.coefficient.se,
            "wald_chi_square": term.wald,
            "p_value": term.p_value,
            "hazard_ratio": term.hazard_ratio.value,
            "lower": term.hazard_ratio.low,
            "upper": term.hazard_ratio.high,
        }
        for term in model.terms
    }
    reference.check(
        case,
        n=model.n,
        events=model.n_events,
        terms=terms,
        log_likelihood=model.log_likelihood,
        likelihood_ratio=model.test.to_dict(),
        likelihood_ratio_by_variable={term.marker: term.test.to_dict() for term in model.terms},
        concordance=model.apparent_concordance.value,
        concordance_standard_error=model.apparent_concordance.se,
        risk_efron=model.predict(at=times, data=data[:4]),
        risk_breslow=from_case(case, baseline="breslow")[0].predict(at=times, data=data[:4]),
    )


@reference.cases("cox", "schoenfeld_test")
def test_the_test_of_proportional_hazards_matches_r(case):
    found = from_case(case)[0].proportional_hazards(case["id"].rpartition(".")[2]).to_dict()
    reference.check(case, **{"variables": found["predictors"], "global": found["test"]})


def test_terms_match_statsmodels_alone_and_together():
    regression = pytest.importorskip("statsmodels.duration.hazard_regression")
    data = simulate()
    data["t"] = np.ceil(data["t"])
    model, x = fit(data, ["x", "z"]), np.column_stack([data["x"], data["z"]])
    for terms, columns in ((model.terms, x), (model.univariable[:1], x[:, :1])):
        theirs = regression.PHReg(data["t"], columns, data["e"], ties="efron").fit()
        assert [term.coefficient.value for term in terms] == pytest.approx(theirs.params, rel=1e-5)
        assert [term.coefficient.se for term in terms] == pytest.approx(theirs.bse, rel=1e-5)


@pytest.mark.parametrize("competing", [0, 0.3])
def test_risks_recover_the_truth(competing):
    data = simulate(8000, competing)
    model = fit(data, competing=2 if competing else None)
    assert abs(model.predict(at=2, data=data) - data["risk"]).mean() < 0.012


def test_a_risk_follows_from_the_baseline_and_the_linear_predictor():
    data = simulate()
    model = fit(data, at=2)
    by_hand = 1 - model.baseline_survival(2) ** np.exp(model.linear_predictor(data=data))
    assert model.predict(data=data) == pytest.approx(by_hand)


def test_cross_validation_is_not_flattered_by_noise():
    found = []
    for seed in range(12):
        data = simulate(100, seed=seed, effect=0)
        noise = np.random.default_rng([seed, 1]).normal(size=(100, 10))
        model = rw.cox(data["t"], data["e"], noise, repeats=1)
        found.append(
            [model.auc(2), model.concordance, model.curve(2).auc(), model.apparent_concordance]
        )
    auc, c, apparent_auc, apparent_c = np.mean(np.array(found, float), axis=0)
    assert max(abs(auc - 0.5), abs(c - 0.5)) < 0.05
    assert min(apparent_auc, apparent_c) > 0.58


def test_counts_equal_repeated_rows():
    data, count = simulate(80), np.arange(80) % 3
    counted = fit(data, count=count, repeats=1)
    repeated = fit({name: column.repeat(count) for name, column in data.items()}, repeats=1)
    assert repr(counted) == repr(repeated)
    assert counted.predict(at=2, data=data) == pytest.approx(repeated.predict(at=2, data=data))


def test_copies_within_a_cluster_add_no_evidence():
    data = simulate()
    copied = fit({k: v.repeat(3) for k, v in data.items()}, cluster=np.arange(600) // 3, repeats=1)
    once = fit(data, repeats=1)
    assert copied.terms[0].coefficient.se == pytest.approx(once.terms[0].coefficient.se, rel=0.15)
    assert copied.auc(2).se == pytest.approx(once.auc(2).se, rel=0.15)


@pytest.mark.parametrize("competing", [None, 2])
def test_a_saved_model_gives_the_same_risks_without_its_rows(tmp_path, competing):
    data, new = simulate(competing=0.3 if competing else 0), simulate(90, seed=1)
    options = {"spline": "x", "at": ["1y", "2y"], "time_unit": "years", "repeats": 1}
    model = fit(data, competing=competing, **options)
    model.save(tmp_path / "cox.json")
    assert "rows" not in json.loads((tmp_path / "cox.json").read_text("utf-8"))
    for copy in (rw.load(tmp_path / "cox.json"), pickle.loads(pickle.dumps(model))):
        assert copy.predict(data=new) == pytest.approx(model.predict(at=[1, 2], data=new))
        assert copy.predict(at="24m", data=new) == pytest.approx(model.predict(at=2, data=new))
        assert repr(copy) == repr(model)
        by_hand = rw.time_roc(new["t"], new["e"], model.predict(at=2, data=new), at=2)
        assert copy.evaluate("t", "e", at=2, data=new).auc() == by_hand.auc()


def test_a_missing_predictor_gives_no_risk():
    model = fit(simulate(competing=0.3), ["x"], competing=2)
    assert np.isnan(model.predict({"x": [np.nan, 1]}, at=2)).tolist() == [True, False]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda d: {"t": np.r_[-2, d["t"][1:]]}, "t holds -2 in row 1"),
        (lambda d: {"e": d["e"] * (d["arm"] != "c")}, "Nobody with .c. in arm has the event"),
        (lambda d: {"z": 1.0 * (d["e"] == 0)}, "hazard ratio of z is 0 or infinite"),
        (lambda d: {"z": -d["t"]}, "hazard ratio of z is 0 or infinite"),
        (lambda d: {"e": 1 * (np.arange(200) < 3)}, "3 events, too few.*x, z, arm"),
        (lambda d: {"e": 0 * d["e"]}, "Nobody had the event"),
        (lambda d: {"z": 2 * d["x"]}, "z repeats what is in x"),
        (lambda d: {"z": 0 * d["x"]}, "z does not vary"),
    ],
)
def test_bad_input_names_the_column(change, says):
    data = simulate()
    with pytest.raises(rw.RocwiseError, match=says):
        fit(data | change(data))


def test_no_risk_is_given_without_a_horizon_or_beyond_the_follow_up():
    data = simulate()
    with pytest.raises(rw.InputError, match="by a horizon"):
        fit(data).predict(data=data)
    with pytest.raises(rw.UndefinedError, match="no risk at 99 years"):
        fit(data, time_unit="years").predict(at=99, data=data)
