"""How a table becomes a study: layouts, comparisons, scales and repeated subjects."""

import json
import operator
import shlex
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.cli import main
from rocwise.errors import InputError
from rocwise.i18n import shell
from rocwise.io.files import open_table

FAULTS = Path(__file__).parents[1] / "data" / "faults"
SIGNS = {
    ">=": operator.ge,
    "≤": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "!=": operator.ne,
}
SMALL_MEMORY = "20KB"


@pytest.fixture
def command(capsys, monkeypatch):
    """Run ``rocwise analyze``, and give its JSON, or its message if it stops."""
    monkeypatch.chdir(FAULTS)
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(shell, "_WINDOWS", False)

    def run(line, stops=False):
        code = main(["analyze", *shlex.split(line), "--json"])
        out, err = capsys.readouterr()
        assert code == (2 if stops else 0), err
        return " ".join(err.split()) if stops else json.loads(out)

    return run


@pytest.fixture
def suggested(command):
    def run(file):
        line = command(str(file))["commands"][0]
        return command(line.removeprefix("rocwise analyze").removesuffix("-o report.html"))

    return run


@pytest.fixture
def cohort():
    rng = np.random.default_rng(1)
    grade = rng.integers(0, 7, 600)
    age = pl.Series(rng.integers(20, 60, 600)).scatter(range(0, 600, 17), None)
    x = grade + rng.normal(0, 3, 600)
    return pl.DataFrame({"grade": grade, "y": grade >= 3, "age": age, "x": x})


def auc_and_n(record):
    result = record["results"][0]
    return round(result["auc"]["value"], 4), result["n"]


def analyze(data, **options):
    return rw.analyze(data, **{"cutoff": "none", "lang": "en"} | options)


def saved(frame, folder):
    frame.write_csv(folder / "t.csv")
    return folder / "t.csv"


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("side_by_side.csv", (0.8917, 22)),
        ("side_by_side_whole.csv", (0.8819, 24)),
        ("two_sheets.xlsx", (0.875, 24)),
    ],
)
def test_a_column_or_a_sheet_per_group_is_suggested(suggested, file, expected):
    record = suggested(file)
    assert auc_and_n(record) == expected
    assert record["rows"]["dropped"] == 0


def test_group_columns_can_be_named_and_may_be_three():
    table = {"a": [1, 2, 3, None], "b": [2.5, 4, 5, 6], "c": [7, 8, None, None]}
    two = analyze(table, group_column=["a", "b"], positive="b", truth="arm", scores="PCT")
    assert (two.results[0].name, two.results[0].auc.value) == ("PCT", pytest.approx(11 / 12))
    three = rw.analyze(table, group_column=list(table), classes=list(table))
    assert three.findings.rows.classes == {"a": 3, "b": 4, "c": 2}
    with pytest.raises(InputError, match="two or more groups"):
        analyze(table, group_column="a")


def test_each_sheet_may_number_its_own_subjects_and_order_its_own_columns(tmp_path, suggested):
    book = openpyxl.Workbook()
    book.remove(book.active)
    cases, controls = book.create_sheet("病例组"), book.create_sheet("对照组")
    high, low = [5.5, 3.1, 7.2, 9.9], [1.5, 4.2, 2.2, 6.1]
    for row in [("编号", "CRP"), *enumerate(high)]:
        cases.append(row)
    for row in [("编号", "crp"), *enumerate(low)]:
        controls.append(row[::-1])
    book.save(tmp_path / "t.xlsx")
    assert auc_and_n(suggested(tmp_path / "t.xlsx")) == (13 / 16, 8)


