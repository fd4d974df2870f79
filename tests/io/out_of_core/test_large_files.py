"""Files and queries beyond the memory bound give the answers, and the errors, of arrays."""

import gc
import pickle
import tempfile
from unittest import mock

import duckdb
import numpy as np
import polars as pl
import pytest

import rocwise as rw
from rocwise.io.out_of_core import local, survey
from tests import oracles
from tests.io.out_of_core.same import KINDS, assert_same, table

SMALL = "60kB"


@pytest.fixture(autouse=True)
def spill_folder(tmp_path_factory, monkeypatch):
    """Shrink the limits between the plans, so that small tables take each of them."""
    folder = tmp_path_factory.mktemp("spill")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(survey, "FEW_SCORES", 30)
    monkeypatch.setattr(survey, "RARE_POSITIVES", 60)
    return folder


def in_parts(frame, folder, seed=0):
    """Write the rows as files of any sizes, some of them empty."""
    edges = np.sort(np.random.default_rng(seed).choice([0, 1, 5, 400, 401, 900], 5))
    for i, (start, stop) in enumerate(zip([0, *edges], [*edges, len(frame)], strict=True)):
        frame[int(start) : int(stop)].write_parquet(folder / f"part-{i}.parquet")
    return folder


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
@pytest.mark.parametrize(
    "options", [{}, {"lower": True, "count": "count"}, {"weight": "weight"}], ids=str
)
def test_any_partitioning_gives_the_answers_of_memory(tmp_path, seed, kind, options):
    frame = table(kind, 1200, seed)
    with oracles.kernels(not options):
        assert_same(in_parts(frame, tmp_path, seed), frame, memory=SMALL, **options)


@pytest.mark.parametrize("kind", ["distinct", "rare positives", "few scores"])
def test_missing_values_are_dropped_and_pairs_use_the_common_rows(tmp_path, kind):
    row = pl.int_range(pl.len())
    frame = table(kind, 1200).with_columns(
        truth=pl.when(row % 50 != 9).then("truth"),
        score=pl.when(row % 7 == 0).then(np.nan).when((row < 400) | (row > 600)).then("score"),
        other=pl.when(row % 11 != 0).then("other"),
    )
    assert_same(in_parts(frame, tmp_path), frame, memory=SMALL, missing="drop")


def test_csv_globs_lazy_frames_and_duckdb(tmp_path):
    frame = table("distinct", 1200)
    frame[:500].write_csv(tmp_path / "a.csv")
    frame[500:].write_csv(tmp_path / "b.csv")
    frame.write_parquet(tmp_path / "all.parquet")
    relation = duckdb.connect().read_parquet(str(tmp_path / "all.parquet"))
    for data in (str(tmp_path / "*.csv"), frame.lazy(), relation):
        assert_same(data, frame, memory=SMALL)
    assert rw.roc("truth", "score", data=relation).auc() == rw.roc(*frame["truth", "score"]).auc()


def test_a_csv_column_may_start_with_whole_numbers(tmp_path):
    frame = table("distinct", 3000)
    cells = [f"{v:.0f}" if i < 2000 else repr(v) for i, v in enumerate(frame["score"])]
    frame.with_columns(score=pl.Series(cells)).write_csv(tmp_path / "a.csv")
    exact = frame.with_columns(score=pl.Series(cells).cast(pl.Float64))
    assert_same(tmp_path / "a.csv", exact, memory="150kB")


def test_soft_labels(tmp_path):
    frame = table("distinct", 1200).with_columns(truth=pl.col("weight").clip(0, 1))
    large = rw.roc("truth", "score", data=frame.lazy(), soft=True, memory=SMALL).auc()
    small = rw.roc("truth", "score", data=frame, soft=True).auc()
    assert (large.value, large.se) == pytest.approx((small.value, small.se), rel=1e-12)


