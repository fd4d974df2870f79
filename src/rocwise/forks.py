"""Calls from a forked worker, in which polars would wait for ever on threads that it has lost."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_READ_BY_POLARS = ("polars", "pyarrow", "narwhals")
_ANSWER = "from rocwise.forks import _answer; _answer()"

polars_is_stuck = False


def _after_fork() -> None:
    global polars_is_stuck
    polars_is_stuck = "polars" in sys.modules


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def needs_polars(function: Callable[P, T]) -> Callable[P, T]:
    """Where polars is stuck, run a function in a new process."""
    return _guarded(function, lambda args, options: True)


def may_need_polars(function: Callable[P, T]) -> Callable[P, T]:
    """Do the same only for calls on a file, or on frames and columns that polars reads."""

    def applies(args: Any, options: Any) -> bool:
        libraries = (type(value).__module__ for value in (*args, *options.values()))
        on_file = isinstance(options.get("data"), str | os.PathLike)
        return on_file or any(library.startswith(_READ_BY_POLARS) for library in libraries)

    return _guarded(function, applies)


def _guarded(function: Callable[P, T], applies: Callable[[Any, Any], bool]) -> Callable[P, T]:
    @wraps(function)
    def call(*args: P.args, **options: P.kwargs) -> T:
        if polars_is_stuck and applies(args, options):
            return in_new_process(call, *args, **options)
        return function(*args, **options)

    return call


def in_new_process(function: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> T:
    """Call a function in a process of its own. If that dies, raise CalledProcessError."""
    # Not multiprocessing: it lets no worker of a Pool have children.
    import pickle
    import subprocess

    from rocwise.i18n import current_language

    question = pickle.dumps((current_language(), function, args, options))
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    answer = subprocess.check_output([sys.executable, "-P", "-c", _ANSWER], input=question, env=env)
    result, error = pickle.loads(answer)
    if error is not None:
        raise error
    return result


def _answer() -> None:
    import pickle

    from rocwise.i18n import language

    code, function, args, options = pickle.load(sys.stdin.buffer)
    try:
        with language(code):
            answer = pickle.dumps((function(*args, **options), None))
    except Exception as error:
        answer = pickle.dumps((None, error))
    sys.stdout.buffer.write(answer)
