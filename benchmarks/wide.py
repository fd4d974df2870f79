"""Every function and every study: ``python -m benchmarks.wide [--table T] [PATTERN]``.

The tables of studies and of growth are described in ``studies.py``. That of functions
gives the warm time at each size, the peak of NumPy's memory at 10^6 as bytes per
row, the growth in time from 10^5 to 10^6 rows, and the ratio to a peer at 10^6.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import tracemalloc
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import scors
from sklearn import metrics as sk

import rocwise as rw
from benchmarks import studies
from benchmarks.__main__ import duration
from benchmarks.timing import best
from rocwise import metrics
from rocwise.ranking import jit_policy as effort

SIZES = (10**2, 10**4, 10**5, 10**6, 10**7)


class Data:
    """Probabilities piled up at both ends, as a confident model gives them, and their company."""

    def __init__(self, n, folder):
        rng = np.random.default_rng(n)
        self.n, self.folder, self.y = n, Path(folder), rng.random(n) < 0.2
        logit = 3 * rng.normal(size=n) + 4 * self.y - 3
        self.p, self.q = (1 / (1 + np.exp(-z)) for z in (logit, logit + rng.normal(size=n)))
        self.weight, self.cluster = rng.exponential(size=n), rng.integers(0, n // 5, n)
        self.fold, self.time = rng.integers(0, 5, n), rng.exponential(1 / (0.1 + self.p))
        self.stamps = 1_700_000_000_000_000_000 + (logit * 1e12).astype(np.int64)
        self.classes = rng.integers(0, 4, n)

    @cached_property
    def shares(self):
        raw = np.random.default_rng(0).exponential(size=(self.n, 4)) + np.eye(4)[self.classes]
        return raw / raw.sum(axis=1, keepdims=True)

    @cached_property
    def called(self):
        return self.shares.argmax(axis=1)

    @cached_property
    def polars(self):
        words = pl.Series(["control", "case"]).gather(self.y.astype(int))
        return pl.DataFrame({"y": words, "a": self.p, "b": self.q})

    @cached_property
    def pandas(self):
        return self.polars.to_pandas()

    @cached_property
    def words(self):
        return np.where(self.y, "yes", "no")

    @cached_property
    def file(self):
        self.polars.write_parquet(path := self.folder / "rows.parquet")
        return path

    def roc(self, **options):
        return rw.roc(self.y, self.p, **options)

    def pair(self, **options):
        return self.roc(**options), rw.roc(self.y, self.q, **options)

    def analysis(self):
        return rw.analyze(self.file, truth="y", scores=["a", "b"])

    def command(self):
        flags = ["analyze", self.file, "--truth", "y", "--score", "a", "--score", "b"]
        subprocess.run([sys.executable, "-m", "rocwise", *flags], check=True, capture_output=True)


def accumulate(d):
    total = rw.Accumulator()
    for rows in np.array_split(np.arange(d.n), 20):
        total.update(d.y[rows], d.p[rows])
    return total.curve().auc().value


def like_theirs(name, arguments, **options):
    """Give a function of rocwise.metrics, and scikit-learn's as its peer."""
    return tuple(lambda d, m=m: getattr(m, name)(*arguments(d), **options) for m in (metrics, sk))


def binary(d):
    return d.y, d.p


def labels(d):
    return d.classes, d.called


def sk_auc(d, truth):
    return sk.roc_auc_score(truth, d.p)


