"""Yes/no tests, alone and in pairs, and the agreement of two raters."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import ndtri
from scipy.stats import multivariate_normal

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects
from rocwise.points.rates import rate

PREVALENCE = 0.05
ILL, FIRST, SECOND = np.array([[1] * 4 + [0] * 4, [1, 1, 0, 0] * 2, [1, 0] * 4])


@cache
def joint(first, second, correlation):
    """Give the shares of the cells of two ratings that are cut from correlated normal scores."""
    cuts = [np.r_[-9, ndtri(np.cumsum(shares)[:-1]), 9] for shares in (first, second)]
    corners = np.stack(np.meshgrid(*cuts, indexing="ij"), axis=-1)
    below = multivariate_normal(cov=[[1, correlation], [correlation, 1]], seed=0).cdf(corners)
    shares = np.diff(np.diff(below, axis=0), axis=1).clip(0)
    return shares / shares.sum()


@dataclass(frozen=True)
class Tests:
    """A series of ``n`` subjects, and the sensitivity and specificity of two tests."""

    name: str
    n: int
    prevalence: float
    first: tuple
    second: tuple
    judged: bool = True

    @cached_property
    def shares(self):
        (a, b), (c, d) = self.first, self.second
        ill, well = joint((a, 1 - a), (c, 1 - c), 0.5), joint((1 - b, b), (1 - d, d), 0.5)
        return np.r_[self.prevalence * ill.ravel(), (1 - self.prevalence) * well.ravel()]

    def true(self, name, called=FIRST, prevalence=None):
        cells = [(i == ILL) & (called == c) for i, c in ((1, 1), (0, 1), (0, 0), (1, 0))]
        return rate(name, *(self.shares[cell].sum() for cell in cells), prevalence=prevalence)

    def draw(self, rng):
        return self, rw.two_tests(ILL, FIRST, SECOND, count=rng.multinomial(self.n, self.shares))


@dataclass(frozen=True)
class Ratings:
    name: str
    n: int
    first: tuple
    second: tuple
    correlation: float
    judged: bool = True

    def draw(self, rng):
        shares = joint(self.first, self.second, self.correlation)
        return shares, rng.multinomial(self.n, shares.ravel()).reshape(shares.shape)


TESTS = [
    Tests("100", 100, 0.5, (0.8, 0.75), (0.7, 0.85)),
    Tests("300", 300, 0.33, (0.85, 0.9), (0.92, 0.8)),
    Tests("accurate", 150, 0.4, (0.96, 0.97), (0.88, 0.92)),
    Tests("rare", 2000, 0.025, (0.8, 0.95), (0.7, 0.98)),
]
EQUAL = [
    Tests("100, equal", 100, 0.5, (0.8, 0.75), (0.8, 0.75)),
    Tests("accurate, equal", 150, 0.4, (0.93, 0.95), (0.93, 0.95)),
]
# Here the predictive values are equal, although one test gives that result far more often.
SAME_PPV = Tests("300, same PPV", 300, 0.33, (0.9, 0.82), (0.6, 0.88))
SAME_NPV = Tests("300, same NPV", 300, 0.33, (0.82, 0.9), (0.88, 0.6))
RATINGS = [
    Ratings("2 grades, 60", 60, (0.4, 0.6), (0.5, 0.5), 0.8),
    Ratings("2 grades, rare, 100", 100, (0.1, 0.9), (0.13, 0.87), 0.85),
    Ratings("3 grades, 50", 50, (0.5, 0.3, 0.2), (0.4, 0.4, 0.2), 0.9),
    Ratings("5 grades, 80", 80, (0.1, 0.2, 0.4, 0.2, 0.1), (0.15, 0.25, 0.3, 0.2, 0.1), 0.6),
    Ratings("6 grades, close, 120", 120, *[(0.3, 0.25, 0.2, 0.1, 0.1, 0.05)] * 2, 0.98),
]


def one_test(name, key, prevalence=None):
    def trial(sample):
        scenario, pair = sample
        test = pair.first.at(prevalence) if prevalence else pair.first
        return key in test.rates and covers(test.rates[key], scenario.true(key, FIRST, prevalence))

    return Method(name, trial, scenarios=TESTS)


def combined(sample):
    scenario, pair = sample
    rules = (pair.series, FIRST & SECOND), (pair.parallel, FIRST | SECOND)
    keys = ("sensitivity", "specificity")
    return np.mean([covers(t.rates[k], scenario.true(k, rule)) for t, rule in rules for k in keys])


def difference(name, key):
    def trial(sample):
        scenario, pair = sample
        return covers(pair.compare(key).difference, scenario.true(key) - scenario.true(key, SECOND))

    return Method(name, trial, scenarios=TESTS)


def size(name, key, *more):
    return Method(name, lambda sample: rejects(sample[1].compare(key)), True, [*EQUAL, *more])


def kappa(name, weights, power):
    def trial(sample):
        shares, counts = sample
        places = np.arange(len(shares))
        apart = abs(places[:, None] - places)
        penalty = (apart > 0) * apart**power
        true = 1 - (shares * penalty).sum() / (shares.sum(1) @ penalty @ shares.sum(0))
        return covers(rw.agreement(counts, weights=weights).kappa, true)

    return Method(name, trial, scenarios=RATINGS if weights is None else RATINGS[2:])


METHODS = [
    one_test("Positive likelihood ratio", "lr_positive"),
    one_test("Negative likelihood ratio", "lr_negative"),
    one_test("Diagnostic odds ratio", "odds_ratio"),
    one_test("PPV at 5% prevalence", "ppv", PREVALENCE),
    one_test("NPV at 5% prevalence", "npv", PREVALENCE),
    Method("Rates in series and in parallel", combined, scenarios=TESTS),
    difference("Difference in sensitivity", "sensitivity"),
    difference("Difference in PPV", "ppv"),
    difference("Difference in NPV", "npv"),
    size("McNemar's exact test", "sensitivity"),
    size("Leisenring's test of PPV", "ppv", SAME_PPV),
    size("Leisenring's test of NPV", "npv", SAME_NPV),
    kappa("Kappa", None, 0),
    kappa("Linear kappa", "linear", 1),
    kappa("Quadratic kappa", "quadratic", 2),
]
