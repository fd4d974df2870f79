"""The paper from a sheet as a hospital types it: units in brackets, stages, and yes or no."""

import numpy as np
import polars as pl
import pytest
from docx import Document

import rocwise as rw
from rocwise.io.files.ratings import known_order

STAGES = ["I期", "II期", "III期"]


@pytest.fixture(scope="module")
def sheet():
    rng = np.random.default_rng(3)
    stage, albumin = rng.integers(3, size=200), rng.normal(36, 5, 200)
    sick = rng.logistic(size=200) < stage - 1 - 0.2 * (albumin - 36)
    return pl.DataFrame(
        {
            "脓毒症": np.where(sick, "是", "否"),
            "分期": np.array(STAGES)[stage],
            "白蛋白(g/L)": albumin,
            "月": rng.exponential(20, 200),
            "结局": rng.choice(["复发", "无事件", "死亡"], 200, p=[0.5, 0.35, 0.15]),
        }
    )


@pytest.fixture(scope="module")
def paper(sheet, tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "paper.docx"
    model = "临床＝分期＋白蛋白(g/L)"
    options = {"select": "backward", "replicates": 100, "lang": "zh"}
    rw.analyze(sheet, truth="脓毒症", model=model, **options).save(path)
    return Document(path)


def text_of(paper):
    return "\n".join(each.text for each in paper.paragraphs)


def test_a_table_is_cited_outside_the_brackets_of_a_unit(paper):
    assert "分期和白蛋白(g/L)（表" in text_of(paper)


def test_groups_of_yes_and_no_say_to_what(paper):
    assert "“脓毒症 = 是”（n = " in text_of(paper)


def test_the_p_of_a_category_is_not_read_as_that_of_its_last_level(paper):
    assert "；整体 P" in text_of(paper)


def test_stages_stand_in_their_order(paper):
    assert [row.cells[0].text.strip() for row in paper.tables[0].rows[2:5]] == STAGES


@pytest.mark.parametrize(
    "order",
    [("Ⅱ级", "Ⅲ级", "Ⅳ级"), ("早期", "中期", "晚期"), ("Stage IB", "Stage IIA", "Stage III")],
)
def test_grades_are_known_with_the_word_beside_them(order):
    assert known_order(order[::-1]) == order


def test_the_commonest_outcome_is_not_offered_as_the_competing_one(sheet):
    with pytest.raises(rw.InputError, match=r"competing=.死亡"):
        rw.analyze(sheet, truth="结局", time="月", at=12, scores="白蛋白(g/L)")


def test_rows_left_out_of_two_files_are_said_to_be_numbered_in_each(sheet, tmp_path):
    gappy = sheet.with_columns(sheet["白蛋白(g/L)"].scatter([3, 150], None))
    gappy[:100].write_csv(first := tmp_path / "first.csv")
    gappy[100:].write_csv(second := tmp_path / "second.csv")
    options = {"truth": "脓毒症", "scores": "白蛋白(g/L)", "cutoff": "none", "lang": "en"}
    rw.analyze(first, validate=second, **options).save(tmp_path / "paper.docx")
    assert "rows 5, 52, each numbered in its own file" in text_of(Document(tmp_path / "paper.docx"))
