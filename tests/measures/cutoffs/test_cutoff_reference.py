"""Cut-offs and their rates against pROC, cutpointr, statsmodels, SciPy and the traps."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from rocwise.points.rates import rate
from tests import reference
from tests.reference import TRAPS, cases, check

CRITERIA = {
    "youden": ("youden", None),
    "closest_top_left": ("top-left", None),
    "max_accuracy": ("accuracy", lambda c: c.accuracy),
    "max_f1": ("f_score", lambda c: c.f_score),
    "max_kappa": ("kappa", lambda c: c.kappa),
    "sensitivity_equals_specificity": ("equal", lambda c: abs(c.fnr.value - c.fpr.value)),
    "max_sensitivity_times_specificity": (
        "product",
        lambda c: c.sensitivity.value * c.specificity.value,
    ),
    "max_sensitivity": (None, lambda c: c.sensitivity),
    "max_specificity": (None, lambda c: c.specificity),
    "min_total_cost": ("cost", lambda c: c.fp + 4 * c.fn),
}
OPTIONS = {
    "false_negative_cost_ratio": "cost",
    "false_negative_cost": "cost",
    "prevalence": "prevalence",
    "specificity_at_least": "specificity",
    "sensitivity_at_least": "sensitivity",
}


def check_optima(case):
    given, expect = case["given"], case["expect"]
    criterion, value = CRITERIA[given["criterion"]]
    options = {ours: given[theirs] for theirs, ours in OPTIONS.items() if theirs in given}
    cutoff = reference.curve(case).cutoff(criterion, **options)
    ties = sorted(cutoff.ties, key=lambda point: point.threshold)
    if criterion is None:
        # cutpointr also lists the points that reach the value with a worse other rate.
        at = np.argmax(np.add(expect["sensitivity"], expect["specificity"]))
        expect = {key: x[at : at + 1] if isinstance(x, list) else x for key, x in expect.items()}
    names = ("sensitivity", "specificity", "accuracy")
    check(
        case | {"expect": expect},
        threshold=[point.threshold for point in ties],
        observed_threshold=[point.observed for point in ties],
        value=value and float(value(cutoff)),
        **{name: [rate(name, *point.cells) for point in ties] for name in names},
    )
    assert cutoff.tp == max(point.tp for point in ties)


@cases("cutoff")
def test_optimal_cutoffs(case):
    check_optima(case)


@cases("published", "best_cutoff")
def test_published_cutoff(case):
    check_optima(case)


@cases("at_threshold")
def test_rates_at_given_thresholds(case):
    curve = reference.curve(case)
    found = [curve.cutoff(threshold=float(t)) for t in case["given"]["thresholds"]]
    got = {cell: [getattr(c, cell) for c in found] for cell in ("tp", "fp", "tn", "fn")}
    for name in (*found[0].rates, *found[0].rates.undefined):
        got[name] = np.array([float(c.rates.get(name, np.nan)) for c in found])
    check(
        case,
        **got,
        false_positive_rate=got["fpr"],
        false_negative_rate=got["fnr"],
        false_discovery_rate=1 - got["ppv"],
        false_omission_rate=1 - got["npv"],
        error_rate=1 - got["accuracy"],
        sensitivity_plus_specificity=1 + got["youden"],
        squared_distance_to_top_left=got["fpr"] ** 2 + got["fnr"] ** 2,
    )


@cases("intervals")
def test_intervals_at_a_given_threshold(case):
    given = case["given"]
    exact = given["method"].startswith(("Clopper", "conditional"))
    cutoff = reference.curve(case).cutoff(
        threshold=given["threshold"], level=given["confidence"], ci="exact" if exact else "auto"
    )
    got = {
        name: {"estimate": found.value, "lower": found.low, "upper": found.high}
        for name, found in cutoff.rates.items()
    }
    check(case, **got, tp=cutoff.tp, fp=cutoff.fp, tn=cutoff.tn, fn=cutoff.fn)


@cases("at_fixed_rate")
def test_interpolated_rates(case):
    curve, (wanted,) = reference.curve(case), case["expect"]
    fixed = "sensitivity" if wanted == "specificity" else "specificity"
    check(case, **{wanted: [curve.interpolate(**{fixed: x}).value for x in case["given"][fixed]]})


@cases(
    "monte_carlo", "bootstrap_sensitivity_at_specificity", "bootstrap_specificity_at_sensitivity"
)
def test_bootstrap_at_a_fixed_rate(case):
    given, curve = case["given"], reference.curve(case)
    fixed = {name: given[name] for name in ("sensitivity", "specificity") if name in given}
    options = {"ci": "bootstrap", "replicates": given["replicates"], "level": given["confidence"]}
    found = curve.interpolate(**fixed, **options)
    check(case, lower=found.low, upper=found.high)
    if "specificity" in fixed:
        band = curve.band(fpr=[1 - fixed["specificity"]], **options)
        check(case, lower=band.low[0], upper=band.high[0])


@pytest.mark.parametrize("name", ["adjacent-floats", "printed-cutoff"])
def test_traps_of_close_scores(name):
    given, expect = TRAPS[name]["input"], TRAPS[name]["expect"]
    curve = rw.roc(given["truth"], given["score"])
    cutoff = curve.cutoff()
    assert (cutoff.observed, cutoff.rule) == (expect["youden_observed"], expect["rule"])
    for threshold in (cutoff.threshold, float(cutoff.text.split()[1])):
        again = curve.cutoff(threshold=threshold)
        assert again.sensitivity == expect["sensitivity"]
        assert again.specificity == expect["specificity"]


def test_trap_of_a_score_on_the_cutoff():
    given, expect = (TRAPS["score-equals-cutoff"][part] for part in ("input", "expect"))
    curve = rw.roc(given["truth"], np.array(given["score"], given["dtype"]))
    for threshold in (given["cutoff"], np.float64(given["cutoff"])):
        cutoff = curve.cutoff(threshold=threshold)
        assert (cutoff.rule, cutoff.sensitivity, cutoff.specificity) == tuple(expect.values())


def test_trap_of_ordered_text():
    given, (then,) = TRAPS["ordinal-text"]["input"], TRAPS["ordinal-text"]["then"]
    ratings = pl.Series(given["score"], dtype=pl.Enum(then["input"]["levels"]))
    cutoff = rw.roc(given["truth"], ratings).cutoff()
    assert cutoff.threshold == cutoff.observed == then["expect"]["youden_observed"]
    assert cutoff.text == "≥ probably abnormal"
    assert cutoff.threshold_interval.low in then["input"]["levels"]
