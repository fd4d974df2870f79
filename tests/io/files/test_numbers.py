import math
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocwise.errors import InputError
from rocwise.io.files import open_table
from tests.io.files.helpers import column, text_table, values, workbook

seeded = settings(max_examples=60, deadline=None, derandomize=True, database=None)
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1e-300", "+2.", ".5", "-inf", "−3", " ４．５ "], [1e-300, 2, 0.5, -math.inf, -3, 4.5]),
        (["2", "9,5", "1,234", "1.234,5", "2.000"], [2, 9.5, 1.234, 1234.5, 2000]),
        (["0.5", "1,234", "1,234,567.5", "1'234"], [0.5, 1234, 1234567.5, 1234]),
        (["1\u202f234,5", "12"], [1234.5, 12]),
        (["12.3%", "0", "7 ％"], [0.123, 0, 0.07]),
        (
            ["1", "", "NA", "n/a", "-", "—", "/", "未测", "#DIV/0!", "NaN", "None"],
            [1] + [None] * 10,
        ),
        ([2**53, 2**53 + 1, "NA", f"{2**53 + 3:,}"], [2**53, 2**53 + 1, None, 2**53 + 3]),
        ([2**64 - 1, 2**64 - 2], [2**64 - 1, 2**64 - 2]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, expected):
    assert values(column(cells).numbers("x")) == expected


@pytest.mark.parametrize(
    "cell",
    [
        "about 3",
        "120/80",
        "4a",
        "10²",
        "1.2.3",
        "12,34.5",
        "↑",
        "2024-01-02",
        "未检出",
        "<",
        "1e3%",
    ],
)
def test_other_text_stops_and_names_its_cell(cell):
    with pytest.raises(InputError, match="Row 4 of the column 'x'") as raised:
        column(["1.5", "2", cell, "4"]).numbers("x", about="scores")
    assert cell in str(raised.value)
    assert raised.value.about == "scores"


@pytest.mark.parametrize(
    ("cells", "separator", "message"),
    [
        (["0.5", "9,5"], ",", "row 3 holds '9,5', and row 2 holds '0.5'"),
        (["987", "1,234"], "\t", "Row 3 .* decimals or thousands"),
        (["987", "1.234"], ";", "Row 3 .* decimals or thousands"),
        (["12%", "15"], ",", "'12%' in row 2, with bare numbers, as in row 3"),
    ],
)
def test_a_column_that_reads_two_ways_stops(cells, separator, message):
    with pytest.raises(InputError, match=message):
        column(cells, separator).numbers("x")


@pytest.mark.parametrize(
    ("other", "cell", "expected", "cautions"),
    [
        ("0,5", "1.234", 1234, ["thousands-mark"]),
        ("0,5", "1,234", 1.234, []),
        ("0.5", "1,234", 1234, ["thousands-mark"]),
        ("0.5", "1.234", 1.234, []),
        ("0.5", "120 130", 120130, ["thousands-mark"]),
    ],
)
def test_the_other_columns_settle_a_doubtful_mark(other, cell, expected, cautions):
    table = text_table(f"a;x;y\n{other};987;987\n1;{cell};{cell}\n")
    for numbers in map(table.numbers, "xy"):
        assert values(numbers) == [987, expected]
        assert [caution.code for caution in numbers.cautions] == cautions


def test_a_list_in_another_column_does_not_turn_decimals_into_thousands():
    with pytest.raises(InputError, match="decimals or thousands"):
        text_table('sites,x\n"1,2",1.234\n3,2\n').numbers("x")


def test_a_number_cell_is_never_read_as_thousands_beside_typed_commas():
    rows = [["a", "x", "y"], [0.5, 1.234, 1.234], [1, "<0,01", "9,5"]]
    table = open_table(workbook({"Data": rows}))
    assert values(table.numbers("x")) == [1.234, np.nextafter(0.01, 0)]
    with pytest.raises(InputError, match="decimals or thousands"):
        table.numbers("y")


