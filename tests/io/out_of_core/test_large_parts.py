"""Classes, groups and folds beyond the memory bound give the answers of memory."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from rocwise.io.out_of_core import survey
from tests.io.out_of_core.same import numbers

SMALL = {"memory": "70kB"}


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=600)
    scores = rng.normal(np.eye(3)[truth]).round(2)
    scores[::50, 1] = np.nan
    user = np.where(
        rng.random(600) < 0.4, 0, rng.integers(90, size=600)
    )  # one is too large a piece
    columns = {f"p_{name}": scores[:, i] for i, name in enumerate("abc")}
    columns |= {"y": np.array(list("abc"))[truth], "is_b": truth == 1, "fold": np.arange(600) % 3}
    columns |= {"user": [f"u{u}" if u != 7 else None for u in user]}
    return pl.DataFrame(columns | {"w": rng.uniform(0, 2, 600), "n": rng.integers(3, size=600)})


def test_one_vs_rest_averages(frame):
    options = {"weight": "w", "lower": True}
    large, small = (
        rw.multiclass("y", "p_*", data=data, missing="drop", **options, **SMALL)
        for data in (frame.lazy(), frame)
    )
    assert large.rows is None
    assert (large.name, large.class_sizes, large.n_dropped) == ("p", small.class_sizes, 12)
    for metric, average in (("auc", "macro"), ("pr_auc", "weighted")):
        got, want = (getattr(model, metric)(average) for model in (large, small))
        assert (got.value, got.se, got.low) == numbers(want)
    for refused in (large.pairs, large.confusion, large.calibration):
        with pytest.raises(rw.UnsupportedError, match="memory"):
            refused()


@pytest.mark.parametrize(("few", "rare"), [(1000, 0), (0, 1000), (0, 0)])
def test_models_are_compared_under_each_plan(frame, monkeypatch, few, rare):
    monkeypatch.setattr(survey, "FEW_SCORES", few)
    monkeypatch.setattr(survey, "RARE_POSITIVES", rare)
    rival = {f"q_{name}": pl.col(f"p_{name}").fill_nan(0) + pl.col("w") for name in "cab"}
    both = frame.with_columns(**rival)
    options = {"count": "n", "missing": "drop", "memory": "90kB"}
    large, small = (
        [rw.multiclass("y", names, data=data, **options) for names in ("p_*", "q_*")]
        for data in (both.lazy(), both)
    )
    for asked in ({"paired": True, "average": "weighted"}, {"paired": False, "metric": "pr_auc"}):
        got, want = rw.compare(*large, **asked), rw.compare(*small, **asked)
        assert (got.difference.value, got.difference.se, got.difference.low) == numbers(
            want.difference
        )
        assert (got.n, got.cautions) == (want.n, want.cautions)
    for mixed in ((large[0], small[1]), (small[0], large[1])):
        with pytest.raises(rw.InputError, match="same data="):
            rw.compare(*mixed, paired=True)


@pytest.mark.parametrize("options", [{}, {"count": "n", "lower": True}, {"weight": "w"}], ids=str)
def test_groups(frame, options):
    large, small = (
        rw.groups("is_b", "p_b", "user", data=data, missing="drop", **options, **SMALL)
        for data in (frame.lazy(), frame)
    )
    assert large.pooled.source.rows is None
    assert (large.labels, large.n, large.undefined) == (small.labels, small.n, small.undefined)
    assert large.sizes.tolist() == small.sizes.tolist()
    np.testing.assert_allclose(large.values, small.values, rtol=0, atol=1e-12)
    assert large.auc().to_dict() == pytest.approx(small.auc().to_dict(), abs=1e-12)


@pytest.mark.parametrize(("truth", "score"), [("is_b", "p_a"), ("y", "p_*")])
def test_folds(frame, truth, score):
    large, small = (
        rw.folds(truth, score, "fold", data=data, missing="drop", **SMALL)
        for data in (frame.lazy(), frame)
    )
    assert large.values == pytest.approx(small.values, abs=1e-12)
    assert large.mean_curve().sensitivity == pytest.approx(
        small.mean_curve().sensitivity, abs=1e-12
    )


def test_errors_are_those_of_memory(frame):
    for call, message in (
        (lambda data: rw.groups("is_b", "p_a", "user", data=data, **SMALL), "missing in user"),
        (lambda data: rw.multiclass("y", "p_*", data=data, **SMALL), "12 missing in p_b"),
        (
            lambda data: rw.multiclass("y", "p_*", data=data, classes=["a", "c"], **SMALL),
            "not among",
        ),
    ):
        for data in (frame, frame.lazy()):
            with pytest.raises(rw.InputError, match=message):
                call(data)
