"""Whether one curve dominates, and where curves cross."""

import numpy as np
import pytest

import rocwise as rw
from tests.oracles import in_blocks


def heights(curve, fpr):
    points = curve.points()
    return np.interp(fpr, points["fpr"], points["sensitivity"])


@pytest.mark.parametrize("seed", range(12))
def test_crossings_are_the_changes_of_sign(seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(30) < 13
    a, b = (rw.roc(truth, np.round(rng.normal(truth * shift) * 2)) for shift in (1, seed / 6))
    grid = (np.arange(20_000) + 0.5) / 20_000
    lead = heights(a, grid) - heights(b, grid)
    sides = np.sign(lead[np.abs(lead) > 1e-12])
    found = rw.dominance(a, in_blocks(b, 2))
    assert len(found.observed_crossings) == np.count_nonzero(np.diff(sides))
    assert found.leader == (None if found.observed_crossings else int(sides[0] < 0))
    for (fpr, sensitivity), curve in (
        (point, c) for point in found.observed_crossings for c in (a, b)
    ):
        before, after = heights(curve, [fpr - 1e-9, fpr + 1e-9])
        assert before - 1e-9 <= sensitivity <= after + 1e-9


def test_summaries():
    data = {"sick": [0, 0, 1, 1], "good": [1, 2, 3, 4], "fair": [1, 3, 2, 4]}
    good, fair = (rw.roc("sick", name, data=data) for name in ("good", "fair"))
    assert "the curve of good is nowhere below that of fair." in repr(rw.dominance(fair, good))
    assert "coincide" in repr(rw.dominance(good, good))
    with pytest.raises(rw.InputError, match="not list"):
        rw.dominance(good, [1, 2])


def test_curves_that_never_cross_are_not_said_to():
    rng, truth = np.random.default_rng(0), np.arange(200) < 80
    pairs = ([rw.roc(truth, rng.normal(truth * d)) for d in (1, 1.1)] for _ in range(100))
    found = [rw.dominance(*pair) for pair in pairs]
    assert np.mean([bool(each.observed_crossings) for each in found]) > 0.5
    assert not any(each.crossings or "cross" in repr(each) for each in found)


def test_a_real_crossing_is_found_and_bracketed():
    rng, truth = np.random.default_rng(0), np.arange(1000) < 500
    a, b = (rw.roc(truth, rng.normal(truth * d, np.where(truth, d, 1))) for d in (1, 3))
    found = rw.dominance(a, b)
    ((low, high),), ((fpr, _),) = found.between, found.crossings
    assert low < 0.5 < high  # both true curves pass through (0.5, 0.841)
    assert low <= fpr <= high
    assert f"cross at a false positive rate of {low:g}–{high:g}" in repr(found)
