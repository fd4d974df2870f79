"""Competing risks, and weights for censoring that depends on the marker."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.survfunc import CumIncidenceRight

import rocwise as rw
from rocwise.analyses.survival.censoring_weights import CoxWeights, KaplanMeierWeights
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.ranking.rows import Rows
from tests import reference
from tests.oracles import pair_auc

CONTROLS = {"event_free": "event-free", "all_others": "all"}


def cohort(n=200, dependence=0.0, competing=0.4, tied=False, seed=0):
    """Give times, codes (2 competes), a marker, and who has the event by time 1."""
    rng = np.random.default_rng(seed)
    marker = rng.normal(size=n)
    hazards = 0.5 * np.exp(marker), np.full(n, competing + 1e-12), 0.5 * np.exp(dependence * marker)
    times = rng.exponential(1 / np.array(hazards))
    times = np.ceil(times * 6) / 6 if tied else times
    case = times[0] <= np.minimum(times[1], 1)
    return times.min(axis=0), np.array([1, 2, 0])[times.argmin(axis=0)], marker, case


def case_curves(case, controls, suffix=""):
    given = case["given"]
    scores = [given[key] for key in ("score", "score2") if key in given]
    options = {
        "data": reference.rows(case).drop_nulls(scores),
        "positive": given["cause"],
        "competing": 3 - given["cause"],
        "controls": controls,
        "lower": given["direction" + suffix] == "lower",
    }
    columns = given["time"], given["event"], given["score" + suffix]
    return [rw.time_roc(*columns, at=at, **options) for at in given["at_times"]]


@reference.cases("competing", "competing_time_auc", "competing_time_auc_error")
def test_competing_risks_match_time_roc(case):
    found = {key: {} for key in CONTROLS}
    for key, controls in CONTROLS.items():
        suffixes = ["", "2"] if "score2" in case["given"] else [""]
        curves = [case_curves(case, controls, suffix) for suffix in suffixes]
        for suffix, each in zip(suffixes, curves, strict=True):
            aucs = [curve.auc() for curve in each]
            over_time = each[0].auc_over_time(case["given"]["at_times"]).aucs
            np.testing.assert_allclose(*([(a.value, a.se) for a in x] for x in (aucs, over_time)))
            found[key]["auc" + suffix] = [auc.value for auc in aucs]
            found[key]["standard_error" + suffix] = [auc.se for auc in aucs]
        if len(curves) == 2:
            tests = [rw.compare(a, b, paired=True, ci="wald") for a, b in zip(*curves, strict=True)]
            found[key]["difference"] = [test.difference.value for test in tests]
            found[key]["difference_standard_error"] = [test.difference.se for test in tests]
            found[key]["p_value"] = [test.p_value for test in tests]
    reference.check(case, **found)


@reference.needs_third_party
def test_the_risk_of_progression_is_not_doubled_by_deaths():
    data = reference.table("mgus2.csv")
    curve = rw.time_roc("months", "status", "age", at=240.5, competing=2, data=data)
    assert curve.risk == pytest.approx(0.09981371593546919)  # R's survfit


@pytest.mark.parametrize("controls", CONTROLS.values())
def test_predicted_risks_are_judged_against_the_cumulative_incidence(controls):
    time, event, marker, _ = cohort(tied=True)
    risk, older = 1 / (1 + np.exp(1 - marker)), np.linspace(0.1, 0.6, len(time))
    options = {"at": 1, "competing": 2, "censoring": "kaplan-meier"}

    def incidence(among):
        found = CumIncidenceRight(time[among].clip(max=2), (event * (time < 2))[among])
        return found.cinc[0][found.times <= 1][-1]

    curve, old = (rw.time_roc(time, event, s, controls=controls, **options) for s in (risk, older))
    assert curve.risk == pytest.approx(incidence(risk > 0))
    assert curve.n == curve.n_positive + curve.n_competing + curve.n_censored + curve.n_followed
    assert curve.n_negative == curve.n_followed + curve.n_competing * (controls == "all")
    expected = curve.calibration().observed_expected.value
    everyone, before = (rw.time_roc(time, event, s, **options) for s in (risk, older))
    assert expected == everyone.calibration().observed_expected.value
    assert expected == pytest.approx(curve.risk / risk.mean(), rel=0.03)
    assert repr(rw.reclassification(curve, old)) == repr(rw.reclassification(everyone, before))
    treated, found = risk >= 0.3, incidence(risk >= 0.3)
    benefit = treated.mean() * (found - (1 - found) * 0.3 / 0.7)
    assert curve.net_benefit([0.3]).value == pytest.approx([benefit])


def slopes(statistic, n):
    steps = 1e-5 * np.eye(n)
    return np.array([statistic(1 + step) - statistic(1 - step) for step in steps]) / 2e-5


def follow_up(time, event, weight):
    return FollowUp(Rows(event == 1, time, weight=weight), time, event == 2)


def test_the_influence_on_the_incidence_is_its_derivative():
    time, event, marker, _ = cohort(50, tied=True)

    def risk(weight):
        return follow_up(time, event, weight).risk(1, marker > -0.5)

    np.testing.assert_allclose(risk(np.ones(50))[1], slopes(lambda w: risk(w)[0], 50), atol=1e-8)


@pytest.mark.parametrize("tied", [False, True])
def test_the_influence_through_cox_weights_is_their_derivative(tied):
    time, event, marker, _ = cohort(60, 0.8, tied=tied)

    def model(weight):
        return CoxWeights(follow_up(time, event, weight), 1, ["x"], np.stack([marker, marker**2]))

    found = model(np.ones(60))
    expected = slopes(lambda weight: model(weight).weights() @ np.cos(marker), 60)
    influence = found.influence(found.weights() * np.cos(marker))
    np.testing.assert_allclose(influence, expected, atol=0.03 if tied else 1e-3)


def test_a_cox_model_of_nothing_gives_kaplan_meier_weights():
    subjects = follow_up(*cohort(tied=True)[:2], None)
    found = CoxWeights(subjects, 1, ["x"], np.zeros((1, 200))).weights()
    np.testing.assert_allclose(found, KaplanMeierWeights(subjects, 1).weights())


def test_dependent_censoring_is_found_and_its_bias_removed():
    time, event, marker, case = cohort(20_000, -1, competing=0)
    curve, plain = (
        rw.time_roc(time, event, marker, at=1, censoring=c) for c in ("auto", "kaplan-meier")
    )
    true = rw.roc(case, marker).auc().value
    assert (curve.censoring, plain.censoring) == ("cox", "kaplan-meier")
    assert curve.auc().low < true < curve.auc().high
    assert plain.auc().high < true - 0.02
    assert curve.risk == pytest.approx(case.mean(), abs=0.01)
    assert "Cox model on score" in repr(curve)
    assert "Cox" in curve.auc().method


def test_cox_weights_widen_the_brier_score_upwards():
    time, event, marker, _ = cohort(dependence=1, competing=0)
    risk = 1 / (1 + np.exp(-marker))
    curve = rw.time_roc(time, event, risk, at=1, censoring="cox")
    brier, weight = curve.calibration().brier, curve.source.rows.weight
    largest = np.max(weight * (((time <= 1) & (event == 1)) - risk) ** 2) / weight.sum()
    plain_margin = brier.value**2 / brier.low - brier.value  # symmetric on the log scale
    assert brier.high == pytest.approx(brier.value + np.hypot(plain_margin, largest))


def test_cox_weights_rest_on_ranks_and_counts_repeat_rows():
    time, event, marker, _ = cohort(dependence=1, tied=True)
    count, options = np.arange(200) % 3 + 1, {"at": 1, "competing": 2, "censoring": "cox"}
    curve = rw.time_roc(time, event, marker, count=count, **options)
    repeated = [column.repeat(count) for column in (time, event, np.exp(-marker))]
    other = rw.time_roc(*repeated, lower=True, **options)
    aucs = curve.auc(), other.auc(), curve.auc_over_time([1]).aucs[0]
    np.testing.assert_allclose([(a.value, a.low) for a in aucs], [(aucs[0].value, aucs[0].low)] * 3)
    rows = curve.source.rows
    assert curve.auc().value == pytest.approx(pair_auc(rows.truth, marker, rows.total_weight))
    assert curve.auc(ci="bootstrap", replicates=500).se == pytest.approx(aucs[0].se, rel=0.15)


def test_paired_curves_share_a_model_of_censoring_on_both_scores():
    time, event, marker, _ = cohort(600, -1, competing=0)
    data = {"t": time, "e": event, "a": marker, "b": marker + np.cos(np.arange(600))}
    alone = [rw.time_roc("t", "e", name, at=1, data=data) for name in "ab"]
    joint = [rw.time_roc("t", "e", x, at=1, censoring_by=[y], data=data) for x, y in ("ab", "ba")]
    assert joint[1].censoring_by == ("b", "a")
    for curves in (alone, joint):
        found = rw.compare(*curves, paired=True).difference.value
        assert found == pytest.approx(joint[0].auc().value - joint[1].auc().value)


def test_paired_curves_must_share_their_index():
    data = pd.DataFrame(dict(zip("tex", cohort(competing=0), strict=False)))
    other = data.set_axis(data.index[::-1])
    with pytest.raises(rw.InputError, match="index"):
        rw.compare(*(rw.time_roc(d.t, d.e, d.x, at=1) for d in (data, other)), paired=True)


def test_censoring_that_one_grade_alone_suffers_has_finite_weights():
    time, event, marker, _ = cohort(competing=0)
    grade = (marker > 0).astype(int)
    curve = rw.time_roc(time, event | (grade == 0), grade, at=1, censoring="cox")
    rows = curve.source.rows
    np.testing.assert_allclose(rows.weight[(grade == 0)], 1, atol=1e-6)
    assert curve.auc().se == pytest.approx(curve.auc(ci="bootstrap").se, rel=0.15)


@pytest.mark.parametrize("controls", CONTROLS.values())
def test_concordance_with_competing_events_matches_brute_force(controls):
    time, event, marker, _ = cohort(80, tied=True)
    last = np.where((event == 2) & (controls == "all"), np.inf, time)
    pairs = (event == 1)[:, None] & (time[:, None] < last + 1e-9 * (event != 1))
    curve = rw.time_roc(time, event, marker, at=1, competing=2, controls=controls)
    assert curve.concordance().value == pytest.approx((marker[:, None] > marker)[pairs].mean())


def test_a_probability_of_survival_is_judged_as_one_minus_it():
    data = pd.read_csv(reference.DATA / "faults" / "survival_probability.csv").round(2)
    data["old"], data["old_risk"] = data.surv.round(1), (1 - data.surv.round(1)).round(1)
    survival, old = (
        rw.time_roc("t", "e", s, at=24, lower=True, data=data) for s in ("surv", "old")
    )
    risk, old_risk = (rw.time_roc("t", "e", s, at=24, data=data) for s in ("risk", "old_risk"))
    assert survival.calibration().name == "1 − surv"
    assert survival.calibration().slope.value == pytest.approx(risk.calibration().slope.value)
    np.testing.assert_allclose(survival.net_benefit().value, risk.net_benefit().value)
    pairs = (survival, old), (risk, old_risk)
    found, expected = (rw.reclassification(*pair, thresholds=[0.2]).nri.value for pair in pairs)
    assert found == pytest.approx(expected)


def test_one_minus_survival_is_no_risk_where_events_compete():
    time, event, marker, _ = cohort()
    curve = rw.time_roc(time, event, 1 / (1 + np.exp(marker)), at=1, competing=2, lower=True)
    with pytest.raises(rw.InputError, match="cumulative incidence"):
        curve.calibration()


def test_each_reading_of_a_third_code_has_its_option():
    time, event, marker, _ = cohort()
    for named in ({}, {"positive": 1}, {"negative": 0}, {"positive": 1, "negative": 0}):
        with pytest.raises(rw.InputError, match=r"competing=2.*positive=.*negative="):
            rw.time_roc(time, event, marker, at=1, **named)
    for named, is_event in (({"positive": [1, 2]}, event > 0), ({"negative": [0, 2]}, event == 1)):
        found = rw.time_roc(time, event, marker, at=1, **named)
        assert found.risk == rw.time_roc(time, is_event, marker, at=1).risk
    words = np.array(["alive", "relapse", "died", "transplant"])[
        event + (event == 2) * (marker > 0)
    ]
    curve = rw.time_roc(
        time, words, marker, at=1, positive="relapse", competing=["died", "transplant"]
    )
    assert repr(curve) == repr(rw.time_roc(time, event, marker, at=1, competing=2))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"competing": 3}, "No row has the outcome 3"),
        ({"competing": 2, "positive": 2}, "also as the event"),
        ({"competing": 1}, "name the event's code"),
        ({"competing": 2, "controls": "some"}, "event-free"),
        ({"competing": 2, "censoring": "km"}, "kaplan-meier"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(rw.InputError, match=words):
        rw.time_roc(*cohort()[:3], at=1, **options)