# Each is our call, or ours and a peer's. Printing a result computes its intervals.
CASES = {
    "AUC": (lambda d: d.roc().auc().value, lambda d: scors.roc_auc(d.y, d.p)),
    "AUC, int64 times": (
        lambda d: rw.roc(d.y, d.stamps).auc().value,
        lambda d: sk.roc_auc_score(d.y, d.stamps),
    ),
    "AUC, NumPy text": (lambda d: rw.roc(d.words, d.p).auc().value, lambda d: sk_auc(d, d.words)),
    "AUC, pandas text": (
        lambda d: rw.roc("y", "a", data=d.pandas).auc().value,
        lambda d: sk_auc(d, d.pandas["y"]),
    ),
    "AUC, polars text": (
        lambda d: rw.roc("y", "a", data=d.polars).auc().value,
        lambda d: sk_auc(d, d.polars["y"]),
    ),
    "AUC with interval": lambda d: repr(d.roc().auc()),
    "The same, weights": lambda d: repr(d.roc(weight=d.weight).auc()),
    "The same, clusters": lambda d: repr(d.roc(cluster=d.cluster).auc()),
    "The same, soft labels": lambda d: repr(rw.roc(d.q, d.p, soft=True).auc()),
    "roc_from_counts": lambda d: rw.roc_from_counts(d.p, d.fold, d.classes).auc().value,
    "Accumulator, 20 batches": (accumulate, lambda d: sk_auc(d, d.y)),
    "auc_test": lambda d: repr(d.roc().auc_test()),
    "partial_auc": (
        lambda d: repr(d.roc().partial_auc(fpr=(0, 0.1))),
        lambda d: sk.roc_auc_score(d.y, d.p, max_fpr=0.1),
    ),
    "pr_auc": (lambda d: repr(d.roc().pr_auc()), lambda d: scors.average_precision(d.y, d.p)),
    "pr_auc, integral": lambda d: repr(d.roc().pr_auc("integral")),
    "gini, ks, equal_error_rate": lambda d: repr(
        [(c := d.roc()).gini(), c.ks(), c.equal_error_rate()]
    ),
    "points": (lambda d: d.roc().points(), lambda d: sk.roc_curve(d.y, d.p)),
    "cutoff": lambda d: repr(d.roc().cutoff()),
    "cutoff, weights": lambda d: repr(d.roc(weight=d.weight).cutoff()),
    "cutoff, clusters": lambda d: repr(d.roc(cluster=d.cluster).cutoff()),
    "grey_zone": lambda d: repr(d.roc().grey_zone()),
    "interpolate": lambda d: repr(d.roc().interpolate(specificity=0.9)),
    "band": lambda d: d.roc().band().points(),
    "hull": lambda d: repr(d.roc().hull()),
    "smooth": lambda d: repr([d.roc().smooth(method) for method in ("binormal", "kernel")]),
    "calibration": lambda d: repr(d.roc().calibration()),
    "net_benefit": lambda d: d.roc().net_benefit().points(),
    "compare": lambda d: repr(rw.compare(*d.pair(), paired=True)),
    "compare, clusters": lambda d: repr(rw.compare(*d.pair(cluster=d.cluster), paired=True)),
    "compare, sensitivity": lambda d: repr(
        rw.compare(*d.pair(), paired=True, metric="sensitivity", specificity=0.9)
    ),
    "compare_all": lambda d: repr(rw.compare_all([*d.pair(), rw.roc(d.y, d.time)], paired=True)),
    "dominance": lambda d: repr(rw.dominance(*d.pair())),
    "reclassification": lambda d: repr(rw.reclassification(*d.pair())),
    "multiclass": (
        lambda d: repr(rw.multiclass(d.classes, d.shares).auc()),
        lambda d: sk.roc_auc_score(d.classes, d.shares, multi_class="ovr"),
    ),
    "confusion": (
        lambda d: repr(rw.confusion(*labels(d))),
        lambda d: sk.classification_report(*labels(d)),
    ),
    "classifiers": lambda d: repr(rw.classifiers(d.y, {"a": d.p > 0.5, "b": d.q > 0.5})),
    "groups": lambda d: repr(rw.groups(d.y, d.p, d.cluster)),
    "folds": lambda d: repr(rw.folds(d.y, d.p, d.fold)),
    "detections": lambda d: repr(rw.detections(d.y, d.p, total_positives=d.n)),
    "time_roc": lambda d: repr(rw.time_roc(d.time, ~d.y, d.q, at=2).auc()),
    "combine": lambda d: repr(rw.combine(d.y, {"a": d.p, "b": d.time})),
    "metrics.roc_curve": like_theirs("roc_curve", binary),
    "metrics.det_curve": like_theirs("det_curve", binary),
    "metrics.precision_recall_curve": like_theirs("precision_recall_curve", binary),
    "metrics.average_precision_score": like_theirs("average_precision_score", binary),
    "metrics.roc_auc_score, ovr": like_theirs(
        "roc_auc_score", lambda d: (d.classes, d.shares), multi_class="ovr"
    ),
    "metrics.f1_score": like_theirs("f1_score", labels, average="macro"),
    "metrics.accuracy_score": like_theirs("accuracy_score", labels),
    "metrics.matthews_corrcoef, text": like_theirs(
        "matthews_corrcoef", lambda d: (d.words, d.words[::-1])
    ),
    "save_figure": lambda d: rw.save_figure(d.roc(), d.folder / "roc.png"),
    "analyze, two scores": lambda d: str(d.analysis()),
    "The same, to HTML": lambda d: d.analysis().save(d.folder / "report.html"),
    "The same, to Word": lambda d: d.analysis().save(d.folder / "report.docx"),
    "The same, as a cold command": Data.command,
}
LARGEST = {"combine": 10**6}


def measure(name, tables):
    ours, peer = CASES[name] if isinstance(CASES[name], tuple) else (CASES[name], None)
    tables = [d for d in tables if d.n <= LARGEST.get(name, d.n)]
    ours(tables[2])  # compiles what the larger sizes need
    times = {d.n: best(lambda d=d: ours(d), repeats=2, budget=1, least=2)[0] for d in tables}
    tracemalloc.start()
    ours(tables[3])
    peak = tracemalloc.get_traced_memory()[1] / tables[3].n
    tracemalloc.stop()
    ratio = "" if peer is None else f"{best(lambda: peer(tables[3]), 1, 1)[0] / times[10**6]:.1f}x"
    shown = [duration(times[n]) if n in times else "" for n in SIZES if n != 10**5]
    return name, *shown, f"{peak:.0f}", f"{times[10**6] / times[10**5]:.0f}x", ratio


def by_function(pattern, most):
    effort.WAIT = True
    effort.worth_compiling(effort.REPAID_AFTER)
    yield "| Work | 10² | 10⁴ | 10⁶ | 10⁷ | Bytes a row | Growth | Against the peer |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|"
    with tempfile.TemporaryDirectory() as folder:
        tables = [Data(n, tempfile.mkdtemp(dir=folder)) for n in SIZES if n <= most]
        for name in CASES:
            if re.search(pattern, name):
                yield f"| {' | '.join(measure(name, tables))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--most", type=float, default=1e7, help="1e6 or 1e7 rows")
    parser.add_argument("--table", choices=["studies", "growth", "functions"], help="only this one")
    options = parser.parse_args()
    tables = {
        "studies": studies.by_analysis(options.pattern),
        "growth": studies.by_axis(options.pattern),
        "functions": by_function(options.pattern, options.most),
    }
    for name in [options.table] if options.table else tables:
        for line in tables[name]:
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