ROW = pl.int_range(pl.len())
FAULTS = {
    "null": {"score": pl.when(ROW != 1000).then("score")},
    "nan": {"score": pl.when(ROW != 1000).then("score").otherwise(np.nan)},
    "no scores": {"score": pl.lit(None, pl.Float64)},
    "one class": {"truth": pl.lit("control")},
    "third label": {"truth": pl.when(ROW != 1100).then("truth").otherwise(pl.lit("unclear"))},
    "unknown pair": {"truth": pl.col("truth").replace("case", "treated")},
    "negative weight": {"weight": pl.when(ROW != 1000).then("weight").otherwise(-2)},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_bad_rows_raise_the_error_of_memory(tmp_path, fault):
    frame = table("distinct", 1200).with_columns(**FAULTS[fault])
    with pytest.raises(rw.InputError) as wanted:
        rw.roc("truth", "score", data=frame, weight="weight")
    with pytest.raises(type(wanted.value)) as found:
        rw.roc("truth", "score", data=in_parts(frame, tmp_path), weight="weight", memory=SMALL)
    assert str(found.value) == str(wanted.value)


def test_what_needs_the_rows_is_refused_by_name():
    lazy = table("distinct", 1200).lazy()
    with pytest.raises(rw.UnsupportedError, match="cluster="):
        rw.roc("truth", "score", data=lazy, cluster="site", memory=SMALL)
    weighted = rw.roc("truth", "score", data=lazy, weight="weight", memory=SMALL)
    with pytest.raises(rw.UnsupportedError, match="bootstrap"):
        _ = weighted.auc(ci="bootstrap").low
    with pytest.raises(rw.InputError, match="same data="):
        rw.compare(weighted, rw.roc("truth", "other", data=lazy, memory=SMALL), paired=True)
    with pytest.raises(rw.InputError, match="500MB"):
        rw.roc("truth", "score", data=lazy, memory="plenty")


@pytest.mark.parametrize("kind", ["rare positives", "few scores"])
def test_nothing_is_regrouped_for_rare_positives_or_few_scores(kind):
    with mock.patch.object(local.LocalStream, "regroup", side_effect=AssertionError):
        curve = rw.roc("truth", "score", data=table(kind, 1200).lazy(), memory=SMALL)
        assert curve.auc().low < curve.auc().value
        assert curve.cutoff("youden").tp > 0


@pytest.fixture
def spills(monkeypatch):
    """List the temporary files that are opened."""
    files, opener = [], tempfile.TemporaryFile

    def noted(**options):
        files.append(opener(**options))
        return files[-1]

    monkeypatch.setattr(tempfile, "TemporaryFile", noted)
    return files


def test_the_spill_is_removed_with_the_curve(spills):
    curve = rw.roc("truth", "score", data=table("distinct", 1200).lazy(), memory=SMALL)
    curve.auc()
    assert [file.closed for file in spills] == [False]
    del curve
    gc.collect()
    assert [file.closed for file in spills] == [True]


@pytest.mark.parametrize(
    ("stop", "raised"),
    [
        (OSError(28, "No space left on device"), rw.RocwiseError),
        (KeyboardInterrupt, KeyboardInterrupt),
    ],
)
def test_the_spill_is_removed_after_a_full_disk_or_ctrl_c(spills, stop, raised):
    frame, write = table("distinct", 1200), local.Spill._write
    curve = rw.roc("truth", "score", data=frame.lazy(), memory=SMALL)

    def fail_midway(spill, key):
        write(spill, key)
        if key == 3:
            raise stop

    with mock.patch.object(local.Spill, "_write", fail_midway), pytest.raises(raised):
        curve.auc()
    assert [file.closed for file in spills] == [True]
    assert curve.auc() == rw.roc("truth", "score", data=frame).auc()


def test_a_curve_on_a_file_pickles_and_notices_a_changed_file(tmp_path):
    frame, path = table("distinct", 1200), tmp_path / "a.parquet"
    frame.write_parquet(path)
    curve = rw.roc("truth", "score", data=path, memory=SMALL)
    assert pickle.loads(pickle.dumps(curve)).auc() == rw.roc("truth", "score", data=frame).auc()
    frame[1:].write_parquet(path)
    with pytest.raises(rw.InputError, match="has changed"):
        curve.auc()


@pytest.mark.parametrize(("users", "groups"), [(4, 4), (600, 1200)])
def test_case_tells_identifiers_apart_but_not_categories(tmp_path, users, groups):
    frame = table("distinct", 2400).with_columns(
        user=pl.Series([f"{'aA'[i % 2]}{i // 2 % users}" for i in range(2400)])
    )
    frame.write_csv(tmp_path / "a.csv")
    for data, memory in ((frame, None), (tmp_path / "a.csv", None), (frame.lazy(), "200kB")):
        assert rw.groups("truth", "score", "user", data=data, memory=memory).n_groups == groups


@pytest.mark.skipif(pl.get_index_type() != pl.UInt32, reason="this polars counts in 64 bits")
def test_a_query_with_more_rows_than_polars_counts_is_refused(tmp_path):
    path, copies = tmp_path / "part.parquet", 2**9 + 1
    pl.select(y=pl.repeat(True, 2**23)).write_parquet(path, row_group_size=2**23)
    for query in (pl.scan_parquet([path] * copies), pl.concat([pl.scan_parquet(path)] * copies)):
        with pytest.raises(rw.UnsupportedError, match="4,294,967,295 rows"):
            rw.roc("y", "y", data=query)
