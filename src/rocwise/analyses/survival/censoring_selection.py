"""Choosing between Kaplan-Meier weights and a Cox model of censoring on the markers.

Kaplan-Meier weights are the standard, and are biased where censoring depends on the marker. They
stay unless a score test shows such a dependence and allowing for it changes the result.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from rocwise.analyses.survival.censoring_weights import (
    CensoringWeights,
    CoxWeights,
    KaplanMeierWeights,
)
from rocwise.analyses.survival.follow_up import FollowUp, divide_or_zero, sum_after
from rocwise.measures.areas.auc import AUC, placements
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import EVERY_SCORE
from rocwise.ranking.tally import Tally, dot, running
from rocwise.results.arrays import Array, Bools, Floats, Ints

CensoringMethod = Literal["auto", "kaplan-meier", "cox"]

MOST_MARKERS = 4  # in one Cox model: those on which censoring depends most
WHOLE_LEVEL = 0.025  # of the test over the whole follow-up
HORIZON_LEVEL = 0.0001  # of the test up to the horizon, for a dependence that later fades
LEAST_SHIFT = 1 / 3  # standard errors; a smaller bias leaves a 95% interval above 93.5%
_MOST_RATIO = 3  # to its Kaplan-Meier weight, so that no single weight decides
_KNOT = 1.2816  # the outer knots lie at the 10th and 90th centiles, as Harrell (2015) advises


class Marker(NamedTuple):
    """A column on which censoring may depend."""

    name: str
    values: Array


class Censoring:
    """Gives the weights at each horizon, by Kaplan-Meier or a Cox model."""

    def __init__(
        self, follow_up: FollowUp, markers: Sequence[Marker], method: CensoringMethod
    ) -> None:
        self.follow_up, self.markers, self.method = follow_up, tuple(markers), method

    def take(self, wanted: Bools) -> "Censoring":
        """Keep some subjects."""
        markers = [Marker(name, values[wanted]) for name, values in self.markers]
        return Censoring(self.follow_up.take(wanted), markers, self.method)

    def model(self, at: float) -> CensoringWeights:
        """Give the weights at a horizon."""
        return self.cox_model(at) or KaplanMeierWeights(self.follow_up, at)

    def cox_model(self, at: float) -> CoxWeights | None:
        """Give the Cox model, if that is what weights this horizon."""
        follow_up = self.follow_up
        if (
            self.method == "kaplan-meier"
            or follow_up.censoring.survival[follow_up.n_times_by(at)] == 1
        ):
            return None
        p_values = self.p_values(at)
        closest = np.sort(p_values.argsort(kind="stable")[:MOST_MARKERS]).tolist()
        if self.method == "cox":
            return self._fit(closest, at)
        shown = (p_values < HORIZON_LEVEL) | (self._whole_p_values < WHOLE_LEVEL)
        for marker in filter(shown.__getitem__, closest):
            if self._shift(model := self._fit([marker], at), at) > LEAST_SHIFT:
                return model if len(closest) == 1 else self._fit(closest, at)
        return None

    def p_values(self, at: float) -> Floats:
        """Give each marker's score test that censoring up to a time is unrelated to it."""
        n_times = self.follow_up.n_times_by(at)
        tests = (_chi_square(u[:, n_times], i[:, n_times]) for u, i in self._score_processes)
        return np.array([math.exp(-statistic / 2) for statistic in tests])

    @cached_property
    def _whole_p_values(self) -> Floats:
        return self.p_values(math.inf)

    def _fit(self, markers: list[int], at: float) -> CoxWeights:
        terms = np.concatenate([self._terms[k][:, self._entries[k]] for k in markers])
        return CoxWeights(self.follow_up, at, [self.markers[k].name for k in markers], terms)

    def _shift(self, model: CoxWeights, at: float) -> float:
        """Give the most that the model moves the risk or a marker's AUC, in standard errors."""
        follow_up = self.follow_up
        case, subjects = follow_up.subjects.truth & (follow_up.time <= at), follow_up.subjects
        plain = KaplanMeierWeights(follow_up, at).weights()
        before = follow_up.total_weight * plain
        after = follow_up.total_weight * np.minimum(model.weights(), _MOST_RATIO * plain)
        if not before[case].any():
            return 0.0
        risk = np.average(case, weights=before)
        moves = [(np.average(case, weights=after) - risk, (case - risk) / before.sum())]
        for entry in self._entries:
            old, new = (
                class_tally(entry, total_weight * case, total_weight * ~case)
                for total_weight in (before, after)
            )
            auc = AUC.part(old)
            as_case, as_control = placements(auc, old)
            moves.append((AUC.part(new) - auc, np.where(case, as_case[entry], as_control[entry])))
        terms = ((move, subjects.per_unit(plain * influence)) for move, influence in moves)
        return max(float(abs(move)) / (math.sqrt(dot(t, t)) + 1e-12) for move, t in terms)

    @cached_property
    def _entries(self) -> list[Ints]:
        """Each subject's place among the distinct values of each marker, from the highest."""
        truth = self.follow_up.subjects.truth
        sources = (ArraySource(Rows(truth, values), False) for _name, values in self.markers)
        return [source.locate(EVERY_SCORE)[1] for source in sources]

    @cached_property
    def _terms(self) -> list[Floats]:
        """The two terms in the Cox model of each distinct value of each marker."""
        return [
            _spline(_normal_scores(np.bincount(e, self.follow_up.total_weight)))
            for e in self._entries
        ]

    @cached_property
    def _score_processes(self) -> list[tuple[Floats, Floats]]:
        """The score and the information of each marker's terms, added up over time."""
        follow_up, total_weight = self.follow_up, self.follow_up.total_weight
        curve, weight = follow_up.censoring, follow_up.subjects.weight
        per_subject = divide_or_zero(np.ones(len(curve.events)), curve.events + curve.survivors)
        typical = 1 if weight is None else dot(total_weight, weight) / total_weight.sum()
        variance = curve.events * (1 - curve.hazard) * typical
        # Whoever has an event is no longer at risk of being censored at that time.
        exposed = follow_up.time_index + follow_up.censored
        found = []
        for terms, entry in zip(self._terms, self._entries, strict=True):
            a, b = terms.take(entry, axis=1)
            amounts = (total_weight * each for each in (a, b, a * a, a * b, b * b))
            sums = (
                sum_after(np.bincount(exposed, each, len(variance) + 1))[:-1] for each in amounts
            )
            means = np.stack(list(sums)) * per_subject
            events = follow_up.by_time(np.stack([a, b]) * (total_weight * follow_up.censored))
            covariances = means[2:] - means[[0, 0, 1]] * means[[0, 1, 1]]
            found.append(
                (running(events - curve.events * means[:2]), running(variance * covariances))
            )
        return found


