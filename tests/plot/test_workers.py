"""Figures that other processes draw are those that the command would draw itself."""

import os
import subprocess
import sys
from concurrent.futures import wait

import polars as pl
import pytest

import rocwise as rw
from rocwise.plot import export, workers
from rocwise.plot.formats import PICTURES
from tests.contract import ONE, cohort


def analysed(**look):
    return rw.analyze(cohort(), **ONE, replicates=50, **look)


def hand_out(analysis, pool):
    analysis._draw_with(pool)
    wait(pool._orders.values())


def test_a_worker_gives_the_same_files_and_page(monkeypatch):
    alone, helped = (analysed(lang="zh", colors=["red"], dpi=100) for _ in range(2))
    expected = alone.files()
    monkeypatch.delattr(export, "lay_out")  # so that nothing can be drawn here
    with workers.Workers(1, PICTURES) as pool:
        hand_out(helped, pool)
        found = helped.files()
    assert pool._processes[0].returncode == 0
    dated = {"report.docx", "report.xlsx"}
    assert [name for name in expected if name not in dated and found[name] != expected[name]] == []


def test_figures_are_drawn_even_if_the_worker_dies(monkeypatch):
    monkeypatch.setattr(workers, "_PROGRAM", "raise SystemExit(1)")
    analysis = analysed()
    with workers.Workers(1, ["svg"]) as pool:
        hand_out(analysis, pool)
        assert analysis.to_bytes("html") == analysed().to_bytes("html")


def test_figures_are_drawn_even_if_no_worker_starts(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    analysis = analysed()
    with workers.Workers(1, ["svg"]) as pool:
        hand_out(analysis, pool)
        assert analysis.to_bytes("svg").startswith(b"<?xml")


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [([], 0, "Wrote"), (["--font", "Nonesuch"], 2, "'Nonesuch' is not installed")],
)
def test_the_command_with_a_worker(tmp_path, flags, status, said):
    pl.DataFrame(cohort()).write_csv(tmp_path / "t.csv")
    words = ["analyze", "t.csv", "--truth", ONE["truth"], "--score", "x1", "--lang", "en", *flags]
    done = subprocess.run(
        [sys.executable, "-m", "rocwise", *words, "-o", "r.docx"],
        cwd=tmp_path,
        env=os.environ | {"ROCWISE_THREADS": "2"},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, (tmp_path / "r.docx").exists()) == (status, status == 0)
    assert said in done.stderr
    assert "Traceback" not in done.stderr
