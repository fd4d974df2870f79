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
    assert len(found.crossings) == np.count_nonzero(np.diff(sides))
    assert found.leader == (None if found.crossings else int(sides[0] < 0))
    for (fpr, sensitivity), curve in ((point, c) for point in found.crossings for c in (a, b)):
        before, after = heights(curve, [fpr - 1e-9, fpr + 1e-9])
        assert before - 1e-9 <= sensitivity <= after + 1e-9


def test_summaries():
    data = {"sick": [0, 0, 1, 1], "good": [1, 2, 3, 4], "fair": [1, 3, 2, 4]}
    good, fair = (rw.roc("sick", name, data=data) for name in ("good", "fair"))
    assert repr(rw.dominance(fair, good)) == "The curve of good is nowhere below that of fair."
    assert "coincide" in repr(rw.dominance(good, good))
    with pytest.raises(rw.InputError, match="not list"):
        rw.dominance(good, [1, 2])
