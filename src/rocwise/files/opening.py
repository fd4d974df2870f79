"""Opening a table, whatever holds it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from rocwise.errors import InputError
from rocwise.files.large import LARGE_BYTES, read_large
from rocwise.files.source import Upload, find_files, open_source
from rocwise.files.table import Table
from rocwise.files.text import read_text
from rocwise.files.typed import read_columnar, read_frame, read_statistical
from rocwise.i18n import Listing, Option


def open_table(
    data: Any,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    needs: Iterable[str] = (),
) -> Table:
    """Open a file, a folder or pattern of like files, ``"-"``, an `Upload`, a frame or a dict.

    ``needs`` are the names or patterns of the columns that will be used. They choose the sheet
    and the header, and of a large file only they are read.

    >>> table = open_table(Upload("a.csv", "结果;CRP (mg/L)\\n是;9,5\\n否;<0,5\\n".encode("gbk")))
    >>> table.origin.separator, table.numbers("crp").values.round(2).tolist()
    (';', [9.5, 0.5])
    """
    needs = [str(need) for need in needs]
    if isinstance(data, Upload) or (isinstance(data, str) and data == "-"):
        return _open_file(data, sheet, encoding, needs)
    if not isinstance(data, str | os.PathLike):
        return read_frame(data)
    try:
        tables = [_open_file(path, sheet, encoding, needs) for path in find_files(data)]
    except OSError as error:
        raise InputError(
            "{path} cannot be opened ({reason}). If another program has it open, close it there.",
            path=error.filename or str(data),
            reason=error.strerror,
        ) from error
    return tables[0] if len(tables) == 1 else _stack(tables, Path(data).name)


def _open_file(
    data: Upload | Path | str, sheet: str | int | None, encoding: str | None, needs: Sequence[str]
) -> Table:
    source = open_source(data)
    format = source.format
    if format in ("xlsx", "xls", "ods"):
        from rocwise.files.workbook import read_workbook

        return read_workbook(source, sheet, needs)
    if sheet is not None:
        raise InputError(
            "{name} is not a workbook and has no sheets. Leave out {option}.",
            about="sheet",
            name=source.name,
            option=Option("sheet"),
        )
    if format == "csv":
        large = read_large(source, encoding, needs) if source.size > LARGE_BYTES else None
        return large or read_text(source, encoding, needs)
    if format not in ("parquet", "arrow", "jsonl"):
        return read_statistical(source, encoding)
    table = read_columnar(source)
    table.load(needs)
    return table


def _stack(tables: list[Table], name: str) -> Table:
    """Put like files end to end. Their rows are then numbered through, from 1."""
    first = tables[0]
    for table in tables:
        if differing := set(table.columns) ^ set(first.columns):
            raise InputError(
                "{first} and {other} cannot be read as one table: only one of them has {columns}.",
                first=first.origin.name,
                other=table.origin.name,
                columns=Listing(sorted(differing), quoted=True),
            )

    def load(places: list[int]) -> list[pl.Series]:
        return [_join([table.cells(first.columns[place]) for table in tables]) for place in places]

    paths = tuple(path for table in tables for path in table.origin.paths)
    origin = replace(first.origin, name=name, paths=paths, header_row=None, skipped=())
    rows = range(1, sum(table.height for table in tables) + 1)
    return Table(first.columns, load, origin, rows, value_labels=first.value_labels)


def _join(parts: list[pl.Series]) -> pl.Series:
    if len({part.dtype for part in parts}) > 1 and not all(p.dtype.is_numeric() for p in parts):
        parts = [part.cast(pl.String) for part in parts]
    return pl.concat([part.to_frame("cells") for part in parts], how="vertical_relaxed").to_series()
