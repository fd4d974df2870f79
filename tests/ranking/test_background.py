"""With an empty cache NumPy answers, while another process compiles."""

import os
import subprocess
import sys
import time

import numba
import numpy as np
import pytest

import rocwise as rw
from rocwise.ranking import background, compiler, jit_policy
from rocwise.ranking.jit_policy import IfCompiled
from rocwise.ranking.threads import each
from tests import oracles

SCRIPT = """
import os, numpy as np, numba.core.compiler
import rocwise as rw
from rocwise.ranking import jit_policy, win_kernels

numba.core.compiler.compile_extra = None  # compiling in this process would fail
jit_policy.SMALLEST = jit_policy.REPAID_AFTER = 0
truth, score = np.arange(4000) % 2 == 1, np.arange(4000.0)
assert rw.roc(truth, score).auc().value == 2001 / 4000
if hasattr(os, "fork"):
    if not (child := os.fork()):
        os._exit(rw.roc(truth, score).auc().value != 2001 / 4000)
    assert os.waitpid(child, 0)[1] == 0
print(len(win_kernels.count_merging.signatures))
"""


def test_the_cache_fills_after_a_script_has_ended_and_serves_the_next(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "ROCWISE_COMPILE": ""}

    def kernels_used():
        command = [sys.executable, "-W", "error::ResourceWarning", "-c", SCRIPT]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return int(done.stdout)

    assert kernels_used() == 0
    while background.is_fresh(tmp_path / "compiling"):
        time.sleep(0.1)
    assert kernels_used() == 1
    assert {path.suffix for path in tmp_path.iterdir()} == {".kernel"}


@pytest.fixture
def started(tmp_path, monkeypatch):
    """An empty cache, and a list of the processes that would have been started."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(jit_policy, "WAIT", False)
    monkeypatch.setattr(background, "_marker", None)
    monkeypatch.setattr(background, "_ordered", set())
    markers = []
    monkeypatch.setattr(background, "_start", lambda marker, wanted: markers.append(marker))
    return markers


def is_declined(value):
    with IfCompiled():
        each(compiler.kernel(lambda value: value), [value] * 4)
        return False
    return True


def test_one_process_compiles_at_a_time_and_a_failure_is_not_repeated(started):
    assert (is_declined(1), is_declined(0.5), len(started)) == (True, True, 1)
    assert background.is_compiling()
    os.utime(started[0], (0, 0))  # it was killed long ago
    assert not background.is_compiling()
    assert (is_declined(1), len(started)) == (True, 1)
    assert (is_declined(0.5), len(started)) == (True, 2)


def test_nothing_is_started_without_a_folder_or_without_python(started, tmp_path, monkeypatch):
    (tmp_path / "cache").touch()
    assert is_declined(1)
    (tmp_path / "cache").unlink()
    monkeypatch.setattr(sys, "executable", "/opt/frozen/program")
    assert (is_declined(1), started) == (True, [])


def results():
    rng = np.random.default_rng(0)
    truth, score = rng.random(3000) < 0.3, rng.normal(size=(2, 3000))
    a, b = (rw.roc(truth, row) for row in score)
    exact = a.auc().value, a.auc(ci="bootstrap", replicates=50).low, a.points().write_csv()
    grouped = rw.groups(truth, score[0], np.arange(3000) % 7).auc().value
    return (*exact, grouped), (a.auc().se, a.pr_auc().value, rw.compare(a, b, paired=True).p_value)


@pytest.mark.parametrize(
    "missing",
    [
        ("win_kernels", "count_merging"),
        ("sort_kernels", "sort_buckets"),
        ("tally_kernels", "fill"),
        ("tally_kernels", "scatter_to_rows"),
        ("draw_kernels", "accumulate"),
        ("group_kernels", "count_wins"),
    ],
)
def test_numpy_takes_over_from_any_missing_kernel(missing, monkeypatch):
    def decline(*_):
        raise jit_policy.NotCompiledError

    with oracles.kernels():
        exact, summed = results()
        monkeypatch.setattr("rocwise.ranking.{}.{}".format(*missing), decline)
        again = results()
    assert again[0] == exact
    np.testing.assert_allclose(again[1], summed, rtol=1e-13)
