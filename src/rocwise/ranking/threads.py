"""Running work on all cores, with results that do not depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from rocwise.ranking.jit_policy import may_decline

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

A = TypeVar("A")
T = TypeVar("T")

PIECE = 1 << 18  # rows per chunk of a pass; fixed, so that threads change no sum

_busy = ContextVar("busy", default=False)


def thread_count() -> int:
    """Give ``ROCWISE_THREADS``, or else the number of cores that this process may use."""
    chosen = os.environ.get("ROCWISE_THREADS", "")
    if chosen.isdecimal():
        return max(1, int(chosen))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def each(work: Callable[[A], T], items: Sequence[A]) -> list[T]:
    """Apply ``work`` to each item on several threads, and give the results in order.

    The caller works too, so Ctrl-C takes effect after one item. A call from inside another finds
    the cores busy, and runs on its own thread.
    """
    others = min(thread_count(), len(items)) - 1 if len(items) > 1 and not _busy.get() else 0
    if not others:
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    # The pool may hold a finished task for a moment, so `drain` itself refers to no work: a
    # large file's temporary folder would outlive its curve.
    waiting = deque((index, work, item) for index, item in enumerate(items))
    declining = may_decline.get()

    def drain(take: Callable[[], tuple[int, Callable[[A], T], A]]) -> None:
        token = _busy.set(True)
        may_decline.set(declining)
        try:
            while True:
                try:
                    index, apply, item = take()
                except IndexError:
                    return
                results[index] = apply(item)
        finally:
            waiting.clear()
            _busy.reset(token)

    # Working from opposite ends tends to give a thread the items that its cache still holds.
    started = [_pool().submit(drain, waiting.pop) for _ in range(others)]
    try:
        drain(waiting.popleft)
    finally:
        for task in started:
            if not task.cancel():
                task.result()
    return results


def spans(length: int, size: int) -> list[slice]:
    """Cut ``range(length)`` into consecutive pieces of at most ``size``."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


@cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(max(1, thread_count() - 1), thread_name_prefix="rocwise")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork
