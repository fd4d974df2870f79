"""Subjects followed until an event, a competing event or censoring.

An event of either kind comes before a censoring at the same time.
"""

import math
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from rocwise.analyses.survival.time_unit import duration, rounded_duration
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import Option
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import running
from rocwise.results.arrays import Array, Bools, Floats


class FollowUp:
    """Subjects, whose ``truth`` says that they had the event, and when each was last seen.

    ``competing`` marks those who had another event, which rules this one out. ``times`` are the
    distinct times, and ``time_index`` places each subject among them. ``unit`` only words times.
    """

    def __init__(
        self, subjects: Rows, time: Floats, competing: Bools, unit: str | None = None
    ) -> None:
        self.subjects, self.time, self.competing, self.unit = subjects, time, competing, unit
        self.censored = ~(subjects.truth | competing)
        self.times, self.time_index = np.unique(time, return_inverse=True)
        total_weight = subjects.total_weight
        self.total_weight = (
            np.ones(len(time)) if total_weight is None else total_weight.astype(float)
        )

    def take(self, wanted: Bools) -> "FollowUp":
        """Keep some subjects."""
        return FollowUp(
            self.subjects.take(wanted), self.time[wanted], self.competing[wanted], self.unit
        )

    def count(self, among: Bools) -> int:
        """Count some subjects, whatever their weights."""
        count = self.subjects.count
        return int(np.count_nonzero(among) if count is None else count[among].sum())

    def by_time(self, amounts: Floats) -> Array:
        """Sum an amount per subject at each distinct time, along the last axis."""
        if amounts.ndim > 1:
            return np.stack([self.by_time(row) for row in amounts])
        return np.bincount(self.time_index, amounts, len(self.times))

    @cached_property
    def censoring(self) -> "ProductLimit":
        """The product-limit curve of staying uncensored."""
        total_weight = self.total_weight
        return ProductLimit(
            self.by_time(total_weight * self.censored), sum_after(self.by_time(total_weight))
        )

    def n_times_by(self, at: float) -> int:
        """Count the distinct times up to and including the horizon."""
        return int(self.times.searchsorted(at, side="right"))

    def units(self, values: Floats) -> Floats:
        """Turn an influence per subject into terms whose squares add up to the variance."""
        return self.subjects.per_unit(values) * math.sqrt(self.subjects.sizes.correction)

    def jackknife(self, values: Floats) -> Floats:
        """Give `units` as in R's survival package, where only clusters get a correction."""
        return (
            self.subjects.per_unit(values) if self.subjects.cluster is None else self.units(values)
        )

    def risk(self, at: float, among: Bools) -> tuple[float, Floats]:
        """Give the cumulative incidence in some subjects by a time, and each subject's influence.

        It is that of Aalen and Johansen (1978), Scandinavian Journal of Statistics 5, 141-150,
        and so Kaplan and Meier's risk where no event competes. It is NaN if the last of these
        subjects was censored before that time.
        """
        event, ended, total_weight = self.subjects.truth, ~self.censored, self.total_weight * among
        n_times = self.n_times_by(at)
        survivors = sum_after(self.by_time(total_weight)) + self.by_time(
            total_weight * self.censored
        )
        any_event = ProductLimit(self.by_time(total_weight * ended), survivors)
        if any_event.survival[n_times] and not (among & (self.time >= at)).any():
            return math.nan, np.full(len(among), math.nan)
        at_risk = any_event.events + survivors
        per_event = divide_or_zero(any_event.survival[:-1], at_risk)
        per_event[n_times:] = 0
        gains = per_event * self.by_time(total_weight * event)
        per_ending = divide_or_zero(sum_after(gains), survivors)  # the loss of later gains
        expected = np.cumsum(divide_or_zero(gains, at_risk) - per_ending * any_event.hazard)
        own = per_event[self.time_index] * event - per_ending[self.time_index] * ended
        return min(1.0, float(gains.sum())), among * (own - expected[self.time_index])


class ProductLimit:
    """A survival curve: the ``events`` at each time, and the ``survivors`` among those at risk.

    Kaplan and Meier (1958), Journal of the American Statistical Association 53, 457-481.
    """

    def __init__(self, events: Floats, survivors: Floats) -> None:
        self.events, self.survivors = events, survivors
        self.hazard = divide_or_zero(events, events + survivors)
        self.survival = np.ones((*events.shape[:-1], events.shape[-1] + 1))  # just before each time
        np.cumprod(1 - self.hazard, axis=-1, out=self.survival[..., 1:])


def check_horizon(follow_up: FollowUp, at: Any, option: str) -> None:
    """Refuse a horizon that has no event before it, or nobody followed beyond it."""
    if not isinstance(at, Real) or isinstance(at, bool) or math.isnan(at):
        raise not_one_time(option, at)
    event, last = follow_up.subjects.truth, follow_up.times[-1]
    if not event.any():
        raise UndefinedError("Nobody had the event: every row is censored.", about="event")
    first = np.where(event, follow_up.time, np.inf).min()
    if not first <= float(at) < last:
        raise UndefinedError(
            "A curve at {horizon} needs events by then and subjects followed beyond it. The "
            "first event is at {first} and follow-up ends at {last}: give {option} a time between "
            "them.",
            horizon=duration(float(at), follow_up.unit),
            first=rounded_duration(first, follow_up.unit),
            last=rounded_duration(last, follow_up.unit),
            option=Option(option),
            about=option,
        )


def sum_after(amounts: Array) -> Floats:
    """Sum, for each time, the amounts at all later times."""
    return running(amounts[..., :0:-1])[..., ::-1]


def divide_or_zero(amounts: Array, totals: Floats) -> Floats:
    """Divide, giving 0 where the total is 0."""
    return np.divide(amounts, totals, out=np.zeros(totals.shape), where=totals > 0)


def not_one_time(option: str, value: Any) -> InputError:
    return InputError(
        "{option} must be one time, in the unit of the follow-up, not {value!r}.",
        option=Option(option),
        value=value,
        about=option,
    )
