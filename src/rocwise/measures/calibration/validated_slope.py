"""An interval for the calibration slope that a fitted model will have in new subjects."""

import math

import numpy as np
from scipy.special import expit

from rocwise.i18n import Message
from rocwise.inference import intervals
from rocwise.inference.covariance import cross
from rocwise.inference.influence import StandardError, row_units
from rocwise.ranking.rows import Rows
from rocwise.results.caution import Caution
from rocwise.results.estimate import Interval

# The sum of p (1 - p) over the subjects, under which no interval was found to cover.
_LEAST_OVERLAP = 8


def slope_interval(
    slope: float, error: StandardError, fitted: Rows, instability: float, level: float
) -> Interval:
    """Widen the sandwich ``error`` of an out-of-fold slope, given the ``fitted`` log-odds.

    The true slope is the true effect over the fitted one. So it is as uncertain as the apparent
    slope, though that is always 1, and its upper limit is that of a ratio. The variance also
    grows by the fraction ``instability``, as that of the cross-validated AUC does.
    """
    if not error.se:
        return Interval(cautions=error.cautions)
    risk = expit(fitted.score)
    variance = risk * (1 - risk)
    if variance.sum() < _LEAST_OVERLAP:
        why = Caution(
            "little-overlap",
            "The model leaves too few subjects in doubt for its calibration slope to have an "
            "interval. Check its calibration on other rows.",
        )
        return Interval(cautions=(why,))
    weight = 1 if fitted.weight is None else fitted.weight
    centred = fitted.score - np.average(fitted.score, weights=weight * variance)
    pull = centred / ((weight * variance * centred**2).sum() or math.inf)
    terms = row_units(fitted, pull * (1 - risk), pull * -risk)[None]
    # The larger of the sandwich and the model's own variance.
    apparent = math.sqrt(max(cross(terms, terms).item(), ((weight * pull) ** 2 * variance).sum()))
    se = max(error.se, apparent) * math.sqrt(1 + instability)
    z, relative = intervals.critical(level, error.df), min(max(apparent, 1e-9), 1)
    high = slope + se * math.expm1(z * relative) / relative
    return Interval(slope - z * se, high, se, Message("robust Wald, widened for refitting"))
