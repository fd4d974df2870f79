"""The bivariate model, and Deeks' regression.

``right`` and ``size`` have two rows and a column for each study: the true positives among those
with the condition, and the true negatives among those without. The logits of a study's two rates
are ``mean + L u``, where ``u`` is standard normal and ``L`` is lower triangular. ``L`` is not
bounded, so a variance of 0 or a correlation of 1 is an ordinary point of the likelihood.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rocwise.errors import UndefinedError
from rocwise.results.arrays import Array, Floats

_STEP = 1e-3  # of finite differences, in logits
_NO_SPREAD = 1e-3  # a standard deviation of logits under this is 0


class Fit(NamedTuple):
    """The mean logits, their ``covariance``, and the covariance ``between`` the studies."""

    mean: Floats
    covariance: Floats
    between: Floats


def with_halves(right: Floats, size: Floats) -> tuple[Floats, Floats]:
    """Give the right and wrong counts, with 0.5 added in a study that has an empty cell."""
    half = 0.5 * ((right == 0) | (right == size)).any(axis=0)
    return right + half, size - right + half


def fit_binomial(right: Floats, size: Floats, penalised: bool = False) -> Fit:
    """Maximise Laplace's approximation to the binomial likelihood, as lme4's ``glmer`` does.

    Chu and Cole (2006), Journal of Clinical Epidemiology 59, 1331-1332.
    """
    logits = _logits(right, size)[0]
    start = np.concatenate([logits.mean(axis=1), _first_factor(logits)])
    found, hessian = _minimum(partial(_laplace, right, size), start, penalised)
    # Where a variance is 0 the likelihood is flat along a rotation of L.
    rest = np.linalg.pinv(hessian[2:, 2:], 1e-6, hermitian=True)
    information = hessian[:2, :2] - hessian[:2, 2:] @ rest @ hessian[2:, :2]
    if np.linalg.eigvalsh(information)[0] <= 0:
        raise _no_fit()
    return Fit(found[:2], np.linalg.inv(information).astype(float), _between(found[2:]))


def fit_normal(right: Floats, size: Floats, penalised: bool = False) -> Fit:
    """Take the observed logits as normal, and maximise the restricted likelihood.

    Reitsma and others (2005), Journal of Clinical Epidemiology 58, 982-990.
    """
    logits, variances = _logits(right, size)
    within = variances.T[:, :, None] * np.eye(2)

    def pooled(factors: Floats) -> tuple[Array, Array, Array]:
        weights = np.linalg.inv(_covariances(factors)[:, None] + within)
        covariance = np.linalg.inv(weights.sum(axis=1))
        return np.einsum("bij,bsjk,ks->bi", covariance, weights, logits), covariance, weights

    def loss(factors: Floats) -> Floats:
        mean, covariance, weights = pooled(factors)
        residuals = logits.T - mean[:, None]
        squares = np.einsum("bsi,bsij,bsj->b", residuals, weights, residuals)
        volumes = np.linalg.slogdet(weights)[1].sum(axis=1) + np.linalg.slogdet(covariance)[1]
        return (squares - volumes) / 2

    found = _minimum(loss, _first_factor(logits), penalised)[0]
    mean, covariance, _ = pooled(found[None])
    return Fit(mean[0], covariance[0], _between(found))


def _logits(right: Floats, size: Floats) -> tuple[Floats, Floats]:
    hits, misses = with_halves(right, size)
    return np.log(hits / misses), 1 / hits + 1 / misses


def _first_factor(logits: Floats) -> Array:
    return np.linalg.cholesky(np.cov(logits) / 2 + 0.05 * np.eye(2))[np.tril_indices(2)]


def _covariances(factors: Floats) -> Floats:
    a, b, c = factors.T
    return np.stack([a * a, a * b, a * b, b * b + c * c], axis=1).reshape(-1, 2, 2)


def _between(factor: Floats) -> Floats:
    found = _covariances(factor[None])[0]
    varies = found.diagonal() > _NO_SPREAD**2
    return found * np.outer(varies, varies)


def _laplace(right: Floats, size: Floats, parameters: Floats) -> Floats:
    """Give minus the log-likelihood at each row of ``parameters``: two means, then ``L``."""
    first, second, a, b, c = parameters.T[:, :, None]
    mean, right, size = np.stack([first, second]), right[:, None], size[:, None]

    def newton(weight: Floats, residual: Floats, u: Floats) -> tuple[Floats, Floats]:
        """Give the step towards the mode of ``u``, and the determinant of its information."""
        g1, g2 = a * residual[0] + b * residual[1] - u[0], c * residual[1] - u[1]
        h11, h22 = 1 + a * a * weight[0] + b * b * weight[1], 1 + c * c * weight[1]
        h12 = b * c * weight[1]
        determinant = h11 * h22 - h12 * h12
        return np.stack([h22 * g1 - h12 * g2, h11 * g2 - h12 * g1]) / determinant, determinant

    def shift(u: Floats) -> Floats:
        return np.stack([a * u[0], b * u[0] + c * u[1]])

    observed, variance = _logits(right, size)
    u = newton(1 / variance, (observed - mean) / variance, np.zeros(2))[0]
    for _ in range(200):
        logits = mean + shift(u)
        p = expit(logits)
        step, determinant = newton(size * p * (1 - p), right - size * p, u)
        if abs(step).max() < 1e-11:
            break
        u = u + step / np.maximum(abs(shift(step)).max(axis=0), 1)  # at most one logit
    # Measured from the observed logits, the terms stay small however large a study is.
    gained = size * (np.logaddexp(0, logits) - np.logaddexp(0, observed))
    terms = gained - right * (logits - observed) + u * u / 2
    return terms.sum(axis=(0, 2)) + np.log(determinant).sum(axis=1) / 2


def _minimum(
    loss: Callable[[Floats], Floats], start: Floats, penalised: bool
) -> tuple[Floats, Floats]:
    """Give the minimum of a function of rows of parameters, which end in ``L``, and its Hessian.

    The penalty is ``-log |det L|``, which keeps the covariance from being singular: the Wishart
    prior of Chung and others (2015), Journal of Educational and Behavioral Statistics 40, 136-157.
    """
    from scipy.optimize import minimize

    n = len(start)
    first, second = np.array(list(combinations(range(n), 2))).T
    moves = np.vstack([np.eye(n), np.eye(n)[first] + np.eye(n)[second]])
    offsets = _STEP * np.vstack([np.zeros(n), moves, -moves])

    @lru_cache(4)
    def at(*point: float) -> tuple[float, Floats, Floats]:
        near = np.array(point) + offsets
        values = loss(near) - (np.log(abs(near[:, -3] * near[:, -1])) if penalised else 0)
        up, down = values[1:].reshape(2, -1)
        curvature = (up + down - 2 * values[0]) / _STEP**2
        hessian = np.diag(curvature[:n])
        mixed = (curvature[n:] - curvature[first] - curvature[second]) / 2
        hessian[first, second] = hessian[second, first] = mixed
        return values[0], (up - down)[:n] / (2 * _STEP), hessian

    found = minimize(
        lambda x: at(*x)[0],
        start,
        jac=lambda x: at(*x)[1],
        hess=lambda x: at(*x)[2],
        method="trust-exact",
        options={"gtol": 1e-6, "maxiter": 200},
    )
    _, gradient, hessian = at(*found.x)
    # Rounding may end the search early, so it is judged by how much there is still to gain.
    if not abs(gradient @ np.linalg.pinv(hessian, 1e-9, hermitian=True) @ gradient) < 1e-3:
        raise _no_fit()
    return found.x, hessian


def _no_fit() -> UndefinedError:
    return UndefinedError("The bivariate model did not converge for these studies.")


def i_squared(fit: Fit, size: Floats) -> Floats:
    """Give the share of each logit's variance that lies between the studies.

    Zhou and Dendukuri (2014), Statistics in Medicine 33, 2701-2717.
    """
    between = fit.between.diagonal()
    within = (2 * np.exp(between / 2) * np.cosh(fit.mean) + 2) * (1 / size).mean(axis=1)
    return between / (between + within)


def summary_curve(fit: Fit, fpr: Floats) -> Floats:
    """Give the sensitivities of Rutter and Gatsonis's curve, for two variances above 0.

    Harbord and others (2007), Biostatistics 8, 239-251.
    """
    slope = math.sqrt(fit.between[0, 0] / fit.between[1, 1])
    with np.errstate(divide="ignore"):
        return expit(fit.mean[0] + slope * (np.log(fpr) - np.log1p(-fpr) + fit.mean[1]))


def region(mean: Floats, covariance: Floats, level: float, df: float) -> tuple[Floats, Floats]:
    """Give the false positive rates and sensitivities around an ellipse of the logits.

    Its squared radius is twice the quantile of F with 2 and ``df`` degrees of freedom.
    """
    tail = -2 * math.log(1 - level)
    radius = math.sqrt(tail if math.isinf(df) else df * math.expm1(tail / df))
    angle = np.linspace(0, 2 * np.pi, 241)
    circle = radius * np.stack([np.cos(angle), np.sin(angle)])
    sensitivity, specificity = expit(mean[:, None] + np.linalg.cholesky(covariance) @ circle)
    return 1 - specificity, sensitivity


class Funnel(NamedTuple):
    """Each study's log odds ratio and ``1 / sqrt(effective size)``, and the line through them."""

    log_odds_ratio: Floats
    imprecision: Floats
    intercept: float
    slope: float
    se: float


