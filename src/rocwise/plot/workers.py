"""Drawing figures in other processes, while the command goes on with its tables.

matplotlib is Python, so threads would only take turns. A process loads it while the table is
still being analysed. Workers only save time: a figure that none has begun when it is wanted, or
at which one failed, is drawn by the command itself, which then gives any error in its own words.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Self

from rocwise.i18n import current_language
from rocwise.results.chart import Chart
from rocwise.results.chart_style import Style

if TYPE_CHECKING:
    from rocwise.plot.export import Drawn

_PROGRAM = "from rocwise.plot.worker_program import main; main()"


class Workers:
    """Up to ``count`` processes that draw in these formats, until the ``with`` block ends."""

    def __init__(self, count: int, formats: Sequence[str]) -> None:
        self._formats = formats
        self._processes: list[subprocess.Popen[bytes]] = []
        with suppress(OSError):
            self._processes.extend(_start() for _ in range(count))
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        for process in self._processes:
            self._idle.put(process)
        self._waiters = ThreadPoolExecutor(max(1, len(self._processes)), "rocwise-figures")
        self._orders: dict[str, Future[bytes]] = {}

    def order(self, charts: Mapping[str, Chart], style: Style) -> None:
        """Have charts drawn from the last on, since the caller will want the first one first."""
        for name in reversed(list(charts)) if self._processes else ():
            order = pickle.dumps((charts[name], style, self._formats, current_language()))
            self._orders[name] = self._waiters.submit(self._ask, order)

    def collect(self, name: str) -> "Drawn | None":
        """Wait for a chart that a worker has begun. Any other is now the caller's to draw."""
        order = self._orders.pop(name, None)
        if order is None or order.cancel() or order.exception():
            return None
        return pickle.loads(order.result())

    def _ask(self, order: bytes) -> bytes:
        process = self._idle.get()
        try:
            assert process.stdin and process.stdout
            process.stdin.write(order)
            process.stdin.flush()
            return pickle.load(process.stdout)
        finally:
            self._idle.put(process)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        # A worker ends with its input. One that was killed could leave matplotlib's cache locked.
        self._waiters.shutdown(cancel_futures=True)
        for process in self._processes:
            ending = Thread(target=process.communicate, daemon=True)
            ending.start()
            if error is None:  # a message about bad input does not wait for matplotlib to load
                ending.join()


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        # It has no use for the threads that OpenBLAS would start.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )
