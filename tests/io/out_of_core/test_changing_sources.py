"""A source that changes or vanishes between passes is refused; one that is reordered is not."""

import duckdb
import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.io.out_of_core import survey

SMALL = "20kB"
RNG = np.random.default_rng(0)
TRUTH = np.arange(1200) % 2
FRAME = pl.DataFrame(
    {"y": TRUTH, "a": RNG.normal(TRUTH), "b": RNG.normal(TRUTH), "id": np.arange(1200)}
)


@pytest.fixture(autouse=True, params=[60, 6000], ids=["ranges", "rare positives"])
def plan(request, monkeypatch):
    monkeypatch.setattr(survey, "FEW_SCORES", 30)
    monkeypatch.setattr(survey, "RARE_POSITIVES", request.param)


@pytest.fixture
def database():
    with duckdb.connect() as connection:
        connection.from_arrow(FRAME.to_arrow()).create("t")
        yield connection


@pytest.mark.parametrize(
    "change",
    [
        "update t set a = a + 1e-9 where id = 7",
        "update t set y = 1 - y",  # each column keeps its values
        "update t set y = 2 where id = 0",
        "update t set a = null where id = 0",
        "insert into t values (1, 99, 0, 0)",
        "delete from t",
    ],
)
def test_a_table_that_changes_is_refused(database, change):
    curve = rw.roc("y", "a", data=database.table("t"), memory=SMALL)
    database.execute(change)
    with pytest.raises(rw.InputError, match="gave other rows"):
        curve.auc()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("column", ["a", "b"])
def test_a_change_before_a_paired_comparison_is_refused(database, column, order):
    table = database.table("t")
    curves = [rw.roc("y", name, data=table, memory=SMALL) for name in "ab"]
    assert all(curve.auc().low for curve in curves)
    database.execute(f"update t set {column} = {column} * 100")
    with pytest.raises(rw.InputError, match="gave other rows"):
        rw.compare(*curves[::order], paired=True).p_value  # noqa: B018


def test_a_random_query_is_refused():
    shuffled = FRAME.lazy().with_columns(pl.col("a").shuffle())
    with pytest.raises(rw.InputError, match="gave other rows"):
        rw.roc("y", "a", data=shuffled, memory=SMALL).auc()


def test_the_same_rows_in_another_order_are_accepted(database):
    query = database.sql(
        "select if(y, 'yes', 'no')::enum('no', 'yes') y, a from t order by random()"
    )
    auc = rw.roc("y", "a", data=query, memory=SMALL).auc()
    assert auc.value == pytest.approx(roc_auc_score(TRUTH, FRAME["a"]), abs=1e-12)


def test_a_table_that_is_dropped_is_named(database):
    curve = rw.roc("y", "a", data=database.table("t"), memory=SMALL)
    database.execute("drop table t")
    with pytest.raises(rw.InputError, match="query cannot be run"):
        curve.auc()


@pytest.mark.parametrize("kind", ["csv", "parquet", "lazy"])
def test_a_file_that_vanishes_is_named(tmp_path, kind):
    path = tmp_path / f"rows.{kind}"
    (FRAME.write_csv if kind == "csv" else FRAME.write_parquet)(path)
    data = pl.scan_parquet(path) if kind == "lazy" else path
    curve = rw.roc("y", "a", data=data, memory=SMALL)
    path.unlink()
    with pytest.raises(rw.InputError, match=r"cannot be run|rows\.\w+ was moved or deleted"):
        curve.auc()
    with pytest.raises(rw.InputError, match=r"cannot be run|There is no table"):
        rw.roc("y", "a", data=data)


def test_curves_on_a_file_before_and_after_a_change_are_not_paired(tmp_path):
    FRAME.write_parquet(path := tmp_path / "rows.parquet")
    old = rw.roc("y", "a", data=path, memory=SMALL)
    assert old.auc().low
    FRAME.with_columns(a=-pl.col("a"), more=1).write_parquet(path)
    with pytest.raises(rw.InputError, match="the same data"):
        rw.compare(rw.roc("y", "b", data=path, memory=SMALL), old, paired=True)
