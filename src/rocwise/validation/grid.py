"""Options that list several places along an axis: risk thresholds, or times."""

from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.results.arrays import Floats
from rocwise.validation.convert import as_numbers
from rocwise.validation.options import check_proportion

MOST_PLACES = 1000


def as_grid(name: str, given: Any) -> Floats:
    """Give one number or several as distinct, rising floats."""
    column = as_numbers([given] if isinstance(given, int | float | np.number) else given, name)
    if not 0 < len(column) <= MOST_PLACES or column.missing is not None:
        raise InputError(
            "{option} must hold from 1 to {most:,} numbers, none of them missing.",
            option=Option(name),
            most=MOST_PLACES,
            about=name,
        )
    return np.unique(column.values.astype(float))


def as_risks(name: str, given: Any) -> Floats:
    """Give a grid of risks, each strictly between 0 and 1."""
    risks = as_grid(name, given)
    for risk in risks[[0, -1]].tolist():
        check_proportion(name, risk)
    return risks
