import datetime
import io
import zipfile

import pytest
import xlsxwriter

from rocwise.errors import InputError
from rocwise.io.files import Upload, open_table
from tests.io.files.helpers import values, workbook
from tests.reference import DATA, SAMPLES

TABLE = [["y", "x"], [1, 0.5], [0, 0.25]]
NOTES = [["Read me"], ["Collected in 2024"]]


def made_by(build):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(TABLE):
            sheet.write_row(number, 0, row)
        build(book, sheet)
    return Upload("t.xlsx", out.getvalue())


def test_cells_keep_their_full_precision_and_their_sheet_row():
    cells = [1e-20, 1.23456789012345e-7, "0.5", 2**53, "#N/A", 1e300]
    rows = [[], [None, "Title"], [], [None, "id", None, "x"]]
    rows += [[None, f"00{number}", None, cell] for number, cell in enumerate(cells)]
    table = open_table(workbook({"Data": rows}))
    assert table.columns == ("id", "x")
    assert values(table.numbers("x")) == [1e-20, 1.23456789012345e-7, 0.5, 2**53, None, 1e300]
    assert table.preview(1)[0][1][0] == "000"
    assert table.row_numbers.tolist() == [5, 6, 7, 8, 9, 10]
    assert (table.origin.header_row, table.origin.skipped) == (4, ((2, "Title"),))


def test_an_error_cell_is_missing_and_a_date_is_no_number():
    def add(book, sheet):
        sheet.write_row(3, 0, [1])
        sheet.write_formula(3, 1, "=1/0", value="#DIV/0!")
        sheet.write(0, 2, "when")
        sheet.write(1, 2, datetime.date(2024, 1, 5), book.add_format({"num_format": "m-d"}))

    table = open_table(made_by(add))
    assert values(table.numbers("x")) == [0.5, 0.25, None]
    with pytest.raises(InputError, match="2024-01-05"):
        table.numbers("when")


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_other_workbook_formats_match_xlsx(suffix):
    other, same = (
        open_table(DATA / "files" / f"sepsis.{suffix}"),
        open_table(SAMPLES / "sepsis.xlsx"),
    )
    assert other.origin.format == suffix
    assert other.preview(200) == same.preview(200)


def test_the_one_sheet_that_fits_is_chosen():
    other = [["a", "b"], [1, 2], [3, 4]]
    upload = workbook({"Notes": NOTES, "Blank": [], "Codes": other, "Data": TABLE})
    origin = open_table(upload, needs=["y", "x"]).origin
    assert (origin.sheet, origin.sheets) == ("Data", ("Notes", "Blank", "Codes", "Data"))
    assert open_table(workbook({"Notes": NOTES, "Data": TABLE})).origin.sheet == "Data"
    assert open_table(workbook({"New": TABLE, "Old": TABLE}, hidden=["Old"])).origin.sheet == "New"


def test_several_sheets_that_fit_are_listed():
    upload = workbook({"2023": TABLE, "Notes": NOTES, "Test set": TABLE})
    with pytest.raises(InputError, match="sheets '2023', 'Test set' of"):
        open_table(upload, needs=["y", "x"])
    chosen = [open_table(upload, sheet=sheet).origin.sheet for sheet in ("test set", 2023, 3)]
    assert chosen == ["Test set", "2023", "Test set"]
    with pytest.raises(InputError, match=r"no sheet 0.*'2023', 'Notes'"):
        open_table(upload, sheet=0)
    with pytest.raises(InputError, match="has no sheets"):
        open_table(SAMPLES / "hard_labels.csv", sheet="1")


def test_a_chart_sheet_is_passed_over():
    def add(book, sheet):
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Sheet1!$B$2:$B$3"})
        book.add_chartsheet().set_chart(chart)

    assert open_table(made_by(add)).height == 2


def test_a_far_value_or_format_does_no_harm():
    far = open_table(made_by(lambda book, sheet: sheet.write("XFD1048576", 1)))
    assert far.row_numbers.tolist() == [2, 3, 1048576]
    assert values(far.numbers("x")) == [0.5, 0.25, None]
    bold = {"bold": True}
    formatted = made_by(lambda book, sheet: sheet.write("XFD1048576", None, book.add_format(bold)))
    assert open_table(formatted).height == 2


def test_a_locked_cut_or_foreign_file_is_named_as_such():
    with pytest.raises(InputError, match="protected by a password"):
        open_table(DATA / "files" / "locked.xlsx")
    letter = io.BytesIO()
    with zipfile.ZipFile(letter, "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    for content in ((SAMPLES / "sepsis.xlsx").read_bytes()[:3000], letter.getvalue()):
        with pytest.raises(InputError, match="cut short, damaged or in another format"):
            open_table(Upload("t.xlsx", content))


def test_text_with_a_workbook_extension_is_read_as_text():
    assert open_table(Upload("export.xls", b"y\tx\n1\t2\n")).origin.separator == "\t"


def test_a_merged_cell_holds_for_each_row_that_it_spans():
    def add(book, sheet):
        other = book.add_worksheet("Lesions")
        other.merge_range("A1:A2", "patient")
        other.merge_range("B1:B2", "size")
        other.merge_range("A3:A5", "ill")
        other.merge_range("A7:A8", "well")
        other.write_column("B3", [4, 5, 6, 7, 8, 9])

    upload = made_by(add)
    table = open_table(upload, sheet="Lesions")
    assert values(table.labels("patient")) == ["ill", "ill", "ill", None, "well", "well"]
    assert values(table.numbers("size")) == [4, 5, 6, 7, 8, 9]
    assert values(open_table(upload, sheet=1).labels("y")) == [1, 0]


def test_a_last_patient_called_min_is_no_summary():
    rows = [["name", "ill", "x"], ["Wei", "yes", 3], ["Ana", "no", 1], ["Min", "no", 2]]
    table = open_table(workbook({"Data": [*rows, ["Mean", None, 2]]}))
    assert values(table.labels("name")) == ["Wei", "Ana", "Min"]
