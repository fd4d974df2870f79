"""Guaranteed thresholds, tests over groups, and false alarms of slices and drift."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import stats

import rocwise as rw
from benchmarks.coverage.study import Method, rejects


@dataclass(frozen=True)
class Scores:
    """Negatives from a known distribution, and positives from the same one shifted."""

    name: str
    negatives: int
    positives: int
    fpr: float
    sensitivity: float
    distribution: object = stats.norm
    rounded: bool = False
    judged: bool = True
    kind: str = "ordinary"

    def draw(self, rng):
        truth = np.arange(self.negatives + self.positives) < self.positives
        score = self.distribution.rvs(size=len(truth), random_state=rng) + 2 * truth
        return self, rw.roc(truth, score.round(1) if self.rounded else score)

    def called(self, cutoff, positive):
        """Give the true share of a class that a cut-off calls positive."""
        edge = np.ceil(cutoff.boundary * 10 - 1e-9) / 10 - 0.05 if self.rounded else cutoff.boundary
        return self.distribution.sf(edge - 2 * positive)


THRESHOLDS = (
    Scores("100 + 100", 100, 100, 0.05, 0.9),
    Scores("5,000 + 300", 5000, 300, 0.001, 0.95),
    Scores("2,000 + 2,000", 2000, 2000, 0.1, 0.8),
    Scores("heavy tails", 1000, 200, 0.01, 0.9, stats.cauchy),
    Scores("ties", 1000, 200, 0.02, 0.9, rounded=True),
)


def misses(rate, confidence):
    def trial(sample):
        scenario, curve = sample
        target = getattr(scenario, rate)
        cutoff = curve.cutoff(**{rate: target}, confidence=confidence, ci=None)
        true = scenario.called(cutoff, rate == "sensitivity")
        return true > target if rate == "fpr" else true < target

    return trial


@dataclass(frozen=True)
class Stream:
    """Rows whose week, region, channel and age have nothing to do with the scores."""

    name: str
    rows: int
    prevalence: float
    distance: float
    unseen: float = 0.0  # the share of positives that score as negatives do
    cluster_size: int = 1
    weighted: bool = False
    likeness: float = 0.6  # the SD of what the rows of one class in a cluster share
    judged: bool = True
    kind: str = "ordinary"

    def draw(self, rng):
        return Drawn(self, rng)


class Drawn:
    def __init__(self, scenario, rng):
        n, size = scenario.rows, scenario.cluster_size
        unit = np.arange(n) // size
        self.truth = rng.random(n) < scenario.prevalence
        signal = scenario.distance * self.truth * (rng.random(n) >= scenario.unseen)
        shared = rng.standard_normal((2, n))[self.truth.astype(int), unit] if size > 1 else 0
        shared = shared * scenario.likeness
        self.score, self.other = signal + shared + rng.standard_normal((2, n))
        self.week = rng.integers(12, size=n)[unit]
        self.region = rng.choice(5, n, p=[0.4, 0.3, 0.15, 0.1, 0.05])[unit]
        self.by = {"region": self.region, "channel": rng.integers(3, size=n), "age": rng.random(n)}
        self.user = np.arange(n) // 20
        self.sampling = {"cluster": unit} if size > 1 else {}
        self.sampling |= {"weight": rng.lognormal(0, 0.6, n)} if scenario.weighted else {}

    @cached_property
    def gaps(self):
        return rw.fairness(self.truth, self.score, self.region, threshold=1, **self.sampling).gaps

    def users_differ(self):
        scores = (self.score, self.other)
        both = (rw.groups(self.truth, s, self.user, **self.sampling) for s in scores)
        return rejects(rw.compare(*both, paired=True))


STREAMS = (
    Stream("2,000 rows", 2000, 0.3, 1.2),
    Stream("3% positive", 8000, 0.03, 2),
    Stream("AUC 0.98, some unseen", 3000, 0.3, 4, unseen=0.04),
    Stream("clusters of 10", 3000, 0.3, 1.5, cluster_size=10),
    Stream("weights", 3000, 0.3, 1.5, weighted=True),
)
# Slices by channel and age cut through clusters. The rule for that was set without these.
CLUSTERED = (
    Stream("clusters of 3", 2400, 0.4, 1, cluster_size=3, likeness=1.5, kind="held-out"),
    Stream("clusters of 40", 4000, 0.15, 2, cluster_size=40, likeness=1, kind="held-out"),
    Stream("clusters of 20, weights", 3000, 0.3, 1.5, 0, 20, True, 0.3, kind="held-out"),
)
METRICS = {
    "AUC": {},
    "average precision": {"metric": "pr_auc"},
    "sensitivity at FPR 0.1": {"metric": "sensitivity", "fpr": 0.1},
    "PPV at a threshold": {"metric": "ppv", "threshold": 1},
}


def slices_alarm(metric):
    return lambda d: not rw.slices(d.truth, d.score, d.by, **metric, **d.sampling).passed


def drift_alarm(metric, until):
    return lambda d: (
        not rw.drift(d.truth, d.score, d.week, until=until, **metric, **d.sampling).passed
    )


def any_gap(drawn):
    """Give the share of the three rates in which some group differs from the reference."""
    return np.mean([any(gap.significant for gap in gaps.values()) for gaps in drawn.gaps.values()])


METHODS = [
    Method("Threshold: guaranteed FPR missed", misses("fpr", 0.95), True, THRESHOLDS),
    Method(
        "Threshold: guaranteed sensitivity missed", misses("sensitivity", 0.95), True, THRESHOLDS
    ),
    Method("Groups: paired GAUC", Drawn.users_differ, True, STREAMS),
    *(
        Method(f"Slices: {k}", slices_alarm(m), True, STREAMS + CLUSTERED)
        for k, m in METRICS.items()
    ),
    *(Method(f"Drift: {k}", drift_alarm(m, 3), True, STREAMS) for k, m in METRICS.items()),
    Method("Drift: AUC, one week's reference", drift_alarm({}, 0), True, STREAMS),
    Method("Fairness: any gap in a rate", any_gap, True, STREAMS),
]
