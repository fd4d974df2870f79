"""The bootstrap validation of a logistic model, beside R's rms."""

import tempfile
from pathlib import Path

import numpy as np
from scipy.special import expit

import rocwise as rw
from benchmarks.timing import Row, in_r, warm

VALIDATE = """
if (!suppressMessages(require(rms))) quit(status = 3)
rows <- read.csv("{path}", header = FALSE)
fit <- lrm(reformulate(names(rows)[-1], "V1"), rows, x = TRUE, y = TRUE)
seconds <- system.time(found <- validate(fit, B = {replicates}))[["{clock}"]]
corrected <- found[, "index.corrected"]
cat(seconds, corrected[["Dxy"]] / 2 + 0.5, corrected[["Slope"]], corrected[["B"]])
"""


def sample():
    rng = np.random.default_rng(0)
    markers = rng.normal(size=(1000, 10))
    return rng.random(1000) < expit(markers @ np.linspace(0.6, 0, 10) - 0.8), markers


def in_rms(replicates, clock="elapsed"):
    """Give the time of rms, and its corrected AUC, slope and Brier score."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "rows.csv"), np.column_stack(sample()), delimiter=",")
        return in_r(VALIDATE.format(path=path.as_posix(), replicates=replicates, clock=clock))


def corrected(truth, markers):
    found = rw.combine(truth, markers).optimism(replicates=1000).measures.values()
    assert all(each.corrected.low is not None for each in found)
    return [each.corrected.value for each in found]


def rows(quick):
    truth, markers = sample()
    ours, values = warm(lambda: corrected(truth, markers))
    replicates = 200 if quick else 1000
    if printed := in_rms(replicates):
        theirs, *expected = printed
        assert (abs(np.subtract(values, expected)) < [0.004, 0.02, 0.002]).all()  # other resamples
        note = "rms extrapolated from 200 replicates" if quick else ""
        work = "Bootstrap optimism, 1,000 refits of 1,000 x 10"
        yield Row(work, ours, "rms", theirs * 1000 / replicates, 20, note)
