"""A whole study at ten times its usual length along each axis."""

import os
import re
import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

import rocwise as rw
from benchmarks.processor import spent
from benchmarks.studies import command_for
from benchmarks.table import line
from rocwise.registry import AnalyzeOptions

ROWS = 3000
METHOD = f"""\
A study has {ROWS:,} rows, or two markers, where its axis does not say otherwise. The job is at most
ten times as large, so no growth should pass 10x. Times are seconds of processor time. "Numbers" is
`rw.analyze` and its printed result in a warm process, and "memory" the peak that they allocate.
"Command" writes the Word report from a cold start on one core, and its memory is all that is
resident (Linux only)."""
_MEASURED = """
import sys, time
from pathlib import Path
from rocwise.cli import main
assert main() == 0
status = Path("/proc/self/status")
peak = status.read_text().split("VmHWM:")[1].split()[0] if status.exists() else "nan"
print(time.process_time(), peak)
"""


def markers(rng, k, n=ROWS):
    y = rng.random(n) < 0.3
    return {"y": y} | {f"m{i}": rng.normal(y * (i + 1) / k) for i in range(k)}, {"scores": "m*"}


def classes(rng, k):
    truth = np.arange(ROWS) % k
    raw = rng.exponential(size=(k, ROWS)) + 2 * (np.arange(k)[:, None] == truth)
    shares = {f"c{i}": row for i, row in enumerate(raw / raw.sum(axis=0))}
    return {"y": [f"c{i}" for i in truth]} | shares, {"scores": "c*"}


def horizons(rng, k):
    x, z = rng.normal(size=(2, ROWS))
    lived, lost = rng.exponential(10 / np.exp(x)), rng.exponential(30, ROWS)
    table = {"y": lived < lost, "t": np.minimum(lived, lost), "x": x, "z": x + z}
    return table, {"scores": ["x", "z"], "time": "t", "at": np.linspace(1, 10, k).round(2).tolist()}


def parts(option, rng, k):
    table, options = markers(rng, 2)
    return table | {"part": np.arange(ROWS) % k}, options | {option: "part"}


def rows(rng, n):
    return markers(rng, 2, n)


# How to make each design, and the usual length of its axis.
AXES = {
    "Rows": (rows, ROWS),
    "Many rows": (rows, 100_000),
    "Markers": (markers, 5),
    "Classes": (classes, 3),
    "Many classes": (classes, 30),
    "Groups": (partial(parts, "by"), 4),
    "Folds": (partial(parts, "fold"), 5),
    "Horizons": (horizons, 3),
}


def lines(pattern, most):
    yield "| Axis | Length | Numbers, s | Their memory, MB | Command, s | Its memory, MB |"
    yield "|---|--:|--:|--:|--:|--:|"
    for name, (make, usual) in AXES.items():
        if re.search(pattern, name) and 10 * usual <= most:
            studies = [make(np.random.default_rng(0), k) for k in (usual, 10 * usual)]
            costs = zip(*(_costs(*study) for study in studies), (2, 1, 1, 0), strict=True)
            cells = (f"{a:,.{d}f} → {b:,.{d}f} ({b / a:.1f}x)" for a, b, d in costs)
            yield line(name, f"{usual:,} → {10 * usual:,}", *cells)


def _numbers(table, options):
    return str(rw.analyze(table, truth="y", **options))


def _costs(table, options):
    _numbers(table, options | {"replicates": 200})  # loads the libraries and kernels
    seconds = spent(partial(_numbers, table, options))
    tracemalloc.start()
    _numbers(table, options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6, *_command(table, options)


def _command(table, options):
    with tempfile.TemporaryDirectory() as folder:
        _program, *words = command_for(table, AnalyzeOptions(truth="y", **options), folder)
        printed = subprocess.check_output(
            [sys.executable, "-c", _MEASURED, *words, "-o", Path(folder, "report.docx")],
            stderr=subprocess.DEVNULL,
            env=os.environ | {"ROCWISE_THREADS": "1"},
        )
    seconds, kibibytes = map(float, printed.split()[-2:])
    return seconds, kibibytes * 1024 / 1e6
