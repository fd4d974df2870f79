"""Where rows wait until they are ranked: in one buffer and, past a bound, on disk."""

from collections.abc import Sequence

import numpy as np

from rocwise.analyses.accumulator.batch import Piece
from rocwise.analyses.accumulator.scratch import Scratch
from rocwise.ranking.rows import Rows
from rocwise.ranking.transpose import transposed
from rocwise.results.arrays import Array

_FIRST_CELLS = 1 << 16
_GROWTH = 16  # the system gives a buffer its pages only as they fill, so room to spare is free


class RowStore:
    """Rows in their order. At most ``limit`` of them, each of ``width`` scores, stay in memory.

    Rows are only ever added after the others, so the pieces that it gives out never change.
    """

    def __init__(self, limit: int, width: int) -> None:
        self.limit, self._first = limit, max(1, _FIRST_CELLS // width)
        self.on_disk: list[Piece] = []
        self._scratch = Scratch()
        self.drop_held()

    def drop_held(self) -> None:
        """Forget the rows that are in memory."""
        self._earlier: list[Piece] = []  # those whose columns or types differ from the buffer's
        self._buffer: Piece = {}
        self._filled = self._capacity = self._n_earlier = 0

    @property
    def held(self) -> list[Piece]:
        """The rows in memory."""
        last = {name: column[: self._filled] for name, column in self._buffer.items()}
        return [*self._earlier, last] if self._filled else list(self._earlier)

    @property
    def pieces(self) -> list[Piece]:
        return self.on_disk + self.held

    def __len__(self) -> int:
        return sum(map(length, self.on_disk)) + self._n_earlier + self._filled

    def has_room(self, piece: Piece) -> bool:
        """Tell whether the buffer takes these rows as it is."""
        return self._filled + len(piece["truth"]) <= self._capacity and self._is_alike(piece)

    def add(self, piece: Piece) -> None:
        """Copy rows in."""
        if self.has_room(piece) or self._make_room(piece):
            self.append(piece)

    def append(self, piece: Piece) -> None:
        """Copy in rows for which there is room."""
        start, buffer = self._filled, self._buffer
        end = start + len(piece["truth"])
        for name, column in piece.items():
            buffer[name][start:end] = column
        self._filled = end

    def _is_alike(self, piece: Piece) -> bool:
        buffer = self._buffer
        return buffer.keys() == piece.keys() and buffer["score"].dtype == piece["score"].dtype

    def _make_room(self, piece: Piece) -> bool:
        """Give the buffer room for some rows, or else write them to disk and say so."""
        n = length(piece)
        if self._n_earlier + self._filled + n > self.limit:
            self.on_disk += [self._written(each) for each in (*self.held, piece) if length(each)]
            self.drop_held()
            return False
        moved = self.held[-1] if self._filled else None
        if moved is not None and not self._is_alike(piece):
            self._earlier.append({name: column.copy() for name, column in moved.items()})
            self._n_earlier, self._filled, self._capacity = self._n_earlier + self._filled, 0, 0
            moved = None
        wanted = max(self._filled + n, self._first, _GROWTH * self._capacity)
        capacity = min(wanted, self.limit - self._n_earlier)
        self._buffer = {k: np.empty((capacity, *v.shape[1:]), v.dtype) for k, v in piece.items()}
        self._filled, self._capacity = 0, capacity
        if moved is not None:
            self.append(moved)
        return True

    def _written(self, piece: Piece) -> Piece:
        """Write each class's scores together, since they will be read class by class."""
        keep = self._scratch.keep
        return {k: keep(v) if v.ndim == 1 else keep(transposed(v)).T for k, v in piece.items()}


def as_rows(piece: Piece) -> Rows:
    return Rows(piece["truth"], piece["score"], None, piece.get("weight"), piece.get("cluster"))


def length(piece: Piece) -> int:
    return len(piece["truth"])


def column_of(piece: Piece, name: str) -> Array:
    """Give a column. Rows that came without weights weigh 1."""
    return piece[name] if name in piece else np.ones(length(piece))


def names_in(pieces: Sequence[Piece]) -> list[str]:
    return list(dict.fromkeys(name for piece in pieces for name in piece))


def joined(pieces: Sequence[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    return {name: np.concatenate([column_of(p, name) for p in pieces]) for name in names_in(pieces)}
