"""Workbooks and layouts that could be misread without an error."""

import io
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from sklearn.metrics import roc_auc_score

from rocwise.errors import InputError, UnsupportedError
from rocwise.io.files import Upload, open_table
from rocwise.io.files.sheets import sheet as sheets
from tests.io.files.helpers import csv_text, text_table, values, workbook
from tests.reference import DATA

FAULTS = DATA / "faults"
FORMATS = ["xlsx", "xls", "ods", "html", "xml"]
SUBJECTS = [[f"P{n}", n % 2, x] for n, x in enumerate([5.5, 4.1, 7.8, 1.6, 9.5, 6.5, 2.5, 3.3])]
HEADER = ["id", "y", "x"]


def size_and_auc(name, truth, score, **options):
    table = open_table(FAULTS / name, needs=[truth, score], **options)
    auc = roc_auc_score(values(table.labels(truth)), values(table.numbers(score)))
    return table.height, pytest.approx(auc, abs=5e-5)


class Percent(float):
    """A number that its cell shows as a percentage."""


def saved(format, rows, hidden=(), merged=None):
    """Write rows from B2. ``merged`` gives, by row, the height of a cell in the first column."""
    return Upload("t.xls", globals()[f"as_{format}"](rows, hidden, merged or {}))


def as_xlsx(rows, hidden, merged):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": "0.0%"})
        for at, row in enumerate(rows):
            sheet.set_row(at + 1, options={"hidden": at in hidden})
            if at in merged:
                sheet.merge_range(at + 1, 1, at + merged[at], 1, "")
            for place, cell in enumerate(row, 1):
                sheet.write(at + 1, place, cell, percent if isinstance(cell, Percent) else None)
    return out.getvalue()


def as_xls(rows, hidden, merged):
    out, book, percent = io.BytesIO(), xlwt.Workbook(), xlwt.easyxf(num_format_str="0%")
    sheet = book.add_sheet("Sheet1", cell_overwrite_ok=True)
    for at, row in enumerate(rows):
        sheet.row(at + 1).hidden = at in hidden
        if at in merged:
            sheet.merge(at + 1, at + merged[at], 1, 1)
        for place, cell in enumerate(row, 1):
            sheet.write(at + 1, place, cell, *[percent][: isinstance(cell, Percent)])
    book.save(out)
    return out.getvalue()


def as_ods(rows, hidden, merged):
    def cell(value, height):
        start = f'<table:table-cell table:number-rows-spanned="{height}" office:value-type='
        if value is None:
            return "<table:covered-table-cell/>"
        if isinstance(value, str):
            return f'{start}"string"><text:p>{value}</text:p></table:table-cell>'
        kind = "percentage" if isinstance(value, Percent) else "float"
        return f'{start}"{kind}" office:value="{value}"/>'

    lines = [
        f'<table:table-row table:visibility="{"filter" if at in hidden else "visible"}">'
        f"<table:table-cell/>{cell(row[0], merged.get(at, 1))}"
        f"{''.join(cell(value, 1) for value in row[1:])}</table:table-row>"
        for at, row in enumerate(rows)
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S"><table:table-row/>'
            f"{''.join(lines)}</table:table></office:document-content>",
        )
    return out.getvalue()


def as_html(rows, hidden, merged):
    def cell(value, height=1):
        shown = f"{value:.0%}" if isinstance(value, Percent) else value
        return "" if value is None else f"<TD rowspan={height}><font>{shown}&nbsp;</font>"

    lines = [
        f"<tr style='display:{'none' if at in hidden else 'table-row'}'><td>"
        f"{cell(row[0], merged.get(at, 1))}{''.join(map(cell, row[1:]))}"
        for at, row in enumerate(rows)
    ]
    return f"\r\n<table><tr>{''.join(lines)}</table>".encode("gbk")


