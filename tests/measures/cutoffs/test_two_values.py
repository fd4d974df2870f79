"""A score with two values has no cut-off to choose."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

import rocwise as rw
from rocwise.document.outline import Detail
from rocwise.document.terminal import as_text
from rocwise.study.compose import compose
from tests.oracles import in_blocks

COUNTS = [20, 21, 22, 50]
TRUTH, MALE = np.repeat([1, 1, 0, 0], COUNTS), np.repeat([1, 0, 1, 0], COUNTS)
SEX = pl.Series("sex", np.where(MALE, "男", "女")).cast(pl.Enum(["女", "男"]))


@pytest.mark.parametrize("rule", [{}, {"criterion": "top-left"}, {"specificity": 0.6}])
@pytest.mark.parametrize(("score", "text"), [(SEX, "男"), (MALE, "= 1"), (MALE > 0, "= 1")])
def test_it_gets_its_rates_with_wilsons_intervals(score, text, rule):
    curve = rw.roc(TRUTH, score)
    found = curve.cutoff(**rule)
    assert (found.text, found.chosen) == (text, False)
    assert found.corrected is found.threshold_interval is None
    wilson = binomtest(50, 72).proportion_ci(method="wilson")
    assert (found.specificity.low, found.specificity.high) == pytest.approx(tuple(wilson))
    assert curve.cutoff(threshold=found).text == text
    assert (found.predict(score) == MALE).all()


def test_the_direction_is_kept_even_below_chance():
    found = rw.roc(TRUTH, SEX, lower=True).cutoff()
    assert (found.text, found.cells) == ("女", (21, 50, 22, 20))
    assert "sex is 女" in repr(found)


def test_blocks_change_nothing():
    assert in_blocks(rw.roc(TRUTH, MALE), 1).cutoff().text == "= 1"


def test_a_floor_is_still_kept_and_a_third_value_is_a_choice():
    assert rw.roc(TRUTH, MALE).cutoff(specificity=0.9).specificity == 1
    assert rw.roc(TRUTH, np.r_[MALE[:-1], -1]).cutoff().chosen


def test_the_report_chooses_nothing():
    data = pl.DataFrame({"y": TRUTH, "sex": SEX})
    findings = rw.analyze(data, truth="y", scores="sex", cutoff=["youden", "top-left"]).findings
    assert [each.origin for each in findings.results[0].cutoffs] == ["two-valued"]
    with rw.language("en"):
        text = as_text(compose(findings, Detail.WORKBOOK), 5000)
    assert "With “男” taken as positive" in text
    assert not any(words in text for words in ("≥ 男", "chosen on", "Corrected", "in advance"))
