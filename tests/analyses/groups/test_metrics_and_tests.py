"""Any metric by group or fold, and the tests between two models over them."""

import json

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, precision_score, roc_auc_score

import rocwise as rw
from rocwise.cli import main


@pytest.fixture(scope="module")
def cv():
    """Five repeats of five folds of 200 subjects, scored by two models."""
    rng = np.random.default_rng(1)
    y = rng.random(200) < 0.4
    a, b = rng.normal(1.3 * y), rng.normal(0.9 * y)
    runs = [
        pl.DataFrame(
            {
                "who": np.arange(200),
                "run": run,
                "fold": rng.permutation(200) % 5,
                "y": y,
                "a": rng.normal(a, 0.1),
                "b": rng.normal(b, 0.1),
            }
        ).sample(fraction=1, shuffle=True, seed=run)
        for run in range(5)
    ]
    return pl.concat(runs).with_columns(caret=pl.format("Fold{}.Rep{}", "fold", "run"))


def each(frame, score, metric, keys=("run", "fold")):
    parts = frame.sort(keys).partition_by(keys)
    return np.array([metric(part["y"], part[score]) for part in parts])


def corrected_p(frame, metric=roc_auc_score):
    d = each(frame, "a", metric) - each(frame, "b", metric)
    t = d.mean() / np.sqrt((1 / len(d) + 1 / 4) * d.var(ddof=1))
    return 2 * stats.t.sf(abs(t), len(d) - 1)


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ({"metric": "pr_auc"}, average_precision_score),
        ({"metric": "partial_auc", "fpr": (0, 0.2)}, lambda y, s: roc_auc_score(y, s, max_fpr=0.2)),
        ({"metric": "ppv", "threshold": 0.5}, lambda y, s: precision_score(y, s >= 0.5)),
    ],
)
def test_a_metric_by_two_columns_is_scikit_learns(cv, options, peer):
    found = rw.groups("y", "a", ["run", "fold"], data=cv, **options)
    assert found.labels[:2] == ((0, 0), (0, 1))
    assert found.values == pytest.approx(each(cv, "a", peer))
    assert found.mean("equal").value == pytest.approx(each(cv, "a", peer).mean())
    assert found.auc("equal").value == pytest.approx(each(cv, "a", roc_auc_score).mean())
    arrays = rw.groups(cv["y"], cv["a"], [cv["run"].to_numpy(), cv["fold"].to_list()], **options)
    assert arrays.values.tolist() == found.values.tolist()


def test_the_table_and_the_dictionary_hold_what_the_plot_shows(cv):
    one = cv.filter(run=0)
    found = rw.groups("y", "a", "fold", data=one, metric="sensitivity", fpr=0.2)
    alone = rw.roc("y", "a", data=one.filter(fold=2))
    own = alone.interpolate(fpr=0.2)
    row, record = found.table().row(2, named=True), found.to_dict()["each"][2]
    assert (row["sensitivity_low"], row["sensitivity_high"]) == (own.low, own.high)
    assert (record["sensitivity"], record["low"], record["high"]) == (own.value, own.low, own.high)
    assert row["positives"] == record["positives"] == alone.n_positive
    pooled = rw.roc("y", "a", data=one).interpolate(fpr=0.2)
    assert found.to_dict()["pooled"] == pooled.to_dict()


def test_a_rate_that_is_0_over_0_is_left_out_of_both_sides():
    y, group = [0, 1] * 8, np.repeat([1, 2, 3, 4], 4)
    a = np.array([0, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0])
    first, second = (rw.groups(y, s, group, metric="ppv", threshold=1) for s in (a, np.ones(16)))
    assert str(first.undefined[4]) == "the rate is 0/0"
    test = rw.compare(first, second, paired=True)
    assert test.p_value == pytest.approx(stats.ttest_1samp([1, 2 / 3, 1 / 3], 0.5).pvalue)


def test_grouped_aucs_are_compared_as_a_paired_t_test_does(cv):
    a, b = (rw.groups("y", score, ["run", "fold"], data=cv) for score in "ab")
    peer = stats.ttest_rel(each(cv, "a", roc_auc_score), each(cv, "b", roc_auc_score))
    found = rw.compare(a, b, paired=True, average="equal")
    assert (found.statistic, found.p_value) == pytest.approx((peer.statistic, peer.pvalue))


@pytest.mark.parametrize(
    "how",
    [
        {"fold": "fold", "repeat": "run"},
        {"fold": "caret"},
        {"fold": ["run", "fold"], "cluster": "who"},
    ],
)
def test_repeated_folds_get_nadeau_and_bengios_test(cv, how):
    a, b = (rw.folds("y", score, data=cv, **how) for score in "ab")
    assert rw.compare(a, b, paired=True).p_value == pytest.approx(corrected_p(cv))
    by_precision = rw.compare(a, b, paired=True, metric="pr_auc")
    assert by_precision.p_value == pytest.approx(corrected_p(cv, average_precision_score))
    once = rw.roc("y", "a", data=cv.filter(run=0)).auc()
    assert a.pooled.auc().se == pytest.approx(once.se, rel=0.1)


