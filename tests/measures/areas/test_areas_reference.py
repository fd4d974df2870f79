"""Areas, shapes, tests and power against pROC, PRROC, ROCR and scikit-learn."""

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

import rocwise as rw
from rocwise.analyses.power.compute import two_aucs
from tests.reference import cases, check, curve, rows


def limits(given):
    low, high = given["range"]
    if given["focus"] == "sensitivity":
        return {"sensitivity": (low, high)}
    return {"fpr": (1 - high, 1 - low)}


@cases("partial_auc")
def test_partial_auc(case):
    roc, part = curve(case), limits(case["given"])
    raw, mcclish = roc.partial_auc(**part, scale="raw"), roc.partial_auc(**part)
    check(case, area=raw.value, mcclish=mcclish.value)


@cases("pr", "pr_area")
def test_pr_area(case):
    roc = curve(case)
    check(case, **{key: roc.pr_auc(key.replace("_", "-")).value for key in case["expect"]})


@cases("pr", "pr_curve")
def test_pr_curve(case):
    points = curve(case).points()[1:]
    check(
        case,
        observed_threshold=points["observed"],
        precision=points["ppv"],
        recall=points["sensitivity"],
    )


@cases("cost_lift", "cost_curve")
def test_cost_curve(case):
    costs = case["given"]["false_positive_cost"], case["given"]["false_negative_cost"]
    points = curve(case).points(costs=costs)
    cost, observed = points["cost"], points["observed"]
    check(
        case,
        observed_threshold=observed,
        mean_cost=cost,
        minimum_cost=cost.min(),
        best_observed_threshold=observed.filter(cost < cost.min() + 1e-12).sort(),
    )


@cases("cost_lift", "lift_curve")
def test_lift_curve(case):
    points = curve(case).points("positive_rate", "lift", "sensitivity")
    check(
        case,
        observed_threshold=points["observed"],
        share_called_positive=points["positive_rate"],
        **points.to_dict(),
    )


@cases("hull")
def test_hull(case):
    hull = curve(case).hull()
    check(case, area=hull.area.value, false_positive_rate=hull.fpr, sensitivity=hull.sensitivity)


@cases("smoothing", "binormal_smooth")
def test_binormal(case):
    shape = curve(case).smooth()
    a, b = shape.parameters["a"], shape.parameters["b"]
    sensitivity = ndtr(a - b * ndtri(case["given"]["specificity"]))
    check(case, auc=shape.area.value, intercept=a / b, slope=-1 / b, sensitivity=sensitivity)


@cases("smoothing", "density_smooth")
def test_kernel(case):
    shape, given = curve(case).smooth("kernel"), case["given"]
    assert shape.parameters["bandwidth"] == pytest.approx(given["bandwidth"], rel=1e-9)
    sensitivity = np.interp(1 - np.array(given["specificity"]), shape.fpr, shape.sensitivity)
    check(case, auc=shape.area.value, sensitivity=sensitivity)


@cases("venkatraman", where=lambda case: "tied_scores" not in case["given"])
def test_venkatraman_statistic(case):
    paired = "rows2" not in case["given"]
    test = rw.compare(
        curve(case), curve(case, "2"), paired=paired, metric="venkatraman", replicates=2
    )
    check(case, statistic=test.statistic)


def untied(case):
    """Give the two curves of a case with ties broken in row order, as pROC breaks them."""
    data, given = rows(case), case["given"]
    signs = [-1 if given[key] == "lower" else 1 for key in ("direction", "direction2")]
    scores = [data[given[key]] * sign for key, sign in zip(("score", "score2"), signs, strict=True)]
    return [rw.roc(data[given["truth"]] == given["positive"], s.rank("ordinal")) for s in scores]


@cases("monte_carlo", "venkatraman_paired_test")
def test_venkatraman_p_value(case):
    test = rw.compare(*untied(case), paired=True, metric="venkatraman", replicates=10_000)
    check(case, p_value=test.p_value)


@cases("monte_carlo", "bootstrap_partial_auc")
def test_bootstrap_partial_auc(case):
    part = limits(case["given"])
    area = curve(case).partial_auc(**part, scale="raw", ci="bootstrap", replicates=10_000)
    check(case, lower=area.low, upper=area.high)


@cases("monte_carlo", "bootstrap_paired_test", "bootstrap_unpaired_test")
def test_bootstrap_test(case):
    given = case["given"]
    test = rw.compare(
        curve(case),
        curve(case, "2"),
        paired="rows2" not in given,
        ci="bootstrap",
        replicates=10_000,
        **({"metric": "partial_auc", **limits(given)} if "range" in given else {}),
    )
    check(case, p_value=test.p_value)


def planned(case):
    given = case["given"]
    return {
        "alpha": given.get("alpha"),
        "power": given.get("power"),
        "n_positive": given.get("n_positive"),
        "alternative": given["alternative"].replace("one-sided", "greater"),
    }


def ratio(given):
    return given.get("negatives_per_positive") or given["n_negative"] / given["n_positive"]


@cases("power", "power_one_curve")
def test_power_of_one_auc(case):
    given = case["given"]
    if case["data"]:
        plan = rw.power(curve(case), **planned(case))
    else:
        plan = rw.power(given.get("auc"), ratio=ratio(given), **planned(case))
    check(case, **plan.to_dict())


@cases("power", "power_two_curves")
def test_power_from_pilot_curves(case):
    plan = rw.power(curve(case), versus=curve(case, "2"), method="obuchowski", **planned(case))
    check(case, **plan.to_dict())


@cases("power", "power_two_binormal_curves")
def test_power_of_two_binormal_curves(case):
    # These cases give a difference that is not the one between their two curves.
    given = case["given"]
    areas = ndtr(np.array([given["binormal_a"], given["binormal_a2"]]) / np.sqrt(2))
    design = two_aucs(*areas, given["correlation_in_positives"], ratio(given), "obuchowski")
    design = design._replace(effect=given["auc_difference"])
    if "power" in given:
        n = design.size(given["alpha"] / 2, given["power"])
        check(case, n_positive=n, n_negative=n * ratio(given))
    else:
        check(case, power=design.power(given["n_positive"], given["alpha"] / 2))
