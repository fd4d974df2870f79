"""Each kind of study, in each browser, from a file to Word with the numbers of the command."""

import shlex
from typing import NamedTuple

import docx
import numpy as np
import openpyxl
import polars as pl
import pytest

from rocwise.app.fields import FIELDS, KINDS
from rocwise.cli import main
from tests.analyses.readers.simulated import long_table
from tests.contract import cohort


class Visit(NamedTuple):
    """The table, what is filled in on the page, and the command that means the same."""

    table: str | None
    entries: dict
    command: str


def write_tables(folder):
    rows = pl.DataFrame(cohort(200)).with_columns(
        pl.col(pl.Boolean).cast(int), pl.col(pl.Float64).round(3)
    )
    rows = rows.with_columns(
        status=pl.col("dead") * (1 + (pl.col("ward") % 4 == 0)),
        second=(pl.col("x2") > 0).cast(int),
        guess=pl.Series(np.digitize(rows["x1"], [-0.4, 0.4])),
    ).drop("set", "ward", "p_1", "p_2")
    rows[:120].write_csv(folder / "cohort.csv")
    rows[120:].write_csv(folder / "later.csv")
    long_table().write_csv(folder / "readings.csv")
    samples = [f"S{at}" for at in range(40)]
    groups = ["tumour", "normal"] * 20
    pl.DataFrame({"sample": samples, "tissue": groups})[::-1].write_csv(folder / "samples.csv")
    levels = np.random.default_rng(0).normal(size=(30, 40)).round(2)
    levels[:3, ::2] += 2
    genes = pl.DataFrame({"gene": [f"G{at}" for at in range(30)]})
    genes.hstack(pl.DataFrame(levels, samples, orient="row")).write_csv(folder / "genes.csv")
    counts = "A,30,8,5,60 B,45,20,4,70 C,18,3,9,50 D,60,11,15,90 E,22,15,2,40 F,35,4,12,80"
    (folder / "studies.csv").write_text("\n".join(["author,TP,FP,FN,TN", *counts.split()]))


VISITS = {
    "markers": Visit(
        "cohort.csv",
        {"truth": "y", "scores": ["x1", "x2"], "cutoff:x1": "0.2", "cutoff:x2": "-0.1"}
        | {"name:y": "Sepsis", "value:y:1": "Septic", "value:y:0": "Control", "size": "120"},
        "analyze cohort.csv --truth y --score x1 --score x2 --cutoff x1=0.2 --cutoff x2=-0.1 "
        "--names y=Sepsis --value-names y:1=Septic --value-names y:0=Control --size 120",
    ),
    "model": Visit(
        "cohort.csv",
        {"truth": "y", "covariate": ["x2"], "scores": ["x1"], "validate": "later.csv"}
        | {"select": "backward", "nomogram": ["on"], "cutoff": "none", "replicates": "50"},
        "analyze cohort.csv --truth y --score x1 --covariate x2 --combine --validate later.csv "
        "--select backward --nomogram --cutoff none --replicates 50",
    ),
    "follow-up": Visit(
        "cohort.csv",
        {"truth": "status", "side:0": "negative", "side:1": "positive", "side:2": "competing"}
        | {"time": "t", "time_unit": "years", "at": "5", "scores": ["x1"], "cutoff": "none"}
        | {"value:status:2": "Other death"},
        "analyze cohort.csv --truth status --competing 2 --time t --time-unit years --at 5 "
        "--score x1 --cutoff none --value-names 'status:2=Other death'",
    ),
    "tests": Visit(
        "cohort.csv",
        {"truth": "y", "predicted": ["said", "second"]},
        "analyze cohort.csv --truth y --predicted said --predicted second",
    ),
    "counts": Visit(
        None,
        {"table-tp": "85", "table-fp": "20", "table-fn": "15", "table-tn": "180"},
        "table 85 20 15 180",
    ),
    "agreement": Visit(
        "cohort.csv",
        {"agreement": ["stage", "guess"], "kappa_weights": "linear"},
        "analyze cohort.csv --agreement stage --agreement guess --kappa-weights linear",
    ),
    "readers": Visit(
        "readings.csv",
        {"truth": "truth", "modality": "mode", "scores": ["rating"]},
        "analyze readings.csv --truth truth --score rating --reader reader --case case "
        "--modality mode",
    ),
    "adjusted": Visit(
        "cohort.csv",
        {"truth": "y", "adjust": ["x2"], "scores": ["x1"], "cutoff": "none", "replicates": "50"},
        "analyze cohort.csv --truth y --score x1 --adjust x2 --cutoff none --replicates 50",
    ),
    "screen": Visit(
        "genes.csv",
        {"samples": "samples.csv", "truth": "tissue", "positive": "tumour"},
        "analyze genes.csv --samples samples.csv --truth tissue --positive tumour",
    ),
    "meta": Visit(
        "studies.csv",
        {"study": "author"},
        "analyze studies.csv --tp TP --fp FP --fn FN --tn TN --study author",
    ),
    "classes": Visit(
        "cohort.csv",
        {"truth": "stage", "scores": ["x1"], "replicates": "50"},
        "analyze cohort.csv --truth stage --score x1 --classes 0,1,2 --replicates 50",
    ),
    "detections": Visit(
        "cohort.csv",
        {"truth": "y", "total_positives": "90", "images": "40", "scores": ["x1"]}
        | {"false_positives": "0.5"},
        "analyze cohort.csv --truth y --score x1 --total-positives 90 --images 40 "
        "--false-positives 0.5",
    ),
    "labels": Visit(
        "cohort.csv",
        {"truth": "stage", "predicted": ["guess"], "replicates": "50"},
        "analyze cohort.csv --truth stage --predicted guess --replicates 50",
    ),
}


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    write_tables(folder := tmp_path_factory.mktemp("tables"))
    return folder


