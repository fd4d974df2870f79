"""Averages over classes: peers' values, brute force, and influences by finite differences."""

import json
import pickle
from itertools import permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import softmax

import rocwise as rw
from tests import oracles, reference

AVERAGES = ("macro", "weighted", "micro", "ovo", "ovo-weighted")
REFERENCE_NAMES = ("one_vs_rest_macro", "one_vs_rest_weighted", "one_vs_rest_micro")
REFERENCE_NAMES += ("one_vs_one_macro", "one_vs_one_weighted")
THREE = pl.read_csv(reference.SAMPLES / "three_classes.csv")


def simulate(seed, n=40, k=3):
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.append(np.arange(k).repeat(2), rng.binomial(k - 1, 0.3, n - 2 * k)))
    return truth, (rng.normal(size=(n, k)) + np.eye(k)[truth]).round(), rng


def brute(truth, scores, average, weight=None, area=oracles.pair_auc):
    weight = np.ones(len(truth)) if weight is None else weight
    k = scores.shape[1]
    member = truth if truth.ndim == 2 else truth[:, None] == np.arange(k)
    sizes = weight @ member
    if average == "micro":
        return area(member.ravel(), scores.ravel(), weight.repeat(k))
    if not average.startswith("ovo"):
        areas = [area(member[:, i], scores[:, i], weight) for i in range(k)]
        return np.average(areas, weights=sizes if average == "weighted" else None)
    pairs = {(i, j): member[:, i] | member[:, j] for i, j in permutations(range(k), 2)}
    areas = [area(member[r, i], scores[r, i], weight[r]) for (i, _), r in pairs.items()]
    shares = [sizes[i] + sizes[j] for i, j in pairs]
    return np.average(areas, weights=None if average == "ovo" else shares)


def pair_keys(model):
    return {f"{a}|{b}": auc.value for (a, b), auc in model.pairs().items()}


@reference.cases("multiclass", "multiclass_auc")
def test_reference_areas(case):
    given = case["given"]
    model = rw.multiclass(
        given["truth"],
        given["probabilities"],
        data=reference.rows(case),
        weight=given.get("weight"),
    )
    reference.check(
        case,
        per_class={label: curve.auc().value for label, curve in model.curves.items()},
        pairs=pair_keys(model),
        **{name: model.auc(a).value for name, a in zip(REFERENCE_NAMES, AVERAGES, strict=True)},
    )


@reference.cases("multiclass", "ordinal_marker_auc", where=lambda case: "auto" not in case["id"])
def test_reference_ordered_marker(case):
    given = case["given"]
    model = rw.multiclass(
        given["truth"],
        given["score"],
        data=reference.rows(case),
        classes=given["classes"],
        lower=given["direction"] == "lower",
    )
    reference.check(case, auc=model.auc().value, pairs=pair_keys(model))


@pytest.mark.parametrize("name", ["column-order", "rows-not-summing-to-one"])
def test_traps(name):
    given, expect = (reference.TRAPS[name][key] for key in ("input", "expect"))
    model = rw.multiclass(given["truth"], given["score"], classes=given["classes"])
    areas = {label: curve.auc().value for label, curve in model.curves.items()}
    assert areas == pytest.approx(expect["auc_per_class"], abs=1e-12)
    assert model.auc().value == pytest.approx(expect["auc_ovr_macro"], abs=1e-12)
    assert model.auc("ovo").value == pytest.approx(expect["auc_hand_till"], abs=1e-12)
    with pytest.raises(rw.InputError, match="classes="):
        rw.multiclass(given["truth"], given["score"])


@pytest.mark.parametrize(
    ("name", "macro", "micro"),
    [("lr", 0.791203, 0.890281), ("tree", 0.662920, 0.843087), ("rf", 0.754928, 0.872564)],
)
def test_sample_answers(name, macro, micro):
    model = rw.multiclass("group", f"{name}_*", data=THREE.filter(group1="test"))
    assert (model.name, model.n) == (name, 140)
    assert (round(model.auc(), 6), round(model.auc("micro"), 6)) == (macro, micro)
    assert [why.code for why in model.auc().cautions] == ["small-class"]


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_averages_and_their_curves_match_brute_force(seed, compiled):
    truth, scores, rng = simulate(seed, k=2 + seed)
    weight = rng.uniform(0.2, 3, len(truth)) if seed % 2 else None
    lower = seed > 1
    with oracles.kernels(compiled):
        model = rw.multiclass(truth, -scores if lower else scores, weight=weight, lower=lower)
        for average in AVERAGES:
            want, curve = brute(truth, scores, average, weight), model.mean_curve(average)
            assert model.auc(average).value == pytest.approx(want, abs=1e-13)
            assert np.trapezoid(curve.sensitivity, curve.fpr) == pytest.approx(want, abs=1e-13)
        for average in AVERAGES[:3]:
            want = brute(truth, scores, average, weight, oracles.mean_precision)
            assert model.pr_auc(average).value == pytest.approx(want, abs=1e-13)


