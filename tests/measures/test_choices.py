"""The Literal types of options name exactly the values that are accepted."""

from typing import get_args

import pytest

from rocwise.measures import choices
from rocwise.measures.areas import average_precision, partial_auc
from rocwise.measures.cutoffs.criteria import CRITERIA
from rocwise.points.rates import OTHER_NAMES, RATES


@pytest.mark.parametrize(
    ("literal", "table"),
    [
        (choices.CriterionName, CRITERIA),
        (choices.RateName, RATES),
        (choices.OtherRateName, OTHER_NAMES),
        (choices.PartialScale, partial_auc.NAMES),
        (choices.PrMethod, average_precision.NAMES),
    ],
)
def test_a_type_names_the_keys_of_its_table(literal, table):
    assert set(get_args(literal)) == set(table)
