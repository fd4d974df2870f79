"""Censored follow-up, and the weighted rows that it gives at one horizon.

An event comes before a censoring at the same time.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from rocwise.inputs.binary import check_class_sizes
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Sizes
from rocwise.ranking.tally import running
from rocwise.ranking.urn import Urn
from rocwise.results.arrays import Array, Bools, Floats


class FollowUp:
    """Subjects, whose ``truth`` says that they had the event, and when each was last seen.

    ``times`` are the distinct times, and ``slot`` places each subject among them.
    """

    def __init__(self, subjects: Rows, time: Floats) -> None:
        self.subjects, self.time = subjects, time
        self.times, self.slot = np.unique(time, return_inverse=True)
        mass = subjects.mass
        self.mass = np.ones(len(time)) if mass is None else mass.astype(float)
        self.censoring = self.censorings(self.mass)

    def by_time(self, amounts: Floats) -> Array:
        """Sum an amount per subject at each distinct time, along the last axis."""
        if amounts.ndim > 1:
            return np.stack([self.by_time(row) for row in amounts])
        return np.bincount(self.slot, amounts, len(self.times))

    def censorings(self, mass: Floats) -> "Departures":
        """Give the product-limit curve of staying uncensored, when subjects have this mass."""
        return Departures(self.by_time(mass * ~self.subjects.truth), _later(self.by_time(mass)))

    def reached(self, at: float) -> int:
        """Count the distinct times up to and including the horizon."""
        return int(self.times.searchsorted(at, side="right"))

    def weights(self, at: float, censoring: "Departures") -> Floats:
        """Give 1 over the chance of staying uncensored for as long as the outcome took to know."""
        stayed = censoring.stayed.take(np.minimum(self.slot, self.reached(at)), axis=-1)
        known = (self.subjects.truth | (self.time > at)) & (stayed > 0)
        return np.divide(1, stayed, out=np.zeros(stayed.shape), where=known)

    def through_censoring(self, at: float, weighted: Floats) -> Floats:
        """Give each subject's influence on a sum of ``weighted`` terms by way of the weights.

        See Blanche, Dartigues and Jacqmin-Gadda (2013), Statistics in Medicine 32, 5381-5397.
        """
        at_risk, hazard = self._nelson_aalen
        effect = _later(self.by_time(weighted * self.mass)) / at_risk
        effect[self.reached(at) :] = 0
        return effect[self.slot] * ~self.subjects.truth - np.cumsum(effect * hazard)[self.slot]

    @cached_property
    def _nelson_aalen(self) -> tuple[Floats, Floats]:
        """Everyone still there at each time, and the share of them who are censored then."""
        at_risk = self.by_time(self.mass) + self.censoring.spared
        return at_risk, self.censoring.left / at_risk

    def units(self, values: Floats) -> Floats:
        """Turn an influence per subject into terms whose squares add up to the variance."""
        return self.subjects.per_unit(values) * math.sqrt(self.subjects.sizes.correction)

    def risk(self, at: float, among: Bools) -> tuple[float, Floats]:
        """Give the Kaplan-Meier risk of some subjects by a time, and each subject's influence.

        The risk is NaN if the last of them was censored before that time.
        """
        event, mass, reached = self.subjects.truth, self.mass * among, self.reached(at)
        spared = _later(self.by_time(mass)) + self.by_time(mass * ~event)
        events = Departures(self.by_time(mass * event), spared)
        free = events.stayed[reached]
        if free and not (among & (self.time >= at)).any():
            return math.nan, np.full(len(among), math.nan)
        effect = np.divide(free, spared, out=np.zeros(len(spared)), where=spared > 0)
        effect[reached:] = 0
        expected = np.cumsum(effect * events.hazard)[self.slot]
        return 1 - free, among * (effect[self.slot] * event - expected)


class Departures:
    """A product-limit curve: who ``left`` at each time, and who could have but was ``spared``."""

    def __init__(self, left: Floats, spared: Floats) -> None:
        self.left, self.spared = left, spared
        self.hazard = np.divide(left, left + spared, out=np.zeros(left.shape), where=left > 0)
        self.stayed = np.ones((*left.shape[:-1], left.shape[-1] + 1))  # until just before each time
        np.cumprod(1 - self.hazard, axis=-1, out=self.stayed[..., 1:])


def _later(amounts: Floats) -> Floats:
    return running(amounts[..., :0:-1])[..., ::-1]


@dataclass(eq=False)
class CensoredRows(Rows):
    """Who had the event by the horizon, weighted to stand in for those censored before it.

    Those have weight zero, and borrow the score of a subject still followed so that they add no
    point to the curve. They stay among the rows because the weights were estimated from them.
    """

    follow_up: FollowUp = field(kw_only=True)
    at: float = field(kw_only=True)
    censoring_weight: Floats = field(kw_only=True)
    censored = True

    @classmethod
    def of(cls, follow_up: FollowUp, at: float) -> Self:
        subjects, followed = follow_up.subjects, follow_up.time > at
        weight = follow_up.weights(at, follow_up.censoring)
        return cls(
            subjects.truth & ~followed,
            np.where(weight > 0, subjects.score, subjects.score[followed.argmax()]),
            subjects.count,
            weight if subjects.weight is None else weight * subjects.weight,
            subjects.cluster,
            subjects.kept,
            follow_up=follow_up,
            at=at,
            censoring_weight=weight,
        )

    @property
    def independent(self) -> bool:
        return False

    @property
    def risk(self) -> float:
        """The Kaplan-Meier risk by the horizon, which the weighted share of cases equals."""
        return float(np.average(self.truth, weights=self.mass))

    @property
    def corrections(self) -> tuple[float, float]:
        return 1, 1

    @cached_property
    def sizes(self) -> Sizes:
        followed = self.follow_up.time > self.at
        controls = followed.sum() if self.count is None else self.count[followed].sum()
        return replace(super().sizes, n_negative=int(controls))

    def take(self, wanted: Bools) -> Self:
        follow_up = self.follow_up
        rows = self.of(FollowUp(follow_up.subjects.take(wanted), follow_up.time[wanted]), self.at)
        check_class_sizes(rows.sizes.n_positive, rows.sizes.n_negative)
        return rows

    def unit_influence(self, values: Floats) -> Floats:
        weighted = values * self.censoring_weight
        return self.follow_up.units(weighted + self.follow_up.through_censoring(self.at, weighted))

    def redraw(self, generator: "np.random.Generator", size: int) -> Floats:
        """Give each row's mass in bootstrap replicates, with the weights estimated afresh."""
        follow_up = self.follow_up
        count = np.ones(len(self), np.int64) if self.count is None else self.count
        if self.cluster is None:
            mass = Urn(count).draw(generator, size) * (follow_up.mass / count)
        else:
            found, cluster = np.unique(self.cluster, return_inverse=True)
            drawn = Urn(np.ones(len(found), np.int64)).draw(generator, size)
            mass = drawn[:, cluster] * follow_up.mass
        return mass * follow_up.weights(self.at, follow_up.censorings(mass))
