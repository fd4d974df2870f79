"""Curves for an event that may be censored."""

import math
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from rocwise.api.curve import Curve
from rocwise.api.estimating import value_cautions
from rocwise.api.frames import Columns, frame_kind, make_table
from rocwise.api.plottable import Plottable
from rocwise.errors import InputError, UndefinedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Message, Option, _
from rocwise.inputs.follow_up import followed_rows
from rocwise.inputs.grid import as_grid
from rocwise.inputs.options import check_flag, check_share
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.source import EVERY_SCORE, Sizes
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate, Interval
from rocwise.stats.auc import delong_interval
from rocwise.stats.censoring import CensoredRows, FollowUp
from rocwise.stats.concordance import concordance
from rocwise.stats.influence import Spread, spread_of
from rocwise.stats.time_auc import Horizons, usual_times

FEW_SUBJECTS = 10
_TIME_AUC = N_("Time-dependent AUC")


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class TimeAuc(Plottable):
    """The time-dependent AUC at each of several times, with pointwise intervals."""

    name: str
    times: Floats
    aucs: tuple[Estimate, ...]
    cautions: tuple[Caution, ...]
    frame_kind: str

    def points(self) -> Any:
        """Give a table with a row for each time."""
        return make_table(self.to_dict(), self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the columns of `points` as plain values, at full precision."""
        columns = {"time": self.times.tolist(), "auc": [auc.value for auc in self.aucs]}
        return columns | {k: [getattr(auc, k) for auc in self.aucs] for k in ("low", "high", "se")}

    def __repr__(self) -> str:
        lines = [f"t = {at:g}: {auc}" for at, auc in zip(self.times, self.aucs, strict=True)]
        return with_cautions("\n".join(lines), self.cautions)


class TimeCurve(Curve):
    """A Curve at one horizon. Make it with `time_roc`.

    Its 2x2 tables estimate what would have been counted had nobody been censored.
    """

    __slots__ = ()

    @property
    def at(self) -> float:
        """The horizon."""
        return self._rows.at

    @property
    def n_censored(self) -> int:
        """The number of subjects lost by the horizon without an event."""
        return int(self.n - self.n_positive - self.n_negative)

    @property
    def risk(self) -> float:
        """The Kaplan-Meier risk of the event by the horizon."""
        return self._rows.risk

    @property
    def cautions(self) -> tuple[Caution, ...]:
        if min(self.n_positive, self.n_negative) >= FEW_SUBJECTS:
            return super().cautions
        why = Caution(
            "few-at-horizon",
            "At time {at:g} the curve rests on {cases:,} events and {controls:,} subjects still "
            "followed. With so few, its intervals may be too narrow.",
            at=self.at,
            cases=self.n_positive,
            controls=self.n_negative,
        )
        return (*super().cautions, why)

    def auc(self, *, ci: str | None = "logit", **options: Any) -> Estimate:
        """Give the time-dependent AUC. The options are those of `Curve.auc`."""
        plain = super().auc(ci=ci, **options)

        def interval() -> Interval:
            return plain.interval if ci in (None, "bootstrap") else _named(plain.interval, ci)

        cautions = partial(value_cautions, plain)
        return Estimate(_TIME_AUC, plain.value, interval, plain.level, cautions)

    def auc_over_time(self, times: Any = None, *, level: float = 0.95) -> TimeAuc:
        """Give the AUC at several horizons; by default at 20 across the follow-up.

        The scores are ranked once, and an interval is computed when first used.
        """
        check_share("level", level)
        follow_up = self._rows.follow_up
        grid = usual_times(follow_up) if times is None else as_grid("times", times)
        for at in grid[[0, -1]].tolist():
            _check_horizon(follow_up, at, "times")
        horizons = Horizons(follow_up, self.lower)

        def interval(at: float, auc: float) -> Interval:
            rows = CensoredRows.of(follow_up, at)
            return _logit_interval(auc, horizons.spread(rows, auc), rows.sizes, level)

        values = [(at, horizons.auc(at)) for at in grid.tolist()]
        aucs = (Estimate(_TIME_AUC, v, partial(interval, at, v), level) for at, v in values)
        return TimeAuc(self.name, grid, tuple(aucs), self.reading.cautions, self.frame_kind)

    def concordance(self, *, level: float = 0.95) -> Estimate:
        """Give Harrell's C over the whole follow-up.

        Of the pairs in which one subject is known to have had the event first, it is the share
        in which that subject has the more positive score. Tied scores count half. Two events at
        one time are no pair, and an event comes before a censoring at its time.

        References
        ----------
        Harrell, Califf, Pryor, Lee and Rosati (1982). JAMA 247, 2543-2546.

        Examples
        --------
        >>> curve = time_roc([1, 2, 3, 4], [1, 1, 0, 1], [4, 2, 3, 1], at=2)
        >>> curve.concordance().value
        0.8
        """
        check_share("level", level)
        follow_up = self._rows.follow_up
        tally, entry = ArraySource(follow_up.subjects, self.lower).locate(EVERY_SCORE)
        value, influence = concordance(follow_up, len(tally) - 1 - entry)
        terms, sizes = follow_up.units(influence), self.source.sizes
        spread = spread_of(dot(terms, terms), sizes)
        interval = _logit_interval(value, spread, sizes, level)
        if spread.se:
            interval = replace(interval, method=Message("influence function, logit scale"))
        return Estimate(N_("Harrell's C"), value, interval, level, self.reading.cautions)

    @property
    def _rows(self) -> CensoredRows:
        assert isinstance(self.source.rows, CensoredRows)
        return self.source.rows

    def __repr__(self) -> str:
        auc = self.auc()
        text = _(
            "ROC curve of {name} at time {at:g}: {auc}\n"
            "{cases:,} events, {controls:,} still followed and {censored:,} censored; {rule}",
            name=self.name,
            at=self.at,
            auc=auc,
            cases=self.n_positive,
            controls=self.n_negative,
            censored=self.n_censored,
            rule=_("lower means positive") if self.lower else _("higher means positive"),
        )
        return with_cautions(text, auc.cautions)


@may_need_polars
def time_roc(
    time: Any,
    event: Any,
    score: Any,
    *,
    at: float,
    positive: Any = None,
    negative: Any = None,
    lower: bool = False,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: str = "raise",
) -> TimeCurve:
    """Rank a score against having had an event by the horizon ``at``.

    Cases had the event at or before the horizon, and controls are still followed after it. Each
    is weighted by 1 over the Kaplan-Meier chance of not having been censored, which a case reads
    just before its event. Censoring is taken to be independent of the score.

    Parameters
    ----------
    time, event
        When each subject was last seen, and 1 if with the event or 0 if censored.
    positive, negative
        The values that mean the event and censoring, in a column of two other values.

    The other options are those of `roc`.

    References
    ----------
    Blanche, Dartigues and Jacqmin-Gadda (2013). Statistics in Medicine 32, 5381-5397.

    Examples
    --------
    >>> curve = time_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 5, 4, 6, 1], at=4)
    >>> round(curve.auc(), 3), curve.n_censored
    (0.714, 1)
    """
    check_flag("lower", lower)
    kind = frame_kind(data, score, time)
    columns = Columns(data, time, event, score, count, weight, cluster)
    subjects, times, reading = followed_rows(
        columns.numbers(time, "time"),
        columns.labels(event, "event", positive, negative),
        columns.numbers(score, "score"),
        (positive, negative),
        columns.amounts(count, weight, cluster),
        missing,
    )
    follow_up = FollowUp(subjects, times)
    _check_horizon(follow_up, at, "at")
    return TimeCurve(ArraySource(CensoredRows.of(follow_up, float(at)), bool(lower)), reading, kind)


def _check_horizon(follow_up: FollowUp, at: Any, option: str) -> None:
    if not isinstance(at, Real) or isinstance(at, bool) or math.isnan(at):
        raise InputError(
            "{option} must be one time, in the unit of the follow-up, not {value!r}.",
            option=Option(option),
            value=at,
            about=option,
        )
    event, last = follow_up.subjects.truth, follow_up.times[-1]
    if not event.any():
        raise UndefinedError("Nobody had the event: every row is censored.", about="event")
    first = np.where(event, follow_up.time, np.inf).min()
    if not first <= float(at) < last:
        raise UndefinedError(
            "A curve at time {at:g} needs events by then and subjects followed beyond it. The "
            "first event is at {first:g} and follow-up ends at {last:g}: give {option} a time "
            "between them, in the same unit.",
            at=float(at),
            first=first,
            last=last,
            option=Option(option),
            about=option,
        )


def _logit_interval(auc: float, spread: Spread, sizes: Sizes, level: float) -> Interval:
    return _named(delong_interval(auc, spread, sizes, level, "logit"), "logit")


def _named(interval: Interval, ci: str | None) -> Interval:
    """Name an analytic interval for what it is here: DeLong's knows nothing of censoring."""
    if not interval.se:
        return interval
    if ci == "logit":
        return replace(interval, method=Message("censoring weights, logit scale"))
    return replace(interval, method=Message("censoring weights"))
