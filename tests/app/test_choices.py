"""What the form offers for a table, and the analysis that it asks for."""

import io
from datetime import datetime
from statistics import median

import openpyxl
import pytest

from rocwise.app import results
from rocwise.app.fields import FIELDS
from rocwise.registry import AnalyzeOptions

GRADES = ["severe", "none", "mild"]
ROWS = [
    {
        "grade": GRADES[i % 3],
        "group": 1 + i % 2,
        "up": 20 * (i % 2) + i * 7 % 23 + 0.5,
        "down": 90 - 20 * (i % 2) - i * 5 % 19,
        "stain": ["-", "+", "++"][i * i % 7 % 3],
        "look": ["pale", "dark"][i % 5 % 2],
    }
    for i in range(36)
]


def csv(rows=ROWS):
    return "\n".join(",".join(map(str, row)) for row in [rows[0], *map(dict.values, rows)])


def call(client):
    return client.texts("#python")[0]


@pytest.fixture
def chosen(client):
    client.open(csv())
    client.choose({"truth": "group"})
    client.choose({"positive": "2", "scores": ["up", "down"]})
    return client


def test_every_field_is_an_option():
    assert FIELDS.keys() <= AnalyzeOptions.settings().keys()


def test_neither_the_outcome_nor_a_doubtful_positive_is_guessed(client):
    client.open(csv())
    assert client.analyse()["about"] == "truth"
    client.choose({"truth": "group"})
    assert client.texts(".options label") == ["1 n = 18", "2 n = 18"]
    assert client.analyse()["about"] == "positive"


def test_each_marker_shows_its_medians_and_is_never_flipped(chosen):
    for name in ("up", "down"):
        shown = chosen.texts(f".markers tr:has([value={name}]) td")[:2]
        expected = [median(r[name] for r in ROWS if r["group"] == group) for group in (2, 1)]
        assert list(map(float, shown)) == expected
    assert chosen.texts("tr:has(.leans.low) .box") == ["down"]
    assert chosen.analyse() is None
    assert "lower" not in call(chosen)
    assert b"The AUC is below 0.5" in chosen.send("report")[1]


def test_another_outcome_starts_afresh(chosen):
    chosen.choose({"truth": "look"})
    assert "positive" not in chosen.form


def test_three_values_are_each_put_on_a_side(client):
    client.open(csv())
    client.choose({"truth": "grade"})
    client.choose({"scores": "up", "side:severe": "positive", "side:none": "negative"})
    assert client.analyse()["about"] == "positive"
    assert client.analyse({"side:mild": "out"}) is None
    assert "negative=['none'], where=['grade=severe', 'grade=none']" in call(client)


def test_three_values_can_be_ordered_classes(client):
    client.open(csv())
    client.choose({"truth": "grade"})
    client.choose({"kind": "classes", "scores": "up"})
    assert client.analyse({"classes": ["none", "none", "mild"]})["about"] == "classes"
    assert client.analyse({"classes": ["none", "mild", "severe"]}) is None
    assert client.texts(".markers thead strong") == ["none", "mild", "severe"]
    assert "classes=['none', 'mild', 'severe']" in call(client)


def test_ratings_bring_their_order_and_other_text_can_be_given_one(chosen):
    assert chosen.analyse({"scores": "stain"}) is None
    assert "levels=['-', '+', '++']" in call(chosen)
    assert "look" not in chosen.texts(".markers .box")
    assert chosen.analyse({"levels": "pale, dark", "scores": "look"}) is None
    assert "look" in chosen.texts(".markers .box")


def test_ratings_on_two_scales_each_bring_their_own(chosen):
    assert chosen.analyse({"scores": ["stain", "grade"]}) is None
    assert "levels=['none,mild,severe', '-,+,++']" in call(chosen)


def test_further_options_reach_the_analysis(chosen):
    further = {"combine": "on", "by": "look", "cutoff": "specificity=", "cutoff-number": "0.8"}
    assert chosen.analyse(further) is None
    assert "by='look', cutoff=['specificity=0.8'], combine=True" in call(chosen)


def test_a_category_joins_the_combination_with_its_reference(chosen):
    further = {"combine": "on", "categorical": ["look"], "reference": "look=dark"}
    assert chosen.analyse(further) is None
    report = chosen.send("report")[1].decode()
    assert "[look=pale]" in report and "reference look=dark" in report


@pytest.mark.parametrize(
    ("change", "about", "words"),
    [
        ({"scores": []}, "scores", "at least one marker"),
        ({"cutoff": "="}, "cutoff", "Type the number"),
        ({"cutoff": "sensitivity=", "cutoff-number": "90"}, "cutoff", "90"),
        ({"prevalence": "5"}, "prevalence", "“Prevalence, for predictive values”"),
        ({"kind": "follow-up", "time": "up"}, "time_unit", "“Unit of the follow-up time”"),
        ({"kind": "follow-up", "time": "up", "time_unit": "days"}, "time", "“Time points”"),
        ({"split": "look"}, "train", "“Value of the training rows"),
    ],
)
def test_an_error_names_the_control_at_fault(chosen, change, about, words):
    chosen.choose(change)
    error = chosen.analyse()
    assert (error["about"], words in error["error"]) == (about, True), error
    assert chosen.page.select(f"[data-about~={about}]")


def test_a_new_title_name_or_language_computes_nothing_again(chosen, monkeypatch):
    chosen.analyse({"combine": "on"})
    monkeypatch.setattr(results, "run", pytest.fail)
    look = {"title": "Day 1", "name:up": "PCT", "name:Combination": "Both"}
    assert chosen.analyse(look, lang="zh") is None
    report = chosen.send("report")[1].decode()
    assert all(words in report for words in ("<h1>Day 1", ">PCT<", ">Both<", "灵敏度"))


