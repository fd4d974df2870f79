"""Putting two raters' labels on one list of categories."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.files.ratings import known_order
from rocwise.results.arrays import Ints
from rocwise.validation.column import Labels
from rocwise.validation.outcome import list_counts, split_values
from rocwise.validation.spelling import label_key

MOST_CATEGORIES = 100


def categories_of(
    first: Labels, second: Labels, levels: Sequence[Any] | None, ordered: bool
) -> tuple[Any, ...]:
    """List the categories: as given, by size, on a known scale, or else as they first occur."""
    one, other = ({label_key(value): value for value in c.counts()} for c in (first, second))
    values = list((one | other | one).values())
    if len(values) > MOST_CATEGORIES or any(isinstance(v, float) and v % 0.5 for v in values):
        raise InputError(
            "{first} and {second} look like measurements, but kappa is for ratings in at most "
            "{most} categories. Group the values first.",
            first=first.name,
            second=second.name,
            most=MOST_CATEGORIES,
        )
    if levels:
        return _given(levels, values)
    if one.keys().isdisjoint(other):
        raise InputError(
            "{first} holds {one}, but {second} holds {other}. Write the categories the same way "
            "in both or, if they never agree, list them all in {option}.",
            first=first.name,
            one=list_counts(first.counts()),
            second=second.name,
            other=list_counts(second.counts()),
            option=Option("levels"),
            about="levels",
        )
    if not any(isinstance(value, str) for value in values):
        return _numbered(sorted(values), ordered)
    if not (order := known_order(values)) and ordered and len(values) > 2:
        raise _needs_order(Listing(values, quoted=True))
    return order or tuple(values)


def _given(levels: Sequence[Any], values: Sequence[Any]) -> tuple[Any, ...]:
    keys = list(map(label_key, levels))
    if len(set(keys)) < len(keys) or not set(keys).issuperset(map(label_key, values)):
        raise InputError(
            "{option} must list each of the ratings once: {values}.",
            option=Option("levels"),
            values=Listing(values, quoted=True),
            about="levels",
        )
    return tuple(levels)


def _numbered(values: list[Any], ordered: bool) -> tuple[Any, ...]:
    """Keep the place of a grade that nobody got, unless the grades go up in even steps."""
    steps = set(np.diff(np.array(values, float)).tolist())
    if not ordered or len(steps) <= 1:
        return tuple(values)
    step = 1 if all(each % 1 == 0 for each in steps) else 0.5
    if (n := round((values[-1] - values[0]) / step)) >= MOST_CATEGORIES:
        raise _needs_order(Listing(values))
    return tuple(values[0] + step * place for place in range(n + 1))


def positive_first(categories: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """Give two categories with the positive one first, if it is evident which that is."""
    with suppress(InputError):
        if len(categories) == 2:
            [yes], [no] = split_values("", dict.fromkeys(categories, 1))
            return yes, no
    return None


def places(labels: Labels, categories: Sequence[Any]) -> Ints:
    """Give each row's place among the categories."""
    known = {label_key(value): place for place, value in enumerate(categories)}
    return np.array([known.get(label_key(value), -1) for value in labels.values])[labels.codes]


def _needs_order(values: Listing) -> InputError:
    return InputError(
        "Weighted kappa needs the order of {values}. List them, lowest first, in {option}.",
        values=values,
        option=Option("levels"),
        about="levels",
    )
