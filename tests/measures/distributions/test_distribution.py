"""The scores of each class, summarised from a curve."""

import numpy as np
import pytest

import rocwise as rw
from rocwise.measures.distributions.result import distributions
from rocwise.validation.column import Numbers
from tests.oracles import in_blocks

QUANTILES = [0, 0.25, 0.5, 0.75, 1]


def five(shown):
    return [shown.low, shown.q1, shown.median, shown.q3, shown.high]


@pytest.mark.parametrize("seed", range(8))
def test_counts_in_blocks_equal_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    y, x, n = np.arange(30) % 2, rng.integers(0, 15, 30) + 1e9, rng.integers(1, 4, 30)
    curve = in_blocks(rw.roc(y, x, count=n, lower=seed % 2 == 0), 4)
    for shown in distributions(curve):
        rows = np.repeat(x, n)[np.repeat(y, n) == shown.label]
        assert five(shown) == pytest.approx(np.quantile(rows, QUANTILES), abs=1e-6)
        assert (shown.mean, shown.sd) == pytest.approx((rows.mean(), rows.std(ddof=1)), abs=1e-5)


def test_weights_invert_the_weighted_distribution():
    rng = np.random.default_rng(0)
    y, x, w = np.arange(40) % 2, rng.normal(size=40), rng.uniform(1, 9, 40)
    shown = distributions(rw.roc(y, x, weight=w))[0]
    x, w = x[y == 1], w[y == 1]
    assert five(shown) == pytest.approx(np.quantile(x, QUANTILES, weights=w, method="inverted_cdf"))
    assert shown.sd == pytest.approx(np.sqrt(np.cov(x, aweights=w)))


def test_ratings_stay_text_and_infinities_have_no_mean():
    ratings = Numbers("urine", np.array([1, 2, 2, 3, 1]), words={1: "-", 2: "+", 3: "++"})
    shown = distributions(rw.roc([1, 1, 1, 1, 0], ratings))[0]
    assert (shown.low, shown.median, shown.high, shown.mean) == ("-", "+", "++", None)
    ill, well = distributions(rw.roc([1, 1, 0, 0], [np.inf, 3, 2, 1]))
    assert (ill.high, ill.mean, well.mean) == (np.inf, None, 1.5)
