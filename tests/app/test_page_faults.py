"""Tables that the page once read wrongly, or could not read."""

from pathlib import Path

import pytest

FAULTS = Path(__file__).parents[1] / "data" / "faults"


@pytest.fixture
def page(client):
    def open_fault(file, name=None, **how):
        assert client.open((FAULTS / file).read_bytes(), name or file, **how) is None

    client.open_fault = open_fault
    return client


@pytest.fixture
def analysed(server, page):
    """Analyse, and give the AUC and the number of subjects of each marker."""

    def run(changes=()):
        assert page.analyse(changes) is None
        results = server.tabs.find(page.tab).shown.analysis.results
        return [(round(each.auc.value, 3), each.n) for each in results]

    return run


def test_a_dash_is_the_negative_grade(page, analysed):
    page.open_fault("dash3.xlsx")
    page.choose({"truth": "结局"})
    assert "- < 弱阳性 < 阳性 < 强阳性" in page.texts(".markers small")
    assert analysed({"scores": ["尿蛋白"]}) == [(0.741, 90)]


def test_numeric_grades_are_in_the_order_of_their_size(page, analysed):
    page.open_fault("g321.xlsx")
    page.choose({"truth": "分级"})
    page.choose({"kind": "classes"})
    assert page.form["classes"] == ["1", "2", "3"]
    assert analysed() == [(0.671, 90)]


def test_a_corrected_workbook_stays_on_its_sheet(page, analysed):
    page.open_fault("cohorts_typo.xlsx", "cohorts.xlsx", sheet="2023")
    page.choose({"truth": "脓毒症"})
    page.choose({"scores": ["CRP"]})
    page.open_fault("cohorts.xlsx")
    assert page.texts("#sheet [selected]") == ["2023"]
    assert analysed() == [(0.599, 90)]
    page.open_fault("g321.xlsx")
    page.open_fault("lab.sav")


def test_a_grade_is_left_out_under_a_heading_with_equals_signs(page, analysed):
    page.open_fault("g3eq.xlsx")
    page.choose({"truth": "分级(1=轻,2=中,3=重)"})
    sides = {"side:1": "negative", "side:2": "out", "side:3": "positive"}
    assert analysed(sides | {"scores": ["PCT"]}) == [(0.751, 33 + 28)]


def test_each_marker_keeps_its_own_scale(page, analysed):
    page.open_fault("birads.xlsx")
    page.choose({"truth": "病理"})
    assert analysed() == [(0.935, 90), (0.850, 90)]


def test_every_column_is_listed_or_explained(page):
    page.open_fault("hidden.xlsx")
    page.choose({"truth": "脓毒症"})
    listed = {"PCT", "CRP", "miR-21 fold", "Triceps skin fold", "血培养", "ALB"}
    assert set(page.texts(".markers .box")) == listed
    assert page.texts("#unlisted li") == ["HBV-DNA mostly text, not numbers"]


def test_variable_labels_are_shown_and_used(page, analysed):
    page.open_fault("lab.sav")
    page.choose({"truth": "grp"})
    assert "降钙素原 (v1)" in page.texts(".markers .box")
    assert "降钙素原 (v1)" in page.texts(".cells th span")
    analysed({"positive": "脓毒症"})
    assert "--names" in page.texts("#command")[0]
    report = page.send("report")[1].decode()
    assert "降钙素原" in report
    assert "ROC analysis: 分组" in report
    assert "predicted 分组." in report


@pytest.mark.parametrize(
    ("file", "layout", "expected"),
    [
        ("side_by_side.csv", "group_column", (0.892, 22)),
        ("two_sheets.xlsx", "group_sheet", (0.875, 24)),
    ],
)
def test_a_column_or_a_sheet_per_group_is_offered(page, analysed, file, layout, expected):
    page.open_fault(file)
    assert page.page.select(f"[name=layout][value={layout}]")
    page.choose({"layout": layout})
    assert analysed() == [expected]


def test_an_outcome_and_a_filter_from_comparisons(page, analysed):
    page.open_fault("derive_mrs.csv")
    page.choose({"truth": "mRS"})
    page.choose({"design": "rule"})
    assert page.analyse()["about"] == "positive"
    page.choose({"rule-number": "3"})
    assert analysed() == [(0.875, 24)]
    assert analysed({"where": "id>=3; id<23"})[0][1] == 20


def test_a_repeated_id_stops_until_the_rows_are_explained(page, analysed):
    page.open_fault("readers_long.csv")
    page.choose({"truth": "truth"})
    refusal = page.analyse()
    assert refusal["about"] == "cluster"
    assert "“Each row is a different subject”" in refusal["error"]
    assert analysed({"independent": "on"})[0][1] == 1200


def test_a_reader_study_is_analysed_on_the_page(server, page):
    page.open_fault("readers_long.csv")
    page.choose({"truth": "truth"})
    assert "“Reader: reader”" in page.analyse()["error"]
    assert "in the kind of study “A reader study”" in page.analyse()["error"]
    page.choose({"kind": "readers"})
    assert page.analyse({"modality": "mode"}) is None
    found = server.tabs.find(page.tab).shown.analysis.to_dict()["reader_study"]
    assert round(found["comparisons"][0]["p_value"], 3) == 0.286
