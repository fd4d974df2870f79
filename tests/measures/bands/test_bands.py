"""Interpolated rates and bands against brute force."""

import numpy as np
import pytest

import rocwise as rw
from tests.oracles import in_blocks

GRID = np.arange(21) / 20


def highest(x, y, at):
    """Give the highest point at ``at`` of any segment between neighbouring points."""
    return max(
        max(y0, y1) if x0 == x1 else y0 + (y1 - y0) * (at - x0) / (x1 - x0)
        for x0, x1, y0, y1 in zip(x, x[1:], y, y[1:], strict=False)
        if min(x0, x1) - 1e-12 <= at <= max(x0, x1) + 1e-12
    )


def simulate(n=200, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % 2 == 0
    return rng, truth, rng.normal(truth)


@pytest.mark.parametrize("seed", range(8))
def test_heights_are_those_of_the_joined_points(seed):
    rng, truth, score = simulate(20, seed)
    score, weight = score.round(seed % 3), rng.random(20) if seed % 2 else np.ones(20)
    called = score >= np.append(np.inf, np.unique(score)[::-1])[:, None]
    y, x = ((called * weight)[:, side].sum(1) / weight[side].sum() for side in (truth, ~truth))
    curve = rw.roc(truth, score, weight=weight if seed % 2 else None)
    whole = curve.band(fpr=GRID)
    for form in (curve, in_blocks(curve, 3), in_blocks(curve, 1, pooled=False)):
        band = form.band(fpr=GRID)
        assert band.sensitivity == pytest.approx([highest(x, y, at) for at in GRID])
        assert (band.low <= band.sensitivity).all()
        assert (band.sensitivity <= band.high).all()
        assert np.append(band.low, band.high) == pytest.approx(np.append(whole.low, whole.high))
        reverse = [form.interpolate(sensitivity=at).value for at in GRID]
        assert reverse == pytest.approx([highest(y, 1 - x, at) for at in GRID])


@pytest.mark.parametrize("ci", ["score", "bootstrap"])
def test_a_pointwise_band_is_the_interval_at_each_rate(ci):
    rng, truth, score = simulate()
    curve = rw.roc(truth, score, cluster=rng.integers(0, 40, 200))
    band = curve.band(fpr=[0.5, 0.25], ci=ci, replicates=200)
    found = curve.interpolate(specificity=0.75, ci=ci, replicates=200)
    assert band.points().row(0) == pytest.approx((0.25, found.value, found.low, found.high))


def test_exchanging_the_classes_exchanges_the_two_rates():
    _, truth, score = simulate()
    a = rw.roc(truth, score).interpolate(sensitivity=0.8)
    b = rw.roc(~truth, score, lower=True).interpolate(specificity=0.8)
    assert (a.value, a.low, a.high) == pytest.approx((b.value, b.low, b.high))


def test_a_simultaneous_band_holds_the_pointwise_one():
    curve = rw.roc(*simulate()[1:])
    narrow, wide = curve.band(), curve.band(simultaneous=True)
    assert (wide.low <= narrow.low).all()
    assert (wide.high >= narrow.high).all()
    assert 1.3 < (wide.high - wide.low)[30] / (narrow.high - narrow.low)[30] < 1.8
    alone = curve.band(fpr=[0.3], simultaneous=True)
    assert alone.low == pytest.approx(narrow.low[30])


def test_copies_within_a_cluster_do_not_narrow_a_band():
    _, truth, score = simulate()
    plain = rw.roc(truth, score).band(fpr=GRID)
    copied = rw.roc(truth.repeat(4), score.repeat(4), cluster=np.arange(200).repeat(4)).band(
        fpr=GRID
    )
    assert (copied.high - copied.low).sum() / (plain.high - plain.low).sum() == pytest.approx(
        1, abs=0.05
    )


@pytest.mark.parametrize("fixed", ["sensitivity", "specificity"])
def test_the_analytic_error_of_a_difference_is_near_the_bootstrap_one(fixed):
    rng, truth, score = simulate(3000)
    curves = rw.roc(truth, score), rw.roc(truth, score + rng.normal(size=3000))
    options = {"metric": "specificity" if fixed == "sensitivity" else "sensitivity", fixed: 0.8}
    wald, resampled = (
        rw.compare(*curves, paired=True, ci=ci, replicates=400, **options).difference.se
        for ci in ("wald", "bootstrap")
    )
    assert wald == pytest.approx(resampled, rel=0.25)


def test_bad_requests_are_refused():
    curve = rw.roc(*simulate(10)[1:])
    for fpr in ([], [0.1, 2], [np.nan], [None, 0.5], np.linspace(0, 1, 5000)):
        with pytest.raises(rw.InputError, match="false positive rates"):
            curve.band(fpr=fpr)
    with pytest.raises(rw.UnsupportedError, match="pointwise"):
        curve.band(simultaneous=True, ci="bootstrap")
    with pytest.raises(rw.InputError, match="exactly one"):
        curve.interpolate()
    with pytest.raises(rw.UndefinedError, match="2 rows per class"):
        rw.roc([0, 0, 1], [1, 2, 3]).band()
