"""When loading the compiled kernels is worth its half second."""

SMALLEST = 30_000  # below this many steps NumPy is as fast
REPAID_AFTER = 3_000_000

_steps_so_far = 0


def worth_compiling(steps: int) -> bool:
    """Count some work, and tell whether a kernel should do it.

    A step is what NumPy needs to rank one row, about 25 ns. Kernels are used once the work done
    or asked for in this process has grown large, so small jobs never import numba. Either
    answer must lead to the same result.
    """
    global _steps_so_far
    if steps < SMALLEST:
        return False
    _steps_so_far += steps
    return _steps_so_far >= REPAID_AFTER
