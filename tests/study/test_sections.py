"""Every kind of study gets its sections, and the paragraphs tell only what ran."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from rich.cells import cell_len

import rocwise as rw
from rocwise.document import cells
from rocwise.document.outline import Column, Detail, Paragraph, Table
from rocwise.document.terminal import as_text
from rocwise.document.typeset import fit
from rocwise.study.compose import compose

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
ALWAYS = {"understood", "summary", "subjects", "areas", "paper", "repeat"}
BINARY = {"distributions", "cutoffs"}
RISKS = {"calibration", "decision"}


def cohort(n=150):
    rng = np.random.default_rng(3)
    x1, x2 = rng.normal(size=(2, n))
    odds = np.exp(2 * x1 + x2 - 0.5)
    lived, lost = rng.exponential(10 / odds), rng.exponential(40, n)
    return {
        "y": rng.random(n) < odds / (1 + odds),
        "x1": x1,
        "x2": x2,
        "p_1": 1 / (1 + np.exp(-x1)),
        "p_2": odds / (1 + odds),
        "g": np.arange(n) % 3,
        "ward": np.arange(n) % 49,
        "set": np.where(np.arange(n) < 90, "train", "test"),
        "t": np.minimum(lived, lost),
        "dead": lived < lost,
        "stage": np.digitize(x1 + x2, [-0.5, 0.5]),
    }


BOTH = {"truth": "y", "scores": ["x1", "x2"]}
# The options of each study, the sections beyond the usual, and a phrase of its paragraphs.
STUDIES = {
    "one": ({"truth": "y", "scores": "x1"}, BINARY, "maximising the Youden index"),
    "given": ({"truth": "y", "scores": "x1", "cutoff": 0.5}, BINARY, "specified in advance"),
    "split": (BOTH | {"split": "set"}, BINARY | {"comparisons"}, "applied unchanged"),
    "folds": (BOTH | {"fold": "g"}, BINARY | {"comparisons", "folds"}, "Over 3 folds"),
    "by": (BOTH | {"by": "g"}, BINARY | {"comparisons", "subgroups"}, "among the subgroups"),
    "gauc": (BOTH | {"by": "ward"}, BINARY | {"comparisons", "subgroups"}, "GAUC"),
    "margin": (
        BOTH | {"margin": 0.05, "cluster": "ward"},
        BINARY | {"comparisons"},
        "non-inferior",
    ),
    "extras": (
        BOTH
        | {"cutoff": "grey-zone", "prevalence": 0.1, "partial_auc": "fpr=0:0.2", "hull": True}
        | {"compare": ["venkatraman", "mcnemar", "specificity=0.8"]},
        BINARY | {"comparisons"},
        "over specificity 80%–100%",
    ),
    "combine": (
        BOTH | {"combine": True},
        BINARY | RISKS | {"comparisons", "combination"},
        "10-fold cross-validation",
    ),
    "nri": (
        {"truth": "y", "scores": ["p_1", "p_2"], "nri": True},
        BINARY | RISKS | {"comparisons", "reclassification"},
        "category-free",
    ),
    "time": (
        {"truth": "dead", "time": "t", "at": [5, 10], "scores": "x1"},
        {"time", "cutoffs"},
        "Harrell's C",
    ),
    "marker": (
        {"truth": "stage", "scores": "x1", "classes": [0, 1, 2]},
        {"classes"},
        "all pairs of classes",
    ),
    "soft": ({"truth": "p_2", "soft": True, "scores": "x1"}, BINARY, "150 subjects."),
    "three_classes.csv": (
        {"truth": "group", "scores": ["lr_*", "rf_*"], "where": "group1=test"},
        {"classes", "comparisons", "calibration"},
        "the macro AUC was 0.791",
    ),
    "hard_labels.csv": (
        {"truth": "y", "predicted": ["iRF", "RF", "SVM"]},
        {"classes", "comparisons"},
        "balanced accuracy 0.821",
    ),
    "detections.csv": (
        {"truth": "hit", "scores": "score", "by": "det", "total_positives": 5171},
        set(),
        "the average precision was 0.878",
    ),
}


@cache
def findings(study):
    data = SAMPLES / study if study.endswith(".csv") else cohort()
    return rw.analyze(data, replicates=50, **STUDIES[study][0]).findings


def paper(study, lang="en"):
    with rw.language(lang):
        sections = compose(findings(study), Detail.DOCUMENT).sections
    blocks = next(section.blocks for section in sections if section.key == "paper")
    return " ".join(b.text for b in blocks if isinstance(b, Paragraph)), blocks[-1]


@pytest.mark.parametrize("study", STUDIES)
def test_a_study_gets_its_sections_and_no_others(study):
    _options, sections, phrase = STUDIES[study]
    keys = {section.key for section in compose(findings(study), Detail.DOCUMENT).sections}
    assert keys - {"cautions"} == ALWAYS | sections
    assert phrase in paper(study)[0]


@pytest.mark.parametrize("study", STUDIES)
def test_the_terminal_text_fits(study):
    for lang in ("en", "zh"):
        with rw.language(lang):
            text = as_text(compose(findings(study), Detail.TERMINAL), 80)
        assert max(map(cell_len, text.splitlines())) <= 80
        assert not re.search(r"\b(None|nan)\b|[{}]", text)


@pytest.mark.parametrize("study", STUDIES)
def test_no_english_phrase_is_left_in_the_chinese(study):
    with rw.language("zh"):
        outline = compose(findings(study), Detail.WORKBOOK)
        text = as_text(outline, 400)
    text = re.split("参考文献|重现本次分析", text)[0]
    assert re.findall(r"\b[A-Za-z][a-z]{2,} [a-z]{2,}\b", text) == []


@pytest.mark.parametrize("study", STUDIES)
def test_references_are_numbered_as_they_are_cited(study):
    text, references = paper(study)
    cited = [int(n) for group in re.findall(r"\[([\d,]+)\]", text) for n in group.split(",")]
    assert list(dict.fromkeys(cited)) == list(range(1, len(getattr(references, "texts", ())) + 1))


def test_the_paragraphs_name_nothing_that_did_not_run():
    for word in ("Holm", "paired", "excluded", "cross-validation", "alibration", "weight"):
        assert word not in paper("one")[0]
    for word in ("Youden index [", "bootstrap", "optimism"):
        assert word not in paper("given")[0]
    assert "AUC" not in paper("detections.csv")[0]


@pytest.mark.parametrize(
    ("scores", "options", "claim"),
    [
        (["x1", "x2"], {}, "significantly higher for x1 than for x2"),
        (["x2", "x1"], {}, "significantly lower for x2 than for x1"),
        (["x2", "x1"], {"alternative": "greater"}, "not significantly higher for x2 than for x1"),
        (["x2", "x1"], {"margin": 0.01}, "x2 was not shown to be non-inferior to x1"),
        (["x1", "ward", "g"], {}, "did not differ significantly between ward and g"),
    ],
)
def test_a_comparison_claims_what_its_test_shows(scores, options, claim):
    found = rw.analyze(cohort(), truth="y", scores=scores, cutoff="none", **options).findings
    with rw.language("en"):
        assert claim in as_text(compose(found, Detail.DOCUMENT), 5000)


def test_no_other_area_passes_for_the_auc():
    sections = compose(findings("extras"), Detail.WORKBOOK).sections
    table = next(section.blocks[0] for section in sections if section.key == "areas")
    headings = [column.heading for column in table.columns]
    assert headings.count("AUC") == 1
    assert "Area under the convex hull" in headings


def test_what_is_undefined_is_a_dash_with_its_reason():
    table = cohort()
    table["g"] = np.where(table["y"] | (table["g"] > 0), "mixed", "healthy")
    text = rw.analyze(table, truth="y", scores="x1", by="g", cutoff=99, lang="en").to_text(200)
    assert re.search(r"healthy +x1 +\d+ +– ", text)
    assert "healthy: There are no positive rows" in text
    assert re.search(r"PPV.*\n-+\nx1 +– ", text)
    assert "A dash is 0/0" in text


def test_a_wide_table_is_cut_between_measures_and_loses_nothing():
    columns = [Column("Name"), *(Column(f"Measure {n}", key=f"k{n // 2}") for n in range(10))]
    row = ["x", *(cells.measure(n / 10, "", 0, 1) for n in range(10))]
    parts = fit(Table("", "", columns, [row]), 70)
    assert [cell for part in parts for cell in part.table.rows[0][1:]] == row[1:]
    assert all(part.span <= 70 and len(part.table.columns) % 2 == 1 for part in parts)


def test_rounding_hides_nothing_that_matters():
    with rw.language("en"):
        assert str(cells.measure(-0.092, "", -0.184, -0.0003)) == "-0.0920 (-0.1840 to -0.0003)"
        assert str(cells.measure(9.5, "odds_ratio", 2, float("inf"))) == "9.50 (2.00–∞)"
    assert [str(cells.p_value(p)) for p in (0.0004, 0.04996, None)] == ["<0.001", "0.04996", "–"]


def test_only_all_and_none_are_printed_as_100_and_0_percent():
    shown = [str(cells.measure(rate, "specificity")) for rate in (1, 0.99988, 0.9994, 0.00002, 0)]
    assert shown == ["100.0%", "99.99%", "99.9%", "0.002%", "0.0%"]


def test_a_summary_led_by_the_combination_does_not_cite_the_tests_of_its_scores():
    rng = np.random.default_rng(0)
    truth = np.arange(100) % 2
    table = {"y": truth, **{name: rng.normal(truth) for name in "abc"}}
    analysis = rw.analyze(table, truth="y", scores="[abc]", combine=True, cutoff="none", lang="en")
    page = analysis.to_bytes("html").decode()
    (lead,) = re.findall("The highest .*", page)
    assert "combined model" in lead
    assert "pairwise" not in lead
