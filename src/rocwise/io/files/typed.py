"""Tables whose columns have types: Parquet, Arrow, JSON Lines, SPSS, Stata, SAS and frames."""

import io
import json
import re
from collections.abc import Mapping, Sized
from subprocess import CalledProcessError
from typing import Any

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.forks import in_new_process
from rocwise.i18n import Option
from rocwise.io.files.categories import with_category_orders
from rocwise.io.files.origin import Origin
from rocwise.io.files.source import Source, empty
from rocwise.io.files.table import Table
from rocwise.validation.convert import as_labels, as_numbers, library_of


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
    if source.format == "jsonl":
        return _read_json_lines(source).lazy()
    return with_category_orders(_scan_arrow_types(source), source)


def _scan_arrow_types(source: Source) -> pl.LazyFrame:
    if source.format == "parquet":
        return pl.scan_parquet(source.data, glob=False)
    if source.head(6) == b"ARROW1":
        return pl.scan_ipc(source.data, glob=False)
    content = source.read()
    if not content.endswith(b"\xff\xff\xff\xff\0\0\0\0"):  # polars would keep the whole batches
        raise EOFError("no end-of-stream mark")
    return pl.read_ipc_stream(content).lazy()


def _read_json_lines(source: Source) -> pl.DataFrame:
    content = source.read().removeprefix(b"\xef\xbb\xbf")
    if b"NaN" in content or b"Infinity" in content:
        content = b"\n".join(map(_strict_json, content.splitlines()))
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


def _strict_json(line: bytes) -> bytes:
    """Rewrite the NaN and Infinity that Python's json module writes, which are not JSON."""
    if b"NaN" not in line and b"Infinity" not in line:
        return line
    try:
        record = json.loads(line, parse_constant={"Infinity": "inf", "-Infinity": "-inf"}.get)
    except (ValueError, RecursionError):  # the caller names the line
        return line
    return json.dumps(record).encode()


def read_statistical(source: Source, encoding: str | None) -> Table:
    """Read an SPSS, Stata or SAS file with its value labels. Declared missing codes are missing."""
    with source.reading():
        if source.format == "xpt" and source.size % 80:  # nothing else shows that rows are lost
            raise EOFError("a record is not whole")
        # A damaged file can crash ReadStat, and with it the process that it runs in.
        try:
            frame, labels, captions, declared = in_new_process(_read_stat, source, encoding)
        except CalledProcessError as error:
            raise EOFError("ReadStat crashed on it") from error
    if not frame.height:
        raise empty(source.name)
    return Table(
        frame.columns,
        lambda places, rows: [frame.to_series(place).head(rows) for place in places],
        source.origin(encoding=encoding or declared),
        range(1, frame.height + 1),
        value_labels=labels,
        captions={name: text for name, text in captions.items() if text},
    )


def _read_stat(source: Source, encoding: str | None) -> tuple[pl.DataFrame, Any, Any, str | None]:
    """Give the rows, the value labels, the variable labels and the declared encoding."""
    import pyreadstat

    options: dict[str, Any] = {"output_format": "polars", "encoding": encoding}
    read = getattr(pyreadstat, "read_xport" if source.format == "xpt" else f"read_{source.format}")
    with source.reading(pyreadstat.ReadstatError, pyreadstat.PyreadstatError, TypeError):
        try:
            frame, about = read(io.BytesIO(source.read()), **options)
        except (pyreadstat.ReadstatError, UnicodeDecodeError) as error:
            if not re.search("encoding|character set|codec", str(error)):
                raise
            raise InputError(
                "The text in {name} is not in the encoding that was expected. Name the one that it "
                "was saved in, such as {option} for simplified Chinese.",
                name=source.name,
                option=Option("encoding", "gb18030"),
                about="encoding",
            ) from error
        labels = about.variable_value_labels
        catalogue = source.path and source.path.with_suffix(".sas7bcat")
        if source.format == "sas7bdat" and catalogue and catalogue.is_file():
            formats = pyreadstat.read_sas7bcat(catalogue, **options)[1].value_labels
            labels = {name: formats.get(kind, {}) for name, kind in about.variable_to_label.items()}
    return frame, labels, about.column_names_to_labels, about.file_encoding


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


def _words(column: Any, name: str) -> pl.Series:
    labels = as_labels(column, name, as_written=True)
    words = pl.Series([*map(str, labels.values), None], dtype=pl.String)
    return words.gather(labels.codes.astype(np.int64))


def _series(column: Any, name: str) -> pl.Series:
    is_ordered = getattr(getattr(column, "type", None), "ordered", False)  # polars would drop it
    if library_of(column) in ("polars", "pyarrow") and not is_ordered:
        return pl.Series(column)
    try:
        numbers = as_numbers(column, name)
    except InputError:
        return _words(column, name)
    if getattr(getattr(column, "dtype", None), "ordered", None) is False:  # codes in no order
        return _words(column, name).cast(pl.Categorical)
    series = pl.Series(numbers.values)
    if numbers.missing is not None:
        series = series.set(pl.Series(numbers.missing), None)
    if numbers.words:  # an ordered categorical
        return series.replace_strict(numbers.words, default=None).cast(
            pl.Enum(numbers.words.values())
        )
    is_boolean = series.dtype == pl.UInt8 and isinstance(next(iter(column)), bool | np.bool_)
    return series.cast(pl.Boolean) if is_boolean else series
