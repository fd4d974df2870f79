"""The whole HTML report, from the table to the file, beside one step of a peer."""

import tempfile
from pathlib import Path

import polars as pl
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.scores import sample
from benchmarks.timing import Row, best, cold, in_r, warm

BAND = """
rows <- read.csv("{path}")
curve <- roc(rows$truth, rows$score, levels = c(0, 1), direction = "<", quiet = TRUE)
cat(system.time(ci.se(curve, specificities = seq(0, 1, 0.01), boot.n = {n}))[["elapsed"]])
"""


def table(n):
    truth, score = sample(n, "normal", "float64")
    return pl.DataFrame({"truth": truth.astype("int8"), "score": score})


def beside_the_band(folder, replicates):
    """Time the cold command, which also reads the file and imports everything."""
    path = Path(folder, "rows.csv")
    table(10**4).write_csv(path)
    theirs = in_r(BAND.format(path=path.as_posix(), n=replicates))
    if theirs is None:
        return
    options = ["--truth", "truth", "--score", "score", "-o", str(path.with_suffix(".html"))]
    ours = cold("-m", "rocwise", "analyze", str(path), *options)
    note = "cold command" + ("" if replicates == 2000 else f"; pROC scaled from {replicates}")
    yield Row("HTML report, 10⁴", ours, "pROC's band", theirs[0] * 2000 / replicates, 2, note)


def beside_one_auc(n, label):
    frame = table(n)
    ours, page = warm(lambda: rw.analyze(frame, truth="truth", scores="score").to_bytes("html"))
    truth, score = frame["truth"].to_numpy(), frame["score"].to_numpy()
    theirs, auc = best(lambda: roc_auc_score(truth, score))
    assert f">{auc:.3f}"[:-1].encode() in page
    assert len(page) < 2_000_000
    note = f"{len(page) / 1e6:.2f} MB"
    return Row(f"HTML report, {label}", ours, "3 × scikit-learn's AUC", 3 * theirs, 1, note)


def rows(quick):
    with tempfile.TemporaryDirectory() as folder:
        yield from beside_the_band(folder, 100 if quick else 2000)
    if not quick:
        yield beside_one_auc(10**7, "10⁷")
