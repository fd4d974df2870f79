"""Curves for an event that may be censored."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from rocwise.analyses.survival.censoring import CensoredRows, Controls
from rocwise.analyses.survival.concordance import harrell_c
from rocwise.analyses.survival.follow_up import check_horizon
from rocwise.analyses.survival.over_time import TimeAuc
from rocwise.analyses.survival.time_auc import RankedSubjects, default_times
from rocwise.analyses.survival.time_unit import duration
from rocwise.charts.plottable import Charts
from rocwise.curve import Curve
from rocwise.i18n import N_, Message, _
from rocwise.measures.areas.auc import delong_interval
from rocwise.measures.areas.estimating import value_cautions
from rocwise.measures.areas.references import NEWCOMBE_2006
from rocwise.measures.choices import AucInterval, CurveFigure
from rocwise.ranking.arrays import ArraySource
from rocwise.results.arrays import Array
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.method import Method
from rocwise.validation.grid import as_grid
from rocwise.validation.options import check_proportion

FEW_SUBJECTS = 10
_TIME_AUC = N_("Time-dependent AUC")


class TimeCurve(Curve):
    """A Curve at one horizon. Make it with `time_roc`.

    Its 2x2 tables estimate what would have been counted had nobody been censored.

    Attributes
    ----------
    at, risk : float
        The horizon, and the cumulative incidence by then.
    n_censored, n_competing, n_followed : int
        The subjects lost by then, with a competing event by then, and followed beyond it.
    """

    __slots__ = ()

    @property
    def at(self) -> float:
        """The horizon."""
        return self._rows.at

    @property
    def time_unit(self) -> str | None:
        """The unit of the horizon, if one was given."""
        return self._rows.follow_up.unit

    @property
    def n_censored(self) -> int:
        """The number of subjects lost by the horizon without an event."""
        follow_up = self._rows.follow_up
        return follow_up.count(follow_up.censored & (follow_up.time <= self.at))

    @property
    def n_competing(self) -> int:
        """The number of subjects with a competing event by the horizon."""
        follow_up = self._rows.follow_up
        return follow_up.count(follow_up.competing & (follow_up.time <= self.at))

    @property
    def n_followed(self) -> int:
        """The number of subjects still followed after the horizon."""
        follow_up = self._rows.follow_up
        return follow_up.count(follow_up.time > self.at)

    @property
    def controls(self) -> Controls:
        """Whether the controls are ``"all"`` who are no case, or the ``"event-free"``."""
        return self._rows.controls

    @property
    def censoring(self) -> str:
        """What the weights come from: ``"kaplan-meier"`` or ``"cox"``."""
        return "cox" if self.censoring_by else "kaplan-meier"

    @property
    def censoring_method(self) -> Message:
        """The same in words, with the columns of a Cox model."""
        return self._rows.model.method

    @property
    def censoring_by(self) -> tuple[str, ...]:
        """The names of the columns in the Cox model of censoring, if there is one."""
        return self._rows.model.markers

    @property
    def risk(self) -> float:
        """The cumulative incidence of the event by the horizon."""
        return self._rows.risk

    @property
    def cautions(self) -> tuple[Caution, ...]:
        if min(self.n_positive, self.n_negative) >= FEW_SUBJECTS:
            return super().cautions
        why = Caution(
            "few-at-horizon",
            "At {horizon} the curve rests on {cases:,} events and {controls:,} controls. "
            "With so few, its intervals may be too narrow.",
            horizon=duration(self.at, self.time_unit),
            cases=self.n_positive,
            controls=self.n_negative,
        )
        return (*super().cautions, why)

    def follow_up(self) -> dict[str, Any]:
        """Describe the follow-up at the horizon.

        Returns
        -------
        dict
            The counts, the risk and the source of the weights, as plain values.
        """
        names = ("n_positive", "n_competing", "n_censored", "n_followed", "risk", "controls")
        return {name: getattr(self, name) for name in (*names, "censoring", "censoring_by")}

    def auc(self, *, ci: AucInterval | None = "hybrid", **options: Any) -> Estimate:
        """Give the time-dependent AUC. The options are those of `Curve.auc`.

        Returns
        -------
        Estimate
            Its interval allows for the estimated censoring weights.
        """
        plain = super().auc(ci=ci, **options)

        def interval() -> Interval:
            if ci in (None, "bootstrap"):
                return plain.interval
            return _named(plain.interval, ci, self._rows)

        cautions = partial(value_cautions, plain)
        return Estimate(_TIME_AUC, plain.value, interval, plain.level, cautions)

    def auc_over_time(self, times: Any = None, *, level: float = 0.95) -> TimeAuc:
        """Give the AUC at several horizons; by default at 20 across the follow-up.

        Returns
        -------
        TimeAuc
            The scores are ranked once, and an interval is computed when first used.
        """
        check_proportion("level", level)
        follow_up = self._rows.follow_up
        grid = default_times(follow_up) if times is None else as_grid("times", times)
        for at in grid[[0, -1]].tolist():
            check_horizon(follow_up, at, "times")
        ranked = RankedSubjects(self._rows, self.lower)

        def interval(at: float, auc: float) -> Interval:
            rows = ranked.rows(at)
            if rows.cluster is not None:
                curve = TimeCurve(ArraySource(rows, self.lower), self.reading)
                return curve.auc(level=level).interval
            found = delong_interval(
                auc, ranked.standard_error(rows, auc), rows.sizes, level, "hybrid"
            )
            return _named(found, "hybrid", rows)

        values = [(at, ranked.auc(at)) for at in grid.tolist()]
        aucs = (Estimate(_TIME_AUC, v, partial(interval, at, v), level) for at, v in values)
        return TimeAuc(
            self.name, grid, tuple(aucs), self.reading.cautions, self.frame_kind, self.time_unit
        )

    def concordance(self, *, level: float = 0.95) -> Estimate:
        """Give Harrell's C over the whole follow-up.

        Of the pairs in which one subject is known to have had the event first, it is the proportion
        in which that subject has the more positive score. Tied scores count half. Two events at one
        time are no pair, and an event comes before a censoring at its time. A subject with a
        competing event never has the event, or with ``controls="event-free"`` is censored.

        Returns
        -------
        Estimate
            With an interval on the logit scale.

        References
        ----------
        Harrell, Califf, Pryor, Lee and Rosati (1982). JAMA 247, 2543-2546.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.time_roc([1, 2, 3, 4], [1, 1, 0, 1], [4, 2, 3, 1], at=2)
        >>> curve.concordance().value
        0.8
        """
        check_proportion("level", level)
        rows = self._rows
        found = harrell_c(
            rows.follow_up, rows.own_score, self.controls, level, self.lower, self.source.sizes
        )
        return Estimate(found.name, found.value, found.interval, level, self.reading.cautions)

    def _as_risk(self) -> Self:
        """Give the curve on which predicted risks are judged, against the cumulative incidence.

        It has everyone, whatever the ``controls``. Probabilities given with ``lower`` are those
        of survival, and become 1 minus them; where events compete, that is not this event's risk.
        """
        rows, reading, lower = self._rows, self.reading, self.lower
        score, competes = rows.own_score, rows.follow_up.competing.any()
        if lower and not competes and score.min() >= 0 and score.max() <= 1:
            score, lower = _complement(score), False
            why = Caution(
                "survival-probability",
                "{name} was read as the probability of survival, so calibration, decision curves "
                "and reclassification judge 1 minus it.",
                name=self.name,
            )
            reading = reading._replace(name=f"1 − {self.name}", cautions=(*reading.cautions, why))
        elif rows.controls == "all" or not competes:
            return self
        return type(self)(ArraySource(rows.with_everyone(score), lower), reading, self.frame_kind)

    @property
    def _rows(self) -> CensoredRows:
        assert isinstance(self.source.rows, CensoredRows)
        return self.source.rows

    def __repr__(self) -> str:
        auc = self.auc()
        text = _(
            "ROC curve of {name} at {horizon}: {auc}\n"
            "{cases:,} events, {controls:,} still followed and {censored:,} censored; {rule}",
            name=self.name,
            horizon=duration(self.at, self.time_unit),
            auc=auc,
            cases=self.n_positive,
            controls=self.n_followed,
            censored=self.n_censored,
            rule=_("lower means positive") if self.lower else _("higher means positive"),
        )
        lines = [text]
        if self.n_competing and self.controls == "all":
            lines.append(_("{n:,} with a competing event are controls too", n=self.n_competing))
        elif self.n_competing:
            lines.append(_("{n:,} with a competing event are left out", n=self.n_competing))
        lines.append(_("Censoring weights: {method}", method=self.censoring_method))
        return with_cautions("\n".join(lines), auc.cautions)

    if TYPE_CHECKING:

        def plot(
            self, kind: CurveFigure | Literal["time"] | None = None, ax: Any = None, **options: Any
        ) -> Any: ...

    def _charts(self) -> Charts:
        from rocwise.analyses.survival.charts import TIME_CURVE

        return TIME_CURVE


def _complement(probabilities: Array) -> Array:
    """Subtract from 1, and round so that 0.8 gives a risk that reaches a threshold of 0.2."""
    kind: Any = probabilities.dtype if probabilities.dtype.kind == "f" else np.dtype(float)
    return (1 - probabilities.astype(float)).round(np.finfo(kind).precision).astype(kind)


def _named(interval: Interval, ci: str | None, rows: CensoredRows) -> Interval:
    """Name an analytic interval for what it is here: DeLong's knows nothing of censoring."""
    if not interval.se:
        return interval
    method = Message("censoring weights")
    if rows.model.markers:
        method = Message("censoring weights from a Cox model")
    if ci == "hybrid":
        method = Method(
            "{weights}, logit-Newcombe hybrid",
            cites=[NEWCOMBE_2006],
            prose=N_(
                "the influence function on the logit scale, extended towards Newcombe's score "
                "limit on the side of 0.5"
            ),
            weights=method,
        )
    elif ci == "logit":
        method = Method(
            "{weights}, logit scale",
            prose=N_("the influence function on the logit scale"),
            weights=method,
        )
    return replace(interval, method=method)
