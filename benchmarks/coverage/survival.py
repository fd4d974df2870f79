"""Curves for censored outcomes. True values come from a large cohort with every event seen."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score, roc_curve

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects, width
from rocwise.inference.intervals import critical

HORIZON = 1.0
THRESHOLDS = np.array([0.2, 0.3, 0.4, 0.5, 0.6])
RATES = ("sensitivity", "specificity", "ppv")
LARGE = 500_000
# What multiplies the log hazard of censoring, from the first score on its normal scale.
SHAPES = {
    "linear": lambda x: x,
    "step": lambda x: np.sign(x - 0.3),
    "U": lambda x: abs(x) - 0.8,
    "raw": lambda x: np.minimum(np.exp(0.6 * x), 4) - 1.2,
}


@dataclass(frozen=True)
class Cohort:
    """The log hazard rises by ``effect`` per SD of a hidden risk, which two scores measure."""

    name: str
    n: int
    effect: float = 1.0
    hazard: float = 0.5  # of the event, at the mean risk
    censoring: float = 0.5  # its hazard
    dependence: float = 0.0  # of its log hazard on the first score
    shape: str = "linear"
    uniform: bool = False  # censoring times are uniform, so their hazards are not proportional
    competing: float = 0.0  # the hazard of another event, which rises a little with the risk
    controls: str = "all"
    marker: str = "risk"
    tied: bool = False
    weighted: bool = False
    clusters: int = 0
    judged: bool = True
    kind: str = "ordinary"

    def follow(self, rng, hidden):
        """Give when the event and the competing one happen, when follow-up ends, and the scores."""
        n = len(hidden)
        onset = rng.exponential(np.exp(-self.effect * hidden) / self.hazard)
        rival = np.full(n, np.inf)
        if self.competing:
            rival = rng.exponential(np.exp(-0.3 * hidden) / self.competing)
        measured = hidden + 0.4 * rng.standard_normal((2, n))
        if self.marker == "rating":
            measured = measured.round().clip(-2, 2)
        if self.marker == "zeros":
            measured = np.maximum(measured, 0) - 0.5
        if self.marker == "mixed":  # in a fifth of the subjects the scores miss the risk
            measured -= (hidden - rng.standard_normal(n)) * (rng.random(n) < 0.2)
        end = rng.uniform(0, 2, n) if self.uniform else rng.exponential(size=n)
        end /= self.censoring * np.exp(self.dependence * SHAPES[self.shape](measured[0]))
        scores = expit(measured - 0.3)
        if self.marker == "skewed":
            scores = np.minimum(0.25 * np.exp(measured), 0.99)
        if self.tied:
            return *np.ceil(np.array([onset, rival, end]) * 12) / 12, scores.round(1)
        return onset, rival, end, scores

    def draw(self, rng):
        hidden, design = rng.standard_normal(self.n), {}
        if self.clusters:
            cluster = rng.integers(self.clusters, size=self.n)
            hidden = 0.5**0.5 * (hidden + rng.standard_normal(self.clusters)[cluster])
            design = {"cluster": cluster}
        if self.weighted:  # only a third of those at low risk are enrolled
            hidden = hidden[(hidden > 0) | (rng.random(self.n) < 1 / 3)]
            design = {"weight": np.where(hidden > 0, 1.0, 3.0)}
        onset, rival, end, scores = self.follow(rng, hidden)
        time = np.min([onset, rival, end], axis=0)
        event = np.select([onset == time, rival == time], [1, 2])
        if (event == 2).any():
            design |= {"competing": 2, "controls": self.controls}
        return Study(self, time, event, scores, design)


@dataclass
class Study:
    cohort: Cohort
    time: np.ndarray
    event: np.ndarray
    scores: np.ndarray
    design: dict

    def curve(self, score, **options):
        return rw.time_roc(self.time, self.event, score, at=HORIZON, **self.design, **options)

    @cached_property
    def first(self):
        return self.curve(self.scores[0])

    @cached_property
    def standard(self):
        return self.curve(self.scores[0], censoring="kaplan-meier")

    @cached_property
    def second(self):
        return self.curve(self.scores[1])


@cache
def true(cohort):
    rng = np.random.default_rng(0)
    onset, rival, end, (score, _) = cohort.follow(rng, rng.standard_normal(LARGE))
    case, treated = onset <= np.minimum(rival, HORIZON), score >= THRESHOLDS[:, None]
    control = ~case if cohort.controls == "all" else np.minimum(onset, rival) > HORIZON
    ranked = case | control
    # Each subject is paired with the next.
    time = np.min([onset, rival, end], axis=0)
    is_event, outlasts = onset == time, (rival == time) & (cohort.controls == "all")
    later = np.roll(np.where(outlasts, np.inf, time), 1)
    comparable = is_event & ((time < later) | ((time == later) & ~np.roll(is_event, 1)))
    fpr, sensitivity, _ = roc_curve(case[ranked], score[ranked])
    return {
        "youden": np.max(sensitivity - fpr),
        "auc": roc_auc_score(case[ranked], score[ranked]),
        "concordance": np.mean(np.sign(score - np.roll(score, 1))[comparable] + 1) / 2,
        "sensitivity": treated[:, case].mean(axis=1),
        "specificity": 1 - treated[:, control].mean(axis=1),
        "ppv": (treated & case).sum(axis=1) / (treated & ranked).sum(axis=1),
        "benefit": (treated & case).mean(1) - (treated & ~case).mean(1) / (1 / THRESHOLDS - 1),
        "brier": np.mean((case - score) ** 2),
        "ratio": case.mean() / score.mean(),
    }


def rates(study):
    cutoffs = [study.first.cutoff(threshold=t) for t in THRESHOLDS[::2].tolist()]
    return np.mean(
        [
            covers(getattr(cutoff, name), value)
            for name in RATES
            for cutoff, value in zip(cutoffs, true(study.cohort)[name][::2], strict=True)
        ]
    )


def benefit(study):
    found, value = study.first.net_benefit(THRESHOLDS), true(study.cohort)["benefit"]
    # It is withheld at a threshold if follow-up of those treated ends before the horizon.
    given = ~np.isnan(found.value)
    return np.mean(((found.low <= value) & (value <= found.high))[given]) if given.any() else None


def both_widths(mean_width):
    return lambda study: (mean_width(study.first), mean_width(study.standard))


def rate_width(curve):
    cutoffs = [curve.cutoff(threshold=t) for t in THRESHOLDS[::2].tolist()]
    return np.mean([width(getattr(cutoff, name)) for cutoff in cutoffs for name in RATES])


def benefit_width(curve):
    found = curve.net_benefit(THRESHOLDS)
    return np.mean(found.high - found.low)


INDEPENDENT = (
    Cohort("200", 200),
    Cohort("200, AUC 0.9", 200, effect=2.2),
    Cohort("heavy censoring", 400, censoring=1.5),
    Cohort("ties", 200, tied=True),
    Cohort("weights", 400, weighted=True),
    Cohort("clusters", 300, clusters=75),
    Cohort("skewed", 150, effect=3.0, marker="skewed"),
    Cohort("ratings", 200, marker="rating"),
    Cohort("competing", 300, competing=0.5),
    Cohort("event-free", 300, competing=0.5, controls="event-free"),
    Cohort("60", 60, judged=False),
)
HARD = (
    Cohort("zeros", 200, effect=1.5, marker="zeros"),
    Cohort("mixed", 200, effect=2.2, marker="mixed"),
    Cohort("few events", 150, effect=3.5, hazard=0.02, marker="skewed"),
    Cohort("12 clusters", 240, clusters=12),
    Cohort("20 clusters", 300, effect=2.2, clusters=20),
    Cohort("high leave", 300, dependence=1.0),
    Cohort("low leave", 300, dependence=-1.0),
    Cohort("moderate", 300, dependence=-0.5),
    Cohort("slight, 1,500", 1500, dependence=-0.25),
    Cohort("strong, 1,000", 1000, censoring=0.7, dependence=1.0),
)
# These played no part in designing the censoring model or the rule that chooses it.
HELD_OUT = (
    Cohort("step", 500, dependence=0.7, shape="step"),
    Cohort("U shape", 500, dependence=1.0, shape="U"),
    Cohort("skewed, leave", 400, dependence=0.7, shape="raw", marker="skewed"),
    Cohort("ratings, leave", 400, dependence=-0.7, marker="rating"),
    Cohort("uniform", 400, censoring=0.6, dependence=-0.4, uniform=True),
    Cohort("competing, leave", 500, dependence=-0.7, competing=0.5),
    Cohort("ties, clusters, leave", 400, dependence=-0.6, tied=True, clusters=80),
    Cohort("16 clusters, zeros", 320, effect=1.5, marker="zeros", clusters=16),
    Cohort("few events, leave", 300, effect=2.5, hazard=0.025, dependence=-0.5),
)
COHORTS = (
    *INDEPENDENT,
    *(replace(cohort, kind="hard") for cohort in HARD),
    *(replace(cohort, kind="held-out") for cohort in HELD_OUT),
)


def method(name, estimate, key):
    def trial(study):
        found = estimate(study.first)
        return None if withheld(found) else covers(found, true(study.cohort)[key])

    def widths(study):
        standard = estimate(study.standard).se or np.nan
        return width(estimate(study.first)), 2 * critical(0.95) * standard

    return Method(name, trial, False, COHORTS, widths, "Kaplan-Meier, Wald")


def withheld(estimate):
    return any(caution.code == "few-errors" for caution in estimate.cautions)


def youden(study):
    return covers(study.first.cutoff().youden, true(study.cohort)["youden"])


METHODS = [
    method("Time-dependent AUC", lambda curve: curve.auc(), "auc"),
    method("Harrell's C", lambda curve: curve.concordance(), "concordance"),
    method("Brier score", lambda curve: curve.calibration().brier, "brier"),
    method("Observed / expected", lambda curve: curve.calibration().observed_expected, "ratio"),
    Method("Rates at a threshold", rates, False, COHORTS, both_widths(rate_width), "Kaplan-Meier"),
    Method("Best Youden index", youden, scenarios=COHORTS[:1]),
    Method("Net benefit", benefit, False, COHORTS, both_widths(benefit_width), "Kaplan-Meier"),
    Method(
        "Paired AUCs", lambda s: rejects(rw.compare(s.first, s.second, paired=True)), True, COHORTS
    ),
]
