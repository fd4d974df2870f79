"""From file to area, against the answers that come with the samples and the traps."""

import pandas as pd
import pyreadstat
import pytest

from rocwise.errors import InputError
from rocwise.io.files import open_table
from tests.io.files.helpers import csv_text, text_table, values
from tests.reference import SAMPLES, TRAPS

SEPSIS = {"降钙素原": 0.812214, "C反应蛋白": 0.696647, "白蛋白": 1 - 0.776030}


def area(truth, score):
    """Count the pairs that positives win, among the rows with both values."""
    rows = [(t, s) for t, s in zip(truth, score, strict=True) if None not in (t, s)]
    pairs = [(a > b) + (a == b) / 2 for t, a in rows if t for u, b in rows if not u]
    return sum(pairs) / len(pairs), len(rows)


@pytest.mark.parametrize(("name", "titles"), [("sepsis.xlsx", 1), ("sepsis_gbk.csv", 0)])
def test_sepsis(name, titles):
    table = open_table(SAMPLES / name, needs=["脓毒症", *SEPSIS])
    columns = [table.labels("脓毒症"), *map(table.numbers, SEPSIS)]
    left_out = sum(column.missing for column in columns) > 0
    assert table.height == 180
    assert (table.row_numbers[left_out] + 1 - titles).tolist() == [6, 13, 23, 36, 80, 93, 123, 153]
    used = table.take(~left_out)
    truth = [label == "是" for label in values(used.labels("脓毒症"))]
    assert sum(truth) == 61
    for score, expected in SEPSIS.items():
        assert area(truth, values(used.numbers(score)))[0] == pytest.approx(expected, abs=1e-6)


def trap_table(given, folder):
    if given.get("format") == "sav":
        frame, path = pd.DataFrame({k: given[k] for k in ("truth", "score")}), folder / "t.sav"
        pyreadstat.write_sav(frame, path, missing_ranges={"score": given["user_missing"]})
        return open_table(path)
    rows = zip(given["truth"], given["score"], strict=True)
    return text_table(given.get("file_text") or csv_text([("truth", "score"), *rows]))


@pytest.mark.parametrize("name", [k for k, trap in TRAPS.items() if trap["kind"] == "file misread"])
def test_file_traps(name, tmp_path):
    trap = TRAPS[name]
    for case in (trap, *trap.get("then", ())):
        given, expect = trap["input"] | case["input"], case["expect"]
        table = trap_table(given, tmp_path)
        if "error" in expect:
            with pytest.raises(InputError, match="levels=") as raised:
                table.numbers("score")
            assert all(repr(rating) in str(raised.value) for rating in given["score"])
            continue
        score = table.numbers("score", levels=given.get("levels"))
        auc, used = area(values(table.labels("truth")), values(score))
        assert auc == pytest.approx(expect["auc"], abs=1e-12)
        assert used == expect.get("n_used", table.height)
        assert bool(score.cautions) == ("warning" in expect)
