import pickle

import numpy as np
import pytest
from scipy import stats

import rocwise as rw
from rocwise.analyses.kaplan_meier.selection import MaximalStatistic
from tests import reference


def simulate(n=120, effect=0.6, competing=0.0, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=n)
    times = rng.exponential(1 / np.array([np.exp(effect * x), [competing + 1e-9] * n, [0.4] * n]))
    return np.ceil(times.min(0) * 20) / 20, (times.argmin(0) + 1) % 3, x


def from_case(case, **options):
    given, data = case["given"], reference.rows(case)
    columns = given["time"], given["event"], given.get("group")
    return rw.kaplan_meier(*columns, data=data, missing=given.get("missing", "raise"), **options)


def keyed(found):
    return {
        f"{key:g}" if isinstance(key, float) else str(key): c for key, c in found.groups.items()
    }


def numbers(estimate):
    return [np.nan if v is None else v for v in (estimate.value, estimate.low, estimate.high)]


@reference.cases("cox", "kaplan_meier")
def test_curves_medians_and_the_log_rank_test_match_r(case):
    found, times, groups = from_case(case), case["given"]["at_times"], {}
    for key, curve in keyed(found).items():
        survival = [curve.survival(at) for at in times]
        value, lower, upper = np.transpose(list(map(numbers, survival)))
        median = [np.nan] * 3 if curve.median is None else numbers(curve.median)
        groups[key] = {
            "n": curve.n,
            "events": curve.n_events,
            "at_risk": list(map(curve.at_risk, times)),
            "survival": value,
            "standard_error": [each.se for each in survival],
            "lower": lower,
            "upper": upper,
            "median": dict(zip(("estimate", "lower", "upper"), median, strict=True)),
        }
    reference.check(case, groups=groups, logrank=found.test and found.test.to_dict())


@reference.cases("competing", "cumulative_incidence")
def test_incidences_and_grays_test_match_r(case):
    groups, gray = {}, {}
    for cause in (1, 2):
        found = from_case(case, positive=cause, competing=3 - cause)
        gray[str(cause)] = found.test and found.test.to_dict()
        for key, curve in keyed(found).items():
            risks = [curve.risk(at) for at in case["given"]["at_times"]]
            own = {"incidence": list(map(float, risks)), "standard_error": [r.se for r in risks]}
            groups.setdefault(key, {})[str(cause)] = own
    reference.check(case, groups=groups, gray=gray)


@pytest.mark.filterwarnings("ignore:The confidence interval is undefined")
def test_the_curve_and_the_test_match_scipy():
    time, event, x = simulate()
    found = rw.kaplan_meier(time, event, x, cutoff=0)
    sides = [stats.CensoredData.right_censored(time[s], event[s] == 0) for s in (x < 0, x >= 0)]
    assert found.test.p_value == pytest.approx(stats.logrank(*sides).pvalue)
    theirs, points = stats.ecdf(sides[0]).sf, found["negative"].points()[:-1]
    limits = theirs.confidence_interval(method="log-log")
    for column, curve in (("risk", theirs), ("low", limits.high), ("high", limits.low)):
        assert points[column].to_numpy() == pytest.approx(1 - curve.evaluate(points["time"]))


