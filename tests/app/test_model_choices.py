"""Covariates and named models on the page."""

from tests.analyses.models.test_regression import patients


def test_models_of_covariates_need_no_marker(client):
    assert client.open(patients().to_csv(index=False).encode(), "patients.csv") is None
    client.choose({"kind": "model", "truth": ["y"]})
    chosen = {"scores": [], "combine": [], "model": ["A=age+site; B=age+site+pct"], "log": ["pct"]}
    assert client.analyse(chosen | {"spline": ["age"]}) is None
    report = client.send("report")[1].decode()
    for phrase in ("Baseline characteristics", "log(pct)", "Non-linearity", "B vs A"):
        assert phrase in report
