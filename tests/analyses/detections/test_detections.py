"""Detections, among which a missed object has no row."""

import json
import pickle
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from tests import oracles, reference


@pytest.mark.parametrize(
    ("detector", "precision", "rate"), [("A", 0.878091, 0.603172), ("B", 0.692090, 0.671630)]
)
def test_sample_answers(detector, precision, rate):
    rows = pl.read_csv(reference.SAMPLES / "detections.csv").filter(det=detector)
    found = rw.detections("hit", "score", data=rows, total_positives=5171, images=400)
    found = pickle.loads(pickle.dumps(found))
    assert round(found.pr_auc(), 6) == precision
    assert round(found.rate(false_positives=100), 6) == round(found.rate(per_image=0.25), 6) == rate
    last = found.points(most=100).row(-1, named=True)
    assert last["detection_rate"] == found.ceiling() == rows["hit"].sum() / 5171
    assert last["per_image"] == found.n_false / 400


@pytest.mark.parametrize("blocks", [False, True])
def test_brute_force(blocks):
    rng = np.random.default_rng(0)
    hit, misses = rng.random(40) < 0.5, 7
    score, objects = rng.normal(hit).round(1), int(hit.sum()) + misses
    found = rw.detections(hit, score, total_positives=objects)
    if blocks:
        found = replace(found, ranking=oracles.in_blocks(found.ranking, 3))

    def precision(weight, missed):
        return oracles.mean_precision(hit, score, weight) / (1 + missed / weight[hit].sum())

    at = precision(np.ones(40), misses)
    slopes = [precision(1 + step, misses) - at for step in np.eye(40) * 1e-6]
    slopes += [precision(np.ones(40), misses + 1e-6) - at] * misses
    assert found.pr_auc().value == pytest.approx(at)
    assert found.pr_auc().se == pytest.approx(np.linalg.norm(slopes) / 1e-6, rel=1e-4)
    for allowed in (0, 1, 2.5, 10, 99):
        calls = [score >= cut for cut in (*score, np.inf)]
        most = max((call & hit).sum() for call in calls if (call & ~hit).sum() <= allowed)
        assert found.rate(false_positives=allowed) == most / objects


@pytest.mark.parametrize(("hit", "precision"), [([1, 1, 1], 0.75), ([0, 0, 0], 0)])
def test_a_detector_may_have_no_false_positive_or_no_hit(hit, precision):
    found = rw.detections(hit, [1, 2, 3], total_positives=4)
    assert found.pr_auc() == found.rate(false_positives=0) == precision
    assert len(found.points()) == 4
    json.dumps(found.to_dict(), allow_nan=False)


def test_refusals_name_the_fix():
    found = rw.detections([1, 0, 1], [1, 2, 3], total_positives=4)
    with pytest.raises(rw.UndefinedError, match="no true negatives"):
        found.auc()
    with pytest.raises(rw.InputError, match="images="):
        found.rate(per_image=1)
    with pytest.raises(rw.InputError, match="either"):
        found.rate(false_positives=-1)
    with pytest.raises(rw.InputError, match="only 1 objects"):
        rw.detections([1, 0, 1], [1, 2, 3], total_positives=1)


def test_thresholds_of_ratings_are_their_text():
    levels = ["possible", "certain"]
    found = rw.detections([0, 1], pl.Series(levels, dtype=pl.Enum(levels)), total_positives=3)
    rows = found.points().select("threshold", "hits", "false_positives").rows()
    assert rows == [("inf", 0, 0), ("certain", 1, 0), ("-inf", 1, 1)]


def test_copies_within_an_image_count_once():
    """Four identical detections in each image say no more than one does."""
    rng = np.random.default_rng(0)
    hit = np.repeat([1, 0], [80, 60])
    score = rng.normal(1.5 * hit)
    once = rw.detections(hit, score, total_positives=100)
    image = np.tile(np.arange(140), 4)
    copied = rw.detections(np.tile(hit, 4), np.tile(score, 4), total_positives=400, cluster=image)
    assert copied.ceiling().low == pytest.approx(once.ceiling().low)
    assert copied.pr_auc().se == pytest.approx(once.pr_auc().se, rel=0.1)
    assert "share an image" in copied.rate(false_positives=40).method


def test_a_repeating_image_id_must_be_named():
    table = {"hit": [1, 0, 1, 1, 0, 1], "s": [6, 5, 4, 3, 2, 1], "image_id": list("aabbcc")}
    how = {"truth": "hit", "scores": "s", "total_positives": 8}
    with pytest.raises(rw.InputError, match="cluster='image_id'"):
        rw.analyze(table, **how)
    (result,) = rw.analyze(table, **how, cluster="image_id").results
    assert "share an image" in result.measures["pr_auc"].method


def test_fewer_images_than_the_detections_lie_in_are_refused():
    rows = {
        "hit": [1, 0, 1, 0],
        "score": [4, 3, 2, 1],
        "total_positives": 3,
        "cluster": list("abcc"),
    }
    assert rw.detections(**rows, images=3).rate(per_image=0.4).value == 2 / 3
    with pytest.raises(rw.InputError, match="lie in 3 images"):
        rw.detections(**rows, images=2)
