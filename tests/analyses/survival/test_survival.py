"""Censored curves against riskRegression, scikit-survival and brute force."""

import json
import pickle

import numpy as np
import pytest
from statsmodels.duration.survfunc import SurvfuncRight

import rocwise as rw
from tests import reference
from tests.oracles import kernels, pair_auc


def case_curves(case):
    given = case["given"]
    options = {"data": reference.rows(case), "lower": given["direction"] == "lower"}
    times = given.get("at_times") or [options["data"][given["time"]].median()]
    return [
        rw.time_roc(given["time"], given["event"], given["score"], at=t, **options) for t in times
    ]


def cohort(seed=0, n=60):
    """Give times, events and scores, with many ties in each."""
    rng = np.random.default_rng(seed)
    score = rng.integers(0, 8, n)
    onset, end = np.ceil(rng.exponential(40 / (1 + score))), rng.integers(1, 20, n)
    return np.minimum(onset, end), onset <= end, score


def censoring_weights(time, event, at, weight):
    def uncensored(times):
        lost = (weight[(time == t) & ~event].sum() for t in times)
        later = (weight[time > t].sum() for t in times)
        return np.prod([b / (a + b) for a, b in zip(lost, later, strict=True)])

    known = np.unique(time[time <= at])
    each = [1 / uncensored(known[known < t]) for t in time]
    return np.where(event | (time > at), each, 0) * weight


def harrell(time, event, score, weight):
    first = event[:, None] & ((time[:, None] < time) | ((time[:, None] == time) & ~event))
    right = (np.sign(score[:, None] - score) + 1) / 2
    return np.average(right, weights=first * np.outer(weight, weight))


@reference.cases("survival", "time_auc_ipcw_with_error")
def test_auc_and_its_error_match_risk_regression(case):
    curves = case_curves(case)
    over_time = curves[0].auc_over_time(case["given"]["at_times"]).aucs
    for aucs in ([curve.auc() for curve in curves], over_time):
        reference.check(case, auc=[a.value for a in aucs], standard_error=[a.se for a in aucs])


@reference.cases("survival", "time_auc_ipcw", where=lambda case: "differs" not in case)
def test_auc_matches_scikit_survival_where_no_event_shares_a_censoring_time(case):
    reference.check(case, auc=[curve.auc().value for curve in case_curves(case)])


@reference.cases("survival", "harrell_concordance")
def test_concordance_matches_scikit_survival(case):
    reference.check(case, concordance=case_curves(case)[0].concordance().value)


@pytest.mark.parametrize("seed", range(8))
def test_weighted_curve_matches_brute_force(seed):
    time, event, score = cohort(seed)
    weight = np.random.default_rng(seed).uniform(0.5, 3, len(time))
    with kernels(seed == 0):
        curve = rw.time_roc(time, event, -score, at=7, weight=weight, lower=True)
        found = [curve.auc().value, curve.auc_over_time(7).aucs[0].value]
    case, mass = event & (time <= 7), censoring_weights(time, event, 7, weight)
    assert found == pytest.approx([pair_auc(case, score, mass)] * 2)
    cutoff = curve.cutoff(threshold=-4)
    assert cutoff.sensitivity.value == pytest.approx(
        np.average(score[case] >= 4, weights=mass[case])
    )
    assert curve.concordance().value == pytest.approx(harrell(time, event, score, weight))


def test_concordance_error_is_the_infinitesimal_jackknife():
    time, event, score = cohort()
    nudged = [harrell(time, event, score, 1 + 1e-7 * one) for one in np.eye(60)]
    found = rw.time_roc(time, event, score, at=7).concordance()
    slopes = (np.array(nudged) - harrell(time, event, score, np.ones(60))) / 1e-7
    assert found.se == pytest.approx(np.sqrt(slopes @ slopes * 60 / 59), rel=1e-5)


def test_risk_is_kaplan_meier_and_everyone_is_accounted_for():
    time, event, score = cohort()
    curve, free = rw.time_roc(time, event, score, at=7), SurvfuncRight(time, event)
    assert curve.risk == pytest.approx(1 - free.surv_prob[free.surv_times <= 7][-1])
    sizes = [(event & (time <= 7)).sum(), (time > 7).sum(), (~event & (time <= 7)).sum()]
    assert [curve.n_positive, curve.n_negative, curve.n_censored] == sizes


def test_the_score_of_a_subject_censored_early_adds_no_point():
    points = rw.time_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 5, 4, 6, 1], at=4).points()
    assert 5 not in points["observed"].to_list()


