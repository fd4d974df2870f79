"""The paragraphs tell only what ran, and the tables lose nothing."""

import re

import numpy as np
import pytest

import rocwise as rw
from rocwise.document import cells
from rocwise.document.outline import Column, Detail, Paragraph, Table
from rocwise.document.terminal import as_text
from rocwise.document.typeset import fit
from rocwise.study.compose import compose
from tests.contract import BOTH, cases_of, cohort


def paper(folder, name):
    with rw.language("en"):
        sections = compose(cases_of(folder)[name].analysis.findings, Detail.DOCUMENT).sections
    blocks = [b for each in sections if each.key in ("methods", "results") for b in each.blocks]
    return " ".join(block.text for block in blocks if isinstance(block, Paragraph))


def test_the_paragraphs_name_nothing_that_did_not_run():
    for word in ("Holm", "paired", "excluded", "cross-validation", "alibration", "weight"):
        assert word not in paper("measures.cutoffs", "chosen")
    for word in ("Youden index [", "bootstrap", "optimism"):
        assert word not in paper("measures.cutoffs", "given")
    assert "AUC" not in paper("analyses.detections", "two")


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
    found = rw.analyze(cohort(), **BOTH, partial_auc="fpr=0:0.2", hull=True, cutoff="none").findings
    sections = compose(found, Detail.WORKBOOK).sections
    table = next(section.blocks[0] for section in sections if section.key == "areas")
    headings = [column.heading for column in table.columns]
    assert headings.count("AUC") == 1
    assert "Area under the convex hull" in headings


def test_what_is_undefined_is_a_dash_with_its_reason():
    table = cohort()
    table["g"] = np.where(table["y"] | (table["g"] > 0), "mixed", "healthy")
    options = {"by": "g", "cutoff": 99, "lang": "en", "full": True}
    text = rw.analyze(table, truth="y", scores="x1", **options).to_text(200)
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


def test_the_tests_between_scores_are_not_put_down_to_their_combination():
    rng = np.random.default_rng(0)
    truth = np.arange(100) % 2
    table = {"y": truth, **{name: rng.normal(truth) for name in "abc"}}
    analysis = rw.analyze(table, truth="y", scores="[abc]", combine=True, cutoff="none", lang="en")
    page = analysis.to_bytes("html").decode()
    (lead,) = re.findall("Of those compared, (.*?) had", page)
    assert lead in "abc"
    assert "The cross-validated AUC of the combined model was" in page
