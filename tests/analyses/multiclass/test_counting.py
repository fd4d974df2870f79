"""The kernel that counts a column into one class, against brute force and the rankings."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.analyses.multiclass import compute
from rocwise.ranking.columns import losses
from tests.oracles import kernels

COLUMNS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "saturated": lambda rng, n: 1 / (1 + np.exp(-rng.normal(0, 20, n))),
    "ties": lambda rng, n: rng.integers(-2, 3, n),
    "close ties": lambda rng, n: rng.choice([1, 1 + 2e-16, 1 + 4e-16, 1e9], n),
    "float32": lambda rng, n: rng.lognormal(0, 9, n).astype(np.float32),
    "ends": lambda rng, n: rng.choice([-np.inf, -1.7e308, -0.0, 0, 5e-324, 1.7e308, np.inf], n),
    "constant": lambda rng, n: np.full(n, 3.0),
    "long integers": lambda rng, n: 2**62 + rng.integers(50, size=n),
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
@pytest.mark.parametrize(("n", "k"), [(3, 3), (40, 20), (1500, 2)])
def test_losses_are_those_of_every_pair(column, n, k):
    rng = np.random.default_rng(n)
    values, codes = column(rng, n), rng.permutation(np.arange(n) % k).astype(np.int8)
    for shift in (values, np.where(codes == 0, abs(values), values)):
        own = shift[codes == 0, None]
        by_row = (2 * (own < shift) + (own == shift)).sum(axis=0)
        with kernels():
            by_code, in_all = losses(shift, codes == 0, codes, k), losses(shift, codes == 0)
        assert by_code.tolist() == np.bincount(codes, by_row).tolist()
        assert in_all.tolist() == [by_row.sum()]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("most_counted_into", [0, 300])
def test_counting_changes_no_digit_of_an_average(lower, most_counted_into, monkeypatch):
    monkeypatch.setattr(compute, "_MOST_COUNTED_INTO", most_counted_into)
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 300, p=[0.7, 0.2, 0.1])
    scores = rng.normal(np.eye(3)[truth]).round(1)
    labels = np.where(rng.random((300, 3)) < 0.1, np.nan, np.eye(3)[truth])

    def averages():
        model = rw.multiclass(truth, scores, lower=lower)
        found = [model.auc(average) for average in ("macro", "weighted", "ovo", "ovo-weighted")]
        found.append(rw.multilabel(labels, scores, lower=lower, missing="drop").auc())
        found.append(rw.multiclass(truth, scores[:, 2], lower=lower).auc())
        return [(each.value, each.low) for each in found]

    with kernels(False):
        ranked = np.array(averages())
    with kernels():
        counted = np.array(averages())
    assert counted[:, 0].tolist() == ranked[:, 0].tolist()
    assert counted[:, 1] == pytest.approx(ranked[:, 1], abs=1e-12)
    expected = roc_auc_score(np.eye(3)[truth], -scores if lower else scores)
    assert counted[0, 0] == pytest.approx(expected, abs=1e-14)
