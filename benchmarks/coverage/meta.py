"""The bivariate meta-analysis."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects
from rocwise.points.rates import rate


@dataclass(frozen=True)
class Studies:
    """``k`` studies of a median size ``n``, whose logits have the standard deviation ``tau``."""

    name: str
    k: int
    n: int
    rates: tuple
    tau: float
    kind: str = "ordinary"
    judged: bool = True

    def draw(self, rng):
        covariance = self.tau**2 * np.array([[1, -0.4], [-0.4, 1]])
        new, *true = expit(rng.multivariate_normal(logit(self.rates), covariance, self.k + 1))
        n = (self.n * rng.lognormal(0, 0.6, self.k)).astype(int) + 10
        ill = rng.binomial(n, 0.35).clip(3, n - 3)
        tp, tn = rng.binomial([ill, n - ill], np.transpose(true))
        new = np.vstack([new, expit(rng.multivariate_normal(logit(self.rates), covariance, 99))]).T
        try:
            return self, rw.meta_analysis(tp, n - ill - tn, ill - tp, tn), new
        except rw.UndefinedError:
            return self, None, new


SCENARIOS = [
    Studies("6 studies", 6, 150, (0.8, 0.88), 0.6),
    Studies("12 studies", 12, 150, (0.8, 0.88), 0.6),
    Studies("30 studies", 30, 150, (0.8, 0.88), 0.6),
    Studies("15 small, accurate", 15, 40, (0.92, 0.95), 0.8),
    Studies("8 large", 8, 400, (0.7, 0.93), 0.4, "held-out"),
    Studies("20 varied", 20, 80, (0.9, 0.8), 1.0, "held-out"),
    Studies("10, fresh", 10, 250, (0.85, 0.75), 0.5, "held-out"),
]


def method(name, holds, test=False, scenarios=SCENARIOS):
    """A fit that fails counts as a miss, and rejects nothing."""
    return Method(name, lambda s: s[1] is not None and holds(*s), test, scenarios)


def pooled(name, key):
    def holds(scenario, found, new):
        se, sp = scenario.rates
        return covers(found.estimates()[key], rate(key, se, 1 - sp, sp, 1 - se))

    return method(name, holds)


def inside(outline, rates):
    """Give the share of points inside a closed outline, by how far that turns around each."""
    sensitivity, specificity = np.reshape(rates, (2, -1, 1))
    offsets = outline[0] - (1 - specificity) + 1j * (outline[1] - sensitivity)
    return np.mean(abs(np.angle(offsets[:, 1:] / offsets[:, :-1]).sum(axis=1)) > np.pi)


def predicted(scenario, found, new):
    pairs = zip(found.heterogeneity.values(), new, strict=True)
    return np.mean([(each.low <= true) & (true <= each.high) for each, true in pairs])


METHODS = [
    pooled("Sensitivity", "sensitivity"),
    pooled("Specificity", "specificity"),
    pooled("Positive likelihood ratio", "lr_positive"),
    pooled("Negative likelihood ratio", "lr_negative"),
    pooled("Diagnostic odds ratio", "odds_ratio"),
    method("Confidence region", lambda s, found, new: inside(found.region(), s.rates)),
    method("Prediction intervals", predicted),
    method("Prediction region", lambda s, found, new: inside(found.region(True), new)),
    method("Deeks' test", lambda s, found, new: rejects(found.deeks), test=True),
]
