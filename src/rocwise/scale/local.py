"""The engine for one machine: batches on threads, regrouped through Arrow files."""

import os
import shutil
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import count, islice
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from rocwise.errors import RocwiseError
from rocwise.i18n import N_
from rocwise.ranking.progress import progress
from rocwise.ranking.threads import each, thread_count
from rocwise.scale.stream import Piece, Split, added, joined, through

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
        spill, total, alone = Spill(self.memory // 8), None, count(-1, -1)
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
                for result in each(run, wave):
                    if result is not None:
                        yield result
                    advance()


class Spill:
    """Pieces by key. Once they outgrow ``limit`` bytes they move to a temporary folder.

    The folder is removed when nothing refers to the spill any more, or when Python exits.
    """

    def __init__(self, limit: int) -> None:
        self._limit, self._size = limit, 0
        self._held: dict[int, list[Piece]] = defaultdict(list)
        self._files: dict[int, list[Path]] = defaultdict(list)
        self._folder: Path | None = None
        self.remove: Callable[[], Any] = lambda: None

    def add(self, pieces: list[tuple[int, Piece]]) -> None:
        for key, piece in pieces:
            self._held[key].append(piece)
            self._size += sum([column.nbytes for column in piece.values()])
        if self._size > self._limit:
            self._flush()

    def close(self) -> list[int]:
        """Give the keys in rising order."""
        if self._folder is not None:
            self._flush()
        return sorted(self._held or self._files)

    def read(self, key: int) -> Piece:
        if self._folder is None:
            return joined(self._held[key])
        frames = [pl.read_ipc(path.read_bytes()) for path in self._files[key]]
        return joined([{column.name: column.to_numpy() for column in frame} for frame in frames])

    def _flush(self) -> None:
        try:
            if self._folder is None:
                self._folder = Path(tempfile.mkdtemp(prefix="rocwise-"))
                self.remove = weakref.finalize(self, _remove, self._folder, os.getpid())
            for key in self._held:
                self._files[key].append(self._folder / f"{key}.{len(self._files[key])}.arrow")
            each(self._write, list(self._held))
        except OSError as error:
            raise RocwiseError(
                "The temporary folder {folder} cannot hold the rows while they are sorted "
                "({reason}). Free some space there, or name another in the variable TMPDIR.",
                folder=tempfile.gettempdir(),
                reason=error.strerror or error,
            ) from error
        self._held.clear()
        self._size = 0

    def _write(self, key: int) -> None:
        pl.DataFrame(joined(self._held[key])).write_ipc(
            self._files[key][-1], compression="uncompressed"
        )


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # a forked worker must leave its parent's files alone
        shutil.rmtree(folder, ignore_errors=True)
