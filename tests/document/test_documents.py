"""Word and Excel files, and the agreement of all the formats."""

import json
import pickle
import re
from io import BytesIO

import docx
import openpyxl
import pytest
from bs4 import BeautifulSoup
from docx.oxml.ns import qn
from rich.cells import cell_len

import rocwise as rw
from rocwise.document.outline import Outline, Paragraph, Section
from rocwise.document.workbook import as_workbook

# From scikit-learn, on the sample cleaned in pandas.
SEPSIS_AUCS = (0.812214, 0.696647, 0.776030)


def word_tables(content):
    tables = docx.Document(BytesIO(content)).tables
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in tables]


def word_text(content):
    paragraphs = [paragraph.text for paragraph in docx.Document(BytesIO(content)).paragraphs]
    cells = [cell for table in word_tables(content) for row in table for cell in row]
    return "\n".join(paragraphs + cells)


def sheet_cells(content):
    book = openpyxl.load_workbook(BytesIO(content))
    return [cell for sheet in book for row in sheet for cell in row if cell.value is not None]


def numbers_in(texts):
    return sorted(re.findall(r"-?\d+\.\d+", " ".join(texts)))


def test_every_format_carries_the_same_numbers(sepsis, sepsis_files):
    record = json.loads(sepsis_files["json"])
    assert [r["auc"]["value"] for r in record["results"]] == pytest.approx(SEPSIS_AUCS, abs=1e-6)
    estimates = [(each["difference"], ".3f") for each in record["comparisons"]]
    for result in record["results"]:
        cutoff = result["cutoffs"][0]["reported"]
        estimates += [(result["auc"], ".3f")]
        estimates += [(cutoff[rate], ".1%") for rate in ("sensitivity", "specificity", "ppv")]
    page = BeautifulSoup(sepsis_files["html"], "html.parser").main.get_text()
    stored = [c.value for c in sheet_cells(sepsis_files["xlsx"]) if c.data_type == "n"]
    for text in (sepsis.restyle(full=True).to_text(), page, word_text(sepsis_files["docx"])):
        for found, spec in estimates:
            low, high = (format(found[end], spec).rstrip("%") for end in ("low", "high"))
            assert format(found["value"], spec) in text
            assert f"{low}～{high}" in text
    for found, _spec in estimates:
        for part in ("value", "low", "high"):
            assert min(abs(number - found[part]) for number in stored) < 1e-15


def test_word_and_html_have_the_same_tables(sepsis_files):
    page = BeautifulSoup(sepsis_files["html"], "html.parser")
    in_page = [cell.get_text() for cell in page.select(".scroll td, .scroll th")]
    in_word = [c for table in word_tables(sepsis_files["docx"]) for row in table for c in row]
    assert len(numbers_in(in_page)) > 200
    assert numbers_in(in_page) == numbers_in(in_word)


def test_the_workbook_has_the_symmetric_interval_and_every_point(sepsis, sepsis_files):
    book = openpyxl.load_workbook(BytesIO(sepsis_files["xlsx"]))
    headings, first = list(book["曲线下面积"].values)[1:3]
    low = first[headings.index("AUC，DeLong 对称区间") + 1]
    assert low == pytest.approx(sepsis.results[0].subject.auc(ci="delong").low, abs=1e-15)
    listed = [row[-4:] for row in list(book["曲线坐标"].values)[2:] if row[-1] is not None]
    points = (result.subject.points().select("tp", "fp", "tn", "fn") for result in sepsis.results)
    assert listed == [row for table in points for row in table.rows()]


def test_word_tables_have_three_lines_and_fit_the_page(sepsis, sepsis_files):
    document = docx.Document(BytesIO(sepsis_files["docx"]))
    page = document.sections[0]
    room = page.page_width - page.left_margin - page.right_margin
    assert page.page_width < page.page_height
    for table in document.tables:
        assert sum(column.width for column in table.columns) <= room * 1.001
        outer = [rule.tag for rule in table._tbl.xpath("w:tblPr/w:tblBorders/*")]
        inner = [rule.tag for rule in table._tbl.xpath(".//w:tcBorders/*")]
        assert outer == [qn("w:top"), qn("w:bottom")]
        assert inner == [qn("w:bottom")] * len(table.columns)
    assert [shape.width <= room for shape in document.inline_shapes] == [True] * len(sepsis.figures)
    for name in ("Normal", "Table Text"):
        assert document.styles[name].element.rPr.rFonts.get(qn("w:eastAsia")) == "宋体"


def test_every_format_says_what_was_understood(sepsis, sepsis_files):
    page = BeautifulSoup(sepsis_files["html"], "html.parser").main.get_text()
    sheet = "\n".join(str(cell.value) for cell in sheet_cells(sepsis_files["xlsx"]))
    for text in (sepsis.to_text(), page, word_text(sepsis_files["docx"]), sheet):
        for fact in ("表头在第 2 行", "阳性为“是”（61 例）", "6、13、23、36、80、93、123、153"):
            assert fact in text
        assert "白蛋白(g/L)：值越低越倾向阳性" in text


