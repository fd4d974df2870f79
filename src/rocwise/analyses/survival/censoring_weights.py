"""Models of the chance of staying uncensored, whose inverse weights those whose outcome is known.

See Blanche, Dartigues and Jacqmin-Gadda (2013): Statistics in Medicine 32, 5381-5397 for one
curve for everyone, and Biometrical Journal 55, 687-704 for weights that depend on the score.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rocwise.analyses.survival.follow_up import FollowUp, later, quotient
from rocwise.i18n import Listing, Message
from rocwise.inference.regression.cox import fit_cox
from rocwise.ranking.tally import running
from rocwise.results.arrays import Floats


class KaplanMeierWeights:
    """One curve of staying uncensored for everyone."""

    method = Message("Kaplan-Meier")
    markers: tuple[str, ...] = ()

    def __init__(self, follow_up: FollowUp, at: float) -> None:
        self._follow_up, self._reached = follow_up, follow_up.reached(at)
        self._known = ~follow_up.censored | (follow_up.time > at)
        self._until = np.minimum(follow_up.slot, self._reached)

    def weights(self, mass: Floats | None = None) -> Floats:
        """Give 1 over the chance of staying uncensored for as long as the outcome took to know.

        With a ``mass`` per replicate and subject, the chance is estimated afresh in each.
        """
        curve = self._follow_up.censoring if mass is None else self._follow_up.censorings(mass)
        return quotient(self._known, curve.stayed.take(self._until, axis=-1))

    def influence(self, weighted: Floats) -> Floats:
        """Give each subject's influence on a sum of ``weighted`` terms by way of the weights."""
        follow_up, (at_risk, hazard) = self._follow_up, self._nelson_aalen
        effect = later(follow_up.by_time(weighted * follow_up.mass)) / at_risk
        effect[self._reached :] = 0
        expected = np.cumsum(effect * hazard)
        return effect[follow_up.slot] * follow_up.censored - expected[follow_up.slot]

    @cached_property
    def _nelson_aalen(self) -> tuple[Floats, Floats]:
        """Everyone still there at each time, and the share of them who are censored then."""
        follow_up = self._follow_up
        at_risk = follow_up.by_time(follow_up.mass) + follow_up.censoring.spared
        return at_risk, follow_up.censoring.left / at_risk


class CoxWeights:
    """A Cox model of censoring up to the horizon. Its methods are those of `KaplanMeierWeights`.

    The baseline hazard is the limit of Efron's for many ties. For a lone censoring that is
    Kalbfleisch and Prentice's, and with no effect of the markers it gives Kaplan-Meier weights.

    A weight is at most the root of the number still followed, times the Kaplan-Meier weight at the
    horizon, so that no lone subject makes the result. The limit rises with the sample, as in
    Ionides (2008), Journal of Computational and Graphical Statistics 17, 295-311.
    """

    def __init__(self, follow_up: FollowUp, at: float, names: Sequence[str], terms: Floats) -> None:
        self.markers = tuple(names)
        self.method = Message("Cox model on {names}", names=Listing(sorted(names)))
        self._follow_up, self._terms = follow_up, terms
        self._lost = follow_up.censored & (follow_up.time <= at)
        self._until = np.minimum(follow_up.slot, follow_up.reached(at))
        self._exposed = self._until + self._lost  # at how many times each could be censored
        fit = fit_cox(self._exposed, self._lost, terms, follow_up.mass, follow_up.subjects.count)
        self._coefficients, self._slopes = fit.coefficients, fit.influence
        stayed = follow_up.censoring.stayed[follow_up.reached(at)]
        self._most = math.log(follow_up.count(follow_up.time > at)) / 2 - math.log(stayed)

    def weights(self, mass: Floats | None = None) -> Floats:
        """Give the weights. A replicate takes one Newton step from the sample's coefficients."""
        own = self._follow_up.mass
        if mass is None:
            return self._weights(own, self._coefficients)
        steps = np.einsum("pn,rn->rp", self._slopes, mass - own)
        return np.stack(list(map(self._weights, mass, self._coefficients + steps)))

    def influence(self, weighted: Floats) -> Floats:
        """Differentiate by each subject's mass, through the baseline and the coefficients."""
        follow_up, lost, mass = self._follow_up, self._lost, self._follow_up.mass
        ratio = self._ratios(self._coefficients)
        hazard, left, leaving, spared = self._baseline(mass, ratio)
        cumulative = running(hazard)[self._until]
        pull = weighted * mass * ratio * (cumulative * ratio < self._most)
        by_hazard = later(np.bincount(self._until, pull, len(hazard)))
        by_left = by_hazard * quotient(hazard, left)
        by_leaving = by_hazard * (quotient(left, leaving + spared) - hazard)
        by_spared = -by_hazard * quotient(left, spared * (leaving + spared))
        by_ratio = lost * quotient(by_leaving, leaving)[follow_up.slot]
        by_ratio += running(by_spared)[self._until]
        by_linear = mass * ratio * by_ratio + pull * cumulative
        by_coefficients = np.einsum("pn,n->p", self._terms, by_linear)
        direct = lost * by_left[follow_up.slot] + ratio * by_ratio
        return direct + np.einsum("p,pn->n", by_coefficients, self._slopes)

    def _ratios(self, coefficients: Floats) -> Floats:
        linear = np.einsum("p,pn->n", coefficients, self._terms)
        return np.exp((linear - linear.max()).clip(-300))

    def _baseline(self, mass: Floats, ratio: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Give each time's hazard and mass censored, and the ratios of the censored and spared."""
        by_time = self._follow_up.by_time
        left, leaving = by_time(mass * self._lost), by_time(mass * ratio * self._lost)
        spared = later(by_time(mass * ratio))
        return quotient(left, leaving) * np.log1p(quotient(leaving, spared)), left, leaving, spared

    def _weights(self, mass: Floats, coefficients: Floats) -> Floats:
        ratio = self._ratios(coefficients)
        cumulative = running(self._baseline(mass, ratio)[0])[self._until] * ratio
        return np.exp(np.minimum(cumulative, self._most)) * ~self._lost


CensoringWeights = KaplanMeierWeights | CoxWeights
