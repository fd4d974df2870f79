"""A progress bar for long work, in a terminal or a notebook."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from rocwise.i18n import _
from rocwise.ranking.threads import each

A = TypeVar("A")
T = TypeVar("T")

PATIENCE = 1.0  # seconds before a bar appears

_one_bar = threading.Lock()


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Give a function that any thread calls after each step. ``label`` is a catalogue text."""
    if not _is_watched() or not _one_bar.acquire(blocking=False):
        yield lambda: None
        return
    caller, started = threading.current_thread(), time.monotonic()
    steps: list[None] = []
    show: Callable[[int], None] | None = None

    def advance() -> None:
        nonlocal show
        steps.append(None)
        if threading.current_thread() is caller and time.monotonic() - started > PATIENCE:
            show = show or _open_bar(closing, _(label), total)
            show(len(steps))

    with ExitStack() as closing:
        closing.callback(_one_bar.release)
        yield advance


def _is_watched() -> bool:
    if "ipykernel" in sys.modules:  # Rich draws there with ipywidgets, and warns without them
        from importlib.util import find_spec

        return find_spec("ipywidgets") is not None
    return sys.stderr is not None and sys.stderr.isatty()


def each_with_progress(work: Callable[[A], T], items: Sequence[A], label: str) -> list[T]:
    """Run `each`, showing a bar once it has taken a while."""
    with progress(label, len(items)) as advance:
        return each(lambda item: (work(item), advance())[0], items)


def _open_bar(closing: ExitStack, label: str, total: int) -> Callable[[int], None]:
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = closing.enter_context(bar).add_task(label, total=total)
    return lambda done: bar.update(task, completed=done)
