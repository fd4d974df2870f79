"""Simulated studies whose true curves are known."""

from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import gammaincc, ndtr, ndtri

import rocwise as rw

SCORES = 3  # equally good scores on each subject
CORRELATION = 0.5  # of two scores within a class
WITHIN_CLUSTER = 0.3  # correlation of a score between subjects of one class and cluster
GRADES = np.array([-1.2, -0.4, 0.4, 1.2])  # limits of the tied grades, from the classes' middle
UNMARKED = 0.2  # in a mixture, the most positives that score as the negatives do
ZEROS = 0.6  # the share of negatives at zero, where a score is zero-inflated


@dataclass(frozen=True)
class Scenario:
    """Negatives score N(0, 1) and positives N(shift, sd^2). Class sizes vary around their means.

    Another ``shape`` is one of `SHAPES`, with the shift that gives it the same AUC.
    ``judged`` scenarios are held to the standard; the others show what small samples do.
    """

    name: str
    positives: int
    negatives: int
    auc: float  # before any grading
    sd: float = 1.0
    graded: bool = False
    weighted: bool = False
    clusters: int = 0
    judged: bool = True
    shape: str = "normal"

    @property
    def prevalence(self):
        return self.positives / (self.positives + self.negatives)

    @property
    def shift(self):
        return ndtri(self.auc) * np.hypot(1, self.sd)

    def population(self, auc=None):
        """Give the true curve, or that of a score with another ``auc``."""
        return _population(self if auc is None else replace(self, auc=auc))

    def draw(self, rng):
        """Draw a sample with at least two subjects of each class."""
        while True:
            sample = self._clustered(rng) if self.clusters else self._independent(rng)
            if 2 <= sample.truth.sum() <= len(sample.truth) - 2:
                return sample

    def _independent(self, rng):
        n = (self.positives + self.negatives) * 3 // (2 if self.weighted else 3)
        truth, noise = rng.random(n) < self.prevalence, _noise(rng, n)
        if not self.weighted:
            return Sample(self, rng, truth, noise)
        # Only a third of those who score low are followed up, so ignoring weights gives a bias.
        weight = np.where(noise[0] < 0, 3.0, 1.0)
        kept = rng.random(n) < 1 / weight
        return Sample(self, rng, truth[kept], noise[:, kept], {"weight": weight[kept]})

    def _clustered(self, rng):
        mean_size = (self.positives + self.negatives) / self.clusters
        cluster = np.arange(self.clusters).repeat(1 + rng.poisson(mean_size - 1, self.clusters))
        risk = rng.beta(5 * self.prevalence, 5 * (1 - self.prevalence), self.clusters)
        truth = rng.random(len(cluster)) < risk[cluster]
        shared = _noise(rng, 2 * self.clusters)[:, 2 * cluster + truth]
        noise = WITHIN_CLUSTER**0.5 * shared + (1 - WITHIN_CLUSTER) ** 0.5 * _noise(rng, len(truth))
        return Sample(self, rng, truth, noise, {"cluster": cluster})


def _noise(rng, n):
    normal = rng.standard_normal((SCORES + 1, n))
    return CORRELATION**0.5 * normal[0] + (1 - CORRELATION) ** 0.5 * normal[1:]


@dataclass
class Sample:
    """One simulated study. ``design`` holds its ``weight`` or ``cluster`` argument."""

    scenario: Scenario
    rng: np.random.Generator
    truth: np.ndarray
    noise: np.ndarray
    design: dict = field(default_factory=dict)
    _made: dict = field(default_factory=dict)

    def score(self, which=0, auc=None):
        """Give one of the scores, as good as the scenario says or with another ``auc``."""
        scenario = self.scenario if auc is None else replace(self.scenario, auc=auc)
        noise, shift = self.noise[which], scenario.shift
        if scenario.shape != "normal":
            negative, positive = (np.interp(noise, *each) for each in _quantiles(scenario))
            return np.where(self.truth, positive, negative)
        score = np.where(self.truth, shift + scenario.sd * noise, noise)
        return (GRADES + shift / 2).searchsorted(score) if scenario.graded else score

    def curve(self, which=0, auc=None):
        if (which, auc) not in self._made:
            self._made[which, auc] = rw.roc(self.truth, self.score(which, auc), **self.design)
        return self._made[which, auc]

    def another(self, which=0):
        """Give a separate sample of the same scenario, for unpaired comparisons."""
        if which not in self._made:
            self._made[which] = self.scenario.draw(self.rng)
        return self._made[which]


@dataclass(frozen=True)
class Population:
    """A true curve from (0, 0) to (1, 1): every point if graded, else a fine grid."""

    threshold: np.ndarray
    fpr: np.ndarray
    sensitivity: np.ndarray
    prevalence: float
    auc: float


def _gamma(scenario, shift, score):
    """Both classes have shape 1 / sd^2 and differ in scale, so some positives score very low."""
    return (gammaincc(scenario.sd**-2, score / scale) for scale in (1, np.exp(shift)))


