"""Tests of fit that ask whether some markers add to others, whose risk need not follow a line.

Where a straight line misses part of a marker, anything correlated with it takes up the rest, and
seems to add to it. So a marker that is found non-linear gets a spline in the models that hold it.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from rocwise.analyses.models.coding import KNOT_QUANTILES
from rocwise.analyses.models.logistic import Regression, independent
from rocwise.analyses.models.small_samples import corrected_test
from rocwise.i18n import Message
from rocwise.measures.calibration.compute import spline
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Floats
from rocwise.results.comparison import Test

# A skewed marker is often non-linear, so weak evidence of that will do. It counts as skewed when
# its correlation with its normal scores is under _SYMMETRIC.
_SYMMETRIC, _LEVEL_IF_SKEWED, _LEVEL = 0.97, 0.1, 0.005
# The number of knots, by the size of the smaller class from which it applies.
_KNOTS = ((250, 5), (100, 4), (0, 3))


def spline_terms(model: Regression, position: int) -> Floats | None:
    """Give further rows of the design for one marker, if alone it fits better with them.

    They are a restricted cubic spline in its normal scores, which no extreme value can dominate.
    """
    marker, rows = model.design[position], model.rows
    total_weight = np.ones(len(rows)) if rows.total_weight is None else rows.total_weight
    _values, rank = np.unique(marker, return_inverse=True)
    proportions = np.bincount(rank, total_weight) / total_weight.sum()
    if len(proportions) < 3:
        return None
    scores = ndtri((proportions.cumsum() - proportions / 2).clip(1e-9, 1 - 1e-9))
    quantiles = next(KNOT_QUANTILES[n] for least, n in _KNOTS if rows.sizes.smaller >= least)
    # Knots go among the distinct values, of which one may hold most of the subjects.
    knots = np.unique(np.quantile(scores, quantiles, method="nearest"))
    design = np.vstack([model.design[[0, position]], spline(knots, scores[rank])[1:]])
    design = design[independent(design)]
    if len(design) == 2:
        return None
    p_value = Regression(design, rows).test(range(2, len(design))).p_value
    level = (
        _LEVEL
        if _correlation(marker, scores[rank], total_weight) > _SYMMETRIC
        else _LEVEL_IF_SKEWED
    )
    return design[2:] if p_value is not None and p_value < level else None


def added_value_test(
    model: Regression, dropped: Sequence[int], splines: Collection[Floats]
) -> Test:
    """Test some coefficients, allowing for the ``splines`` of the markers that stay."""
    if not splines:
        return model.test(dropped)
    staying = np.vstack([np.delete(model.design, dropped, axis=0), *splines])
    design = np.vstack([staying, model.design[list(dropped)]])
    kept = independent(design)
    tested = np.flatnonzero(kept >= len(staying)).tolist()
    found = corrected_test(Regression(design[kept], model.rows), tested) if tested else None
    found = found or Test(test=model.test(dropped).test)
    return replace(found, test=Message("{test}, allowing for non-linearity", test=found.test))


def _correlation(first: Floats, second: Floats, total_weight: Floats) -> float:
    a, b = (x - np.average(x, weights=total_weight) for x in (first, second))
    return float(
        dot(a * total_weight, b) / np.sqrt(dot(a * total_weight, a) * dot(b * total_weight, b))
    )
