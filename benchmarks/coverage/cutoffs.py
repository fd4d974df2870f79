"""Coverage of the intervals at cut-offs and along bands, and the size of their tests."""

from functools import cache, partial

import numpy as np

import rocwise as rw
from benchmarks.coverage.scenarios import FRESH, HARD, HELD_OUT, SCENARIOS, Scenario
from benchmarks.coverage.study import Method, covers, rejects, width
from rocwise.inference.intervals import critical
from rocwise.points.rates import rate

REPLICATES = 400  # of the default 2,000, to save time
BOOTSTRAP = "Percentile bootstrap"
SHARES = ("sensitivity", "specificity", "ppv", "npv", "accuracy")
SUMMARIES = ("youden", "f_score", "g_score", "mcc", "kappa")
RATIOS = ("lr_positive", "lr_negative", "odds_ratio")

HUGE = Scenario("grouped", 1500, 4500, 0.8)  # takes the large-sample form
EVERY = (*SCENARIOS, *HARD, *HELD_OUT)
CHOSEN = (*EVERY, HUGE)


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
    return np.mean([covers(rates[name], value) for name, value in true.items()]) if true else None


def mean_width(rates, names):
    return np.mean([width(rates[name]) if name in rates else np.nan for name in names])


def place(true, total):
    """Give the point of a true curve whose sensitivity and false positive rate add up to this."""
    return np.abs(true.sensitivity + true.fpr - total)[:-1].argmin()


@once
def given(sample):
    """Draw the threshold anew in each run, so that a discrete interval is judged over rates."""
    true = sample.scenario.population()
    at = place(true, sample.rng.uniform(0.6, 1.4))
    return sample.curve().cutoff(threshold=true.threshold[at]), true_cells(sample.scenario)[:, at]


def at_given(label, names, prevalence=None):
    def trial(sample):
        cutoff, cells = given(sample)
        rates = cutoff.at_prevalence(prevalence) if prevalence else cutoff.rates
        return share_covered(rates, names, cells, prevalence)

    def widths(sample):
        cutoff = given(sample)[0]
        shares = (cutoff.sensitivity.value, cutoff.specificity.value)
        sizes = np.bincount(sample.truth)[::-1]
        wald = 2 * critical(0.95) * np.sqrt(np.multiply(shares, np.subtract(1, shares)) / sizes)
        return mean_width(cutoff.rates, names), wald.mean()

    beside = (widths, "Wald") if names == SHARES[:2] else ()
    return Method(f"Given threshold: {label}", trial, False, EVERY, *beside)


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
                limits = sample.scenario.population().threshold.clip(-1e12, 1e12)
                at = np.abs(limits - np.clip(cutoff(sample).threshold, -1e12, 1e12)).argmin()
                cells = true_cells(sample.scenario)[:, at]
            return share_covered(cutoff(sample).rates, names, cells)

        def widths(sample):
            return mean_width(cutoff(sample).rates, names), mean_width(cutoff(sample).fixed, names)

        beside = (widths, "Fixed threshold") if names not in (None, RATIOS) else ()
        where = (*scenarios, *FRESH) if names in (None, RATIOS) else scenarios
        return Method(f"{title}: {label}", trial, False, where, *beside)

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

    def widths(sample):
        found = partial(sample.curve().interpolate, **{fixed: 0.9}, replicates=REPLICATES)
        return width(found()), width(found(ci="bootstrap"))

    return Method(f"Interpolated, at a {fixed}", trial, False, EVERY, widths, BOOTSTRAP)


def in_band(simultaneous):
    grid = None if simultaneous else np.arange(1, 50, 6) / 50

    @once
    def band(sample):
        try:
            return sample.curve().band(fpr=grid, simultaneous=simultaneous)
        except rw.UndefinedError:
            return None

    def trial(sample):
        true, found = sample.scenario.population(), band(sample)
        if found is None:
            return None
        height = np.interp(found.fpr, true.fpr, true.sensitivity)
        inside = (found.low <= height + 1e-12) & (height - 1e-12 <= found.high)
        return inside.all() if simultaneous else inside.mean()

    def widths(sample):
        if band(sample) is None:
            return np.nan, np.nan
        usual = sample.curve().band(fpr=grid, ci="bootstrap", replicates=REPLICATES)
        return [np.mean(each.high - each.low) for each in (band(sample), usual)]

    name = "Simultaneous band" if simultaneous else "Pointwise band"
    return Method(name, trial, False, EVERY, widths, f"{BOOTSTRAP}, pointwise")


def paired(sample, auc=None, **options):
    """Compare with an equally good score that the sampling weights do not depend on."""
    return rw.compare(sample.curve(1), sample.curve(2, auc), paired=True, **options)


def mcnemar_rejects(sample):
    true = sample.scenario.population()
    return rejects(
        paired(sample, metric="sensitivity", thresholds=[true.threshold[place(true, 1)]] * 2)
    )


@once
def at_two_cutoffs(sample):
    true = sample.scenario.population()
    at = place(true, 1)
    places = [at, min(place(true, 0.8), at - 1)]
    found = paired(sample, metric="sensitivity", thresholds=true.threshold[places].tolist())
    return found.difference, np.subtract(*true.sensitivity[places])


def paired_widths(sample):
    found = at_two_cutoffs(sample)[0]
    return width(found), 2 * critical(0.95) * (found.se or np.nan)


def fixed_rate_rejects(sample):
    return rejects(paired(sample, metric="sensitivity", specificity=0.9))


def said_to_cross(sample):
    """Equal curves are the hardest case of curves that do not cross."""
    return bool(rw.dominance(sample.curve(1), sample.curve(2)).crossings)


def said_to_be_useful(sample):
    """Risks that are noise beat neither plain policy at any threshold."""
    share = sample.scenario.prevalence
    risks = sample.rng.beta(10 * share, 10 * (1 - share), len(sample.truth))
    return bool(rw.roc(sample.truth, risks, **sample.design).net_benefit().useful)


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
    Method(
        "Paired difference at cut-offs",
        lambda sample: covers(*at_two_cutoffs(sample)),
        False,
        EVERY,
        paired_widths,
        "Wald",
    ),
    Method("McNemar", mcnemar_rejects, True, EVERY),
    Method("Paired, sensitivity at specificity 0.9", fixed_rate_rejects, True, EVERY),
    Method("Equal curves said to cross", said_to_cross, True, EVERY),
    Method("Noise said to have net benefit", said_to_be_useful, True, EVERY),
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
