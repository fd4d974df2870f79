"""Every public function that takes rows, from 10² to 10⁷ of them."""

import re
import subprocess
import sys
import tempfile
import tracemalloc
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import polars as pl
import scors
from sklearn import metrics as sk

import rocwise as rw
from benchmarks.table import duration, line
from benchmarks.timing import best
from rocwise import metrics

SIZES = tuple(10**power for power in range(2, 8))
PATIENCE = 0.4  # seconds; a call to which its rows add more is not tried on ten times as many
METHOD = f"""\
The scores are probabilities piled up near 0 and 1, a shape that nothing was tuned to. Unless a
row asks only for a value, it prints its result, which computes the intervals. Times are by the
clock, and a row stops at the first size that takes twice as long as 10², and {PATIENCE} s more.
The last three columns are for 10⁶ rows, or the largest size below: NumPy's peak memory, the
time over that for a tenth of the rows, and the ratio to scors for "AUC" and `pr_auc`, or else
to scikit-learn. Neither peer gives an interval."""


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

    def model(self, **options):
        return rw.combine(self.y, {"a": self.p, "b": self.time}, **options)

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
    "kaplan_meier": lambda d: repr(rw.kaplan_meier(d.time, ~d.y, by=d.classes)),
    "cox": lambda d: repr(rw.cox(d.time, ~d.y, {"a": d.p, "b": d.weight})),
    "combine": lambda d: repr(d.model()),
    "combine, LASSO": lambda d: repr(d.model(select="lasso")),
    "combine, imputed": lambda d: repr(
        rw.combine(d.y, {"a": d.p, "b": np.where(d.fold, d.time, np.nan)}, impute=5)
    ),
    "combine, optimism": lambda d: repr(d.model().optimism()),
    "hosmer_lemeshow": lambda d: repr(rw.hosmer_lemeshow(d.roc())),
    "adjusted_roc": lambda d: repr(rw.adjusted_roc(d.y, d.p, {"age": d.weight})),
    "readers": lambda d: repr(rw.readers(d.y, {"A": d.p, "B": d.q, "C": d.p + d.q})),
    "agreement": lambda d: repr(rw.agreement(*labels(d))),
    "two_by_two": lambda d: repr(rw.two_by_two(d.y, d.p > 0.5)),
    "two_tests": lambda d: repr(rw.two_tests(d.y, d.p > 0.5, d.q > 0.5)),
    "grades": lambda d: repr(rw.grades(d.roc(), [0.1, 0.5, 0.9])),
    "table_one": lambda d: repr(rw.table_one({"y": d.y, "a": d.p, "b": d.classes}, by="y")),
    "screen, 4 columns": lambda d: repr(rw.screen(d.y, d.shares)),
    "multilabel": lambda d: repr(rw.multilabel(d.classes[:, None] == range(4), d.shares).auc()),
    "slices": lambda d: repr(rw.slices(d.y, d.p, {"fold": d.fold, "class": d.classes})),
    "drift": lambda d: repr(rw.drift(d.y, d.p, d.fold, until=1)),
    "fairness": lambda d: repr(rw.fairness(d.y, d.p, d.classes, threshold=0.5)),
    "flat_metrics": lambda d: rw.flat_metrics(d.roc()),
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


def measure(name, tables):
    ours, peer = CASES[name] if isinstance(CASES[name], tuple) else (CASES[name], None)
    times, refused = {}, None
    for d in tables:
        # A first call may compile kernels or fill in the table. Only a long one is not repeated.
        least = 1 if d.n >= 10**6 and times[d.n // 10] > PATIENCE / 4 else 2
        try:
            times[d.n] = best(partial(ours, d), repeats=2, budget=PATIENCE, least=least)[0]
        except rw.UnsupportedError:
            refused = d.n
            break
        if times[d.n] - times[SIZES[0]] > max(PATIENCE, times[SIZES[0]]):
            break
    d = [d for d in tables if d.n in times and d.n <= 10**6][-1]
    tracemalloc.start()
    ours(d)
    peak = tracemalloc.get_traced_memory()[1] / d.n
    tracemalloc.stop()
    ratio = "" if peer is None else f"{best(partial(peer, d), 1, PATIENCE)[0] / times[d.n]:.1f}x"
    growth = f"{times[d.n] / times[d.n // 10]:.0f}x" if d.n // 10 in times else ""
    shown = [duration(times[n]) if n in times else "refused" * (n == refused) for n in SIZES]
    return name, *shown, f"{peak:,.0f}", growth, ratio


def lines(pattern, most):
    yield "| Work | 10² | 10³ | 10⁴ | 10⁵ | 10⁶ | 10⁷ | Bytes a row | Growth | Against the peer |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
    with tempfile.TemporaryDirectory() as folder:
        tables = [Data(n, tempfile.mkdtemp(dir=folder)) for n in SIZES if n <= most]
        for name in CASES:
            if re.search(pattern, name):
                yield line(*measure(name, tables))
