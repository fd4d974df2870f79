"""From a CSV file to the AUC: a clean file beside polars' reading, and a messy one at two sizes."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.timing import Row, best, warm

# Run in a process of its own, it prints the megabytes by which reading raised the peak.
MEMORY = """
import sys, threading, time, psutil, rocwise as rw
rw.roc("结局", "指标", data=sys.argv[1]).auc(ci=None)
memory = psutil.Process().memory_info
start = peak = memory().rss
work = threading.Thread(target=lambda: rw.roc("结局", "指标", data=sys.argv[2]).auc(ci=None))
work.start()
while work.is_alive():
    peak = max(peak, memory().rss)
    time.sleep(0.002)
print((peak - start) / 2**20)
"""


def area(path, truth="y", score="score"):
    return rw.roc(truth, score, data=path).auc(ci=None).value


def clean_rows(folder, n):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 2, n)
    score = rng.normal(truth).round(6)
    words = pl.Series(["no", "yes"]).gather(truth)
    shapes = {
        "two columns": {"y": truth, "score": score},
        "two of four columns": {"id": np.arange(n), "y": truth, "score": score, "z": -score},
        "quoted yes/no": {"y": words, "score": score},
    }
    expected, path = roc_auc_score(truth, score), folder / "clean.csv"
    for shape, columns in shapes.items():
        pl.DataFrame(columns).write_csv(path, quote_style="non_numeric")
        ours, answer = warm(lambda: area(path))
        assert abs(answer - expected) < 1e-9
        theirs, _ = best(lambda: pl.read_csv(path, columns=["y", "score"]))
        yield Row(f"CSV to AUC, {n:,} rows, {shape}", ours, "polars, reading only", theirs, 0.5)


def write_messy(path, n):
    """Write GBK with a title, a footnote, decimal commas and limits; give the right area."""
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 2, n)
    score = rng.lognormal(truth).round(2)
    cells = ("＜0,2" if value < 0.2 else str(value).replace(".", ",") for value in score.tolist())
    lines = (f"{row};{'否是'[truth[row]]} ;{cell}" for row, cell in enumerate(cells))
    text = "\r\n".join(["检验结果", "", "编号;结局;指标(ng/mL)", *lines, "注：模拟数据"])
    path.write_bytes(text.encode("gbk"))
    return roc_auc_score(truth, np.where(score < 0.2, 0, score))


def messy_row(folder, n):
    tiny, path = folder / "tiny.csv", folder / "messy.csv"
    write_messy(tiny, 100)
    expected = write_messy(path, n)
    ours, answer = warm(lambda: area(path, "结局", "指标"))
    assert abs(answer - expected) < 1e-9
    layout = {"separator": ";", "encoding": "gbk", "skip_lines": 2, "infer_schema": False}
    theirs, _ = best(lambda: pl.read_csv(path, **layout))
    memory = float(subprocess.check_output([sys.executable, "-c", MEMORY, tiny, path]))
    note = f"{ours / n * 1e6:.1f} µs a row; {memory:.0f} MB"
    return Row(f"Messy CSV to AUC, {n:,} rows", ours, "polars, as text only", theirs, note=note)


def rows(quick):
    with tempfile.TemporaryDirectory() as name:
        yield from clean_rows(Path(name), 10**7)
        for n in (10**5,) if quick else (10**5, 10**6):
            yield messy_row(Path(name), n)