@pytest.mark.parametrize(
    "design", [{}, {"cluster": np.arange(120) // 3}, {"weight": np.arange(120) % 4 + 1.0}]
)
def test_the_whole_curve_has_the_errors_of_its_single_points(design):
    time, event, _x = simulate(competing=0.5)
    curve = rw.kaplan_meier(time, event, competing=2, **design)["all"]
    points = curve.points()
    assert points["se"].to_list() == pytest.approx([curve.risk(at).se for at in points["time"]])
    assert curve.risk(1) + curve.competing_risk(1).value + curve.survival(1).value == pytest.approx(
        1
    )


@pytest.mark.parametrize("competing", [None, 2])
def test_counts_equal_repeated_rows(competing):
    columns, count = simulate(competing=0.5 if competing else 0), np.arange(120) % 3
    options = {"cutoff": 0.2, "chosen": True, "competing": competing, "at": [0.5, 1]}
    counted = rw.kaplan_meier(*columns, count=count, **options)
    assert repr(counted) == repr(rw.kaplan_meier(*(c.repeat(count) for c in columns), **options))


def test_copies_within_a_cluster_add_no_evidence():
    time, event, x = simulate()
    once = rw.kaplan_meier(time, event, x > 0)
    copied = rw.kaplan_meier(
        *(c.repeat(4) for c in (time, event, x > 0)), cluster=np.arange(480) // 4
    )
    assert copied.test.statistic == pytest.approx(once.test.statistic, rel=0.2)
    assert copied.hazard_ratio.low == pytest.approx(once.hazard_ratio.low, rel=0.06)


def test_few_clusters_refer_the_test_and_the_ratio_to_t():
    time, event, x = simulate()
    found = rw.kaplan_meier(time, event, x > 0, cluster=np.arange(120) // 15)
    assert found.test.p_value == pytest.approx(2 * stats.t.sf(found.test.statistic**0.5, 7))
    wider = rw.kaplan_meier(time, event, x > 0, cluster=np.arange(120) // 15, level=0.99)
    first, second = (
        np.log(each.high / each.low) for each in (found.hazard_ratio, wider.hazard_ratio)
    )
    assert second / first == pytest.approx(stats.t.isf(0.005, 7) / stats.t.isf(0.025, 7))
    alone = rw.kaplan_meier(time, event, x > 0, cluster=np.zeros(120, int))
    assert alone.test.p_value is None
    assert alone.hazard_ratio is None


def test_the_wald_interval_is_that_of_statsmodels():
    regression = pytest.importorskip("statsmodels.duration.hazard_regression")
    time, event, x = simulate()
    fit = regression.PHReg(time, 1.0 * (x >= 0), event, ties="efron").fit()
    ours = rw.kaplan_meier(time, event, x, cutoff=0, ci="wald").hazard_ratio
    assert numbers(ours) == pytest.approx(np.exp([*fit.params, *fit.conf_int()[0]]), rel=1e-6)


@pytest.mark.parametrize("chosen", [False, True])
def test_the_interval_agrees_with_the_test(chosen):
    verdicts = set()
    for seed in range(40):
        found = rw.kaplan_meier(*simulate(60, 0.4, seed=seed), cutoff=0.3, chosen=chosen)
        ratio = found.hazard_ratio
        verdicts.add((found.test.p_value < 0.05, not ratio.low <= 1 <= ratio.high))
    assert verdicts == {(True, True), (False, False)}


@pytest.mark.parametrize("levels", [2, 5, 400])
def test_the_tail_of_the_maximum_matches_simulation(levels):
    score = np.arange(400) * levels // 400
    noise = np.random.default_rng(1).normal(size=(8000, 400))
    below = np.array([k for k in np.bincount(score).cumsum() if 40 <= k <= 360])
    sums = (noise - noise.mean(axis=1, keepdims=True)).cumsum(axis=1)[:, below - 1]
    largest = abs(sums / np.sqrt(below * (400 - below) / 400)).max(axis=1)
    assert 0.03 < np.mean(largest > MaximalStatistic(score, None, 200).critical(0.95)) < 0.056


def test_a_cutoff_knows_that_it_was_chosen():
    time, event, x = simulate()
    cutoff = rw.time_roc(time, event, -x, at=1, lower=True).cutoff(ci=None)
    here, elsewhere = (
        rw.kaplan_meier(time, event, -x, cutoff=cutoff, chosen=c) for c in (None, False)
    )
    assert here.test.p_value > here.unadjusted_test.p_value == elsewhere.test.p_value
    assert here.hazard_ratio.low < elsewhere.hazard_ratio.low
    assert here["positive"].n == cutoff.predict(-x).sum()


def test_a_group_without_events_has_a_test_but_no_hazard_ratio():
    found = rw.kaplan_meier([1, 2, 3, 4, 5, 6], [1, 1, 1, 0, 0, 0], list("aaabbb"), at=[4, 9])
    assert found.hazard_ratio is None
    assert found.test.p_value < 0.05
    assert "no-hazard-ratio" in [why.code for why in found.cautions]
    assert numbers(found["b"].survival(4)) == pytest.approx([1, 0.025 ** (1 / 3), 1])
    assert found["a"].survival(9) == 0
    with pytest.raises(rw.UndefinedError, match="follow-up ends at time 6"):
        found["b"].survival(9)


def test_the_figure_counts_those_at_risk():
    time, event, x = simulate()
    ax = rw.kaplan_meier(time, event, x, cutoff=0, time_unit="years").plot()
    counts = [str((time[side] >= at).sum()) for side in (x < 0, x >= 0) for at in ax.get_xticks()]
    assert [text.get_text() for text in ax.texts if text.get_text().isdigit()] == counts
    assert ax.get_xlabel() == "Time (years)"


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"time": "back"}, "back holds -1 in row 1"),
        ({"by": "x"}, "x has 120 different values.*cutoff"),
        ({"by": "x", "cutoff": 99}, "Every value of x lies on one side"),
        ({"by": "arm", "reference": "c"}, "arm has the values"),
        ({"cutoff": 1}, "needs by"),
        ({"by": "gaps"}, "1 missing in gaps"),
    ],
)
def test_bad_input_names_the_column(change, says):
    time, event, x = simulate()
    data = {"t": time, "e": event, "x": x, "back": np.r_[-1, time[1:]], "arm": ["a", "b"] * 60}
    data["gaps"] = [None, *data["arm"][1:]]
    with pytest.raises(rw.RocwiseError, match=says):
        rw.kaplan_meier(**{"time": "t", "event": "e"} | change, data=data)


def test_a_study_needs_no_score_to_compare_survival():
    time, event, x = simulate()
    data = {"t": time, "e": event, "arm": np.where(x > 0, "new", "old")}
    analysis = rw.analyze(data, truth="e", time="t", at=1, by="arm")
    by_hand = rw.kaplan_meier("t", "e", "arm", data=data)
    assert analysis.to_dict()["kaplan_meier"][1]["test"] == by_hand.test.to_dict()
    assert "survival-by" in analysis.figures
    assert str(pickle.loads(pickle.dumps(analysis))) == str(analysis)