def test_a_two_by_two_table_ranks_by_meaning(suggested, command, tmp_path):
    (cutoff,) = suggested("two_by_two.csv")["results"][0]["cutoffs"]
    assert [cutoff[cell] for cell in ("tp", "fn", "tn", "fp")] == [85, 15, 180, 20]
    flags = "--score 超声 --count 恶性 --count 良性"
    assert auc_and_n(command(f"two_by_two.csv {flags}")) == (0.875, 300)
    (tmp_path / "t.csv").write_text("超声,恶性,良性\n有血流,85,20\n无血流,15,180\n", "utf-8")
    assert "无血流,有血流" in command(f"{tmp_path / 't.csv'} {flags}", stops=True)


def test_a_dash_among_ratings_is_not_dropped_unasked(command, suggested):
    flags = "dash3.xlsx --truth 结局 --score 尿蛋白"
    assert "-,弱阳性,阳性,强阳性" in command(f"{flags} --levels 弱阳性,阳性,强阳性", stops=True)
    assert auc_and_n(command(f"{flags} --levels 弱阳性,阳性,强阳性 --missing-code -"))[1] == 68
    auc, n = auc_and_n(suggested("dash3.xlsx"))
    assert (round(auc, 3), n) == (0.741, 90)


def test_one_columns_scale_is_not_put_on_another(suggested):
    results = suggested("birads.xlsx")["results"]
    assert [round(each["auc"]["value"], 3) for each in results] == [0.935, 0.850]


def test_a_fold_change_is_no_fold():
    kinds = {column.name: column.kind for column in open_table(FAULTS / "hidden.xlsx").describe()}
    assert kinds["miR-21 fold"] == kinds["Triceps skin fold"] == "number"
    table = {"cv fold": [0, 1, 2] * 4, "skin fold": [12, 15, 18] * 4}
    assert [column.kind for column in open_table(table).describe()] == ["fold", "number"]


def test_an_outcome_from_a_comparison(command):
    record = command("derive_mrs.csv --truth mRS --score marker --positive '>=3'")
    assert auc_and_n(record) == (0.875, 24)
    assert (record["positive"], record["negative"]) == (">=3", "<3")


@pytest.mark.parametrize("memory", [None, SMALL_MEMORY])
@pytest.mark.parametrize("sign", SIGNS)
def test_comparisons_match_a_filter_by_hand(cohort, tmp_path, sign, memory):
    path, compare = saved(cohort, tmp_path), SIGNS[sign]
    found = analyze(
        path,
        truth="age",
        positive=f"{sign}40",
        scores="x",
        where=[f"grade {sign} 3", "x<9"],
        memory=memory,
    )
    kept = cohort.filter(compare(pl.col("grade"), 3), pl.col("x") < 9)
    rows = kept.drop_nulls()
    assert found.results[0].auc.value == pytest.approx(
        roc_auc_score(compare(rows["age"], 40), rows["x"])
    )
    counts = found.findings.rows
    assert (counts.filtered, counts.used) == (600 - kept.height, rows.height)


@pytest.mark.parametrize("memory", [None, SMALL_MEMORY])
def test_a_range_and_a_band_written_as_one(cohort, tmp_path, memory):
    band = pl.when(pl.col("grade") >= 3).then(pl.lit(">=3")).otherwise(pl.lit("0-2"))
    path = saved(cohort.with_columns(band=band), tmp_path)
    options = {"truth": "band", "positive": ">=3", "scores": "x", "memory": memory}
    found = analyze(path, where=["age>=30", "age<50"], **options)
    rows = cohort.filter(pl.col("age").is_between(30, 49))
    assert found.results[0].auc.value == pytest.approx(roc_auc_score(rows["y"], rows["x"]))
    assert found.findings.negative == "0-2"
    with pytest.raises(InputError, match="No row matches"):
        analyze(path, where="age>99", **options)


