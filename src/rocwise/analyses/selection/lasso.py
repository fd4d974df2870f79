"""The LASSO of a logistic or Cox model, with its penalty chosen by cross-validation.

It is fitted along a path of penalties by coordinate descent on the quadratic approximation:
Friedman, Hastie and Tibshirani (2010), Journal of Statistical Software 33(1). Validating a model
takes thousands of paths, so those of many resamples and all their folds advance as one batch.
"""

import numpy as np

from rocwise.analyses.selection.candidates import Candidates, Choice, Path
from rocwise.analyses.selection.methods import FOLDS
from rocwise.results.arrays import Bools, Floats, Ints

_PENALTIES = np.geomspace(1, 1e-3, 50)  # as fractions of the least that keeps every term out
# The path stops once the deviance is this many steps, and standard errors, past its minimum.
_STEPS_PAST, _ERRORS_PAST = 8, 1
# The largest gain in log-likelihood, per subject, that a coordinate may still promise.
_NEWTON_SETTLED, _DESCENT_SETTLED = 1e-5, 1e-9
_MOST_NEWTON_STEPS, _MOST_SWEEPS = 25, 200
_LONGEST_STEP = 1.0  # of a standardised coefficient


def lasso(candidates: Candidates, weights: Floats, kept: Bools, sparsest: bool) -> Choice:
    """Keep the predictors that have a term in the LASSO of least cross-validated deviance.

    If ``sparsest``, take the largest penalty whose deviance is within one standard error of that.
    """
    path, here = lasso_path(candidates, weights, kept), np.arange(len(weights))
    terms = path.coefficients[here, path.sparsest if sparsest else path.least]
    chosen = (terms != 0) @ (candidates.owner[:, None] == np.arange(kept.shape[1]))
    forced = ~chosen.any(axis=1)
    first_in = candidates.owner[abs(path.coefficients[:, 1]).argmax(axis=1)]
    chosen[forced, first_in[forced]] = True
    return Choice(chosen, forced, path=path)


def lasso_path(candidates: Candidates, weights: Floats, kept: Bools) -> Path:
    """Fit each row of weights, and each of its training folds, at falling penalties."""
    family, design, size = candidates.family, candidates.design, len(weights)
    # The axes are the resample, then its whole and its folds, then the subject or the coefficient.
    fits = weights[:, None] * (_folds(candidates, weights)[:, None] != np.c_[-1:FOLDS])
    totals, free = fits.sum(axis=2, keepdims=True), candidates.free(kept)
    scale = np.sqrt((fits @ design.T**2 / totals - (fits @ design.T / totals) ** 2).clip(1e-12))
    scale[..., 0] = 0
    empty = family.maximise(design, weights, candidates.free(np.zeros_like(kept)))
    pull = family.derivatives(design, weights, empty, free).score
    penalty = (abs(pull[:, 1:]) / (totals * scale)[:, 0, 1:]).max(axis=1)[:, None] * _PENALTIES

    now, going = empty[:, None].repeat(FOLDS + 1, axis=1), np.arange(size)
    before = now.copy()
    coefficients = np.full((*penalty.shape, len(design) - 1), np.nan)
    deviance, se = np.full((2, *penalty.shape), np.nan)
    for step in range(len(_PENALTIES)):
        # The first penalty is raised by a hair, so that rounding lets no term in.
        limit = (penalty[going, step, None, None] * (1 + 1e-6 * (step == 0))) * scale[going]
        limit = np.where(free[going, None], limit * totals[going], np.inf)
        # Carrying on along the path usually leaves one step of Newton's method to take.
        ahead = now[going] + (now[going] - before[going]) * _PENALTIES[1]
        start, before[going] = np.where(ahead * now[going] > 0, ahead, 0), now[going]
        batch = fits[going], start, limit, scale[going]
        flat = (each.reshape(-1, each.shape[2]) for each in batch)
        now[going] = _solve(candidates, *flat).reshape(limit.shape)
        coefficients[going, step] = (now[going, 0] * scale[going, 0])[:, 1:]
        deviance[going, step], se[going, step] = _held_out(candidates, fits[going], now[going])
        least = np.nanargmin(deviance[going], axis=1)
        is_past = deviance[going, step] > deviance[going, least] + _ERRORS_PAST * se[going, least]
        if not len(going := going[~(is_past & (step >= least + _STEPS_PAST))]):
            break
    least = np.nanargmin(deviance, axis=1)
    bound = np.take_along_axis(deviance + se, least[:, None], 1)
    return Path(penalty, coefficients, deviance, se, least, (deviance <= bound).argmax(axis=1))


