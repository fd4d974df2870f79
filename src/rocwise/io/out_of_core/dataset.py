"""A table that is gone through in batches, each read by the same rules as a table in memory."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
import polars as pl

from rocwise import forks
from rocwise.errors import InputError, UnsupportedError
from rocwise.io.files import Origin, Table
from rocwise.io.files.codes import Conventions
from rocwise.io.out_of_core.queries import RowCheck
from rocwise.io.out_of_core.stream import Stream
from rocwise.validation.batches import merge_counts
from rocwise.validation.names import find_column, match_columns
from rocwise.validation.spelling import key_for, label_key, written_key


class Filter(Protocol):
    """A step that selects or rewrites the rows of each batch by one column. It must pickle."""

    @property
    def name(self) -> str: ...

    def apply(self, table: Table) -> Table: ...


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows that stay where they are: in files, behind a query or on a cluster.

    ``scan`` gives a stream of ``(first row number or None, frame)`` with some of the columns.
    ``identity`` is equal for datasets that hold the same rows. ``filters`` are applied to each
    batch in turn. ``sample`` and ``conventions`` are as in `Table`. A query has a
    ``check``.
    """

    scan: Callable[[Sequence[str]], Stream]
    columns: tuple[str, ...]
    origin: Origin
    memory: int
    identity: Any
    sample: pl.DataFrame | None = None
    conventions: Conventions = field(default_factory=Conventions, kw_only=True)
    filters: tuple[Filter, ...] = ()
    check: RowCheck | None = None

    def find(self, name: str, about: str | None = None) -> str:
        return find_column(name, self.columns, about=about)

    def match(self, pattern: str, about: str | None = None) -> list[str]:
        return match_columns(pattern, self.columns, about=about)

    def where(
        self, name: str, values: Collection[Any], about: str | None = None, among: Sized = ()
    ) -> Self:
        """Keep the rows in which a column holds one of ``values``, of all the labels ``among``."""
        wanted = _Filter(self.find(name, about), tuple(values), key_for(among))
        return replace(self, filters=(*self.filters, wanted))

    def same_rows(self, other: "Dataset") -> bool:
        """Tell whether both have one origin. If so, later passes must give what either saw."""
        same = (self.identity, self.filters) == (other.identity, other.filters)
        if same and self.check and other.check:
            self.check.agree(other.check.seen.copy())
        return same

    def stream(self, names: Sequence[str], read: Callable[[Table], Any]) -> Stream:
        """Give the stream of ``read(table)`` for each batch, with only the named columns."""
        if forks.polars_is_stuck:
            raise UnsupportedError(
                "A table that stays outside memory cannot be read from a forked worker. "
                "Start workers with 'spawn' or 'forkserver', or use threads."
            )
        wanted = list(dict.fromkeys([*names, *(wanted.name for wanted in self.filters)]))
        how = self.origin, self.sample, self.conventions, self.filters
        return self.scan(wanted).map(partial(_read, read, *how))

    def counts(self, name: str, named: Collection[Any] = ()) -> dict[Any, int]:
        """Count the rows of each label of a column, in one pass. ``None`` is a missing one."""
        found = self.stream([name], partial(_label_counts, name, named)).fold(_itself)
        counts = dict(found or {})
        return merge_counts({}, counts) if key_for(counts) is label_key else counts


class _Filter(NamedTuple):
    name: str
    values: tuple[Any, ...]
    key: Callable[[object], Any]

    def apply(self, table: Table) -> Table:
        labels = table.labels(self.name, named=self.values, as_written=True)
        keys = set(map(self.key, self.values))
        return table.take(
            np.array([*(self.key(v) in keys for v in labels.values), False])[labels.codes]
        )


def _itself(batch: Any) -> Any:
    return batch


def _label_counts(name: str, named: Collection[Any], table: Table) -> Counter[Any]:
    labels = table.labels(name, named=named, as_written=True)
    counts = Counter({written_key(value): n for value, n in labels.counts().items()})
    return counts + Counter({None: table.height - counts.total()})


def _read(
    read: Callable[[Table], Any],
    origin: Origin,
    sample: pl.DataFrame | None,
    conventions: Conventions,
    filters: Sequence[Filter],
    batch: tuple[int | None, pl.DataFrame],
) -> Any:
    first, frame = batch
    numbers = range(first or 1, (first or 1) + frame.height)
    table = Table(
        frame.columns,
        lambda at, _: [frame.to_series(i) for i in at],
        origin,
        numbers,
        sample=sample,
    ).following(conventions)
    for wanted in filters:
        table = wanted.apply(table)
    try:
        return read(table)
    except InputError as error:
        if first is not None or "row" not in error.message.fields:
            raise
        raise InputError(
            "{error} (Rows are counted within one batch of a Spark partition.)",
            error=error.message,
            about=error.about,
        ) from None
