"""Rival models, splines and the tests of the baseline table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from scipy.stats import mannwhitneyu

import rocwise as rw
from benchmarks.coverage.combination import EVERY, NEW_SUBJECTS, markers, population
from benchmarks.coverage.cutoffs import once
from benchmarks.coverage.study import Method, covers, rejects, width
from rocwise.validation.column import Numbers

_NAMES = ("50, 0.7", "50, 0.9", "weights", "clusters", "zeros", "lognormal 0.8", "gamma 0.95")
CHOSEN = [scenario for scenario in EVERY if scenario.name in _NAMES]
# The columns of `markers` in each model: the score is 0, a weaker one 1, and the others are noise.
MODELS = {"score": [0], "+ noise": [0, 2], "+ all": [0, 2, 3, 4, 5], "weak": [1], "both": [1, 0]}


@once
def fitted(sample):
    """Give each model with its AUC in the population. All are validated on the same folds."""
    own, new, found = markers(sample), population(sample.scenario)[1], {}
    for name, columns in MODELS.items():
        model = rw.combine(sample.truth, own[:, columns], **sample.design)
        model._share_folds([Numbers("", column) for column in own.T])
        log_odds = new[:, columns] @ model.coefficients
        found[name] = model, mannwhitneyu(*np.split(log_odds, 2)).statistic / NEW_SUBJECTS**2
    return found


def gain(label, first, second):
    compared = once(lambda sample: fitted(sample)[first][0].compare(fitted(sample)[second][0]))

    def trial(sample):
        true = fitted(sample)[first][1] - fitted(sample)[second][1]
        return covers(compared(sample).difference, true)

    def widths(sample):
        curves = (fitted(sample)[name][0].curve.source.rows.score for name in (first, second))
        fixed = (rw.roc(sample.truth, score, **sample.design) for score in curves)
        delong = rw.compare(*fixed, paired=True, ci="delong").difference
        return width(compared(sample).difference), width(delong)

    return Method(label, trial, False, CHOSEN, widths, "DeLong, apparent")


@dataclass(frozen=True)
class Shape:
    """A predictor with this effect on the log-odds, beside a covariate that goes with it."""

    name: str
    n: int
    effect: Callable
    judged = True

    def draw(self, rng):
        x, other = rng.standard_normal((2, self.n))
        other += x / 2
        truth = rng.random(self.n) < expit(self.effect(x) + other / 2 - 1)
        return self, rw.combine(truth, {"x": x, "other": other}, spline="x")


SHAPES = [
    Shape("flat, 150", 150, lambda x: 0 * x),
    Shape("line, 300", 300, lambda x: 0.7 * x),
    Shape("U, 300", 300, lambda x: 0.4 * x * x),
]


def spline_ratio(drawn):
    shape, model = drawn
    true = np.exp(shape.effect(np.array([-1.3, 0.67])) - shape.effect(0))
    return np.mean(
        [covers(model.ratio("x", x, 0), r) for x, r in zip((-1.3, 0.67), true, strict=True)]
    )


@dataclass(frozen=True)
class Alike:
    """Groups of these sizes, all from one distribution."""

    name: str
    sizes: tuple
    values: Callable
    judged = True

    def draw(self, rng):
        group = np.arange(len(self.sizes)).repeat(self.sizes)
        return {"group": group, "x": self.values(rng, len(group))}


ALIKE = [
    Alike("normal, 15 and 60", (15, 60), lambda rng, n: rng.normal(size=n)),
    Alike("skewed, 15 and 30", (15, 30), lambda rng, n: rng.gamma(4, size=n)),
    Alike("skewed, 3 groups", (20, 30, 40), lambda rng, n: rng.lognormal(size=n)),
    Alike("15% of 40 and 80", (40, 80), lambda rng, n: rng.random(n) < 0.15),
]


def baseline_differs(data):
    test = rw.table_one(data, "group", "x")["x"].test
    return None if test is None else rejects(test)


METHODS = [
    gain("Gain in AUC, one useless marker", "+ noise", "score"),
    gain("Gain in AUC, four useless markers", "+ all", "score"),
    gain("Gain in AUC, a weaker marker", "both", "score"),
    gain("Gain in AUC, a stronger marker", "both", "weak"),
    gain("Difference in AUC, not nested", "+ noise", "weak"),
    Method("Odds ratio along a spline", spline_ratio, scenarios=SHAPES),
    Method(
        "Non-linearity of a spline",
        lambda drawn: rejects(drawn[1].terms[0].non_linearity),
        True,
        SHAPES[:2],
    ),
    Method("Baseline table, the test chosen", baseline_differs, True, ALIKE),
]
