"""Subjects followed until an event, a competing event or censoring.

An event of either kind comes before a censoring at the same time.
"""

import math
from functools import cached_property

import numpy as np

from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import running
from rocwise.results.arrays import Array, Bools, Floats


class FollowUp:
    """Subjects, whose ``truth`` says that they had the event, and when each was last seen.

    ``competing`` marks those who had another event, which rules this one out. ``times`` are the
    distinct times, and ``slot`` places each subject among them.
    """

    def __init__(self, subjects: Rows, time: Floats, competing: Bools) -> None:
        self.subjects, self.time, self.competing = subjects, time, competing
        self.censored = ~(subjects.truth | competing)
        self.times, self.slot = np.unique(time, return_inverse=True)
        mass = subjects.mass
        self.mass = np.ones(len(time)) if mass is None else mass.astype(float)

    def take(self, wanted: Bools) -> "FollowUp":
        """Keep some subjects."""
        return FollowUp(self.subjects.take(wanted), self.time[wanted], self.competing[wanted])

    def count(self, among: Bools) -> int:
        """Count some subjects, whatever their weights."""
        count = self.subjects.count
        return int(np.count_nonzero(among) if count is None else count[among].sum())

    def by_time(self, amounts: Floats) -> Array:
        """Sum an amount per subject at each distinct time, along the last axis."""
        if amounts.ndim > 1:
            return np.stack([self.by_time(row) for row in amounts])
        return np.bincount(self.slot, amounts, len(self.times))

    @cached_property
    def censoring(self) -> "Departures":
        """The product-limit curve of staying uncensored."""
        return self.censorings(self.mass)

    def censorings(self, mass: Floats) -> "Departures":
        """Give that curve when the subjects have this mass."""
        return Departures(self.by_time(mass * self.censored), later(self.by_time(mass)))

    def reached(self, at: float) -> int:
        """Count the distinct times up to and including the horizon."""
        return int(self.times.searchsorted(at, side="right"))

    def units(self, values: Floats) -> Floats:
        """Turn an influence per subject into terms whose squares add up to the variance."""
        return self.subjects.per_unit(values) * math.sqrt(self.subjects.sizes.correction)

    def risk(self, at: float, among: Bools) -> tuple[float, Floats]:
        """Give the cumulative incidence in some subjects by a time, and each subject's influence.

        It is that of Aalen and Johansen (1978), Scandinavian Journal of Statistics 5, 141-150,
        and so Kaplan and Meier's risk where no event competes. It is NaN if the last of these
        subjects was censored before that time.
        """
        event, ended, mass = self.subjects.truth, ~self.censored, self.mass * among
        reached = self.reached(at)
        spared = later(self.by_time(mass)) + self.by_time(mass * self.censored)
        endings = Departures(self.by_time(mass * ended), spared)
        if endings.stayed[reached] and not (among & (self.time >= at)).any():
            return math.nan, np.full(len(among), math.nan)
        at_risk = endings.left + spared
        per_event = quotient(endings.stayed[:-1], at_risk)
        per_event[reached:] = 0
        gains = per_event * self.by_time(mass * event)
        per_ending = quotient(later(gains), spared)  # what an ending takes from later gains
        expected = np.cumsum(quotient(gains, at_risk) - per_ending * endings.hazard)
        own = per_event[self.slot] * event - per_ending[self.slot] * ended
        return min(1.0, float(gains.sum())), among * (own - expected[self.slot])


class Departures:
    """A product-limit curve: who ``left`` at each time, and who could have but was ``spared``."""

    def __init__(self, left: Floats, spared: Floats) -> None:
        self.left, self.spared = left, spared
        self.hazard = quotient(left, left + spared)
        self.stayed = np.ones((*left.shape[:-1], left.shape[-1] + 1))  # until just before each time
        np.cumprod(1 - self.hazard, axis=-1, out=self.stayed[..., 1:])


def later(amounts: Array) -> Floats:
    """Sum, for each time, the amounts at all later times."""
    return running(amounts[..., :0:-1])[..., ::-1]


def quotient(amounts: Array, totals: Floats) -> Floats:
    """Divide, giving 0 where the total is 0."""
    return np.divide(amounts, totals, out=np.zeros(totals.shape), where=totals > 0)
