"""Tests over repeated cross-validation, whose variance is raised for unstable fits."""

import json

import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score, roc_auc_score

import rocwise as rw
from benchmarks.coverage import folds as study
from benchmarks.coverage.study import run
from rocwise.cli import main

N = 120


def cross_validated(folds, repeats, seed=0):
    """Three discriminants, each fitted in every fold to its own 30 features of noise."""
    rng, y = np.random.default_rng(seed), np.arange(N) % 2 == 0
    features = {name: rng.standard_normal((N, 30)) for name in "abc"}
    runs = []
    for repeat in range(repeats):
        fold, scores = rng.permutation(N) % folds, {name: np.empty(N) for name in features}
        for name, x in features.items():
            for k in range(folds):
                out = fold == k
                scores[name][out] = study.discriminant(x[~out], y[~out])(x[out])
        runs.append(pl.DataFrame({"who": range(N), "run": repeat, "fold": fold, "y": y, **scores}))
    return pl.concat(runs).with_columns(
        split=pl.col("run") * folds + pl.col("fold"), caret=pl.format("Fold{}.Rep{}", "fold", "run")
    )


@pytest.fixture(scope="module")
def cv():
    return cross_validated(5, 6)


def by_hand(frame, first, second=None):
    """Give the mean, Nadeau and Bengio's variance, and ours, from scikit-learn's AUCs."""

    def values(*keys):
        parts = frame.sort(keys).partition_by(keys)
        other = [roc_auc_score(p["y"], p[second]) if second else 0 for p in parts]
        return np.subtract([roc_auc_score(p["y"], p[first]) for p in parts], other)

    folds = values("run", "fold").reshape(-1, 5)
    published = (1 / folds.size + 1 / 4) * folds.var(ddof=1)
    between = min(folds.mean(1).var(ddof=1), values("run").var(ddof=1))
    return folds.mean(), published, max(published, 2 / 3 * published + 5 * between)


def p_value(mean, variance):
    return 2 * stats.t.sf(abs(mean) / variance**0.5, 29)


@pytest.mark.parametrize(
    "how",
    [
        {"fold": "fold", "repeat": "run"},
        {"fold": "caret"},
        {"fold": "split", "cluster": "who"},
        {"fold": ["run", "fold"], "cluster": "who"},
        {"fold": ["fold", "run"], "cluster": "who"},
    ],
)
def test_unstable_fits_widen_the_test_however_the_repeats_are_named(cv, how):
    a, b = (rw.folds("y", score, data=cv, **how) for score in "ab")
    mean, published, raised = by_hand(cv, "a", "b")
    assert raised > 1.2 * published and a.n_repeats == 6
    found = rw.compare(a, b, paired=True)
    assert found.p_value == pytest.approx(p_value(mean, raised))
    assert found.difference.high == pytest.approx(mean + stats.t.ppf(0.975, 29) * raised**0.5)
    assert found.method == "corrected resampled t test, widened for unstable fits"
    plain = rw.compare(a, b, paired=True, ci="wald")
    assert plain.p_value == pytest.approx(p_value(mean, published))
    assert plain.method == "corrected resampled t test"


def test_one_models_interval_and_the_unpaired_test_are_widened_too(cv):
    a, b = (rw.folds("y", score, "fold", repeat="run", data=cv) for score in "ab")
    (_, published, raised), other = by_hand(cv, "a"), by_hand(cv, "b")[2]
    assert raised > published
    assert (a.estimate().se, a.estimate(ci="wald").se) == pytest.approx(
        np.sqrt([raised, published])
    )
    assert "unstable" in a.estimate().method and "unstable" not in a.estimate(ci="wald").method
    assert rw.compare(a, b, paired=False).difference.se == pytest.approx((raised + other) ** 0.5)


def test_the_overall_test_is_no_bolder_than_its_pairs(cv):
    every = [rw.folds("y", score, "fold", repeat="run", data=cv) for score in "abc"]
    three, two = rw.compare_all(every, paired=True), rw.compare_all(every[:2], paired=True)
    assert three.omnibus.p_value >= min(pair.p_adjusted for pair in three.pairs)
    assert two.omnibus.p_value == pytest.approx(p_value(*by_hand(cv, "a", "b")[::2]))


