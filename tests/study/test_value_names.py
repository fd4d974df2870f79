"""Values of the outcome and subgroups get new names, and no number changes."""

import pickle

import pytest

import rocwise as rw
from rocwise.errors import InputError
from tests.contract import cohort

ROWS = cohort()
ROWS |= {name: ROWS[name].astype(int) for name in ("y", "said")}
ROWS |= {f"q_{k}": 1 / (1 + (ROWS["x1"] + 1 - k) ** 2) for k in range(3)}
ONE = {"truth": "y", "scores": "x1", "cutoff": "none"}


def numbers(analysis):
    return [[each.value for each in result.measures.values()] for result in analysis.results]


def test_the_same_code_has_its_own_name_in_each_column():
    names = {"y:1": "Died", "y:0": "Lived", "said:1": "Male", "said:0": "Female"}
    plain, named = (rw.analyze(ROWS, **ONE, by="said", value_names=n) for n in ((), names))
    assert numbers(named) == numbers(plain)
    expected = [{0: "Female", 1: "Male"}.get(result.group.by) for result in plain.results]
    assert [result.group.by for result in named.results] == expected
    assert "positive is “Died”" in named.to_text(200)
    assert pickle.loads(pickle.dumps(named)).to_text() == named.to_text()


@pytest.mark.parametrize(
    ("options", "names", "classes"),
    [
        (ONE, ["y:1=0", "y:0=1"], ("0", "1")),
        ({"truth": "y", "predicted": "said"}, ["y:1=Ill"], ("Ill", 0)),
        (ONE | {"truth": "stage", "positive": ">=1"}, ["stage:>=1=Ill"], ("Ill", "<1")),
        (
            ONE | {"truth": "stage", "positive": [1, 2], "negative": 0},
            ["stage:1=Ill", "stage:2=Ill"],
            ("Ill", 0),
        ),
        ({"truth": "stage", "scores": "x1", "classes": [0, 1, 2]}, ["stage:1=B"], (0, "B", 2)),
        ({"truth": "stage", "scores": "q_*"}, ["stage:0=Z", "stage:2=A"], None),
    ],
)
def test_every_design_keeps_its_numbers(options, names, classes):
    plain, named = (rw.analyze(ROWS, **options, replicates=20, value_names=n) for n in ((), names))
    assert numbers(named) == numbers(plain)
    assert classes in (None, named.findings.classes)


@pytest.mark.parametrize(
    ("names", "words"),
    [(["y:2=Ill"], "'y:1'"), (["y:1=Ill", "y:0=ill"], "both be called"), (["y:1=0"], "both")],
)
def test_a_name_that_fits_nothing_or_is_taken_is_refused(names, words):
    with pytest.raises(InputError, match=words):
        rw.analyze(ROWS, **ONE, value_names=names)
