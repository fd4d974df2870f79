"""The survival, or the cumulative incidence, of one group."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rocwise.analyses.kaplan_meier.incidence import Incidence, log_log_limits
from rocwise.analyses.kaplan_meier.references import BROOKMEYER_1982
from rocwise.analyses.survival.follow_up import FollowUp, not_one_time
from rocwise.analyses.survival.time_unit import duration, rounded_duration
from rocwise.errors import UndefinedError
from rocwise.i18n import N_, Message, _
from rocwise.inference.intervals import critical, scaled
from rocwise.inference.proportion import at_effective_size, proportion
from rocwise.io.frames import make_table
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.method import Method
from rocwise.study.settings import as_number

_LOG_LOG = Message("log-log scale")
_BROOKMEYER = Method("Brookmeyer-Crowley", cites=[BROOKMEYER_1982])


@dataclass(frozen=True, repr=False, eq=False)
class SurvivalCurve:
    """The curve of one group of a `KaplanMeier`.

    Attributes
    ----------
    name : str
        The group, as a legend gives it.
    n, n_events, n_competing : int
        Its subjects, and how many had the event and a competing one.
    median : Estimate or None
        When half have had the event, if that is reached. A limit that is not is ``None``.
    hazard_ratio : Estimate or None
        Against the first group; cause-specific if events compete.
    """

    name: Any
    incidence: Incidence
    level: float
    hazard_ratio: Estimate | None = None
    frame: str = "polars"

    @property
    def n(self) -> int:
        return self.incidence.follow_up.subjects.sizes.n

    @property
    def n_events(self) -> int:
        follow_up = self.incidence.follow_up
        return follow_up.count(follow_up.subjects.truth)

    @property
    def n_competing(self) -> int:
        follow_up = self.incidence.follow_up
        return follow_up.count(follow_up.competing)

    @cached_property
    def median(self) -> Estimate | None:
        curve = self.incidence
        if (value := curve.median(curve.risk)) is None:
            return None
        least, most = curve.limits(critical(self.level))
        low = curve.median(np.nan_to_num(most, nan=1))
        interval = Interval(low, curve.median(least), method=_BROOKMEYER)
        return Estimate(N_("Median"), value, interval, self.level)

    def at_risk(self, at: float) -> int:
        """Count the subjects who are followed until a time, or longer.

        Returns
        -------
        int
        """
        return int(self.incidence.n_at_risk(_time(at)))

    def risk(self, at: float) -> Estimate:
        """Give the cumulative incidence of the event by a time.

        Returns
        -------
        Estimate
            Its limits are symmetric on the log-log scale, or exact at 0 and 1.

        Raises
        ------
        UndefinedError
            If the last subject was censored before that time.
        """
        at, follow_up = _time(at), self.incidence.follow_up
        value, se = float(self.incidence.at(at)), self.incidence.standard_error(at)
        if math.isnan(se):
            raise UndefinedError(
                "Nobody was followed until {horizon}: follow-up ends at {last}.",
                horizon=duration(at, follow_up.unit),
                last=rounded_duration(follow_up.times[-1], follow_up.unit),
                about="at",
            )
        if 0 < value < 1:
            low, high = log_log_limits(value, se, critical(self.level))
            interval = Interval(float(low), float(high), se, _LOG_LOG)
        else:
            known = follow_up.subjects.per_unit(
                1.0 * (~follow_up.censored | (follow_up.time >= at))
            )
            total = follow_up.total_weight[~follow_up.censored | (follow_up.time >= at)].sum()
            interval = proportion(value, total**2 / (known**2).sum(), self.level, exact=True)
            if follow_up.subjects.weight is not None or follow_up.subjects.cluster is not None:
                interval = replace(interval, method=at_effective_size(interval.method))
        return Estimate(N_("Cumulative incidence"), value, interval, self.level)

    def competing_risk(self, at: float) -> Estimate:
        """Give the cumulative incidence of the competing events, as `risk` does of the event.

        Returns
        -------
        Estimate
        """
        return self._of_competing.risk(at)

    def survival(self, at: float) -> Estimate:
        """Give the chance of being free of any event, competing ones included, at a time.

        Returns
        -------
        Estimate
        """
        risk = self._of_any.risk(at)
        return Estimate(N_("Survival"), 1 - risk.value, scaled(risk.interval, -1, 1), self.level)

    def points(self) -> Any:
        """List the steps of the curve.

        Returns
        -------
        DataFrame
            At each time of an event: those at risk, and the cumulative incidence with its
            standard error and limits. Where no event competes, survival is 1 minus it.
        """
        curve = self.incidence
        low, high = curve.limits(critical(self.level))
        columns = {"time": curve.times, "at_risk": curve.n_at_risk(curve.times), "risk": curve.risk}
        columns |= {"se": curve.standard_errors, "low": low, "high": high}
        return make_table(columns, self.frame)

    @cached_property
    def _of_competing(self) -> "SurvivalCurve":
        follow_up = self.incidence.follow_up
        return self._with_event(follow_up.competing, follow_up.subjects.truth)

    @cached_property
    def _of_any(self) -> "SurvivalCurve":
        ended = ~self.incidence.follow_up.censored
        return self._with_event(ended, np.zeros_like(ended)) if self.n_competing else self

    def _with_event(self, event: Any, competing: Any) -> "SurvivalCurve":
        own = self.incidence.follow_up
        follow_up = FollowUp(replace(own.subjects, truth=event), own.time, competing, own.unit)
        return SurvivalCurve(self.name, Incidence(follow_up), self.level)

    def __repr__(self) -> str:
        return _(
            "{name}: {events:,} events in {n:,} subjects",
            name=self.name,
            events=self.n_events,
            n=self.n,
        )


def _time(at: Any) -> float:
    if (value := as_number(at)) is None or value < 0:
        raise not_one_time("at", at)
    return float(value)
