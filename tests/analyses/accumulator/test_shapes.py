"""Classes, labels, images and clusters give what one call on all rows gives, also from disk."""

import errno
import io
import os
import pickle
import tempfile
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import rocwise as rw

MEMORIES = pytest.mark.parametrize("memory", [None, "20KB"])


def assert_same(found, wanted):
    assert found.n == wanted.n
    for name in ("auc", "pr_auc"):
        a, b = getattr(found, name)(), getattr(wanted, name)()
        assert (a.value, a.se, a.low, a.high) == pytest.approx((b.value, b.se, b.low, b.high), 1e-9)


def filled(batches, **options):
    """Deal the batches to two Accumulators, of which one is pickled on the way."""
    first, second = rw.Accumulator(**options), rw.Accumulator(**options)
    for i, batch in enumerate(batches):
        (second if i % 3 else first).update(**batch)
    total = first.merge(pickle.loads(pickle.dumps(second)))
    assert bool(total._contents.store.on_disk) == (options.get("memory") is not None)
    return total


def in_batches(size, **columns):
    given = {name: column for name, column in columns.items() if column is not None}
    for at in range(0, len(given["truth"]), size):
        yield {name: column[at : at + size] for name, column in given.items()}


@MEMORIES
@pytest.mark.parametrize("seed", range(4))
def test_one_score(seed, memory):
    rng = np.random.default_rng(seed)
    truth = rng.random(3000) < 0.3
    score = rng.normal(truth).round(3).astype("f4" if seed else "f8")
    weight, lower = rng.integers(0, 4, 3000) / 3 if seed % 2 else None, seed > 1
    batches = in_batches(170, truth=truth * 1, score=score, weight=weight)
    curve = filled(batches, memory=memory, lower=lower).curve()
    whole = rw.roc(truth, score, weight=weight, lower=lower)
    signed = -score if lower else score
    assert curve.auc().value == pytest.approx(roc_auc_score(truth, signed, sample_weight=weight))
    assert_same(curve, whole)
    assert curve.cutoff(fpr=0.1003).threshold == whole.cutoff(fpr=0.1003).threshold


@MEMORIES
@pytest.mark.parametrize("weighted", [False, True])
def test_the_pixels_of_an_image_are_a_cluster(weighted, memory):
    rng = np.random.default_rng(1)
    truth = (rng.random((30, 8, 9)) < 0.3).astype(np.uint8)
    score = rng.normal(truth * rng.normal(1.5, 1, (30, 1, 1))).round(2)
    mask, weight = rng.random(truth.shape) < 0.9, rng.exponential(size=30) if weighted else None
    truth[rng.random(truth.shape) < 0.1], truth[4] = 255, 255
    kept = mask & (truth != 255)
    score[~kept] = np.nan
    batches = in_batches(4, truth=truth, score=score[:, None], mask=mask, weight=weight)
    curve, image = filled(batches, ignore_index=255, memory=memory).curve(), kept.nonzero()[0]
    rows = {
        "truth": truth[kept],
        "score": score[kept],
        "weight": weight[image] if weighted else None,
    }
    whole = rw.roc(**rows, cluster=image)
    assert_same(curve, whole)
    assert curve.auc().se > 2 * rw.roc(**rows).auc().se
    found, wanted = (each.cutoff(threshold=1).sensitivity for each in (curve, whole))
    assert (found.low, found.high) == pytest.approx((wanted.low, wanted.high))


@MEMORIES
def test_a_named_cluster_spans_batches_and_workers(memory):
    rng = np.random.default_rng(2)
    patient, truth = rng.choice(list("abcdefghABCD"), 60), rng.random((60, 20)) < 0.4
    score = rng.normal(truth)
    batches = [
        {"truth": t, "score": s, "cluster": p}
        for t, s, p in zip(truth, score, patient, strict=True)
    ]
    whole = rw.roc(truth.ravel(), score.ravel(), cluster=patient.repeat(20))
    assert_same(filled(batches, memory=memory).curve(), whole)
    batches = in_batches(7, truth=truth, score=score, cluster=patient)
    assert_same(filled(batches, memory=memory).curve(), whole)


