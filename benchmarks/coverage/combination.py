"""A combination of markers, judged by what the fitted model does in a large new population."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit, ndtri
from scipy.stats import mannwhitneyu
from sklearn.linear_model import LogisticRegression

import rocwise as rw
from benchmarks.coverage.cutoffs import once
from benchmarks.coverage.scenarios import HARD, HELD_OUT, SCENARIOS, Sample, Scenario, _noise
from benchmarks.coverage.study import Method, covers, rejects, width
from rocwise.analyses.models.added_value import added_value_test, spline_terms
from rocwise.analyses.models.logistic import Regression, standardise

NEW_SUBJECTS = 5_000  # of each class
REPLICATES = 200
SEEN = [s for s in SCENARIOS if s.judged and s.name not in ("rare", "large")]
EVERY = [*SEEN, Scenario("weak", 40, 60, 0.58), *HARD, *HELD_OUT]


def markers(sample):
    """Give the scenario's score, a weaker one, and four of noise."""
    noise = sample.rng.standard_normal((len(sample.truth), 4))
    weaker = sample.score(1, auc=(0.5 + sample.scenario.auc) / 2)
    return np.column_stack([sample.score(), weaker, noise])


@cache
def population(scenario):
    rng, truth = np.random.default_rng(0), np.arange(2 * NEW_SUBJECTS) < NEW_SUBJECTS
    weight = np.where(truth, scenario.prevalence, 1 - scenario.prevalence)
    return truth, markers(Sample(scenario, rng, truth, _noise(rng, len(truth)))), weight


@dataclass
class Fitted:
    model: object
    log_odds: np.ndarray  # in the population
    calibration: object


@once
def fitted(sample):
    model = rw.combine(sample.truth, markers(sample), **sample.design)
    new = model.evaluate(*population(sample.scenario)[:2]).source.log_odds.rows.score
    return Fitted(model, new, model.validated_curve.calibration())


def validated_auc(sample):
    found = fitted(sample)
    true = mannwhitneyu(*np.split(found.log_odds, 2)).statistic / NEW_SUBJECTS**2
    return covers(found.model.auc, true)


def slope(sample):
    found, (truth, _markers, weight) = fitted(sample), population(sample.scenario)
    if (estimate := found.calibration.slope) is None or estimate.low is None:
        return None
    line = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-6)
    return covers(estimate, line.fit(found.log_odds[:, None], truth, weight).coef_.item())


def brier(sample):
    found, (truth, _markers, weight) = fitted(sample), population(sample.scenario)
    true = np.average((truth - expit(found.log_odds)) ** 2, weights=weight)
    return None if found.calibration.brier.low is None else covers(found.calibration.brier, true)


cutoff = once(lambda sample: fitted(sample).model.curve.cutoff(replicates=REPLICATES))


def true_rates(sample):
    """Give the rates of the fitted model, at its chosen threshold, in the population."""
    called = expit(fitted(sample).log_odds) >= cutoff(sample).threshold
    sensitivity, specificity = called[:NEW_SUBJECTS].mean(), 1 - called[NEW_SUBJECTS:].mean()
    youden = sensitivity + specificity - 1
    return {"sensitivity": sensitivity, "specificity": specificity, "youden": youden}


def rate(name, label):
    return Method(
        label,
        lambda sample: covers(cutoff(sample).rates[name], true_rates(sample)[name]),
        scenarios=EVERY,
        widths=lambda s: (width(cutoff(s).rates[name]), width(cutoff(s).fixed[name])),
        standard="Fixed threshold",
    )


def useless_adds(sample):
    """Test a marker that follows the ranks of the score, and says nothing more."""
    scenario = sample.scenario
    true, score = scenario.population(), sample.score()
    above = true.prevalence * true.sensitivity + (1 - true.prevalence) * true.fpr
    share = np.interp(score, true.threshold[-2:0:-1], above[-2:0:-1]).clip(1e-4, 1 - 1e-4)
    noise = sample.rng.spawn(1)[0].standard_normal(len(score))  # whatever else has been drawn
    useless = -0.7 * ndtri(share) + 0.7 * noise
    # This is `Term.test`, without the intervals of the terms, which are slow under separation.
    model = Regression(standardise(np.stack([score, useless]))[0], sample.curve().source.rows)
    found = added_value_test(model, [2], [] if (rows := spline_terms(model, 1)) is None else [rows])
    return None if found.p_value is None else rejects(found)


@once
def plain(sample):
    """Give the curve of the out-of-fold probabilities, as if their model had been fixed."""
    rows = fitted(sample).model.validated_curve.source.rows
    return rw.roc(rows.truth, rows.score, **sample.design)


def auc_widths(sample):
    return width(fitted(sample).model.auc), width(plain(sample).auc(ci="delong"))


def calibration_widths(name):
    def widths(sample):
        both = fitted(sample).calibration, plain(sample).calibration()
        return [width(found) if (found := getattr(one, name)) else np.nan for one in both]

    return widths


METHODS = [
    Method("Cross-validated AUC", validated_auc, False, EVERY, auc_widths, "DeLong"),
    Method("Calibration slope", slope, False, EVERY, calibration_widths("slope"), "Fixed model"),
    Method("Brier score", brier, False, EVERY, calibration_widths("brier"), "Fixed model"),
    rate("sensitivity", "Sensitivity at the cut-off"),
    rate("specificity", "Specificity at the cut-off"),
    rate("youden", "Youden index at the cut-off"),
    Method("A useless marker improves the fit", useless_adds, True, EVERY),
]
