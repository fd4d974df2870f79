"""A logistic model together with the rows that it was fitted to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from rocwise.analyses.models import cross_validation
from rocwise.analyses.models.added_value import added_value_test, spline_terms
from rocwise.analyses.models.cautions import auc_cautions, fit_cautions, non_linear_cautions
from rocwise.analyses.models.coding import Coding, Marker
from rocwise.analyses.models.learning import Learning
from rocwise.analyses.models.learnt_model import LearntModel
from rocwise.analyses.models.logistic import Regression
from rocwise.analyses.models.logistic_model import CombinedCurve, LogisticModel
from rocwise.analyses.models.pooled import PooledRegression
from rocwise.analyses.models.predictors import Design
from rocwise.analyses.models.references import FIRTH_1993
from rocwise.analyses.models.rivals import ModelComparison, compare_models
from rocwise.analyses.models.terms import ODDS_RATIO, Term, with_inflation
from rocwise.analyses.validation.bootstrap import Areas, aucs
from rocwise.analyses.validation.goodness_of_fit import HosmerLemeshow, hosmer_lemeshow
from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.i18n import N_, Message
from rocwise.inference.regression import logistic
from rocwise.inference.regression.families import Family, Logistic
from rocwise.inference.regression.model_source import ModelSource, OutOfFold
from rocwise.inference.regression.refitting import Subjects
from rocwise.io.state import State
from rocwise.measures.areas.auc import delong_interval
from rocwise.measures.choices import DelongInterval
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats, Ints
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.method import Method
from rocwise.validation.binary import Reading
from rocwise.validation.column import Labels


class Combination(LogisticModel, LearntModel):
    """A `LogisticModel` with the rows that it was fitted to. Make it with `combine`.

    Report `auc`, which is cross-validated. `apparent_auc` and `curve` are measured on the rows
    that the model was fitted to, and so are optimistic. A pickle holds those rows; `save` does not.

    Attributes
    ----------
    curve : Curve
        The fitted probabilities against the outcome.
    folds, repeats : int
        The cross-validation that was run.
    """

    _SAVED_AS = LogisticModel
    _RATIO = ODDS_RATIO
    _POOLED, _CORRECTED = N_("Pooled apparent AUC"), N_("Corrected AUC")
    # A study sets these before the AUCs are read: the interval of one, the keywords of the other.
    _validated_ci: DelongInterval = "hybrid"
    _apparent_interval: Mapping[str, Any] = {}

    def __init__(
        self,
        rows: Rows,
        design: Design | Learning,
        reading: Reading,
        kind: str,
        plan: tuple[int, int, int],
        level: float,
    ) -> None:
        self.name, self.positive, self.negative = reading[:3]
        self.folds, self.repeats, self._seed = plan
        self.level, self._reading, self._kind = level, reading, kind
        design = self._take_design(design)
        self._model = self._regression(rows, range(len(design.standardised)))
        own_units = design.unstandardise @ self._model.fit.coefficients
        self._constant, self.coefficients = float(own_units[0]), own_units[1:]
        fitted = ModelSource(rows, self._linear(design.values), self._subjects)
        self.curve = CombinedCurve(fitted, reading, kind)
        self.n, self.penalised = self.curve.n, self._model.penalised
        self.n_positive, self.n_negative = self.curve.n_positive, self.curve.n_negative

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:  # type: ignore[override]
        """What to know before trusting the model."""
        fit = fit_cautions(self._model, self.predictors.codings)
        own = (*self._learning_cautions(fit), *non_linear_cautions(self.non_linear))
        return (*self._reading.cautions, *own)

    @property
    def non_linear(self) -> list[str]:
        """The terms that a straight line was found not to fit."""
        return [self.predictors.term_names[position - 1] for position in self._splines]

    @property
    def fit(self) -> Message:
        """How the coefficients were estimated."""
        if self.penalised:
            return Method("Firth's penalised likelihood", cites=[FIRTH_1993])
        return Message("maximum likelihood")

    @property
    def log_likelihood(self) -> float:
        """At the coefficients, without any penalty."""
        return self._model.log_likelihood

    @property
    def aic(self) -> float:
        """Akaike's information criterion."""
        return 2 * (len(self.coefficients) + 1 - self.log_likelihood)

    @cached_property
    def auc(self) -> Estimate:  # type: ignore[override]
        """The mean AUC on held-out folds, with an interval that allows for the refitting."""
        value, error = self._validation.auc, self._validation.standard_error
        sizes = self._model.rows.sizes
        interval = delong_interval(value, error, sizes, self.level, self._validated_ci)
        if interval.se:
            interval = replace(
                interval, method=Message("{method}, allowing for refitting", method=interval.method)
            )
        return Estimate(N_("Cross-validated AUC"), value, interval, self.level, auc_cautions(value))

    @cached_property
    def apparent_auc(self) -> Estimate:  # type: ignore[override]
        """The AUC on the rows that the model was fitted to."""
        auc = self.curve.auc(**self._apparent_interval, level=self.level)
        return Estimate(N_("Apparent AUC"), auc.value, lambda: auc.interval, self.level)

    @cached_property
    def validated_curve(self) -> Curve:
        """The Curve of out-of-fold probabilities, for calibration and net benefit."""
        found, (design, rows, coefficients, _learner) = self._validation, self._subjects
        fitted = replace(rows, score=logistic.linear(coefficients, design))
        source = ModelSource(rows, found.log_odds, out_of_fold=OutOfFold(fitted, found.instability))
        return CombinedCurve(source, self._reading, self._kind)

    @cached_property
    def intercept(self) -> Estimate:  # type: ignore[override]
        """The log-odds when every term is 0."""
        interval, _p_value = self._model.interval(self._design.unstandardise[0], self.level)
        return Estimate(N_("Intercept"), self._constant, interval, self.level)

    @cached_property
    def covariance(self) -> Floats:  # type: ignore[override]
        """Of the coefficients of the terms."""
        to_units = self._design.unstandardise[1:]
        with np.errstate(over="ignore"):
            return to_units @ self._model.covariance @ to_units.T

    @cached_property
    def terms(self) -> tuple[Term, ...]:  # type: ignore[override]
        """Each term's coefficient, odds ratio and tests."""
        model, terms = self._model, list[Term]()
        for coding, own in self._positions():
            others = [p for p in range(1, len(model.design)) if p not in own]
            linear = model.test(own)
            more = {"linear_test": linear} | ({"gain": self._added(others)} if others else {})
            test = self._added(own) if self._splines else linear
            terms += self._terms(model, coding, own, test, **more)
        return with_inflation(terms, model.covariance[1:, 1:])

    @cached_property
    def univariable(self) -> tuple[Term, ...]:  # type: ignore[override]
        """Each term in a model of its predictor alone, on the same rows."""
        terms: list[Term] = []
        for coding, own in self._positions():
            alone = self._regression(self._model.rows, [0, *own])
            places = list(range(1, len(own) + 1))
            terms += self._terms(alone, coding, places, alone.test(places))
        return tuple(terms)

    @cached_property
    def test(self) -> Test:  # type: ignore[override]
        """The test of the whole model against one without markers."""
        return self._model.test(range(1, len(self._model.design)))

    def compare(self, other: "Combination") -> ModelComparison:
        """Compare this model with another that was fitted to the same rows.

        Returns
        -------
        ModelComparison
            This model's gain in cross-validated AUC and, if one holds the other, a test of fit.
        """
        if not isinstance(other, Combination):
            raise InputError(
                "Only a model from combine() has rows on which to compare it. For other rows, pass "
                "the results of evaluate() to compare()."
            )
        return compare_models(self, other)

    def hosmer_lemeshow(self, groups: int = 10) -> HosmerLemeshow:
        """Test the fit on the rows that the model was fitted to. See `rocwise.hosmer_lemeshow`.

        Returns
        -------
        HosmerLemeshow
        """
        return hosmer_lemeshow(self.curve, groups)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The equation, the AUCs, the test and the terms.
        """
        names = ("folds", "repeats", "non_linear", "log_likelihood", "aic")
        own = {name: getattr(self, name) for name in names}
        return super().to_dict() | own | {"fit": self.fit.english}

    def _regression(self, rows: Rows, places: Sequence[int]) -> Regression:
        """Fit some rows of the design, pooling over any imputations."""
        design = self._design.standardised[list(places)]
        if not self._completed:
            return Regression(design, rows)
        return PooledRegression(design, [each[list(places)] for each in self._completed], rows)

    def _resampling(self) -> tuple[Subjects, Family, Areas, Estimate]:
        truth = self._subjects.rows.truth
        return self._subjects, Logistic(truth), partial(aucs, truth), self.apparent_auc

    def _events(self) -> int:
        return int(min(self.n_positive, self.n_negative))

    def _imputed_fits(self) -> tuple[Any, list[Estimate]]:
        model, areas = self._model, []
        assert isinstance(model, PooledRegression)
        for each in model.each:
            rows = replace(each.rows, score=logistic.linear(each.fit.coefficients, each.design))
            curve = Curve(ArraySource(rows), self._reading, self._kind)
            areas.append(curve.auc(ci="delong", level=self.level))
        return model.pooled, areas

    def _positions(self) -> Iterator[tuple[Coding, list[int]]]:
        """Give each predictor with its rows of the design, whose first is the intercept."""
        for coding, places in zip(self.predictors, self.predictors.places.values(), strict=True):
            yield coding, [place + 1 for place in places]

    def _added(self, dropped: Sequence[int]) -> Test:
        """Test some rows of the design, allowing for non-linearity in those that stay."""
        staying = [rows for position, rows in self._splines.items() if position not in dropped]
        return added_value_test(self._model, dropped, staying)

    def _interval(self, contrast: Floats) -> Interval:
        return self._model.interval(contrast @ self._design.unstandardise[1:], self.level)[0]

    @cached_property
    def _splines(self) -> dict[int, Floats]:
        if self._completed:  # the imputations assume the form that the model has
            return {}
        lines = [own[0] for coding, own in self._positions() if not (coding.levels or coding.knots)]
        found = {position: spline_terms(self._model, position) for position in lines}
        return {position: rows for position, rows in found.items() if rows is not None}

    @cached_property
    def _subjects(self) -> Subjects:
        """The design and the rows, with a row for each subject so that folds can split them."""
        design, rows = self._model.design, self._model.rows
        if self._learning is not None:
            return self._learning.subjects(rows, self._linear(self._design.values))
        if rows.count is not None:
            each, rows = rows.by_subject()
            design = design[:, each]
        return Subjects(design, rows, self._model.fit.coefficients)

    @cached_property
    def _units(self) -> Ints:
        """The numbering of the subjects from which folds are drawn. Rival models may share one."""
        return self._subjects.units()

    @cached_property
    def _validation(self) -> cross_validation.Validation:
        plan = self.folds, self.repeats, self._seed
        return cross_validation.validate(self._subjects, self._units, *plan)

    def _validated_like(self, other: "Combination") -> cross_validation.Validation:
        """Cross-validate on the folds of another model of the same rows."""
        plan = other.folds, other.repeats, other._seed
        if plan == (self.folds, self.repeats, self._seed) and (self._units == other._units).all():
            return self._validation
        return cross_validation.validate(self._subjects, other._units, *plan)

    def _share_folds(self, markers: Sequence[Marker]) -> None:
        """Draw the folds by the markers of all the rival models, so that each gets the same."""
        rows = self._model.rows
        values = np.array([m.codes if isinstance(m, Labels) else m.values for m in markers], float)
        values = values if rows.kept is None else values[:, rows.kept]
        values = values if rows.count is None else values.repeat(rows.count, axis=1)
        self._units = self._subjects._replace(design=values).units()

    def _state(self) -> State:
        return self._state_of_rows(self._model.rows) | {
            "units": self._units,
            "frame_kind": self._kind,
            "plan": (self.folds, self.repeats, self._seed),
            "level": self.level,
            "intervals": (self._validated_ci, dict(self._apparent_interval)),
        }

    def _restore(self, state: State) -> None:
        design = self._stored_design(state, Logistic(state["rows"]["truth"]))
        given = Reading(**state["reading"]), state["frame_kind"], state["plan"], state["level"]
        Combination.__init__(self, Rows(**state["rows"]), design, *given)
        self._units = state["units"]
        self._validated_ci, self._apparent_interval = state.get("intervals", ("hybrid", {}))
