"""Compiling kernels in another process, while NumPy does their work in this one.

A thread would not do: the compiler holds the GIL and locks that a fork would copy, and its work
would be lost at exit. The process shares nothing with ours but the cache on disk. Nobody waits
for it, and it finishes even if ours ends first, so that short scripts fill the cache too.
"""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # pathlib would add milliseconds to every cold start
    from pathlib import Path

ABANDONED_AFTER = 120  # seconds, after which a marker is taken to be that of a killed process
_PROGRAM = "from rocwise.ranking.rehearsal import main; main()"

_marker: "Path | None" = None  # a file that exists while a process compiles into its folder
_ordered: set[str] = set()


def is_compiling() -> bool:
    """Tell whether kernels that this process has missed are still being compiled."""
    global _marker
    if (marker := _marker) is None:
        return False
    if not (running := is_fresh(marker)):
        _marker = None
    return running


def order(kernel: tuple[str, str], signature: Any, paths: Sequence["Path"]) -> None:
    """Have a kernel, given by module and name, compiled into the first of ``paths`` that can be.

    One process compiles at a time. Nothing is ordered twice, so a failure is not repeated.
    """
    from pathlib import Path

    global _marker
    # In a frozen or embedding program, the executable is that program and not Python.
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    if not is_python or not paths or paths[0].name in _ordered:
        return
    for path in paths:
        marker = path.with_name("compiling")
        with suppress(OSError):
            if is_fresh(marker):
                _marker = marker
                return
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.unlink(missing_ok=True)
            marker.touch(exist_ok=False)
            _marker = marker
            _ordered.add(path.name)
            _start(marker, (kernel, signature))
            return


def is_fresh(marker: "Path") -> bool:
    """Tell whether a marker exists, and is not that of a killed process."""
    try:
        return abs(time.time() - marker.stat().st_mtime) < ABANDONED_AFTER
    except OSError:
        return False


def _start(marker: "Path", wanted: Any) -> None:
    import pickle
    import subprocess
    import threading

    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM, str(marker), pickle.dumps(wanted).hex()],
        # It must hold no pipe that someone reads to its end, and get no Ctrl-C meant for us.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        cwd=marker.anchor,  # Windows cannot delete a folder that a process is in
        env=os.environ
        | {
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
            "NUMBA_CACHE_DIR": str(marker.parent),
            "ROCWISE_COMPILE": "wait",
        },
    )
    threading.Thread(target=process.wait, name="rocwise-reaper", daemon=True).start()
