"""The paper comes first, is short, and names what ran."""

import re
from io import BytesIO

import docx
import pytest
from bs4 import BeautifulSoup

import rocwise as rw
from rocwise.cli import main
from rocwise.document.outline import Detail, Outline, Picture, Table
from rocwise.document.terminal import as_text
from rocwise.study.compose import compose
from tests import reference
from tests.contract import BOTH, ONE, SAMPLES, cohort

SEPSIS = {"truth": "脓毒症", "scores": ["降钙素原", "C反应蛋白", "白蛋白"], "lower": "白蛋白"}


def outline(data=None, lang="en", **options):
    analysis = rw.analyze(cohort() if data is None else data, replicates=30, **options)
    with rw.language(lang):
        return compose(analysis.findings, Detail.DOCUMENT, list(analysis.figures.values()))


def text_of(found, *keys):
    sections = [each for each in found.sections if each.key in keys] if keys else found.sections
    return as_text(Outline("", sections), 5000)


def blocks(sections, kind):
    return [block for each in sections for block in each.blocks if isinstance(block, kind)]


def test_three_markers_give_two_tables_and_a_figure():
    found = outline(SAMPLES / "sepsis.xlsx", **SEPSIS)
    keys = ["methods", "results", "tables", "cautions", "references"]
    assert [section.key for section in found.paper] == keys
    assert list(found.sections) == [*found.paper, *found.supplement]
    assert [each.figure.name for each in blocks(found.paper, Picture)] == ["roc"]
    first, _comparisons = blocks(found.paper, Table)
    assert [column.heading for column in first.columns] == [
        *("Score", "n", "AUC", "p", "Cut-off", "Sensitivity", "Specificity"),
        *("PPV", "NPV", "Youden index"),
    ]
    assert first.rows[0][4] == "≥ 0.065 ng/mL"
    assert all(each.caption.startswith("Table S") for each in blocks(found.supplement, Table))
    assert not re.search("precision|MCC|F-score", text_of(found, "results", "tables"))


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_terminal_has_at_most_fifty_lines_unless_asked(lang, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    line = ["analyze", str(SAMPLES / "sepsis.xlsx"), "--truth", "脓毒症", "--lower", "白蛋白"]
    line += [word for score in SEPSIS["scores"] for word in ("--score", score)]
    line += ["--replicates", "30", "--lang", lang]
    assert main(line) == 0
    assert len(capsys.readouterr().out.splitlines()) <= 50
    assert main([*line, "--full"]) == 0
    assert "2.90" in capsys.readouterr().out  # the likelihood ratio (51 / 61) / (32 / 111)


def test_word_and_html_set_the_supplement_apart():
    analysis = rw.analyze(cohort(), **BOTH, replicates=30, dpi=50, lang="zh")
    document = docx.Document(BytesIO(analysis.to_bytes("docx")))
    headings = [each.text for each in document.paragraphs if each.style.name == "Heading 1"]
    assert headings == ["统计学方法", "结果", "表与图", "注意事项", "参考文献", "补充材料"]
    assert len(document.tables[0].columns) == 10
    fold = BeautifulSoup(analysis.to_bytes("html"), "html.parser").select_one("details.supplement")
    assert not fold.has_attr("open")
    assert fold.select_one("#understood") and not fold.select_one("#results")


def test_tables_are_numbered_as_they_are_cited():
    cited = re.findall(r"Table (\d)", text_of(outline(**BOTH, combine=True), "results"))
    assert list(dict.fromkeys(cited)) == ["1", "2", "3"]


def test_rare_positives_bring_precision_into_the_paper():
    table = cohort(600)
    table["rare"] = table["x1"] + table["x2"] > 2.7
    found = outline(table, truth="rare", scores="x1")
    assert [each.figure.name for each in blocks(found.paper, Picture)] == ["roc", "pr"]
    assert "MCC" in text_of(found, "tables")


def test_a_number_has_one_interval_in_the_paper():
    found = outline(SAMPLES / "sepsis.xlsx", **SEPSIS)
    tables = text_of(found, "tables")
    told = re.findall(r"([-\d.]+%?)(?: \(|; )[\d.]+% CI ([^;)]+)", text_of(found, "results"))
    assert len(told) == 12
    assert [v for v, limits in told if f"{v} ({limits.replace('%', '')})" not in tables] == []


def test_a_grey_zone_and_a_band_are_named_in_methods_and_results():
    found = outline(**ONE, cutoff="grey-zone", band="simultaneous")
    for key in ("methods", "results"):
        assert "grey zone" in text_of(found, key)
        assert "simultaneous 95% confidence band" in text_of(found, key)
    rule_out, rule_in = blocks(found.paper, Table)[0].rows
    assert (rule_out[1], rule_in[1]) == ("Rule out", "Rule in")
    assert rule_out[6].value >= 0.95 <= rule_in[7].value


def test_methods_own_up_to_our_changes_unless_they_are_standard():
    options = {"truth": "y", "scores": ["x1", "x2", "ward"]}
    ours, theirs = (text_of(outline(**options, methods=m)) for m in ("recommended", "standard"))
    for words in ("Hotelling", "we extended", "we shifted", "Newcombe"):
        assert words in ours
        assert words not in theirs


def test_a_document_has_new_names_and_no_flags():
    table = cohort()
    table["sex"] = ["F" if n % 3 else "M" for n in range(150)]
    table["back"] = -table["x1"]
    options = {"scores": ["back", "x2"], "covariate": "sex", "combine": True}
    found = outline(table, truth="y", **options, names=["back=PCT", "sex=Gender"])
    keys = {section.key for section in found.sections} - {"repeat", "understood"}
    text = text_of(found, *keys)
    assert "× PCT" in text
    assert "PCT: The AUC is below 0.5. Check the direction and" in text
    assert not re.search(r"\bback\b|\bsex\b|--[a-z]|\b(prevalence|lower|positive)=", text)


def test_differences_of_rates_are_points():
    options = {"truth": "y", "predicted": ["iRF", "RF"]}
    # 189 and 174 of the 230 are right.
    assert "difference 6.5 percentage points" in text_of(
        outline(SAMPLES / "hard_labels.csv", **options)
    )
    chinese = outline(SAMPLES / "hard_labels.csv", "zh", **options)
    with rw.language("zh"):
        assert "iRF 与 RF 比较" in text_of(chinese)
        assert not re.search("分类器|精确率", text_of(chinese))


def test_the_flow_accounts_for_every_row():
    analysis = rw.analyze(SAMPLES / "sepsis.xlsx", **SEPSIS, cutoff="none")
    flow = analysis.figures["flow"].chart
    assert (flow.first.n, flow.aside.n, flow.kept.n) == (180, 8, 172)
    assert sorted(box.n for box in flow.ends) == [61, 111]
    # A size that suits the curves must not stop the report at a diagram that cannot shrink.
    assert analysis.restyle(size="60x60").to_bytes("svg", figure="flow")


@pytest.mark.parametrize(
    ("options", "guideline", "item", "place"),
    [({}, "STARD 2015", "23", "2×2"), ({"combine": True}, "TRIPOD+AI", "22", "ogistic")],
)
def test_the_checklist_points_at_what_is_there(options, guideline, item, place):
    found = outline(**BOTH, **options)
    tables = blocks(found.sections, Table)
    assert guideline in tables[-1].caption
    rows = {row[0]: row[2:] for row in tables[-1].rows}
    assert rows["2"] == ["", "All of it"]
    assert any(t.caption.startswith(f"{rows[item][0]}.") and place in t.caption for t in tables)


def on_asah(case):
    given = case["given"]
    is_usual = given.get("alternative", "two-sided") == "two-sided" and "rows" not in given
    return "asah" in case["data"] and is_usual and given["positive"] == "Poor"


def standard(case, **options):
    given = case["given"]
    scores = [given[key] for key in ("score", "score2") if key in given]
    return rw.analyze(
        reference.table(case["data"]),
        truth=given["truth"],
        positive="Poor",
        scores=scores,
        lower=scores if given["direction"] == "lower" else None,
        level=given.get("confidence", 0.95),
        methods="standard",
        replicates=20,
        **options,
    ).to_dict()


@reference.cases("delong", "delong_interval", where=on_asah)
def test_standard_areas_are_those_of_proc(case):
    auc = standard(case)["results"][0]["auc"]
    reference.check(
        case, auc=auc["value"], variance=auc["se"] ** 2, lower=auc["low"], upper=auc["high"]
    )


@reference.cases("delong_test", "delong_paired_test", where=on_asah)
def test_standard_tests_are_those_of_proc(case):
    (found,), expect = standard(case)["comparisons"], case["expect"]
    got = [found["statistic"], found["p_value"], *map(found["difference"].get, ("low", "high"))]
    keys = ("statistic", "p_value", "difference_lower", "difference_upper")
    assert got == pytest.approx([expect[key] for key in keys], rel=1e-9)


@reference.cases("cutoff", where=lambda case: on_asah(case) and case["id"].endswith("youden"))
def test_standard_cutoffs_are_those_of_proc(case):
    cutoff, expect = standard(case)["results"][0]["cutoffs"][0], case["expect"]
    assert cutoff["threshold"] == pytest.approx(expect["threshold"][0])
    for rate in ("sensitivity", "specificity"):
        assert cutoff["reported"][rate]["value"] == pytest.approx(expect[rate][0])


@reference.cases(
    "intervals",
    where=lambda case: (
        on_asah(case)
        and "0.205.95" in case["id"]
        and case["given"]["method"].startswith(("Clopper", "normal"))
    ),
)
def test_standard_rates_have_the_textbook_intervals(case):
    cutoff = standard(case)["results"][0]["cutoffs"][0]
    for rate, expect in case["expect"].items():
        if isinstance(expect, dict):
            got = [cutoff[rate][key] for key in ("value", "low", "high")]
            assert got == pytest.approx([expect[key] for key in ("estimate", "lower", "upper")])
