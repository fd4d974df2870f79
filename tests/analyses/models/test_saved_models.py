"""A model is saved without its rows, and gives new rows the same risks."""

import csv
import json
import pickle

import numpy as np
import openpyxl
import pandas as pd
import pytest

import rocwise as rw
from rocwise.cli import main
from tests.analyses.models.test_regression import patients

NOTES = ["=1+1", "+SUM(A1)", "@x", "-2.50", "++", "http://example.org"]


@pytest.fixture(scope="module")
def model():
    return rw.combine("y", ["age", "pct", "site"], data=patients(), log="pct", spline="age")


@pytest.fixture
def folder(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.save("model.json")
    new = patients(6, seed=5).drop(columns="y").assign(note=NOTES, id=[f"00{k}" for k in range(6)])
    new.loc[2, "pct"], new.loc[3, "age"] = np.nan, 130
    new.to_csv("new.csv", index=False)
    return new


def test_a_loaded_model_is_the_same_model(model, folder):
    kept = rw.load("model.json")
    assert type(kept) is rw.LogisticModel
    np.testing.assert_array_equal(kept.predict(data=folder), model.predict(data=folder))
    assert repr(kept) == repr(model) == repr(pickle.loads(pickle.dumps(kept)))
    assert kept.to_dict().items() <= model.to_dict().items()
    assert kept.ratio("age", 70, 50).low == pytest.approx(model.ratio("age", 70, 50).low)


def test_the_file_does_not_grow_with_the_rows(tmp_path):
    sizes = []
    for n in (200, 2000):
        rw.combine("y", ["CD4+", "site"], data=patients(n), repeats=1).save(tmp_path / f"{n}.json")
        sizes.append((tmp_path / f"{n}.json").stat().st_size)
    assert sizes[1] < 1.1 * sizes[0]


def test_ratings_keep_their_numbers_in_new_rows():
    data = patients()
    order = ["low", "middle", "high"]
    data["grade"] = pd.Categorical.from_codes(np.arange(240) % 3, order, ordered=True)
    fitted = rw.combine("y", ["grade", "pct"], data=data)
    new = data[data.grade != "low"]
    fewer = new.assign(grade=new.grade.cat.remove_unused_categories())
    np.testing.assert_array_equal(fitted.predict(data=fewer), fitted.predict(data=data)[new.index])


def test_a_damaged_model_is_refused(folder, tmp_path):
    record = json.loads((tmp_path / "model.json").read_text("utf-8"))
    record["state"]["coefficients"].pop()
    (tmp_path / "short.json").write_text(json.dumps(record))
    with pytest.raises(rw.InputError, match="damaged"):
        rw.load("short.json")


def test_a_workbook_gets_the_risks_and_keeps_text_as_text(model, folder, capsys):
    assert main(["predict", "model.json", "new.csv", "-o", "out.xlsx"]) == 0
    header, *rows = openpyxl.load_workbook("out.xlsx").active.iter_rows()
    cells = {name.value: [row[at] for row in rows] for at, name in enumerate(header)}
    assert list(cells) == [*folder, "Risk"]
    risks = np.array([cell.value for cell in cells["Risk"]], float)
    np.testing.assert_allclose(risks, model.predict(data=folder), rtol=1e-12)
    assert [cell.value for cell in cells["id"]] == list(folder.id)
    assert [cell.value for cell in cells["note"]] == [*NOTES[:3], -2.5, *NOTES[4:]]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells["note"])
    printed = " ".join(capsys.readouterr().out.split())
    assert "pct is missing in 1 of the rows" in printed
    assert "In 1 of the rows, age lies outside" in printed


def test_a_csv_file_starts_no_formula(folder, tmp_path):
    assert main(["predict", "model.json", "new.csv", "-o", "out.csv"]) == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["note"] for row in rows] == [*(f"'{note}" for note in NOTES[:3]), *NOTES[3:]]
    assert [row["id"] for row in rows] == list(folder.id)
    assert rows[2]["Risk"] == ""


def test_a_report_gives_a_column_for_each_model(folder, capsys):
    study = rw.analyze(patients(), truth="y", model=["a=age", "b=age+site"], cutoff="none")
    study.save("report.json")
    assert main(["predict", "report.json", "new.csv", "--json"]) == 0
    risks = json.loads(capsys.readouterr().out)["risks"]
    for result in study.results:
        expected = result.combination.predict(data=folder)
        assert risks[f"Risk ({result.name})"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("model.json new.csv -o new.csv --force", "would overwrite the input"),
        ("model.json new.csv -o out.pdf", ".xlsx or .csv"),
        ("model.json lacking.csv -o out.csv", "no column 'pct'"),
        ("model.json unseen.csv -o out.csv", "site holds 'z', which the model never met"),
        ("plain.json new.csv -o out.csv", "holds no model"),
        ("model.pkl new.csv -o out.csv", "holds no model"),
        ("model.json new.csv --at 5 -o out.csv", "--at"),
        ("model.json", "MODEL FILE"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(model, folder, tmp_path, capsys, line, words):
    folder.drop(columns="pct").to_csv("lacking.csv", index=False)
    folder.assign(site="z").to_csv("unseen.csv", index=False)
    (tmp_path / "plain.json").write_text('{"schema": 1, "results": []}')
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(model))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["predict", *line.split()]) == 2
    assert words in " ".join(capsys.readouterr().err.split())
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
