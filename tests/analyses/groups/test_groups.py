"""Groups and folds."""

import json
import pickle

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from tests import oracles, reference


def simulate(seed, n=300, groups=40):
    rng = np.random.default_rng(seed)
    truth = rng.random(n) < 0.3
    return truth, rng.normal(truth).round(1), rng.integers(groups, size=n) * 2 - 7, rng


def brute(truth, score, group, weight=None):
    weight = np.ones(len(truth)) if weight is None else weight
    members = (group == label for label in np.unique(group))
    return np.array(
        [
            oracles.pair_auc(truth[r], score[r], weight[r]) if np.ptp(truth[r] * 1) else np.nan
            for r in members
        ]
    )


def reference_folds(case):
    given = case["given"]
    options = {"positive": given["positive"], "lower": given["direction"] == "lower"}
    return rw.folds(
        given["truth"], given["score"], given["fold"], data=reference.rows(case), **options
    )


def check_areas(case, result):
    per_fold = dict(zip(map(str, result.labels), result.values, strict=True))
    reference.check(case, per_fold=per_fold, mean=result.mean, sd=result.sd)


@reference.cases("folds", "fold_auc")
def test_reference_fold_areas(case):
    check_areas(case, reference_folds(case))


@reference.cases("folds", "fold_multiclass_auc")
def test_reference_multiclass_folds(case):
    columns = (case["given"][name] for name in ("truth", "probabilities", "fold"))
    check_areas(case, rw.folds(*columns, data=reference.rows(case), average="ovo"))


@reference.cases("folds", where=lambda case: case["id"].endswith(".on_curve"))
def test_reference_mean_curves(case):
    given = case["given"]
    at = given.get("thresholds") or given["false_positive_rate"]
    mean = reference_folds(case).mean_curve(given["quantity"].removesuffix("_average"), at=at)
    reference.check(
        case, false_positive_rate=mean.fpr, false_positive_rate_sd=mean.fpr_sd, **mean.columns()
    )


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("n", "groups", "dtype"), [(300, 40, float), (300, 200, np.float32), (4000, 2, int)]
)
@pytest.mark.parametrize("amount", [None, "weight", "count"])
def test_each_group_has_its_own_auc(n, groups, dtype, amount, compiled):
    truth, score, group, rng = simulate(0, n, groups)
    score, mass = score.astype(dtype), rng.integers(1, 5, n) if amount else None
    options = {amount: mass} if amount else {}
    want = brute(truth, score, group, mass)
    with oracles.kernels(compiled):
        for sign in (1, -1):
            result = rw.groups(truth, sign * score, group, lower=sign < 0, **options)
            np.testing.assert_allclose(result.values, want, atol=1e-13)
    assert result.labels == tuple(np.unique(group))
    assert (result.n_groups, result.n_defined) == (len(want), np.isfinite(want).sum())
    assert [part.auc().value for part in result.parts.values()] == pytest.approx(want[want >= 0])


def test_gauc_weights_the_defined_groups_and_says_how_many_were_not():
    truth, score, group, _ = simulate(1)
    areas, codes = brute(truth, score, group), np.unique(group, return_inverse=True)[1]
    positives, sizes, defined = np.bincount(codes, truth), np.bincount(codes), areas >= 0
    result = pickle.loads(pickle.dumps(rw.groups(truth, score, group.astype(str))))
    weights = {"size": sizes, "positives": positives, "pairs": positives * (sizes - positives)}
    for average, weight in weights.items():
        want = np.average(areas[defined], weights=weight[defined])
        assert result.auc(average).value == pytest.approx(want)
    equal = result.auc("equal")
    assert equal.se == pytest.approx(areas[defined].std(ddof=1) / defined.sum() ** 0.5)
    assert f"{(~defined).sum()} of the 40 groups" in str(equal.cautions[0])
    empty = result.table().filter(result.table()["auc"].is_null())
    assert empty["reason"].to_list() == ["no positive rows"] * (~defined).sum()
    json.dumps(result.to_dict(), allow_nan=False)


def test_clusters_that_span_groups_leave_no_interval():
    truth, score, group, rng = simulate(2)
    assert rw.groups(truth, score, group, cluster=group).auc().low is not None
    assert rw.groups(truth, score, group, cluster=rng.permutation(group)).auc().low is None


def test_a_missing_group_is_refused_or_dropped_like_any_missing_value():
    truth, score, group, _ = simulate(3, groups=3)
    gapped, holed = np.where(np.arange(300) < 10, np.nan, group), score.copy()
    holed[5:15] = np.nan
    with pytest.raises(rw.InputError, match="10 missing in by"):
        rw.groups(truth, score, gapped)
    result = rw.groups(truth, holed, gapped, missing="drop")
    assert (result.n, result.pooled.n_dropped) == (285, 15)
    assert result.values == pytest.approx(brute(truth[15:], score[15:], group[15:]))


def test_a_fold_without_a_class_is_left_out_of_the_mean():
    truth, score = [0, 1, 0, 1, 1, 0, 0], [1, 2, 4, 3, 5, 6, 7]
    result = rw.folds(truth, score, [1, 1, 2, 2, 2, 3, 3])
    assert (result.mean, list(result.parts)) == (0.75, [1, 2])
    assert result.to_dict()["folds"][2] == {"fold": 3, "n": 2, "positives": 0} | dict.fromkeys(
        ["auc", "low", "high"]
    )
    assert "lack a class" in repr(result)
    with pytest.raises(rw.UndefinedError, match="Only 0 of the 7 groups"):
        rw.folds(truth, score, range(7))


@pytest.mark.parametrize("lower", [False, True])
def test_threshold_average_of_many_classes(lower):
    rng = np.random.default_rng(4)
    truth, fold = rng.integers(3, size=200), np.arange(200) % 4
    scores = rng.normal(np.eye(3)[truth]).round(1).astype(np.float32)
    result = rw.folds(truth, scores, fold, lower=lower)
    called = scores <= np.float32(0.7) if lower else scores >= np.float32(0.7)
    rates = [
        np.mean([called[(fold == f) & (truth == c), c].mean() for c in range(3)]) for f in range(4)
    ]
    assert result.mean_curve("threshold", at=0.7).sensitivity == pytest.approx([np.mean(rates)])
    whole = result.mean_curve("threshold")
    assert whole.fpr[[0, -1]] == pytest.approx([0, 1])


def test_default_thresholds_take_counts_as_repeated_rows():
    truth, _, _, rng = simulate(1)
    columns, count = (truth, rng.normal(truth), np.arange(300) % 3), rng.integers(5, size=300)
    counted = rw.folds(*columns, count=count).points("threshold")
    assert counted.equals(rw.folds(*(c.repeat(count) for c in columns)).points("threshold"))


def test_thresholds_of_ratings_are_their_text():
    levels = ["low", "mid", "high"]
    rated = pl.Series(levels * 2, dtype=pl.Enum(levels))
    result = rw.folds([0, 1, 1, 0, 0, 1], rated, [1, 1, 1, 2, 2, 2])
    assert result.points("threshold")["threshold"].to_list() == ["inf", *levels[::-1]]
    at_mid = result.points("threshold", at="mid")
    assert at_mid.select("threshold", "fpr", "sensitivity").rows() == [("mid", 0.25, 1)]


def test_an_average_over_classes_needs_classes():
    with pytest.raises(rw.InputError, match="needs a score per class"):
        rw.groups([0, 1], [1, 2], [1, 1], average="equal")
