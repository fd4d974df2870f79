"""The order of the ordered categories in a Parquet or Arrow file, which polars drops."""

import json
from importlib.util import find_spec
from typing import Any

import polars as pl

from rocwise.io.files.cells import LOST_ORDER
from rocwise.io.files.source import Source


def with_category_orders(frame: pl.LazyFrame, source: Source) -> pl.LazyFrame:
    """Give each ordered category its order as an Enum, or else the type `LOST_ORDER`.

    The order is read by pyarrow, where that is installed. Parquet keeps none for numbers.
    """
    schema = frame.collect_schema()
    ordered = [name for name in _ordered_by_pandas(source) if name in schema]
    categories = [name for name, dtype in schema.items() if dtype == pl.Categorical]
    types: dict[str, pl.DataType] = dict.fromkeys(ordered, LOST_ORDER)
    if (ordered or categories) and find_spec("pyarrow"):
        types |= _orders(source, {*ordered, *categories})
    named = pl.selectors.by_name
    return frame.with_columns(named(n).cast(pl.String).cast(dtype) for n, dtype in types.items())


def _ordered_by_pandas(source: Source) -> list[str]:
    """List the columns that pandas' own note in the file calls ordered."""
    if source.format == "parquet":
        text = pl.read_parquet_metadata(source.data).get("pandas", "")
    else:  # an Arrow file starts with its schema, which holds the note as plain JSON
        text = source.head(2**20).decode(errors="replace")
    if '"ordered": true' not in text or (start := text.find('{"index_columns"')) < 0:
        return []
    columns = json.JSONDecoder().raw_decode(text, start)[0]["columns"]
    return [each["field_name"] for each in columns if (each["metadata"] or {}).get("ordered")]


def _orders(source: Source, names: set[str]) -> dict[str, pl.Enum]:
    from pyarrow import ipc, parquet

    with source.open() as file:
        if source.format == "parquet":
            reader = parquet.ParquetFile(file)
            wanted = [f.name for f in reader.schema_arrow if f.name in names and _is_ordered(f)]
            first = next(reader.iter_batches(1, columns=wanted), None) if wanted else None
        elif source.head(6) == b"ARROW1":
            reader = ipc.open_file(file)
            first = reader.get_batch(0) if reader.num_record_batches else None
        else:
            first = next(iter(ipc.open_stream(file)), None)
    if first is None:
        return {}
    return {
        field.name: pl.Enum(pl.Series(first[field.name].dictionary).cast(pl.String))
        for field in first.schema
        if field.name in names and _is_ordered(field)
    }


def _is_ordered(field: Any) -> bool:
    return getattr(field.type, "ordered", False)
