"""Areas, and comparisons of them. True values are integrals over the true curve."""

import zlib
from functools import cache

import numpy as np
from scipy.spatial import ConvexHull
from scipy.special import ndtr, ndtri

import rocwise as rw
from benchmarks.coverage.scenarios import FRESH, HARD, HELD_OUT, SCENARIOS, Sample, Scenario
from benchmarks.coverage.study import Method, covers, rejects, width

EVERY = (*SCENARIOS, *HARD, *HELD_OUT)
RECHECKED = (*EVERY, *FRESH)
CONTINUOUS = [s for s in EVERY if not s.graded and s.shape != "zeros"]
PLAIN = [s for s in EVERY if not (s.weighted or s.clusters)]
HOOKED = Scenario("hooked", 100, 100, 0.62, sd=3)  # its true curve is far from convex
WEAKER = 0.1  # the AUC by which the second score of a difference falls short
DEVIATES = np.linspace(-4.5, 4.5, 151)
MIDDLES = (np.arange(200_000) + 0.5) / 200_000


def partial_auc(curve, fpr=None, sensitivity=None):
    """Give the mean sensitivity or specificity over the range."""
    low, high = fpr or sensitivity
    grid = low + (high - low) * MIDDLES
    if fpr:
        return np.interp(grid, curve.fpr, curve.sensitivity).mean()
    return 1 - np.interp(grid, curve.sensitivity, curve.fpr).mean()


def pr_auc(curve, method="step", prevalence=None):
    odds = 1 / (prevalence or curve.prevalence) - 1
    if method == "step":
        recall, fpr, widths = curve.sensitivity[1:], curve.fpr[1:], np.diff(curve.sensitivity)
    else:
        recall, fpr, widths = MIDDLES, np.interp(MIDDLES, curve.sensitivity, curve.fpr), None
    return np.average(recall / np.maximum(recall + odds * fpr, 1e-300), weights=widths)


def binormal_area(curve):
    """Fit the line to a whole population. On a binormal one this gives the AUC before grading."""
    points = np.array([curve.sensitivity, curve.fpr])
    subjects = np.diff([curve.prevalence, 1 - curve.prevalence] @ points, prepend=0)
    inside = ((points > 1e-12) & (points < 1 - 1e-12)).all(axis=0)
    slope, intercept = np.polyfit(*ndtri(points[:, inside]), 1, w=np.sqrt(subjects[inside]))
    return ndtr(-intercept / np.hypot(1, slope))


TRUTHS = {
    "binormal": binormal_area,
    "auc": lambda curve: curve.auc,
    "partial_auc": lambda curve, scale, **limits: partial_auc(curve, **limits),
    "pr_auc": pr_auc,
    "equal_error_rate": lambda curve: np.interp(1, curve.fpr + curve.sensitivity, curve.fpr),
    "hull": lambda c: ConvexHull(np.c_[np.r_[c.fpr, 1], np.r_[c.sensitivity, 0]]).volume,
    "sensitivity": lambda curve, specificity: np.interp(
        1 - specificity, curve.fpr, curve.sensitivity
    ),
    "specificity": lambda curve, sensitivity: (
        1 - np.interp(sensitivity, curve.sensitivity, curve.fpr)
    ),
}


@cache
def true(scenario, metric, auc=None, **options):
    return TRUTHS[metric](scenario.population(auc), **options)


def standard(metric, for_auc):
    """Give the name and the options of the method that other software would use."""
    if metric == "auc":
        return "DeLong", {"ci": for_auc}
    return "bootstrap", {"ci": "bootstrap", "replicates": 400}


def interval(name, metric, scenarios=EVERY, **options):
    usual, how = standard(metric, "delong")

    def widths(sample):
        estimate = getattr(sample.curve(), metric)
        return width(estimate(**options)), width(estimate(**options, **how))

    def trial(sample):
        estimate = getattr(sample.curve(), metric)(**options)
        return covers(estimate, true(sample.scenario, metric, **options))

    return Method(name, trial, False, scenarios, widths, usual)


def difference(name, metric, paired=True, **options):
    usual, how = standard(metric, "wald")

    def estimate(sample, **how):
        other = (sample if paired else sample.another(1)).curve(1, sample.scenario.auc - WEAKER)
        test = rw.compare(sample.curve(), other, paired=paired, metric=metric, **options, **how)
        return test.difference

    def widths(sample):
        return width(estimate(sample)), width(estimate(sample, **how))

    def trial(sample):
        scenario, weaker = sample.scenario, sample.scenario.auc - WEAKER
        better, worse = (true(scenario, metric, auc, **options) for auc in (None, weaker))
        return covers(estimate(sample), better - worse)

    design = "Paired" if paired else "Unpaired"
    return Method(f"{design} difference: {name}", trial, False, EVERY, widths, usual)


def alike(sample, paired, count=2):
    return [sample.curve(i) if paired or not i else sample.another(i).curve() for i in range(count)]


def size(name, metric, scenarios=EVERY, **options):
    for paired in (True, False):

        def trial(sample, paired=paired):
            return rejects(
                rw.compare(*alike(sample, paired), paired=paired, metric=metric, **options)
            )

        yield Method(f"{name}, {'paired' if paired else 'unpaired'}", trial, True, scenarios)


