"""Long work that the user can cancel."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import TypeVar

from rocwise.errors import InputError

T = TypeVar("T")
_GLANCE = 0.02  # seconds


def cancellable(work: Callable[[], T], cancelled: threading.Event) -> T:
    """Do the work on a thread of its own, and give up as soon as it is ``cancelled``.

    The work must change nothing that outlasts it, since it may be stopped at any point.
    """
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    worker = threading.Thread(target=copy_context().run, args=[attempt], name="work", daemon=True)
    worker.start()
    while worker.is_alive() and not cancelled.is_set():
        worker.join(_GLANCE)
    if cancelled.is_set():
        threading.Thread(target=_stop, args=[worker], daemon=True).start()
        raise InputError("Cancelled. Your table and your choices are as they were.")
    return outcome.result()


def _stop(worker: threading.Thread) -> None:
    """End a thread as Ctrl+C would, once it is in our own code and not amid an import.

    A library that is interrupted may be left broken for the next analysis.
    """
    while worker.is_alive():
        if frame := sys._current_frames().get(worker.ident or 0):
            names = [
                each.f_globals.get("__name__", "") for each, _line in traceback.walk_stack(frame)
            ]
            if names[0].startswith("rocwise.") and not any("importlib" in name for name in names):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(worker.ident or 0), ctypes.py_object(SystemExit)
                )
                worker.join(1)
        worker.join(_GLANCE)
