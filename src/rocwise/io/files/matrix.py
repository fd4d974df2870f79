"""Very many columns of a table as one matrix of numbers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import _
from rocwise.io.files.cells import classify
from rocwise.io.files.codes import NO_CODE, drop_coded_numbers, refuse_likely_codes
from rocwise.io.files.numbers import Place, parse_numbers
from rocwise.io.files.table import Table
from rocwise.ranking.merging import exactly
from rocwise.results.arrays import Bools, Floats
from rocwise.results.caution import Caution
from rocwise.validation.column import Numbers

_MOST_ONE_BY_ONE = 100


class NumberMatrix(NamedTuple):
    """A row of ``values`` for each column, NaN where missing. Those of ``words`` hold no number."""

    values: Floats
    words: Bools
    cautions: tuple[Caution, ...]


def read_matrix(table: Table, places: Sequence[int]) -> NumberMatrix:
    """Read the columns at some positions as `Table.numbers` does, but in a few passes in all.

    Where there are many, a code such as 999 is refused only if it lies far from all their values,
    since one of 20,000 genes has such a count by chance.
    """
    names, columns = [table.columns[place] for place in places], table.fetch(places)
    values = np.full((len(places), table.height), np.nan)
    words, alone = np.zeros((2, len(places)), bool)
    kinds: dict[type, list[int]] = {}
    for at, cells in enumerate(columns):
        kinds.setdefault(type(cells.dtype), []).append(at)
    cautions: list[Caution] = []
    for same in kinds.values():
        dtype = columns[same[0]].dtype
        if dtype == pl.String or dtype == pl.Categorical:
            cells = pl.concat([columns[at] for at in same]).cast(pl.String)
            values[same], words[same], alone[same] = _from_text(table, cells, cautions)
        elif dtype.is_float() or dtype.is_integer():
            joined = pl.concat([columns[at] for at in same]).to_numpy()
            values[same] = exactly(joined, np.dtype(float)).reshape(len(same), -1)
        else:
            words[same] = dtype.is_temporal() or dtype.is_nested()
            alone[same] = True
    own = {*table.value_labels, *table.conventions.codes}
    alone |= [len(names) <= _MOST_ONE_BY_ONE or name in own for name in names]
    if (together := ~alone & ~words).any():
        values[together], more = _without_codes(table, values[together], names, together)
        cautions += more
    for at in np.flatnonzero(alone & ~words).tolist():
        numbers = table.numbers(names[at], about="scores")
        values[at] = _with_nan(numbers)
        cautions += numbers.cautions
    return NumberMatrix(values, words, tuple(cautions))


def _from_text(
    table: Table, cells: pl.Series, cautions: list[Caution]
) -> tuple[Floats, Bools, Bools]:
    """Parse columns that lie end to end. Mark those of words, and those to be read alone."""
    shape = -1, table.height
    plain = cells.cast(pl.Float64, strict=False)
    values = plain.to_numpy(writable=True).reshape(shape)
    odd = np.zeros(len(cells), bool)
    has_number = (values == values).any(axis=1)
    if (rows := (plain.is_null() & cells.is_not_null()).arg_true()).len():
        unread = cells.gather(rows)
        kinds = classify(unread.unique())
        odd[rows.filter(~unread.is_in(kinds.filter("missing")["cell"].implode()))] = True
        numeric = kinds.filter(pl.col("text").str.contains(r"^[^\p{L}]*[0-9]"))["cell"]
        has_number[rows.filter(unread.is_in(numeric.implode())).to_numpy() // table.height] = True
    is_odd = odd.reshape(shape).any(axis=1)
    words = is_odd & ~has_number
    place = table.place(_("the scores"), "scores")
    if place.decimal("1.234", True) != ".":  # it may then mean a thousand and more
        is_odd |= (
            cells.str.contains(".", literal=True)
            .fill_null(False)
            .to_numpy()
            .reshape(shape)
            .any(axis=1)
        )
    is_odd &= ~words
    if np.count_nonzero(is_odd) > _MOST_ONE_BY_ONE:
        place = replace(place, row_number=lambda at: int(table.row_numbers[at % table.height]))
        with suppress(InputError):  # which a column read alone then raises under its own name
            numbers = parse_numbers(cells.filter(np.repeat(is_odd, table.height)), place)
            values[is_odd], is_odd[:] = _with_nan(numbers).reshape(shape), False
            cautions += numbers.cautions
    return values, words, is_odd


def _without_codes(
    table: Table, values: Floats, names: Sequence[str], chosen: Bools
) -> tuple[Floats, tuple[Caution, ...]]:
    gaps, codes = np.isnan(values), table.conventions.codes.get(None, ())
    numbers = Numbers(_("the scores"), values.ravel(), gaps.ravel() if gaps.any() else None)
    numbers = drop_coded_numbers(numbers, codes)
    if NO_CODE not in codes:
        try:
            refuse_likely_codes(numbers, (), Place(numbers.name, int, lambda *_: "."))
        except InputError as error:
            cell = error.message.fields["row"]
            assert isinstance(cell, int)
            table.numbers(names[np.flatnonzero(chosen)[cell // table.height]], about="scores")
    return _with_nan(numbers).reshape(values.shape), numbers.cautions


def _with_nan(numbers: Numbers) -> Floats:
    values = (
        numbers.values
        if numbers.values.dtype == float
        else exactly(numbers.values, np.dtype(float))
    )
    return values if numbers.missing is None else np.where(numbers.missing, np.nan, values)
