"""Cells and text files that were once misread. AUCs are from scikit-learn or by counting pairs."""

import json
import math
import os
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.cli import main
from rocwise.errors import InputError, UnsupportedError
from rocwise.io.files import Upload, categories, open_table, opening
from rocwise.validation.convert import as_labels
from tests.io.files.helpers import column, text_table, values
from tests.reference import SAMPLES

FAULTS = SAMPLES.parent / "faults"
MEASURED = [5.6, 4.1, 7.8, 11.6, 17.8, 9.6, 6.5, 2.5, 24.1, 3.1]


def analysed(data, **options):
    usual = {"truth": "sick", "scores": "marker", "cutoff": "none", "replicates": 10}
    return rw.analyze(data, **usual | options).to_dict()


def rows_and_auc(data, **options):
    record = analysed(data, **options)
    return record["rows"]["used"], round(record["results"][0]["auc"]["value"], 4)


@pytest.fixture(params=["small", "large"])
def either_reader(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(opening, "LARGE_BYTES", 0)


@pytest.mark.usefixtures("either_reader")
@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("code_999.csv", {"missing_code": 999}, (21, 0.9167)),
        ("code_999.csv", {"missing_code": ["-9", "marker=99,999"]}, (21, 0.9167)),
        ("code_999.csv", {"missing_code": {"marker": [999]}}, (21, 0.9167)),
        ("code_999.csv", {"missing_code": 999, "memory": 1000}, (21, 0.9167)),
        ("code_999.csv", {"missing_code": "marker=none"}, (24, 0.6875)),
        ("thousands_point_tab.txt", {"decimal": "comma"}, (24, 0.875)),
        ("thousands_point_tab.txt", {"decimal": "comma", "memory": 1000}, (24, 0.875)),
        ("thousands_point_tab.txt", {"decimal": "point"}, (24, 0.375)),
        ("units_in_cells.csv", {}, (24, 0.875)),
        ("arrows.csv", {}, (24, 0.875)),
    ],
)
def test_text_files_give_the_right_auc(name, options, expected):
    assert rows_and_auc(FAULTS / name, **options) == expected


@pytest.mark.usefixtures("either_reader")
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("code_999.csv", ["row 15", "--missing-code 999", "--missing-code marker=none"]),
        ("thousands_point_tab.txt", ["Row 4", "--decimal point", "--decimal comma"]),
        ("cut_character.csv", ["Line 91", "broken character"]),
    ],
)
def test_the_command_stops_and_names_each_reading(name, words, capsys):
    assert main(["analyze", str(FAULTS / name), "--truth", "sick", "--score", "marker"]) == 2
    message = capsys.readouterr().err
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize("code", [99, 999, 9999, -9, -99, -999])
@pytest.mark.parametrize("times", [1, 3])
def test_a_code_far_from_the_rest_stops(code, times):
    with pytest.raises(InputError, match=f"holds {code}, far") as raised:
        column(MEASURED + [code] * times).numbers("x", about="scores")
    assert raised.value.about == "missing_code"


def test_codes_are_found_together_in_frames_and_by_the_library():
    frame = {"sick": [0, 1] * 6, "marker": [*MEASURED, 999, -9]}
    with pytest.raises(InputError, match="missing_code='-9,999'"):
        analysed(frame)
    with pytest.raises(InputError, match="holds -9,"):
        analysed(frame, missing_code=999)
    expected = round(roc_auc_score(frame["sick"][:10], MEASURED), 4)
    assert rows_and_auc(frame, missing_code="-9,999") == (10, expected)
    with pytest.raises(InputError, match="holds 999"):
        rw.roc("sick", "marker", data=FAULTS / "code_999.csv")
    with pytest.raises(InputError, match="takes a number"):
        analysed(frame, missing_code="marker=nine")


@pytest.mark.parametrize(
    "cells",
    [
        [45, 52, 61, 70, 83, 38, 99],
        [95, 96, 97, 97, 95, 96, 99, 99],
        [1, 25, 50, 75, 99, 99, 25, 50],
        [-9, -4, -2, 0, 3, 5, 7, -1],
        [12, 40, 230, 999, 3100, 75, 8],
    ],
)
def test_a_value_among_the_rest_is_no_code(cells):
    assert values(column(cells).numbers("x", about="scores")) == cells


def test_skewed_markers_are_seldom_stopped():
    rng, stops, markers = np.random.default_rng(3), 0, 20_000
    draws = np.rint(rng.lognormal(rng.uniform(1, 6, (markers, 1)), 1.2, (markers, 40)))
    for marker in draws[np.isin(draws.max(axis=1), [99, 999, 9999])]:
        try:
            open_table({"x": marker}).numbers("x", about="scores")
        except InputError:
            stops += 1
    assert stops < markers / 1000


def test_a_shared_code_reaches_the_outcome_but_not_counts_or_clusters():
    frame = {"sick": [0, 1, 0, 1, 9], "marker": [1, 2, 3, 4, 5], "n": [9, 1, 1, 1, 1]}
    expected = 4, round(roc_auc_score([0, 1, 0, 1], [1, 2, 3, 4], sample_weight=[9, 1, 1, 1]), 4)
    assert rows_and_auc(frame, count="n", missing_code=9) == expected
    assert rows_and_auc(frame, cluster="n", missing_code=9) == (4, 0.75)


