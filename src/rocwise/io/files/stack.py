"""Like files read as one table."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.io.files.source import empty
from rocwise.io.files.table import Table


def stack(parts: dict[Path, Table], paths: list[Path], name: str) -> Table:
    """Put the files that hold rows end to end, and number their rows through from 1.

    Folders named ``key=value``, as Spark writes them, give a column.
    """
    if not parts:
        raise empty(name)
    tables, keys = list(parts.values()), [folder_keys(path) for path in parts]
    first = tables[0]
    for table in tables:
        _check_alike(first, table)
    columns = [*first.columns, *(key for key in keys[0] if key not in first.columns)]

    def column(read: Callable[[Table, str], pl.Series], name: str, rows: int) -> pl.Series:
        pieces = []
        for table, values in zip(tables, keys, strict=True):
            if rows > 0 and name in table.columns:
                pieces.append(read(table.head(rows), name))
            elif rows > 0:
                height = min(rows, table.height)
                pieces.append(pl.repeat(values.get(name), height, dtype=pl.String, eager=True))
            rows -= table.height
        return join_cells(pieces)

    read = tuple(path.absolute() for path in paths)
    hidden = sum(table.origin.hidden_rows for table in tables)
    return Table(
        columns,
        lambda places, rows: [column(Table.cells, columns[at], rows) for at in places],
        replace(
            first.origin, name=name, paths=read, header_row=None, skipped=(), hidden_rows=hidden
        ),
        range(1, sum(table.height for table in tables) + 1),
        sample=first.sample,
        value_labels=first.value_labels,
        captions=first.captions,
        load_text=lambda places, rows: [column(Table.written, columns[at], rows) for at in places],
    )


def _check_alike(first: Table, other: Table) -> None:
    differing = set(first.columns) ^ set(other.columns)
    labelled = first.value_labels.keys() | other.value_labels.keys()
    differing |= {c for c in labelled if first.value_labels.get(c) != other.value_labels.get(c)}
    if differing:
        raise InputError(
            "{first} and {other} cannot be read as one table: they differ in the columns "
            "{columns}. Name one file, or a pattern that matches only like files.",
            first=first.origin.name,
            other=other.origin.name,
            columns=Listing(sorted(differing), quoted=True),
        )


def folder_keys(path: Path) -> dict[str, str]:
    """Give the columns that the ``key=value`` folders above a file stand for."""
    pairs = (folder.partition("=") for folder in path.parent.parts if "=" in folder)
    return {
        key: unquote(value).replace("__HIVE_DEFAULT_PARTITION__", "") for key, _, value in pairs
    }


def join_cells(pieces: list[pl.Series]) -> pl.Series:
    """Put columns end to end, as text if their types differ."""
    dtypes = {piece.dtype for piece in pieces} - {pl.Null}
    if len(dtypes) > 1 and not all(dtype.is_numeric() for dtype in dtypes):
        pieces = [piece.cast(pl.String) for piece in pieces]
    frames = [piece.to_frame("cells") for piece in pieces]
    return pl.concat(frames, how="vertical_relaxed").to_series()
