"""Listing the slices of some columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from numbers import Real
from typing import NamedTuple

import numpy as np

from rocwise.analyses.groups.groupby import members_of
from rocwise.analyses.groups.keys import crossed
from rocwise.errors import InputError
from rocwise.i18n import Message, Option
from rocwise.results.arrays import Ints
from rocwise.validation.column import Labels

MOST_LEVELS = 10  # a column of numbers with more is cut at its quartiles
MOST_SLICES = 5_000
MOST_COLUMNS = 30
MISSING = Message("(missing)")


class Candidate(NamedTuple):
    """The value of each column that defines a slice, and its rows."""

    where: dict[str, object]
    members: Ints


def as_levels(column: Labels) -> Labels:
    """Cut a measurement at its quartiles, and make lacking a value a level of its own."""
    values, codes = column.values, column.codes
    if len(values) > MOST_LEVELS and all(isinstance(v, Real) for v in (values[0], values[-1])):
        numbers = np.array(values, float)
        if (known := codes[codes >= 0]).size:
            quartiles = np.quantile(numbers[known], [0.25, 0.5, 0.75], method="inverted_cdf")
            cuts = np.unique(quartiles)
            codes = np.where(codes >= 0, cuts.searchsorted(numbers)[codes], -1)
            values = _ranges(cuts.tolist())
    codes = np.where(codes >= 0, codes.astype(np.int64), len(values))
    return replace(column, codes=codes, values=(*values, MISSING))


def _ranges(cuts: Sequence[float]) -> tuple[str, ...]:
    """Name the ranges between cuts, each of which includes its upper end.

    >>> _ranges([35, 50.5])
    ('≤ 35', '(35, 50.5]', '> 50.5')
    """
    spellings = ([f"{cut:.{digits}g}" for cut in cuts] for digits in range(4, 18))
    plain = (e for e in spellings if len(set(e)) == len(cuts) and "e+0" not in "".join(e))
    ends = next(plain, list(map(str, cuts)))
    inner = (f"({low}, {high}]" for low, high in pairwise(ends))
    return (f"≤ {ends[0]}", *inner, f"> {ends[-1]}")


def candidates(
    columns: Sequence[Labels], count: Ints | None, depth: int, least: int
) -> Iterator[Candidate]:
    """Give the slices of one column and then of two, but none that repeats a wider one's rows."""
    if len(columns) > MOST_COLUMNS:
        raise _too_many()
    sizes = [np.bincount(column.codes, minlength=len(column.values)) for column in columns]
    found = 0
    for places in (p for k in range(1, depth + 1) for p in combinations(range(len(columns)), k)):
        keys = crossed([columns[place] for place in places])
        large = np.flatnonzero(np.bincount(keys.codes, count) >= least)
        if (found := found + len(large)) > MOST_SLICES:
            raise _too_many()
        for members in members_of(keys.codes, large):
            codes = {place: columns[place].codes[members[0]] for place in places}
            wider = [sizes[at][code] for at, code in codes.items()] if len(places) > 1 else []
            if len(members) not in (len(keys), *wider):
                where = {columns[at].name: columns[at].values[code] for at, code in codes.items()}
                yield Candidate(where, members)


def _too_many() -> InputError:
    return InputError(
        "At most {columns} columns and {slices:,} slices can be searched. Name fewer columns, or "
        "raise {option}.",
        columns=MOST_COLUMNS,
        slices=MOST_SLICES,
        option=Option("min_size"),
        about="min_size",
    )
