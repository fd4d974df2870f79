"""Opening a table, whatever holds it."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files.finding import find_files
from rocwise.io.files.large import LARGE_BYTES, read_large
from rocwise.io.files.source import EmptyError, Upload, open_source
from rocwise.io.files.stack import stack
from rocwise.io.files.table import Table
from rocwise.io.files.text import read_text
from rocwise.io.files.typed import read_columnar, read_frame, read_statistical
from rocwise.io.files.wide import read_wide
from rocwise.io.held import HeldFile


def open_table(
    data: Any,
    *,
    sheet: str | int | None = None,
    header_row: int | None = None,
    rows: str | None = None,
    encoding: str | None = None,
    needs: Iterable[str] = (),
) -> Table:
    """Open a file, a folder or pattern of like files, ``"-"``, an `Upload`, a frame or a dict.

    ``needs`` are the names or patterns of the columns that will be used. They choose the sheet
    and the header, and of a large file only they are read. ``rows`` is "visible" or "all", and is
    needed for a sheet that hides some.

    >>> table = open_table(Upload("a.csv", "结果;CRP (mg/L)\\n是;9,5\\n否;<0,5\\n".encode("gbk")))
    >>> table.origin.separator, table.numbers("crp").values.round(2).tolist()
    (';', [9.5, 0.5])
    """
    open_file = partial(
        _open_file,
        sheet=sheet,
        header_row=header_row,
        rows=rows,
        encoding=encoding,
        needs=[str(need) for need in needs],
    )
    if isinstance(data, HeldFile):
        data = Upload(str(data), data.content)
    if isinstance(data, Upload) or (isinstance(data, str) and data == "-"):
        return open_file(data)
    if not isinstance(data, str | os.PathLike):
        return read_frame(data)
    try:
        paths = find_files(data)
        if len(paths) == 1 and not Path(data).is_dir():
            return open_file(paths[0])
        parts = {}
        for path in paths:
            with suppress(EmptyError):
                parts[path] = open_file(path)
        return stack(parts, paths, Path(data).name)
    except OSError as error:
        raise InputError(
            "{path} cannot be opened ({reason}). If another program has it open, close it there.",
            path=error.filename or str(data),
            reason=error.strerror,
        ) from error


def _open_file(
    data: Upload | Path | str,
    *,
    sheet: str | int | None,
    header_row: int | None,
    rows: str | None,
    encoding: str | None,
    needs: Sequence[str],
) -> Table:
    source = open_source(data)
    format = source.format
    if format in ("xlsx", "xls", "ods", "html", "xml"):
        from rocwise.io.files.workbook import read_workbook

        return read_workbook(
            source, sheet, needs, encoding=encoding, header_row=header_row, rows=rows
        )
    if sheet is not None:
        raise InputError(
            "{name} is not a workbook and has no sheets. Leave out {option}.",
            about="sheet",
            name=source.name,
            option=Option("sheet"),
        )
    if format == "csv":
        if wide := read_wide(source, encoding, header_row):
            return wide
        how = source, encoding, needs, header_row
        return (read_large(*how) if source.size > LARGE_BYTES else None) or read_text(*how)
    if header_row is not None:
        raise InputError(
            "{name} keeps its column names apart from its rows. Leave out {option}.",
            about="header_row",
            name=source.name,
            option=Option("header_row"),
        )
    if format not in ("parquet", "arrow", "jsonl"):
        return read_statistical(source, encoding)
    table = read_columnar(source)
    table.load(needs)
    return table
