"""Tables that take each plan, and the comparison with the same rows in memory."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw

KINDS = ["distinct", "few scores", "rare positives", "half tied", "sorted", "big integers"]


def table(kind, n, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.random(n) < (0.02 if kind == "rare positives" else 0.4)
    truth[:3] = True
    score = rng.normal(size=n) + truth
    other = (score + rng.normal(size=n)).astype("f4")
    if kind == "few scores":
        score = score.round()
    elif kind == "half tied":
        score = np.where(rng.random(n) < 0.5, 0.25, score * rng.choice([1, 1, 1, np.inf], n))
    elif kind == "big integers":
        score = (score * 1000).astype(int) + 2**60
    frame = pl.DataFrame(
        {
            "truth": np.where(truth, "case", "control"),
            "score": score,
            "other": other,
            "weight": rng.exponential(size=n) * (rng.random(n) < 0.9),
            "count": rng.integers(0, 4, n),
            "site": rng.choice(list("abc"), n),
        }
    )
    return frame.sort("truth", "score") if kind == "sorted" else frame


def numbers(estimate):
    return pytest.approx((estimate.value, estimate.se, estimate.low), rel=1e-12, abs=1e-15)


def assert_same(data, frame, *, memory=None, every_point=True, **options):
    """Assert that ``data`` gives, without its rows in memory, the results of ``frame``."""
    large, other = (
        rw.roc("truth", s, data=data, memory=memory, **options) for s in ("score", "other")
    )
    small, small_other = (rw.roc("truth", s, data=frame, **options) for s in ("score", "other"))
    assert large.source.rows is None
    assert (large.n, large.n_positive, large.n_dropped) == (
        small.n,
        small.n_positive,
        small.n_dropped,
    )
    assert (large.positive, large.negative) == (small.positive, small.negative)
    for area in (rw.Curve.auc, rw.Curve.pr_auc):
        found = area(large)
        assert (found.value, found.se, found.low) == numbers(area(small))
    assert large.partial_auc(fpr=(0, 0.2)).value == pytest.approx(
        small.partial_auc(fpr=(0, 0.2)).value, rel=1e-12
    )
    for rule in ({}, {"specificity": 0.9}):
        found, wanted = large.cutoff(**rule), small.cutoff(**rule)
        assert (found.threshold, found.observed) == (wanted.threshold, wanted.observed)
        assert (found.tp, found.fp) == pytest.approx((wanted.tp, wanted.fp), rel=1e-12)
    test, wanted = (
        rw.compare(large, other, paired=True),
        rw.compare(small, small_other, paired=True),
    )
    assert (test.difference.value, test.difference.se, test.difference.low) == numbers(
        wanted.difference
    )
    assert (test.n, test.cautions) == (wanted.n, wanted.cautions)
    if every_point:
        found, wanted = large.points(), small.points()
        assert found["observed"].equals(wanted["observed"])
        np.testing.assert_allclose(found.select("tp", "fp"), wanted.select("tp", "fp"), rtol=1e-12)
    return large