@MEMORIES
@pytest.mark.parametrize("inner", [(), (3, 2)])
def test_classes(inner, memory):
    rng = np.random.default_rng(3)
    truth, weight = rng.choice([0, 1, 3, -100], (400, *inner)), rng.exponential(size=400)
    last = rng.normal(truth[..., None] == np.arange(4))
    batches = in_batches(64, truth=truth, score=np.moveaxis(last, -1, 1), weight=weight)
    model = filled(batches, classes=4, ignore_index=-100, absent="skip", memory=memory).result()
    kept = truth >= 0
    item = kept.nonzero()[0]
    design = {"weight": weight[item], "cluster": item if inner else None}
    whole = rw.multiclass(truth[kept], last[kept], absent="skip", **design)
    assert_same(model, whole)
    assert model.skipped == (2,)
    for average in model.averages:
        assert model.auc(average).se == pytest.approx(whole.auc(average).se)


@MEMORIES
@pytest.mark.parametrize("inner", [(), (5,)])
@pytest.mark.parametrize("gaps", [0, 0.4])
def test_labels(gaps, inner, memory):
    rng = np.random.default_rng(4)
    truth = (rng.random((400, 3, *inner)) < 0.3).astype(float)
    score, mask = rng.normal(truth), rng.random(truth.shape) >= gaps
    truth[rng.random(truth.shape) < gaps] = np.nan
    batches = in_batches(64, truth=truth, score=score, mask=mask)
    model = filled(batches, labels=list("xyz"), ignore_index=np.nan, memory=memory).result()
    flat = [np.moveaxis(a, 1, -1).reshape(-1, 3) for a in (np.where(mask, truth, np.nan), score)]
    cluster = np.arange(400).repeat(5) if inner else None
    assert_same(model, rw.multilabel(*flat, labels=list("xyz"), missing="drop", cluster=cluster))


def test_named_columns_are_matched_by_name():
    scores = pd.DataFrame({"p_dog": [1, 9, 8], "p_cat": [9, 1, 2]})
    total = rw.Accumulator(classes=["cat", "dog"]).update(["cat", "dog", "dog"], scores)
    assert total.result().auc().value == 1


@pytest.mark.parametrize("memory", [None, "4MB"])
def test_repeated_scores_are_tallied_early_and_distinct_ones_are_not(memory):
    rng = np.random.default_rng(5)
    truth = rng.random(330_000) < 0.3
    score = rng.normal(truth)
    score[:200_000] = score[:200_000].round(1)
    total = rw.Accumulator(memory=memory)
    for batch in in_batches(3000, truth=truth, score=score):
        total.update(**batch)
    assert total._contents.parts
    assert len(total._contents.store)
    assert_same(total.curve(), rw.roc(truth, score))


def test_a_bootstrap_does_not_depend_on_how_the_rows_were_held():
    rng = np.random.default_rng(6)
    truth = rng.random(900) < 0.3
    score = rng.normal(truth).round(1)
    a, b = rw.Accumulator().update(truth, score), rw.Accumulator().update(truth[::-1], score[::-1])
    b = pickle.loads(pickle.dumps(b))
    assert (len(a._contents.parts), len(b._contents.parts)) == (0, 1)
    assert len({total.curve().auc(ci="bootstrap", replicates=200).low for total in (a, b)}) == 1


@pytest.mark.parametrize("shape", [(10_000,), (4, 50, 50)])
def test_the_memory_bound_holds_through_the_interval(shape):
    def run(batches):
        rng, total = np.random.default_rng(7), rw.Accumulator(memory="4MB")
        for _ in range(batches):
            truth = rng.random(shape) < 0.3
            total.update(truth, rng.normal(truth))
        return total.curve().auc()

    assert run(12).low  # which imports all that is needed
    tracemalloc.start()
    auc = run(100)  # the scores alone take 8 MB
    assert auc.low < 0.7602 < auc.high
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4e6


