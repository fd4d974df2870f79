import hashlib

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest

from rocwise.errors import InputError
from rocwise.io.files import Upload, open_table
from tests.io.files.helpers import values

FRAME = pl.DataFrame(
    {
        "y": ["yes", "No ", None],
        "big": [2**53 + 1, None, 2**53],
        "small": pl.Series([0.1, float("nan"), 0.3], dtype=pl.Float32),
        "flag": [True, None, False],
    }
)


def check(table):
    assert values(table.labels("y")) == ["yes", "No", None]
    assert values(table.numbers("big")) == [2**53 + 1, None, 2**53]
    assert values(table.labels("flag")) == [True, None, False]
    assert table.row_numbers.tolist() == [1, 2, 3]


@pytest.mark.parametrize("writer", ["parquet", "ipc", "ipc_stream", "ndjson"])
def test_columnar_files_are_known_by_their_content(writer, tmp_path):
    path = tmp_path / "t [1].data"
    getattr(FRAME, f"write_{writer}")(path)
    content = path.read_bytes()
    for table in (open_table(path), open_table(Upload("t", content))):
        check(table)
        assert table.origin.sha256 == hashlib.sha256(content).hexdigest()
        assert writer == "ndjson" or table.numbers("small").values.dtype == np.float32
    with pytest.raises(InputError, match=r"cut short|Line 3"):
        open_table(Upload("t", content[:-30]), needs=["y"])


def test_json_lines_may_mix_types_and_hold_nan():
    table = open_table(Upload("t.jsonl", b'{"x": 1.5}\n{"x": "12%", "y": NaN}\n\n{"y": 1}\n'))
    assert table.cells("x").to_list() == ["1.5", "12%", None]
    assert values(table.numbers("y")) == [None, None, 1]


@pytest.mark.parametrize(
    "make",
    [
        lambda: FRAME,
        FRAME.lazy,
        lambda: pa.table(FRAME),
        lambda: FRAME.to_pandas(use_pyarrow_extension_array=True),
        lambda: FRAME.to_dict(as_series=False),
    ],
)
def test_frames_of_any_kind(make):
    table = open_table(make())
    check(table)
    assert (table.origin.format, table.origin.sha256) == ("frame", None)


def test_a_frame_may_hold_mixed_cells_and_ordered_categories():
    grade = pd.Categorical(["high", "low", None], ["low", "high"], ordered=True)
    table = open_table(pd.DataFrame({0: [3, "<2", None], "grade": grade}))
    assert values(table.numbers("0")) == [3, np.nextafter(2, 0), None]
    assert values(table.numbers("grade")) == [1, 0, None]


@pytest.mark.parametrize(
    "data",
    [None, [1, 2], {"a": [1], "b": [1, 2]}, {}, {"a": 1}, pd.DataFrame([[1, 2]], None, ["a", "a"])],
)
def test_what_is_no_table_is_refused(data):
    with pytest.raises(InputError):
        open_table(data)


@pytest.mark.parametrize("format", ["sav", "dta"])
def test_value_labels(format, tmp_path):
    path = tmp_path / f"t.{format}"
    frame = pd.DataFrame({"y": [1, 2, 9, 1], "x": [0, 1, 2, 99]}, dtype="int32")
    labels = {"y": {1: "死亡", 2: "存活", 9: "不详"}, "x": {0: "-", 1: "+", 2: "++", 99: "未测"}}
    getattr(pyreadstat, f"write_{format}")(frame, path, variable_value_labels=labels)
    table = open_table(Upload(path.name, path.read_bytes()))
    assert values(table.labels("y")) == ["死亡", "存活", None, "死亡"]
    assert values(table.labels("y", named=[1])) == ["1", "存活", None, "1"]
    assert table.where("y", ["存活"]).row_numbers.tolist() == [2]
    assert values(table.numbers("x")) == [0, 1, 2, None]
    assert table.numbers("x").words[2] == "++"
    with pytest.raises(InputError, match="cut short"):
        open_table(Upload(path.name, path.read_bytes()[:200]))


def test_sas_transport(tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"x": [1.5, None, 3]}), tmp_path / "t.xpt")
    assert values(open_table(tmp_path / "t.xpt").numbers("x")) == [1.5, None, 3]
    with pytest.raises(InputError, match="cut short"):
        open_table(Upload("t.xpt", (tmp_path / "t.xpt").read_bytes()[:-70]))


def test_a_folder_or_pattern_is_one_table(tmp_path):
    files = {
        "site=A/part-0.csv": "y,x\n1,0.5\n0,2\n",
        "site=A/part-1.csv": "y,x\n",
        "site=B%20C/part-0.csv": "x,y\n3,1\n",
        "_SUCCESS": "",
        "site=A/.part-0.csv": "junk",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    for place in (tmp_path, f"{tmp_path}/*/*.csv"):
        table = open_table(place)
        assert values(table.numbers("x")) == [0.5, 2, 3]
        assert values(table.labels("site")) == ["A", "A", "B C"]
        assert len(table.origin.paths) == 3
    assert open_table(tmp_path).preview(1) == [(1, ("1", "0.5", "A"))]
    (tmp_path / "z.csv").write_text("y,score\n1,2\n")
    with pytest.raises(InputError, match=r"z.csv .* differ in the columns 'score', 'x'"):
        open_table(tmp_path)
    with pytest.raises(InputError, match="There is no table at"):
        open_table(tmp_path / "absent.csv")


def test_a_file_that_changed_since_it_was_read_has_no_checksum(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("y,x\n1,2\n")
    edited, gone = open_table(path).origin, open_table(path).origin
    path.write_text("y,x\n1,20\n")
    assert edited.sha256 is None
    path.unlink()
    assert gone.sha256 is None


def test_a_variable_is_found_by_its_label_but_a_name_comes_first(tmp_path):
    frame = pd.DataFrame({"VAR1": [1.0], "VAR2": [2.0], "a": [3.0], "b": [4.0]})
    labels = ["白蛋白(g/L)", "a", "same", "same"]
    pyreadstat.write_sav(frame, tmp_path / "t.sav", column_labels=labels)
    table = open_table(tmp_path / "t.sav")
    assert (table.match("白蛋白"), table.find("a")) == (["VAR1"], "a")
    with pytest.raises(InputError, match="no column 'same'"):
        table.find("same")
