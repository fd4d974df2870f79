"""``validate=``: other files are judged as a test set would be, however they were saved."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from tests.contract import cohort
from tests.reference import cases, table

OPTIONS = {"truth": "y", "scores": "x1", "model": "m=x1+x2+sex", "replicates": 20}


@pytest.fixture
def files(tmp_path):
    frame = pl.DataFrame(cohort()).select("y", "x1", "x2", "set")
    frame = frame.with_columns(sex=np.where(np.arange(150) % 2, "男", "女"))
    first, second = (frame.filter(set=name).with_row_index("id") for name in ("train", "test"))
    first.drop("set").write_csv(tmp_path / "first.csv")
    second.drop("set").write_csv(tmp_path / "second.csv")
    return frame, tmp_path / "first.csv", tmp_path / "second.csv"


def numbers(analysis):
    return [(r.n, r.auc.value, r.cutoffs[0].cutoff.threshold) for r in analysis.results]


def test_another_file_is_judged_as_a_test_set_is(files):
    frame, first, second = files
    found = rw.analyze(first, validate=second, **OPTIONS)
    np.testing.assert_allclose(numbers(found), numbers(rw.analyze(frame, split="set", **OPTIONS)))
    assert [group.split for group in found.findings.sets] == ["validation", "training"]
    with pytest.raises(rw.RocwiseError, match=r"second\.csv"):
        found.save(second, force=True)


def test_each_file_has_its_own_encoding_decimal_mark_and_order_of_columns(files):
    _frame, first, second = files
    other = pl.read_csv(second).select("sex", pl.col("x2").alias("X2"), "x1", "y")
    text = other.write_csv(separator=";", decimal_comma=True)
    (odd := second.with_name("odd.csv")).write_bytes(text.encode("gbk"))
    found = rw.analyze(first, validate=[second, odd], **OPTIONS)
    assert {group.split for group in found.findings.sets} == {"training", "second", "odd"}
    np.testing.assert_allclose(numbers(found)[:2], numbers(found)[2:4])


def test_a_file_goes_beside_the_sets_of_a_split(files):
    frame, _first, second = files
    found = rw.analyze(frame, split="set", validate=second, **OPTIONS)
    assert [group.split for group in found.findings.sets] == ["test", "validation", "train"]
    np.testing.assert_allclose(numbers(found)[:2], numbers(found)[2:4])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.drop("x2"), "second.csv lacks the columns 'x2'"),
        (lambda frame: frame.with_columns(sex=pl.lit("x")), "sex holds 'x'"),
        (lambda frame: frame.with_columns(x2=pl.lit("high")), "In second.csv: .*x2"),
        (lambda frame: frame.with_columns(id=pl.col("id") // 2), "id"),
    ],
)
def test_a_fault_of_the_other_file_is_named(files, change, message):
    _frame, first, second = files
    change(pl.read_csv(second)).write_csv(second)
    with pytest.raises(rw.RocwiseError, match=message):
        rw.analyze(first, validate=second, **OPTIONS)


def test_the_training_file_is_no_validation(files):
    with pytest.raises(rw.InputError, match="needs other subjects"):
        rw.analyze(files[1], validate=files[1], **OPTIONS)


@cases("logistic", "external_validation")
def test_two_files_give_the_auc_of_the_reference(case, tmp_path):
    given, whole = case["given"], table(case["data"])
    for name in ("train", "test"):
        whole.filter(split=name).write_csv(tmp_path / f"{name}.csv")
    found = rw.analyze(
        tmp_path / "train.csv",
        truth=given["truth"],
        positive=given["positive"],
        model="m=" + "+".join(given["predictors"]),
        validate=tmp_path / "test.csv",
    )
    assert found.results[0].auc.value == pytest.approx(case["expect"]["auc"])
