"""When the compiled kernels are used: once they repay loading, and if they are compiled by then.

A call site has this form, and both of its branches must lead to the same result::

    if worth_compiling(steps):
        with IfCompiled():
            return with_kernels()
    return with_numpy()
"""

import os
from contextvars import ContextVar

from rocwise.ranking import background

SMALLEST = 30_000  # below this many steps NumPy is as fast
REPAID_AFTER = 3_000_000  # in a program, where work that has come once tends to come again
BREAK_EVEN = 20_000_000  # the steps that NumPy takes in the time that loading does
WAIT = os.environ.get("ROCWISE_COMPILE") == "wait"  # compile in the call that needs a kernel

may_decline = ContextVar("may_decline", default=False)
_steps_so_far = 0


class NotCompiledError(Exception):
    """A kernel has no code yet for the types of its arguments."""


class IfCompiled:
    """A block that is left at the first kernel that would have to be compiled."""

    __slots__ = ("_token",)

    def __enter__(self) -> None:
        self._token = may_decline.set(not WAIT)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        may_decline.reset(self._token)
        return kind is NotCompiledError


def worth_compiling(steps: int, share: float = 1) -> bool:
    """Count some work, and tell whether a kernel should do it.

    A step is what NumPy needs to rank one row, about 25 ns. Kernels are used once the work done
    or asked for in this process has grown large, so small jobs never import numba. Kernels that
    are called with little preparation already gain at a ``share`` of the usual smallest size.
    """
    global _steps_so_far
    if steps < SMALLEST * share:
        return False
    _steps_so_far += steps
    return _steps_so_far >= REPAID_AFTER and (WAIT or not background.is_compiling())


def expect_one_job() -> None:
    """Say that this process ends after one job, so that only that job can repay the loading."""
    global _steps_so_far
    _steps_so_far = REPAID_AFTER - BREAK_EVEN
