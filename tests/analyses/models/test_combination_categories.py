"""Categories in a combination, against R's glm and statsmodels."""

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import statsmodels.api as sm
from scipy.special import expit

import rocwise as rw
from tests import reference

RACES = {1: "white", 2: "black", 3: "other"}


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    race, crp = rng.choice([1, 2, 3], 200, p=[0.5, 0.3, 0.2]), rng.normal(size=200)
    sick = rng.random(200) < expit(crp + 1.5 * (race == 2) - 0.5)
    return pd.DataFrame({"sick": sick.astype(int), "crp": crp, "race": race})


@pytest.fixture(scope="module")
def expected(frame):
    design = np.column_stack([np.ones(200), frame.crp, frame.race == 2, frame.race == 3])
    return sm.Logit(frame.sick, design).fit(disp=False)


@pytest.fixture(params=["sav", "dta"])
def labelled(frame, tmp_path, request):
    path = tmp_path / f"study.{request.param}"
    getattr(pyreadstat, f"write_{request.param}")(
        frame, path, variable_value_labels={"race": RACES}
    )
    return path


def assert_indicators(terms, expected, names=("race=black", "race=other")):
    assert [term.name for term in terms] == ["crp", *names]
    np.testing.assert_allclose([t.coefficient.value for t in terms], expected.params[1:], 1e-6)


@reference.cases("logistic", "logistic_model", where=lambda c: len(c["given"]["predictors"]) > 1)
def test_models_match_r(case):
    given, want = case["given"], case["expect"]
    model = rw.combine(
        given["truth"],
        given["predictors"],
        data=reference.rows(case),
        positive=given["positive"],
        reference=given.get("reference"),
        missing=given.get("missing", "raise"),
    )
    found = {"intercept": model.intercept} | {t.name: t.coefficient for t in model.terms}
    assert found.keys() == want["terms"].keys()
    for name, term in want["terms"].items():
        assert found[name].value == pytest.approx(term["coefficient"], rel=1e-5)
        assert found[name].se == pytest.approx(term["standard_error"], rel=1e-5)
    for term in model.terms:
        test = want["likelihood_ratio_by_variable"][term.marker]
        assert term.linear_test.p_value == pytest.approx(test["p_value"], rel=1e-5)
    assert model.apparent_auc.value == pytest.approx(want["auc"])


@pytest.mark.parametrize("form", ["text", "category", "polars", "lists"])
def test_words_and_unordered_categories_are_recognised(frame, expected, form):
    words = frame.assign(race=frame.race.map(RACES))
    data = {
        "text": words,
        "category": words.astype({"race": "category"}),
        "polars": pl.DataFrame(words.to_dict("list")).cast({"race": pl.Categorical}),
        "lists": words.to_dict("list"),
    }[form]
    model = rw.combine("sick", ["crp", "race"], data=data)
    assert_indicators(model.terms, expected)
    assert model.reference == {"race": "white"} and "race=black vs white" in repr(model)
    np.testing.assert_allclose(model.predict(data=data), expected.predict(), 1e-6)


def test_codes_are_categories_when_typed_or_declared_so(frame, expected):
    typed, names = frame.astype({"race": "category"}), ("race=2", "race=3")
    for model in (
        rw.combine("sick", ["crp", "race"], data=typed),
        rw.combine("sick", ["crp", "race"], data=frame, categorical="race"),
        rw.combine("sick", "crp", data=frame, reference={"race": "1"}),
    ):
        assert_indicators(model.terms, expected, names)
    report = rw.analyze(typed, truth="sick", scores=["crp", "race"], combine=True, cutoff="none")
    assert_indicators(report.findings.results[-1].combination.terms, expected, names)


def test_an_ordered_category_stays_a_line(frame):
    ordered = frame.assign(race=pd.Categorical(frame.race, ordered=True))
    assert rw.combine("sick", ["crp", "race"], data=ordered).reference == {}


def test_labelled_codes_are_indicators_without_a_curve(labelled, expected):
    assert_indicators(rw.combine("sick", ["crp", "race"], data=labelled).terms, expected)
    report = rw.analyze(labelled, truth="sick", scores=["crp", "race"], combine=True, cutoff="none")
    crp, both = report.findings.results
    assert (crp.name, both.kind) == ("crp", "combination")
    assert_indicators(both.combination.terms, expected)
    assert "reference: race=white" in " ".join(str(report).split())


def test_a_study_takes_the_reference_and_applies_it_to_the_test_set(frame):
    data = frame.assign(set=np.where(np.arange(200) < 150, "train", "test"))
    report = rw.analyze(
        data, truth="sick", scores="crp", combine=True, reference="race=3", split="set"
    )
    model = next(r.combination for r in report.findings.results if r.combination)
    assert [term.name for term in model.terms] == ["crp", "race=1", "race=2"]
    design = np.column_stack([np.ones(200), frame.crp, frame.race == 1, frame.race == 2])
    risks = sm.Logit(frame.sick[:150], design[:150]).fit(disp=False).predict(design[150:])
    assert report.findings.leading[-1].auc == rw.roc(frame.sick[150:].values, risks).auc()


def test_mistakes_are_named(frame):
    given = {"truth": "sick", "scores": ["crp", "race"], "data": frame}
    with pytest.raises(rw.InputError, match="No row in use has 7 in race"):
        rw.combine(**given, reference={"race": 7})
    with pytest.raises(rw.InputError, match="of which crp has 199"):
        rw.combine(**given, categorical="crp")
    with pytest.raises(rw.InputError, match="none of the markers"):
        rw.combine(frame.sick, frame[["crp", "race"]], categorical="sex")
    with pytest.raises(rw.InputError, match="never met"):
        rw.combine(**given, categorical="race").predict({"crp": [0], "race": [4]})
    with pytest.raises(rw.InputError, match="must hold numbers"):
        rw.combine(frame.sick, {"crp": frame.crp, "pct": ["<0.01", "0.2"] * 100})
    with pytest.raises(rw.InputError, match="needs combine"):
        rw.analyze(frame, truth="sick", scores="crp", categorical="race")
