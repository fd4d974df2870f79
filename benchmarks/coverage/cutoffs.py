"""Coverage of the intervals at cut-offs and along bands, and the size of their tests."""

from functools import cache

import numpy as np

import rocwise as rw
from benchmarks.coverage.scenarios import SCENARIOS, Scenario
from benchmarks.coverage.study import Method, covers, rejects
from rocwise.stats.rates import rate

REPLICATES = 400  # of the default 2,000, to save time
SHARES = ("sensitivity", "specificity", "ppv", "npv", "accuracy")
SUMMARIES = ("youden", "f_score", "g_score", "mcc", "kappa")
RATIOS = ("lr_positive", "lr_negative", "odds_ratio")

HUGE = Scenario("grouped", 1500, 4500, 0.8)  # takes the large-sample form
CHOSEN = (*SCENARIOS, HUGE)


@cache
def true_cells(scenario):
    true = scenario.population()
    positive, negative = true.prevalence, 1 - true.prevalence
    tp, fp = true.sensitivity * positive, true.fpr * negative
    return np.array([tp, fp, negative - fp, positive - tp])


def once(work):
    """Let several methods share what is worked out from the sample in hand."""
    last = {}

    def shared(sample):
        if last.get("sample") is not sample:
            last.update(sample=sample, result=work(sample))
        return last["result"]

    return shared


def share_covered(rates, names, cells, prevalence=None):
    """Judge the rates that are defined on the sample."""
    true = {name: rate(name, *cells, prevalence=prevalence) for name in names if name in rates}
    return np.mean([covers(rates[name], value) for name, value in true.items()] or [0.0])


@once
def given(sample):
    """Draw the threshold anew in each run, so that a discrete interval is judged over rates."""
    true = sample.scenario.population()
    at = np.abs(true.sensitivity + true.fpr - sample.rng.uniform(0.6, 1.4)).argmin()
    return sample.curve().cutoff(threshold=true.threshold[at]), true_cells(sample.scenario)[:, at]


def at_given(label, names, prevalence=None):
    def trial(sample):
        cutoff, cells = given(sample)
        rates = cutoff.at_prevalence(prevalence) if prevalence else cutoff.rates
        return share_covered(rates, names, cells, prevalence)

    return Method(f"Given threshold: {label}", trial)


def at_chosen(title, options, merit, rows, scenarios=CHOSEN):
    """Judge a chosen cut-off against the one that the same rule chooses in the population.

    A rate "delivered" is instead the true rate at the threshold that was chosen.
    """

    @cache
    def truth(scenario):
        at = np.nanargmax(merit(true_cells(scenario)))
        return scenario.population().threshold[at], true_cells(scenario)[:, at]

    cutoff = once(lambda sample: sample.curve().cutoff(**options, replicates=REPLICATES))

    def method(label, names):
        def trial(sample):
            threshold, cells = truth(sample.scenario)
            if names is None:
                return covers(cutoff(sample).threshold_interval, threshold)
            if "delivered" in label:
                limits = sample.scenario.population().threshold
                at = np.abs(limits - np.clip(cutoff(sample).threshold, -99, 99)).argmin()
                cells = true_cells(sample.scenario)[:, at]
            return share_covered(cutoff(sample).rates, names, cells)

        return Method(f"{title}: {label}", trial, scenarios=scenarios)

    return [method(label, names) for label, names in rows.items()]


def with_floor(floor, best):
    return lambda cells: np.where(rate(floor, *cells) >= 0.9, rate(best, *cells), -1)


def interpolated(fixed):
    def trial(sample):
        true, at = sample.scenario.population(), sample.rng.uniform(0.8, 0.95)
        if fixed == "specificity":
            value = np.interp(1 - at, true.fpr, true.sensitivity)
        else:
            value = 1 - np.interp(at, true.sensitivity, true.fpr)
        return covers(sample.curve().interpolate(**{fixed: at}), value)

    return Method(f"Interpolated, at a {fixed}", trial)


def in_band(simultaneous):
    def trial(sample):
        true = sample.scenario.population()
        grid = None if simultaneous else np.arange(1, 50, 6) / 50
        band = sample.curve().band(fpr=grid, simultaneous=simultaneous)
        height = np.interp(band.fpr, true.fpr, true.sensitivity)
        inside = (band.low <= height) & (height <= band.high)
        return inside.all() if simultaneous else inside.mean()

    return Method("Simultaneous band" if simultaneous else "Pointwise band", trial)


def paired(sample, auc=None, **options):
    """Compare with an equally good score that the sampling weights do not depend on."""
    return rw.compare(sample.curve(1), sample.curve(2, auc), paired=True, **options)


def at_middle(sample):
    return 1.5 if sample.scenario.graded else sample.scenario.shift / 2


def mcnemar_rejects(sample):
    return rejects(paired(sample, metric="sensitivity", thresholds=[at_middle(sample)] * 2))


def tango_covers(sample):
    scenario, threshold = sample.scenario, at_middle(sample)
    at = np.abs(scenario.population().threshold - threshold).argmin()
    other = at - 1 if scenario.graded else at - 400
    true = scenario.population()
    found = paired(sample, metric="sensitivity", thresholds=true.threshold[[at, other]].tolist())
    return covers(found.difference, true.sensitivity[at] - true.sensitivity[other])


def fixed_rate_rejects(sample):
    return rejects(paired(sample, metric="sensitivity", specificity=0.9))


PREDICTIVE = {"PPV, NPV": ["ppv", "npv"], "ratios": RATIOS}
FAST = [
    at_given("sensitivity, specificity", SHARES[:2]),
    at_given("PPV, NPV, accuracy", SHARES[2:]),
    at_given("Youden, F, G, MCC, kappa", SUMMARIES),
    at_given("ratios", RATIOS),
    at_given("PPV, NPV at 10% prevalence", ["ppv", "npv"], 0.1),
    interpolated("specificity"),
    interpolated("sensitivity"),
    in_band(simultaneous=False),
    in_band(simultaneous=True),
    Method("Paired difference at cut-offs", tango_covers),
    Method("McNemar", mcnemar_rejects, test=True),
    Method("Paired, sensitivity at specificity 0.9", fixed_rate_rejects, test=True),
]
YOUDEN = at_chosen(
    "Youden's cut-off",
    {},
    lambda cells: rate("youden", *cells),
    {"index": ["youden"], "sensitivity, specificity": SHARES[:2], **PREDICTIVE, "threshold": None},
)
FLOOR = at_chosen(
    "Specificity ≥ 0.9",
    {"specificity": 0.9},
    with_floor("specificity", "sensitivity"),
    {
        "sensitivity": SHARES[:1],
        "specificity delivered": SHARES[1:2],
        **PREDICTIVE,
        "threshold": None,
    },
)
F_SCORE = at_chosen(
    "Best F1",
    {"criterion": "f_score"},
    lambda cells: rate("f_score", *cells),
    {"F1": ["f_score"], "sensitivity, PPV": ["sensitivity", "ppv"], "threshold": None},
)
METHODS = FAST + YOUDEN + FLOOR + F_SCORE
