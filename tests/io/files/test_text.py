import gzip
import hashlib
import io
import random
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocwise.errors import InputError, UnsupportedError
from rocwise.io.files import Upload, open_table, source, text
from tests.io.files.helpers import csv_text, text_table, values
from tests.reference import SAMPLES

BODY = "1,yes,0.5\n2,no,0.25\n3,yes,4\n4,no,1\n"
PLAIN = "id,y,x\n" + BODY


@pytest.mark.parametrize(
    ("encoding", "names", "labels"),
    [
        ("utf-8", "结果,值", "是否"),
        ("utf-8-sig", "结果,值", "是否"),
        ("utf-16", "结果,值", "是否"),
        ("gbk", "y,x", "是否"),
        ("gbk", "诊断结果（王珺录入）,降钙素原", ["阳性", "阴性"]),
        ("big5", "診斷結果,白蛋白濃度", ["陽性", "陰性"]),
        ("cp1252", "Résultat,Créatinine (µmol/L)", ["décédé", "guéri"]),
    ],
)
def test_encodings(encoding, names, labels):
    lines = [names, *(f"{labels[row % 2]},{row}" for row in range(20))]
    table = text_table("\r\n".join(lines), encoding)
    assert table.columns == tuple(names.split(","))
    assert table.labels(table.columns[0]).in_row_order() == tuple(labels)


def test_a_named_encoding_is_obeyed_or_refused():
    upload = Upload("t.csv", "исход,x\nда,1\n".encode("koi8-r"))
    assert open_table(upload, encoding="koi8-r").columns == ("исход", "x")
    for wrong in ("utf-8", "klingon", "hex"):
        with pytest.raises(InputError, match=f"encoding '{wrong}'"):
            open_table(upload, encoding=wrong)


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(
    rows=st.lists(
        st.tuples(st.sampled_from(["yes", "no", "a, b", 'a "b"']), st.integers(0, 9999)),
        min_size=3,
        max_size=12,
    ),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    above=st.sampled_from([[], [["Ward 3, 2024"], []], [["# made"], ["# by hand"]]]),
    below=st.sampled_from([[], [[], ["Note: a, b; c"]], [["Total", "7"]]]),
)
def test_any_dialect_gives_back_the_rows(rows, separator, decimal, end, above, below):
    body = [(label, str(n / 100).replace(".", decimal)) for label, n in rows]
    saved = csv_text([*above, ("y", "x"), *body, *below], separator, lineterminator=end)
    table = text_table(saved, needs=["y", "x"])
    assert values(table.labels("y")) == [label for label, _ in rows]
    assert values(table.numbers("x")) == [n / 100 for _, n in rows]
    assert table.origin.header_row == len(above) + 1


@pytest.mark.parametrize("needs", [(), ("y", "x")])
@pytest.mark.parametrize(
    ("saved", "rows", "skipped"),
    [
        ("Study,,\n,,\n" + PLAIN + ",,\n* fasting,,\n", [4, 5, 6, 7], [1, 9]),
        ("Exported,2024\nBy,Li\n\n" + PLAIN, [5, 6, 7, 8], [1, 2]),
        ("sep=,\n" + PLAIN, [3, 4, 5, 6], [1]),
        ("id,y,x\n,,mg/L\n" + BODY, [3, 4, 5, 6], [2]),
        ("id,y,x\n-,,-\n" + BODY, [3, 4, 5, 6], [2]),
        ("id,y,Blood\n,,x\n" + BODY, [3, 4, 5, 6], [1]),
        (PLAIN + "合计,,5.75\n注：单位为mg/L,见附录\n", [2, 3, 4, 5], [6, 7]),
        (PLAIN + "\nMean,0.5,1.4\nSD,0.6,1.7\nMax,1,4\n\x1a", [2, 3, 4, 5], [7, 8, 9]),
        ("# a b\n" * 60 + PLAIN, [62, 63, 64, 65], list(range(1, 61))),
        (PLAIN.replace("3,", "id,y,x\n\n3,"), [2, 3, 6, 7], [4]),
        (PLAIN.replace("2,", '"2\nb",'), [2, 3, 5, 6], []),
        (PLAIN.replace("\n", ",\n"), [2, 3, 4, 5], []),
        ("id,y,x\n" + BODY.replace("\n", ",\n"), [2, 3, 4, 5], []),
        ("id,y,x,\n" + BODY, [2, 3, 4, 5], []),
        (",y,x\n" + BODY, [2, 3, 4, 5], []),
        ('"y","x"\n' + BODY, [2, 3, 4, 5], []),
        ("y x\n" + BODY.replace(",", " "), [2, 3, 4, 5], []),
        (" " + PLAIN.replace(",", "   ").replace("\n", " \n "), [2, 3, 4, 5], []),
        ("id,y,x\n" + "".join(f"#{line}\n" for line in BODY.split()), [2, 3, 4, 5], []),
        (PLAIN.replace("2,", '2" wide,'), [2, 3, 4, 5], []),
    ],
)
def test_the_table_is_found_among_its_notes(saved, rows, skipped, needs):
    table = text_table(saved, needs=needs)
    assert values(table.labels("y")) == ["yes", "no", "yes", "no"]
    assert values(table.numbers("x")) == [0.5, 0.25, 4, 1]
    assert table.row_numbers.tolist() == rows
    assert [row for row, _ in table.origin.skipped] == skipped


