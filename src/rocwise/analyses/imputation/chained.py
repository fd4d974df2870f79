"""Imputation by chained equations, with predictive mean matching.

Van Buuren (2018), Flexible Imputation of Missing Data, 2nd edition, sections 3.4 and 4.5. A missing
value is borrowed whole from a donor, so categories, logarithms and splines stay consistent. The
donors are resampled before each fit, which carries the uncertainty of the imputation model:
Heitjan and Little (1991), Applied Statistics 40, 13-29.
"""

import numpy as np

from rocwise.analyses.imputation.settings import CYCLES, DONORS
from rocwise.results.arrays import Bools, Floats, Ints

_RIDGE = 1e-5  # of each term's variance, so that collinear terms leave the fit defined


def draw_donors(
    design: Floats, owner: Ints, is_category: Bools, outcome: Floats, rng: "np.random.Generator"
) -> Ints:
    """Complete a design once: give, for each term and subject, whose value to take.

    ``design`` has a row for each term, with NaN where its predictor, ``owner``, is missing.
    ``outcome`` has the rows that stand for the outcome.
    """
    terms = np.vstack([design, outcome])
    donors = np.tile(np.arange(design.shape[1]), (len(design), 1))
    gaps = []
    for predictor in np.unique(owner[np.isnan(design).any(axis=1)]):
        own = np.flatnonzero(owner == predictor)
        lacks = np.isnan(design[own[0]])
        others = np.delete(np.arange(len(terms)), own)
        matched = own if is_category[predictor] else own[:1]
        gaps.append((own[:, None], others, matched, np.flatnonzero(lacks), np.flatnonzero(~lacks)))
    for cycle in range(1 + (CYCLES if len(gaps) > 1 else 1)):
        for own, others, matched, lacking, known in gaps:
            if not len(known):  # a resample may hold no value of a rare measurement
                terms[own, lacking] = 0
                continue
            if cycle:
                chosen = _match(terms[others], terms[matched], lacking, known, rng)
            else:
                chosen = rng.choice(known, len(lacking))
            donors[own, lacking], terms[own, lacking] = chosen, terms[own, chosen]
    return donors


def _match(
    others: Floats, own: Floats, lacking: Ints, known: Ints, rng: "np.random.Generator"
) -> Ints:
    """Give each subject in ``lacking`` one of the donors whose predicted values are nearest."""
    pool = known[rng.integers(len(known), size=len(known))]
    x = others[:, pool]
    x -= x.mean(axis=1, keepdims=True)
    gram = x @ x.T
    gram += np.diag(_RIDGE * gram.diagonal() + 1e-8)
    predicted = others.T @ np.linalg.solve(gram, x @ own[:, pool].T)
    # Categories predict many subjects alike. A little noise breaks those ties at random.
    donors, wanted = (
        predicted[each] + 1e-7 * rng.standard_normal((len(each), len(own)))
        for each in (pool, lacking)
    )
    k = min(DONORS, len(pool))
    from scipy.spatial import KDTree

    nearest = KDTree(donors).query(wanted, list(range(1, k + 1)))[1]
    return pool[nearest[np.arange(len(lacking)), rng.integers(k, size=len(lacking))]]