def funnel(right: Floats, size: Floats) -> Funnel:
    """Regress the one on the other, weighting by the effective size. If none differs, NaN.

    Deeks, Macaskill and Irwig (2005), Journal of Clinical Epidemiology 58, 882-893.
    """
    y, x = _logits(right, size)[0].sum(axis=0), _imprecision(size)
    if np.ptp(x) < 1e-12 or np.ptp(y) < 1e-12:
        return Funnel(y, x, math.nan, math.nan, math.nan)
    return Funnel(y, x, *map(float, _line(y, x)))


def symmetric_funnels(fit: Fit, size: Floats, runs: int) -> Floats:
    """Simulate Deeks' statistic for studies of these sizes, all drawn from the fitted model."""
    rng, size = np.random.default_rng(0), size[:, np.lexsort(size)]
    shape = runs, size.shape[1]
    variances, axes = np.linalg.eigh(fit.between)
    root = (axes * np.sqrt(variances.clip(0))) @ axes.T
    rates = expit(fit.mean + rng.standard_normal((*shape, 2)) @ root).transpose(2, 0, 1)
    right = rng.binomial(size[:, None].astype(np.int64), rates).astype(float)
    _intercept, slope, se = _line(_logits(right, size[:, None])[0].sum(axis=0), _imprecision(size))
    return slope / np.maximum(se, 1e-12)


def _imprecision(size: Floats) -> Floats:
    return (4 * size.prod(axis=0) / size.sum(axis=0)) ** -0.5


def _line(y: Floats, x: Floats) -> tuple[Floats, Floats, Floats]:
    """Give the intercept, the slope and its standard error, for each row of ``y``."""
    weight = x**-2
    x_mean, y_mean = x @ weight / weight.sum(), y @ weight / weight.sum()
    spread = (x - x_mean) ** 2 @ weight
    slope = y @ (weight * (x - x_mean)) / spread
    intercept = y_mean - slope * x_mean
    squares = (y - intercept[..., None] - slope[..., None] * x) ** 2 @ weight
    return intercept, slope, np.sqrt(squares / (len(x) - 2) / spread)
