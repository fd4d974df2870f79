"""The convex hull and the two smooth curves."""

import pickle

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.special import ndtr, ndtri

import rocwise as rw
from tests.oracles import in_blocks

SHAPES = {
    "hull": lambda curve: curve.hull(),
    "binormal": lambda curve: curve.smooth(),
    "kernel": lambda curve: curve.smooth("kernel"),
}
each_shape = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


def sample(seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(70) < 30
    return truth, np.round(rng.normal(truth) * [2, 1000][seed % 2])


@pytest.mark.parametrize("seed", range(10))
def test_hull_has_the_vertices_that_qhull_finds(seed):
    curve = rw.roc(*sample(seed), lower=seed > 7)
    corners = np.vstack([curve.points().select("fpr", "sensitivity").to_numpy(), [1, 0]])
    peer, hull = ConvexHull(corners), curve.hull()
    assert hull.area.value == pytest.approx(peer.volume)
    np.testing.assert_allclose(
        np.c_[hull.fpr, hull.sensitivity], corners[np.sort(peer.vertices)[:-1]]
    )
    assert hull.area.low < hull.area.value < hull.area.high


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("outlier", [0, 1e15])
def test_kernel_area_is_the_mean_of_smoothed_pairs(lower, outlier):
    truth, score = sample(1)
    score[-1] += outlier
    shape = rw.roc(truth, score, lower=lower).smooth("kernel", bandwidth=400)
    pairs = ndtr((score[truth][:, None] - score[~truth]) / (400 * 2**0.5)).mean()
    assert shape.area.value == pytest.approx(1 - pairs if lower else pairs, abs=1e-4)


def test_binormal_recovers_the_model():
    quantiles = ndtri((np.arange(2000) + 0.5) / 2000)
    shape = rw.roc(np.arange(4000) < 2000, np.r_[3 + 2 * quantiles, quantiles]).smooth()
    assert shape.parameters == pytest.approx({"a": 1.5, "b": 0.5}, abs=0.01)


@each_shape
@pytest.mark.parametrize("seed", range(4))
def test_blocks_change_nothing(shape, seed):
    curve = rw.roc(*sample(seed), weight=np.linspace(1, 3, 70) if seed > 1 else None)
    whole = shape(curve)
    for size in (1, 9):
        cut = shape(in_blocks(curve, size))
        assert cut.area.to_dict() == pytest.approx(whole.area.to_dict())
        np.testing.assert_allclose(cut.sensitivity, whole.sensitivity, atol=1e-9)


@each_shape
def test_points_span_the_square_and_enclose_the_area(shape):
    found = pickle.loads(pickle.dumps(shape(rw.roc(*sample(1)))))
    points = found.points().select("fpr", "sensitivity")
    assert (points.row(0), points.row(-1)) == ((0, 0), (1, 1))
    assert np.trapezoid(found.sensitivity, found.fpr) == pytest.approx(found.area.value, abs=1e-4)
    assert f"{found.area.value:.3f}" in repr(found)


@each_shape
def test_clusters_widen_the_interval(shape):
    truth, score = (column.repeat(4) for column in sample(1))
    apart, together = (shape(rw.roc(truth, score, cluster=c)) for c in (None, np.arange(280) // 4))
    assert together.area.se == pytest.approx(2 * apart.area.se, rel=0.02)


@pytest.mark.parametrize(
    ("score", "options", "words"),
    [
        ([1, 2, 3, 4], {}, "two points inside the square"),
        ([1, 2, 3, np.inf], {"method": "kernel"}, "finite scores"),
        ([1, 2, 3, 4], {"method": "kernel", "bandwidth": 0}, "bandwidth="),
        ([1, 2, 3, 4], {"bandwidth": 1}, "method='kernel'"),
        ([1, 2, 3, 4], {"method": "spline"}, "'binormal'"),
    ],
)
def test_refusals(score, options, words):
    with pytest.raises(rw.InputError, match=words):
        rw.roc([0, 0, 1, 1], score).smooth(**options)
