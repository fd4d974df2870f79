import numpy as np
import polars as pl
import pytest
from scipy import stats

import rocwise as rw
from rocwise.cli import main
from tests.analyses.cox.test_cox import fit, simulate

STUDY = {"truth": "e", "time": "t", "time_unit": "years", "at": [1, 3], "cutoff": "none"}


def by_horizon(analysis, split=None):
    return {r.group.at: r for r in analysis.results if r.fitted and r.group.split == split}


def test_a_study_reports_cross_validated_values_at_every_horizon():
    data = simulate(competing=0.2)
    analysis = rw.analyze(data, **STUDY, scores="x", covariate="arm", combine=True, competing=2)
    model = fit(data, ["x", "arm"], competing=2)
    for at, result in by_horizon(analysis).items():
        assert result.auc == model.auc(at) != result.measures["auc_apparent"]
        assert result.calibration.brier == model.validated_curve(at).calibration().brier
    assert by_horizon(analysis)[1].measures["c_index"] == model.concordance


def test_other_sets_get_the_frozen_model_and_cutoff():
    data = pl.DataFrame(simulate(300) | {"set": ["train", "train", "test"] * 100})
    train, test = data.filter(set="train"), data.filter(set="test")
    options = STUDY | {"scores": ["x", "z"], "combine": True, "split": "set", "cutoff": "youden"}
    analysis, model = rw.analyze(data, **options, replicates=20), fit(train, ["x", "z"])
    assert by_horizon(analysis, "test")[3].auc == model.evaluate("t", "e", at=3, data=test).auc()
    curves = {
        e.group.split: e.found
        for e in analysis.findings.kaplan_meier
        if e.result and e.result.fitted
    }
    assert curves["train"].test is None
    cutoff, risks = model.curve(3).cutoff(ci=None), model.predict(at=3, data=test)
    by_hand = rw.kaplan_meier(test["t"], test["e"], risks, cutoff=cutoff, chosen=False)
    assert curves["test"].test.p_value == pytest.approx(by_hand.test.p_value)


def test_nested_models_get_the_likelihood_ratio_test():
    data = simulate()
    few, more = fit(data, ["x"], repeats=1), fit(data, ["x", "arm"], repeats=1)
    found = more.compare(few, 2)
    gain = 2 * (more.log_likelihood - few.log_likelihood)
    assert found.test.p_value == pytest.approx(stats.chi2.sf(gain, 2))
    assert found.difference.value == pytest.approx(more.auc(2) - few.auc(2).value)
    assert more.compare(fit(data, ["z"], repeats=1), 2).test is None


def test_the_command_predicts_from_its_own_report(tmp_path):
    data, paths = simulate(), [str(tmp_path / name) for name in ("d.csv", "m.json", "out.csv")]
    pl.DataFrame(data | {"t": 12 * data["t"]}).drop("risk").write_csv(paths[0])
    words = "--truth e --time t --time-unit months --at 1y,3y --model own=x+arm --cutoff none -o"
    assert not main(["analyze", paths[0], *words.split(), paths[1]])
    assert not main(["predict", paths[1], paths[0], "-o", paths[2]])
    risks = pl.read_csv(paths[2]).select("Risk at 1 year", "Risk at 3 years").to_numpy()
    np.testing.assert_allclose(risks, fit(data, ["x", "arm"]).predict(at=[1, 3], data=data), 1e-5)