@cache
def true_gaps(scenario):
    """Give a grid of a positive's score less a negative's, and the probability of each."""
    positive, negative = (
        Sample(scenario, None, truth, DEVIATES[None]).score() for truth in (True, False)
    )
    density = np.exp(-(DEVIATES**2) / 2)
    return np.subtract.outer(positive, negative), np.outer(density, density) / density.sum() ** 2


def kernel(sample):
    """A kernel estimates the area of the true curve under the same smoothing."""
    shape, (gaps, shares) = sample.curve().smooth("kernel"), true_gaps(sample.scenario)
    wins = ndtr(gaps / (np.sqrt(2) * shape.parameters["bandwidth"]))
    return covers(shape.area, (wins * shares).sum())


def binormal(sample):
    try:
        return covers(sample.curve().smooth().area, true(sample.scenario, "binormal"))
    except rw.UndefinedError:  # the classes hardly overlap, and the fit is refused
        return None


def hull(sample):
    return covers(sample.curve().hull().area, true(sample.scenario, "hull"))


def one_auc(sample):
    return rejects(sample.curve().auc_test(true(sample.scenario, "auc")))


def at_the_margin(sample):
    scenario, weaker = sample.scenario, sample.scenario.auc - WEAKER / 2
    margin = true(scenario, "auc") - true(scenario, "auc", weaker)
    return rejects(rw.compare(sample.curve(1, weaker), sample.curve(), paired=True, margin=margin))


def two_shares(sample):
    curve = sample.scenario.population()
    middle = curve.threshold[np.abs(curve.sensitivity + curve.fpr - 1).argmin()]
    options = {"metric": "sensitivity", "thresholds": (middle, middle)}
    return rejects(rw.compare(*alike(sample, False), paired=False, **options))


def venkatraman(paired):
    def trial(sample):
        # With one seed for all, every run would share the same few permutations.
        options = {
            "metric": "venkatraman",
            "replicates": 59,
            "seed": zlib.crc32(sample.noise.tobytes()),
        }
        return rejects(rw.compare(*alike(sample, paired), paired=paired, **options))

    return trial


def omnibus(paired):
    return lambda sample: rejects(rw.compare_all(alike(sample, paired, 3), paired=paired).omnibus)


def any_pair(sample):
    return any(
        pair.p_adjusted <= 0.05
        for pair in rw.compare_all(alike(sample, True, 3), paired=True).pairs
    )


LOW_FPR = {"fpr": (0, 0.1), "scale": "mean"}
HIGH_SENSITIVITY = {"sensitivity": (0.9, 1), "scale": "mean"}

METHODS = [
    interval("AUC and Gini", "auc"),
    interval("Partial AUC, FPR 0-0.1", "partial_auc", RECHECKED, **LOW_FPR),
    interval("Partial AUC, FPR 0.1-0.3", "partial_auc", RECHECKED, fpr=(0.1, 0.3), scale="mean"),
    interval("Partial AUC, sensitivity 0.9-1", "partial_auc", RECHECKED, **HIGH_SENSITIVITY),
    interval("Average precision", "pr_auc"),
    interval("Average precision at 10% prevalence", "pr_auc", prevalence=0.1),
    interval("Average precision at 2% prevalence", "pr_auc", prevalence=0.02),
    interval("PR integral", "pr_auc", method="integral"),
    interval(
        "PR Davis-Goadrich",
        "pr_auc",
        [s for s in EVERY if not s.weighted],
        method="davis-goadrich",
    ),
    interval("Equal error rate", "equal_error_rate"),
    Method("Hull area", hull, scenarios=[*EVERY, HOOKED]),
    Method("Binormal area", binormal, scenarios=EVERY),
    Method("Kernel area", kernel, scenarios=CONTINUOUS),
    difference("AUC", "auc"),
    difference("AUC", "auc", paired=False),
    difference("partial AUC, FPR 0-0.1", "partial_auc", **LOW_FPR),
    difference("average precision", "pr_auc"),
    difference("sensitivity at specificity 0.9", "sensitivity", specificity=0.9),
    Method("AUC against 0.5", lambda sample: rejects(sample.curve(0, 0.5).auc_test()), True, EVERY),
    Method("AUC against its true value", one_auc, True, EVERY),
    *size("AUC", "auc"),
    *size("Partial AUC, FPR 0-0.1", "partial_auc", RECHECKED, **LOW_FPR),
    *size("Partial AUC, sensitivity 0.9-1", "partial_auc", RECHECKED, **HIGH_SENSITIVITY),
    *size("Average precision", "pr_auc"),
    *size("Average precision at 10% prevalence", "pr_auc", prevalence=0.1),
    *size("Sensitivity at specificity 0.9", "sensitivity", specificity=0.9),
    *size("Specificity at sensitivity 0.9", "specificity", sensitivity=0.9),
    *size("KS", "ks"),
    *size("Equal error rate", "equal_error_rate"),
    Method("Venkatraman, paired", venkatraman(True), True, PLAIN),
    Method("Venkatraman, unpaired", venkatraman(False), True, PLAIN),
    Method("Sensitivity at a threshold, unpaired", two_shares, True, EVERY),
    Method("Non-inferiority at the margin", at_the_margin, True, RECHECKED),
    Method("Three AUCs, paired", omnibus(True), True, RECHECKED),
    Method("Three AUCs, unpaired", omnibus(False), True, RECHECKED),
    Method("Any of three pairs, Holm", any_pair, True, EVERY),
]
