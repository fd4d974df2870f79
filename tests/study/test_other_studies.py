"""Many classes, predicted classes, detections, risk models and follow-up."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, brier_score_loss, roc_auc_score

import rocwise as rw
from rocwise.registry import AnalyzeOptions
from rocwise.study.run import run

DATA = Path(__file__).parents[1] / "data"
THREE = DATA / "samples" / "three_classes.csv"


def study(data, **options):
    return run(data, AnalyzeOptions(**{"replicates": 50} | options))


@pytest.fixture(scope="module")
def risks():
    rng = np.random.default_rng(3)
    a, b = rng.normal(size=(2, 200))
    old, new = (1 / (1 + np.exp(-x)) for x in (a, a + b))
    y = rng.binomial(1, new)
    part = np.repeat(["train", "test"], 100)
    return {"y": y, "a": a, "b": b, "p_old": old, "p_new": new, "ratio": new, "part": part}


def test_each_pattern_is_a_model():
    found = study(THREE, truth="group", scores=["lr_*", "tree_*", "rf_*"], split="group1")
    got = {r.name: [r.auc.value, r.measures["auc_micro"].value] for r in found.leading}
    assert got == {
        "lr": pytest.approx([0.791203, 0.890281], abs=1e-6),
        "tree": pytest.approx([0.662920, 0.843087], abs=1e-6),
        "rf": pytest.approx([0.754928, 0.872564], abs=1e-6),
    }
    assert [(result.n, len(result.classes)) for result in found.leading] == [(140, 3)] * 3
    assert (len(found.comparisons), len(found.omnibus)) == (6, 2)
    assert found.leading[0].calibration is not None


@pytest.mark.parametrize("scores", [["lr_critical", "lr_mild", "lr_moderate"], "*_*"])
def test_the_columns_of_models_are_found_by_name(scores):
    first = study(THREE, truth="group", scores=scores, where="group1=test").results[0]
    assert (first.name, first.auc.value) == ("lr", pytest.approx(0.791203, abs=1e-6))


def test_one_marker_needs_the_order_of_the_classes():
    with pytest.raises(rw.InputError, match="more than two values"):
        study(THREE, truth="group", scores="lr_critical")
    (found,) = study(
        THREE, truth="group", scores="lr_critical", classes="mild,moderate,critical"
    ).results
    frame = pl.read_csv(THREE)
    pairs = []
    for low, high in [("mild", "moderate"), ("mild", "critical"), ("moderate", "critical")]:
        rows = frame.filter(pl.col("group").is_in([low, high]))
        pairs.append(roc_auc_score(rows["group"] == high, rows["lr_critical"]))
    assert [pair.auc.value for pair in found.classes] == pytest.approx(pairs)
    assert found.auc.value == pytest.approx(np.mean(pairs))


def test_classifiers_that_give_only_labels():
    found = study(DATA / "samples" / "hard_labels.csv", truth="y", predicted="*")
    areas = [result.measures["balanced_accuracy"].value for result in found.results]
    expected = [0.821441, 0.750253, 0.800860, 0.777918, 0.738276, 0.711538]
    assert areas == pytest.approx(expected, abs=1e-6)
    assert all("McNemar" in contrast.comparison.method for contrast in found.comparisons)
    assert len(found.comparisons) == 15
    assert "iRF" in [vertex.name for hull in found.hulls.values() for vertex in hull.hull]


def test_predicted_classes_of_more_than_two():
    data = {"y": [*"aabbccabc"], "guess": [*"abbbcaabc"]}
    (found,) = study(data, truth="y", predicted="guess").results
    assert found.measures["accuracy"].value == pytest.approx(accuracy_score(*data.values()))


def test_detectors_stand_side_by_side_with_no_auc():
    found = study(
        DATA / "samples" / "detections.csv",
        truth="hit",
        scores="score",
        by="det",
        total_positives=5171,
        false_positives=100,
    )
    keys = ("pr_auc", "detection_rate_at_100")
    assert {r.name: [r.measures[key].value for key in keys] for r in found.results} == {
        "A": pytest.approx([0.878091, 0.603172], abs=1e-6),
        "B": pytest.approx([0.692090, 0.671630], abs=1e-6),
    }
    assert [result.auc for result in found.results] == [None, None]


def test_calibration_is_for_models_and_not_for_a_marker_between_0_and_1(risks):
    how = {"truth": "y", "scores": ["p_new", "ratio", "a"], "cutoff": "none"}
    unasked, asked = study(risks, **how), study(risks, **how, calibration=True)
    assert [r.calibration is not None for r in unasked.results] == [True, False, False]
    assert [r.calibration is not None for r in asked.results] == [True, True, False]
    assert [r.net_benefit is not None for r in asked.results] == [True, False, False]
    brier = brier_score_loss(risks["y"], risks["p_new"])
    assert unasked.results[0].calibration.brier.value == pytest.approx(brier)


def test_reclassification_is_of_the_later_model_against_the_first(risks):
    found = study(risks, truth="y", scores=["p_old", "p_new"], nri=True, cutoff="none")
    (change,) = (each.found for each in found.reclassifications)
    gain, ill = risks["p_new"] - risks["p_old"], risks["y"] == 1
    assert change.idi.value == pytest.approx(gain[ill].mean() - gain[~ill].mean())


def test_a_combination_leads_with_its_cross_validated_auc_and_gets_no_in_sample_test(risks):
    found = study(risks, truth="y", scores=["a", "b"], combine=True, cutoff="none")
    both = found.results[-1]
    x = np.column_stack([risks["a"], risks["b"]])
    fitted = LogisticRegression(C=np.inf, tol=1e-10).fit(x, risks["y"]).decision_function(x)
    assert both.measures["auc_apparent"].value == pytest.approx(roc_auc_score(risks["y"], fitted))
    assert both.auc.name == "Cross-validated AUC"
    assert [(c.first.name, c.second.name) for c in found.comparisons] == [("a", "b")]


def test_with_a_split_a_combination_is_fitted_on_the_training_rows(risks):
    found = study(risks, truth="y", scores=["a", "b"], combine=True, split="part")
    x, y = np.column_stack([risks["a"], risks["b"]]), risks["y"]
    fitted = LogisticRegression(C=np.inf, tol=1e-10).fit(x[:100], y[:100]).decision_function(x)
    assert found.leading[-1].auc.value == pytest.approx(roc_auc_score(y[100:], fitted[100:]))
    assert [c.first.group.split for c in found.comparisons] == ["test"] * 3 + ["train"]


def test_follow_up_gives_a_result_for_each_horizon():
    rng = np.random.default_rng(4)
    x = rng.normal(size=150)
    time = rng.exponential(np.exp(-x))
    data = {"time": time, "dead": np.ones(150, int), "x": x, "noise": rng.normal(size=150)}
    found = study(data, truth="dead", time="time", at="0.5,1", scores=["x", "noise"])
    # With no censoring it is the plain AUC for an event by then.
    assert [r.auc.value for r in found.results if r.name == "x"] == pytest.approx(
        [roc_auc_score(time <= at, x) for at in (0.5, 1)]
    )
    assert [contrast.first.group.at for contrast in found.comparisons] == [0.5, 1]
    assert "c_index" in found.results[0].measures
    with pytest.raises(rw.InputError, match=r"2 \(n = 50\)"):
        study(data | {"dead": np.arange(150) % 3}, truth="dead", time="time", at=1, scores="x")
