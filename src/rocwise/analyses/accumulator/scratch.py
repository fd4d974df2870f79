"""Arrays in temporary files."""

import mmap
import os
import tempfile
import weakref
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from rocwise.io.temporary import temporary_folder_full
from rocwise.results.arrays import Array

_SMALLEST_FILE = 1 << 24


class Scratch:
    """Gives arrays whose pages the system reads from disk when used, and may drop at any time.

    The files have no name, so each is freed with its last array or with the process. A new one is
    as large as all before it, so that few are open.
    """

    def __init__(self) -> None:
        self._used = self._size = self._total = 0
        self._process: int | None = None
        self._close: Callable[[], Any] = lambda: None

    def keep(self, array: Array) -> Array:
        """Give a copy of an array on disk."""
        return self.join([array], array.size, array.dtype).reshape(array.shape)

    def join(self, parts: Iterable[Array], size: int, dtype: Any) -> Array:
        """Give the ``size`` values of some arrays in one, holding only one of them at a time."""
        length = size * np.dtype(dtype).itemsize
        try:
            # A forked worker shares the file, and must not write where its parent will.
            if self._process != os.getpid() or self._used + length > self._size:
                self._open(max(length, self._total, _SMALLEST_FILE))
            start, self._used = self._used, min(self._size, self._used + length + -length % 64)
            # Writing through the map would end the process on a full disk, with no error.
            self._file.seek(start)
            for part in parts:
                self._file.write(np.ascontiguousarray(part, dtype).reshape(-1).view(np.uint8).data)
            self._file.flush()
        except OSError as error:
            self._process = None
            raise temporary_folder_full(error) from error
        return np.frombuffer(self._map, dtype, size, start)

    def _open(self, size: int) -> None:
        file = tempfile.TemporaryFile(prefix="rocwise-")  # noqa: SIM115
        self._close()  # a map does not need its file to stay open
        self._close = weakref.finalize(self, lambda: file.raw.close())
        file.truncate(size)
        self._file, self._map = file, mmap.mmap(file.fileno(), size)
        self._used, self._size, self._process = 0, size, os.getpid()
        self._total += size