def _folds(candidates: Candidates, weights: Floats) -> Ints:
    """Deal the subjects of each resample into folds, class by class. Copies share a fold."""
    order = np.lexsort([candidates.unit, candidates.family.event])
    is_new = np.diff(candidates.unit[order], prepend=-1) != 0
    return ((is_new & (weights[:, order] > 0)).cumsum(axis=1) % FOLDS)[:, order.argsort()]


def _solve(
    candidates: Candidates, weights: Floats, start: Floats, limit: Floats, scale: Floats
) -> Floats:
    """Minimise minus the log-likelihood plus the sum of ``limit`` times each absolute value."""
    found, totals, moving = start.copy(), weights.sum(axis=1), np.arange(len(start))
    for _ in range(_MOST_NEWTON_STEPS):
        own = found[moving]
        _loss, score, curvature = candidates.family.derivatives(
            candidates.design, weights[moving], own
        )
        target = _descend(score, curvature, own, limit[moving], _DESCENT_SETTLED * totals[moving])
        length = (abs(target - own) * scale[moving]).max(axis=1, keepdims=True)
        shortened = own + (target - own) * _LONGEST_STEP / length.clip(_LONGEST_STEP)
        found[moving] = np.where(length > _LONGEST_STEP, shortened, target)
        gain = ((target - own) ** 2 * curvature.diagonal(axis1=1, axis2=2)).max(axis=1)
        if not len(moving := moving[gain > _NEWTON_SETTLED * totals[moving]]):
            break
    return found


def _descend(
    score: Floats, information: Floats, start: Floats, limit: Floats, settled: Floats
) -> Floats:
    """Solve the quadratic approximations by soft thresholds, with the batch on the last axis."""
    diagonal = information.diagonal(axis1=1, axis2=2).clip(1e-10).T.copy()
    pulls = np.ascontiguousarray(information.transpose(1, 2, 0)) / diagonal
    found, free_step, threshold = start.T.copy(), score.T / diagonal, limit.T / diagonal
    free_step, threshold = np.ascontiguousarray(free_step), np.ascontiguousarray(threshold)
    for _ in range(_MOST_SWEEPS):
        before = found.copy()
        for j in np.flatnonzero(((found != 0) | (abs(free_step) > threshold)).any(axis=1)):
            moved = found[j] + free_step[j]
            moved -= np.minimum(np.maximum(moved, -threshold[j]), threshold[j])
            free_step -= pulls[j] * (moved - found[j])
            found[j] = moved
        if ((found - before) ** 2 * diagonal <= settled).all():
            break
    return found.T


def _held_out(candidates: Candidates, fits: Floats, coefficients: Floats) -> tuple[Floats, Floats]:
    """Give the mean deviance of a held-out subject, and its standard error between the folds.

    A fold's deviance is that of everybody less that of its training subjects, which serves Cox's
    likelihood too: Verweij and van Houwelingen (1993), Statistics in Medicine 12, 2305-2314.
    """
    family, n = candidates.family, fits.shape[2]
    linear = (coefficients[:, 1:] @ candidates.design).reshape(-1, n)
    whole, training = fits[:, 0].repeat(FOLDS, axis=0), fits[:, 1:].reshape(-1, n)
    lost = 2 * family.held_out_loss(whole, training, linear).reshape(-1, FOLDS)
    sizes = (whole - training).sum(axis=1).reshape(-1, FOLDS)
    mean = lost.sum(axis=1) / sizes.sum(axis=1)
    squares = (sizes * (lost / sizes.clip(1e-12) - mean[:, None]) ** 2).sum(axis=1)
    return mean, np.sqrt(squares / sizes.sum(axis=1) / (FOLDS - 1))
