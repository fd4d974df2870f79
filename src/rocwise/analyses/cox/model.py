"""A Cox model apart from the rows that it was fitted to, as `rocwise.load` gives it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rocwise.analyses.cox.hazards import Hazard, Hazards
from rocwise.analyses.models.fitted import FittedModel
from rocwise.analyses.models.logistic_model import model_auc
from rocwise.analyses.nomogram.result import RiskScale
from rocwise.analyses.survival.censoring import Controls
from rocwise.analyses.survival.censoring_selection import CensoringMethod
from rocwise.analyses.survival.follow_up import not_one_time
from rocwise.analyses.survival.result import TimeCurve
from rocwise.analyses.survival.time_roc import time_roc
from rocwise.analyses.survival.time_unit import duration, horizons_in, rounded_duration
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Option, _
from rocwise.io.frames import Columns, frame_kind
from rocwise.io.several import names_in
from rocwise.io.state import State
from rocwise.results.arrays import Floats
from rocwise.results.caution import with_cautions
from rocwise.results.estimate import Estimate
from rocwise.validation.column import Numbers
from rocwise.validation.convert import as_labels
from rocwise.validation.outcome import listed
from rocwise.validation.sample import Missing
from rocwise.validation.spelling import label_key

_PLAIN = ("positive", "negative", "n_events", "n_competing", "time_unit", "last_time")
_ESTIMATES = ("concordance", "apparent_concordance")


class CoxModel(FittedModel):
    """A Cox regression that can be applied to new rows. See also `FittedModel`.

    Its linear predictor is 0 at the median of each term.

    Attributes
    ----------
    positive, negative, competing
        The outcomes that mean the event, censoring and a competing event.
    n_events, n_competing : int
        Among the subjects that it was fitted to.
    concordance, apparent_concordance : Estimate
        Harrell's C on those subjects: cross-validated, and not.
    at : tuple of float
        The horizons at which `predict` gives risks unless it is told others.
    time_unit : str or None
    last_time : float
        The end of follow-up, beyond which it predicts nothing.

    Examples
    --------
    >>> import rocwise as rw
    >>> model = rw.cox([1, 2, 3, 4, 5, 6], [1, 1, 1, 1, 1, 0], {"dose": [5, 6, 2, 4, 1, 3]})
    >>> low, high = model.predict({"dose": [1, 6]}, at=3)
    >>> bool(low < high)
    True
    """

    positive: Any
    negative: Any
    competing: tuple[Any, ...]
    n_events: int
    n_competing: int
    concordance: Estimate
    apparent_concordance: Estimate
    at: tuple[float, ...]
    time_unit: str | None
    last_time: float
    _hazards: Hazards

    _STORED = (*_PLAIN, *_ESTIMATES)
    _TITLE, _LINEAR = N_("Cox regression"), "lp"

    def baseline_survival(self, at: float | str) -> float:
        """Give S0 at a horizon. Where no event competes, a risk is ``1 - S0 ** exp(lp)``.

        Returns
        -------
        float
            For a subject whose `linear_predictor` is 0.
        """
        return float(np.exp(-self._hazards.event.by(self._horizon(at))))

    @may_need_polars
    def predict(self, scores: Any = None, *, at: Any = None, data: Any = None) -> Floats:
        """Give new rows their risk of the event by a horizon, or by each of a list of them.

        ``scores`` takes the forms that `cox` does. With ``data`` it may be left out. If the model
        has a ``time_unit``, a horizon may name another, as in ``"5y"``.

        Returns
        -------
        ndarray
            With a column for each horizon, if there are several. NaN where a predictor is missing.
        """
        horizons, scores = self._horizons(at), self.markers if scores is None else scores
        terms = self._read_terms(scores, Columns(data, *names_in(scores)))
        risks = np.column_stack([self._hazards.risk(terms, each) for each in horizons])
        is_list = np.ndim(at) or len(horizons) > 1
        return risks if is_list else risks[:, 0]

    @may_need_polars
    def evaluate(
        self,
        time: Any,
        event: Any,
        scores: Any = None,
        *,
        at: float | str | None = None,
        controls: Controls = "all",
        censoring: CensoringMethod = "auto",
        data: Any = None,
        count: Any = None,
        weight: Any = None,
        cluster: Any = None,
        missing: Missing = "raise",
    ) -> TimeCurve:
        """Judge the fitted model on other rows. The arguments are those of `cox` and `time_roc`.

        Returns
        -------
        TimeCurve
            Of its predicted risks by the horizon.
        """
        horizon, scores = self._horizon(at), self.markers if scores is None else scores
        columns = Columns(data, *names_in(time, event, scores, count, weight, cluster))
        time = columns.numbers(time, "time")
        event = columns.labels(event, "event", self.positive, self.negative, self.competing)
        count, weight, cluster = columns.amounts(count, weight, cluster)
        risk = self._hazards.risk(self._read_terms(scores, columns, time, event), horizon)
        gaps, present = np.isnan(risk), set(map(label_key, as_labels(event, "event").values))
        curve = time_roc(
            time,
            event,
            Numbers(self.name, risk, gaps if gaps.any() else None),
            at=horizon,
            time_unit=self.time_unit,
            positive=self.positive,
            negative=[v for v in listed(self.negative) if label_key(v) in present] or None,
            competing=[value for value in self.competing if label_key(value) in present],
            controls=controls,
            censoring=censoring,
            count=count,
            weight=weight,
            cluster=cluster,
            missing=missing,
        )
        return ModelCurve(curve.source, curve.reading, frame_kind(data, scores, time))

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The counts, the concordance, the baseline survival, the test and the terms.
        """
        own = {name: getattr(self, name) for name in ("n_events", "n_competing", "time_unit")}
        own |= {name: getattr(self, name).to_dict() for name in _ESTIMATES}
        own["baseline"] = [{"time": t, "survival": self.baseline_survival(t)} for t in self.at]
        return own | {"constant": self._constant} | super().to_dict()

    def __repr__(self) -> str:
        first = _("Cox model: {events:,} events in {n:,} subjects", events=self.n_events, n=self.n)
        lines = [first, f"{self.concordance}", f"{self.apparent_concordance}"]
        return with_cautions("\n".join([*lines, *map(repr, self.terms)]), self.cautions)

    def _risks(self, data: Any, at: Sequence[Any]) -> dict[str, Floats]:
        return {
            _("Risk at {horizon}", horizon=duration(each, self.time_unit)): self.predict(
                at=each, data=data
            )
            for each in self._horizons(at or None)
        }

    def _risk_scales(self, at: Any) -> list[RiskScale]:
        if self._hazards.competing is not None:
            raise UnsupportedError(
                "Where events compete, a risk depends on two models, so one total of points cannot "
                "give it and there is no nomogram."
            )
        scales = []
        for each in self._horizons(at):
            horizon = duration(each, self.time_unit)
            if not (hazard := self._hazards.event.by(each)):
                raise UndefinedError(
                    "Nobody had the event by {horizon}. Give a later horizon.",
                    horizon=horizon,
                    about="at",
                )
            scales.append(RiskScale("cloglog", float(np.log(hazard)), each, horizon))
        return scales

    def _horizons(self, at: Any) -> list[float]:
        if not (horizons := list(self.at) if at is None else horizons_in(self.time_unit, at)):
            raise InputError(
                "A Cox model gives the risk by a horizon. Give one in {option}.",
                option=Option("at"),
                about="at",
            )
        for each in horizons:
            if not 0 <= each <= self.last_time:
                raise UndefinedError(
                    "The model gives no risk at {horizon}: its follow-up ends at {last}.",
                    horizon=duration(each, self.time_unit),
                    last=rounded_duration(self.last_time, self.time_unit),
                    about="at",
                )
        return horizons

    def _horizon(self, at: Any) -> float:
        if len(horizons := self._horizons(at)) > 1:
            raise not_one_time("at", horizons)
        return horizons[0]

    def _state(self) -> State:
        hazards = [None if each is None else each.to_state() for each in self._hazards]
        lists = {"at": list(self.at), "competing": list(self.competing), "hazards": hazards}
        return super()._state() | lists

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self.at, self.competing = tuple(state["at"]), tuple(state["competing"])
        event, rival = state["hazards"]
        self._hazards = Hazards(Hazard.from_state(event), rival and Hazard.from_state(rival))


class ModelCurve(TimeCurve):
    """The TimeCurve of a fitted model, whose direction is no choice of the user's."""

    __slots__ = ()

    def auc(self, **options: Any) -> Estimate:
        return model_auc(self, super().auc(**options))
