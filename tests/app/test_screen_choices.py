"""Screening many markers on the page, whichever way the table is laid out."""

import io
import shlex

import numpy as np
import openpyxl
import polars as pl
import pytest
from scipy.stats import mannwhitneyu

from rocwise.cli import main

GROUPS = np.array(["tumour", "normal", "adjacent"] * 8)
SAMPLES = [f"S{at}" for at in range(len(GROUPS))]
LEVELS = np.random.default_rng(3).normal(size=(len(GROUPS), 1100)).round(3)
GENES = [f"G{at}" for at in range(LEVELS.shape[1])]
DESCRIBED = pl.DataFrame({"sample": SAMPLES, "tissue": GROUPS})


def in_columns(n):
    return pl.DataFrame(LEVELS[:, :n], GENES[:n], orient="row").hstack(DESCRIBED)


def in_rows(n):
    return pl.DataFrame({"gene": GENES[:n]}).hstack(
        pl.DataFrame(LEVELS[:, :n], SAMPLES, orient="col")
    )


def ranking(client):
    """The AUC of each gene in the workbook, by class too if there are several."""
    book = openpyxl.load_workbook(io.BytesIO(client.send("download/xlsx")[1]))
    found = {}
    for row in book["Ranking"].values:
        for at in (0, 1):
            if row[at] in GENES:
                found[row[: at + 1]] = row[at + 1]
    return found


def area(gene, positive, negative):
    values = LEVELS[:, GENES.index(gene)]
    first, second = values[positive == GROUPS], values[np.isin(GROUPS, negative)]
    return pytest.approx(mannwhitneyu(first, second).statistic / len(first) / len(second))


def test_a_wide_table_is_for_screening_alone(client):
    client.open(in_columns(1100).write_csv())
    assert "1,102 columns" in client.texts("#wide")[0]
    assert "“Screening many genes or markers”" in client.analyse()["error"]
    client.choose({"kind": "screen"})
    assert len(client.texts(".cells thead th")) == 50
    client.choose({"truth": "tissue"})
    client.choose({"design": "sides"})
    sides = {"side:tumour": "positive", "side:normal": "negative", "side:adjacent": "out"}
    assert client.analyse(sides | {"value:tissue:tumour": "Cancer", "dpi": "50"}) is None
    found = ranking(client)
    assert found == {(gene,): area(gene, "tumour", ["normal"]) for gene in GENES}
    assert b"the class Cancer" in client.send("report")[1]


def test_many_markers_point_to_screening(client):
    client.open(in_columns(13).write_csv())
    client.choose({"truth": "tissue"})
    assert "To rank all 13" in client.texts("#many")[0]


def test_three_classes_stand_each_against_the_rest_and_patterns_choose_genes(client):
    client.choose({"kind": "screen"})
    client.open(in_columns(22).write_csv())
    client.choose({"truth": "tissue"})
    assert client.analyse({"patterns": "G2＊；G7"}) is None
    assert ranking(client) == {
        (group, gene): area(gene, group, list(set(GROUPS) - {group}))
        for group in GROUPS
        for gene in ("G2", "G20", "G21", "G7")
    }


def test_genes_in_rows_ask_for_their_samples(client, tmp_path, monkeypatch):
    client.open(in_rows(30).write_csv(), "genes.csv")
    client.choose({"kind": "screen"})
    assert client.analyse()["about"] == "samples"
    client.attach("samples", "bad.xlsx", b"PK\x03\x04 cut short")
    assert "bad.xlsx" in client.texts("#choices .warning")[0]
    assert "bad.xlsx" in client.analyse()["error"]
    client.attach("samples", "samples.csv", DESCRIBED[::-1].write_csv().encode())
    client.choose({"truth": "tissue"})
    assert client.analyse() is None
    assert ranking(client)["tumour", "G9"] == area("G9", "tumour", ["normal", "adjacent"])

    monkeypatch.chdir(tmp_path)
    in_rows(30).write_csv("genes.csv")
    DESCRIBED.write_csv("samples.csv")
    assert main(shlex.split(client.texts("#command")[0])[1:-2]) == 0


def test_a_workbook_may_hold_both_the_genes_and_their_samples(client):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet, table in ((book.active, in_rows(30)), (book.create_sheet("groups"), DESCRIBED)):
        for row in [table.columns, *table.rows()]:
            sheet.append(row)
    book.save(content)
    client.choose({"kind": "screen"})
    client.open(content.getvalue(), "both.xlsx", sheet="Sheet")
    client.attach("samples", "both.xlsx", content.getvalue())
    client.choose({"truth": "tissue"})
    assert client.analyse() is None
    assert ranking(client)["normal", "G4"] == area("G4", "normal", ["tumour", "adjacent"])
