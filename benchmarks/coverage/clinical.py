"""Combined markers, calibration, net benefit and reclassification.

``python -m benchmarks.coverage.clinical`` runs the study of combinations on pure noise.
"""

from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

import rocwise as rw
from benchmarks.coverage.cutoffs import once
from benchmarks.coverage.risk_bootstrap import Replicates
from benchmarks.coverage.scenarios import CORRELATION, HARD, HELD_OUT, SCENARIOS, SCORES
from benchmarks.coverage.study import Method, covers, rejects, width

THRESHOLDS = np.array([0.5, 0.75, 1, 1.25, 1.5])  # times the prevalence
BETWEEN_MARKERS = CORRELATION + (1 - CORRELATION) * np.eye(SCORES)
EVERY = [*SCENARIOS, *HARD, *HELD_OUT]
CONTINUOUS = [s for s in SCENARIOS if not s.graded]
LOGISTIC = [s for s in CONTINUOUS if s.sd == 1 and s.name != "20, 0.9"]


@cache
def best_line(scenario):
    """Fit a skewed score's risk to its logarithm: give the intercept, slope and centre."""
    score, pos, neg = scores(scenario)
    logged = np.log(score + 0.1)
    centre = (pos + neg) @ logged
    line = fit_line(logged - centre, pos, neg)
    return line.intercept_.item(), line.coef_.item(), centre


def fit_line(values, pos, neg):
    return LogisticRegression(C=np.inf, tol=1e-10).fit(
        np.tile(values, 2)[:, None], np.repeat([1, 0], len(values)), np.append(pos, neg) * 1e4
    )


def scores(scenario):
    """Give each score, with the shares of everyone who have it as positives and negatives."""
    true = scenario.population()
    score = np.arange(5)[::-1] if scenario.graded else true.threshold[1:].clip(-8) + 0.0005
    if scenario.shape != "normal":
        score = true.threshold[1:].clip(0) * 1.0025
    pos, neg = np.diff(true.sensitivity), np.diff(true.fpr)
    return score, pos * true.prevalence, neg * (1 - true.prevalence)


def probability(scenario, score):
    """Turn scores into the probabilities of a model that is somewhat too sure and too high."""
    if scenario.shape != "normal":
        intercept, slope, centre = best_line(scenario)
        return expit(intercept + 0.2 + 1.2 * slope * (np.log(score + 0.1) - centre))
    centre = 2 if scenario.graded else scenario.shift / 2
    slope = 1.2 * scenario.shift / scenario.sd**2 * (0.8 if scenario.graded else 1)
    return expit(logit(scenario.prevalence) + 0.2 + slope * (score - centre))


@cache
def population(scenario):
    score, pos, neg = scores(scenario)
    return probability(scenario, score), pos, neg


@cache
def true_calibration(scenario):
    p, pos, neg = population(scenario)
    p = p.clip(1e-15, 1 - 1e-15)
    line = fit_line(logit(p), pos, neg)
    return {
        "slope": line.coef_.item(),
        "intercept": brentq(lambda a: pos.sum() - (pos + neg) @ expit(a + logit(p)), -9, 9),
        "observed_expected": pos.sum() / ((pos + neg) @ p),
        "brier": pos @ (1 - p) ** 2 + neg @ p**2,
        "log_loss": -(pos @ np.log(p) + neg @ np.log1p(-p)),
    }


def risk_curve(sample, which=0):
    return rw.roc(sample.truth, probability(sample.scenario, sample.score(which)), **sample.design)


first_curve = once(risk_curve)
calibration = once(lambda sample: first_curve(sample).calibration(binning="uniform", bins=5))


def given(estimate, true):
    """Tell whether an interval covers, or give ``None`` if there is none."""
    return None if estimate is None or estimate.low is None else covers(estimate, true)


@once
def replicates(sample):
    return Replicates(sample, *(probability(sample.scenario, sample.score(k)) for k in (0, 1)))


def beside_bootstrap(label, trial, ours, resampled):
    """Make a method whose width is ``ours(sample)``, and the bootstrap's that of ``resampled``."""

    def widths(sample):
        with np.errstate(all="ignore"):
            low, high = np.nanquantile(resampled(sample), [0.025, 0.975], axis=0)
        return ours(sample), np.mean(high - low)

    return Method(label, trial, False, EVERY, widths, "Bootstrap")


def calibrated(label, name):
    def estimate(sample):
        return getattr(calibration(sample), name)

    return beside_bootstrap(
        label,
        lambda sample: given(estimate(sample), true_calibration(sample.scenario)[name]),
        lambda sample: width(estimate(sample)) if estimate(sample) else np.nan,
        lambda sample: getattr(replicates(sample), name)(),
    )


def share_inside(band, true):
    return np.mean((band.low - 1e-12 <= true) & (true <= band.high + 1e-12))