def class_tally(entry: Ints, cases: Floats, controls: Floats) -> Tally:
    """Add up each subject's weight as a case and as a control, by its entry in a ranking."""
    tp, fp = (running(np.bincount(entry, side)) for side in (cases, controls))
    return Tally(tp, fp, tp[-1], fp[-1])


def _chi_square(score: Floats, information: Floats) -> float:
    """Give a score statistic of two terms, less any that is constant or repeats the other."""
    (u, v), (uu, uv, vv) = score.tolist(), information.tolist()
    if uu <= 1e-9 * vv or uu <= 0:
        return 0.0
    rest = vv - uv * uv / uu
    return u * u / uu + ((v - u * uv / uu) ** 2 / rest if rest > 1e-9 * uu else 0)


def _normal_scores(tied: Array) -> Floats:
    """Give the normal quantile of each mid-rank, so that no rescaling changes the weights.

    The quantile is Tukey's lambda approximation, which needs only NumPy: Joiner and Rosenblatt
    (1971), Journal of the American Statistical Association 66, 394-399.
    """
    above, below = running(tied)[:-1] + tied / 2, sum_after(tied) + tied / 2
    return 4.91 * ((below / tied.sum()) ** 0.14 - (above / tied.sum()) ** 0.14)


def _spline(x: Floats) -> Floats:
    """Give the two terms of a restricted cubic spline with knots at 0 and either side of it."""
    inner = np.minimum(abs(x), _KNOT)
    return np.stack([x, inner * inner * (1 - inner / (3 * _KNOT)) + _KNOT * (abs(x) - inner)])
