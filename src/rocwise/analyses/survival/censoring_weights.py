"""Models of the chance of staying uncensored, whose inverse weights those whose outcome is known.

See Blanche, Dartigues and Jacqmin-Gadda (2013): Statistics in Medicine 32, 5381-5397 for one
curve for everyone, and Biometrical Journal 55, 687-704 for weights that depend on the score.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rocwise.analyses.survival.follow_up import FollowUp, ProductLimit, divide_or_zero, sum_after
from rocwise.i18n import Listing, Message
from rocwise.inference.regression.cox import fit_cox
from rocwise.ranking.tally import running
from rocwise.results.arrays import Array, Floats, Ints


class KaplanMeierWeights:
    """One curve of staying uncensored for everyone."""

    method = Message("Kaplan-Meier")
    markers: tuple[str, ...] = ()

    def __init__(self, follow_up: FollowUp, at: float) -> None:
        self._follow_up, self._n_times = follow_up, follow_up.n_times_by(at)
        self._known = ~follow_up.censored | (follow_up.time > at)
        self._until = np.minimum(follow_up.time_index, self._n_times)

    def weights(self, total_weight: Floats | None = None) -> Floats:
        """Give 1 over the chance of staying uncensored for as long as the outcome took to know.

        With a ``total_weight`` per replicate and subject, the chance is estimated afresh in each.
        """
        if total_weight is None:
            return divide_or_zero(self._known, self._follow_up.censoring.survival[self._until])
        stratum, n_strata = self._strata
        sums: Array = np.stack([np.bincount(stratum, row, n_strata) for row in total_weight])
        survivors = sum_after(sums)[:, 1::2]
        survival = ProductLimit(sums[:, 1::2], survivors).survival
        sums[:, 0::2], sums[:, 1::2] = divide_or_zero(np.ones(1), survival), 0
        return sums.take(stratum, axis=1)

    @cached_property
    def _strata(self) -> tuple[Ints, int]:
        """Each subject's stratum, and their number. A replicate's curve needs only their totals.

        It is twice the number of the curve's steps outlasted, plus 1 if censored at the next.
        """
        steps = np.unique(self._until[~self._known])
        return 2 * steps.searchsorted(self._until) + ~self._known, 2 * len(steps) + 1

    def influence(self, weighted: Floats) -> Floats:
        """Give each subject's influence on a sum of ``weighted`` terms by way of the weights."""
        follow_up, (at_risk, hazard) = self._follow_up, self._nelson_aalen
        effect = sum_after(follow_up.by_time(weighted * follow_up.total_weight)) / at_risk
        effect[self._n_times :] = 0
        expected = np.cumsum(effect * hazard)
        return effect[follow_up.time_index] * follow_up.censored - expected[follow_up.time_index]

    @cached_property
    def _nelson_aalen(self) -> tuple[Floats, Floats]:
        """The number at risk at each time, and the proportion who are censored then."""
        follow_up = self._follow_up
        at_risk = follow_up.by_time(follow_up.total_weight) + follow_up.censoring.survivors
        return at_risk, follow_up.censoring.events / at_risk


class CoxWeights:
    """A Cox model of censoring up to the horizon. Its methods are those of `KaplanMeierWeights`.

    The baseline hazard is the limit of Efron's for many ties. For a lone censoring that is
    Kalbfleisch and Prentice's, and with no effect of the markers it gives Kaplan-Meier weights.

    A weight is at most the root of the number still followed, times the Kaplan-Meier weight at the
    horizon, so that no single subject dominates. The limit rises with the sample, as in
    Ionides (2008), Journal of Computational and Graphical Statistics 17, 295-311.
    """

    def __init__(self, follow_up: FollowUp, at: float, names: Sequence[str], terms: Floats) -> None:
        self.markers = tuple(names)
        self.method = Message("Cox model on {names}", names=Listing(sorted(names)))
        self._follow_up, self._terms = follow_up, terms
        self._lost = follow_up.censored & (follow_up.time <= at)
        self._until = np.minimum(follow_up.time_index, follow_up.n_times_by(at))
        self._exposed = self._until + self._lost  # at how many times each could be censored
        fit = fit_cox(
            self._exposed, self._lost, terms, follow_up.total_weight, follow_up.subjects.count
        )
        self._coefficients, self._slopes = fit.coefficients, fit.influence
        survival = follow_up.censoring.survival[follow_up.n_times_by(at)]
        followed = follow_up.count(follow_up.time > at)
        self._max_log_weight = math.log(followed) / 2 - math.log(survival)

    def weights(self, total_weight: Floats | None = None) -> Floats:
        """Give the weights. A replicate takes one Newton step from the sample's coefficients."""
        own = self._follow_up.total_weight
        if total_weight is None:
            return self._weights(own, self._coefficients)
        steps = np.einsum("pn,rn->rp", self._slopes, total_weight - own)
        return np.stack(list(map(self._weights, total_weight, self._coefficients + steps)))

    def influence(self, weighted: Floats) -> Floats:
        """Differentiate by each subject's weight, through the baseline and the coefficients."""
        follow_up, lost, total_weight = self._follow_up, self._lost, self._follow_up.total_weight
        ratio = self._ratios(self._coefficients)
        hazard, events, event_ratios, survivors = self._baseline(total_weight, ratio)
        cumulative = running(hazard)[self._until]
        sensitivity = weighted * total_weight * ratio * (cumulative * ratio < self._max_log_weight)
        by_hazard = sum_after(np.bincount(self._until, sensitivity, len(hazard)))
        by_events = by_hazard * divide_or_zero(hazard, events)
        by_event_ratios = by_hazard * (divide_or_zero(events, event_ratios + survivors) - hazard)
        by_survivors = -by_hazard * divide_or_zero(events, survivors * (event_ratios + survivors))
        by_ratio = lost * divide_or_zero(by_event_ratios, event_ratios)[follow_up.time_index]
        by_ratio += running(by_survivors)[self._until]
        by_linear = total_weight * ratio * by_ratio + sensitivity * cumulative
        by_coefficients = np.einsum("pn,n->p", self._terms, by_linear)
        direct = lost * by_events[follow_up.time_index] + ratio * by_ratio
        return direct + np.einsum("p,pn->n", by_coefficients, self._slopes)

    def _ratios(self, coefficients: Floats) -> Floats:
        linear = np.einsum("p,pn->n", coefficients, self._terms)
        return np.exp((linear - linear.max()).clip(-300))

    def _baseline(
        self, total_weight: Floats, ratio: Floats
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """Give each time's hazard, censorings, and summed hazard ratios of those and the rest."""
        by_time = self._follow_up.by_time
        events, event_ratios = (
            by_time(total_weight * self._lost),
            by_time(total_weight * ratio * self._lost),
        )
        survivors = sum_after(by_time(total_weight * ratio))
        per_ratio = divide_or_zero(events, event_ratios)
        hazard = per_ratio * np.log1p(divide_or_zero(event_ratios, survivors))
        return hazard, events, event_ratios, survivors

    def _weights(self, total_weight: Floats, coefficients: Floats) -> Floats:
        ratio = self._ratios(coefficients)
        cumulative = running(self._baseline(total_weight, ratio)[0])[self._until] * ratio
        return np.exp(np.minimum(cumulative, self._max_log_weight)) * ~self._lost


CensoringWeights = KaplanMeierWeights | CoxWeights
