"""A Cox model together with the rows that it was fitted to."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple, get_args

import numpy as np

from rocwise.analyses.cox import resampling
from rocwise.analyses.cox.cautions import fit_cautions
from rocwise.analyses.cox.cross_validation import CrossValidation
from rocwise.analyses.cox.hazards import Hazards, fit_hazards, unbounded_term
from rocwise.analyses.cox.model import CoxModel, ModelCurve
from rocwise.analyses.cox.pooled import PooledCox
from rocwise.analyses.cox.proportional import ProportionalHazards, TimeScale, proportional_hazards
from rocwise.analyses.cox.regression import CoxRegression
from rocwise.analyses.cox.rivals import compare_models
from rocwise.analyses.models.cautions import auc_cautions
from rocwise.analyses.models.learning import Learning
from rocwise.analyses.models.learnt_model import LearntModel
from rocwise.analyses.models.predictors import Design
from rocwise.analyses.models.rivals import ModelComparison
from rocwise.analyses.models.terms import HAZARD_RATIO, Term, with_inflation
from rocwise.analyses.survival.censoring import CensoredRows, Controls
from rocwise.analyses.survival.censoring_selection import Censoring, CensoringMethod, Marker
from rocwise.analyses.survival.concordance import harrell_c
from rocwise.analyses.survival.follow_up import FollowUp, check_horizon
from rocwise.analyses.survival.result import TimeCurve
from rocwise.analyses.validation.bootstrap import Areas
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import N_, Message
from rocwise.inference.influence import standard_error_of
from rocwise.inference.regression import families
from rocwise.inference.regression.refitting import Subjects
from rocwise.io.state import State
from rocwise.measures.areas.auc import delong_interval
from rocwise.measures.choices import DelongInterval
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Sizes
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.estimate import Estimate, Interval
from rocwise.validation.binary import Reading
from rocwise.validation.options import check_choice


class Settings(NamedTuple):
    """What `cox` was asked for. ``plan`` holds the folds, the repeats and the seed."""

    competing: tuple[Any, ...]
    at: Any
    efron: bool
    plan: tuple[int, int, int]
    level: float
    frame_kind: str


class Cox(CoxModel, LearntModel):
    """A `CoxModel` with the rows that it was fitted to. Make it with `cox`.

    Report `concordance` and `auc`, which are cross-validated. `apparent_concordance` and `curve`
    are optimistic. A pickle holds the rows; `save` does not.

    Attributes
    ----------
    folds, repeats : int
        The cross-validation that is run.
    """

    _SAVED_AS = CoxModel
    _RATIO = HAZARD_RATIO
    _POOLED, _CORRECTED = N_("Pooled apparent C"), N_("Corrected C")

    def __init__(
        self, follow_up: FollowUp, design: Design | Learning, reading: Reading, settings: Settings
    ) -> None:
        self._follow_up, self._reading, design = follow_up, reading, self._take_design(design)
        self._settings, self._kind, self.level = settings, settings.frame_kind, settings.level
        self.name, self.positive, self.negative = reading[:3]
        self.competing = settings.competing
        self.folds, self.repeats, _seed = settings.plan
        self.time_unit, self.last_time = follow_up.unit, float(follow_up.times[-1])
        self.at = () if settings.at is None else tuple(self._horizons(settings.at))
        sizes = follow_up.subjects.sizes
        self.n, self.n_events = sizes.n, int(sizes.n_positive)
        self.n_competing = follow_up.count(follow_up.competing)
        terms = design.standardised[1:]
        self._standardised, fit = fit_hazards(follow_up, terms, efron=settings.efron)
        if (place := unbounded_term(fit, follow_up.total_weight)) is not None:
            raise UndefinedError(
                "The hazard ratio of {name} is 0 or infinite: some of its values have no event "
                "while others are followed, or it orders the events perfectly. Merge levels, or "
                "leave it out.",
                name=next(k for k, own in self.predictors.places.items() if place in own),
            )
        self._model = CoxRegression(follow_up, terms, fit)
        if self._completed:
            self._model = PooledCox(follow_up, terms, [each[1:] for each in self._completed])
            self._standardised = self._model.hazards(settings.efron)
        event, rival = self._standardised
        to_units = design.unstandardise
        self._hazards = Hazards(event.in_units(to_units), rival and rival.in_units(to_units))
        self.coefficients = self._hazards.event.coefficients
        self._constant = -float(self.coefficients @ self._hazards.event.centre)
        self.covariance = to_units[1:, 1:] @ self._model.covariance @ to_units[1:, 1:].T

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:  # type: ignore[override]
        """What to know before trusting the model."""
        return (
            *self._reading.cautions,
            *self._learning_cautions(fit_cautions(self)),
            *self.test.cautions,
        )

    @property
    def log_likelihood(self) -> float:
        """The partial log-likelihood at the coefficients."""
        return self._model.fit.log_likelihood

    @property
    def aic(self) -> float:
        """Akaike's information criterion."""
        return 2 * (len(self.coefficients) - self.log_likelihood)

    @cached_property
    def terms(self) -> tuple[Term, ...]:  # type: ignore[override]
        """Each term's coefficient, hazard ratio and tests."""
        model, terms = self._model, list[Term]()
        for coding, own in zip(self.predictors, self.predictors.places.values(), strict=True):
            terms += self._terms(model, coding, own, model.test(own))
        return with_inflation(terms, model.covariance)

    @cached_property
    def univariable(self) -> tuple[Term, ...]:  # type: ignore[override]
        """Each term in a model of its predictor alone, on the same rows."""
        terms: list[Term] = []
        for coding, own in zip(self.predictors, self.predictors.places.values(), strict=True):
            alone = CoxRegression(self._follow_up, self._model.terms[own])
            if self._completed:
                completed = [each[1:][own] for each in self._completed]
                alone = PooledCox(self._follow_up, alone.terms, completed)
            places = range(len(own))
            terms += self._terms(alone, coding, places, alone.test(places))
        return tuple(terms)

    @cached_property
    def test(self) -> Test:  # type: ignore[override]
        """The test of the whole model against one without predictors."""
        return self._model.test(range(len(self.coefficients)))

    def proportional_hazards(self, scale: TimeScale = "km") -> ProportionalHazards:
        """Test for a trend in each hazard ratio, on Kaplan and Meier's scale of time by default.

        Returns
        -------
        ProportionalHazards

        References
        ----------
        Grambsch and Therneau (1994). Biometrika 81, 515-526.
        """
        check_choice("scale", scale, get_args(TimeScale))
        # Of several imputations, give the one whose test of the whole model is the median.
        models = self._model.each if isinstance(self._model, PooledCox) else [self._model]
        found = [proportional_hazards(each, self.predictors.places, scale) for each in models]
        return sorted(found, key=lambda each: each.test.statistic or 0)[len(found) // 2]

    @cached_property
    def apparent_concordance(self) -> Estimate:  # type: ignore[override]
        """Harrell's C on the rows that the model was fitted to."""
        return self._apparent_concordance("all")

    @cached_property
    def concordance(self) -> Estimate:  # type: ignore[override]
        """Harrell's C within held-out folds, with an interval that allows for the refitting."""
        return self._concordance("all")

    def curve(
        self, at: Any = None, *, controls: Controls = "all", censoring: CensoringMethod = "auto"
    ) -> TimeCurve:
        """Rank the fitted risks by a horizon. The options are those of `time_roc`.

        Returns
        -------
        TimeCurve
            It is optimistic, since these rows fitted the model.
        """
        risk = self._hazards.risk(self._design.values, at := self._horizon(at))
        return self._curve(self._follow_up, risk, at, controls, censoring)

    def validated_curve(
        self, at: Any = None, *, controls: Controls = "all", censoring: CensoringMethod = "auto"
    ) -> TimeCurve:
        """Rank the risks that each subject got from the models that were fitted without it.

        Returns
        -------
        TimeCurve
            For ``calibration()`` and ``net_benefit()``.
        """
        risk = self._validation.scores(at := self._horizon(at)).mean(axis=0)
        return self._curve(self._validation.follow_up, risk, at, controls, censoring)

    def auc(
        self,
        at: Any = None,
        *,
        controls: Controls = "all",
        censoring: CensoringMethod = "auto",
        ci: DelongInterval = "hybrid",
    ) -> Estimate:
        """Give the time-dependent AUC within held-out folds.

        Returns
        -------
        Estimate
            Its interval allows for the censoring weights and for the refitting.
        """
        check_choice("ci", ci, get_args(DelongInterval))
        curve = self.validated_curve(at, controls=controls, censoring=censoring)
        value = self._validation.auc(curve._rows)
        pooled = curve.auc(ci=ci, level=self.level)
        interval = self._refitted(value, pooled, curve.source.sizes, ci)
        return Estimate(N_("Cross-validated AUC"), value, interval, self.level, auc_cautions(value))

    def compare(
        self,
        other: "Cox",
        at: Any = None,
        *,
        controls: Controls = "all",
        censoring: CensoringMethod = "auto",
    ) -> ModelComparison:
        """Set this model against another of the same rows, at a horizon.

        Returns
        -------
        ModelComparison
            The gain in cross-validated AUC and, if one holds the other, the test of fit.
        """
        horizon = self._horizon(at)
        if not isinstance(other, Cox) or self._settings.plan != other._settings.plan:
            raise InputError(
                "Only models from cox() with the same folds, repeats and seed can be compared on "
                "their own rows. For other rows, pass the results of evaluate() to compare()."
            )
        return compare_models(self, other, horizon, controls, censoring)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            What `CoxModel.to_dict` does, the likelihood and the test of proportional hazards.
        """
        own = {name: getattr(self, name) for name in ("folds", "repeats", "log_likelihood", "aic")}
        trends = None if self._trends is None else self._trends.to_dict()
        return super().to_dict() | own | {"proportional_hazards": trends}

    @cached_property
    def _trends(self) -> ProportionalHazards | None:
        return self.proportional_hazards() if self._model.is_simple else None

    @cached_property
    def _validation(self) -> CrossValidation:
        model = self._model
        return CrossValidation(
            model.follow_up, model.terms, self._standardised, self._settings.plan, self._learning
        )

    def _events(self) -> int:
        return self.n_events

    def _resampling(self) -> tuple[Subjects, families.Family, Areas, Estimate]:
        follow_up, design = resampling.by_subject(self._follow_up, self._design.standardised)
        rows, start = follow_up.subjects, np.append(0, self._model.fit.coefficients)
        family = families.Cox(follow_up.time, rows.truth)
        weight = follow_up.total_weight / follow_up.total_weight.mean()
        subjects = Subjects(
            design, rows, start, partial(resampling.refit, family, design, weight, start)
        )
        if self._learning is not None:
            subjects = self._learning.subjects(rows, start @ design)
        areas = partial(resampling.concordances, follow_up)
        return subjects, family, areas, self._apparent_concordance("event-free")

    def _imputed_fits(self) -> tuple[Any, list[Estimate]]:
        assert isinstance(self._model, PooledCox)
        scores = (each.fit.coefficients @ each.terms for each in self._model.each)
        areas = [harrell_c(self._follow_up, own, "event-free", self.level) for own in scores]
        return self._model.pooled, areas

    def _curve(
        self, rows: FollowUp, risk: Floats, at: float, controls: Controls, method: CensoringMethod
    ) -> TimeCurve:
        check_choice("controls", controls, get_args(Controls))
        check_choice("censoring", method, get_args(CensoringMethod))
        check_horizon(rows, at, "at")
        follow_up = FollowUp(
            replace(rows.subjects, score=risk), rows.time, rows.competing, rows.unit
        )
        weights = Censoring(follow_up, [Marker(self.name, risk)], method)
        source = ArraySource(CensoredRows.of(weights, risk, at, controls), False)
        return ModelCurve(source, self._reading, self._kind)

    def _ranked_at(self, controls: Controls) -> float | None:
        """Give the horizon whose risks rank the subjects, where the linear predictor cannot."""
        times = self._hazards.event.times
        return float(np.median(times)) if self.n_competing and controls == "all" else None

    def _apparent_concordance(self, controls: Controls) -> Estimate:
        at, values = self._ranked_at(controls), self._design.values
        score = self._linear(values) if at is None else self._hazards.risk(values, at)
        found = harrell_c(self._follow_up, score, controls, self.level)
        return Estimate(N_("Apparent C"), found.value, found.interval, self.level)

    def _concordance(self, controls: Controls) -> Estimate:
        held_out, at = self._validation, self._ranked_at(controls)
        pooled = harrell_c(held_out.follow_up, held_out.scores(at).mean(0), controls, self.level)
        value, sizes = held_out.concordance(at, controls), held_out.follow_up.subjects.sizes
        interval = self._refitted(value, pooled, sizes, "logit")
        return Estimate(N_("Cross-validated C"), value, interval, self.level)

    def _refitted(self, value: float, pooled: Estimate, sizes: Sizes, ci: Any) -> Interval:
        """Widen the standard error of the ``pooled`` held-out predictions for the refitting."""
        variance = (pooled.se or 0) ** 2 * (1 + self._validation.instability) * (0 < value < 1)
        interval = delong_interval(value, standard_error_of(variance, sizes), sizes, self.level, ci)
        if not interval.se:
            return interval
        method = Message("{method}, allowing for refitting", method=pooled.interval.method)
        return replace(interval, method=method)

    def _interval(self, contrast: Floats) -> Interval:
        return self._model.interval(contrast @ self._design.unstandardise[1:, 1:], self.level)[0]

    def _state(self) -> State:
        follow_up = self._follow_up
        return self._state_of_rows(follow_up.subjects) | {
            "follow_up": [follow_up.time, follow_up.competing, follow_up.unit],
            "settings": self._settings._asdict(),
        }

    def _restore(self, state: State) -> None:
        follow_up = FollowUp(Rows(**state["rows"]), *state["follow_up"])
        design = self._stored_design(state, families.Cox(follow_up.time, follow_up.subjects.truth))
        Cox.__init__(
            self, follow_up, design, Reading(**state["reading"]), Settings(**state["settings"])
        )
