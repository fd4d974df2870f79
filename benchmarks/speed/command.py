"""The command from a cold start, and a whole analysis of a large file."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.processor import spent_by_python
from benchmarks.table import duration
from benchmarks.timing import Row, best, cold, warm

SEPSIS = Path(__file__).parents[2] / "tests" / "data" / "samples" / "sepsis.xlsx"
COMBINE = (
    *("-m", "rocwise", "analyze", SEPSIS, "--truth", "脓毒症", "--combine"),
    *("--score", "降钙素原(ng/mL)", "--score", "C反应蛋白(mg/L)"),
    *("--score", "白蛋白(g/L)", "--lower", "白蛋白(g/L)"),
)
# Each output, and how many times the peer's time it may take.
OUTPUTS = {"Word": ("report.docx", 1.5), "a folder": ("all", 3)}


def rows(quick):
    yield from _combined(4 if quick else 6)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "table.csv")
        _simulate(113, scores=3).write_csv(path)
        ours = cold("-m", "rocwise", "analyze", path, "--truth", "y", "--score", "s*")
        theirs = cold("-c", "import sklearn.metrics")
        yield Row("Cold command, 113 rows, 3 scores", ours, "import sklearn.metrics", theirs, 1)
        yield from _large(path, 10**6 if quick else 10**7)


def _combined(repeats):
    """Figures are drawn on every core, so both sides are timed by the clock."""
    theirs = cold("-c", "import sklearn.metrics", repeats=repeats)
    with tempfile.TemporaryDirectory() as folder:
        for name, (output, times) in OUTPUTS.items():
            command = *COMBINE, "-o", Path(folder, output)
            ours, spent = cold(*command, repeats=repeats), duration(spent_by_python(*command))
            work = f"Cold command, `sepsis.xlsx --combine` to {name}"
            note = f"{spent} of processor time"
            yield Row(work, ours, "import sklearn.metrics", theirs, 1 / times, note)


def _large(path, n):
    frame = _simulate(n, scores=1)
    frame.write_csv(path)

    def analyze():
        return rw.analyze(path, truth="y", scores="s0")

    read, _ = best(lambda: pl.read_csv(path))
    peer, expected = best(lambda: roc_auc_score(frame["y"], frame["s0"]))
    ours, auc = warm(lambda: analyze().results[0].auc.value)
    assert abs(auc - expected) < 1e-12
    yield Row(f"analyze: CSV to AUC, {n:,} rows", ours, "polars read_csv", read, 1 / 2)
    ours, page = warm(lambda: analyze().to_bytes("html"))
    note = f"{len(page) / 1e6:.2f} MB"
    target = 1 / 3 if n >= 10**7 else None
    yield Row(f"analyze: CSV to HTML, {n:,} rows", ours, "roc_auc_score", peer, target, note)


def _simulate(n, scores):
    rng = np.random.default_rng(0)
    y = rng.binomial(1, 0.3, n)
    return pl.DataFrame({"y": y} | {f"s{i}": rng.normal(y / (i + 1)) for i in range(scores)})
