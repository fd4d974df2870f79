"""Requirements, their exit code, and flat metrics."""

import json
import math

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.cli import main

RNG = np.random.default_rng(0)
Y = RNG.random(1500) < 0.3
NEW = RNG.normal(2 * Y)
TABLE = pl.DataFrame(
    {"y": Y, "new": NEW, "same": NEW, "old": RNG.normal(Y), "week": np.arange(1500) % 5}
).with_columns(set=np.where(np.arange(1500) < 700, "train", "test"))


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ("--score new --require auc_low>=0.85", 0),
        ("--score new --require auc_low>=0.85 --require auc>0.99", 3),
        ("--score new --score old --require auc>=0.85", 3),
        ("--score new --score old --require new.auc>=85%", 0),
        ("--score new --score old --margin 0.01 --require non-inferior", 0),
        ("--score old --score new --margin 0.01 --require non-inferior", 3),
        ("--score new --score same --margin 0.001 --require non-inferior", 0),
        ("--score new --score old --require new_vs_old.auc.difference_low>0", 0),
        ("--score new --cutoff fpr=0.05 --confidence 0.95 --require fpr<0.05", 0),
        ("--score new --cutoff 99 --require ppv>0", 3),
        ("--score new --period week --require drift.alerts=0", 0),
        ("--score new --slice week --tolerance 0.05 --require slices.flagged=0", 0),
        ("--score new --fairness week --require fairness.fpr_gap<=0.001", 3),
        ("--score new --split set --require auc>0.8 --require train.new.auc>0.8", 0),
        ("--score new --cutoff recall=0.9 --require recall>=0.9 --require precision_low>0.3", 0),
        ("--score new --require new.average_precision>0.99", 3),
        ("--score new --period week --metric recall --require drift.tested=4", 0),
        ("--score new --cutoff fpr=0.0001 --confidence 0.95 --require sensitivity>0.1", 3),
        ("--score new --slice week --min-size 9999 --require slices.flagged=0", 3),
        ("--score new --require auc", 2),
        ("--score new --require auk>0.5", 2),
        ("--score new --score old --require non-inferior", 2),
    ],
)
def test_the_exit_code(flags, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.write_csv("scores.csv")
    assert main(f"analyze scores.csv --truth y --replicates 20 -o out.json {flags}".split()) == code
    if code == 2:
        assert not (tmp_path / "out.json").exists()
    else:
        assert json.loads((tmp_path / "out.json").read_bytes())["gate"]["passed"] == (code == 0)


def test_a_requirement_is_on_the_test_set():
    analysis = rw.analyze(TABLE, truth="y", scores="new", split="set", require="auc>0.5")
    (check,) = analysis.findings.gate.checks
    assert check.value == pytest.approx(roc_auc_score(Y[700:], NEW[700:]))
    assert analysis.passed is True
    assert rw.analyze(TABLE, truth="y", scores="new").passed is None


def every_kind():
    table = TABLE.rename({"new": "PCT (ng/mL)", "same": "PCT ng/mL", "old": "降钙素原 ../%"})
    curve, old = rw.roc(Y, NEW), rw.roc(Y, TABLE["old"])
    options = {"by": "set", "period": "week", "fairness": "week", "replicates": 20}
    return {
        "study": rw.analyze(table, truth="y", scores=table.columns[1:4], **options),
        "curve": curve,
        "area": curve.pr_auc(),
        "cutoff": curve.cutoff(threshold=math.inf),
        "test": rw.compare(curve, old, paired=True, margin=0.01),
        "folds": rw.folds(Y, NEW, TABLE["week"]),
        "slices": rw.slices(Y, NEW, TABLE["week"]),
        "labels": rw.confusion(Y, NEW > 1),
        "classes": rw.multiclass(TABLE["week"], RNG.random((1500, 5))),
    }


def test_flat_metrics_are_finite_floats_under_distinct_names():
    flat = rw.flat_metrics(every_kind())
    assert all(type(value) is float and math.isfinite(value) for value in flat.values())
    for name in ("curve.auc", "study.PCT_ng_mL.auc", "study.PCT_ng_mL_2.auc", "test.first"):
        assert flat[name] == pytest.approx(roc_auc_score(Y, NEW))
    assert flat["test.passed"] == 1
    assert "cutoff.ppv" not in flat and flat["cutoff.sensitivity"] == 0
    assert {name.split(".")[0] for name in flat} >= {"folds", "slices", "labels", "classes"}
    with pytest.raises(rw.InputError, match="no metrics"):
        rw.flat_metrics("auc")


@pytest.mark.filterwarnings("ignore")
def test_mlflow_logs_them_as_they_are(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    monkeypatch.setenv("MLFLOW_ALLOW_FILE_STORE", "true")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", (tmp_path / "mlruns").as_uri())
    mlflow = pytest.importorskip("mlflow")
    flat = rw.flat_metrics(every_kind())
    with mlflow.start_run() as run:
        mlflow.log_metrics(flat)
    assert mlflow.get_run(run.info.run_id).data.metrics == flat


def test_a_gate_without_enough_rows_says_how_many_it_takes():
    how = {"cutoff": "fpr=0.001", "confidence": 0.95, "require": "sensitivity>0.1"}
    analysis = rw.analyze(TABLE, truth="y", scores="new", **how)
    assert analysis.passed is False and "2,995" in str(analysis)


@pytest.mark.parametrize("require", ["fairness.fpr_gap<=0.2", "slices.flagged=0"])
def test_a_gate_on_false_alarms_sees_a_group_without_positives(require):
    is_new = (np.arange(1500) < 100) & ~Y
    rows = TABLE.with_columns(new=NEW + 3 * is_new, users=np.where(is_new, "new", "old"))
    how = {"cutoff": 1, "fairness": "users", "slice": "users", "metric": "fpr", "require": require}
    assert rw.analyze(rows, truth="y", scores="new", **how).passed is False


def test_flat_metrics_hold_each_pair_of_several():
    truth = [0, 0, 0, 1, 1, 1]
    scores = {"a b": [1, 2, 3, 4, 5, 6], "a-b": [1, 2, 4, 3, 5, 6], "c": [4, 2, 5, 3, 1, 6]}
    curves = {name: rw.roc(truth, score) for name, score in scores.items()}
    flat = rw.flat_metrics(rw.compare_all(curves, paired=True), prefix="test")
    differences = {name: value for name, value in flat.items() if name.endswith(".difference")}
    assert differences == pytest.approx(  # 9, 8 and 4 of the 9 pairs are in order
        {
            "test.a_b_vs_a_b_2.difference": 1 / 9,
            "test.a_b_vs_c.difference": 5 / 9,
            "test.a_b_2_vs_c.difference": 4 / 9,
        }
    )
    assert "test.omnibus.p_value" in flat


def test_a_score_that_skips_many_rows_is_not_passed_unasked():
    rng = np.random.default_rng(0)
    truth = rng.random(1000) < 0.5
    old = rng.normal(truth)
    asked = {"truth": "y", "scores": ["new", "old"], "margin": 0.01, "require": "non-inferior"}
    few, many = (
        {"y": truth, "new": np.where(np.arange(1000) < n, np.nan, old), "old": old}
        for n in (20, 600)
    )
    assert rw.analyze(few, **asked).passed and rw.analyze(many, missing="each", **asked).passed
    with pytest.raises(rw.InputError, match="new is missing in 600 of 1,000"):
        rw.analyze(many, **asked)


def test_missing_scores_count_only_where_the_gate_would_judge_them():
    rng = np.random.default_rng(0)
    truth, row = (rng.random(5000) < 0.5) * 1.0, np.arange(5000)
    old = rng.normal(truth)
    rows = {"y": truth, "old": old, "set": np.where(row < 4000, "train", "test")}
    asked = {"truth": "y", "scores": ["new", "old"], "margin": 0.01, "require": "non-inferior"}
    early, late = (np.where(gap, np.nan, old) for gap in (row < 1000, row >= 4800))
    assert rw.analyze(rows | {"new": early}, split="set", **asked).passed
    with pytest.raises(rw.InputError, match="new is missing in 200 of 1,000"):
        rw.analyze(rows | {"new": late}, split="set", **asked)
    unlabelled = rows | {"new": early, "y": np.where(row < 1000, np.nan, truth)}
    assert rw.analyze(unlabelled, **asked).passed


def test_a_score_need_not_match_a_combination_that_holds_it():
    rng = np.random.default_rng(0)
    truth = rng.random(4000) < 0.3
    rows = {"y": truth, "new": rng.normal(1.6 * truth), "old": rng.normal(1.2 * truth)}
    rows["set"] = np.repeat(["train", "test"], 2000)
    asked = {"truth": "y", "scores": ["new", "old"], "margin": 0.02, "require": "non-inferior"}
    assert rw.analyze(rows, split="set", combine=True, **asked).passed
