"""The one home of numba and its options.

Import a module of kernels only after `effort.worth_compiling` agrees. numba checks its cache
against the file of the kernel that is called, so keep a kernel and its helpers in one file.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

# glibc hands freed blocks back to the system, and so faults every page in again on each call,
# until it has seen a block of their size freed. This one is the largest that it learns from.
np.empty(2**25 - 2**16, np.uint8)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a loop on first use. It releases the GIL, so `threads.each` can run it.

    numba's own thread pools are not used, since some abort when entered from two threads or
    after a fork. ``fastmath`` stays off: it would reorder sums and assume finite scores.
    """
    try:
        return numba.njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # no folder can hold the cache: compile in each process
        return numba.njit(function, nogil=True, error_model="numpy")


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a small helper into the kernels that call it."""
    return numba.njit(function, error_model="numpy", forceinline=True)