def smooth_band(sample):
    scenario, smooth = sample.scenario, calibration(sample).smooth
    if smooth is None:
        return False
    at_0, at_1 = logit(probability(scenario, np.arange(2)))
    score = (logit(smooth.predicted) - at_0) / (at_1 - at_0)
    ratio = norm.logpdf(score, scenario.shift, scenario.sd) - norm.logpdf(score)
    return share_inside(smooth, expit(logit(scenario.prevalence) + ratio))


@cache
def true_groups(scenario):
    p, pos, neg = population(scenario)
    group = (p * 5).astype(int).clip(0, 4)
    return np.bincount(group, pos, 5) / np.bincount(group, pos + neg, 5).clip(1e-300)


def grouped_points(sample):
    groups = calibration(sample).groups
    return share_inside(groups, true_groups(sample.scenario)[(groups.predicted * 5).astype(int)])


@cache
def true_benefit(scenario):
    (p, pos, neg), risks = population(scenario), THRESHOLDS * scenario.prevalence
    treated = p >= risks[:, None]
    return treated @ pos - treated @ neg * risks / (1 - risks)


def benefit(label, restated):
    def options(sample):
        prevalence = sample.scenario.prevalence
        return {
            "thresholds": THRESHOLDS * prevalence,
            "prevalence": prevalence if restated else None,
        }

    band = once(lambda sample: first_curve(sample).net_benefit(**options(sample)))
    return beside_bootstrap(
        label,
        lambda sample: share_inside(band(sample), true_benefit(sample.scenario)),
        lambda sample: np.mean(band(sample).high - band(sample).low),
        lambda sample: replicates(sample).net_benefit(**options(sample)),
    )


def categories(sample):
    return np.array([0.6, 1.4]) * sample.scenario.prevalence


@once
def reclassified(sample):
    """Compare two equally good models, so that every true gain is 0."""
    both = first_curve(sample), risk_curve(sample, 1)
    return rw.reclassification(*both), rw.reclassification(*both, thresholds=categories(sample))


def gain(label, name, by_category=True):
    def estimate(sample):
        return getattr(reclassified(sample)[by_category], name)

    return beside_bootstrap(
        label,
        lambda sample: given(estimate(sample), 0),
        lambda sample: width(estimate(sample)),
        lambda sample: replicates(sample).gains(categories(sample) if by_category else None)[name],
    )


@cache
def true_slopes(scenario):
    """The third marker adds nothing, and the best combination has the scenario's AUC."""
    slopes = np.array([1, 0.5, 0])
    return slopes * scenario.shift / np.sqrt(slopes @ BETWEEN_MARKERS @ slopes)


@once
def combination(sample):
    shifts = BETWEEN_MARKERS @ true_slopes(sample.scenario)
    markers = sample.noise.T + np.outer(sample.truth, shifts)
    return rw.combine(sample.truth, markers, **sample.design)


def odds_ratios(sample):
    pairs = zip(combination(sample).terms, np.exp(true_slopes(sample.scenario)), strict=True)
    return np.mean([covers(term.odds_ratio, true) for term, true in pairs])


METHODS = [
    calibrated("Calibration slope", "slope"),
    calibrated("Calibration intercept", "intercept"),
    calibrated("Observed / expected", "observed_expected"),
    calibrated("Brier score", "brier"),
    calibrated("Log loss", "log_loss"),
    Method("Calibration band", smooth_band, scenarios=CONTINUOUS),
    Method("Calibration groups", grouped_points, scenarios=EVERY),
    benefit("Net benefit", restated=False),
    benefit("Net benefit at a prevalence", restated=True),
    gain("NRI for events", "nri_events"),
    gain("NRI for non-events", "nri_non_events"),
    gain("NRI", "nri"),
    gain("NRI, category-free", "nri", by_category=False),
    gain("IDI", "idi"),
    Method("Odds ratios", odds_ratios, scenarios=LOGISTIC),
    Method("A marker adds", lambda s: rejects(combination(s).terms[2].test), True, LOGISTIC),
]


def on_noise(runs, patients=60, markers=3):
    """Give each AUC's mean, how often its interval lies above 0.5, and how often it holds 0.5."""
    truth = np.arange(patients) % 2
    samples = (np.random.default_rng(run).normal(size=(patients, markers)) for run in range(runs))
    models = (rw.combine(truth, sample) for sample in samples)
    aucs = ((m.auc, m.validated_curve.auc(), m.apparent_auc) for m in models)
    found = [[(auc.value, auc.low > 0.5, covers(auc, 0.5)) for auc in three] for three in aucs]
    names = ("Cross-validated", "DeLong on pooled out-of-fold scores", "Apparent")
    return dict(zip(names, np.mean(found, axis=0), strict=True))


if __name__ == "__main__":
    print("| AUC | Mean | Wholly above 0.5 | Covers 0.5 |\n| --- | --: | --: | --: |")
    for name, (mean, above, covered) in on_noise(300).items():
        print(f"| {name} | {mean:.3f} | {above:.1%} | {covered:.1%} |")
