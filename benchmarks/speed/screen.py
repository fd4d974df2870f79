"""The AUC of every column of a wide matrix, from Python and from a cold command."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from illico import asymptotic_wilcoxon
from loguru import logger
from scipy import sparse
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.timing import Row, best, cold, warm

logger.disable("illico")  # it reports on every call


def genes(rows=200, columns=20_000):
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=rows)
    return truth, rng.normal(8 + np.outer(truth, rng.normal(0, 0.1, columns)))


def cells(rows=100_000, columns=2_000, classes=10):
    """Counts, scaled by each cell's depth and logged, as single-cell tools keep them."""
    rng = np.random.default_rng(0)
    filled = sparse.vstack(
        [sparse.csr_matrix(rng.random((rows // 100, columns)) < 0.08) for _ in range(100)]
    )
    depth = np.repeat(rng.lognormal(0, 0.3, rows), np.diff(filled.indptr))
    values = np.log1p((1 + rng.poisson(1, filled.nnz)) / depth).astype(np.float32)
    return rng.integers(classes, size=rows), sparse.csr_matrix(
        (values, filled.indices, filled.indptr), filled.shape
    )


def race(work, truth, matrix, target):
    groups = pd.DataFrame({"group": truth.astype(str)}, index=np.arange(len(truth)).astype(str))
    annotated = AnnData(matrix, obs=groups)

    def ours():
        found = rw.screen(truth, matrix)
        return found.auc, found.p_value, found.low, found.high, found.q_value

    def theirs():
        return asymptotic_wilcoxon(annotated, is_log1p=True, group_keys="group", n_threads=2)

    theirs()
    (seconds, (auc, p_value, *_)), (peer_seconds, table) = warm(ours), best(theirs)
    sizes = np.bincount(truth)
    for label in [1] if len(sizes) == 2 else range(len(sizes)):
        own = table.loc[str(label)].loc[annotated.var_names]
        at = ... if len(sizes) == 2 else label
        wins = own["statistic"].to_numpy() / (sizes[label] * (len(truth) - sizes[label]))
        np.testing.assert_allclose(auc[at], wins, rtol=0, atol=1e-12)
        np.testing.assert_allclose(p_value[at], own["p_value"], rtol=1e-8)
    return Row(work, seconds, "illico, two threads", peer_seconds, target, "ours with intervals")


def command_row(truth, matrix):
    with tempfile.TemporaryDirectory() as folder:
        table, report = Path(folder, "genes.csv"), Path(folder, "genes.json")
        names = ",".join(["ill", *(f"G{place}" for place in range(matrix.shape[1]))])
        formats = ["%d"] + ["%.4f"] * matrix.shape[1]
        np.savetxt(table, np.c_[truth, matrix], formats, ",", header=names, comments="")
        options = "--truth", "ill", "--score", "G*", "-o", str(report)
        ours = cold("-m", "rocwise", "analyze", str(table), *options)
        found = json.loads(report.read_bytes())["screen"]["auc"]
    expected = [roc_auc_score(truth, column) for column in matrix.round(4).T[::500]]
    np.testing.assert_allclose(found[::500], expected, rtol=0, atol=1e-12)
    theirs = cold("-c", "import sklearn.metrics")
    return Row(
        "Cold command, 200 × 20,000 CSV to JSON", ours, "import sklearn.metrics", theirs, 0.5
    )


def rows(quick):
    yield race("Every column of 200 × 20,000", *genes(), 5)
    truth, matrix = cells()
    work = "Sparse 100,000 × 2,000, 8% filled, 10 classes"
    yield race(f"{work}, CSR", truth, matrix, 3)
    if not quick:
        yield race(f"{work}, CSC", truth, matrix.tocsc(), 3)
    yield command_row(*genes())
