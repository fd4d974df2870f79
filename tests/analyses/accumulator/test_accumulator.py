"""An Accumulator gives the curve of all its rows, however they arrived."""

import pickle

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from tests import oracles
from tests.reference import TRAPS


@pytest.mark.parametrize("seed", range(12))
def test_batching_order_and_merging_change_nothing(seed):
    rng = np.random.default_rng(seed)
    truth, score = rng.random(300) < 0.3, rng.normal(size=300).round(seed % 3)
    weight = rng.exponential(size=300) if seed % 2 else None
    labels, lower = np.where(truth, "yes", "No "), seed % 4 > 1
    workers = [rw.Accumulator(lower=lower) for _ in range(3)]
    for rows in np.split(rng.permutation(300), np.sort(rng.integers(0, 300, 40))):
        workers[rng.integers(3)].update(
            labels[rows], score[rows], None if weight is None else weight[rows]
        )
    total = workers[0].merge(pickle.loads(pickle.dumps(workers[1]))).merge(workers[2])
    curve, whole = total.curve(), rw.roc(truth, score, weight=weight, lower=lower)
    signed = -score if lower else score
    assert curve.auc().value == pytest.approx(oracles.pair_auc(truth, signed, weight), rel=1e-12)
    assert curve.auc().se == pytest.approx(whole.auc().se, rel=1e-12)
    assert curve.cutoff().threshold == whole.cutoff().threshold
    assert (curve.n, curve.positive, curve.negative) == (300, "yes", "No")


@pytest.mark.parametrize(
    ("trap", "key"), [("logits-in-chunks", "chunk"), ("partition-average", "partition")]
)
def test_traps(trap, key):
    given, total = {k: np.array(v) for k, v in TRAPS[trap]["input"].items()}, rw.Accumulator()
    for batch in np.unique(given[key]):
        total.update(given["truth"][given[key] == batch], given["score"][given[key] == batch])
    assert total.curve().auc().value == TRAPS[trap]["expect"]["auc"]
    assert set(total.curve().points()["observed"][1:]) == set(given["score"])


def test_memory_follows_the_distinct_scores():
    rng, total = np.random.default_rng(0), rw.Accumulator()
    for _ in range(300):
        total.update(rng.random(2000) < 0.5, rng.integers(0, 1000, 2000))
    assert len(pickle.dumps(total)) < 24 * 20_000


def test_a_curve_is_not_changed_by_later_batches_or_by_editing_the_input():
    score = np.array([1.0, 2.0])
    total = rw.Accumulator().update([0, 1], score)
    score[:] = 2, 1
    curve = total.curve()
    total.update([1, 0], [0, 9])
    assert (curve.auc().value, total.curve().auc().value) == (1, 0.25)


def test_unweighted_batches_weigh_one_and_types_widen():
    total = rw.Accumulator().update([0, 1], np.array([1, 3])).update([0, 1], [2.5, 2.0], [3, 1])
    assert total.curve().auc().value == pytest.approx(5 / 8)


def test_a_tensor_that_tracks_gradients_is_detached():
    score = pytest.importorskip("torch").tensor([[0.2], [0.9]], requires_grad=True)
    assert rw.Accumulator().update([0, 1], score).curve().auc().value == 1


@pytest.mark.parametrize(
    ("batch", "says"),
    [
        (([2], [0.5]), "Name the one"),
        (([1], [np.nan]), "missing"),
        (([1, 0], [0.5]), "differ in length"),
        (([1], np.array([2**60 + 1])), "beyond 2\\^53"),
    ],
)
def test_a_refused_batch_adds_nothing(batch, says):
    total = rw.Accumulator().update([0, 1], [0.1, 0.2])
    with pytest.raises(rw.InputError, match=says):
        total.update(*batch)
    assert (total.curve().n, total.curve().auc().value) == (2, 1)


def test_no_rows_one_class_and_unlike_accumulators_are_refused():
    with pytest.raises(rw.InputError, match="empty"):
        rw.Accumulator().curve()
    with pytest.raises(rw.UndefinedError, match="no positive rows"):
        rw.Accumulator().update([0, 0], [1, 2]).curve()
    with pytest.raises(rw.InputError, match="lower="):
        rw.Accumulator().merge(rw.Accumulator(lower=True))


def test_ratings_keep_their_text_and_must_agree_between_batches():
    levels = ["low", "mid", "high"]
    truth, rated = [0, 1, 1], pl.Series(levels, dtype=pl.Enum(levels))
    total = rw.Accumulator().merge(rw.Accumulator().update(truth, rated)).merge(rw.Accumulator())
    for other in ([0, 1, 2], pl.Series(levels, dtype=pl.Enum(levels[::-1]))):
        with pytest.raises(rw.InputError, match="same ordered categories"):
            total.update(truth, other)
    curve = total.update(truth, rated).curve()
    assert (curve.cutoff().threshold, curve.n) == ("mid", 6)


def test_a_missing_value_names_no_option_that_is_not_there():
    with pytest.raises(rw.InputError, match=r"1 in weight\. Remove"):
        rw.Accumulator().update([0, 1], [1, 2], weight=[1, None])
    with pytest.raises(rw.InputError, match=r"1 in score\. Remove"):
        rw.roc_from_counts([1, None], [1, 2], [2, 1])