def _lognormal(scenario, shift, score):
    return ndtr(-np.log(score)), ndtr((shift - np.log(score)) / scenario.sd)


def _mixed(scenario, shift, score):
    """Some positives do not show the marker at all."""
    negative, positive = _lognormal(scenario, shift, score)
    unmarked = min(UNMARKED, 1.5 * (1 - scenario.auc))
    return negative, unmarked * negative + (1 - unmarked) * positive


def _zero_inflated(scenario, shift, score):
    """Many negatives and some positives tie at zero."""
    negative, positive = _lognormal(scenario, shift, score)
    return (1 - ZEROS) * negative, (1 - min(ZEROS, 1 - scenario.auc)) * positive


# Each gives the shares of negatives and of positives above a score, which is over zero.
SHAPES = {"gamma": _gamma, "lognormal": _lognormal, "mixed": _mixed, "zeros": _zero_inflated}


@cache
def _shaped(scenario):
    scores = np.exp(np.linspace(22, -22, 8_801))

    def population(shift):
        fpr, sensitivity = (np.r_[0, s, 1] for s in SHAPES[scenario.shape](scenario, shift, scores))
        auc = np.trapezoid(sensitivity, fpr)
        return Population(
            np.r_[np.inf, scores, -np.inf], fpr, sensitivity, scenario.prevalence, auc
        )

    return population(brentq(lambda shift: population(shift).auc - scenario.auc, -5, 12))


@cache
def _quantiles(scenario):
    """Give for each class the normal deviates, and the scores that have the same ranks."""
    curve = _shaped(scenario)
    scores = np.r_[0, curve.threshold[-3:0:-1]]
    return [(-ndtri(s[-2:0:-1]).clip(-9, 9), scores) for s in (curve.fpr, curve.sensitivity)]


@cache
def _population(scenario):
    if scenario.shape != "normal":
        return _shaped(scenario)
    shift = scenario.shift
    limits = (GRADES + shift / 2)[::-1] if scenario.graded else np.linspace(14, -8, 22_001)
    limits = np.concatenate([[np.inf], limits, [-np.inf]])
    fpr, sensitivity = ndtr(-limits), ndtr((shift - limits) / scenario.sd)
    if scenario.graded:
        limits[1:-1] = np.arange(len(GRADES))[::-1] + 0.5
    return Population(limits, fpr, sensitivity, scenario.prevalence, np.trapezoid(sensitivity, fpr))


SCENARIOS = (
    Scenario("50, 0.7", 50, 50, 0.7),
    Scenario("50, 0.9", 50, 50, 0.9),
    Scenario("large", 500, 500, 0.8, sd=1.5),
    Scenario("rare", 50, 2450, 0.85),
    Scenario("ties", 60, 90, 0.8, graded=True),
    Scenario("weights", 80, 80, 0.8, weighted=True),
    Scenario("clusters", 150, 150, 0.8, clusters=75),
    Scenario("20, 0.7", 20, 20, 0.7, judged=False),
    Scenario("20, 0.9", 20, 20, 0.9, judged=False),
    Scenario("15 clusters", 45, 45, 0.8, clusters=15, judged=False),
)

# Where the usual intervals fail: skewed and tied scores, excellent markers, and few clusters.
HARD = (
    Scenario("gamma 0.97", 20, 100, 0.97, shape="gamma"),
    Scenario("lognormal 0.97", 15, 60, 0.97, sd=2, shape="lognormal"),
    Scenario("normal 0.97", 25, 25, 0.97),
    Scenario("mixed", 40, 80, 0.9, shape="mixed"),
    Scenario("zeros", 50, 100, 0.8, shape="zeros"),
    Scenario("ratings", 50, 100, 0.9, graded=True),
    Scenario("wide", 50, 100, 0.85, sd=3),
    Scenario("12 clusters", 60, 60, 0.8, clusters=12),
    Scenario("20 clusters", 60, 140, 0.9, clusters=20, shape="gamma"),
)

# These only check a method. Do not look at them while choosing or adjusting one.
HELD_OUT = (
    Scenario("gamma 0.95", 25, 50, 0.95, sd=1.4, shape="gamma"),
    Scenario("lognormal 0.8", 40, 160, 0.8, sd=1.5, shape="lognormal"),
    Scenario("mixed 0.97", 18, 150, 0.97, shape="mixed"),
    Scenario("zeros 0.93", 30, 60, 0.93, shape="zeros"),
    Scenario("wide ratings", 80, 200, 0.85, sd=1.5, graded=True),
    Scenario("16 clusters", 100, 220, 0.85, sd=1.5, clusters=16, shape="lognormal"),
)


class Recheck(Scenario):
    """A fresh check of the methods that were changed after they missed on a held-out scenario."""

    kind = "held-out"


FRESH = (
    Recheck("zeros 0.95", 40, 80, 0.95, shape="zeros"),
    Recheck("mixed 0.95", 22, 70, 0.95, shape="mixed"),
    Recheck("gamma 0.93", 35, 35, 0.93, sd=1.2, shape="gamma"),
)
