"""Averages over classes, the metrics of a confusion matrix, groups and detections."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from operator import attrgetter, methodcaller

import numpy as np
from scipy.special import betaincinv, gammaincinv, ndtr, ndtri, softmax

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects, width
from rocwise.inference.intervals import critical

SHARES = np.array([0.6, 0.3, 0.1])
POPULATION = 2_000_000  # subjects; their areas are within about 0.0003 of the true ones
# Each gives the features from their normal noise and the signal of the true class.
SHAPES = {
    "normal": lambda noise, signal, rng: noise + signal,
    "skewed": lambda noise, signal, rng: np.log(-np.log(ndtr(-noise))) / 1.28 + signal,
    "mixed": lambda noise, signal, rng: noise + signal * (rng.random((2, len(signal), 1)) < 0.8),
    "zeros": lambda noise, signal, rng: np.maximum(noise + signal, 0.5),
    "ratings": lambda noise, signal, rng: np.round(noise + signal).clip(-1, 3),
}


@dataclass(frozen=True)
class Classes:
    """Three classes, and two equally good models that give each class its posterior probability.

    A subject has a normal feature per class, raised by ``shift`` for its own. The features of the
    two models have a correlation of 0.5. With another ``shape``, one of `SHAPES`, the models see
    the features so distorted.
    """

    name: str
    subjects: int
    shift: float
    weighted: bool = False
    clusters: int = 0
    judged: bool = True
    shape: str = "normal"
    kind: str = "ordinary"

    def draw(self, rng, subjects=None):
        """Draw a sample with at least two subjects of each class."""
        n = subjects or self.subjects
        truth = rng.choice(3, n, p=SHARES)
        if np.bincount(truth, minlength=3).min() < 2:
            return self.draw(rng)
        noise, design = rng.standard_normal((3, n, 3)), {}
        if self.clusters:
            design["cluster"] = rng.integers(self.clusters, size=n)
            shared = rng.standard_normal((3, self.clusters, 3))[:, design["cluster"]]
            noise = 0.3**0.5 * shared + 0.7**0.5 * noise
        signal = self.shift * np.eye(3)[truth]
        features = SHAPES[self.shape]((noise[0] + noise[1:]) * 0.5**0.5, signal, rng)
        scores = softmax(self.shift * features + np.log(SHARES), axis=-1)
        if self.weighted:  # half of the commonest class is sampled
            kept = (truth > 0) | (rng.random(n) < 0.5)
            truth, scores = truth[kept], scores[:, kept]
            design["weight"] = np.where(truth == 0, 2.0, 1.0)
        return Study((self.shift, self.shape), truth, scores, design)


@dataclass
class Study:
    model: tuple[float, str]
    truth: np.ndarray
    scores: np.ndarray
    design: dict

    @cached_property
    def models(self):
        return [rw.multiclass(self.truth, scores, **self.design) for scores in self.scores]

    @cached_property
    def confusions(self):
        return [model.confusion() for model in self.models]


def population(shift, shape):
    return Classes("population", POPULATION, shift, shape=shape).draw(np.random.default_rng(1))


@cache
def true_values(model):
    """Give every method's true value at once, so that one population is in memory at a time."""
    study = population(*model)
    return {name: of(getattr(study, results)[0]).value for name, (results, of) in _TRUE.items()}


ORDINARY = (
    Classes("0.7", 300, 0.58),
    Classes("0.8", 300, 0.93),
    Classes("0.9", 300, 1.39),
    Classes("3,000", 3000, 1.39),
    Classes("weights", 450, 0.93, weighted=True),
    Classes("clusters", 450, 0.93, clusters=100),
    Classes("100, 0.9", 100, 1.39, judged=False),
)
HARD = (
    Classes("skewed", 300, 1.39, shape="skewed"),
    Classes("mixed", 300, 1.8, shape="mixed"),
    Classes("zeros", 300, 1.39, shape="zeros"),
    Classes("ratings", 300, 1.39, shape="ratings"),
    Classes("200, 0.97", 200, 2.1),
    Classes("skewed 0.97", 200, 2.2, shape="skewed"),
    Classes("12 clusters", 300, 0.93, clusters=12),
    Classes("20 clusters", 300, 1.39, clusters=20),
)
# These only check a method: none was adjusted on them.
HELD_OUT = (
    Classes("zeros 0.97", 240, 2.2, shape="zeros"),
    Classes("16 clusters", 400, 1.39, clusters=16, shape="skewed"),
)
CLASSES = (
    *ORDINARY,
    *(replace(classes, kind="hard") for classes in HARD),
    *(replace(classes, kind="held-out") for classes in HELD_OUT),
)
# With a weaker model the rarest class is often never predicted, and its precision is undefined.
PREDICTED = CLASSES[1:]
_TRUE = {}  # what each interval estimates


def interval(name, results, estimate, scenarios=CLASSES):
    _TRUE[name] = results, estimate

    def trial(study):
        try:
            return covers(estimate(getattr(study, results)[0]), true_values(study.model)[name])
        except rw.UndefinedError:
            return None

    def widths(study):
        try:
            found = estimate(getattr(study, results)[0])
        except rw.UndefinedError:
            return np.nan, np.nan
        return width(found), 2 * critical(0.95) * (found.se or np.nan)

    return Method(name, trial, False, scenarios, widths, "Wald")


