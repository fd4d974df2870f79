"""Coverage of the paper's intervals, for the true rates at the cut-off that it prints."""

from functools import partial

import numpy as np

import rocwise as rw
from benchmarks.coverage.combination import markers, population
from benchmarks.coverage.cutoffs import mean_width, once, share_covered, true_cells
from benchmarks.coverage.scenarios import Recheck
from benchmarks.coverage.study import Method

REPLICATES = 50  # only their mean optimism is used

# A first form of the interval missed on these two, and was changed.
SEEN = (Recheck("n = 40", 15, 25, 0.8), Recheck("30 clusters", 60, 90, 0.8, clusters=30))
# These were drawn up after that, and nothing was changed for them.
UNSEEN = (
    Recheck("skewed", 45, 120, 0.72, sd=1.8, shape="lognormal"),
    Recheck("gamma", 28, 52, 0.9, sd=1.3, shape="gamma"),
    Recheck("unmarked", 32, 100, 0.82, shape="mixed"),
    Recheck("weak", 45, 55, 0.63),
    Recheck("5 ratings", 36, 64, 0.8, sd=1.3, graded=True),
    Recheck("n = 36", 16, 20, 0.85),
    Recheck("24 clusters", 50, 94, 0.78, clusters=24),
)
RULES = {
    "Youden": {},
    "Top-left": {"criterion": "top-left"},
    "Best accuracy": {"criterion": "accuracy"},
    "Specificity ≥ 0.9": {"specificity": 0.9},
    "Sensitivity ≥ 0.95": {"sensitivity": 0.95},
}
RATES = {"sensitivity": "sensitivity", "specificity": "specificity", "PPV": "ppv", "NPV": "npv"}


def of_score(options, sample):
    """Give the cut-off that a sample chooses, and the true table at its threshold."""
    cutoff = sample.curve().cutoff(**options, replicates=REPLICATES)
    limits = sample.scenario.population().threshold.clip(-1e12, 1e12)
    at = np.abs(limits - np.clip(cutoff.threshold, -1e12, 1e12)).argmin()
    return cutoff, true_cells(sample.scenario)[:, at]


def of_model(sample):
    """Do the same for two markers and four of noise, fitted to the sample."""
    model = rw.combine(sample.truth, markers(sample), **sample.design)
    cutoff = model.curve.cutoff(replicates=REPLICATES)
    truth, new, weight = population(sample.scenario)
    called = cutoff.predict(model.predict(new))
    cells = (truth & called, ~truth & called, ~truth & ~called, truth & ~called)
    return cutoff, np.array([weight[cell].sum() for cell in cells])


def at_printed(title, choose, scenarios=(*UNSEEN, *SEEN)):
    chosen = once(choose)

    def method(label, name):
        def trial(sample):
            cutoff, cells = chosen(sample)
            return share_covered(cutoff.delivered, [name], cells)

        def widths(sample):
            cutoff = chosen(sample)[0]
            return mean_width(cutoff.delivered, [name]), mean_width(cutoff.fixed, [name])

        return Method(f"{title}: {label}", trial, False, scenarios, widths, "Wilson")

    return [method(label, name) for label, name in RATES.items()]


METHODS = [m for title, how in RULES.items() for m in at_printed(title, partial(of_score, how))]
METHODS += at_printed(
    "Fitted model, Youden", of_model, [*(UNSEEN[at] for at in (0, 3, 5)), SEEN[0]]
)
