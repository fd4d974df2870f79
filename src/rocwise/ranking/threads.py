"""Running work on all cores, with results that do not depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

A = TypeVar("A")
T = TypeVar("T")


def thread_count() -> int:
    """Give ``ROCWISE_THREADS``, or else the number of cores that this process may use."""
    chosen = os.environ.get("ROCWISE_THREADS", "")
    if chosen.isdecimal():
        return max(1, int(chosen))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def each(work: Callable[[A], T], items: Sequence[A]) -> list[T]:
    """Apply ``work`` to each item on several threads, and give the results in order.

    The caller works too. So Ctrl-C takes effect after one item, and a call from inside another
    cannot wait for ever on a busy pool.
    """
    helpers = min(thread_count(), len(items)) - 1 if len(items) > 1 else 0
    if not helpers:
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = deque(range(len(items)))

    def drain(take: Callable[[], int]) -> None:
        try:
            while True:
                try:
                    index = take()
                except IndexError:
                    return
                results[index] = work(items[index])
        finally:
            waiting.clear()

    # Working from opposite ends tends to give a thread the items that its cache still holds.
    started = [_pool().submit(drain, waiting.pop) for _ in range(helpers)]
    try:
        drain(waiting.popleft)
    finally:
        for helper in started:
            if not helper.cancel():
                helper.result()
    return results


def spans(length: int, size: int) -> list[slice]:
    """Cut ``range(length)`` into consecutive pieces of at most ``size``."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


@cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(max(32, thread_count()), thread_name_prefix="rocwise")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork
