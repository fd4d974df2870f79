"""When loading the compiled kernels is worth its half second."""

SMALLEST = 30_000  # below this many steps NumPy is as fast
REPAID_AFTER = 3_000_000  # in a program, where work that has come once tends to come again
BREAK_EVEN = 20_000_000  # the steps that NumPy takes in the time that loading does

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


def expect_one_job() -> None:
    """Say that this process ends after one job, so that only that job can repay the loading."""
    global _steps_so_far
    _steps_so_far = REPAID_AFTER - BREAK_EVEN
