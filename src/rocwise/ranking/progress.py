"""The steps of long work, for whoever waits: a terminal, a notebook or the page.

Work says what it does with `progress`. A caller that shows the steps itself, or may cancel, runs
the work inside a `Watch`. Without one they appear on standard error, if that is a terminal.
"""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from rocwise.i18n import _
from rocwise.ranking.threads import each

A = TypeVar("A")
T = TypeVar("T")

PATIENCE = 1.0  # seconds before a bar appears
_REFRESH = 0.2  # seconds between two drawings of it

_watch: ContextVar["Watch | None"] = ContextVar("watch", default=None)
_one_bar = threading.Lock()


class Cancelled(BaseException):
    """Ends work whose `Watch` was cancelled. Like Ctrl+C, it passes ``except Exception``."""


@dataclass(slots=True, eq=False)
class Step:
    """What is being done, in the user's language. ``total`` is ``None`` if it has no parts."""

    label: str
    total: int | None = None
    done: int = 0

    def __str__(self) -> str:
        return f"{self.label} {self.done:,}/{self.total:,}" if self.total else self.label


@dataclass(slots=True, eq=False)
class Watch:
    """The steps under way, outermost first. Any thread may read them, or set ``cancelled``.

    >>> watch = Watch()
    >>> with watch.following(), progress("Resampling", 4) as advance:
    ...     advance()
    ...     print(*watch.steps)
    Resampling 1/4
    """

    cancelled: threading.Event = field(default_factory=threading.Event)
    steps: tuple[Step, ...] = ()

    @contextmanager
    def following(self) -> Iterator[None]:
        """Follow the work that this thread does inside the block."""
        token = _watch.set(self)
        try:
            yield
        finally:
            _watch.reset(token)

    @contextmanager
    def _during(self, step: Step) -> Iterator[Callable[[], None]]:
        counting = threading.Lock()

        def advance(parts: int = 1) -> None:
            if self.cancelled.is_set():
                raise Cancelled
            with counting:
                step.done += parts

        advance(0)
        outer = self.steps
        if all(step.label != other.label for other in outer):  # a step within itself is said once
            self.steps = (*outer, step)
        try:
            yield advance
        finally:
            self.steps = outer


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """Name a step with a catalogue text. Any thread calls what this gives after each part."""
    if watch := _watch.get():
        with watch._during(Step(_(label), total if total and total > 1 else None)) as advance:
            yield advance
    elif _has_screen() and _one_bar.acquire(blocking=False):
        with _on_screen(), progress(label, total) as advance:
            yield advance
    else:
        yield lambda: None


def each_with_progress(work: Callable[[A], T], items: Sequence[A], label: str) -> list[T]:
    """Run `each` as a step that has a part for each item."""
    with progress(label, len(items)) as advance:
        return each(lambda item: (work(item), advance())[0], items)


def in_turn_with_progress(work: Callable[[A], T], items: Sequence[A], label: str) -> list[T]:
    """Do the same on this thread alone, and in order."""
    with progress(label, len(items)) as advance:
        return [(work(item), advance())[0] for item in items]


def _has_screen() -> bool:
    if "ipykernel" in sys.modules:  # Rich draws there with ipywidgets, and warns without them
        from importlib.util import find_spec

        return find_spec("ipywidgets") is not None
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def _on_screen() -> Iterator[None]:
    """Draw from a thread of its own, so that a step without parts is seen too."""
    watch, finished = Watch(), threading.Event()
    painter = threading.Thread(target=_paint, args=(watch, finished), daemon=True)
    try:
        painter.start()
        with watch.following():
            yield
    finally:
        finished.set()
        _one_bar.release()
        painter.join()


def _paint(watch: Watch, finished: threading.Event) -> None:
    if finished.wait(PATIENCE):
        return
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table

    console = Console(stderr=True, markup=False)
    with Live(
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as live:
        while not finished.is_set():
            bars = Table.grid(padding=(0, 1))
            for step in watch.steps:
                bars.add_row(ProgressBar(step.total, step.done, width=24), str(step))
            live.update(bars, refresh=True)
            finished.wait(_REFRESH)
