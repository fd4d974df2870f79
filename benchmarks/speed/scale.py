"""Parquet files larger than the memory bound, beside DuckDB. Each run has a process of its own."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.timing import Row

MEASURE = """
import json, sys, time
path = sys.argv[1]
{code}
seconds = []
for _ in range(int(sys.argv[2])):
    started = time.perf_counter()
    answer = run()
    seconds.append(time.perf_counter() - started)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print()  # DuckDB leaves a progress bar on its last line
print(json.dumps([min(seconds), answer, int(peak.split()[1]) * 1024]))
"""
OURS = """
import rocwise as rw
def run():
    return rw.roc("y", "s", data=path, memory="1GB").auc().value
"""
# The same with the libraries loaded, and none of the input in the disk cache.
FROM_DISK = (
    OURS
    + """
import glob, os
rw.roc("y", "s", data=path + "/000.parquet", memory="100MB").auc()
os.sync()
for name in glob.glob(path + "/*"):
    os.posix_fadvise(os.open(name, os.O_RDONLY), 0, 0, os.POSIX_FADV_DONTNEED)
"""
)
WINDOW = """
import duckdb
def run():
    ranks, m, n = duckdb.execute(
        "select sum(r) filter (y), count() filter (y), count() filter (not y) "
        "from (select y, rank() over (order by s) r from read_parquet(?))", [path + "/*"]
    ).fetchone()
    return (ranks - m * (m + 1) // 2) / (m * n)
"""
RANGES = """
import duckdb, numpy as np
def run():
    head = duckdb.execute("select s from read_parquet(?) limit 100000", [path + "/*"])
    cuts = [-np.inf, *np.quantile(head.fetchnumpy()["s"], np.arange(1, 8) / 8).tolist(), np.inf]
    wins = m = n = 0
    for low, high in zip(cuts, cuts[1:]):
        rows = duckdb.execute(
            "select y, s from read_parquet(?) where s >= ? and s < ?", [path + "/*", low, high]
        ).fetchnumpy()
        positives, negatives = np.sort(rows["s"][rows["y"]]), np.sort(rows["s"][~rows["y"]])
        wins += int(negatives.searchsorted(positives).sum()) + n * len(positives)
        m, n = m + len(positives), n + len(negatives)
    return wins / (m * n)
"""


def write(folder, n, prevalence):
    """Write distinct float64 scores in files of ten million rows."""
    rng = np.random.default_rng(0)
    for part in range(n // 10**7):
        truth = rng.random(10**7) < prevalence
        frame = pl.DataFrame({"y": truth, "s": rng.normal(size=10**7) + truth})
        frame.write_parquet(
            Path(folder) / f"{part:03}.parquet", compression="snappy", row_group_size=10**6
        )


def measure(code, folder, repeats):
    """Give the best time, the answer, and the peak of resident memory (on Linux)."""
    command = [sys.executable, "-c", MEASURE.format(code=code), folder, str(repeats)]
    seconds, answer, peak = json.loads(subprocess.check_output(command).splitlines()[-1])
    return seconds, answer, f"{peak / 1e9:.2f} GB"


def rows(quick):
    with tempfile.TemporaryDirectory() as folder:
        write(folder, 10**8, 0.3)
        ours, auc, peak = measure(OURS, folder, 3)
        for peer, code, target in (("DuckDB window", WINDOW, 3), ("DuckDB, 8 ranges", RANGES, 2)):
            theirs, answer, their_peak = measure(code, folder, 1)
            assert abs(auc - answer) < 1e-12
            yield Row(
                "AUC of 10⁸ rows of Parquet",
                ours,
                peer,
                theirs,
                target,
                f"{peak}, against {their_peak}",
            )


if __name__ == "__main__":  # the growth to 10⁹ rows, which needs 20 GB of disk
    for prevalence in (1e-6, 0.3):
        for n in (10**8, 10**9):
            with tempfile.TemporaryDirectory() as folder:
                write(folder, n, prevalence)
                seconds, _, peak = measure(FROM_DISK, folder, 1)
            times = f"{seconds:.1f} s | {seconds / n * 1e9:.0f} ns"
            print(f"| {n:,} | {prevalence:g} | {times} | {peak} |", flush=True)