def test_scales_that_differ_between_folds_do_not_widen_the_test(cv):
    fixed = np.random.default_rng(1).normal(cv["y"].to_numpy()[:N, None], size=(N, 2))[cv["who"]]
    shift = np.random.default_rng(2).normal(0, 5, 30)[cv["split"]]
    frame = cv.with_columns(a=fixed[:, 0] + shift, b=fixed[:, 1])
    a, b = (rw.folds("y", score, "fold", repeat="run", data=frame) for score in "ab")
    assert rw.compare(a, b, paired=True).p_value == pytest.approx(
        p_value(*by_hand(frame, "a", "b")[:2])
    )


def test_random_splits_keep_the_published_test(cv):
    splits = cv.filter(fold=0)
    a, b = (rw.folds("y", score, "run", cluster="who", data=splits) for score in "ab")
    assert rw.compare(a, b, paired=True).p_value == rw.compare(a, b, paired=True, ci="wald").p_value


@pytest.mark.parametrize(("repeats", "is_tested"), [(1, False), (2, False), (3, True)])
def test_two_folds_need_three_repeats(repeats, is_tested):
    frame = cross_validated(2, repeats)
    every = [rw.folds("y", score, "fold", repeat="run", data=frame) for score in "abc"]
    tests = rw.compare_all(every, paired=True)
    found = [tests.omnibus.p_value, tests.pairs[0].p_value, every[0].estimate().low]
    assert [each is not None for each in found] == [is_tested] * 3
    assert [c.code for c in tests.pairs[0].cautions] == ([] if is_tested else ["two-folds"])


@pytest.mark.parametrize("standard", [False, True])
def test_the_report_says_which_test_ran(cv, standard, tmp_path, capsys):
    cv.write_csv(path := tmp_path / "cv.csv")
    line = "--truth y --score a --score b --fold caret --replicates 20 --json"
    flags = ["-o", str(tmp_path / "r.html"), *["--methods", "standard"] * standard]
    assert main(["analyze", str(path), *line.split(), *flags]) == 0
    mean, published, raised = by_hand(cv, "a", "b")
    found = json.loads(capsys.readouterr().out)["comparisons"][0]["p_value"]
    assert found == pytest.approx(p_value(mean, published if standard else raised))
    assert ("we raised the variance" in (tmp_path / "r.html").read_text("utf-8")) != standard


@pytest.mark.parametrize("fold", ["split", ["run", "fold"]])
def test_repeats_without_names_are_not_taken_for_one_run(cv, fold):
    a, b = (rw.folds("y", score, fold, data=cv) for score in "ab")
    assert a.mean == pytest.approx(by_hand(cv, "a")[0])
    for ask in (a.estimate, lambda: rw.compare(a, b, paired=True)):
        with pytest.raises(rw.UndefinedError, match="one run or several"):
            ask()


def test_one_run_of_many_folds_is_tested_once_it_is_named():
    frame = cross_validated(12, 1)
    a, b = (rw.folds("y", score, "fold", repeat="run", data=frame) for score in "ab")
    se = np.sqrt((1 / 12 + 1 / 11) * np.var(a.values - b.values, ddof=1))
    assert rw.compare(a, b, paired=True).difference.se == pytest.approx(se)


def test_the_command_compares_and_gates_the_metric_of_the_folds(cv):
    asked = {"data": cv, "truth": "y", "scores": ["a", "b"], "fold": "caret", "replicates": 20}
    found = rw.analyze(**asked, metric="pr_auc", require="a.fold_mean_low>0.99")
    parts = cv.partition_by("split")
    a, b = (np.mean([average_precision_score(p["y"], p[s]) for p in parts]) for s in "ab")
    flat = rw.flat_metrics(found)
    assert (flat["a.fold_mean"], flat["a_vs_b.pr_auc.difference"]) == pytest.approx((a, a - b))
    assert flat["a.fold_mean_low"] < a and found.passed is False


