"""The page asks about cells that can be read in two ways."""

import pytest

from tests.reference import SAMPLES

FAULTS = SAMPLES.parent / "faults"


def open_fault(client, name):
    assert client.open((FAULTS / name).read_bytes(), name) is None
    client.choose({"truth": ["sick"]})
    client.choose({"scores": ["marker"]})


@pytest.mark.parametrize(
    ("name", "option", "answer", "auc"),
    [
        ("code_999.csv", "missing_code", "999", "0.917"),
        ("code_999.csv", "missing_code", "-9; marker=none", "0.688"),
        ("thousands_point_tab.txt", "decimal", "comma", "0.875"),
    ],
)
def test_the_question_stands_beside_its_control(client, name, option, answer, auc):
    open_fault(client, name)
    assert client.page.select(f"[data-about={option}]")
    assert client.analyse()["about"] == option
    assert client.analyse({option: [answer]}) is None
    assert auc in client.send("report")[1].decode()


def test_spss_text_in_gbk_opens_with_its_encoding_shown(client):
    open_fault(client, "gbk_text.sav")
    assert "门诊复查" in str(client.page)
    assert client.texts("#encoding [selected]") == ["GB18030"]
    assert client.analyse() is None
    assert b"0.875" in client.send("report")[1]


def test_only_the_cell_with_a_point_is_marked_among_decimal_commas(client):
    assert client.open((FAULTS / "p_eu4.txt").read_bytes(), "pasted.txt") is None
    assert client.texts(".cells td mark") == ["12.5"]
