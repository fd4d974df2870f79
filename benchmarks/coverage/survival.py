"""Curves for censored outcomes. True values come from a large cohort with every event seen."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score, roc_curve

import rocwise as rw
from benchmarks.coverage.clinical import share_inside
from benchmarks.coverage.study import Method, covers, rejects

HORIZON = 1.0
THRESHOLDS = np.array([0.2, 0.3, 0.4, 0.5, 0.6])
LARGE = 500_000


@dataclass(frozen=True)
class Cohort:
    """The log hazard rises by ``effect`` per SD of a hidden risk, which two scores measure."""

    name: str
    n: int
    effect: float = 1.0
    censoring: float = 0.5  # its hazard
    tied: bool = False
    weighted: bool = False
    clusters: int = 0
    judged: bool = True

    def follow(self, rng, hidden):
        """Give when the event happens, when follow-up ends, and both scores."""
        onset = rng.exponential(np.exp(-self.effect * hidden) / 0.5)
        end = rng.exponential(1 / self.censoring, len(hidden))
        scores = expit(hidden + 0.4 * rng.standard_normal((2, len(hidden))) - 0.3)
        if self.tied:
            return np.ceil(onset * 12) / 12, np.ceil(end * 12) / 12, scores.round(1)
        return onset, end, scores

    def draw(self, rng):
        hidden, design = rng.standard_normal(self.n), {}
        if self.clusters:
            cluster = rng.integers(self.clusters, size=self.n)
            hidden = 0.5**0.5 * (hidden + rng.standard_normal(self.clusters)[cluster])
            design = {"cluster": cluster}
        if self.weighted:  # only a third of those at low risk are enrolled
            hidden = hidden[(hidden > 0) | (rng.random(self.n) < 1 / 3)]
            design = {"weight": np.where(hidden > 0, 1.0, 3.0)}
        return Study(self, *self.follow(rng, hidden), design)


@dataclass
class Study:
    cohort: Cohort
    onset: np.ndarray
    end: np.ndarray
    scores: np.ndarray
    design: dict

    @cached_property
    def curves(self):
        time, event = np.minimum(self.onset, self.end), self.onset <= self.end
        return [rw.time_roc(time, event, s, at=HORIZON, **self.design) for s in self.scores]


@cache
def true(cohort):
    rng = np.random.default_rng(0)
    onset, end, (score, _) = cohort.follow(rng, rng.standard_normal(LARGE))
    case, treated = onset <= HORIZON, score >= THRESHOLDS[:, None]
    # Each subject is paired with the next.
    later_onset, later_end, other = (np.roll(column, 1) for column in (onset, end, score))
    comparable = (onset <= end) & (onset < later_onset) & (onset <= later_end)
    fpr, sensitivity, _ = roc_curve(case, score)
    return {
        "youden": np.max(sensitivity - fpr),
        "auc": roc_auc_score(case, score),
        "concordance": np.mean(np.sign(score - other)[comparable] + 1) / 2,
        "sensitivity": treated[:, case].mean(axis=1),
        "specificity": 1 - treated[:, ~case].mean(axis=1),
        "ppv": (treated & case).sum(axis=1) / treated.sum(axis=1),
        "benefit": (treated & case).mean(1) - (treated & ~case).mean(1) / (1 / THRESHOLDS - 1),
        "brier": np.mean((case - score) ** 2),
    }


def rates(study):
    cutoffs = [study.curves[0].cutoff(threshold=t) for t in THRESHOLDS[::2].tolist()]
    return np.mean(
        [
            covers(getattr(cutoff, name), value)
            for name in ("sensitivity", "specificity", "ppv")
            for cutoff, value in zip(cutoffs, true(study.cohort)[name][::2], strict=True)
        ]
    )


def benefit(study):
    return share_inside(study.curves[0].net_benefit(THRESHOLDS), true(study.cohort)["benefit"])


COHORTS = (
    Cohort("200", 200),
    Cohort("200, AUC 0.9", 200, effect=2.2),
    Cohort("heavy censoring", 400, censoring=1.5),
    Cohort("ties", 200, tied=True),
    Cohort("weights", 400, weighted=True),
    Cohort("clusters", 300, clusters=75),
    Cohort("60", 60, judged=False),
)


def method(name, estimate, key, cohorts=COHORTS):
    return Method(
        name, lambda s: covers(estimate(s.curves[0]), true(s.cohort)[key]), False, cohorts
    )


METHODS = [
    method("Time-dependent AUC", lambda curve: curve.auc(), "auc"),
    method("Harrell's C", lambda curve: curve.concordance(), "concordance"),
    method("Brier score", lambda curve: curve.calibration().brier, "brier"),
    Method("Rates at a threshold", rates, scenarios=COHORTS),
    method("Best Youden index", lambda curve: curve.cutoff().youden, "youden", COHORTS[:1]),
    Method("Net benefit", benefit, scenarios=COHORTS),
    Method("Paired AUCs", lambda s: rejects(rw.compare(*s.curves, paired=True)), True, COHORTS),
]
