import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocwise.errors import InputError
from tests.io.files.helpers import column, text_table, values


@pytest.mark.parametrize(
    ("cells", "named", "expected"),
    [
        (["Yes", "no ", "YES", "", "NA", "/"], [], ["Yes", "no", "Yes", None, None, None]),
        (["1", "0.0", "１", "None", "-"], [], [1, 0, 1, None, None]),
        (["TRUE", "false"], [], [True, False]),
        (["+", "-", "－", "/"], [], ["+", "-", "-", None]),
        (["2+", "-"], [], ["2+", "-"]),
        (["cancer", "-"], [], ["cancer", None]),
        (["cancer", "-"], ["-"], ["cancer", "-"]),
        (["AD", "NA"], ["na"], ["AD", "NA"]),
        (["None", "Mild"], [], ["None", "Mild"]),
        (["", "NA"], [], [None, None]),
        (["", ""], [], [None, None]),
    ],
)
def test_labels_and_marks_for_missing(cells, named, expected):
    assert values(column(cells).labels("x", named=named)) == expected


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["yes", "no", "阳性", "grade ii", "é", None]),
            st.sampled_from([str, str.upper, str.title, " {} ".format, "{}\u3000".format]),
        ),
        min_size=1,
    )
)
def test_rows_share_a_code_just_when_they_share_a_label(cells):
    codes = column([spell(word or "n/a") for word, spell in cells]).labels("x").codes
    order = sorted({word for word, _ in cells if word})
    assert codes.tolist() == [order.index(word) if word else -1 for word, _ in cells]


def test_rows_are_chosen_before_they_are_parsed():
    table = text_table("set,site,x\ntrain,1,oops\nTest ,1,2\ntest,2,3\ntest,1.0,4\n")
    chosen = table.where("set", ["test"]).where("site", ["1"])
    assert values(chosen.numbers("x")) == [2, 4]
    assert chosen.row_numbers.tolist() == [3, 5]
    assert chosen.preview(1) == [(3, ("Test", "1", "2"))]
    with pytest.raises(InputError, match=r"No row has 'tset' .* 'test', 'train'"):
        table.where("set", ["tset"])