@pytest.mark.parametrize("how", [{"fold": "fold", "repeat": "run"}, {"fold": "caret"}])
def test_an_id_may_return_in_each_repeat_but_not_within_one(cv, how):
    asked = {"truth": "y", "scores": "a", "replicates": 20} | how
    flat = rw.flat_metrics(rw.analyze(cv.rename({"who": "id"}), **asked))
    first = cv.filter(run=0)
    assert flat["a.auc"] == pytest.approx(roc_auc_score(first["y"], first["a"]))
    with pytest.raises(rw.InputError, match="cluster='id'"):
        rw.analyze(cv.with_columns(id=pl.col("who") % 60), **asked)


def test_a_column_of_repeats_must_be_named(cv):
    asked = {"truth": "y", "scores": "a", "fold": "fold", "replicates": 20}
    with pytest.raises(rw.InputError, match="repeat='rep'"):
        rw.analyze(cv.rename({"run": "rep"}), **asked)
    assert rw.analyze(cv.rename({"run": "rep"}), **asked, where="rep=0").results[0].n == N


@pytest.mark.parametrize("name", ["run", "seed", "Iteration", "n_repeat"])
def test_repeats_by_another_name_are_noticed(cv, name):
    asked = {"truth": "y", "scores": "a", "fold": "fold", "replicates": 20}
    with pytest.raises(rw.InputError, match=f"repeat='{name}'"):
        rw.analyze(cv.rename({"run": name})[:-3], **asked)


def test_a_run_of_an_assay_or_a_seed_of_each_fold_is_no_repeat(cv):
    one = cv.filter(run=0).with_columns(run=pl.col("a") > 0, seed=pl.col("fold"))
    assert rw.analyze(one, truth="y", scores="a", fold="fold", replicates=20).results[0].n == N


def test_the_layout_of_tidymodels_is_taken_only_the_right_way(cv):
    tidy = cv.select(
        *("y", "a", pl.col("who").alias(".row")),
        id=pl.format("Repeat{}", "run"),
        id2=pl.format("Fold{}", "fold"),
    )
    asked = {"truth": "y", "scores": "a", "replicates": 20}
    flat = rw.flat_metrics(rw.analyze(tidy, fold="id2", repeat="id", **asked))
    assert flat["a.fold_mean"] == pytest.approx(by_hand(cv, "a")[0])
    with pytest.raises(rw.InputError, match="id holds the repeats"):
        rw.folds("y", "a", "id", data=tidy)
    two_models = pl.concat(tidy.with_columns(config=pl.lit(name)) for name in "AB")
    for data, how, advice in (
        (tidy, {"fold": "id"}, "id holds the repeats"),
        (tidy, {"fold": "id2"}, "repeat='id'"),
        (tidy, {}, r"cluster='\.row'"),
        (two_models, {"fold": "id2", "repeat": "id"}, "where='config=A'"),
    ):
        with pytest.raises(rw.InputError, match=advice):
            rw.analyze(data, **asked, **how)


def test_folds_give_the_limits_of_their_mean_and_each_column_of_their_key(cv):
    found = rw.folds("y", "a", ["run", "fold"], cluster="who", data=cv)
    mean, _, raised = by_hand(cv, "a")
    reach = stats.t.ppf(0.975, 29) * raised**0.5 / (mean * (1 - mean))
    assert rw.flat_metrics(found)["mean_low"] == pytest.approx(expit(logit(mean) - reach))
    for row in found.table().head(7).iter_rows(named=True):
        own = cv.filter(run=row["run"], fold=row["fold"])
        assert row["auc"] == pytest.approx(roc_auc_score(own["y"], own["a"]))


def test_the_default_holds_its_level_on_noise_where_the_published_test_does_not():
    noise = study.CrossValidation("4 × 5, noise", 100, 5, 4, 30, 0)
    methods = [study.Method(m.name, m.trial, True, [noise]) for m in study.METHODS[1:]]
    default, published = (cells[noise] for cells in run(methods, 400).values())
    assert default <= 0.065 < published