@pytest.fixture
def command(tables, monkeypatch):
    """Run a command in the tables' folder, once for both browsers, and give the file it wrote."""
    monkeypatch.chdir(tables)

    def run(line, output):
        small = ["--dpi", "50"] * (line.startswith("analyze") and output.endswith(".docx"))
        if not (tables / output).exists():
            assert main([*shlex.split(line), *small, "--lang", "en", "-o", output]) == 0
        return tables / output

    return run


def cells(path):
    found = docx.Document(str(path)).tables
    return [[cell.text for cell in row.cells] for table in found for row in table.rows]


def test_every_kind_has_its_visit_and_every_field_its_kind():
    assert {*VISITS, "power", "predict"} == KINDS.keys()
    assert {name for kind in KINDS.values() for name in kind.fields} >= FIELDS.keys()


@pytest.mark.parametrize("kind", VISITS)
def test_from_a_file_to_word(visitor, command, tables, kind):
    visit = VISITS[kind]
    visitor.fill("kind", kind)
    if visit.table:
        visitor.give_file("file", tables / visit.table)
    for name, value in visit.entries.items():
        if name in FIELDS and FIELDS[name].form.kind == "file":
            visitor.give_file(name, tables / value)
        else:
            visitor.fill(name, value)
    visitor.fill("dpi", "50")  # for speed
    visitor.click("#analyse")
    found = cells(visitor.download("docx"))
    assert len(found) > 3
    assert found == cells(command(visit.command, f"{kind}.docx"))


def test_a_sample_size_in_word(visitor, capsys):
    for name, value in {"kind": "power", "power-auc": "0.75", "power-power": "80%"}.items():
        visitor.fill(name, value)
    visitor.click("#analyse")
    paragraphs = [each.text for each in docx.Document(str(visitor.download("docx"))).paragraphs]
    assert main(["power", "--auc", "0.75", "--power", "0.8", "--lang", "en"]) == 0
    assert capsys.readouterr().out.splitlines()[0] in paragraphs
    assert "rocwise power --auc 0.75 --power 0.8" in paragraphs


def test_a_model_from_the_page_is_applied_to_new_patients(visitor, command, tables):
    visitor.fill("kind", "model")
    visitor.give_file("file", tables / "cohort.csv")
    for name, value in {"truth": "y", "scores": ["x1", "x2"], "cutoff": "none"}.items():
        visitor.fill(name, value)
    visitor.fill("replicates", "50")
    visitor.click("#analyse")
    model = visitor.download("json")
    visitor.fill("kind", "predict")
    visitor.give_file("file", tables / "later.csv")
    visitor.give_file("predict-model", model)
    visitor.click("#analyse")

    command("analyze cohort.csv --truth y --score x1 --score x2 --combine --cutoff none", "m.json")
    books = visitor.download("xlsx"), command("predict m.json later.csv", "risks.xlsx")
    found, expected = (list(openpyxl.load_workbook(path).active.values) for path in books)
    assert found == expected
    assert all(0 < row[-1] < 1 for row in found[1:])


def test_by_keyboard_alone(visitor, command, tables):
    """Only the system's own dialogue for files is beyond the driver's keys."""
    from selenium.webdriver import ActionChains, Keys

    def press(*keys):
        ActionChains(visitor.driver).send_keys(*keys).perform()
        visitor.wait()

    def tab_to(selector):
        for _ in range(80):
            if visitor.texts(f"{selector}:focus"):
                return
            press(Keys.TAB)
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("[name=kind]")
    for _ in range(list(KINDS).index("tests")):
        press(Keys.DOWN)
    tab_to("#choose")
    visitor.give_file("file", tables / "cohort.csv")
    assert visitor.texts("#truth:focus")
    press("y")
    for column in VISITS["tests"].entries["predicted"]:
        tab_to(f"[name=predicted][value={column}]")
        press(Keys.SPACE)
    tab_to("#analyse")
    press(Keys.ENTER)
    tab_to("#docx")
    press(Keys.ENTER)
    expected = command(VISITS["tests"].command, "tests.docx")
    assert cells(visitor.downloaded("docx")) == cells(expected)
