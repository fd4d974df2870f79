"""From the terms of a subject to the risk of the event by a horizon."""

from typing import NamedTuple

import numpy as np

from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.inference.regression.cox import CoxFit, PartialLikelihood, fit_cox
from rocwise.io.state import State
from rocwise.results.arrays import Bools, Floats

_MOST_INTERVALS = 256  # into which time is cut to add up a risk when events compete
_MOST_RISK = 1 - 1e-14  # a risk that rounded to 1 would have no log-odds for calibration
_UNCONVERGED = 1e-6  # a score statistic that remains when the hazard ratios overflow
_NO_INFORMATION = 1e-7  # on standardised terms, where the likelihood has no maximum


class Hazard(NamedTuple):
    """The model of one kind of event: ``cumulative`` is its hazard by each of the ``times``.

    That holds at the terms' ``centre``.
    """

    coefficients: Floats
    centre: Floats
    times: Floats
    cumulative: Floats

    def by(self, times: Floats | float) -> Floats:
        return np.append(0, self.cumulative)[self.times.searchsorted(times, side="right")]

    def linear(self, terms: Floats) -> Floats:
        return np.einsum("p,pn->n", self.coefficients, terms - self.centre[:, None])

    def ratio(self, terms: Floats) -> Floats:
        return np.exp(self.linear(terms).clip(-300, 300))

    def in_units(self, unstandardise: Floats) -> "Hazard":
        """Restate a model of standardised terms; see `Design`."""
        scale = unstandardise[1:, 1:]
        centre = np.linalg.solve(scale.T, self.centre - unstandardise[0, 1:]).astype(float)
        return self._replace(coefficients=scale @ self.coefficients, centre=centre)

    def to_state(self) -> State:
        return {name: values.tolist() for name, values in self._asdict().items()}

    @classmethod
    def from_state(cls, state: State) -> "Hazard":
        found = cls(**{name: np.array(values, float) for name, values in state.items()})
        is_whole = found.times.shape == found.cumulative.shape
        if not is_whole or not np.isfinite(np.concatenate(found)).all():
            raise ValueError("the baseline hazard is incomplete")
        return found


class Hazards(NamedTuple):
    """The models of the event and, if there are any, of the competing events."""

    event: Hazard
    competing: Hazard | None

    def risk(self, terms: Floats, at: float) -> Floats:
        """Give each subject's cumulative incidence by a horizon.

        Where events compete, those who leave in each interval are shared out by the two
        cause-specific hazards: Benichou and Gail (1990), Biometrics 46, 813-826.
        """
        ratio = self.event.ratio(terms)
        if self.competing is None:
            return np.minimum(-np.expm1(-self.event.by(at) * ratio), _MOST_RISK)
        times = np.union1d(self.event.times, self.competing.times)
        times = times[times <= at][::-1]
        ends = times[:: 1 + len(times) // _MOST_INTERVALS][::-1]
        steps = (np.diff(hazard.by(ends), prepend=0) for hazard in (self.event, self.competing))
        rival, risk, free = self.competing.ratio(terms), 0 * ratio, np.ones(len(ratio))
        for own, other in zip(*steps, strict=True):
            total = own * ratio + other * rival
            leaving = -free * np.expm1(-total)
            risk += leaving * (own * ratio / np.maximum(total, 1e-300))
            free -= leaving
        return np.minimum(risk, _MOST_RISK)


def fit_hazards(
    follow_up: FollowUp, terms: Floats, start: Hazards | None = None, *, efron: bool = True
) -> tuple[Hazards, CoxFit]:
    """Fit standardised terms. Give the fit for the event too.

    If the competing events are too few for a model, their hazard is the same for everybody.
    """
    time, weight, count = follow_up.time, follow_up.total_weight, follow_up.subjects.count

    def fit(event: Bools, first: Hazard | None) -> CoxFit:
        return fit_cox(time, event, terms, weight, count, first.coefficients if first else None)

    def hazard(event: Bools, coefficients: Floats) -> Hazard:
        likelihood = PartialLikelihood(time, event, terms, weight, count)
        with np.errstate(all="ignore"):  # an infinite coefficient is refused afterwards
            cumulative = likelihood.hazards(coefficients, efron=efron).cumsum()
        return Hazard(coefficients, np.zeros(len(terms)), likelihood.event_times, cumulative)

    own = fit(follow_up.subjects.truth, start.event if start else None)
    rival = None
    if follow_up.competing.any():
        coefficients = np.zeros(len(terms))
        if follow_up.count(follow_up.competing) > len(terms):
            found = fit(follow_up.competing, start.competing if start else None)
            coefficients = found.coefficients * (unbounded_term(found, weight) is None)
        rival = hazard(follow_up.competing, coefficients)
    return Hazards(hazard(follow_up.subjects.truth, own.coefficients), rival), own


def unbounded_term(fit: CoxFit, weight: Floats) -> int | None:
    """Give the place of a term whose coefficient is infinite or undetermined, if there is one."""
    if fit.score @ fit.covariance @ fit.score > _UNCONVERGED * weight.mean():
        return int(abs(fit.coefficients).argmax())
    values, vectors = np.linalg.eigh(fit.information / weight.mean())
    return int(abs(vectors[:, 0]).argmax()) if values[0] < _NO_INFORMATION else None
