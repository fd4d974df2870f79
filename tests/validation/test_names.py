import pytest

from rocwise.errors import InputError
from rocwise.validation.names import find_column, match_columns

COLUMNS = ["ID", "id", "Outcome ", "降钙素原（ng/mL）", "CRP [mg/L]", "Lr Mild", "p[1]", "p1", "p2"]


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("id", "id"),
        ("ID", "ID"),
        ("ｏｕｔｃｏｍｅ", "Outcome "),
        ("降钙素原", "降钙素原（ng/mL）"),
        ("降钙素原 (ng/ml)", "降钙素原（ng/mL）"),
        ("crp", "CRP [mg/L]"),
        ("lr_mild", "Lr Mild"),
    ],
)
def test_a_column_is_found_by_the_strictest_rule_that_fits(name, column):
    assert find_column(name, COLUMNS) == column


def test_a_name_without_a_unit_beats_one_with_a_unit():
    assert find_column("pct", ["PCT(ng/mL)", "PCT"]) == "PCT"


def test_another_unit_is_another_column():
    with pytest.raises(InputError, match=r"Did you mean 'CRP \[mg/L\]'"):
        find_column("CRP (mg/dL)", COLUMNS)


@pytest.mark.parametrize(
    ("name", "columns", "choices"),
    [
        ("Id", COLUMNS, r"1 \('ID'\), 2 \('id'\)"),
        ("a", ["a", "b", "a"], r"1 \('a'\), 3 \('a'\)"),
        ("PCT", ["PCT(day 1)", "PCT(day 3)"], "day 1.*day 3"),
    ],
)
def test_a_doubt_lists_the_choices(name, columns, choices):
    with pytest.raises(InputError, match=choices) as raised:
        find_column(name, columns, about="truth")
    assert raised.value.about == "truth"


def test_an_unknown_name_suggests_the_nearest_if_any_is_near():
    with pytest.raises(InputError, match="Did you mean 'Outcome '"):
        find_column("outcom", COLUMNS)
    with pytest.raises(InputError, match=r"no column 'weight'\. The columns are 'ID'"):
        find_column("weight", COLUMNS)


def test_a_real_name_wins_over_a_pattern():
    assert match_columns("p[1]", COLUMNS) == ["p[1]"]
    assert match_columns("P?", COLUMNS) == ["p1", "p2"]
    with pytest.raises(InputError, match=r"no column 'q\*'"):
        match_columns("q*", COLUMNS)
