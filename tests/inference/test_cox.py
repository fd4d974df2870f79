"""The Cox fitter against R's survival and statsmodels."""

import numpy as np
import pytest
from statsmodels.duration.hazard_regression import PHReg

from rocwise.inference.regression.cox import fit_cox
from tests import reference


@reference.cases("cox", "cox_model")
def test_the_fit_matches_coxph(case):
    given, terms = case["given"], case["expect"]["terms"]
    data = reference.rows(case).drop_nulls(given["predictors"])
    columns = [
        data[name].cast(str).str.replace(r"\.0$", "") == level if level else data[name]
        for name, _, level in (term.partition("=") for term in terms)
    ]
    time, event = data[given["time"]].to_numpy(), data[given["event"]].to_numpy() == 1
    fit = fit_cox(time, event, np.array([c.to_numpy() for c in columns], float), np.ones(len(time)))
    found = np.column_stack([fit.coefficients, np.sqrt(fit.covariance.diagonal())])
    expected = [(term["coefficient"], term["standard_error"]) for term in terms.values()]
    np.testing.assert_allclose(found, expected, rtol=case["tolerance"]["rel"])
    assert fit.log_likelihood == pytest.approx(case["expect"]["log_likelihood"])


def test_counts_repeat_rows_and_a_repeated_predictor_adds_nothing():
    rng = np.random.default_rng(0)
    x, count = rng.normal(size=(2, 60)), rng.integers(1, 4, 60)
    time, event = np.ceil(rng.exponential(5 * np.exp(-x[0]))), rng.random(60) < 0.7
    peer = PHReg(time.repeat(count), x.T.repeat(count, 0), event.repeat(count), ties="efron").fit()
    fit = fit_cox(time, event, x, count.astype(float), count)
    np.testing.assert_allclose(fit.coefficients, peer.params, rtol=1e-6)
    np.testing.assert_allclose(fit.covariance, peer.cov_params(), rtol=1e-6)
    twice = fit_cox(time, event, x[[0, 1, 0]], count.astype(float), count)
    assert twice.log_likelihood == pytest.approx(fit.log_likelihood)


def test_a_predictor_that_orders_the_events_perfectly_gives_a_finite_fit():
    time = np.arange(12.0)
    fit = fit_cox(time, np.ones(12, bool), np.stack([-(time**3), time % 2]), np.ones(12))
    assert np.isfinite(fit.influence).all()
    assert -np.log(2) * 12 < fit.log_likelihood <= 0
