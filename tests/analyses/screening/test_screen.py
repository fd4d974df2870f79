"""`rw.screen` against brute force, SciPy, scikit-learn and `rw.roc` on each column."""

import json
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.ranking import columns
from tests.oracles import kernels

ARRAYS = ("auc", "low", "high", "se", "p_value", "q_value", "n_positive", "n_negative")


@pytest.fixture(params=[False, True], ids=["numpy", "kernels"])
def either_path(request):
    with kernels(request.param):
        yield


def awkward(n=60, k=2, seed=0):
    """Give classes, and columns with ties, zeros, both signs, gaps, infinities and near ties."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % k)
    x = rng.normal(y[:, None] * rng.normal(size=16), 1)
    x[:, 1], x[:, 2] = x[:, 1].round(), x[:, 2] * (rng.random(n) < 0.2)
    x[:, 3], x[:, 4], x[:, 5], x[:, 6] = 0, -2.5, y, -y
    x[:, 7] = np.where(rng.random(n) < 0.3, np.nan, x[:, 7].round())
    x[:, 8] = rng.choice([-np.inf, -1, -0.0, 0.0, 5e-324, np.inf], n)
    x[:, 9] = 1 + rng.integers(20, size=n) * 2.0**-52
    x[:, 10] = y + 0.6 * rng.random(n) + 0.5 * (rng.random(n) < 0.1)
    x[:, 11] = -np.abs(x[:, 11]).round() * (rng.random(n) < 0.5)
    x[::9, 12] = 1 - np.arange(len(x[::9])) * 2.0**-53
    return y, x


def by_pairs(positive, x):
    known = x == x
    a, b = x[known & positive], x[known & ~positive]
    wins = (a[:, None] > b) + 0.5 * (a[:, None] == b)
    variance = wins.mean(axis=1).var(ddof=1) / len(a) + wins.mean(axis=0).var(ddof=1) / len(b)
    ranks = stats.rankdata(np.r_[a, b])
    test = stats.mannwhitneyu(ranks[: len(a)], ranks[len(a) :], method="asymptotic")
    return wins.mean(), np.sqrt(variance), test.pvalue if np.ptp(ranks) else 1, len(a), len(b)


def assert_same(found, expected):
    for key in ARRAYS:
        assert_array_equal(getattr(found, key), getattr(expected, key), key)


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    "form", [np.asarray, np.asfortranarray, sparse.csr_array, sparse.csc_matrix]
)
def test_every_number_equals_brute_force(either_path, k, dtype, form):
    y, x = awkward(k=k)
    x = x.astype(dtype)
    found = rw.screen(y, form(x))
    assert found.auc.shape == ((16,) if k == 2 else (4, 16))
    for row, label in enumerate(found.classes):
        expected = np.transpose([by_pairs(y == label, column) for column in x.T])
        for key, values in zip(("auc", "se", "p_value", *ARRAYS[-2:]), expected, strict=True):
            assert_allclose(np.atleast_2d(getattr(found, key))[row], values, 1e-11, 1e-15)
        q = stats.false_discovery_control(expected[2])
        assert_allclose(np.atleast_2d(found.q_value)[row], q, 1e-11)


@pytest.mark.parametrize("ci", ["hybrid", "logit", "delong"])
@pytest.mark.parametrize(("n", "k", "level"), [(12, 2, 0.95), (60, 3, 0.9), (400, 2, 0.99)])
def test_the_intervals_are_those_of_each_curve(ci, n, k, level):
    y, x = awkward(n, k, seed=n)
    found = rw.screen(y == 1, x, ci=ci, level=level)
    each = [rw.roc(y == 1, column, missing="drop").auc(ci=ci, level=level) for column in x.T]
    assert found.auc.tolist() == [auc.value for auc in each]
    for key in ("low", "high", "se"):
        assert_allclose(getattr(found, key), [getattr(auc, key) for auc in each], 0, 1e-12)


def test_blocks_and_paths_change_no_digit(monkeypatch):
    y, x = awkward(700, 5)
    x = np.tile(x, 9)
    with kernels(False):
        expected = rw.screen(y, x)
    monkeypatch.setattr(columns, "_CELLS", 1000)
    monkeypatch.setattr(columns, "_BANDED_CELLS", 1000)
    for compiled in (False, True):
        with kernels(compiled):
            assert_same(rw.screen(y, x), expected)
            assert_same(rw.screen(y, sparse.csr_array(x)), expected)


def test_sums_in_floats_for_very_many_rows(either_path, monkeypatch):
    y, x = awkward(300, 3)
    expected = rw.screen(y, x)
    monkeypatch.setattr(columns, "_MOST_EXACT_ROWS", 10)
    assert_same(rw.screen(y, x), expected)


def test_one_pair_out_of_order_in_many_rows_keeps_its_interval():
    y = np.arange(400_000) >= 200_000
    x = np.arange(400_000.0)
    x[199_999] += 1.5
    found, expected = rw.screen(y, x[:, None]), rw.roc(y, x).auc()
    assert_allclose(found.se, expected.se, 1e-6)
    assert_allclose(found.low, expected.low, 0, 1e-13)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.int64, np.uint64, np.longdouble])
@pytest.mark.parametrize("form", [np.asarray, sparse.coo_array])
def test_scores_are_ranked_in_their_own_type(either_path, dtype, form):
    rng = np.random.default_rng(1)
    y, small = np.arange(40) % 2, rng.integers(4, size=(40, 3))
    x = small.astype(dtype)
    if x.itemsize >= 8:
        x = np.where(small > 0, x + dtype(2**60), dtype(0))
    expected = [by_pairs(y == 1, column)[0] for column in x.T]
    assert_allclose(rw.screen(y, form(x)).auc, expected)


def test_repeated_and_stored_zero_entries_of_a_sparse_matrix(either_path):
    data, rows = np.array([1.0, 2, 0, -1, 1, 4, -3]), np.array([3, 3, 1, 0, 0, 5, 2])
    matrix = sparse.csc_matrix((data, rows, [0, 5, 5, 7]), (6, 3))
    y = [0, 1, 0, 1, 0, 1]
    assert_same(rw.screen(y, matrix), rw.screen(y, matrix.toarray()))
    assert matrix.nnz == 7


def test_a_sparse_matrix_is_never_made_dense():
    rng = np.random.default_rng(0)
    cells = rng.integers(100_000, size=50_000), rng.integers(2_000, size=50_000)
    matrix = sparse.csr_array((rng.normal(size=50_000), cells), (100_000, 2_000))
    y = rng.integers(3, size=100_000)
    with kernels(False):
        tracemalloc.start()
        found = rw.screen(y, matrix)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 40e6  # dense, it is 1.6 GB
    assert found.auc[2, 7] == pytest.approx(roc_auc_score(y == 2, matrix[:, [7]].toarray()[:, 0]))


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_frames_and_their_names(frame):
    y, x = awkward()
    named = {f"g{at}": column for at, column in enumerate(x.T)}
    expected = rw.screen(y, x)
    for found in (
        rw.screen(y, frame(named)),
        rw.screen("y", "g*", data=frame({"y": y} | named)),
        rw.screen("y", "*", data=frame(named | {"y": y})),
        rw.screen("y", list(named), data=frame({"y": y} | named)),
    ):
        assert_same(found, expected)
        assert found.names == tuple(named)


def test_mixed_types_nulls_masks_and_sparse_frames():
    y, x = [0, 1, 0, 1, 1, 0], np.array([[1, 2, np.nan, 4, 0, 3], [0, 1, 1, 1, 0, 0]]).T
    expected = rw.screen(y, x)
    cells = {"a": [1, 2, None, 4, 0, 3], "b": x[:, 1] > 0}
    for scores in (
        pl.DataFrame(cells),
        pd.DataFrame(cells).convert_dtypes(),
        np.ma.masked_equal(np.nan_to_num(x, nan=9), 9),
        pd.DataFrame(x).astype(pd.SparseDtype(float, 0)),
        x.tolist(),
    ):
        assert_same(rw.screen(y, scores), expected)


def test_the_direction_is_the_users():
    y, x = awkward()
    names = [f"g{at}" for at in range(16)]
    assert (rw.screen(y, x).auc[5:7] == [1, 0]).all()
    assert_same(rw.screen(y, x, lower=True), rw.screen(y, -x))
    assert_same(rw.screen(y, x, names, lower="g0"), rw.screen(y, x * np.r_[-1, np.ones(15)]))
    words = np.array(["阴性", "阳性"])[y]
    assert_same(rw.screen(words, x), rw.screen(y, x))
    assert_same(rw.screen(words, x, positive="阴性"), rw.screen(1 - y, x))


def test_what_is_undefined_is_empty_and_no_test():
    nan = np.nan
    x = {"none": [nan] * 4, "one side": [1, 2, nan, nan], "one": [1, 2, 3, nan], "ok": [1, 3, 2, 4]}
    found = rw.screen([0, 0, 1, 1], x)
    assert_array_equal(found.auc, [nan, nan, 1, 0.75])
    assert np.isnan(found.low[:3]).all()
    assert_allclose(found.q_value[2:], stats.false_discovery_control(found.p_value[2:]))
    assert found.table()["name"].to_list() == ["one", "ok", "none", "one side"]
    assert found.table()["auc"].null_count() == 2
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["auc"] == [None, None, 1, 0.75]
    assert {"scores-missing", "too-few-values"} <= {why.code for why in found.cautions}


def test_rows_without_an_outcome_are_left_out():
    y, x = awkward()
    found = rw.screen([None, *y[1:].tolist()], sparse.csr_array(x))
    assert_same(found, rw.screen(y[1:], x[1:]))
    assert found.cautions[0].code == "rows-dropped"


def test_the_table_the_text_and_the_figures():
    y, x = awkward(k=3)
    found = pickle.loads(pickle.dumps(rw.screen(np.array(list("abc"))[y], pd.DataFrame(x))))
    table = found.table(top=4)
    assert table["class"].tolist() == [*"aaaabbbbcccc"]
    assert_array_equal(table["p_value"], np.sort(found.p_value)[:, :4].ravel())
    assert_array_equal(table["auc"][4:8], found.auc[1, table["name"][4:8]])
    assert "16 scores in 60 subjects" in repr(found)
    assert found.plot() is not None
    assert found.plot("volcano").size >= 3


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"scores": np.zeros((3, 4))}, "transpose"),
        ({"scores": np.zeros((5, 2))}, "differ in length"),
        ({"scores": np.zeros((4, 0))}, "no column"),
        ({"scores": {"a": list("wxyz"), "b": [1, 2, 3, 4]}}, "a"),
        ({"scores": sparse.csr_array(np.eye(4) * 1j)}, "real numbers"),
        ({"scores": np.full((4, 2), np.nan), "missing": "raise"}, "missing in 0, 1"),
        ({"truth": ["a", "b", "a", "b"]}, "positive"),
        ({"truth": [1, 1, 1, 1]}, "no negative rows"),
        ({"truth": [0.1, 0.2, 0.3, 0.4]}, "too many"),
        ({"names": ["a"]}, "1 names for 4 columns"),
        ({"lower": "z"}, "names of columns"),
        ({"lower": [True, False]}, "names of columns"),
        ({"ci": "bootstrap"}, "hybrid"),
    ],
)
def test_bad_input_is_named(change, says):
    with pytest.raises(rw.RocwiseError, match=says):
        rw.screen(**{"truth": [0, 1, 0, 1], "scores": np.eye(4)} | change)


def test_the_dense_foot_of_a_volcano_is_solid_and_its_leaders_are_named():
    rng, y = np.random.default_rng(0), np.arange(60) < 30
    x = rng.normal(size=(60, 5000))
    x[:, :2] += np.outer(y, [3, -3])
    found = rw.screen(y, x, names=[f"g{at}" for at in range(5000)])
    ax = found.plot("volcano")
    assert {"g0", "g1"} <= {text.get_text() for text in ax.texts}
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1, :, :3]
    dense = found.p_value > 0.1
    spots = ax.transData.transform(np.column_stack([found.auc, -np.log10(found.p_value)])[dense])
    across, up = spots.astype(int).T
    assert pixels[up, across].max() < 80
