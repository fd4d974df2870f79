"""Lazy frames and DuckDB relations, which are run anew in each pass and so may change."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
import polars as pl

from rocwise.errors import InputError, RocwiseError, UnsupportedError

Checksums = dict[frozenset[str], int]


@dataclass(frozen=True)
class PolarsQuery:
    frame: pl.LazyFrame

    def __call__(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        with running_query():
            yield from self.frame.select(pl.selectors.by_name(names)).collect_batches()


@dataclass(frozen=True)
class DuckQuery:
    relation: Any

    def __call__(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        quoted = ", ".join('"' + name.replace('"', '""') + '"' for name in names)
        with running_query():
            yield from pl.scan_arrow_c_stream(self.relation.project(quoted)).collect_batches()

    def __reduce__(self) -> Any:
        raise UnsupportedError(
            "A Curve on a DuckDB relation cannot be pickled, since its rows stay in the database. "
            "Pickle its results, such as auc() or points(most=2000)."
        )


@contextmanager
def running_query() -> Iterator[None]:
    """Report the failure of a query, whichever library raises it."""
    try:
        yield
    except (RocwiseError, MemoryError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        raise InputError(
            "The query cannot be run ({reason}). Its files, tables and connection must stay as "
            "they are while results are computed from it.",
            reason=str(error).partition("\n")[0][:200],
            about="data",
        ) from error


@dataclass(frozen=True)
class RowCheck:
    """Refuses a query that gives other rows than in an earlier pass. Their order may differ.

    ``seen`` has a checksum of each column read so far, and of each set that was read together.
    """

    seen: Checksums = field(default_factory=dict)

    def agree(self, found: Mapping[frozenset[str], int]) -> None:
        """Note the checksums that are new, and compare the others."""
        if any(self.seen.setdefault(names, value) != value for names, value in found.items()):
            raise InputError(
                "The query gave other rows when it was run again: its source has changed, or it "
                "is random. A table too large for memory is read several times, so save the "
                "query's result as Parquet and give that file.",
                about="data",
            )

    def one_pass(
        self, names: Sequence[str], batches: Iterable[tuple[int, pl.DataFrame]]
    ) -> Iterator[tuple[int, pl.DataFrame]]:
        """Hand on the batches, and compare them at the end.

        Rows that have changed can make the work on them fail. If that error is thrown in here,
        the pass is finished without work, so that the cause is reported in its place.
        """
        known = [columns for columns in list(self.seen) if columns.issubset(names)]
        sets = {frozenset(names), *(frozenset([name]) for name in names), *known}
        totals, failure = Counter(dict.fromkeys(sets, 0)), None
        for first, frame in batches:
            totals.update(_checksums(frame, sets))
            try:
                if failure is None:
                    yield first, frame
            except Exception as error:
                if not known:
                    raise
                failure = error
        self.agree({columns: total % 2**64 for columns, total in totals.items()})
        if failure is not None:
            raise failure


def _checksums(frame: pl.DataFrame, sets: Iterable[frozenset[str]]) -> Checksums:
    """Sum, over the rows, the product of odd hashes of their cells."""
    cells = frame.cast({pl.Categorical: pl.String})  # whose codes may differ between passes
    hashes = {
        name: cells[name].hash(zlib.crc32(name.encode())).to_numpy() | np.uint64(1)
        for name in cells.columns
    }
    return {
        names: int(reduce(np.multiply, [hashes[name] for name in names]).sum()) for names in sets
    }