def test_limits_rank_just_beyond_their_value():
    numbers = column(["<0.5", "0.5", "0.1", "＞200", "200", "≥ 200", "", "300"]).numbers("x")
    under, over = np.nextafter(0.5, 0), np.nextafter(200, 201)
    assert values(numbers) == [under, 0.5, 0.1, over, 200, over, None, 300]
    assert numbers.words == {under: "<0.5", over: ">200"}
    kept, below, above = map(str, numbers.cautions)
    assert "3 of 7 cells" in kept
    assert "<0.5 was ranked just under 0.5, but 1 of" in below
    assert ">200 was ranked just over 200, but 1 of" in above


def test_ratings_need_their_order():
    table = column(["-", "＋", "++", "", "—"])
    with pytest.raises(InputError, match=r"levels='-,＋,\+\+'"):
        table.numbers("x")
    ranked = table.numbers("x", levels=["-", "±", "+", "++"])
    assert values(ranked) == [1, 3, 4, None, 1]
    assert ranked.words[3] == "+"
    with pytest.raises(InputError, match=r"Row 4 .* '\+\+', which levels= does not list"):
        table.numbers("x", levels=["-", "+"])
    with pytest.raises(InputError, match="twice"):
        table.numbers("x", levels=["-", "+", "++", "+"])


def test_levels_may_reorder_numbers_but_must_list_them_all():
    assert values(column([1, 3, 2]).numbers("x", levels=[3, 2, 1])) == [3, 1, 2]
    with pytest.raises(InputError, match=r"Row 5 .* holds 9, which levels="):
        column([1, 3, 2, 9]).numbers("x", levels=[3, 2, 1])


def test_levels_leave_a_column_of_numbers_alone():
    assert values(column(["1.5", "-", "2"]).numbers("x", levels=["-", "+"])) == [1.5, None, 2]
    with pytest.raises(InputError, match="'oops', which is not a number"):
        column(["1.5", "-", "2", "oops"]).numbers("x", levels=["-", "+"])


@seeded
@given(
    numbers=st.lists(st.decimals(-(10**8), 10**8, places=3) | st.none(), max_size=8),
    marks=st.sampled_from([".", ".,", ". ", ".'", ",", ",.", ",\u00a0"]),
    percent=st.sampled_from(["", "%"]),
    wide=st.booleans(),
)
def test_any_style_gives_back_the_numbers(numbers, marks, percent, wide):
    numbers = [Decimal("0.5"), *numbers]
    style = str.maketrans({".": marks[0], ",": marks[1:]})
    cells = [
        "NA" if n is None else f"{n.normalize():,f}{percent}".translate(style) for n in numbers
    ]
    cells = [cell.translate(FULL_WIDTH) if wide else cell for cell in cells]
    expected = [None if n is None else float(n / 100 if percent else n) for n in numbers]
    assert values(column(cells, "\t").numbers("x")) == expected


@seeded
@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=8))
def test_floats_survive_to_the_last_bit(numbers):
    assert values(column(map(repr, numbers)).numbers("x")) == numbers


@seeded
@given(st.lists(st.text("019.,-+e%<>≤ '/Naf∞５\0", max_size=7), min_size=1, max_size=5))
def test_junk_gives_numbers_or_one_of_our_errors(cells):
    table = open_table({"x": cells})
    with suppress(InputError):
        read = values(table.numbers("x"))
        assert not any(math.isnan(value) for value in read if value is not None)
    assert len(table.describe()) == 1


@pytest.mark.parametrize("order", ["-,±,+,++", "0,1+,2+", "3,4a,4b,5", "阴性,阳性", "1:20,1:160"])
def test_the_error_for_ratings_gives_their_order(order):
    with pytest.raises(InputError) as raised:
        column(order.split(",")[::-1]).numbers("x")
    assert f"levels='{order}'" in str(raised.value)


def test_a_column_takes_the_scale_that_fits_it():
    scales = ["-,+,++", "3,4a,4b,5"]
    assert values(column(["++", "-", "+"]).numbers("x", levels=scales)) == [3, 1, 2]
    assert values(column(["5", "-", "4a", "3"]).numbers("x", levels=scales)) == [4, None, 2, 1]
    bands = ["(0,5]", "(5,10]"]
    assert values(column(bands[::-1]).numbers("x", levels=bands)) == [2, 1]