@pytest.mark.parametrize(
    ("metric", "average"), [*(("auc", a) for a in AVERAGES), *(("pr_auc", a) for a in AVERAGES[:3])]
)
def test_standard_error_is_that_of_the_derivatives_by_each_subject(metric, average):
    truth, scores, rng = simulate(5, n=24)
    weight, area = (
        rng.uniform(0.5, 2, 24),
        oracles.pair_auc if metric == "auc" else oracles.mean_precision,
    )
    at = brute(truth, scores, average, weight, area)
    slopes = [brute(truth, scores, average, weight + 1e-6 * e, area) - at for e in np.eye(24)]
    copies = 10**6  # so many that the small-sample factors vanish
    model = rw.multiclass(truth, scores, weight=weight, count=np.full(24, copies))
    want = np.linalg.norm(weight * slopes) / 1e-6 / copies**0.5
    assert getattr(model, metric)(average).se == pytest.approx(want, rel=1e-4)


def test_two_mirrored_columns_give_delong():
    truth, scores, _ = simulate(6, k=2)
    curve, model = rw.roc(truth, scores[:, 1]), rw.multiclass(truth, scores[:, [1, 1]] * [-1, 1])
    marker = rw.multiclass(truth, scores[:, 1])
    for estimate in (model.auc(), model.auc("ovo"), marker.auc(), marker.pairs()[0, 1]):
        assert (estimate.low, estimate.high) == pytest.approx((curve.auc().low, curve.auc().high))


