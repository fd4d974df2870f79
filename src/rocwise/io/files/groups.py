"""A column or a sheet for each group, read as one table with a row for each subject."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.files.stack import join_cells
from rocwise.io.files.table import Table
from rocwise.results.arrays import Bools
from rocwise.validation.names import named_columns


def stack_columns(table: Table, names: Sequence[str], group: str, value: str) -> Table:
    """Put some columns end to end as ``value``, and their names in ``group``.

    The blank cells that pad the shorter columns are nobody.
    """
    names = [table.find(name, "group_column") for name in names]
    _check_groups(names, "group_column")
    others = [name for name in table.columns if name not in names]
    parts = {name: table.take(_is_filled(table.cells(name))) for name in names}
    sources = {name: {value: name} | dict(zip(others, others, strict=True)) for name in names}
    _check_new([group, value], others, "group_column")
    return _stack(parts, sources, group)


def stack_sheets(sheets: Sequence[Table], group: str) -> Table:
    """Put the columns that some sheets share end to end, and the sheets' names in ``group``."""
    names = [str(sheet.origin.sheet) for sheet in sheets]
    _check_groups(names, "group_sheet")
    shared = shared_columns(sheets)
    if not shared:
        raise InputError(
            "The sheets {sheets} have no column in common. Give each marker the same heading in "
            "all of them.",
            sheets=Listing(names, quoted=True),
            about="group_sheet",
        )
    _check_new([group], shared, "group_sheet")
    sources = {name: dict(zip(shared, shared, strict=True)) for name in names}
    table = _stack(dict(zip(names, sheets, strict=True)), sources, group)
    hidden = sum(sheet.origin.hidden_rows for sheet in sheets)
    table.origin = replace(
        table.origin, sheet=", ".join(names), header_row=None, hidden_rows=hidden
    )
    return table


def shared_columns(tables: Sequence[Table]) -> list[str]:
    """List the columns of the first table that each of the others has too."""

    def has(table: Table, name: str) -> bool:
        return len(named_columns(name, list(table.columns))) == 1

    return [name for name in tables[0].columns if all(has(table, name) for table in tables)]


def _stack(parts: dict[str, Table], sources: dict[str, dict[str, str]], group: str) -> Table:
    """``sources`` gives, for each part, its own name for each column of the result."""
    first = next(iter(parts.values()))
    columns = [group, *next(iter(sources.values()))]
    heights = [part.height for part in parts.values()]

    def column(name: str) -> pl.Series:
        if name == group:
            return pl.Series(list(parts)).gather(np.repeat(np.arange(len(parts)), heights))
        return join_cells([part.cells(sources[key][name]) for key, part in parts.items()])

    return Table(
        columns,
        lambda places, rows: [column(columns[at]).head(rows) for at in places],
        first.origin,
        np.concatenate([part.row_numbers for part in parts.values()]),
        sample=first.sample,
        value_labels=first.value_labels,
        captions=first.captions,
    )


def _is_filled(cells: pl.Series) -> Bools:
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    return (cells.cast(pl.String).str.strip_chars() != "").fill_null(False).to_numpy()


def _check_groups(names: Sequence[str], about: str) -> None:
    if not 2 <= len(set(names)) == len(names):
        raise InputError(
            "Give {option} once for each group, and two or more groups.",
            option=Option(about),
            about=about,
        )


def _check_new(names: Sequence[str], columns: Sequence[str], about: str) -> None:
    if taken := [name for name in names if name in columns or names.count(name) > 1]:
        raise InputError(
            "{option} makes a new column, and the name {name!r} is taken. Give the groups another "
            "name with {truth}, or the measurements with {scores}.",
            option=Option(about),
            name=taken[0],
            truth=Option("truth"),
            scores=Option("scores"),
            about=about,
        )
