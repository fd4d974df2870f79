"""Tables whose columns have types: Parquet, Arrow, JSON Lines, SPSS, Stata, SAS and frames."""

import io
import json
from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.files.origin import Origin
from rocwise.files.source import Source, empty
from rocwise.files.table import Table
from rocwise.inputs.convert import as_labels, as_numbers, library_of


def read_columnar(source: Source) -> Table:
    """Open a Parquet, Arrow or JSON Lines file. Columns are read when they are used."""
    with source.reading():
        frame = scan_columnar(source)
        names = frame.collect_schema().names()
        height = frame.select(pl.len()).collect().item()
    if not height:
        raise empty(source.name)

    def load(places: list[int], rows: int) -> list[pl.Series]:
        with source.reading():
            return frame.select(pl.nth(places)).head(rows).collect().get_columns()

    return Table(names, load, source.origin(), range(1, height + 1))


def scan_columnar(source: Source) -> pl.LazyFrame:
    if source.format == "parquet":
        return pl.scan_parquet(source.data, glob=False)
    if source.format == "jsonl":
        return _read_json_lines(source).lazy()
    if source.head(6) == b"ARROW1":
        return pl.scan_ipc(source.data, glob=False)
    content = source.read()
    if not content.endswith(b"\xff\xff\xff\xff\0\0\0\0"):  # polars would keep the whole batches
        raise EOFError("no end-of-stream mark")
    return pl.read_ipc_stream(content).lazy()


def _read_json_lines(source: Source) -> pl.DataFrame:
    # Python's json module writes NaN, which is not JSON.
    content = source.read().removeprefix(b"\xef\xbb\xbf").replace(b'": NaN', b'": null')
    try:
        return pl.read_ndjson(content, infer_schema_length=None)
    except pl.exceptions.PolarsError:
        for line, text in enumerate(content.splitlines(), 1):
            try:
                json.loads(text.strip() or "{}")
            except (ValueError, RecursionError) as error:
                raise InputError(
                    "Line {line} of {name} is not a whole JSON object.", line=line, name=source.name
                ) from error
        raise


def read_statistical(source: Source, encoding: str | None) -> Table:
    """Read an SPSS, Stata or SAS file with its value labels. Declared missing codes are missing."""
    import pyreadstat

    options: dict[str, Any] = {"output_format": "polars", "encoding": encoding}
    read = getattr(pyreadstat, "read_xport" if source.format == "xpt" else f"read_{source.format}")
    with source.reading(pyreadstat.ReadstatError, pyreadstat.PyreadstatError, TypeError):
        if source.format == "xpt" and source.size % 80:  # nothing else shows that rows are lost
            raise EOFError("a record is not whole")
        frame, about = read(io.BytesIO(source.read()), **options)
        labels = about.variable_value_labels
        catalogue = source.path and source.path.with_suffix(".sas7bcat")
        if source.format == "sas7bdat" and catalogue and catalogue.is_file():
            formats = pyreadstat.read_sas7bcat(catalogue, **options)[1].value_labels
            labels = {name: formats.get(kind, {}) for name, kind in about.variable_to_label.items()}
    if not frame.height:
        raise empty(source.name)
    return Table(
        frame.columns,
        lambda places, rows: [frame.to_series(place).head(rows) for place in places],
        source.origin(encoding=encoding or about.file_encoding),
        range(1, frame.height + 1),
        value_labels=labels,
        captions={name: text for name, text in about.column_names_to_labels.items() if text},
    )


def read_frame(data: Any) -> Table:
    """Take a frame of any kind, or a dict of columns."""
    columns = data if isinstance(data, Mapping) else _frame_columns(data)
    names, held = [str(name) for name in columns], list(columns.values())
    heights = {len(column) if isinstance(column, Sized) else -1 for column in held}
    if len(heights) > 1 or -1 in heights:
        raise InputError("The columns of the table must be sequences of one length.")
    if not any(heights):
        raise empty("data")
    return Table(
        names,
        lambda places, rows: [_series(held[place], names[place]).head(rows) for place in places],
        Origin(name="data", format="frame"),
        range(1, heights.pop() + 1),
    )


def _frame_columns(data: Any) -> dict[Any, Any]:
    import narwhals as nw

    try:
        frame = nw.from_native(data)
    except (TypeError, nw.exceptions.DuplicateError) as error:
        raise InputError(
            "The data must be a path, a data frame or a dict of columns ({reason}).",
            reason=str(error).partition("\n")[0],
        ) from error
    eager = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    return {column.name: column.to_native() for column in eager.iter_columns()}


def _series(column: Any, name: str) -> pl.Series:
    if library_of(column) in ("polars", "pyarrow"):
        return pl.Series(column)
    try:
        numbers = as_numbers(column, name)
    except InputError:
        labels = as_labels(column, name)
        words = pl.Series([*map(str, labels.values), None], dtype=pl.String)
        return words.gather(labels.codes.astype(np.int64))
    series = pl.Series(numbers.values)
    if numbers.missing is not None:
        series = series.set(pl.Series(numbers.missing), None)
    if numbers.words:  # an ordered categorical
        return series.replace_strict(numbers.words, default=None).cast(
            pl.Enum(numbers.words.values())
        )
    is_boolean = series.dtype == pl.UInt8 and isinstance(next(iter(column)), bool | np.bool_)
    return series.cast(pl.Boolean) if is_boolean else series
