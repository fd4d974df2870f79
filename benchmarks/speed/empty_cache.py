"""New processes on a machine that has never compiled the kernels."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed.start import DATA
from benchmarks.table import duration
from benchmarks.timing import Row
from rocwise.ranking.background import is_fresh

OURS = "import rocwise as rw; print(rw.roc(y, s).auc().value)"
THEIRS = "from sklearn.metrics import roc_auc_score; print(roc_auc_score(y, s))"
LOOP = """
import sys, time, rocwise as rw
times, values, loaded = [], set(), 0
while loaded < 100 and sum(times) < 150:  # until kernels have served a hundred calls
    start = time.perf_counter()
    auc = rw.roc(y, s).auc()
    values.add((auc.value, round(auc.low, 12)))
    times.append(time.perf_counter() - start)
    loaded += bool((k := sys.modules.get("rocwise.ranking.tally_kernels")) and k.fill.signatures)
modules = [module for name, module in sys.modules.items() if name.endswith("_kernels")]
stats = [k.stats for module in modules for k in vars(module).values() if hasattr(k, "py_func")]
assert loaded and len(values) == 1 and not any(each.cache_misses for each in stats)
print(max(times), sum(times[:-100]))
"""


def first_run(n, program):
    """Give the time of a process with an empty cache, and the numbers that it prints."""
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"NUMBA_CACHE_DIR": folder, "ROCWISE_COMPILE": ""}
        start = time.perf_counter()
        printed = subprocess.check_output(
            [sys.executable, "-c", f"{DATA.format(n=n)}\n{program}"], env=env
        )
        seconds = time.perf_counter() - start
        while is_fresh(Path(folder, "compiling")):  # it would slow the next row
            time.sleep(0.1)
    return seconds, [float(word) for word in printed.split()]


def rows(quick):
    (ours, [found]), (theirs, [wanted]) = first_run(10**7, OURS), first_run(10**7, THEIRS)
    assert abs(found - wanted) < 1e-12
    yield Row("First AUC of 10⁷ rows, empty kernel cache", ours, "scikit-learn, cold", theirs, 3)
    longest, until = first_run(30_000, LOOP)[1]
    work = "Longest call in a loop of 30,000 rows, empty cache"
    note = f"it loads numba; kernels take over after {duration(until)}"
    yield Row(work, longest, "", None, "no compiling", note)