def test_a_full_disk_is_named_and_loses_no_earlier_row(monkeypatch):
    def full(**options):
        raise OSError(errno.ENOSPC, "No space left on device")

    total = rw.Accumulator(memory="1KB").update([0, 1], [0.1, 0.2])
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "TemporaryFile", full)
        with pytest.raises(rw.RocwiseError, match="TMPDIR"):
            total.update([0, 1] * 50, [1.0, 0.0] * 50)
    assert (total.n, total.curve().auc().value) == (2, 1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_never_writes_over_its_parents_rows():
    total = rw.Accumulator(memory="1KB").update([0, 1] * 50, [0.0, 1.0] * 50)
    waiting, signal = os.pipe()
    if not (worker := os.fork()):
        try:
            os.read(waiting, 1)
            total.update([0, 1] * 50, [1.0, 0.0] * 50)
        finally:
            os._exit(0)
    total.update([0, 1] * 50, [0.0, 1.0] * 50)
    os.write(signal, b"!")
    os.waitpid(worker, 0)
    os.close(waiting)
    os.close(signal)
    assert (total.n, total.curve().auc().value) == (200, 1)


def test_reset_leaves_earlier_results():
    total = rw.Accumulator(lower=True).update([0, 1], [2.0, 1.0])
    curve = total.curve()
    assert total.reset().n == 0
    assert total.update([0, 1], [1.0, 2.0]).curve().auc().value == 0
    assert curve.auc().value == 1


@pytest.mark.parametrize("rows", [0, 40])
def test_torch_loads_the_state_by_default(rows, tmp_path):
    torch, rng = pytest.importorskip("torch"), np.random.default_rng(8)
    total = rw.Accumulator(classes=np.array(["a", "b"]), ignore_index="?")
    truth, scores = rng.choice(["a", "b", "?"], rows), rng.random((rows, 2))
    total.update(truth, scores, cluster=np.arange(rows) // 4)
    torch.save({"metric": total.state_dict()}, file := io.BytesIO())
    state = torch.load(io.BytesIO(file.getvalue()))["metric"]
    loaded = rw.Accumulator(classes=["a", "b"], ignore_index="?").load_state_dict(state)
    total.save(tmp_path / "total.json")
    assert loaded.n == (truth != "?").sum()
    if rows:
        assert_same(loaded.result(), total.result())
        assert_same(rw.load(tmp_path / "total.json").result(), total.result())
    with pytest.raises(rw.InputError, match="another classes="):
        rw.Accumulator().load_state_dict(state)


ONES = np.ones((2, 3))


@pytest.mark.parametrize(
    ("options", "batch", "says"),
    [
        ({}, {"truth": [0, 1], "score": ONES}, "classes="),
        ({}, {"truth": ONES, "score": ONES.T}, "must match"),
        ({}, {"truth": [[0, 1], [1]], "score": ONES}, "differ in length"),
        ({}, {"truth": ONES, "score": ONES, "mask": [1, 1, 0]}, "mask= has the shape"),
        ({}, {"truth": ONES, "score": ONES, "mask": ONES / 2}, "true or 1"),
        ({}, {"truth": ONES, "score": ONES, "weight": [1, -1]}, "not negative"),
        ({}, {"truth": ONES, "score": ONES, "cluster": ["a", None]}, "in cluster"),
        ({}, {"truth": ONES, "score": ONES * np.nan}, "in score"),
        ({"classes": 3}, {"truth": [0, 3], "score": ONES}, "not among the classes"),
        ({"classes": 4}, {"truth": [0, 3], "score": ONES}, r"\(batch, 4, ...\)"),
        ({"classes": 3}, {"truth": [0, 1], "score": [1, 2]}, r"\(batch, 3, ...\)"),
        ({"labels": 3}, {"truth": -ONES, "score": ONES}, "ignore_index="),
        ({"labels": 3}, {"truth": [0, 1], "score": ONES}, "for labels"),
    ],
)
def test_a_bad_batch_is_named_and_adds_nothing(options, batch, says):
    total = rw.Accumulator(**options)
    with pytest.raises(rw.InputError, match=says):
        total.update(**batch)
    assert total.n == 0


@pytest.mark.parametrize(
    ("truth", "score"),
    [([0, 2], [1.0, 2]), ([0, -1], [1.0, 2]), ([0, np.nan], [1.0, 2]), ([0, 1], [1, np.nan])],
)
def test_the_quick_path_refuses_the_same(truth, score):
    total = rw.Accumulator().update(np.array([0, 1]), np.array([1.0, 2.0]))
    with pytest.raises(rw.InputError):
        total.update(np.array(truth), np.array(score))
    assert total.n == 2


def test_unlike_batches_and_options_are_refused():
    with pytest.raises(rw.InputError, match="every batch"):
        rw.Accumulator().update([0, 1], [1.0, 2.0], cluster="a").update([0, 1], [1.0, 2.0])
    with pytest.raises(rw.InputError, match="only one"):
        rw.Accumulator(classes=3, positive=1)
    with pytest.raises(rw.InputError, match="size such as"):
        rw.Accumulator(memory="lots")
    with pytest.raises(rw.UnsupportedError, match=r"result\(\)"):
        rw.Accumulator(classes=3).curve()


def test_a_batch_of_one_row_may_have_lost_its_axis():
    truth, score = np.array([0, 1, 0, 1]), np.array([0.1, 0.4, 0.5, 0.8])
    total, by_class = rw.Accumulator(), rw.Accumulator(classes=2)
    for label, value in zip(truth, score, strict=True):
        total.update(np.array(label), value)
        by_class.update(label, np.array([1 - value, value]))
    assert total.result().auc().value == by_class.result().auc().value == 0.75
    by_label = rw.Accumulator(labels=2)
    for label, value in zip(truth, score, strict=True):
        by_label.update(np.array([label, 1 - label]), np.array([value, -value]))
    assert by_label.result().auc().value == 0.75


@pytest.mark.parametrize(("options", "score"), [({}, [1, 2, 3]), ({"classes": 2}, np.eye(3, 2))])
def test_padding_in_the_truth_points_to_ignore_index(options, score):
    with pytest.raises(rw.InputError, match="ignore_index=-100"):
        rw.Accumulator(**options).update([0, 1, -100], score).result()


@pytest.mark.parametrize("shapes", [[(4, 6, 6), (6, 6)], [(6, 6), (4, 6, 6)], [(4, 6), (6,)]])
def test_a_squeezed_item_is_not_taken_for_a_batch(shapes):
    rng, total = np.random.default_rng(0), rw.Accumulator()
    first, second = ((rng.random(shape) < 0.5, rng.random(shape)) for shape in shapes)
    total.update(*first)
    with pytest.raises(rw.InputError, match=r"squeeze\(\)"):
        total.update(*second)
    assert total.n == first[0].size


def test_one_row_may_be_plain_numbers_or_have_a_mask_of_labels():
    total, by_label = rw.Accumulator(), rw.Accumulator(labels=2)
    for label, value in zip([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8], strict=True):
        total.update(label, value)
        by_label.update(np.full(2, label), np.full(2, value), mask=[True, value != 0.5])
    assert total.curve().auc().value == 0.75
    assert [curve.auc().value for curve in by_label.result().curves.values()] == [0.75, 1]
    assert [total.curve().cutoff(threshold=0.5).predict(x) for x in (0.4, 0.5)] == [False, True]


def test_a_last_batch_of_one_may_have_a_column_of_truth_and_a_squeezed_score():
    total, truth, score = rw.Accumulator(), np.c_[[0, 1, 0, 1]], np.c_[[0.1, 0.4, 0.5, 0.8]]
    for rows in (slice(3), slice(3, 4)):
        total.update(truth[rows], score[rows].squeeze())
    assert total.curve().auc().value == 0.75


def test_one_row_of_classes_may_be_a_number_and_a_list():
    total = rw.Accumulator(classes=3)
    for label, scores in enumerate(np.eye(3).tolist()):
        total.update(label, scores)
    assert (total.n, total.result().auc().value) == (3, 1)


def test_a_mask_that_fits_either_end_of_the_axes_is_refused():
    truth = np.arange(64).reshape(4, 4, 4) % 2
    with pytest.raises(rw.InputError, match="both the first and the last axes"):
        rw.Accumulator().update(truth, truth / 2, mask=np.tri(4))


def test_one_mask_may_hold_for_every_item():
    rng = np.random.default_rng(0)
    truth, score, inside = rng.random((4, 4, 4)) < 0.5, rng.random((4, 4, 4)), np.tri(4) > 0
    total = rw.Accumulator().update(truth, score, mask=inside[None])
    expected = roc_auc_score(truth[:, inside].ravel(), score[:, inside].ravel())
    assert total.curve().auc().value == pytest.approx(expected)


def test_a_last_row_may_be_a_list_of_one_and_a_number():
    total = rw.Accumulator().update([0, 1, 0], [0.1, 0.4, 0.5]).update([1], 0.8)
    assert total.curve().auc().value == 0.75
