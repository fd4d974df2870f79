"""Choosing how a sheet is read, on the page."""

import pytest

from tests.reference import DATA

FAULTS = DATA / "faults"


def open_fault(client, name, **how):
    assert client.open((FAULTS / name).read_bytes(), name, **how) is None


def test_hidden_rows_are_asked_about(client):
    open_fault(client, "filtered_rows.xlsx")
    error = client.analyse({"truth": "sick", "scores": ["marker"]})
    assert error["about"] == "rows"
    assert "“Hidden rows: Leave them out”" in error["error"]
    for rows, auc in (("visible", b"0.957"), ("all", b"0.875")):
        open_fault(client, "filtered_rows.xlsx", rows=rows)
        assert client.analyse() is None
        assert auc in client.send("report")[1]


def test_a_later_sheet_opens_though_the_first_has_no_header(client):
    open_fault(client, "h_nohead.xlsx")
    assert client.texts("#sheet [selected]") == ["数据"]


def test_columns_of_one_name_stand_over_their_own_values(client):
    open_fault(client, "h_dup.xlsx")
    names = ["编号", "PCT (1)", "CRP", "PCT (2)", "脓毒症", "ALB"]
    assert client.texts(".cells thead span") == names
    assert client.texts(".cells tbody td")[:6] == ["1", "0.34", "19.2", "0.05", "否", "38.1"]


@pytest.mark.parametrize(
    ("name", "how", "marker"),
    [("h_unit3.xlsx", {"sheet": "数据"}, "PCT (ng/mL)"), ("h_sub.xlsx", {}, "PCT 72h")],
)
def test_markers_under_a_header_of_two_rows_have_their_full_names(client, name, how, marker):
    open_fault(client, name, **how)
    client.choose({"truth": "脓毒症"})
    assert marker in client.texts(".markers .box")


def test_menus_of_the_table_keep_each_other(page, server):
    page.set_default_timeout(120_000)
    page.goto(server.address)
    page.set_input_files("#file", FAULTS / "h_unit3.xlsx")
    page.wait_for_selector(".cells th:has-text('PCT (ng/mL)')")
    page.select_option("#header_row", "2")
    page.wait_for_selector("#cells summary:has-text('header in row 2')")
    assert page.input_value("#sheet") == "数据"
    page.select_option("#sheet", "汇总")
    page.wait_for_selector(".cells th:has-text('例数')")
    assert page.input_value("#header_row") == ""
