"""What the page keeps, and what it forgets, when the table or the choices change."""

import io
import json

import openpyxl
import pytest

from tests.app.test_browser import CELLS, download, expect_refusal, paste, tab  # noqa: F401
from tests.app.test_choices import ROWS, call, csv

# ruff: noqa: F811 (the imported fixture)


@pytest.fixture
def chosen(client):
    client.open(csv())
    client.choose({"truth": "group"})
    client.choose({"positive": "2", "scores": ["up", "down"]})
    return client


def give(tab, text, name="t.csv", control="#file"):
    tab.set_input_files(control, {"name": name, "mimeType": "", "buffer": text.encode()})
    settle(tab)


def settle(tab):
    tab.wait_for_selector("form[aria-busy=false]")


def choose_group(tab):
    give(tab, csv())
    tab.select_option("#truth", "group")
    settle(tab)
    tab.check("[name=positive][value='2']")
    settle(tab)
    tab.uncheck("[name=scores][value=stain]")
    tab.uncheck("[name=scores][value=grade]")
    tab.click("#look summary")


def ticked(tab):
    return tab.eval_on_selector_all("[name=scores]:checked", "boxes => boxes.map(b => b.value)")


@pytest.mark.parametrize(
    "role", [{"kind": "follow-up", "time": "up"}, {"covariate": "up"}, {"weight": "up"}]
)
def test_a_column_with_another_role_leaves_the_markers(chosen, role):
    chosen.choose(role)
    assert chosen.form["scores"] == ["down"]
    assert "up" not in chosen.texts(".markers .box")


def test_a_kind_shows_only_its_own_fields(chosen):
    def fields():
        return {each["data-name"] for each in chosen.page.select("[data-name]")}

    assert fields().isdisjoint({"time", "at", "reader", "tp", "agreement", "nomogram"})
    chosen.choose({"kind": "meta"})
    assert "tp" in fields() and fields().isdisjoint({"cutoff", "by", "time", "combine"})
    assert not chosen.page.select("#truth, .markers")


def test_another_kinds_entries_do_not_reach_the_analysis(chosen):
    assert chosen.analyse({"time": "down", "power-prevalence": "0.2"}) is None
    assert "time" not in call(chosen) and "prevalence" not in call(chosen)


def test_an_added_column_changes_no_choice(chosen):
    chosen.choose({"scores": "down"})
    chosen.open(csv([row | {"new": at / 3} for at, row in enumerate(ROWS)]))
    assert (chosen.form["scores"], chosen.form["positive"]) == (["down"], ["2"])


def test_a_fixed_outcome_keeps_its_positive_value_and_the_ticks(client):
    client.open(csv([ROWS[0] | {"group": 11}, *ROWS[1:]]))
    client.choose({"truth": "group"})
    client.choose({"side:2": "positive", "scores": "down"})
    client.open(csv())
    assert (client.form["scores"], client.form["positive"]) == (["down"], ["2"])


def test_a_chosen_column_that_is_gone_is_named(chosen):
    chosen.open(csv().replace("down", "low"))
    assert chosen.texts("#lost") == ["This table lacks columns that you had chosen: down."]
    assert chosen.form["scores"] == ["up"]


@pytest.mark.parametrize("names", [{"name:up": "X", "name:down": "X"}, {"name:up": "down"}])
def test_two_curves_cannot_share_a_name(chosen, names):
    assert chosen.analyse(names)["about"] == "names"


def test_the_outcome_its_values_and_the_groups_are_renamed(chosen):
    chosen.choose({"by": "look"})
    names = {"name:group": "Sepsis", "value:group:2": "Septic", "value:look:dark": "Tanned"}
    assert chosen.analyse(names | {"cutoff": "none"}) is None
    report = chosen.send("report")[1].decode().partition("--value-names")[0]
    assert all(words in report for words in ("ROC analysis: Sepsis", "“Septic”", "Tanned"))
    assert "look = dark" not in report


def test_a_figure_takes_its_size_font_and_colours_and_gives_them_back(chosen):
    look = {"size": "100x90", "font": "DejaVu Serif", "colors": "on", "colors-each": "#123456"}
    assert chosen.analyse(look | {"cutoff": "none"}) is None
    assert "colors=['#123456'], size=[100, 90], font='DejaVu Serif'" in call(chosen)
    assert b"#123456" in chosen.send("report")[1]
    assert chosen.analyse({"size": "5"})["about"] == "size"
    assert chosen.analyse({"size": "", "colors": []}) is None
    assert "size" not in call(chosen) and "colors" not in call(chosen)


def test_the_name_of_a_second_table_is_never_opened_as_a_path(chosen, tmp_path):
    (path := tmp_path / "other.csv").write_text(csv(ROWS[:30]))
    error = chosen.analyse({"validate": str(path)})
    assert (error["about"], "Choose the file" in error["error"]) == ("validate", True)
    chosen.attach("validate", str(path), csv(ROWS[:24]).encode())
    assert chosen.analyse({"cutoff": "none"}) is None
    results = json.loads(chosen.send("download/json")[1])["results"]
    assert {each["n"] for each in results} == {36, 24}


