"""Missing labels are taken label by label, and absent classes can be skipped."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import rocwise as rw
from rocwise.ranking.arrays import ArraySource


def simulate(seed, n=120, k=4):
    rng = np.random.default_rng(seed)
    truth = (rng.normal(size=(n, 1)) + rng.normal(size=(n, k)) > 0.5).astype(float)
    scores = (truth + rng.normal(size=(n, 1)) + rng.normal(size=(n, k))).round(1)
    truth[rng.random((n, k)) < 0.3] = np.nan
    return truth, scores, rng


def by_label(truth, scores):
    return [(t[t == t], s[t == t], t == t) for t, s in zip(truth.T, scores.T, strict=True)]


def placements(truth, scores):
    """Give each row's term of DeLong's variance of the macro AUC, from all pairs."""
    terms = np.zeros(truth.shape)
    for j, (t, s, known) in enumerate(by_label(truth, scores)):
        wins = (np.sign(s[t == 1, None] - s[t == 0]) + 1) / 2
        own = np.zeros(len(t))
        for side, means in ((1, wins.mean(axis=1)), (0, wins.mean(axis=0))):
            own[t == side] = (means - wins.mean()) / np.sqrt(len(means) * (len(means) - 1))
        terms[known, j] = own
    return terms.mean(axis=1)


@pytest.mark.parametrize("seed", range(4))
def test_each_label_uses_the_rows_that_have_it(seed):
    truth, scores, rng = simulate(seed)
    weight = rng.exponential(size=len(truth)) if seed % 2 else np.ones(len(truth))
    model = rw.multilabel(truth, scores, missing="drop", weight=weight if seed % 2 else None)
    columns, known = by_label(truth, scores), ~np.isnan(truth)
    for name, peer in (("auc", roc_auc_score), ("pr_auc", average_precision_score)):
        areas = [peer(t, s, sample_weight=weight[rows]) for t, s, rows in columns]
        sizes = [t @ weight[rows] for t, _, rows in columns]
        micro = peer(truth[known], scores[known], sample_weight=(known * weight[:, None])[known])
        found = [getattr(model, name)(a).value for a in ("macro", "weighted", "micro")]
        assert found == pytest.approx([np.mean(areas), np.average(areas, weights=sizes), micro])
    prevalence = np.array([np.average(t, weights=weight[rows]) for t, _, rows in columns])
    cells = truth[known], (known * prevalence)[known]
    no_skill = roc_auc_score(*cells, sample_weight=(known * weight[:, None])[known])
    assert model.no_skill == pytest.approx(no_skill)
    assert (model.n, model.n_dropped) == (known.any(axis=1).sum(), (~known).all(axis=1).sum())
    assert "labels-missing" in [why.code for why in model.auc().cautions]
    assert model.auc("micro").se > 0


def test_the_variance_adds_each_subjects_terms_before_squaring():
    truth, scores, _ = simulate(5)
    model = rw.multilabel(truth, scores, missing="drop")
    assert model.auc().se == pytest.approx(np.linalg.norm(placements(truth, scores)), rel=1e-10)
    truth[-1] = 1, np.nan, np.nan, np.nan  # so that the last cluster lacks most labels
    alone = rw.multilabel(truth, scores, missing="drop", cluster=np.arange(len(truth)))
    assert alone.auc().se == pytest.approx(np.linalg.norm(placements(truth, scores)), rel=1e-8)


def test_a_paired_test_uses_the_cells_that_both_models_have():
    truth, scores, rng = simulate(6)
    other = scores + rng.normal(size=scores.shape)
    other[rng.random(scores.shape) < 0.2] = np.nan
    a = rw.multilabel(truth, scores, labels=list("wxyz"), missing="drop")
    b = rw.multilabel(truth[:, ::-1], other[:, ::-1], labels=list("zyxw"), missing="drop")
    found, both = rw.compare(a, b, paired=True), np.where(np.isnan(other), np.nan, truth)
    areas = [[roc_auc_score(t, s) for t, s, _ in by_label(both, x)] for x in (scores, other)]
    assert found.difference.value == pytest.approx(np.mean(areas[0]) - np.mean(areas[1]))
    terms = placements(both, scores) - placements(both, other)
    assert found.difference.se == pytest.approx(np.linalg.norm(terms), rel=1e-10)
    with pytest.raises(rw.InputError, match="same subjects"):
        rw.compare(
            a, rw.multilabel(1 - truth, scores, labels=list("wxyz"), missing="drop"), paired=True
        )


def test_every_way_of_writing_a_missing_label_gives_one_result(tmp_path):
    truth, scores, _ = simulate(7)
    wanted = np.mean([roc_auc_score(t, s) for t, s, _ in by_label(truth, scores)])
    frame = pd.DataFrame(truth, columns=[f"has_{c}" for c in "abcd"]).astype("Int64")
    frame = frame.join(pd.DataFrame(scores[:, ::-1], columns=[f"p_{c}" for c in "dcba"]))
    frame.to_csv(tmp_path / "rows.csv", index=False)
    masked = np.ma.array(np.nan_to_num(truth).astype(int), mask=np.isnan(truth))
    models = [
        rw.multilabel(np.nan_to_num(truth, nan=-1), scores, ignore_index=-1),
        rw.multilabel(truth, scores, ignore_index=np.nan),
        rw.multilabel(masked, scores, missing="drop"),
        rw.multiclass(truth, scores, missing="drop"),
        *(
            rw.multilabel("has_*", "p_*", data=data, missing="drop")
            for data in (frame, pl.from_pandas(frame), tmp_path / "rows.csv")
        ),
    ]
    assert [model.auc().value for model in models] == pytest.approx([wanted] * 7)


@pytest.mark.parametrize("labels", [["a", "b"], ["b", "a"], ["x", "y"]])
def test_listing_the_labels_never_unpairs_named_columns(labels):
    truth = pd.DataFrame({"has_b": [0, 1, 1], "has_a": [1, 0, 0]})
    scores = pd.DataFrame({"p_a": [3, 2, 1], "p_b": [1, 2, 3]})
    streamed = rw.Accumulator(labels=labels).update(truth, scores).result()
    for model in (rw.multilabel(truth, scores, labels=labels), streamed):
        assert model.auc().value == 1
        assert model.class_sizes == ({"x": 2, "y": 1} if "x" in labels else {"a": 1, "b": 2})


def test_groups_keep_the_missing_labels():
    truth, scores, _ = simulate(8, n=300)
    half = np.arange(300) % 2
    found = rw.groups(truth, scores, half, missing="drop").parts[1].auc().value
    columns = by_label(truth[half == 1], scores[half == 1])
    assert found == pytest.approx(np.mean([roc_auc_score(t, s) for t, s, _ in columns]))


@pytest.mark.parametrize(
    ("truth", "says"),
    [
        ([[1, 0], [0, np.nan], [1, 1]], "missing='drop'"),
        ([[1, 0], [0, -1], [1, 1]], "ignore_index="),
        ([[1, 1], [0, -1], [1, 1]], "ignore_index=-1"),
        ([[1, 0], [0, 0], [1, 0]], "absent='skip'"),
        ([[1, 0], [1, 0], [1, 0]], "no curve"),
        ([[1, 0], [0, 1]], "differ in length"),
        ([0, 1, 1], "column for each"),
    ],
)
def test_bad_labels_are_refused_with_the_fix(truth, says):
    with pytest.raises(rw.InputError, match=says):
        rw.multilabel(truth, [[1, 2], [3, 4], [5, 6]])


def test_labels_without_both_sides_are_skipped_and_counted():
    truth, scores, _ = simulate(9, k=6)
    truth[:, 0], truth[:, 2], truth[:, 3] = 0, 1, np.nan
    model = rw.multilabel(truth, scores, missing="drop", absent="skip")
    areas = [roc_auc_score(t, s) for t, s, _ in by_label(truth[:, [1, 4, 5]], scores[:, [1, 4, 5]])]
    assert (model.classes, model.skipped) == ((1, 4, 5), (0, 2, 3))
    assert model.auc().value == pytest.approx(np.mean(areas))
    known = ~np.isnan(truth)
    assert model.auc("micro").value == pytest.approx(roc_auc_score(truth[known], scores[known]))
    assert "3 of the 6" in repr(model)
    assert len(model.table()) == 3


@pytest.mark.parametrize("weighted", [False, True])
def test_absent_classes_leave_the_averages_but_can_still_be_predicted(weighted, tmp_path):
    rng = np.random.default_rng(10)
    truth, present = rng.choice([1, 2, 4], 200), [1, 2, 4]
    scores = rng.normal(size=(200, 5)) + np.eye(5)[truth]
    weight = rng.exponential(size=200) if weighted else None
    model = rw.multiclass(truth, scores, absent="skip", weight=weight)
    without = rw.multiclass(truth, scores[:, present], classes=present, weight=weight)
    for average in ("macro", "weighted", "ovo", "ovo-weighted"):
        found, wanted = model.auc(average), without.auc(average)
        assert (found.value, found.se) == pytest.approx((wanted.value, wanted.se))
    assert model.pair(4, 1).auc().value == without.pair(4, 1).auc().value
    right = np.average(scores.argmax(axis=1) == truth, weights=weight)
    assert model.confusion().accuracy.value == pytest.approx(right)
    cells, shares = np.eye(5)[truth], np.average(np.eye(5)[truth], axis=0, weights=weight)
    for found, given in ((model.auc("micro").value, scores), (model.no_skill, cells * 0 + shares)):
        wanted = roc_auc_score(cells, given, average="micro", sample_weight=weight)
        assert found == pytest.approx(wanted)
    other = rw.multiclass(truth, -scores, absent="skip", weight=weight)
    assert rw.compare(model, other, paired=True).p_value < 0.001
    assert model.to_dict()["skipped"] == [0, 3]
    with pytest.raises(rw.UnsupportedError, match="rows of each"):
        model.calibration()
    if not weighted:
        path = tmp_path / "rows.parquet"
        pl.DataFrame({"y": truth} | {f"p_{i}": scores[:, i] for i in range(5)}).write_parquet(path)
        how = {"classes": range(5), "absent": "skip", "data": path, "memory": "5KB"}
        large = rw.multiclass("y", "p_*", **how)
        assert (large.rows, large.skipped) == (None, (0, 3))
        assert large.auc().value == pytest.approx(without.auc().value)


def test_printing_many_classes_ranks_nothing(monkeypatch):
    rng = np.random.default_rng(11)
    model = rw.multiclass(rng.integers(0, 999, 3000), rng.random((3000, 1000)), absent="skip")
    monkeypatch.delattr(ArraySource, "_rank")
    assert f"{len(model.classes)} of the 1,000" in repr(model)
    assert len(repr(model)) < 600
