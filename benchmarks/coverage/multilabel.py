"""Averages over labels that share their subjects, when many labels are missing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects


@dataclass(frozen=True)
class Labelled:
    """Labels with prevalences from ``rarest`` to 40%, and two equally good models.

    A subject's labels are correlated, and so is the noise of its scores, by ``correlation``. A
    positive's score is raised for a share ``seen`` of the positives, by what gives ``auc`` on
    average if that is all of them. Each label is missing at random in a share ``missing`` of rows.
    """

    name: str
    subjects: int
    labels: int
    auc: float
    missing: float
    rarest: float = 0.1
    correlation: float = 0.5
    seen: float = 1.0
    clusters: int = 0
    judged: bool = True
    kind: str = "ordinary"

    @cached_property
    def prevalences(self):
        return np.geomspace(self.rarest, 0.4, self.labels)

    @cached_property
    def shifts(self):
        return 2**0.5 * ndtri(self.auc) * np.resize([0.8, 1.2], self.labels)

    @cached_property
    def true(self):
        """The macro AUC and macro average precision, by integration over the threshold."""
        threshold = np.linspace(12, -8, 20_001)[:, None]
        fpr = ndtr(-threshold)
        tpr = self.seen * ndtr(self.shifts - threshold) + (1 - self.seen) * fpr
        precision = 1 / (1 + fpr / tpr * (1 - self.prevalences) / self.prevalences)
        areas = np.trapezoid(tpr, fpr, axis=0), np.trapezoid(precision, tpr, axis=0)
        return {"auc": areas[0].mean(), "pr_auc": areas[1].mean()}

    def draw(self, rng):
        """Draw a sample in which every label has at least two positives."""
        shape, cluster = (self.subjects, self.labels), None
        own, shared = rng.standard_normal((4, *shape)), rng.standard_normal((4, shape[0], 1))
        if self.clusters:
            cluster = rng.integers(self.clusters, size=self.subjects)
            shared = rng.standard_normal((4, self.clusters, 1))[:, cluster]
        normal = self.correlation**0.5 * shared + (1 - self.correlation) ** 0.5 * own
        truth = normal[0] < ndtri(self.prevalences)
        signal = self.shifts * truth * (rng.random((shape[0], 1)) < self.seen)
        truth = np.where(rng.random(shape) < self.missing, -1, truth)
        if (truth == 1).sum(axis=0).min() < 2:
            return self.draw(rng)
        scores = signal + (normal[1] + normal[2:]) * 0.5**0.5
        return self, [rw.multilabel(truth, s, ignore_index=-1, cluster=cluster) for s in scores]


SCENARIOS = (
    Labelled("complete", 300, 6, 0.8, 0),
    Labelled("20% missing", 1000, 14, 0.85, 0.2, rarest=0.03),
    Labelled("60% missing", 600, 6, 0.75, 0.6),
    Labelled("0.95", 400, 6, 0.95, 0.3),
    Labelled("clusters", 600, 6, 0.8, 0.3, clusters=60),
    Labelled("alike", 300, 6, 0.9, 0.2, correlation=0.9, kind="hard"),
    Labelled("unseen", 400, 6, 0.95, 0.3, seen=0.8, kind="hard"),
    Labelled("rare", 500, 6, 0.9, 0.4, rarest=0.02, kind="hard"),
)


def interval(name, metric):
    return Method(
        name,
        lambda sample: covers(getattr(sample[1][0], metric)(), sample[0].true[metric]),
        scenarios=SCENARIOS,
    )


METHODS = [
    interval("Macro AUC", "auc"),
    interval("Macro average precision", "pr_auc"),
    Method(
        "Macro AUC",
        lambda sample: rejects(rw.compare(*sample[1], paired=True)),
        test=True,
        scenarios=SCENARIOS,
    ),
]
