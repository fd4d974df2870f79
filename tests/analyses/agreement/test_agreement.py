"""Kappa against the reference cases and scikit-learn, and the reading of ratings."""

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import rocwise as rw
from tests.reference import cases, check

WEIGHTS = (None, "linear", "quadratic")


@cases("two_by_two", "kappa")
def test_kappa_gives_the_reference_values(case):
    got = {}
    for weights in WEIGHTS:
        found = rw.agreement(case["given"]["table"], weights=weights, ci="wald").kappa
        default = rw.agreement(case["given"]["table"], weights=weights).kappa
        assert (default.value, default.se) == (found.value, found.se)
        ends = {"lower": found.low, "upper": found.high}
        got[weights or "unweighted"] = {"estimate": found.value, "standard_error": found.se} | ends
    check(case, **got)


@pytest.mark.parametrize("weights", WEIGHTS)
def test_a_grade_that_nobody_got_keeps_its_place(weights):
    rng = np.random.default_rng(1)
    a, b = rng.choice([1, 2, 4, 5], (2, 80))
    b, weight = np.where(rng.random(80) < 0.6, a, b), rng.random(80)
    want = cohen_kappa_score(a, b, labels=range(1, 6), weights=weights, sample_weight=weight)
    assert rw.agreement(a, b, weights=weights, weight=weight).kappa.value == pytest.approx(want)


def test_copies_within_a_cluster_add_no_precision():
    a, b = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [40, 9, 6, 45], axis=1)
    twice = rw.agreement(np.tile(a, 2), np.tile(b, 2), cluster=np.tile(np.arange(100), 2))
    assert twice.kappa.se == pytest.approx(rw.agreement(a, b).kappa.se * (100 / 99) ** 0.5)


def test_yes_no_results_get_positive_and_negative_agreement():
    a, b = ["阳性", "阳性", "阴性", "阴性"], ["阳性", "阴性", "阳性", "阴性"]
    found = rw.agreement(a, b, count=[40, 9, 6, 45]).estimates()
    assert (found["positive_agreement"], found["negative_agreement"]) == (40 / 46, 45 / 54)


def test_perfect_agreement_is_still_uncertain():
    found = rw.agreement([[10, 0], [0, 10]]).kappa
    assert found.low < 0.8 < found.value == found.high == 1
    with pytest.raises(rw.UndefinedError):
        rw.agreement([1, 1], [1, 1]).kappa  # noqa: B018


def test_a_dash_among_plus_signs_is_a_grade(tmp_path):
    path = tmp_path / "urine.csv"
    path.write_text("a,b\n-,-\n-,+\n+,+\n++,+\n++,++\n,+\n")
    (found,) = rw.analyze(path, agreement=["a", "b"], kappa_weights="linear").findings.agreement
    assert (found.categories, found.n) == (("-", "+", "++"), 5)
    want = cohen_kappa_score([0, 0, 1, 2, 2], [0, 1, 1, 1, 2], weights="linear")
    assert found.kappa.value == pytest.approx(want)
    direct = rw.agreement("a", "b", data=path, weights="linear", missing="drop")
    assert direct.kappa.value == pytest.approx(want)


@pytest.mark.parametrize(
    ("given", "how", "says"),
    [
        ((list("abc"), list("abb")), {"weights": "linear"}, "needs the order"),
        (([0, 1], ["yes", "no"]), {}, "the same way"),
        (([0.31, 0.2], [0.3, 0.2]), {}, "measurements"),
        ((list("abc"), list("abb")), {"levels": ["a", "b"]}, "each of the ratings"),
        (([[3, -1], [2, 5]],), {}, "-1"),
        (([0, 1, 1],), {}, "second ratings"),
    ],
)
def test_ratings_that_cannot_be_compared_are_refused(given, how, says):
    with pytest.raises(rw.InputError, match=says):
        rw.agreement(*given, **how)
