"""Processor time, which other work on the machine changes far less than it does the clock's."""

import os
import subprocess
import sys
import time


def spent(call):
    """Give the seconds that all threads of this process spend on a call."""
    before = time.process_time()
    call()
    return time.process_time() - before


def spent_by_python(*arguments, allowed=(0,)):
    """Give those of a new Python process. Windows does not tell, so there it is the clock's."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    before, started = os.times(), time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, env=env)
    if done.returncode not in allowed:
        raise RuntimeError(done.stderr.decode(errors="replace"))
    after = os.times()
    children = after.children_user + after.children_system
    return children - before.children_user - before.children_system or time.perf_counter() - started
