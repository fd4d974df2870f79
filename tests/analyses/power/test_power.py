"""Planned sizes give the power and the width that they promise."""

import numpy as np
import pytest
from scipy.special import ndtri

import rocwise as rw


def studies(plan, runs):
    """Yield the curves of normal scores in studies of the planned size."""
    rng = np.random.default_rng(3)
    truth = np.arange(plan.positives + plan.negatives) < plan.positives
    shifts, r = 2**0.5 * ndtri([plan.auc, plan.versus or 0.5]), plan.correlation or 0
    for noise in rng.multivariate_normal([0, 0], [[1, r], [r, 1]], (runs, len(truth))):
        yield [rw.roc(truth, noise[:, i] + shifts[i] * truth) for i in (0, 1)]


@pytest.mark.parametrize(("correlation", "ratio"), [(0, 1), (0.7, 3)])
def test_two_aucs(correlation, ratio):
    plan = rw.power(0.88, versus=0.8, correlation=correlation, ratio=ratio, power=0.8)
    rejected = [rw.compare(a, b, paired=True).p_value < 0.05 for a, b in studies(plan, 600)]
    assert np.mean(rejected) == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize(("method", "most"), [("delong", 0.85), ("obuchowski", 0.95)])
def test_one_auc_against_any_null(method, most):
    plan = rw.power(0.8, null=0.7, power=0.8, method=method)
    rejected = [a.auc_test(0.7).p_value < 0.05 for a, _ in studies(plan, 600)]
    assert 0.75 < np.mean(rejected) < most


def test_a_wanted_width():
    areas = [a.auc() for a, _ in studies(rw.power(0.85, width=0.1, ratio=2), 100)]
    assert np.mean([area.high - area.low for area in areas]) == pytest.approx(0.1, rel=0.04)


@pytest.mark.parametrize("versus", [None, 0.7])
@pytest.mark.parametrize("unknown", ["auc", "power", "alpha"])
def test_each_unknown_gives_the_same_plan(versus, unknown):
    given = {"auc": 0.8, "versus": versus, "power": 0.85, "alpha": 0.02, "ratio": 1.5}
    plan = rw.power(**given)
    solved = rw.power(**given | {"n_positive": plan.n_positive, unknown: None})
    assert solved.to_dict() == pytest.approx(plan.to_dict())


def test_the_order_of_two_aucs_is_nothing():
    sizes = [rw.power(a, versus=b, power=0.8).n_positive for a, b in ((0.9, 0.8), (0.8, 0.9))]
    assert sizes[0] == pytest.approx(sizes[1])


def test_the_summary_is_a_sentence():
    assert repr(rw.power(0.73, power=0.9)) == (
        "30 positive and 30 negative subjects give 90.0% power to detect an AUC of 0.73 against "
        "0.5, at a two-sided level of 0.05 (Obuchowski's variance)."
    )
    assert [caution.code for caution in rw.power(0.95, power=0.8).cautions] == ["small-plan"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"auc": 0.8}, "Give two of"),
        ({"auc": 0.8, "power": 0.8, "n_positive": 9}, "Give two of"),
        ({"auc": 0.5, "power": 0.8}, "nothing to detect"),
        ({"auc": 0.6, "null": 0.7, "power": 0.8, "alternative": "greater"}, "nothing to detect"),
        ({"auc": 0.8, "power": 80}, "between 0 and 1"),
        ({"auc": 0.8, "power": 0.01}, "above the level"),
        ({"auc": 0.8, "power": 0.8, "ratio": 0}, "ratio="),
        ({"auc": 0.8, "power": 0.8, "width": 0.1}, "leave out"),
        ({"auc": 0.8, "versus": 0.7, "power": 0.8, "correlation": 1}, "between -1 and 1"),
        ({"n_positive": 2, "power": 0.99}, "so few subjects"),
        ({"auc": rw.roc([0, 1, 0, 1], [1, 2, 3, 4], weight=[1, 2, 1, 2])}, "unweighted"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(rw.InputError, match=words):
        rw.power(**options)
