"""Deciding whether a table is too large for memory, and opening it as a `Dataset` if so."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import polars as pl

from rocwise.errors import InputError
from rocwise.io.files import Origin
from rocwise.io.out_of_core.dataset import Dataset
from rocwise.io.out_of_core.queries import DuckQuery, PolarsQuery, RowCheck, running_query
from rocwise.io.out_of_core.scans import BYTES_PER_CELL, Scan, fits, height_of, scan_files
from rocwise.io.out_of_core.stream import Stream
from rocwise.ranking.threads import thread_count
from rocwise.validation.convert import library_of
from rocwise.validation.memory import memory_bytes


def open_large(
    data: Any, needs: Iterable[str], memory: int | str | None = None, encoding: str | None = None
) -> Dataset | None:
    """Give a Dataset for Spark and for columns that ``memory`` cannot hold; else ``None``."""
    if isinstance(data, Dataset):
        return data
    bound, needs = memory_bytes(memory), list(needs)
    if library_of(data) == "pyspark":
        from rocwise.io.out_of_core.spark import SparkTable

        origin = Origin(name="data", format="spark")
        return Dataset(SparkTable(data), tuple(data.columns), origin, bound, id(data))
    if isinstance(data, str | os.PathLike):
        scan = scan_files(data, needs, encoding, bound)
    else:
        with running_query():
            scan = _scan_query(data)
        if scan is not None and fits(scan.height, scan.columns, needs, bound):
            scan = None
    if scan is None:
        return None
    stream = partial(_local_stream, scan, bound)
    return Dataset(
        stream, scan.columns, scan.origin, bound, scan.identity, scan.sample, check=scan.check
    )


def _scan_query(data: Any) -> Scan | None:
    if isinstance(data, pl.LazyFrame):
        columns = tuple(data.collect_schema().names())
        return Scan((PolarsQuery(data),), columns, height_of(data), id(data), check=RowCheck())
    if library_of(data).lstrip("_") == "duckdb":
        if hasattr(type(data), "cursor"):
            raise InputError(
                "A DuckDB connection or cursor is no table. Pass con.sql(query) in place of "
                "con.execute(query), or fetch the cursor's rows with .pl() or .df().",
                about="data",
            )
        return Scan((DuckQuery(data),), tuple(data.columns), len(data), id(data), check=RowCheck())
    return None


def _local_stream(scan: Scan, memory: int, names: Sequence[str]) -> Stream:
    from rocwise.io.out_of_core.local import LocalStream

    # Two batches a thread are in hand at a time, and take at most half of the memory.
    rows = max(8, min(1 << 20, memory // (4 * thread_count() * len(names) * BYTES_PER_CELL)))
    return LocalStream(partial(scan.batches, names, rows), -(-scan.height // rows), memory)
