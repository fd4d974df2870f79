"""Covariate-adjusted and covariate-specific AUCs. Run as a module, it prints their bias."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from zlib import crc32

import numpy as np

import rocwise as rw
from benchmarks.coverage.study import Method, covers

AT = 1.0  # the age, in standard deviations above the negatives' mean, of the specific AUC
_POPULATION = 2_000_000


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

    def pairs(self, rng, at):
        age = self.ages(rng, np.ones(_POPULATION)) if at is None else at
        return self.errors(rng, _POPULATION) + self.gain(age), self.errors(rng, _POPULATION)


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


@dataclass(frozen=True)
class Marker:
    """A score that is ``made`` from age and a normal error, to which disease adds 1.

    Positives are ``older`` by that many standard deviations. With ``sex``, the effect of age is
    shared with a second covariate, and both are adjusted for.
    """

    name: str
    positives: int
    negatives: int
    made: Callable
    kind: str = "hard"
    older: float = 0.8
    sex: float = 0.0
    judged = True

    def draw(self, rng):
        return MarkerSample(self, rng)

    def pairs(self, rng, at):
        """Give the scores of positives, and of negatives with the same covariates."""
        age = rng.standard_normal(_POPULATION) + self.older if at is None else at
        risk = age + self.sex * (rng.random(_POPULATION) < 0.65 if at is None else 1)
        return [self.made(risk, rng.standard_normal(_POPULATION) + ill, rng) for ill in (1, 0)]


class MarkerSample:
    def __init__(self, scenario, rng):
        self.scenario, n = scenario, scenario.positives + scenario.negatives
        truth = np.arange(n) < scenario.positives
        age, male = rng.standard_normal(n) + scenario.older * truth, rng.random(n) < 0.4 + truth / 4
        score = scenario.made(age + scenario.sex * male, rng.standard_normal(n) + truth, rng)
        self.given = truth, score, {"age": age} | ({"male": 1 * male} if scenario.sex else {})
        self.at = {"age": AT} | ({"male": 1} if scenario.sex else {})

    @cached_property
    def linear(self):
        return rw.adjusted_roc(*self.given)

    @cached_property
    def raw(self):
        return rw.adjusted_roc(*self.given, scale="raw")


@cache
def true_auc(scenario, at=None):
    positives, negatives = scenario.pairs(np.random.default_rng(0), at)
    return (np.sign(positives - negatives).mean() + 1) / 2


def lognormal(sigma, effect):
    return lambda age, error, rng: np.exp(sigma * (effect * age + error))


def with_zeros(effect, limit):
    return lambda age, error, rng: np.expm1(1.5 * (effect * age + error - limit)).clip(0)


def with_outliers(age, error, rng):
    return 10 + 0.7 * age + error + 100 * (rng.random(len(error)) < 0.02)


def lost_at_random(age, error, rng):
    return np.exp(age + 1.2 * error) * (rng.random(len(error)) > 0.3)


MARKERS = [
    Marker("normal", 80, 120, lambda age, error, rng: 10 + 0.7 * age + error),
    Marker("σ 0.5", 80, 120, lognormal(0.5, 0.7)),
    Marker("σ 1", 80, 120, lognormal(1, 0.7)),
    Marker("σ 2", 80, 120, lognormal(2, 0.7)),
    Marker("σ 3", 80, 120, lognormal(3, 0.7)),
    Marker("σ 1, no effect", 80, 120, lognormal(1, 0)),
    Marker("σ 3, no effect", 80, 120, lognormal(3, 0)),
    Marker("σ 1, 40+40", 40, 40, lognormal(1, 0.7)),
    Marker("σ 2, 400+600", 400, 600, lognormal(2, 0.7)),
    Marker("zeros", 80, 120, with_zeros(0.7, 0)),
    Marker("zeros, no effect", 80, 120, with_zeros(0, 0)),
    Marker("outliers", 80, 120, with_outliers),
]
# These were first run after the rule for the scale was fixed.
FRESH = {
    "σ 1.5, sex": (100, 150, lognormal(1.5, 0.5), 0.6, 1.5),
    "σ 2.5, falling": (50, 250, lognormal(2.5, -0.4), 1.0, 0),
    "σ 2, 25+30": (25, 30, lognormal(2, 1), 0.5, 0),
    "added": (90, 90, lambda age, error, rng: 5 + age + np.exp(1.5 * error), 0.8, 0),
    "cubed": (70, 140, lambda age, error, rng: (0.6 * age + error) ** 3, 0.8, 0),
    "limit, sex": (60, 100, lambda a, error, rng: np.exp(a + 2 * error).clip(0.5, 200), 0.6, 1),
    "lost": (100, 150, lost_at_random, 0.8, 0),
    "grades": (80, 120, lambda age, error, rng: np.floor(0.8 * age + error).clip(-1, 3), 0.8, 0),
    "widening": (100, 150, lambda age, error, rng: age + error * np.exp(0.4 * age), 0.8, 0),
    "kink": (100, 150, lambda age, error, rng: 1.5 * np.maximum(age, 0) + error, 0.8, 0),
}
MARKERS += [
    Marker(name, positives, negatives, made, "held-out", older, sex)
    for name, (positives, negatives, made, older, sex) in FRESH.items()
]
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
    method("Adjusted AUC, any marker", lambda s: s.linear.auc(), None, MARKERS),
    method("AUC at an age, any marker", lambda s: s.linear.auc(s.at), AT, MARKERS),
]


def print_bias(runs=1000):
    """Print each marker's mean errors, its coverage and how often each scale was taken."""
    print("| Marker | AUC | Raw bias | Bias | Covers | Raw / log / ranks | Bias at age | Covers |")
    print("| --- |" + " --: |" * 7)
    for scenario in MARKERS:
        true, true_at, rows = true_auc(scenario), true_auc(scenario, AT), []
        for index in range(runs):
            sample = scenario.draw(np.random.default_rng([crc32(scenario.name.encode()), index]))
            auc, at = sample.linear.auc(), sample.linear.auc(sample.at)
            errors = sample.raw.auc().value - true, auc.value - true, at.value - true_at
            taken = (sample.linear.scale == each for each in ("raw", "log", "ranks"))
            rows.append([*errors, covers(auc, true), covers(at, true_at), *taken])
        raw, bias, bias_at, held, held_at, *shares = np.mean(rows, axis=0)
        scales = " / ".join(f"{share * 100:.0f}" for share in shares)
        print(
            f"| {scenario.name} | {true:.3f} | {raw:+.3f} | {bias:+.3f} | {held * 100:.1f} "
            f"| {scales} | {bias_at:+.3f} | {held_at * 100:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    print_bias()
