"""Covariate-adjusted and covariate-specific AUCs."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.stats import mannwhitneyu

import rocwise as rw
from benchmarks.coverage.study import Method, covers

AT = 1.0  # the age, in standard deviations above the negatives' mean, of the specific AUC
_POPULATION = 1_000_000


@dataclass(frozen=True)
class Confounded:
    """The score rises with age and with centre, and positives have more of both.

    ``slope`` is how much the separation of the classes grows with age.
    """

    name: str
    positives: int
    negatives: int
    separation: float
    slope: float = 0.0
    centres: int = 3
    skewed: bool = False
    kind: str = "ordinary"
    judged = True

    def errors(self, rng, n):
        return rng.gamma(2, 0.5**0.5, n) if self.skewed else rng.standard_normal(n)

    def ages(self, rng, truth):
        return rng.standard_normal(len(truth)) + 0.8 * truth

    def gain(self, age):
        return self.separation + self.slope * age

    def draw(self, rng):
        return Sample(self, rng)


class Sample:
    def __init__(self, scenario, rng):
        self.scenario, n = scenario, scenario.positives + scenario.negatives
        self.truth = np.arange(n) < scenario.positives
        self.age = scenario.ages(rng, self.truth)
        late = np.maximum(*rng.integers(scenario.centres, size=(2, n)))
        self.centre = np.where(self.truth, late, np.arange(n) % scenario.centres)
        self.own = scenario.errors(rng, n) + self.truth * scenario.gain(self.age)

    @cached_property
    def strata(self):
        return rw.adjusted_roc(self.truth, self.own + self.centre, self.centre, method="strata")

    @cached_property
    def linear(self):
        return rw.adjusted_roc(self.truth, self.own + self.age, self.age)


@cache
def true_auc(scenario, at=None):
    rng = np.random.default_rng(0)
    age = scenario.ages(rng, np.ones(_POPULATION)) if at is None else at
    positives = scenario.errors(rng, _POPULATION) + scenario.gain(age)
    return mannwhitneyu(positives, scenario.errors(rng, _POPULATION)).statistic / _POPULATION**2


SCENARIOS = [
    Confounded("50+50, 0.7", 50, 50, 0.75),
    Confounded("50+50, 0.9", 50, 50, 1.8),
    Confounded("300+300", 300, 300, 1.0),
    Confounded("30+300", 30, 300, 1.2),
    Confounded("interaction", 80, 120, 0.8, slope=0.4),
    Confounded("skewed", 60, 90, 1.2, skewed=True, kind="hard"),
    Confounded("12 centres", 60, 60, 1.2, centres=12, kind="hard"),
    Confounded("25+25", 25, 25, 1.2, kind="hard"),
]
NORMAL = [each for each in SCENARIOS if not each.skewed]


def method(name, estimate, at=None, scenarios=SCENARIOS):
    return Method(name, lambda s: covers(estimate(s), true_auc(s.scenario, at)), False, scenarios)


METHODS = [
    method("Adjusted AUC, strata", lambda s: s.strata.auc()),
    method("Adjusted AUC, linear model", lambda s: s.linear.auc()),
    method("Adjusted AUC, normal errors", lambda s: s.linear.auc(errors="normal"), None, NORMAL),
    method("AUC at an age", lambda s: s.linear.auc(AT), AT),
    method("AUC at an age, normal errors", lambda s: s.linear.auc(AT, errors="normal"), AT, NORMAL),
]