def test_labelled_codes_are_not_measurements(tmp_path):
    assert rows_and_auc(FAULTS / "labelled_missing.dta") == (22, 0.8595)
    frame = pd.DataFrame({"x": [*MEASURED, 77], "pain": range(11)})
    labels = {"x": {77: "hämolytisch"}, "pain": {0: "no pain", 10: "worst"}}
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=labels)
    table = open_table(tmp_path / "t.sav")
    assert values(table.numbers("pain", about="scores")) == list(range(11))
    with pytest.raises(InputError, match="holds 77, far"):
        table.numbers("x", about="scores")


@pytest.mark.parametrize("separator", ",\t")
def test_three_decimals_alone_are_decimals(separator):
    assert values(column(["1.069", "2.439", "0"], separator).numbers("x")) == [1.069, 2.439, 0]
    assert values(column(["1.069", "0.5", "767"], separator).numbers("x")) == [1.069, 0.5, 767]


@pytest.mark.usefixtures("either_reader")
@pytest.mark.parametrize("pair", [("{}.1", "{}.10"), ("0{}", "{}"), ("A{}", "a{}")])
def test_cluster_ids_are_kept_as_written(pair, tmp_path):
    frame = pl.read_csv(FAULTS / "cluster_ids.csv", schema_overrides={"patient": pl.String})
    ids = [pair[row // 2 % 2].format(1 + row // 4) for row in range(24)]
    frame = frame.with_columns(patient=pl.Series(ids))
    frame.write_csv(tmp_path / "t.csv")
    for data in (FAULTS / "cluster_ids.csv", tmp_path / "t.csv", tmp_path, frame.to_pandas()):
        direct = rw.roc("sick", "marker", cluster="patient", data=data).auc().se
        studied = analysed(data, cluster="patient")["results"][0]["auc"]["se"]
        assert (direct, studied) == pytest.approx((0.07034, 0.07034), abs=5e-6)


def test_one_id_is_chosen_as_written():
    frame = {"sick": [0, 1] * 2, "marker": [1, 2, 4, 3], "id": ["1.1", "1.1", "1.10", "1.10"]}
    assert rows_and_auc(frame, where="id=1.10", independent=True) == (2, 0)


@pytest.mark.parametrize(
    ("cells", "expected", "cautions"),
    [
        (["5.6ng/mL", "12 NG/ML ↑", "NA", "↓ 1e-2 ng/ml"], [5.6, 12, None, 0.01], 2),
        (["1,5 µg/L", "2,25 ug/L", "3 μg/L"], [1.5, 2.25, 3], 1),
        (["5.6×10^9/L", "12×10^9/L"], [5.6, 12], 1),
        (["5.6 10^9/L", "12 10^9/L"], [5.6, 12], 1),
        (["65岁", "70 岁"], [65, 70], 1),
        (["12.5%↑", "3%"], [0.125, 0.03], 1),
        (["<0.5", "2 mg", "3 mg"], [np.nextafter(0.5, 0), 2, 3], 2),
    ],
)
def test_one_unit_and_arrows_are_read_and_reported(cells, expected, cautions):
    numbers = column(cells).numbers("x")
    assert (values(numbers), len(numbers.cautions)) == (expected, cautions)


@pytest.mark.parametrize("odd", ["3 mg/L", "3"])
def test_mixed_units_stop_and_are_marked(odd):
    table = column(["5 ng/mL", odd, "7 ng/mL"])
    with pytest.raises(InputError, match=f"mixes units: row 3 holds '{odd}', and row 2"):
        table.numbers("x")
    assert table.describe(["x"])[0].problems == ((3, odd),)


def test_units_are_not_compared_batch_by_batch():
    with pytest.raises(UnsupportedError, match="units in its cells"):
        analysed(FAULTS / "units_in_cells.csv", memory=1000)


def test_only_the_cell_with_the_other_decimal_mark_is_marked():
    described = open_table(FAULTS / "p_eu4.txt").describe()
    assert [each.problems for each in described] == [(), (), ((32, "12.5"),)]


@pytest.mark.parametrize(
    ("encoding", "cells"),
    [
        ("utf-8", ["±", "+"]),
        ("gbk", ["男", "女", "女", "女"]),
        ("gbk", ["1.5", "＜0.01", "2↑", "未测"]),
        ("gbk", ["＋", "－"]),
        ("gbk", ["1.5", "3", "≥200", "7"]),
        ("big5", ["是", "否"]),
        ("windows-1252", ["sí", "no"]),
        ("windows-1252", ["–", "1"]),
    ],
)
def test_files_with_little_text_get_a_documented_encoding(encoding, cells):
    table = text_table("y,x\n" + "".join(f"{cell},1\n" for cell in cells * 5), encoding)
    assert table.cells("y").to_list() == cells * 5


def test_spss_text_in_another_encoding():
    with pytest.raises(InputError, match="encoding='gb18030'"):
        open_table(FAULTS / "gbk_text.sav")
    assert rows_and_auc(FAULTS / "gbk_text.sav", encoding="gb18030") == (24, 0.875)


def test_a_file_that_crashes_readstat_gives_a_message():
    with pytest.raises(InputError, match="cut short, damaged"):
        open_table(FAULTS / "crashes_readstat.sav")


def test_a_table_may_start_with_an_underscore(tmp_path):
    for name in ("a.csv", "_c.csv", "_SUCCESS", "_temporary/b.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("y,x\n1,2\n")
    for place in (tmp_path, tmp_path / "*.csv", tmp_path / "*"):
        assert [path.name for path in open_table(place).origin.paths] == ["_c.csv", "a.csv"]


def graded(grades):
    marker = pd.Categorical([grades[at] for at in (2, 0, 1, 2, 0, 1)], grades, ordered=True)
    return pd.DataFrame({"sick": [1, 0, 1, 1, 0, 0], "marker": marker})


@pytest.mark.parametrize("grades", [["low", "mid", "high"], ["3", "2", "1"], [3, 2, 1]])
@pytest.mark.parametrize("writer", ["parquet", "feather"])
@pytest.mark.parametrize("has_pyarrow", [True, False])
def test_an_ordered_category_keeps_its_order_or_asks_for_it(
    grades, writer, has_pyarrow, tmp_path, monkeypatch
):
    frame, path, expected = graded(grades), tmp_path / "t", (6, round(8.5 / 9, 4))
    getattr(frame, f"to_{writer}")(path)
    assert rows_and_auc(frame) == rows_and_auc(pa.table(frame)) == expected
    monkeypatch.setattr(categories, "find_spec", lambda _: has_pyarrow)
    if has_pyarrow and (writer, grades) != ("parquet", [3, 2, 1]):
        assert rows_and_auc(path) == expected
    else:
        with pytest.raises(InputError, match=r"ordered category.*levels="):
            analysed(path)
    assert rows_and_auc(path, levels=grades) == expected


@pytest.mark.parametrize(
    "groups", [[10, 2, 1], ["b", "C", "a"], [2.5, -1.5, 0.5], ["乙", "甲", "丙"]]
)
def test_groups_have_one_order(groups, tmp_path):
    frame = pd.DataFrame({"sick": [0, 1] * 12, "marker": range(24), "g": np.repeat(groups, 8)})
    frame.to_csv(tmp_path / "t.csv", index=False)
    expected = sorted(groups, key=lambda g: g.lower() if isinstance(g, str) else g)
    assert list(as_labels(frame["g"], "g").values) == expected
    for data in (frame, frame[::-1], tmp_path / "t.csv"):
        for memory in (None, 1000):
            results = analysed(data, by="g", memory=memory)["results"]
            assert [each["group"] for each in results if each["group"] is not None] == expected


def test_a_label_is_shown_in_its_most_used_spelling():
    assert column(["male", "Male", "Male", "F"]).labels("x").values == ("F", "Male")


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_json_lines_with_nan_and_infinity(separators):
    numbers = [0.1 + 0.2, math.nan, math.inf, -math.inf, 2]
    lines = [json.dumps({"x": x, "note": '": NaN'}, separators=separators) for x in numbers]
    table = open_table(Upload("t.jsonl", "\n".join(lines).encode()))
    assert values(table.numbers("x")) == [0.1 + 0.2, None, math.inf, -math.inf, 2]
    assert set(table.cells("note")) == {'": NaN'}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_not_utf8(tmp_path, capsys):
    path = tmp_path / os.fsdecode(b"\xb2\xe2.parquet")
    with path.open("wb") as file:
        pl.DataFrame({"sick": [0, 1, 0, 1] * 9, "marker": [1, 2, 3, 4] * 9}).write_parquet(file)
    assert rows_and_auc(path) == rows_and_auc(path, memory=1000) == (36, 0.75)
    assert main(["analyze", str(path), "--truth", "sick", "--score", "marker"]) == 0
    assert "0.750" in capsys.readouterr().out


@pytest.mark.parametrize("mark", ["-", ""])
def test_predictions_of_one_class_beside_gaps_stop(tmp_path, mark):
    path = tmp_path / "calls.csv"
    rows = f"阳性,阳性\n阳性,{mark}\n阴性,阳性\n阴性,{mark}\n"
    path.write_text("y,call\n" + rows * 5, "utf-8")
    with pytest.raises(InputError, match="never taken as negative"):
        rw.analyze(path, truth="y", predicted="call")
    with pytest.raises(InputError, match="never taken as negative"):
        rw.confusion("y", "call", data=path)


def test_a_dash_named_as_negative_is_negative_in_predictions_too(tmp_path):
    path = tmp_path / "calls.csv"
    path.write_text("y,call\n" + "阳性,阳性\n阳性,-\n-,阳性\n-,-\n-,-\n" * 5, "utf-8")
    found = rw.analyze(path, truth="y", predicted="call", negative="-").results[0].subject
    assert found.n == 25
    assert float(found.recall()) == pytest.approx(5 / 10)
    assert float(found.specificity()) == pytest.approx(10 / 15)
