"""Selection by likelihood-ratio tests: univariable screening and backward elimination.

All the terms of a category or a spline are tested together. On stacked imputations each χ² is
multiplied by the proportion observed, as the weights of Wood, White and Royston (2008), Statistics
in Medicine 27, 3227-3246, do.
"""

import numpy as np
from scipy.special import chdtrc

from rocwise.analyses.selection.candidates import Candidates, Choice
from rocwise.results.arrays import Bools, Floats

# Wald's χ² orders the predictors until their likelihood ratios are known. It is made smaller, so
# that any predictor that might be the weakest is refitted.
_WALD_DISCOUNT = 0.8


def screen(candidates: Candidates, weights: Floats, kept: Bools, alpha: float) -> Choice:
    """Keep the predictors whose p-value, each in a model of its own, is under ``alpha``."""
    family, design = candidates.family, candidates.design

    def loss(rows: list[int]) -> Floats:
        free = family.free(np.ones((len(weights), len(rows) - 1), bool))
        return family.loss(weights, family.maximise(design[rows], weights, free) @ design[rows])

    losses = np.column_stack([loss([0, *candidates.rows(at)]) for at in range(kept.shape[1])])
    statistic = 2 * (loss([0])[:, None] - losses).clip(0) * candidates.observed
    statistic[~kept] = np.nan
    p_value = chdtrc(candidates.df, statistic)
    passed = p_value < alpha
    forced = ~passed.any(axis=1)
    passed[forced, np.nanargmin(p_value, axis=1)[forced]] = True
    return Choice(passed, forced, statistic)


def eliminate(candidates: Candidates, weights: Floats, kept: Bools, alpha: float | None) -> Choice:
    """Remove the weakest predictor while its p-value is at least ``alpha``.

    With no ``alpha``, remove it while that lowers Akaike's criterion.
    """
    family, design, df = candidates.family, candidates.design, candidates.df

    def weakness(statistic: Floats) -> Floats:
        """Above 0 for a predictor that should go, and highest for the first."""
        found = 2 * df - statistic if alpha is None else chdtrc(df, statistic) - alpha
        return np.where(np.isnan(statistic), -np.inf, found)

    def fit(own: Floats, chosen: Bools, start: Floats | None) -> tuple[Floats, Floats, Floats]:
        free = candidates.free(chosen)
        coefficients = family.maximise(design, own, free, start)
        loss, _score, information = family.derivatives(design, own, coefficients, free)
        wald = _wald(candidates, coefficients, information) * candidates.observed
        return coefficients, loss, np.where(chosen, wald * _WALD_DISCOUNT, np.nan)

    kept, going = kept.copy(), np.arange(len(weights))
    coefficients, loss, statistic = fit(weights, kept, None)
    at_removal, order = np.full(kept.shape, np.nan), np.zeros(kept.shape, np.intp)
    is_exact, forced = np.zeros(kept.shape, bool), np.zeros(len(kept), bool)
    while len(going):
        here, weakest = np.arange(len(going)), weakness(statistic[going]).argmax(axis=1)
        without = kept[going]
        without[here, weakest] = False
        smaller = fit(weights[going], without, coefficients[going])
        ratio = 2 * (smaller[1] - loss[going]).clip(0) * candidates.observed[weakest]
        statistic[going, weakest] = ratio
        now = weakness(statistic[going])
        is_weakest = is_exact[going, weakest] | (now[here, weakest] >= now.max(axis=1))
        is_exact[going, weakest] = True
        fails = is_weakest & (now[here, weakest] >= 0)
        forced[going] = fails & ~without.any(axis=1)
        goes = fails & ~forced[going]
        changed, removed = going[goes], weakest[goes]
        at_removal[changed, removed] = ratio[goes]
        order[changed, removed] = order[changed].max(axis=1) + 1
        kept[changed], is_exact[changed] = without[goes], False
        coefficients[changed], loss[changed], statistic[changed] = (part[goes] for part in smaller)
        going = going[goes | ~is_weakest]
    return Choice(kept, forced, at_removal, order)


def _wald(candidates: Candidates, coefficients: Floats, information: Floats) -> Floats:
    covariance, df = np.linalg.inv(information), candidates.df
    found = (coefficients**2 / abs(covariance.diagonal(axis1=1, axis2=2)))[:, df.cumsum()]
    for predictor in np.flatnonzero(df > 1).tolist():
        rows = candidates.rows(predictor)
        own, block = coefficients[:, rows, None], covariance[:, rows[:, None], rows]
        found[:, predictor] = abs((own * np.linalg.solve(block, own)).sum(axis=(1, 2)))
    return found