def as_xml(rows, hidden, merged):
    def cell(value, place, height):
        style = "s1" if isinstance(value, Percent) else "Default"
        return (
            f'<Cell ss:Index="{place}" ss:MergeDown="{height - 1}" ss:StyleID="{style}"><Data '
            f'ss:Type="{"String" if isinstance(value, str) else "Number"}">{value}</Data></Cell>'
        )

    lines = [
        f'<Row ss:Index="{at + 2}" ss:Hidden="{int(at in hidden)}">'
        + "".join(
            cell(value, place, merged.get(at, 1) if place == 2 else 1)
            for place, value in enumerate(row, 2)
            if value is not None
        )
        + "</Row>"
        for at, row in enumerate(rows)
    ]
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    return (
        f'<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?><Workbook xmlns="{space}" '
        f'xmlns:ss="{space}"><Styles><Style ss:ID="s1"><NumberFormat ss:Format="Percent"/></Style>'
        f'</Styles><Worksheet ss:Name="S"><Table>{"".join(lines)}</Table></Worksheet></Workbook>'
    ).encode("utf-16")


@pytest.mark.parametrize(
    ("name", "truth", "score", "options", "right"),
    [
        ("mean_under_each_group.xlsx", "sick", "marker", {}, (24, 0.875)),
        ("patient_named_min.csv", "y", "x", {}, (21, 0.6545)),
        ("percent_cells_limit.xlsx", "sick", "ki67", {}, (24, 0.875)),
        ("filtered_rows.xlsx", "sick", "marker", {"rows": "visible"}, (18, 0.9568)),
        ("filtered_rows.xlsx", "sick", "marker", {"rows": "all"}, (24, 0.875)),
        ("formula_zero_some.xlsx", "sick", "marker", {}, (24, 0.875)),
        ("merged_outcome.xls", "sick", "marker", {}, (24, 0.875)),
        ("html_export.xls", "sick", "marker", {}, (24, 0.875)),
        ("spill_error.xlsx", "y", "x", {}, (20, 0.72)),
    ],
)
def test_the_right_rows_are_read(name, truth, score, options, right):
    assert size_and_auc(name, truth, score, **options) == right


@pytest.mark.parametrize(
    ("name", "score", "message"),
    [
        ("percent_cells_mixed.xlsx", "ki67", "mixes percentages, such as '16%' in row 3"),
        ("filtered_rows.xlsx", "marker", "6 of the 24 rows.*rows='visible'.*rows='all'"),
        ("formula_zero_some.xlsx", "ratio", "Row 2 of the column 'ratio'.*never calculated.*save"),
        ("formula_unsaved.xlsx", "ratio", "Row 2 of the column 'ratio'.*never calculated.*save"),
    ],
)
def test_what_cannot_be_known_stops(name, score, message):
    with pytest.raises(InputError, match=message):
        size_and_auc(name, "sick", score)


@pytest.mark.parametrize("name", ["xfd1.xlsx", "corner_staledim.xlsx", "stray90.ods"])
def test_a_stray_cell_far_away_takes_no_room(name):
    sheet = openpyxl.load_workbook(FAULTS / "xfd1.xlsx").active
    truth, score = zip(*sheet.iter_rows(min_row=2, max_col=2, values_only=True), strict=True)
    assert size_and_auc(name, "y", "s") == (2000, roc_auc_score(truth, score))
    assert open_table(FAULTS / name).sample.width == 3


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_tells_of_merged_cells_hidden_rows_and_percentages(format):
    rows = [["结局", "ki67", "x"], ["是", Percent(0.07), 1], [None, Percent(0.29), 2.5]]
    rows += [["否", Percent(0.57), Percent(0.5)], [None, "≥90%", 4], [None, Percent(0.01), 5]]
    upload = saved(format, rows, hidden=[3], merged={1: 2, 3: 3})
    with pytest.raises(InputError, match=r"hides 1 of the 5 rows.*row 5\."):
        open_table(upload)
    every, visible = (open_table(upload, rows=rows) for rows in ("all", "visible"))
    assert (every.origin.format, every.origin.hidden_rows) == (format, 1)
    assert values(every.labels("结局")) == ["是", "是", "否", "否", "否"]
    assert values(every.numbers("ki67")) == [0.07, 0.29, 0.57, pytest.approx(0.9), 0.01]
    with pytest.raises(InputError, match="mixes percentages"):
        every.numbers("x")
    assert visible.row_numbers.tolist() == [3, 4, 6, 7]
    assert values(visible.labels("结局")) == ["是", "是", "否", "否"]