def test_counts_repeat_rows_and_copies_in_a_cluster_add_nothing():
    columns, count = cohort(), np.arange(60) % 3 + 1

    def errors(*columns, **design):
        curve = rw.time_roc(*columns, at=7, **design)
        return [(found.value, found.se) for found in (curve.auc(), curve.concordance())]

    repeated = [column.repeat(count) for column in columns]
    np.testing.assert_allclose(errors(*columns, count=count), errors(*repeated))
    clustered = errors(*repeated, cluster=np.arange(60).repeat(count))
    np.testing.assert_allclose(clustered, errors(*columns, weight=count * 1e-5))


@pytest.mark.parametrize("design", [{}, {"cluster": np.arange(300) // 2}, {"count": [2] * 300}])
def test_bootstrap_agrees_with_the_analytic_error(design):
    curve = rw.time_roc(*cohort(n=300), at=10, **design)
    assert curve.auc(ci="bootstrap").se == pytest.approx(curve.auc().se, rel=0.06)
    masses = curve.source.rows.redraw(np.random.default_rng(0), 5)
    # Weights that are estimated afresh restore each replicate to the size of the cohort.
    np.testing.assert_allclose(masses.sum(axis=1), curve.n)


def test_a_paired_test_estimates_the_weights_on_the_common_rows():
    time, event, score = cohort()
    other = score + np.arange(60.0) % 5
    gap = np.flatnonzero(~event & (time < 7))[0]
    complete = [np.delete(column, gap) for column in (time, event, score, other)]
    other[gap] = np.nan
    found, expected = (
        rw.compare(*(rw.time_roc(t, e, s, at=7, missing="drop") for s in scores), paired=True)
        for t, e, *scores in ((time, event, score, other), complete)
    )
    assert found.to_dict() == expected.to_dict()
    assert "DeLong" not in repr(found)


@pytest.mark.parametrize("seed", range(4))
def test_default_times_all_have_a_curve(seed):
    found = rw.time_roc(*cohort(seed, n=15), at=5).auc_over_time()
    assert len(found.times) == len(found.points()) > 1
    assert all(0 <= auc <= 1 for auc in found.aucs)
    json.dumps(found.to_dict(), allow_nan=False)
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_words_and_a_named_code_serve_as_events():
    time, event, score = cohort()
    expected = repr(rw.time_roc(time, event, score, at=7))
    assert repr(rw.time_roc(time, np.where(event, "是", "否"), score, at=7)) == expected
    curve = rw.time_roc(time, event + 1, score, at=7, positive=2)
    assert repr(pickle.loads(pickle.dumps(curve))) == expected


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"event": [0, 1, 2, 1]}, rw.InputError, r"2 \(n = 1\).*competing=2"),
        ({"event": [1, 2, 2, 1]}, rw.InputError, r"2 \(n = 2\).*positive="),
        ({"event": [1, -1, 1, 1]}, rw.InputError, r"-1 \(n = 1\)"),
        ({"event": [0, 0, 0, 0]}, rw.UndefinedError, "every row is censored"),
        ({"time": [1, -2, 3, 4]}, rw.InputError, "-2 in row 2"),
        ({"time": [1, None, 3, 4]}, rw.InputError, "missing="),
        ({"at": 4}, rw.UndefinedError, "follow-up ends at time 4"),
        ({"at": 0.5}, rw.UndefinedError, "first event is at time 1"),
        ({"at": [1, 2]}, rw.InputError, "at= must be one time"),
    ],
)
def test_bad_input_is_named(change, error, words):
    given = {"time": [1, 2, 3, 4], "event": [1, 0, 1, 0], "score": [4, 3, 2, 1], "at": 2}
    with pytest.raises(error, match=words):
        rw.time_roc(**given | change)


def test_the_weights_of_a_replicate_are_those_of_its_own_rows():
    rng = np.random.default_rng(5)
    time, event = rng.integers(1, 9, 80), rng.random(80) < 0.6  # events tie with censorings
    curve = rw.time_roc(time, event, rng.normal(size=80), at=5, censoring="kaplan-meier")
    drawn = rng.poisson(1, (4, 80)).astype(float)
    for times, found in zip(drawn, curve.source.rows.model.weights(drawn), strict=True):
        expected = np.ones(80)
        for t in range(1, 6):
            lost, later = (time == t) & ~event, time > t
            expected[later] *= 1 + times[lost].sum() / times[later].sum()
            expected[lost] = 0
        np.testing.assert_allclose(found, expected)
