"""The logistic likelihood, and its maximum by Newton's method within a trust region.

A design holds one row for each coefficient and one column for each observation.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Floats

# At a true maximum the next Newton step is rounding. Under separation it stays near 1 for ever.
_STILL_MOVING = 1e-3
_FLAT = 1e-9  # the gradient, per subject of the smaller class, at which a search ends
_RADIUS, _MOST_STEPS = 4.0, 150
_UNDERFLOW = -1e6  # stands in for the log of a determinant that has underflowed


class Likelihood(NamedTuple):
    """Minus the log-likelihood, with its first two derivatives. Each adds up over observations."""

    loss: float
    gradient: Floats
    information: Floats


class Fit(NamedTuple):
    """Where the search ended. If the classes are ``separated``, no finite maximum exists."""

    coefficients: Floats
    loss: float
    information: Floats
    separated: bool


def linear(coefficients: Floats, design: Floats) -> Floats:
    """Give the log-odds of each observation."""
    return np.einsum("i,in->n", coefficients, design)


def likelihood(design: Floats, pos: Array, neg: Array, log_odds: Floats) -> Likelihood:
    """Give the likelihood of observations that hold ``pos`` positives and ``neg`` negatives."""
    risk, rest = expit(log_odds), expit(-log_odds)
    both, above = pos + neg, np.maximum(log_odds, 0)
    loss = dot(pos, above - log_odds) + dot(neg, above) - dot(both, np.log(np.maximum(risk, rest)))
    gradient = dot(design, neg * risk - pos * rest)
    return Likelihood(loss, gradient, (design * (both * risk * rest)) @ design.T)


def penalised_likelihood(design: Floats, pos: Array, neg: Array, log_odds: Floats) -> Likelihood:
    """Add Firth's penalty, half the log-determinant of the information, which keeps a fit finite.

    See Firth (1993), Biometrika 80, 27-38, and Heinze and Schemper (2002), Statistics in
    Medicine 21, 2409-2419.
    """
    loss, gradient, information = likelihood(design, pos, neg, log_odds)
    risk, rest = expit(log_odds), expit(-log_odds)
    variance, skew = (pos + neg) * risk * rest, rest - risk
    inverse = np.linalg.pinv(information, hermitian=True)
    leverage = (inverse @ design * design).sum(axis=0) * variance
    changes = np.stack([inverse @ ((design * (variance * skew * x)) @ design.T) for x in design])
    bend = (design * (leverage * (1 - 6 * risk * rest))) @ design.T
    return Likelihood(
        loss - max(np.linalg.slogdet(information).logabsdet, _UNDERFLOW) / 2,
        gradient - dot(design, leverage * skew) / 2,
        information + (np.einsum("rij,sji->rs", changes, changes) - bend) / 2,
    )


def maximise(evaluate: Callable[[Floats], Likelihood], start: Floats, size: float) -> Fit:
    """Find the coefficients of greatest likelihood, for predictors whose scale is about 1.

    ``size`` is the weight of the smaller class, to which the tolerance is relative.
    """

    @lru_cache(maxsize=2)
    def at(*coefficients: float) -> Likelihood:
        return evaluate(np.array(coefficients))

    found, has_ended = _newton(at, start, size)
    if not has_ended:
        found = _trust_region(at, found, size)
    loss, gradient, information = at(*found)
    step = np.linalg.lstsq(information, gradient)[0]
    return Fit(found, loss, information, bool(abs(step).max() > _STILL_MOVING))


def _newton(at: Callable[..., Likelihood], start: Floats, size: float) -> tuple[Floats, bool]:
    """Take whole steps for as long as a trust region would, and tell if it would end there too."""
    found = start
    for _ in range(_MOST_STEPS):
        loss, gradient, information = at(*found)
        if np.linalg.norm(gradient) < _FLAT * size:
            return found, True
        if not np.isfinite(information).all():
            break
        curvatures, directions = np.linalg.eigh(information)
        if curvatures[0] <= 0:
            break
        step = directions @ (gradient @ directions / curvatures)
        foreseen = gradient @ step / 2
        if loss / size - foreseen / size == loss / size:  # what is left to gain is rounding
            return found, True
        if not (np.linalg.norm(step) <= _RADIUS and loss - at(*found - step).loss >= foreseen / 4):
            break
        found = found - step
    return found, False


def _trust_region(at: Callable[..., Likelihood], start: Floats, size: float) -> Floats:
    from scipy.optimize import minimize

    return minimize(
        lambda x: at(*x).loss / size,
        start,
        method="trust-exact",
        jac=lambda x: at(*x).gradient / size,
        hess=lambda x: at(*x).information / size,
        options={
            "gtol": _FLAT,
            "initial_trust_radius": _RADIUS,
            "max_trust_radius": 1e12,
            "maxiter": _MOST_STEPS,
        },
    ).x
