"""The interval of one model, and the test between two, over repeated cross-validation."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects, width

NEW_PAIRS = 20_000  # of a positive and a negative, on which a model's fits get their true AUC


def discriminant(x, y, kept=None):
    """Weigh each feature by its difference of means, keeping only the largest if asked."""
    high, low = x[y].mean(0), x[~y].mean(0)
    weights = high - low
    if kept:
        weights *= abs(weights) >= np.sort(abs(weights))[-kept]
    return lambda new: (new - (high + low) / 2) @ weights


def best_three(x, y):
    return discriminant(x, y, 3)


def _distances(new, x):
    return (new**2).sum(1)[:, None] + (x**2).sum(1) - 2 * new @ x.T


def kernel(x, y):
    def score(new):
        near = np.exp(-4 * _distances(new, x) / x.shape[1])
        return near @ y / near.sum(1)

    return score


def neighbours(x, y):
    return lambda new: y[_distances(new, x).argpartition(7)[:, :7]].mean(1)


def least_squares(x, y):
    weights = np.linalg.lstsq(x - x.mean(0), y - y.mean())[0]
    return lambda new: new @ weights


def logistic(x, y):
    return LogisticRegression(solver="liblinear", random_state=0).fit(x, y).decision_function


def tree(x, y):
    fitted = DecisionTreeClassifier(max_depth=4, random_state=0).fit(x, y)
    return lambda new: fitted.predict_proba(new)[:, 1]


def random_trees(x, y):
    seeds = np.random.default_rng(int(abs(x.sum()) * 1e6)).integers(2**31, size=5)
    trees = [ExtraTreeClassifier(min_samples_leaf=5, random_state=s).fit(x, y) for s in seeds]
    return lambda new: sum(each.predict_proba(new)[:, 1] for each in trees)


@dataclass(frozen=True)
class CrossValidation:
    """A learner fitted in every fold to two equally good sets of features, which share some."""

    name: str
    subjects: int
    folds: int
    repeats: int
    features: int
    distance: float = 1.2
    prevalence: float = 0.4
    learner: object = discriminant
    shared: int = 0
    metric: str = "auc"
    judged: bool = True
    kind: str = "ordinary"

    def draw(self, rng):
        """Give both models' Folds, and the means to find the true AUC of the first one's fits."""
        truth = np.arange(self.subjects) < self.prevalence * self.subjects
        fold = np.array([self._stratified(truth, rng) for _ in range(self.repeats)])
        first, second = self._features(truth, rng), self._features(truth, rng)
        second[:, : self.shared] = first[:, : self.shared]
        (a, fits), (b, _) = (self._validated(x, truth, fold) for x in (first, second))
        return (a, b), lambda: self._true_auc(fits, rng)

    def _features(self, truth, rng):
        shift = self.distance / self.features**0.5
        return rng.standard_normal((len(truth), self.features)) + truth[:, None] * shift

    def _stratified(self, truth, rng):
        return np.r_[rng.permutation(truth.sum()), rng.permutation((~truth).sum())] % self.folds

    def _validated(self, x, truth, fold):
        score, fits = np.empty(fold.shape), []
        for run, k in np.ndindex(self.repeats, self.folds):
            out = fold[run] == k
            fits.append(self.learner(x[~out], truth[~out]))
            score[run, out] = fits[-1](x[out])
        repeat = np.repeat(np.arange(self.repeats), len(truth))
        columns = np.tile(truth, self.repeats), score.ravel(), fold.ravel()
        return rw.folds(*columns, repeat=repeat, metric=self.metric), fits

    def _true_auc(self, fits, rng):
        """Give the share of new pairs that the fits order rightly, each fit with its own pairs."""
        n = NEW_PAIRS // len(fits)
        truth = np.arange(2 * n) < n
        gaps = [np.subtract(*fit(self._features(truth, rng)).reshape(2, n)) for fit in fits]
        return (np.sign(gaps).mean() + 1) / 2


STABLE = (
    CrossValidation("5 folds", 200, 5, 1, 5),
    CrossValidation("10 × 10 folds", 200, 10, 10, 5),
    CrossValidation("10 × 5 folds", 500, 5, 10, 3),
    CrossValidation("5 × 5, 30 features", 150, 5, 5, 30),
    CrossValidation("5 folds, 30 features", 150, 5, 1, 30),
    CrossValidation("5 × 5, 10% positive", 400, 5, 5, 10, 2, 0.1),
)
HARD = {"kind": "hard"}
UNSTABLE = (
    CrossValidation("10 × 10, noise", 150, 10, 10, 30, 0, **HARD),
    CrossValidation("2 × 5, noise", 150, 5, 2, 30, 0, **HARD),
    CrossValidation("5 × 2, 30 features", 150, 2, 5, 30, **HARD),
    CrossValidation("5 × 10, best 3 of 30", 150, 10, 5, 30, learner=best_three, **HARD),
    CrossValidation("10 × 3, kernel", 150, 3, 10, 8, learner=kernel, **HARD),
    CrossValidation(
        "10 folds, best 3 of 30", 150, 10, 1, 30, learner=best_three, judged=False, **HARD
    ),
)
HELD = {"kind": "held-out"}
HELD_OUT = (
    CrossValidation("3 × 5, logistic", 120, 5, 3, 20, 1, 0.3, logistic, **HELD),
    CrossValidation("5 × 4, least squares", 100, 4, 5, 40, 1.5, 0.5, least_squares, **HELD),
    CrossValidation("3 × 10, 7 neighbours", 250, 10, 3, 12, 1, 0.3, neighbours, **HELD),
    CrossValidation("4 × 5, tree", 200, 5, 4, 6, 1, 0.5, tree, **HELD),
    CrossValidation("2 × 5, random trees", 200, 5, 2, 10, 1, 0.4, random_trees, 4, **HELD),
    CrossValidation("20 × 5, 200 features", 80, 5, 20, 200, 2, 0.5, shared=50, **HELD),
)
BY_PRECISION = (
    CrossValidation("5 × 5, average precision", 300, 5, 5, 25, 1, 0.15, metric="pr_auc", **HELD),
)
SCENARIOS = STABLE + UNSTABLE + HELD_OUT


def compared(sample, ci="auto"):
    return rw.compare(*sample[0], paired=True, ci=ci)


def widths(sample):
    return [width(compared(sample, ci).difference) for ci in ("auto", "wald")]


TESTED = SCENARIOS + BY_PRECISION
METHODS = [
    Method("Mean AUC", lambda s: covers(s[0][0].estimate(), s[1]()), scenarios=SCENARIOS),
    Method("Default test", lambda s: rejects(compared(s)), True, TESTED, widths, "As published"),
    Method("As published", lambda s: rejects(compared(s, "wald")), True, TESTED, default=False),
]