@pytest.mark.parametrize("format", FORMATS)
def test_a_hidden_note_is_no_reason_to_stop_but_a_cut_file_is(format):
    upload = saved(format, [HEADER, *SUBJECTS, ["Note: fasting"]], hidden=[9])
    assert open_table(upload).height == 8
    with pytest.raises(InputError, match="cut short"):
        open_table(Upload("t.xls", upload.content[: len(upload.content) // 8 * 2]))


@pytest.mark.parametrize("format", FORMATS[1:])
def test_too_many_cells_are_refused(format, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_CELLS", 20)
    with pytest.raises(UnsupportedError, match="spans 27 cells"):
        open_table(saved(format, [HEADER, *SUBJECTS]))


def test_a_bare_fraction_among_percentages_is_read_only_if_it_is_their_size():
    rows = [
        ["a", "b"],
        [Percent(0.16), Percent(0.004)],
        [0.22, 0.5],
        [Percent(0.3), Percent(0.007)],
    ]
    table = open_table(saved("xlsx", rows))
    assert values(table.numbers("a")) == [0.16, 0.22, 0.3]
    with pytest.raises(InputError, match="mixes percentages"):
        table.numbers("b")


def rewritten(content, pattern, replacement):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, re.sub(pattern, replacement, part) if "sheet1" in name else part)
    return Upload("t.xlsx", out.getvalue())


@pytest.mark.parametrize(
    "change",
    [
        (rb' r="[A-Z]*\d+"', b""),
        (rb' r="[A-Z]+\d+"', b""),
        (rb"<(/?)(?=\w)", rb"<\1x:"),
    ],
)
def test_xlsx_from_programs_that_omit_places_or_add_prefixes(change):
    content = as_xlsx([HEADER, ["a", 1, Percent(0.2)], ["b", 0, Percent(0.5)]], [2], {})
    table = open_table(rewritten(content, *change), rows="visible")
    assert [cells for _, cells in table.preview()] == [("a", "1", "20%")]


def test_formulas_with_results_are_read_and_new_errors_are_missing():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["y", "x"])
        for row, result in enumerate([0, 2.5, "#NUM!", 4], 1):
            sheet.write(row, 0, row % 2)
            sheet.write_formula(row, 1, "=A1", value=result)
    table = open_table(rewritten(out.getvalue(), rb"#NUM!", rb"#CALC!"))
    assert values(table.numbers("x")) == [0, 2.5, None, 4]


@pytest.mark.parametrize(
    "summaries",
    [
        [["Mean", 1, 4.8]],
        [["Mean", 1, 4.8], ["SD", 1, 2.6]],
        [["Mean ± SD", 1, "4.8 ± 2.6"]],
        [["病例组平均值", 1, 4.8]],
        [["小计", 1, 19]],
        [["Median", 1, 4.8]],
        [["Min", 0, 1.6], ["Max", 1, 7.8]],
        [["N", 4, 4]],
        [[None, "Mean", 4.8]],
    ],
)
def test_summaries_among_the_subjects_are_skipped(summaries):
    table = text_table(csv_text([HEADER, *SUBJECTS[:4], *summaries, *SUBJECTS[4:]]))
    assert values(table.numbers("x")) == [x for *_, x in SUBJECTS]
    assert [row for row, _ in table.origin.skipped] == list(range(6, 6 + len(summaries)))


def test_a_mean_in_the_column_of_the_groups_is_skipped():
    rows = [*[["case", n] for n in range(6)], ["Mean", 2.5], ["SD", 1.9]]
    rows += [*[["control", n] for n in range(6)], ["Mean", 2.5], ["SD", 1.9]]
    assert text_table(csv_text([["y", "x"], *rows])).labels("y").values == ("case", "control")


@pytest.mark.parametrize("at", [0, 4, 8])
@pytest.mark.parametrize("name", ["Min", "Max", "Sum", "SD", "Li Min", "王平均"])
def test_a_patient_may_be_named_as_a_summary_is(name, at):
    rows = [*SUBJECTS[:at], [name, 1, -3.2], *SUBJECTS[at:]]
    assert text_table(csv_text([HEADER, *rows])).height == 9


@pytest.mark.parametrize(
    "labels",
    [
        ["Mean", "Skewness", "Entropy"] * 4,
        ["Mean", "Median", "Max"] * 4,
        ["PR", "PD"] * 5 + ["SD", "PR"],
        ["Y", "Y", "N"] * 4,
        ["distal"] * 9 + ["total", "subtotal", "distal"],
        ["good", "poor"] * 5 + ["average", "good"],
    ],
)
@pytest.mark.parametrize("place", [0, 1])
def test_labels_are_not_taken_for_summaries(labels, place):
    rows = [[n, label, n % 2, n / 7][1 - place :] for n, label in enumerate(labels)]
    assert text_table(csv_text([["id", "kind", "y", "x"][1 - place :], *rows])).height == 12


@pytest.mark.parametrize(
    ("name", "sheet", "last"),
    [
        ("h_unit3.xlsx", "数据", ("年龄 (岁)", "SOFA (分)", "APACHE II (分)", "PCT (ng/mL)")),
        ("h_sub.xlsx", None, ("PCT 入院时", "PCT 72h", "SOFA D1", "SOFA D3")),
        ("h_dup.xlsx", None, ("PCT (1)", "CRP", "PCT (2)", "脓毒症", "ALB")),
    ],
)
def test_columns_are_named_in_full(name, sheet, last):
    columns = open_table(FAULTS / name, sheet=sheet).columns
    assert columns[-len(last) :] == last
    named = open_table(FAULTS / name, needs=["脓毒症", *last])
    assert (named.columns, named.height) == (columns, 90)


def test_an_unknown_unit_does_not_replace_a_name():
    table = text_table("y,PCT,Walk,Dose\n,ng/mL,steps,tablets\n1,2,3,4\n0,5,6,7\n")
    assert table.columns == ("y", "PCT (ng/mL)", "Walk steps", "Dose tablets")


def test_a_short_name_finds_its_column_unless_there_are_two():
    assert open_table(FAULTS / "h_unit3.xlsx", needs=["脓毒症", "PCT"]).find("PCT") == "PCT"
    for name, choices in (("h_sub.xlsx", "PCT 72h"), ("h_dup.xlsx", r"PCT \(2\)")):
        with pytest.raises(InputError, match=choices):
            open_table(FAULTS / name, needs=["脓毒症", "PCT"]).find("PCT")


def test_a_sheet_with_no_header_is_not_preferred():
    with pytest.raises(InputError, match="sheets '数据', '说明' of"):
        open_table(FAULTS / "h_nohead.xlsx")


@pytest.mark.parametrize("above", [3, 300])
def test_the_header_row_can_be_chosen(above):
    rows = [["a", "b", "c"], *[[n, 2, 3] for n in range(above)], [], ["y", 24, 48], [1, 5, 6]]
    for upload in (workbook({"S": rows}), Upload("t.csv", csv_text(rows).encode())):
        table = open_table(upload, header_row=above + 3)
        assert (table.columns, table.height) == (("y", "24", "48"), 1)
        with pytest.raises(InputError, match=f"Row {above + 2} is blank"):
            open_table(upload, header_row=above + 2)
