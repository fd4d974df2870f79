"""The cumulative incidence of an event over time, with its variance, limits and median.

It is that of Aalen and Johansen (1978), Scandinavian Journal of Statistics 5, 141-150. Where no
event competes it is 1 minus the curve of Kaplan and Meier (1958), with Greenwood's variance.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np

from rocwise.analyses.survival.follow_up import FollowUp, ProductLimit, divide_or_zero, sum_after
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Floats

_MOST_EXACT = 200  # times at which the effect of weights or clusters on the variance is worked out
_ROUNDING = 1e-10


class Incidence:
    """A step function: ``risk`` holds from each of the event ``times`` until the next."""

    def __init__(self, follow_up: FollowUp) -> None:
        self.follow_up, weight = follow_up, follow_up.total_weight
        self._events = follow_up.by_time(weight * follow_up.subjects.truth)
        self._ended = follow_up.by_time(weight * ~follow_up.censored)
        survivors = sum_after(follow_up.by_time(weight))
        survivors = survivors + follow_up.by_time(weight * follow_up.censored)
        self._any_event = ProductLimit(self._ended, survivors)
        self._at_risk = self._ended + survivors
        risk = np.cumsum(self._any_event.survival[:-1] * self._events / self._at_risk)
        self._risk = np.where(risk > 1 - _ROUNDING, 1.0, risk)
        self._steps = np.flatnonzero(self._events)
        self.times, self.risk = follow_up.times[self._steps], self._risk[self._steps]

    def at(self, times: Any) -> Floats:
        """Give the risk by some times."""
        return np.append(0, self.risk)[self.times.searchsorted(times, side="right")]

    def n_at_risk(self, times: Any) -> Array:
        """Count the subjects who are followed until each of some times, or longer."""
        follow_up = self.follow_up
        leaving = np.bincount(follow_up.time_index, follow_up.subjects.count)
        staying = np.append(leaving[::-1].cumsum()[::-1], 0).astype(np.int64)
        return staying[follow_up.times.searchsorted(times)]

    def standard_error(self, at: float) -> float:
        """Give the infinitesimal jackknife's, which is NaN after the last subject is censored."""
        follow_up = self.follow_up
        terms = follow_up.jackknife(follow_up.risk(at, np.ones(len(follow_up.time), bool))[1])
        return math.sqrt(dot(terms, terms))

    @cached_property
    def standard_errors(self) -> Floats:
        """The same at each of the ``times``.

        With weights or clusters it is exact at up to 200 times. Between them, its ratio to that
        of a simple sample is interpolated.
        """
        simple, subjects = self._delta_method(), self.follow_up.subjects
        if (subjects.weight is None and subjects.cluster is None) or not len(simple):
            return simple
        places = np.unique(np.linspace(0, len(simple) - 1, _MOST_EXACT).round().astype(int))
        exact = np.array([self.standard_error(at) for at in self.times[places].tolist()])
        ratios = divide_or_zero(exact, simple[places])
        return simple * np.interp(np.arange(len(simple)), places, ratios)

    def _delta_method(self) -> Floats:
        """Marubini and Valsecchi (1995), Analysing Survival Data from Clinical Trials, 10.12."""
        n, risk, before = self._at_risk, self._risk, self._any_event.survival[:-1]
        greenwood = divide_or_zero(self._ended, n * self._any_event.survivors)
        crossed = before * self._events / n**2
        own = crossed * before * (n - self._events) / n
        variance = (
            risk**2 * greenwood.cumsum()
            - 2 * risk * (greenwood * risk + crossed).cumsum()
            + (greenwood * risk**2 + 2 * crossed * risk + own).cumsum()
        )
        return np.sqrt(variance.clip(0) * (risk < 1))[self._steps]

    def limits(self, z: float) -> tuple[Floats, Floats]:
        """Give pointwise limits at each of the ``times``."""
        return log_log_limits(self.risk, self.standard_errors, z)

    def median(self, risk: Floats) -> float | None:
        """Give the time at which a curve on the ``times`` reaches a half, if it does.

        On a run at exactly a half it is the middle of the run, as in R's survival package.
        """
        reached = np.flatnonzero(risk >= 0.5 - _ROUNDING)
        if not len(reached):
            return None
        passed = self.times[risk > 0.5 + _ROUNDING]
        end = passed[0] if len(passed) else self.follow_up.times[-1]
        return float(self.times[reached[0]] + end) / 2


def log_log_limits(risk: Any, se: Any, z: float) -> tuple[Any, Any]:
    """Give the limits that are symmetric in log(-log(1 - risk)); NaN at a risk of 0 or 1.

    Kalbfleisch and Prentice (2002), The Statistical Analysis of Failure Time Data, section 1.4.

    >>> np.round(log_log_limits(0.5, 0.1, 1.96), 3).tolist()
    [0.325, 0.705]
    """
    with np.errstate(all="ignore"):
        hazard = -np.log1p(-np.asarray(risk))
        factor = np.exp(z * se / ((1 - risk) * hazard))
        return -np.expm1(-hazard / factor), -np.expm1(-hazard * factor)