def test_subjects_at_either_end_are_not_taken_for_notes():
    table = text_table("y,x\nyes,haemolysed\nno,1\nyes,2\nno,3\nno,\n")
    assert (table.columns, table.height) == (("y", "x"), 5)
    assert text_table("response,x\nPR,1\nPD,2\nPR,3\nSD,4\n").height == 4


def test_names_that_occur_twice_take_the_heading_of_their_group():
    table = text_table("结局,术前,,术后\n,PCT,CRP,PCT\n是,1,2,3\n否,4,5,6\n", needs=["术后PCT"])
    assert table.columns == ("结局", "术前 PCT", "CRP", "术后 PCT")


def test_classes_may_be_numbered_columns():
    assert text_table("y,0,1\n0,0.9,0.1\n1,0.2,0.8\n").columns == ("y", "0", "1")


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (PLAIN.replace("0.25", "0,25"), "Line 3 of t.csv .* 4, where the header has 3"),
        (PLAIN.replace("2,no,", "2,"), "Line 3 .* 2, where the header has 3"),
        (PLAIN[:-4], "Line 5 .* 2, where"),
        ("id,y,x\n1,0,0,5\n2,1,0,7\n", "Line 2 .* 4, where"),
        (PLAIN.replace("0.25", '"0.25'), "Line 3 .* quotation mark"),
        ("1,0.5\n0,0.25\n", "Row 1 .* data where the column names should be"),
        ("id,y,x\n", "no rows"),
        ("\n ,\n", "no rows"),
        ("", "no rows"),
        ("<html><table>", "not a table"),
        ("\0\1\2\3" * 50, "not a table"),
    ],
)
def test_a_broken_file_is_refused_with_the_place(saved, message):
    with pytest.raises(InputError, match=message):
        text_table(saved)


def test_gzip_and_standard_input(monkeypatch):
    packed = gzip.compress(PLAIN.encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    table = open_table("-")
    assert table.height == 4
    assert table.origin.sha256 == hashlib.sha256(packed).hexdigest()
    with pytest.raises(InputError, match="cannot be read as gzip: it is cut short"):
        open_table(Upload("t.csv.gz", packed[:-9]))


def test_limits_are_refused(monkeypatch):
    monkeypatch.setattr(text, "MOST_CELLS", 10)
    with pytest.raises(UnsupportedError, match="more than 10 cells"):
        text_table(PLAIN)
    monkeypatch.setattr(source, "MOST_BYTES", 2**20)
    with pytest.raises(UnsupportedError, match="more than 1 MB"):
        open_table(Upload("t.csv.gz", gzip.compress(b"0" * 2**21)))


@pytest.mark.parametrize("name", ["sepsis_gbk.csv", "sepsis.xlsx"])
def test_a_damaged_file_gives_only_our_errors(name):
    rng, whole = random.Random(5), (SAMPLES / name).read_bytes()
    for _ in range(25):
        content = bytearray(whole[: rng.choice([len(whole), rng.randrange(len(whole))])])
        content[rng.randrange(len(content))] = rng.choice(b'",\n\0\xff')
        with suppress(InputError):
            table = open_table(Upload(name, bytes(content)))
            assert len(table.describe()) == len(table.columns)
