"""What `roc` takes, and what it refuses."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rocwise as rw
from rocwise.validation.outcome import KNOWN_PAIRS

TRUTH, SCORE = [0, 1, 0, 1, 1, 0], [1, 2, 3, 4, 5, 2]
AUC = 7.5 / 9  # by hand: the positives 2, 4 and 5 win 1.5, 3 and 3 of their pairs
WORDS = ["yes" if t else "no" for t in TRUTH]

CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "numpy": np.array,
    "column": lambda v: np.array(v)[:, None],
    "strided": lambda v: np.repeat(v, 2)[::2],
    "objects": lambda v: np.array(v, object),
    "masked": np.ma.array,
    "pandas": pd.Series,
    "pandas nullable": lambda v: pd.Series(v).convert_dtypes(),
    "pandas arrow": lambda v: pd.Series(v).convert_dtypes(dtype_backend="pyarrow"),
    "pandas categorical": lambda v: pd.Series(v, dtype="category"),
    "pandas index": pd.Index,
    "pandas frame": lambda v: pd.DataFrame({"x": v}),
    "polars": pl.Series,
    "arrow": pa.array,
    "arrow chunks": lambda v: pa.chunked_array([v[:2], v[2:]]),
    "arrow dictionary": lambda v: pa.array(v).dictionary_encode(),
}


@pytest.mark.parametrize("make", CONTAINERS.values(), ids=CONTAINERS)
@pytest.mark.parametrize(
    "truth", [TRUTH, WORDS, [bool(t) for t in TRUTH], [2.0 * t - 1 for t in TRUTH]], ids=str
)
def test_containers(make, truth):
    assert rw.roc(make(truth), make(SCORE)).auc().value == pytest.approx(AUC)


@pytest.mark.parametrize(
    "kind",
    [
        "list",
        "objects",
        "pandas",
        "pandas nullable",
        "pandas arrow",
        "pandas categorical",
        "polars",
        "arrow",
    ],
)
@pytest.mark.parametrize("truth", [TRUTH, WORDS, [bool(t) for t in TRUTH]], ids=str)
def test_missing_values(kind, truth):
    columns = CONTAINERS[kind]([*truth, None, truth[1]]), CONTAINERS[kind]([*SCORE, 9, None])
    with pytest.raises(rw.InputError, match="missing='drop'"):
        rw.roc(*columns)
    curve = rw.roc(*columns, missing="drop")
    assert (curve.auc().value, curve.n_dropped) == (pytest.approx(AUC), 2)


@pytest.mark.parametrize("make", [list, pl.Series, pa.array, lambda v: pd.Series(v, dtype="Int64")])
def test_a_null_does_not_round_large_integers(make):
    score = make([*(2**60 + s for s in SCORE), None])
    assert rw.roc([*TRUTH, 1], score, missing="drop").auc().value == pytest.approx(AUC)


@pytest.mark.parametrize(
    "score",
    [
        np.array(SCORE, ">f8"),
        [Decimal(s) / 10 for s in SCORE],
        pl.Series([Decimal(s) for s in SCORE]),
        np.ma.array(SCORE),
        pd.Categorical(["edcba"[s - 1] for s in SCORE], list("edcba"), ordered=True),
        pl.Series(["edcba"[s - 1] for s in SCORE], dtype=pl.Enum(list("edcba"))),
    ],
    ids=lambda score: type(score).__name__,
)
def test_other_kinds_of_score(score):
    assert rw.roc(TRUTH, score).auc().value == pytest.approx(AUC)


@pytest.mark.parametrize(("positive", "negative"), KNOWN_PAIRS)
def test_known_pairs_in_any_spelling(positive, negative):
    truth = [f" {positive} ".upper() if t else str(negative) for t in TRUTH]
    assert rw.roc(truth, SCORE).auc().value == pytest.approx(AUC)


def test_several_values_may_make_a_class():
    truth = ["a", "sick", "b", "worse", "sick", "a"]
    curve = rw.roc(truth, SCORE, positive=["sick", "worse"], negative=["a", "b"])
    assert curve.auc().value == pytest.approx(AUC)
    assert rw.roc(WORDS, SCORE, negative="yes").auc().value == pytest.approx(1 - AUC)


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_tables_come_back_as_they_went_in(make):
    points = rw.roc("Y", "crp", data=make({"y": TRUTH, "CRP (mg/L)": SCORE})).points()
    wanted = {pd.DataFrame: pd.DataFrame, pa.table: pa.Table}.get(make, pl.DataFrame)
    assert isinstance(points, wanted)


@pytest.mark.parametrize(
    ("arguments", "options", "says"),
    [
        (([], []), {}, "empty"),
        ((TRUTH, SCORE[1:]), {}, "truth has 6, score has 5"),
        ((TRUTH, [*SCORE[1:], np.nan]), {}, "1 missing in score"),
        ((TRUTH, [np.nan] * 6), {"missing": "drop"}, "No row is complete"),
        ((WORDS, SCORE), {"positive": "sick"}, "No row has the outcome 'sick'"),
        (([1] * 6, SCORE), {}, "no negative rows"),
        ((TRUTH, WORDS), {}, "row 1 holds 'no'"),
        ((TRUTH, [1j] * 6), {}, "must hold numbers"),
        ((TRUTH, np.ones((6, 2))), {}, "predict_proba"),
        ((TRUTH, [2**70 + s for s in SCORE]), {}, "no 64-bit type"),
        (("y", "s"), {}, "data="),
        (("y", "scroe"), {"data": {"y": TRUTH, "score": SCORE}}, "Did you mean 'score'"),
        (("y", "s"), {"data": 3}, "must be a data frame"),
        ((pd.Series(TRUTH), pd.Series(SCORE)[::-1]), {}, "different indexes"),
        ((TRUTH, SCORE), {"lower": "no"}, "lower="),
        ((TRUTH, SCORE), {"missing": "omit"}, "'raise', 'drop'"),
        ((TRUTH, SCORE), {"count": [1.5] * 6}, "whole numbers"),
        ((TRUTH, SCORE), {"count": [2**62] * 6}, "more than 2\\^53"),
        ((TRUTH, SCORE), {"weight": [np.inf] * 6}, "finite"),
        ((TRUTH, SCORE), {"weight": [1e200] * 6}, "Divide them"),
        ((TRUTH, SCORE), {"weight": [0] * 6}, "no positive rows"),
        ((SCORE, SCORE), {"soft": True}, "from 0 to 1"),
    ],
)
def test_errors_name_the_cause(arguments, options, says):
    with pytest.raises(rw.InputError, match=says) as error:
        rw.roc(*arguments, **options)
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)
    english = str(error.value)
    with rw.language("zh"):
        assert str(error.value) != english


@pytest.mark.parametrize("make", [np.array, pd.Series])
@pytest.mark.parametrize("dtype", [bool, "i1", float])
def test_editing_the_input_later_changes_nothing(make, dtype):
    truth, score = make(np.array(TRUTH, dtype)), make(np.array(SCORE, float))
    weight, cluster = make(np.ones(6)), make(np.arange(6))
    curve = rw.roc(truth, score, weight=weight, cluster=cluster)
    truth[:], score[:], weight[:], cluster[:] = truth[0], 0, 9, 0
    assert (curve.auc().value, curve.auc().se) == pytest.approx(
        (AUC, rw.roc(TRUTH, SCORE).auc().se)
    )


def test_a_table_of_counts():
    curve = rw.roc_from_counts(
        [1, 2, 3, 4, 5], positives=[0, 1, 0, 1, 1], negatives=[1, 1, 1, 0, 0]
    )
    assert curve.auc().to_dict() == pytest.approx(rw.roc(TRUTH, SCORE).auc().to_dict())
    huge = rw.roc_from_counts([1, 2], [10**12, 3 * 10**12], [3 * 10**12, 10**12])
    assert (huge.auc().value, huge.n) == (0.75, 8 * 10**12)


def test_results_pickle():
    curve = pickle.loads(pickle.dumps(rw.roc(WORDS, SCORE)))
    auc = pickle.loads(pickle.dumps(curve.auc()))
    assert (f"{auc:.4f}", float(auc), repr(auc)) == (
        "0.8333",
        pytest.approx(AUC),
        repr(curve.auc()),
    )


@pytest.mark.parametrize("late", ["no", "NO "])
def test_long_text_columns(late):
    truth = np.array([*WORDS * 1000, late])
    curve = rw.roc(truth, [*SCORE * 1000, 0])
    assert curve.auc().value == pytest.approx((AUC * 3000 + 1) / 3001)


def test_integers_of_128_bits_are_read_exactly():
    score = pl.Series([2**60, 2**60 + 1, None], dtype=pl.Int128)
    assert rw.roc(pl.Series([0, 1, 1], dtype=pl.Int128), score, missing="drop").auc() == 1


def test_a_repeated_column_name_and_a_scalar_are_refused_plainly():
    with pytest.raises(rw.InputError, match="Several columns are named 's'"):
        rw.roc("y", "s", data=pd.DataFrame([[0, 1, 2], [1, 2, 1]], columns=["y", "s", "s"]))
    with pytest.raises(rw.InputError, match="one value per row, not int"):
        rw.roc([0, 1], [1, 2], weight=2)


@pytest.mark.parametrize("n", [50, 200_000])
def test_swapped_arguments_are_named_as_such(n):
    with pytest.raises(rw.InputError, match="swapped"):
        rw.roc(np.linspace(0, 1, n), np.arange(n) % 2)


def test_a_column_of_text_names_the_cell_that_is_no_number():
    with pytest.raises(rw.InputError, match=r"row 3 holds '<0\.01'"):
        rw.roc([0, 1, 0, 1], ["2.31", "5", "<0.01", "7"])
