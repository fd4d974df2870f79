import pytest

from rocwise.errors import InputError
from rocwise.validation.class_names import match_classes


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["VF", "F", "M"], ["VF", "F", "M"]),
        (["m1_3", "m1_1", "m1_2"], [3, 1, 2]),
        (["p10", "p1", "p0"], [10, 1, 0]),
        (["p_-1", "p_1", "p_0"], [-1, 1, 0]),
        ([".pred_non.severe", ".pred_severe"], ["Non-severe", "severe"]),
        (["II_prob", "I_prob", "III_prob"], ["II", "I", "III"]),
        (["预测（重度）", "预测（轻度）"], ["重度", "轻度"]),
        (["p++", "p-", "p+"], ["++", "-", "+"]),
        (["p15", "p1.5"], [15, 1.5]),
        (["lr_a", "lr_b", "lr_label"], ["a", "b"]),
    ],
)
def test_each_class_finds_its_column(names, classes):
    assert match_classes(names, classes[::-1]) == dict(zip(classes, names, strict=False))


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["p0", "p1", "p2"], [1, 2, 3]),
        (["lr_a", "rf_b"], ["a", "b"]),
        (["p_non_severe", "p_mild"], ["severe", "mild"]),
    ],
)
def test_a_near_miss_is_refused(names, classes):
    with pytest.raises(InputError, match="not named after"):
        match_classes(names, classes)