@pytest.mark.parametrize("average", AVERAGES)
def test_counts_repeat_rows_and_clusters_undo_the_repeats(average):
    truth, scores, rng = simulate(7)
    count = rng.integers(1, 4, len(truth))
    counted = rw.multiclass(truth, scores, count=count).auc(average)
    repeated = rw.multiclass(truth.repeat(count), scores.repeat(count, axis=0)).auc(average)
    assert counted.to_dict() == pytest.approx(repeated.to_dict())
    twice = rw.multiclass(truth.repeat(2), scores.repeat(2, axis=0), cluster=np.arange(80) // 2)
    assert twice.auc(average).se == pytest.approx(rw.multiclass(truth, scores).auc(average).se)


def test_no_skill_is_the_micro_auc_of_the_class_shares():
    truth, scores, _ = simulate(8)
    constant = np.tile(np.bincount(truth), (len(truth), 1))
    assert rw.multiclass(truth, scores).no_skill == pytest.approx(brute(truth, constant, "micro"))


def test_multilabel_columns_are_matched_by_name():
    rng = np.random.default_rng(9)
    truth = rng.random((50, 3)) < [0.2, 0.5, 0.7]
    scores = rng.normal(truth).round(1)
    data = {f"has_{name}": truth[:, i] for i, name in enumerate(["cat", "dog", "cow"])}
    data |= {"p_dog": scores[:, 1], "p_cow": scores[:, 2], "p_cat": scores[:, 0]}
    for model in (rw.multiclass(truth, scores), rw.multiclass("has_*", "p_*", data=data)):
        assert model.averages == AVERAGES[:3]
        for average in model.averages:
            assert model.auc(average).value == pytest.approx(brute(truth, scores, average))
    assert model.classes == ("cat", "dog", "cow")


def test_every_way_of_giving_the_columns_agrees():
    names = ["lr_critical", "lr_mild", "lr_moderate"]
    frame, classes = THREE.select(names), [name[3:] for name in names]
    models = [
        rw.multiclass("group", "lr_*", data=reference.SAMPLES / "three_classes.csv"),
        rw.multiclass("group", names, data=THREE.lazy()),
        rw.multiclass("group", dict(zip(classes, names, strict=True)), data=THREE.to_pandas()),
        rw.multiclass(THREE["group"], frame, classes=["Mild", "moderate", "critical"]),
        rw.multiclass(THREE["group"], frame.to_arrow()),
        rw.multiclass(THREE["group"], frame.get_columns()),
        rw.multiclass(THREE["group"], pd.DataFrame(frame.to_numpy()), classes=np.array(classes)),
    ]
    want = np.mean([oracles.pair_auc(THREE["group"] == c, THREE[f"lr_{c}"]) for c in classes])
    assert [model.auc().value for model in models] == pytest.approx([want] * len(models))
    assert isinstance(models[2].table(), pd.DataFrame)


def test_an_ordered_categorical_gives_the_order_of_a_marker():
    order = ["mild", "moderate", "critical"]
    truth = pd.Series(pd.Categorical(THREE["group"].to_list(), order, ordered=True))
    model = rw.multiclass(truth, THREE["lr_mild"].to_numpy(), lower=True)
    assert model.classes == tuple(order)
    assert model.pair("critical", "mild").auc().value == pytest.approx(model.table()["auc"][1])


def test_paired_test_uses_common_rows_whatever_the_order_of_the_columns():
    truth, scores, rng = simulate(10, n=60)
    other = scores + rng.normal(size=scores.shape)
    gapped = other.copy()
    gapped[:5, 0] = np.nan
    shuffled = rw.multiclass(truth, gapped[:, [2, 0, 1]], classes=[2, 0, 1], missing="drop")
    for average in AVERAGES:
        got = rw.compare(rw.multiclass(truth, scores), shuffled, paired=True, average=average)
        cut = (rw.multiclass(truth[5:], s[5:]) for s in (scores, other))
        assert got.n == 55
        assert got.p_value == pytest.approx(rw.compare(*cut, paired=True, average=average).p_value)
    with pytest.raises(rw.InputError, match="same subjects"):
        rw.compare(shuffled, rw.multiclass(truth[::-1], scores), paired=True)
    with pytest.raises(rw.InputError, match="both be models"):
        rw.compare(shuffled, rw.multiclass(truth, scores[:, 2]), paired=True)


def test_macro_values_and_curves_need_no_rows():
    truth, scores, _ = simulate(11)
    model = rw.multiclass(truth, scores)
    curves = {label: oracles.in_blocks(curve, 2) for label, curve in model.curves.items()}
    large = rw.Multiclass(model.reading, curves)
    for average in large.averages:
        assert large.auc(average).value == pytest.approx(brute(truth, scores, average))
        curve = large.mean_curve(average)
        assert np.trapezoid(curve.sensitivity, curve.fpr) == pytest.approx(large.auc(average).value)
    with pytest.raises(rw.UnsupportedError, match="in memory"):
        large.auc("micro")


def test_a_thinned_curve_keeps_to_the_exact_one():
    rng = np.random.default_rng(12)
    truth = rng.integers(3, size=3000)
    model = rw.multiclass(truth, softmax(rng.normal(np.eye(3)[truth]), axis=1))
    exact, thin = model.mean_curve(), model.mean_curve(most=100)
    assert len(thin.fpr) <= 100 < len(exact.fpr)
    inner = ~np.isin(thin.fpr, exact.fpr)
    on_curve = np.interp(thin.fpr[inner], exact.fpr, exact.sensitivity)
    assert thin.sensitivity[inner] == pytest.approx(on_curve)


def test_degenerate_samples_get_no_false_certainty():
    perfect = rw.multiclass([0, 1, 2] * 3, np.tile(np.eye(3), (3, 1)))
    for average in AVERAGES:
        assert perfect.auc(average).value == 1
        assert perfect.auc(average).low < 0.9
    alone = rw.multiclass([0, 0, 1, 1, 2], [1, 3, 2, 4, 5])
    assert alone.auc().low is None
    assert alone.pairs()[0, 1].low is not None


def test_a_result_pickles_prints_and_ignores_later_edits():
    truth, scores, _ = simulate(13)
    want, given = brute(truth, scores, "ovo"), (truth.astype(np.int8), np.asfortranarray(scores))
    model = rw.multiclass(*given)
    for array in given:
        array[:] = 0
    assert model.auc("ovo").value == pytest.approx(want)
    assert "no skill" in repr(model)
    assert pickle.loads(pickle.dumps(model)).to_dict() == json.loads(json.dumps(model.to_dict()))


@pytest.mark.parametrize(
    ("truth", "scores", "options", "message"),
    [
        ([1, 2, 3], np.eye(3), {}, "have no names"),
        ([0, 1, 1], np.eye(3), {}, "no rows of class 2"),
        ([0, 1, 2], np.eye(3), {"classes": [0, 1]}, "3 score columns for 2 classes"),
        (["a", "b", "x"], np.eye(3), {"classes": ["a", "b", "c"]}, r"'x' \(n = 1\)"),
        (["a", "b", "c"], np.eye(3), {"classes": ["a", "A", "c"]}, "twice"),
        (["a", "b", "c"], [1, 2, 3], {}, "needs their order"),
        ([0, 1, 2], np.diag([1, np.nan, 1]), {}, "missing='drop'"),
        ([0, 1], np.eye(3), {}, "differ in length"),
        ([], [], {}, "empty"),
        ([0, 1], np.eye(2), {"classes": []}, "two or more"),
        (["a", "b"], {"p_b": [1, 2], "p_x": [2, 1]}, {"classes": ["a", "b"]}, "named after 'b'"),
        (np.arange(200) / 7, np.arange(200), {}, "a measurement"),
        ("group", "*_m*", {"data": THREE}, "not named after"),
        ("group", "*_*", {"data": THREE}, "more than one model"),
    ],
)
def test_bad_input_is_refused_with_the_cause(truth, scores, options, message):
    with pytest.raises(rw.InputError, match=message):
        rw.multiclass(truth, scores, **options)


def test_the_curves_of_a_rated_marker_have_its_text():
    levels = ["low", "mid", "high"]
    marker = rw.multiclass([0, 1, 2], pl.Series(levels, dtype=pl.Enum(levels)))
    assert marker.pair(2, 1).cutoff().threshold == "high"


def test_columns_of_mixed_types_are_never_rounded():
    with pytest.raises(rw.InputError, match="no type holds"):
        rw.multiclass([0, 1], {0: np.array([2**62 + 1, 2**62]), 1: [0.1, 0.9]})


def test_the_mean_curve_has_the_same_points_on_both_paths():
    truth, scores, rng = simulate(5, 200)
    scores += rng.normal(size=scores.shape)
    small = rw.multiclass(truth, scores).points()
    with oracles.kernels():
        assert rw.multiclass(truth, scores).points().equals(small)