def paired(name, results, scenarios=CLASSES, **options):
    def trial(study):
        return rejects(rw.compare(*getattr(study, results), paired=True, **options))

    return Method(name, trial, test=True, scenarios=scenarios)


@dataclass(frozen=True)
class Users:
    """Groups of about 12 rows, each with an AUC of its own whose mean is ``auc``."""

    name: str
    groups: int
    auc: float
    judged: bool = True

    def draw(self, rng):
        user = np.arange(self.groups).repeat(2 + rng.geometric(0.1, self.groups))
        shift = ndtri(self.auc) * 2.25**0.5 + 0.5 * rng.standard_normal(self.groups)
        truth = rng.random(len(user)) < 0.3
        return rw.groups(truth, rng.normal(truth * shift[user]), user), self.auc


@dataclass(frozen=True)
class Detector:
    """It finds 85% of objects, scoring N(1.5, 1); false alarms are Poisson and score N(0, 1)."""

    name: str
    objects: int
    false_alarms: int
    judged: bool = True

    def draw(self, rng):
        sizes = rng.poisson(self.false_alarms), rng.binomial(self.objects, 0.85)
        hit = np.repeat([0, 1], sizes)
        return rw.detections(hit, rng.normal(1.5 * hit), total_positives=self.objects), self

    @cached_property
    def average_precision(self):
        threshold = np.linspace(9, -7, 20_001)
        rate = 0.85 * ndtr(1.5 - threshold)
        return np.trapezoid(
            rate / (rate + ndtr(-threshold) * self.false_alarms / self.objects), rate
        )


@dataclass(frozen=True)
class BunchedDetector(Detector):
    """The same on average, but in a hard image it misses more and raises more false alarms."""

    images: int = 100
    concentration: float = 1

    def draw(self, rng):
        ease = rng.random(self.images)
        objects = rng.multinomial(self.objects, np.full(self.images, 1 / self.images))
        found = betaincinv(0.85 * self.concentration, 0.15 * self.concentration, ease)
        clutter = gammaincinv(self.concentration, 1 - ease) / self.concentration
        sizes = rng.poisson(clutter * self.false_alarms / self.images), rng.binomial(objects, found)
        hit = np.repeat([0, 1], [size.sum() for size in sizes])
        image = np.concatenate([np.repeat(np.arange(self.images), size) for size in sizes])
        score = 1.5 * hit + rng.normal(size=len(hit))
        how = {"total_positives": self.objects, "images": self.images, "cluster": image}
        return rw.detections(hit, score, **how), self


def rate_covers(sample):
    found, detector = sample
    rate = found.rate(false_positives=detector.false_alarms / 10)
    return covers(rate, 0.85 * ndtr(1.5 - ndtri(0.9)))


USERS = (Users("50 groups", 50, 0.75), Users("500 groups", 500, 0.9))
DETECTORS = (
    Detector("60 objects", 60, 100),
    Detector("1,000 objects", 1000, 500),
    BunchedDetector("100 images", 1000, 500),
    BunchedDetector("40 images", 80, 400, images=40, concentration=0.5),
    BunchedDetector("mild", 600, 2000, images=200, concentration=20),
)
AVERAGES = {
    "macro": "Macro AUC",
    "weighted": "Weighted AUC",
    "micro": "Micro AUC",
    "ovo": "Hand-Till AUC",
    "ovo-weighted": "Weighted one-vs-one AUC",
}
LABEL_METRICS = {
    "Accuracy": attrgetter("accuracy"),
    "Balanced accuracy": attrgetter("balanced_accuracy"),
    "Kappa": attrgetter("kappa"),
    "MCC": attrgetter("mcc"),
    "Macro precision": methodcaller("precision"),
    "Macro F1": methodcaller("f_score"),
    "Weighted F1": methodcaller("f_score", average="weighted"),
    "Macro G-score": methodcaller("g_score"),
}

METHODS = [
    *(interval(name, "models", methodcaller("auc", key)) for key, name in AVERAGES.items()),
    interval("Macro average precision", "models", methodcaller("pr_auc")),
    interval("Micro average precision", "models", methodcaller("pr_auc", "micro")),
    *(interval(name, "confusions", metric, PREDICTED) for name, metric in LABEL_METRICS.items()),
    Method("GAUC", lambda sample: covers(sample[0].auc(), sample[1]), scenarios=USERS),
    Method(
        "Detections: average precision",
        lambda sample: covers(sample[0].pr_auc(), sample[1].average_precision),
        scenarios=DETECTORS,
    ),
    Method("Detections: rate", rate_covers, scenarios=DETECTORS),
    *(paired(name, "models", average=key) for key, name in AVERAGES.items()),
    paired("Macro average precision", "models", metric="pr_auc"),
    paired("Accuracy", "confusions", PREDICTED),
    paired("Balanced accuracy", "confusions", PREDICTED, metric="balanced_accuracy"),
    paired("Kappa", "confusions", PREDICTED, metric="kappa"),
    paired("Macro F1", "confusions", PREDICTED, metric="f_score"),
]
