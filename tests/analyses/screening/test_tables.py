"""Screens of files: wide tables, genes in rows with a table of samples, and the report."""

import io
import json
import pickle

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.cli import main
from rocwise.io.files import open_table, wide

N, WIDTH = 24, 600
RNG = np.random.default_rng(2)
Y = np.arange(N) % 2
SAMPLES = [f"TCGA-{at:02}" for at in range(N)]
GENES = pd.DataFrame(
    RNG.normal(8 + np.outer(Y, np.arange(WIDTH) < 5) * 3).round(2),
    SAMPLES,
    ["MAX", "ID1", *(f"G{at}" for at in range(2, WIDTH))],
)
GENES.iloc[2, 7] = np.nan
SHEET = pd.DataFrame({"sample": SAMPLES, "group": np.array(["control", "case"])[Y], "age": 40 + Y})
WIDE = GENES.assign(ill=Y).rename_axis("sample_id")


def areas(genes, y=Y):
    ranks = genes.rank().to_numpy()
    return [
        (r[y == 1][r[y == 1] > 0].mean() - ((r[y == 1] > 0).sum() + 1) / 2) / (r[y == 0] > 0).sum()
        for r in ranks.T
    ]


EXPECTED = areas(GENES)


def screened(path, **options):
    return rw.analyze(path, **{"truth": "ill", "scores": "*"} | options).findings.screen


@pytest.fixture
def sheet(tmp_path):
    SHEET.sample(frac=1, random_state=0).to_csv(tmp_path / "samples.csv", index=False)
    return {"samples": tmp_path / "samples.csv", "truth": "group", "scores": None}


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"sep": "\t", "na_rep": "NA"},
        {"sep": ";", "decimal": ",", "lineterminator": "\r\n", "encoding": "utf-8-sig"},
        {"quoting": 2, "na_rep": "未测", "encoding": "gbk"},
        {"sep": "\t", "index_label": False},
    ],
)
def test_a_wide_file_however_it_is_saved(tmp_path, how):
    WIDE.to_csv(path := tmp_path / "wide.csv", **how)
    found = screened(path)
    assert found.names == tuple(GENES)
    assert_allclose(found.auc, EXPECTED)
    assert found.auc[9] == pytest.approx(roc_auc_score(Y, GENES["G9"]))
    assert_allclose(rw.screen("ill", "*", data=path).auc, EXPECTED)


def test_a_wide_file_is_read_as_any_other(tmp_path, monkeypatch):
    lines = WIDE.to_csv().replace("G3,", "G2,").replace(",8.", ", 8.").splitlines()
    total = ",".join(["Mean", *["1"] * (WIDTH + 1)])
    (path := tmp_path / "a.csv").write_text(
        "\n".join(["My genes", "", *lines, total, "", "Note: x"])
    )
    quick = open_table(path)
    monkeypatch.setattr(wide, "FEWEST_COLUMNS", 10**9)
    usual = open_table(path)
    assert quick._load.__module__ == wide.__name__ != usual._load.__module__
    assert quick.columns == usual.columns
    assert quick.preview(N + 5) == usual.preview(N + 5)
    assert [row for row, _ in quick.origin.skipped] == [row for row, _ in usual.origin.skipped]


@pytest.mark.parametrize(
    ("cell", "says"),
    [("1,2", "Line 6 .* wrong number"), ("high", "G300"), ("9999", "'G300' holds 9999")],
)
def test_a_bad_cell_in_a_wide_file_is_named(tmp_path, cell, says):
    table = WIDE.astype(object)
    table.iloc[4, 300] = "@"
    (path := tmp_path / "a.csv").write_text(table.to_csv().replace("@", cell))
    with pytest.raises(rw.InputError, match=says):
        screened(path)


@pytest.mark.parametrize("code", ["9999", "G7=9999"])
def test_missing_codes_and_detection_limits(tmp_path, code):
    table = WIDE.fillna(9999).astype(object)
    table.iloc[WIDE["G9"].argmin(), 9] = "<0.5"
    table.to_csv(path := tmp_path / "a.csv")
    assert_allclose(screened(path, missing_code=code).auc, EXPECTED)


def test_options_that_a_screen_follows():
    table = WIDE.assign(site=["a"] * 20 + ["b"] * 4)
    found = screened(table, where="site=a", lower="G2", positive=0, level=0.9, ci="logit")
    expected = rw.roc(Y[:20], GENES["G2"][:20], positive=0, lower=True).auc(ci="logit", level=0.9)
    assert (found.auc[2], found.low[2]) == pytest.approx((expected.value, expected.low))
    assert "text-columns" in [why.code for why in found.cautions]
    with pytest.raises(rw.InputError, match="missing in G7"):
        screened(WIDE, missing="raise")
    with pytest.raises(rw.InputError, match="does not apply to a screen"):
        screened(table, screen=True, by="site")


def test_few_scores_are_screened_only_on_request():
    few = WIDE[["ill", "G2", "G3"]]
    assert screened(few) is None
    assert_allclose(screened(few, screen=True, scores=None).auc, EXPECTED[2:4])


