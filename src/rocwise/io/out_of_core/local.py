"""The engine for one machine: batches on threads, regrouped through a temporary file."""

import mmap
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import count, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rocwise.i18n import N_
from rocwise.io.out_of_core.stream import Piece, Split, added, joined, through
from rocwise.io.temporary import temporary_folder_full
from rocwise.ranking.progress import progress
from rocwise.ranking.threads import each, thread_count
from rocwise.results.arrays import Array

T = TypeVar("T")


@dataclass(frozen=True)
class LocalStream:
    """``batches`` starts a generator of about ``length`` items, on which ``steps`` are applied."""

    batches: Callable[[], Any]
    length: int
    memory: int
    steps: tuple[Callable[[Any], Any], ...] = ()

    def map(self, work: Callable[[Any], Any]) -> "LocalStream":
        return replace(self, steps=(*self.steps, work))

    def fold(self, work: Callable[[Any], T]) -> T | None:
        with closing(self._results(work)) as results:
            return reduce(added, results, None)

    def regroup(self, split: Split, groups: int) -> tuple["LocalStream", Any]:
        spill, total, alone = Spill(self.memory // 16), None, count(-1, -1)
        try:
            with closing(self._results(split)) as results:
                for pieces, summary in results:
                    total = added(total, summary)
                    spill.add([(next(alone) if key is None else key, p) for key, p in pieces])
            keys = spill.close()
        except BaseException:
            spill.remove()
            raise
        return LocalStream(
            lambda: (key for key in keys), len(keys), self.memory, (spill.read,)
        ), total

    def _results(self, work: Callable[[Any], T]) -> Any:
        run = partial(through, (*self.steps, work))
        with (
            progress(N_("Going through the rows"), self.length) as advance,
            closing(self.batches()) as batches,
        ):
            while wave := list(islice(batches, 2 * thread_count())):
                try:
                    results = each(run, wave)
                except Exception as error:
                    batches.throw(error)  # which raises it, or the change in the rows behind it
                for result in results:
                    if result is not None:
                        yield result
                    advance()
                del results


class _Run(NamedTuple):
    """Where some values of one column lie in the file, in bytes."""

    start: int
    size: int
    dtype: np.dtype[Any]


class Spill:
    """Pieces by key. Once they outgrow ``limit`` bytes they move to a temporary file.

    The file has no name (on Windows it is marked for deletion), so the system frees it however
    the process ends, and no signal needs a handler. It is closed once nothing refers to the spill.
    """

    def __init__(self, limit: int) -> None:
        self._limit, self._size = limit, 0
        self._held: dict[int, list[Piece]] = defaultdict(list)
        self._written: dict[int, dict[str, list[_Run]]] = {}
        self._file: Any = None
        self.remove: Callable[[], Any] = lambda: None

    def add(self, pieces: list[tuple[int, Piece]]) -> None:
        for key, piece in pieces:
            self._held[key].append(piece)
            self._size += sum([column.nbytes for column in piece.values()])
        # Once spilling has begun, hold only as much as makes each key's run worth a read.
        if self._size > (min(self._limit, len(self._held) << 18) if self._written else self._limit):
            self._flush()

    def close(self) -> list[int]:
        """Give the keys in rising order."""
        if self._written:
            self._flush()
        return sorted(self._written or self._held)

    def read(self, key: int) -> Piece:
        if not self._written:
            return joined(self._held[key])
        return {name: self._column(runs) for name, runs in self._written[key].items()}

    def _column(self, runs: list[_Run]) -> Array:
        values = np.empty(sum([run.size for run in runs]), np.uint8)
        filled = 0
        for start, size, _ in runs:
            # Mapped, since threads and forked workers would share the file's one position.
            skip = start % mmap.ALLOCATIONGRANULARITY
            with mmap.mmap(
                self._file.fileno(), skip + size, access=mmap.ACCESS_READ, offset=start - skip
            ) as mapped:
                values[filled : filled + size] = np.frombuffer(mapped, np.uint8, size, skip)
            filled += size
        return values.view(runs[0].dtype)

    def _flush(self) -> None:
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile(buffering=1 << 18, prefix="rocwise-")  # noqa: SIM115
                self.remove = weakref.finalize(self, self._file.raw.close)
            for key in self._held:
                self._write(key)
            self._file.flush()
        except OSError as error:
            raise temporary_folder_full(error) from error
        self._held.clear()
        self._size = 0

    def _write(self, key: int) -> None:
        pieces, file = self._held[key], self._file
        for name, column in pieces[0].items():
            start = file.tell()
            file.writelines(piece[name].data for piece in pieces)
            run = _Run(start, file.tell() - start, column.dtype)
            self._written.setdefault(key, {}).setdefault(name, []).append(run)
