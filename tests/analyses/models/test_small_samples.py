"""The corrections to a test of fit, against a closed form, enumeration and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, xlogy
from scipy.stats import binom

import rocwise as rw
from rocwise.analyses.models.logistic import Regression
from rocwise.analyses.models.small_samples import corrected_test
from rocwise.ranking.rows import Rows


def test_bartletts_factor_is_the_mean_likelihood_ratio_of_a_two_by_two_table():
    sizes, events = np.array([60, 90]), np.array([24, 21])
    risk = events.sum() / sizes.sum()
    group = np.repeat([0.0, 1.0], sizes)
    truth = np.concatenate([np.arange(n) < k for n, k in zip(sizes, events, strict=True)])
    model = Regression(np.stack([np.ones(150), group]), Rows(truth, group))

    def fitted(k, n):
        return xlogy(k, k / n) + xlogy(n - k, 1 - k / n)

    a, b = np.ogrid[:61, :91]
    ratios = 2 * (fitted(a, 60) + fitted(b, 90) - fitted(a + b, 150))
    mean = (ratios * binom.pmf(a, 60, risk) * binom.pmf(b, 90, risk)).sum()
    factor = model.test([1]).statistic / corrected_test(model, [1]).statistic
    assert factor - 1 == pytest.approx(mean - 1, rel=0.1)  # the rest is of order 1/n²


def test_the_clustered_variance_is_the_bias_reduced_one_of_statsmodels():
    rng, cluster = np.random.default_rng(0), np.arange(150) % 15
    design = np.vstack([np.ones(150), rng.normal(size=(2, 150))])
    truth = rng.random(150) < expit(design[1] + rng.normal(size=15)[cluster])
    peer = sm.GEE(1 * truth, design.T, cluster, family=sm.families.Binomial())
    expected = peer.fit(cov_type="bias_reduced").tvalues[2] ** 2
    model = Regression(design, Rows(truth, design[1], cluster=cluster))
    assert corrected_test(model, [2]).statistic == pytest.approx(expected, rel=1e-5)


def test_the_methods_name_the_correction_and_its_paper():
    rng = np.random.default_rng(0)
    hidden, other = rng.normal(size=(2, 300))
    data = {"y": rng.random(300) < expit(2 * hidden), "skewed": np.exp(2 * hidden), "x": other}
    found = rw.analyze(data, truth="y", scores=["skewed", "x"], combine=True, cutoff="none")
    text = found.to_bytes("html").decode()
    assert "Models with a spline were compared by the likelihood-ratio test, with Bartlett" in text
    assert "Cordeiro GM" in text
