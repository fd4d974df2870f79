"""The bootstrap band beside pROC, and the choice of a cut-off beside scikit-learn."""

import tempfile
from pathlib import Path

import numpy as np
from sklearn import metrics

import rocwise as rw
from benchmarks.scores import sample
from benchmarks.timing import Row, best, in_r, warm

BAND = """
d <- read.csv("{path}")
set.seed(1)
seconds <- system.time({{
  r <- roc(d$truth, d$score, levels = 0:1, direction = "<")
  band <- ci.se(r, specificities = 1 - 0:100 / 100, boot.n = {replicates})
}})[["elapsed"]]
cat(seconds, band[, 1], band[, 3])
"""


def band_rows(quick):
    truth, score = sample(10**4, "normal", np.float64)
    seconds, band = warm(lambda: rw.roc(truth, score).band(ci="bootstrap"))
    replicates = 200 if quick else 2000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        np.savetxt(path, np.c_[truth, score], delimiter=",", header="truth,score", comments="")
        printed = in_r(BAND.format(path=path.as_posix(), replicates=replicates))
    if printed:
        theirs, *limits = printed
        assert np.abs(np.append(band.low, band.high) - limits).mean() < 0.002
        note = "pROC extrapolated from 200 replicates" if quick else ""
        work = "Bootstrap band, 101 points, 2,000 x 10⁴"
        yield Row(work, seconds, "pROC", theirs * 2000 / replicates, 100, note)


def youden_row():
    truth, score = sample(10**6, "normal", np.float64)

    def peer():
        fpr, tpr, _ = metrics.roc_curve(truth, score)
        return (tpr - fpr).max()

    seconds, ours = warm(lambda: rw.roc(truth, score).cutoff().youden.value)
    theirs, answer = best(peer)
    assert abs(ours - answer) < 1e-12
    return Row("Youden's cut-off, 10⁶", seconds, "scikit-learn", theirs)


def rows(quick):
    yield from band_rows(quick)
    yield youden_row()
