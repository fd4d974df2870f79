"""Timing a call, and the rows of the ratio table."""

import os
import shutil
import subprocess
import sys
import time
from typing import NamedTuple


class Row(NamedTuple):
    """Our time and a peer's, in seconds. ``target`` is the least ratio of theirs to ours.

    A row without a peer has its target in words, and asserts it.
    """

    work: str
    ours: float
    peer: str
    theirs: float | None
    target: float | str | None = None
    note: str = ""


def best(call, repeats=5, budget=3.0, least=1):
    """Give the best time of a warm call, and its answer.

    A call is repeated for at least a quarter of a second, since the system can take that long to
    give a second thread a core of its own. Repeats stop early once they have taken ``budget``
    seconds, so a peer that needs longer than that is timed only ``least`` times.
    """
    times, started = [], time.perf_counter()
    while len(times) <= repeats or time.perf_counter() - started < 0.25:
        before = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - before)
        if time.perf_counter() - started > budget and len(times) >= least:
            break
    return min(times), answer


def warm(call):
    """Give `best` for one of our calls, with the kernels loaded as in a long process."""
    from rocwise.ranking import jit_policy

    jit_policy.WAIT = True
    jit_policy.worth_compiling(jit_policy.REPAID_AFTER)
    call()
    return best(call)


def cold(*arguments, repeats=3):
    """Give the best time of a new Python process, after a first run has filled the caches."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def run(**more):
        return subprocess.run(
            [sys.executable, *arguments], check=True, capture_output=True, env=env | more
        )

    run(ROCWISE_COMPILE="wait")
    return best(run, repeats - 1, budget=10)[0]


def in_r(script):
    """Run an R script that prints numbers, and give them; ``None`` without R and pROC."""
    if not shutil.which("Rscript"):
        return None
    script = "if (!suppressMessages(require(pROC))) quit(status = 3)\n" + script
    done = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True)
    if done.returncode == 3:
        return None
    done.check_returncode()
    return [float(word) for word in done.stdout.split()]