def test_problem_cells_are_marked_and_a_corrected_file_keeps_the_choices(chosen):
    before = dict(chosen.form)
    chosen.open(csv([*ROWS[:30], ROWS[30] | {"down": "haemolysed"}, *ROWS[31:]]))
    assert chosen.texts("tr:has(mark) th") + chosen.texts("mark") == ["32", "haemolysed"]
    error = chosen.analyse()
    assert error["about"] == "scores" and "haemolysed" in error["error"]
    chosen.open(csv())
    assert chosen.form == before


def test_a_workbook_opens_at_its_first_table_and_offers_the_others(client):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in (("2023", ROWS[:12]), ("2024", ROWS)):
        sheet = book.create_sheet(title)
        for row in [rows[0], *map(dict.values, rows)]:
            sheet.append(list(row))
    book.save(content)
    client.open(content.getvalue(), "t.xlsx")
    assert client.texts("#sheet [selected]") + client.texts(".file .hint") == [
        "2023",
        "12 rows, 6 columns",
    ]
    client.open(content.getvalue(), "t.xlsx", sheet="2024")
    client.choose({"truth": "group"})
    assert client.analyse({"positive": "2", "scores": "up"}) is None
    assert "sheet='2024'" in call(client)


def test_another_encoding_can_be_chosen(client):
    content = csv().replace("grade", "分級").encode("big5")
    assert client.open(content, encoding="utf-8")["about"] == "encoding"
    client.open(content, encoding="big5")
    assert client.texts(".cells thead th")[0] == "分級"


def test_predicted_classes_are_offered_where_there_are_no_markers(client):
    client.open_sample("hard_labels.csv")
    client.choose({"kind": "labels", "truth": "y"})
    assert client.analyse({"predicted": client.form["predicted"][:2]}) is None
    assert "predicted=['iRF', 'RF']" in call(client)


def test_text_from_the_table_stays_text(client):
    name = "<b id=x>{a}&'*"
    client.open(csv().replace("up", name).replace("pale", "<b>"), "<b>.csv")
    client.choose({"truth": "look"})
    assert client.analyse({"positive": "<b>", "scores": name, "title": "<b>"}) is None
    assert client.page.select("b") == []
    assert name in client.texts(".markers .box")


def test_a_marker_that_points_the_other_way_is_named_above_the_report(chosen):
    chosen.analyse()
    (warning,) = chosen.texts("#report .warning")
    assert warning.startswith("down") and "“Low”" in warning
    chosen.analyse({"direction:down": "low"})
    assert chosen.texts("#report .warning") == []


def test_a_cut_off_may_bear_the_sign_of_its_direction_and_no_other(chosen):
    chosen.analyse({"direction:down": "low", "cutoff:down": "≤ ７０", "cutoff:up": ">=20"})
    assert "cutoff=['up=20', 'down=70']" in call(chosen)
    for typed in ("≥70", "<70", "70 g/L"):
        error = chosen.analyse({"cutoff:down": typed})
        assert error["about"] == "cutoff"
        assert "of down" in error["error"] and "a value ≤ that" in error["error"]


def test_numbers_may_be_parted_as_in_chinese(chosen):
    assert chosen.analyse({"scores": ["up"], "grades": "10、20；30"}) is None
    assert "grades=[10, 20, 30]" in call(chosen)


def test_a_column_named_like_its_field_is_filled_in(client):
    client.choose({"kind": "meta"})
    assert (
        client.send("table", "研究,TP,FP,FN,TN\n甲,9,2,3,8\n乙,7,1,4,9".encode(), name="t.csv")[0]
        == 200
    )
    client.choose({}, lang="zh")
    assert client.form["study"] == ["研究"]


def test_a_date_is_shown_as_typed_and_is_no_covariate(client):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["ill", "seen", "x"])
    for day in range(1, 13):
        book.active.append([day % 2, datetime(2024, 3, day), day * 7 % 5 + 0.5])
    book.save(content)
    client.open(content.getvalue(), "t.xlsx")
    client.choose({"truth": "ill"})
    assert client.texts(".cells tbody td")[1] == "2024-03-01"
    assert client.texts("[data-name=covariate] .box") == ["x"]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ('He said "not this\none" today', "text, not a table"),
        ("".join(f"{at % 2}\t{at * 1.3:.1f}\n" for at in range(20)), "Copy the cells again"),
    ],
    ids=["a note", "no headings"],
)
def test_what_is_pasted_amiss_is_refused_in_words_about_pasting(client, cells, reason):
    assert reason in client.open(cells, "pasted.txt")["error"]


def test_a_table_of_counts_at_each_score(client):
    """Rosner's table of the CMMS has the area 595.5 / 736."""
    client.open_sample("cmms_counts.csv")
    client.choose({"layout": "count"})
    assert client.texts("[data-about~=positive] label") == ["痴呆 n = 16", "非痴呆 n = 46"]
    client.choose({"positive": "痴呆"})
    assert client.texts(".markers tbody td")[:2] == ["16-20", "21-25"]
    names = {"name:非痴呆 / 痴呆": "Dementia"}
    assert client.analyse({"direction:CMMS": "low"} | names) is None
    assert "count=['非痴呆', '痴呆']" in call(client)
    report = client.send("report")[1].decode()
    assert f"{595.5 / 736:.3f}" in report and "Dementia" in report


def test_a_two_by_two_table_is_not_ranked_in_the_order_of_its_rows(client):
    client.open("超声,恶性,良性\n阳性,85,20\n阴性,15,180")
    client.choose({"layout": "count"})
    assert client.analyse() is None
    report = client.send("report")[1].decode()
    assert "85.0%" in report and "90.0%" in report and "0.875" in report