def test_comparisons_that_leave_doubt_stop(cohort):
    sides = {"truth": "grade", "scores": "x", "positive": ">=4", "negative": "<=2"}
    with pytest.raises(InputError, match="grade!=3"):
        analyze(cohort, **sides)
    assert analyze(cohort, where="grade!=3", **sides).results[0].n == (cohort["grade"] != 3).sum()
    table = {"y": [0, 1] * 3, "x": range(6), "crp": ["<10", "12", "15", "20", "30", "44"]}
    with pytest.raises(InputError, match="may or may not be >5"):
        analyze(table, truth="y", scores="x", where="crp>5")
    assert analyze(table, truth="y", scores="x", where="crp>=10").results[0].n == 5


def test_a_heading_may_hold_a_sign(cohort):
    table = cohort.with_columns((pl.col("age") >= 40).alias("age>=40"))
    found = analyze(table, truth="y", scores="x", where="age>=40=true")
    assert found.results[0].n == (cohort["age"] >= 40).sum()


@pytest.mark.parametrize("memory", [None, SMALL_MEMORY])
def test_a_set_with_no_outcome_is_named(command, cohort, tmp_path, memory):
    message = command("split_unlabelled.csv --truth sick --score marker --split set", stops=True)
    assert "rows of the set 'test' have no outcome" in message
    parts = pl.Series(["train", "test", "external"] * 200)
    table = cohort.with_columns(set=parts, y=pl.when(parts != "external").then("y"))
    with pytest.raises(InputError, match="200 rows of the set 'external' have no outcome"):
        analyze(saved(table, tmp_path), truth="y", scores="x", split="set", memory=memory)


def test_a_reader_study_gets_no_unpaired_test(command):
    flags = "readers_long.csv --truth truth --score rating --by mode"
    message = command(flags, stops=True)
    assert "--cluster case" in message
    assert "--independent" in message
    assert command(f"{flags} --cluster case")["comparisons"] == []
    assert len(command(f"{flags} --independent")["comparisons"]) == 1


def test_folds_that_repeat_each_subject_for_every_tuning_value_stop(cohort):
    once = cohort.with_row_index("rowIndex").with_columns(fold=pl.col("rowIndex") % 5)
    table = pl.concat([once.with_columns(mtry=value) for value in (2, 4)])
    options = {"truth": "y", "scores": "x", "fold": "fold"}
    with pytest.raises(InputError, match="once for each value of mtry"):
        analyze(table, **options)
    assert analyze(table, where="mtry=4", **options).results[0].n == 600


@pytest.mark.parametrize("memory", [None, SMALL_MEMORY])
@pytest.mark.parametrize("name", ["patient", "Subject", "住院号", "user_id"])
def test_a_repeated_id_stops(cohort, tmp_path, name, memory):
    ids = pl.Series(name, np.arange(600) % 300)
    options = {"truth": "y", "scores": "x", "memory": memory}
    path = saved(cohort.with_columns(ids), tmp_path)
    with pytest.raises(InputError, match="independent=True"):
        analyze(path, **options)
    assert analyze(path, independent=True, **options).results[0].n == 600


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"case": [0, 1] * 300}, {}),
        ({"site_id": list(range(6)) * 100}, {}),
        ({"床号": list(range(30)) * 20}, {}),
        ({"序号": list(range(300)) * 2}, {}),
        ({"住院号": range(600), "姓名": [f"张{i % 590}" for i in range(600)]}, {}),
        ({"id": ["NA"] * 100 + [str(i) for i in range(500)]}, {}),
        ({"id": list(range(120)) * 5, "k": np.arange(600) // 120}, {"fold": "k"}),
        ({"id": list(range(300)) * 2, "n": [2] * 600}, {"count": "n"}),
        ({"id": list(range(300)) * 2, "visit": [1] * 300 + [2] * 300}, {"where": "visit=1"}),
        ({"user_id": list(range(3)) * 200}, {"by": "user_id"}),
    ],
)
def test_ordinary_repeats_do_not_stop(cohort, columns, options):
    table = cohort.hstack(pl.DataFrame(columns))
    assert analyze(table, truth="y", scores="x", **options).results[0].auc.value > 0.5
