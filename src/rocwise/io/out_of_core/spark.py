"""The engine for Spark. Executors do the work; the driver sees only what a pass adds up to.

Rows reach Python as Arrow batches. Regrouped pieces travel through Spark's shuffle as one binary
value each, so that Spark moves a few thousand records and not a billion.
"""

import os
import pickle
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import count, groupby
from typing import Any, TypeVar

import polars as pl

from rocwise.errors import RocwiseError, UnsupportedError
from rocwise.i18n import Option
from rocwise.io.out_of_core.stream import Split, added, gathered, joined, through

T = TypeVar("T")

BATCH_ROWS = 1 << 20
MOST_COLLECTED = 10_000_000
_RECORDS = "key long, origin long, value binary"
_RESULT = -1  # the key of a partition's sum, or of the error that stopped it


@dataclass(frozen=True, eq=False)
class SparkStream:
    """``unpack`` turns a partition of ``frame`` into batches, on which ``steps`` are applied."""

    frame: Any
    unpack: Callable[[Iterator[Any]], Iterator[Any]]
    steps: tuple[Callable[[Any], Any], ...] = ()
    keeps: Any = None  # what must live as long as this stream

    def map(self, work: Callable[[Any], Any]) -> "SparkStream":
        return replace(self, steps=(*self.steps, work))

    def fold(self, work: Callable[[Any], T]) -> T | None:
        return _total(self._run(partial(_without_pieces, work)))

    def regroup(self, split: Split, groups: int) -> tuple["SparkStream", Any]:
        from pyspark import StorageLevel

        records = self._run(split).repartition(max(2, groups), "key")
        records = records.sortWithinPartitions("key", "origin").persist(StorageLevel.DISK_ONLY)
        stored = _Stored(records)
        total = _total(records.where(records.key == _RESULT))
        return SparkStream(records.where(records.key != _RESULT), _groups, keeps=stored), total

    def _run(self, split: Split) -> Any:
        return self.frame.mapInArrow(partial(_task, self.unpack, (*self.steps, split)), _RECORDS)


@dataclass(frozen=True, eq=False)
class SparkTable:
    """Gives the stream of some columns of a DataFrame."""

    frame: Any

    def __call__(self, names: Sequence[str]) -> SparkStream:
        return SparkStream(self._numbered(names), partial(_frames, list(names)))

    def collect(self, names: Sequence[str]) -> pl.DataFrame:
        """Bring some columns to the driver, for a call that needs all rows at once."""
        rows = self._numbered(names)
        if rows.limit(MOST_COLLECTED + 1).count() > MOST_COLLECTED:
            raise UnsupportedError(
                "This call needs the rows in memory, and takes at most {most:,} from Spark. Take a "
                "sample, or count equal rows with groupBy and name their number in {option}.",
                most=MOST_COLLECTED,
                option=Option("count"),
                about="data",
            )
        return pl.DataFrame(rows.toArrow().rename_columns(list(names)))

    def _numbered(self, names: Sequence[str]) -> Any:
        """Select columns and number them: Spark takes a dot in a name for a struct's field."""
        quoted = ("`" + name.replace("`", "``") + "`" for name in names)
        return self.frame.select(*quoted).toDF(*map(str, range(len(names))))

    def __reduce__(self) -> Any:
        raise UnsupportedError(
            "A Curve on Spark cannot be pickled, since its rows stay on the cluster. "
            "Pickle its results, such as auc() or points(most=2000)."
        )


class _Stored:
    """Frees the cluster's copy of shuffled rows once no curve needs it."""

    def __init__(self, frame: Any) -> None:
        weakref.finalize(self, _unpersist, frame).atexit = False


def _unpersist(frame: Any) -> None:
    with suppress(Exception):  # the session may have stopped, which frees it too
        frame.unpersist()


def _frames(names: list[str], batches: Iterator[Any]) -> Iterator[tuple[None, Any]]:
    """Join Spark's small Arrow batches into polars frames. Their place in the table is unknown."""
    frames = (pl.DataFrame(batch.rename_columns(names)) for batch in batches)
    return ((None, frame) for frame in gathered(frames, BATCH_ROWS))


def _groups(batches: Iterator[Any]) -> Iterator[Any]:
    records = (r for b in batches for r in zip(b["key"].to_pylist(), b["value"], strict=True))
    for _, same in groupby(records, lambda record: record[0]):
        yield joined([pickle.loads(value.as_buffer()) for _, value in same])


def _without_pieces(work: Callable[[Any], Any], batch: Any) -> tuple[tuple[()], Any]:
    return (), work(batch)


def _task(unpack: Any, steps: tuple[Any, ...], batches: Iterator[Any]) -> Iterator[Any]:
    """Run one partition. Its records depend on its rows alone, so a retry is safe."""
    import pyarrow as pa
    from pyspark import TaskContext

    os.environ.setdefault("ROCWISE_THREADS", "1")  # Spark runs a task on each core
    context = TaskContext.get()
    serial = count((context.partitionId() if context else 0) << 32)

    def records(pairs: Iterable[tuple[int | None, Any]]) -> Any:
        numbered = [(key, next(serial), value) for key, value in pairs]
        columns = {
            "key": pa.array([-2 - n if key is None else key for key, n, _ in numbered], pa.int64()),
            "origin": pa.array([n for _, n, _ in numbered], pa.int64()),
            "value": pa.array([pickle.dumps(value, 5) for *_, value in numbered], pa.binary()),
        }
        return pa.record_batch(columns)

    total = None
    try:
        for batch in unpack(batches):
            pieces, summary = through(steps, batch) or ((), None)
            total = added(total, summary)
            yield records(pieces)
    except RocwiseError as error:  # bad input: a retry would not help, and Spark would wrap it
        total = error
    yield records([(_RESULT, total)])


def _total(records: Any) -> Any:
    parts = [
        pickle.loads(row.value) for row in sorted(records.collect(), key=lambda row: row.origin)
    ]
    for part in parts:
        if isinstance(part, RocwiseError):
            raise part
    return reduce(added, parts, None)
