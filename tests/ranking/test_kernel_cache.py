"""Whatever happens to the cache of compiled kernels, a kernel computes what its source says."""

import runpy
import tempfile
from pathlib import Path

import numba
import numpy as np
import pytest

SOURCE = """
from rocwise.ranking.compiler import kernel

@kernel
def first(values):
    return values[0] + {}
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def load(cache, added=1):
    """Define the kernel anew, as another process would."""
    (source := cache.with_name("kernels.py")).write_text(SOURCE.format(added))
    return runpy.run_path(str(source))["first"]


def answers(first):
    return first(np.array([2])), first(np.array([-0.5]))


def test_a_kernel_is_compiled_once_for_each_type(cache):
    assert answers(load(cache)) == answers(again := load(cache)) == (3, 0.5)
    assert (again.stats.cache_hits.total(), len(list(cache.iterdir()))) == (2, 2)


@pytest.mark.parametrize("damage", [lambda a, b: (b, a), lambda a, b: (a[:-9], b"")])
def test_code_for_another_type_or_cut_short_is_a_miss(cache, damage):
    answers(load(cache))
    files = list(cache.iterdir())
    for file, content in zip(files, damage(*map(Path.read_bytes, files)), strict=True):
        file.write_bytes(content)
    assert answers(again := load(cache)) == (3, 0.5)
    assert not again.stats.cache_hits


def test_a_write_that_fails_after_an_upgrade_does_not_revive_old_code(cache, monkeypatch):
    def full(path, content):
        path.touch()
        raise OSError(28, "No space left on device")

    answers(load(cache))
    monkeypatch.setattr(Path, "write_bytes", full)
    assert answers(load(cache, 10)) == answers(load(cache, 10)) == (12, 9.5)
    assert len(list(cache.iterdir())) == 2


def test_a_folder_that_cannot_be_written_is_not_probed(cache, monkeypatch):
    cache.touch()
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("Windows would retry"))
    assert answers(load(cache)) == (3, 0.5)
