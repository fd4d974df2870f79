"""What a new process loads, and calls from threads and from forked and spawned workers."""

import multiprocessing
import os
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

WORKERS = """
import multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
import numpy as np
import rocwise as rw
from rocwise.ranking import jit_policy

def work(seed):
    truth = np.arange(400_000) % 2 == 1  # the positive at 2i + 1 beats i + 1 of the negatives
    order = np.random.default_rng(seed).permutation(400_000)
    return [rw.roc(truth[order], order * 0.5).auc().value for _ in range(24)]

if __name__ == "__main__":
    jit_policy.WAIT = True
    found = work(0)  # kernels and threads are in use before any worker starts
    assert "numba" in sys.modules
    with ThreadPoolExecutor(4) as pool:
        found += sum(pool.map(work, range(4)), [])
    with ProcessPoolExecutor(2, multiprocessing.get_context(sys.argv[1])) as pool:
        found += sum(pool.map(work, range(2)), [])
    assert set(found) == {200_001 / 400_000}, set(found)
"""


TABLES = """
import multiprocessing, sys
import numpy as np, polars as pl
import rocwise as rw

frame = pl.DataFrame({"y": ["no", "yes"] * 1500, "s": np.arange(3000.0)})
frame.write_csv(path := sys.argv[1])
JOBS = [
    lambda: rw.roc("y", "s", data=frame),
    lambda: rw.roc("y", "s", data=path),
    lambda: rw.Accumulator().update(frame["y"], frame["s"]).curve(),
    lambda: rw.groups([0, 1] * 1500, range(3000), [f"u{i // 2}" for i in range(3000)]).pooled,
    lambda: rw.analyze(path, truth="y", scores="s").results[0].subject,
    lambda: rw.roc("y", "s", data=path, memory="50kB"),
    lambda: rw.roc("y", "t", data=path),
]

def work(job):
    try:
        return JOBS[job]().auc().value
    except rw.InputError as error:
        return str(error)

assert work(0) == work(1)  # polars has its threads now
with multiprocessing.get_context("fork").Pool(2) as pool:
    *found, large, unknown = pool.map_async(work, range(len(JOBS))).get(200)
assert found == [1501 / 3000] * 5, found
assert "forked worker" in large and "no column 't'" in unknown
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")
def test_tables_are_read_in_workers_forked_after_polars_started(tmp_path):
    subprocess.run([sys.executable, "-c", TABLES, tmp_path / "rows.csv"], check=True, timeout=300)


SENT = """
import multiprocessing, os, sys
import numpy as np, polars as pl
import rocwise as rw

def work(curve):
    try:
        return curve.auc().value
    except rw.InputError as error:
        return str(error)

if __name__ == "__main__":
    frame = pl.DataFrame({"y": ["no", "yes"] * 1500, "s": np.arange(3000.0)})
    frame.write_csv(csv := sys.argv[1] + ".csv")
    frame.write_parquet(parquet := sys.argv[1] + ".parquet")
    tables = csv, parquet, frame.lazy(), pl.scan_parquet(parquet)
    curves = [rw.roc("y", "s", data=table, memory="50kB") for table in tables]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.map_async(work, curves).get(60)
    assert all("forked worker" in answer for answer in found), found
    os.remove(csv)  # these few scores were all tallied in the first pass
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        found = pool.map_async(work, curves).get(200)
    assert found == [1501 / 3000] * 4, found
"""

SPILLING = """
import signal, sys, numpy as np, polars as pl, rocwise as rw
from rocwise.io.out_of_core import local, survey
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # nohup would have it ignored
survey.FEW_SCORES = survey.RARE_POSITIVES = 30
local.Spill.read = lambda *_: (print("spilt", flush=True), sys.stdin.read())
frame = pl.LazyFrame({"y": [0, 1] * 1500, "s": np.arange(3000.0)})
rw.roc("y", "s", data=frame, memory="50kB").auc()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")
def test_a_curve_outside_memory_never_hangs_a_pool(tmp_path):
    (script := tmp_path / "sent.py").write_text(SENT)
    subprocess.run([sys.executable, script, tmp_path / "rows"], check=True, timeout=300)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_leaves_no_scores_on_disk(tmp_path, name):
    env, pipes = os.environ | {"TMPDIR": str(tmp_path)}, {"stdin": PIPE, "stdout": PIPE}
    with subprocess.Popen([sys.executable, "-c", SPILLING], env=env, **pipes) as process:
        assert process.stdout.read(5) == b"spilt"
        process.send_signal(getattr(signal, name))
    assert process.returncode == -getattr(signal, name)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    "job",
    [
        "import rocwise as rw; print(rw.roc([0, 1, 0, 1], [1, 2, 3, 4]).auc())",
        "from rocwise.cli import main; main(['--help'])",  # which imports every spec.py
    ],
    ids=["an AUC", "the help"],
)
def test_a_small_job_loads_only_numpy(job):
    code = f"{job}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "scipy", "polars", "matplotlib", "narwhals", "pandas"} & set(loaded)


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods()))
)
def test_threads_and_workers(tmp_path, method):
    (tmp_path / "workers.py").write_text(WORKERS)
    subprocess.run([sys.executable, tmp_path / "workers.py", method], check=True, timeout=300)


def test_every_public_name_exists():
    import rocwise

    assert all(getattr(rocwise, name).__doc__ for name in rocwise.__all__)