@pytest.mark.parametrize(
    "flags", ["--fold fold --repeat run", "--fold caret", "--fold caret --cluster who"]
)
def test_the_command_compares_by_fold_and_counts_each_subject_once(cv, flags, tmp_path, capsys):
    cv.write_csv(path := tmp_path / "cv.csv")
    line = f"--truth y --score a --score b --replicates 20 --json {flags}"
    assert main(["analyze", str(path), *line.split()]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["comparisons"][0]["p_value"] == pytest.approx(corrected_p(cv))
    once = rw.roc("y", "a", data=cv.filter(run=0)).auc()
    assert record["results"][0]["auc"]["se"] == pytest.approx(once.se, rel=0.1)


def test_missing_scores_leave_the_common_rows(cv):
    gaps = cv.with_columns(b=pl.when(pl.col("who") > 9).then("b"))
    a, b = (rw.folds("y", s, "fold", repeat="run", data=gaps, missing="drop") for s in "ab")
    assert rw.compare(a, b, paired=True).p_value == pytest.approx(corrected_p(gaps.drop_nulls()))


def test_what_cannot_be_compared_is_refused(cv):
    a = rw.folds("y", "a", "fold", data=cv)
    with pytest.raises(rw.InputError, match="same group or fold"):
        rw.compare(a, rw.folds("y", "b", "run", data=cv), paired=True)
    with pytest.raises(rw.InputError, match="same metric"):
        rw.compare(a, rw.folds("y", "b", "fold", data=cv, metric="pr_auc"), paired=True)
    with pytest.raises(rw.UndefinedError, match="within one fold"):
        rw.folds("y", "a", "run", data=cv, cluster="who").estimate()
    with pytest.raises(rw.InputError, match="exactly one of"):
        rw.groups("y", "a", "fold", data=cv, metric="sensitivity")
    with pytest.raises(rw.InputError, match="would pool the folds"):
        rw.analyze(cv, truth="y", scores=["a", "b"], fold="caret", compare="mcnemar")


@pytest.mark.parametrize("scores", [[1, 2, 3, 5, 4, 6, 7, 8], [1, 2, 3, 4, 5, 6, 7, 8]])
def test_identical_models_pass_any_margin(scores):
    y, fold = [0, 0, 0, 0, 1, 1, 1, 1], [1, 2] * 4
    for make in (lambda s: rw.roc(y, s), lambda s: rw.folds(y, s, fold)):
        test = rw.compare(make(scores), make(np.exp(scores)), paired=True, margin=0.001)
        assert (test.passed, test.difference.low, test.difference.high) == (True, 0, 0)


def test_two_models_that_only_happen_to_tie_do_not_pass():
    y = [0, 0, 0, 0, 1, 1, 1, 1]
    a, b = rw.roc(y, [1, 2, 3, 4, 5, 6, 7, 8]), rw.roc(y, [4, 3, 2, 1, 8, 7, 6, 5])
    assert rw.compare(a, b, paired=True, margin=0.001).passed is False


@pytest.mark.parametrize("is_large", [False, True])
def test_a_rate_of_one_class_needs_only_that_class(cv, is_large, tmp_path):
    rows = cv.with_columns(y=pl.col("y") & (pl.col("fold") != 0))
    worded = rows.with_columns(y=pl.when("y").then(pl.lit("fraud")).otherwise(pl.lit("ok")))
    worded.write_parquet(path := tmp_path / "rows.parquet")
    how = {"data": path, "memory": "1KB", "positive": "fraud"} if is_large else {"data": rows}
    found = rw.groups("y", "a", "fold", metric="fpr", threshold=0.5, **how)
    assert found.values == pytest.approx(
        each(rows, "a", lambda y, s: (s.filter(~y) >= 0.5).mean(), "fold")
    )
    assert found.table()["fpr_low"].null_count() == 0 and not found.undefined
    by_recall = rw.groups("y", "a", "fold", metric="sensitivity", threshold=0.5, **how)
    assert str(by_recall.undefined[0]) == "no positive rows"


@pytest.mark.parametrize(
    ("metric", "key", "peer"),
    [("auc", "gauc", roc_auc_score), ("pr_auc", "within_groups", average_precision_score)],
)
def test_a_report_tests_the_means_within_groups(cv, metric, key, peer):
    how = {"by": "caret", "gauc": "equal", "metric": metric, "cutoff": "none", "independent": True}
    found = rw.analyze(cv, truth="y", scores=["a", "b"], **how).to_dict()["comparisons"]
    (test,) = (one for one in found if one["metric"] == key)
    wanted = stats.ttest_rel(each(cv, "a", peer), each(cv, "b", peer))
    assert test["p_value"] == pytest.approx(wanted.pvalue)
