"""NRI and IDI against their definitions."""

import json

import numpy as np
import pytest
from scipy import stats

import rocwise as rw
from tests.oracles import in_blocks

NAMES = ("nri_events", "nri_non_events", "nri", "idi")


def models(seed=0, n=80):
    rng = np.random.default_rng(seed)
    new, old = rng.integers(0, 11, (2, n)) / 10
    return rng.random(n) < 0.2 + 0.6 * new, new, old


def numbers(found):
    return [(getattr(found, name).value, getattr(found, name).se) for name in NAMES]


@pytest.mark.parametrize("thresholds", [None, [0.3, 0.6]])
@pytest.mark.parametrize("seed", range(3))
def test_values_and_errors_are_those_of_two_sample_means(seed, thresholds):
    truth, new, old = models(seed)
    found = rw.reclassification(rw.roc(truth, new), rw.roc(truth, old), thresholds=thresholds)
    now, was = (p if thresholds is None else np.digitize(p, thresholds) for p in (new, old))
    move = np.sign(now - was)
    expected = [(move[truth].mean(), stats.sem(move[truth]))]
    expected.append((-move[~truth].mean(), stats.sem(move[~truth])))
    for change in (move, new - old):
        gap = change[truth].mean() - change[~truth].mean()
        expected.append((gap, np.hypot(stats.sem(change[truth]), stats.sem(change[~truth]))))
    np.testing.assert_allclose(numbers(found), expected, atol=1e-12)
    assert found.p_values["idi"] == pytest.approx(2 * stats.norm.sf(abs(gap) / expected[3][1]))
    assert found.table()["events"].sum() == truth.sum()
    json.dumps(found.to_dict(), allow_nan=False)


def test_table_counts_each_move():
    curves = (rw.roc([0, 0, 1, 1], p) for p in ([0.1, 0.2, 0.5, 0.9], [0.6, 0.2, 0.4, 0.3]))
    table = rw.reclassification(*curves, thresholds=0.5).table()
    assert table.rows() == [(0, 0, 0, 1), (0, 1, 2, 0), (1, 0, 0, 1)]


def test_counts_repeat_rows():
    truth, new, old = models()
    count = np.arange(len(truth)) % 3 + 1
    counted = rw.reclassification(*(rw.roc(truth, p, count=count) for p in (new, old)))
    repeated = (rw.roc(truth.repeat(count), p.repeat(count)) for p in (new, old))
    np.testing.assert_allclose(numbers(counted), numbers(rw.reclassification(*repeated)))


def test_it_uses_the_common_rows():
    truth, new, old = models()
    gappy = rw.roc(truth, [None, *new[1:]], missing="drop")
    found = rw.reclassification(gappy, rw.roc(truth, old))
    complete = rw.reclassification(rw.roc(truth[1:], new[1:]), rw.roc(truth[1:], old[1:]))
    assert numbers(found) == numbers(complete)


def test_equal_models_have_no_interval_and_no_p():
    curve = rw.roc(*models()[:2])
    found = rw.reclassification(curve, curve)
    assert (found.nri.value, found.nri.low, found.p_values["nri"]) == (0, None, None)
    assert "variance is zero" in repr(found)


def test_curves_without_rows_or_probabilities_are_refused():
    truth, new, old = models()
    with pytest.raises(rw.UnsupportedError, match="in memory"):
        rw.reclassification(in_blocks(rw.roc(truth, new), 3), rw.roc(truth, old))
    with pytest.raises(rw.InputError, match="probabilities"):
        rw.reclassification(rw.roc(truth, new), rw.roc(truth, 100 * old))


@pytest.mark.parametrize("clusters", [20, 40])
def test_few_clusters_get_no_interval(clusters):
    truth, *both = models()
    curves = (rw.roc(truth, risks, cluster=np.arange(80) % clusters) for risks in both)
    found = rw.reclassification(*curves)
    assert (found.idi.low is None) == (found.p_values["nri"] is None) == (clusters == 20)