def test_a_workbook_opens_on_its_data_and_not_on_its_notes(client):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in ("Column Meaning", "group 1=well", "up mg/L", "down g/L"):
        book.active.append(row.split())
    sheet = book.create_sheet("Data")
    for row in [ROWS[0], *map(dict.values, ROWS)]:
        sheet.append(list(row))
    book.save(content)
    client.open(content.getvalue(), "t.xlsx")
    assert client.texts("#sheet [selected]") == ["Data"]


def test_pasted_quotation_marks_are_text(client):
    notes = ['"urgent" case', '"not closed', 'a 2" mass', '"two\nlines"', "none"] * 4
    head, *lines = CELLS.splitlines()
    cells = [f"{line}\t{note}" for line, note in zip([head, *lines], ["note", *notes], strict=True)]
    assert client.open("\n".join(cells), "pasted.txt") is None
    assert client.texts(".file .hint") == ["20 rows, 3 columns"]
    assert client.texts(".cells tbody td:last-child")[:3] == notes[:3]


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("pasted.txt", "{y}\t{x}"),
        ("pasted.txt", "P{x}\t{x}"),
        ("pasted.txt", "{y}\t{z}"),
        ("t.csv", "{y},{x}"),
        ("t.csv", "P{x},{n},{x}"),
    ],
)
def test_rows_without_headings_are_refused_so_that_none_is_lost(client, name, row):
    words = "yes", "no"
    rows = (row.format(y=words[i % 2], z=words[i % 3 % 2], n=i % 2, x=i + 0.5) for i in range(20))
    error = client.open("\n".join(rows), name)["error"]
    assert "headings" in error or "column names" in error


def test_a_marked_cell_is_named_and_in_sight(tab):
    rows = [{f"marker_{n}": n + at for n in range(30)} for at in range(40)]
    rows[30]["marker_28"] = "clotted"
    give(tab, csv(rows))
    assert tab.inner_text(".marked") == "Row 32, column “marker_28”: clotted"
    cell, frame = (tab.locator(each).bounding_box() for each in ("mark", "#cells .scroll"))
    assert frame["x"] < cell["x"] < frame["x"] + frame["width"] - cell["width"]


def test_names_outlast_unticking_and_a_title_only_a_correction(tab):
    choose_group(tab)
    tab.fill("#title", "Day one")
    tab.fill("[name='name:up']", "PCT")
    tab.uncheck("[name=scores][value=up]")
    for kind in ("power", "markers"):
        tab.select_option("#kind", kind)
        settle(tab)
    give(tab, csv([ROWS[0] | {"up": 3.5}, *ROWS[1:]]), "corrected.csv")
    assert ticked(tab) == ["down"]
    assert (tab.input_value("#title"), tab.input_value("[name='name:up']")) == ("Day one", "PCT")
    give(tab, csv(ROWS[19:]), "other ward.csv")
    assert (tab.input_value("#title"), tab.input_value("[name='name:up']")) == ("", "PCT")
    give(tab, CELLS)
    assert tab.input_value("#truth") == ""


def test_saved_choices_open_with_a_corrected_table(tab, server):
    choose_group(tab)
    tab.get_by_label("Direction of down").get_by_label("Low").check()
    tab.fill("#title", "Day one")
    saved = download(tab, "Save choices").path().read_text()
    tab.goto(server.address)
    give(tab, "[1]", control="#choices-file")
    assert "does not hold choices" in tab.inner_text(".error")
    give(tab, saved, control="#choices-file")
    give(tab, csv([row | {"new": at / 3} for at, row in enumerate(ROWS)]))
    tab.click("#analyse")
    assert "--score up --score down --positive 2 --lower down --title 'Day one'" in (
        tab.text_content("#command")
    )


def test_typed_cells_are_used_and_nothing_replaces_them_unasked(tab):
    tab.fill("#paste", CELLS.replace("\t", " "))
    tab.click("#use-cells")
    tab.wait_for_selector("#truth")
    asked = []
    tab.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    paste(tab, "a sentence from a letter")
    paste(tab, "a\tb\n1\t2\n")
    with tab.expect_event("dialog"):
        tab.evaluate("setTimeout(() => location.reload())")
    assert tab.inner_text(".file .hint") == "20 rows, 2 columns"
    assert asked == ["confirm", "beforeunload"]


def test_long_work_is_cancelled_and_the_page_goes_on(tab):
    import threading

    choose_group(tab)
    tab.click("#further summary")
    tab.fill("#replicates", "1000000")
    tab.select_option("#ci", "bootstrap")
    tab.click("#analyse")
    tab.wait_for_selector("#progress progress[value]")
    assert tab.inner_text("#stage") in ("Resampling", "Measuring each score")
    tab.click("#cancel")
    expect_refusal(tab)
    assert "Cancelled" in tab.inner_text(".error")
    for worker in (each for each in threading.enumerate() if each.name == "work"):
        worker.join(120)
        assert not worker.is_alive()
    tab.fill("#replicates", "50")
    tab.click("#analyse")
    tab.wait_for_selector("iframe")
