"""The engine for one machine: batches on threads, regrouped through temporary files."""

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

import numpy as np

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
                for result in each(run, wave):
                    if result is not None:
                        yield result
                    advance()


class Spill:
    """Pieces by key. Once they outgrow ``limit`` bytes they move to a temporary folder.

    Each column of each key is one file of bare values, to which pieces are appended. The folder
    is removed when nothing refers to the spill any more, or when Python exits.
    """

    def __init__(self, limit: int) -> None:
        self._limit, self._size = limit, 0
        self._held: dict[int, list[Piece]] = defaultdict(list)
        self._written: dict[int, dict[str, np.dtype[Any]]] = {}
        self._folder: Path | None = None
        self.remove: Callable[[], Any] = lambda: None

    def add(self, pieces: list[tuple[int, Piece]]) -> None:
        for key, piece in pieces:
            self._held[key].append(piece)
            self._size += sum([column.nbytes for column in piece.values()])
        # Once spilling has begun, hold only as much as makes opening each file worth while.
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
        columns = self._written[key].items()
        return {name: np.fromfile(self._path(key, name), dtype) for name, dtype in columns}

    def _path(self, key: int, name: str) -> Path:
        assert self._folder is not None
        return self._folder / f"{key}.{name}"

    def _flush(self) -> None:
        try:
            if self._folder is None:
                self._folder = Path(tempfile.mkdtemp(prefix="rocwise-"))
                self.remove = weakref.finalize(self, _remove, self._folder, os.getpid())
            each(self._write, list(self._held))
        except OSError as error:
            raise RocwiseError(
                "The temporary folder {folder} cannot hold the rows while they are sorted "
                "({reason}). Free some space there, or name another in the variable TMPDIR.",
                folder=tempfile.gettempdir(),
                reason=error.strerror,
            ) from error
        self._held.clear()
        self._size = 0

    def _write(self, key: int) -> None:
        pieces = self._held[key]
        self._written[key] = {name: column.dtype for name, column in pieces[0].items()}
        for name in pieces[0]:
            with self._path(key, name).open("ab", buffering=1 << 18) as file:
                file.writelines(piece[name].data for piece in pieces)


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # a forked worker must leave its parent's files alone
        shutil.rmtree(folder, ignore_errors=True)