def test_many_scores_keep_their_full_analysis_on_request(monkeypatch):
    monkeypatch.setattr("rocwise.analyses.screening.spec.MOST_CURVES", 2)
    table = WIDE[["ill", "G2", "G3", "G4"]]
    assert screened(table) is not None
    for more in ({"no_screen": True}, {"measure": "ks"}):
        assert len(rw.analyze(table, truth="ill", scores="G*", **more).results) == 3
    model = {"y": [0, 1, 2] * 4} | {f"p_{c}": RNG.random(12) for c in range(3)}
    assert rw.analyze(model, truth="y", scores="p_*").results[0].kind == "model"


@pytest.mark.parametrize("kind", ["csv", "r", "xlsx", "parquet", "samples in rows"])
def test_genes_in_rows_with_a_table_of_samples(tmp_path, sheet, kind):
    turned, path = GENES.T.rename_axis("gene"), tmp_path / f"genes.{kind}"
    if kind == "r":
        turned.rename(columns=lambda s: s.replace("-", ".")).to_csv(
            path, sep="\t", index_label=False
        )
    elif kind == "samples in rows":
        GENES.to_csv(path)
    else:
        getattr(turned.reset_index(), f"to_{kind.replace('xlsx', 'excel')}")(path, index=False)
    analysis = rw.analyze(path, **sheet)
    assert analysis.findings.screen.names == tuple(GENES)
    assert_allclose(analysis.findings.screen.auc, EXPECTED)
    assert "samples-unmatched" not in [why.code for why in analysis.cautions]
    assert pickle.loads(pickle.dumps(analysis)).to_dict() == analysis.to_dict()
    one = rw.analyze(path, **sheet | {"scores": "G2"}).results[0]
    assert one.auc.value == pytest.approx(EXPECTED[2])


def test_samples_of_only_one_file_are_named(tmp_path, sheet):
    turned = GENES.T.drop(columns=SAMPLES[0]).assign(Length=100).rename(index={"G3": "G2"})
    turned.rename_axis("gene").to_csv(path := tmp_path / "genes.csv")
    analysis = rw.analyze(path, **sheet, where="age>=40")
    assert_allclose(analysis.findings.screen.auc, areas(GENES[1:], Y[1:]))
    assert analysis.findings.screen.names[2:4] == ("G2 (1)", "G2 (2)")
    spare, absent = (str(why) for why in analysis.cautions if why.code == "samples-unmatched")
    assert "'Length'" in spare
    assert "'TCGA-00'" in absent
    page = analysis.to_bytes("html").decode()
    assert f"Of {N} samples, we excluded 1 for which no measurements were found." in page
    assert f"{N} read; 1 without measurements" in analysis.to_text()
    with pytest.raises(rw.InputError):
        analysis.save(sheet["samples"], force=True)


@pytest.mark.parametrize(
    ("columns", "says"),
    [
        ([f"S{at}" for at in range(N)], "same name in both"),
        ([SAMPLES[1], *SAMPLES[1:]], "'TCGA-01' more than once"),
    ],
)
def test_samples_that_cannot_be_matched(tmp_path, sheet, columns, says):
    GENES.T.set_axis(columns, axis=1).rename_axis("gene").to_csv(path := tmp_path / "genes.csv")
    with pytest.raises(rw.InputError, match=says):
        rw.analyze(path, **sheet)


def test_a_name_that_ends_in_zero_matches_its_spelling_in_r(tmp_path):
    pd.DataFrame({"id": [f"S-{at}" for at in range(N)], "ill": Y}).to_csv(
        tmp_path / "s.csv", index=False
    )
    turned = GENES.T.set_axis([f"S.{at}" for at in range(N)], axis=1).rename_axis("gene")
    turned.to_csv(path := tmp_path / "genes.csv")
    assert_allclose(
        rw.analyze(path, truth="ill", samples=tmp_path / "s.csv").findings.screen.auc, EXPECTED
    )


def test_only_the_workbook_and_the_json_list_every_score(tmp_path, sheet, capsys):
    GENES.T.to_csv(path := tmp_path / "genes.csv")
    line = ["analyze", str(path), "--samples", str(sheet["samples"]), "--truth", "group"]
    assert main([*line, "-o", str(tmp_path / "a.xlsx"), "-o", str(tmp_path / "a.json")]) == 0
    assert len(capsys.readouterr().out.splitlines()) < 70
    assert_allclose(json.loads((tmp_path / "a.json").read_bytes())["screen"]["auc"], EXPECTED)
    book = openpyxl.load_workbook(io.BytesIO((tmp_path / "a.xlsx").read_bytes()))
    assert set(GENES) <= {row[0] for row in book["Ranking"].values}


def test_a_wide_file_alone_suggests_a_screen(tmp_path, capsys):
    WIDE.to_csv(path := tmp_path / "wide.csv")
    assert main(["analyze", str(path), "--json"]) == 0
    assert "--truth ill --screen" in json.loads(capsys.readouterr().out)["commands"][0]