def test_names_stay_text(hostile):
    names = ("=1+1", "@SUM(A1)", "<r>no</r>", "$x_1$ {n}", "</script><script>alert(1)</script>")
    cells = sheet_cells(hostile.to_bytes("xlsx"))
    assert {cell.data_type for cell in cells} == {"s", "n"}  # a formula is "f"
    in_sheets = "\n".join(str(cell.value) for cell in cells)
    for text in (in_sheets, word_text(hostile.to_bytes("docx")), hostile.to_text(120)):
        assert [name for name in names if name not in text] == []
        assert "\x1b" not in text
    curves = {line.split(",")[0] for line in hostile.to_bytes("csv").decode().splitlines()}
    assert "'=1+1" in curves
    assert b"<script" not in hostile.to_bytes("svg")


def test_the_terminal_shows_results_then_cautions_in_eighty_columns(sepsis):
    text = sepsis.to_text()
    assert max(map(cell_len, text.splitlines())) <= 80
    assert text.index("数据识别情况") < text.index("0.812") < text.index("注意事项")


def test_the_same_seed_gives_the_same_report():
    table = {"ill": [0, 1] * 20, "x": [(n * 7) % 11 + n % 2 * 3 for n in range(40)]}
    first, again, other = (
        rw.analyze(table, truth="ill", scores="x", seed=seed, replicates=100) for seed in (1, 1, 2)
    )
    assert first.to_bytes("html") == again.to_bytes("html")
    assert first.to_bytes("json") == again.to_bytes("json")
    assert first.restyle(full=True).to_text() != other.restyle(full=True).to_text()


def test_an_analysis_survives_pickling(sepsis):
    copy = pickle.loads(pickle.dumps(sepsis))
    assert (copy.to_text(), copy.to_dict()) == (sepsis.to_text(), sepsis.to_dict())


def test_restyling_renames_without_computing_again(sepsis):
    other = sepsis.restyle(names={"降钙素原(ng/mL)": "PCT"}, lang="en")
    assert other.results is sepsis.results
    assert "PCT (降钙素原(ng/mL)): higher means positive" in other.to_text()
    assert "PCT vs" in other.to_text()
    assert "PCT" not in sepsis.to_text()
    with pytest.raises(rw.InputError, match="level cannot be changed"):
        sepsis.restyle(level=0.9)


def test_a_folder_gets_every_format(tmp_path):
    table = {"y": [0, 1] * 10, "rule": [0, 1, 1, 1, 0] * 4}
    analysis = rw.analyze(table, truth="y", predicted="rule", dpi=50)
    written = analysis.save(tmp_path / "new" / "out")
    assert sorted(written) == sorted((tmp_path / "new" / "out").iterdir())
    starts = {path.suffix: path.read_bytes()[:2] for path in written}
    assert starts == {
        ".html": b"<!",
        ".docx": b"PK",
        ".xlsx": b"PK",
        ".json": b"{\n",
        ".csv": b"\xef\xbb",
        ".png": b"\x89P",
        ".tiff": b"II",
        ".svg": b"<?",
        ".pdf": b"%P",
    }


def test_a_picture_holds_the_figures_asked_for(tmp_path, sepsis):
    written = sepsis.restyle(figure=["pr", "lift"], lang="en").save(tmp_path / "fig.csv")
    assert [path.name for path in written] == ["fig.csv", "fig-lift.csv"]
    assert "Precision" in written[0].read_text("utf-8").splitlines()[0]


def test_the_minus_of_a_cut_off_follows_its_operator_in_the_workbook():
    table = {"ill": [0, 0, 0, 1, 1, 1], "t": [-9, -8, -5, -6, -2, -1]}
    analysis = rw.analyze(table, truth="ill", scores=["t"], cutoff=-6, lang="en")
    cell = openpyxl.load_workbook(BytesIO(analysis.to_bytes("xlsx")))["2x2 tables"]["B3"]
    assert cell.value == -6
    assert cell.number_format.split(";")[1] == '"≥ -"0'


def test_a_text_too_long_for_an_excel_cell_runs_on_below():
    text = "".join(f"marker{n}," for n in range(7000))
    outline = Outline("", [Section("", "", [Paragraph(text, "command")])])
    assert "".join(cell.value for cell in sheet_cells(as_workbook(outline))) == text


def test_a_cutoff_in_a_workbook_shows_its_printed_digits_and_keeps_them_all():
    table = {"y": [0, 0, 1, 1], "x": [0.1, 1 / 3, 0.9, 1]}
    analysis = rw.analyze(table, truth="y", scores="x", replicates=50, lang="en")
    cell = openpyxl.load_workbook(BytesIO(analysis.to_bytes("xlsx")))["Cut-offs"]["B3"]
    assert cell.value == pytest.approx((1 / 3 + 0.9) / 2, abs=1e-15)
    assert cell.number_format.startswith('"≥ "0.0000;')
