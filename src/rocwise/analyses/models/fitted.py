"""What a fitted logistic or Cox model is apart from its rows: terms, a linear predictor, a file.

To build a kind of model on this (``combination.py`` and ``result.py`` are the example):

1. `markers.read_markers` turns the user's arguments into columns and `Forms`, and
   `predictors.design_of` turns those into a `Design`, refusing what cannot be estimated.
2. Fit to ``design.standardised``, whose first row is the intercept, and convert the coefficients
   and their covariance with ``design.unstandardise``.
3. Subclass `FittedModel`. Set the attributes that its docstring lists, or make them cached
   properties: `terms.terms_of` and `terms.with_inflation` make the terms. Add ``predict``, and
   name in ``_STORED`` whatever else must be saved, or extend ``_state`` and ``_restore``.
4. Export the class and name it in ``stored.KINDS``. If the fitted object also holds rows, make it a
   subclass of the one that does not, and name that one in ``_SAVED_AS``.
5. In a report, ``tables.py``, ``wording.py`` and `charts.figures` serve any `FittedModel`. In a
   study, ``--combine`` and ``--model`` add predictors of the kind ``"combination"``: a design takes
   them over in its ``subject_of``, and `spec.fit` passes the study's options to the function.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np

from rocwise.analyses.imputation.filling import Moments
from rocwise.analyses.models.coding import Coding
from rocwise.analyses.models.predictors import Predictors, read_terms
from rocwise.analyses.models.terms import Term, exponentiated, from_state, linear_sum, to_state
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import InputError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Listing, Message
from rocwise.inference import intervals
from rocwise.inference.regression import logistic
from rocwise.io.frames import Columns, make_table
from rocwise.io.several import names_in
from rocwise.io.state import Saveable, State
from rocwise.points.table_columns import estimate_columns
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.estimate import Estimate, Interval
from rocwise.validation.convert import as_labels, as_numbers
from rocwise.validation.names import named_columns
from rocwise.validation.sample import require_complete

if TYPE_CHECKING:
    from rocwise.analyses.nomogram.result import Nomogram, RiskScale
    from rocwise.io.output.writing import PathLike


class FittedModel(Saveable, Plottable[Literal["forest", "splines"]]):
    """A regression model. `save` writes it as JSON that holds no rows.

    Attributes
    ----------
    name : str
    predictors : Predictors
        How each predictor became terms.
    coefficients, covariance : ndarray
        Of the terms in their own units, without any intercept.
    terms, univariable : tuple of Term
        Each term in this model, and in a model of its predictor alone on the same rows.
    test : Test
        Of the whole model against one without predictors.
    n : int
        The subjects that it was fitted to.
    level : float
        The confidence level.
    cautions : tuple of Caution
    """

    name: str
    predictors: Predictors
    coefficients: Floats
    covariance: Floats
    terms: tuple[Term, ...]
    univariable: tuple[Term, ...]
    test: Test
    n: int
    level: float
    cautions: tuple[Caution, ...]

    _SAVED_AS: ClassVar["type[FittedModel] | None"] = None
    _STORED: ClassVar[tuple[str, ...]]  # the further attributes that a saved model holds
    _TITLE: ClassVar[str]  # the short name of its table, unless the user named the model
    _LINEAR: ClassVar[str]  # what its equation calls the linear predictor
    _kind = "polars"  # of the frames that it gives
    _constant = 0.0  # added to the linear predictor
    _moments: Moments | None = None  # of an imputed model, by which it fills the gaps of new rows

    @property
    def markers(self) -> list[str]:
        """The names of the predictors."""
        return self.predictors.names

    @property
    def reference(self) -> dict[str, Any]:
        """The reference level of each predictor that is a category."""
        return {coding.name: coding.levels[0] for coding in self.predictors if coding.levels}

    @may_need_polars
    def linear_predictor(self, scores: Any = None, *, data: Any = None) -> Floats:
        """Add up the terms of new rows, each times its coefficient.

        ``scores`` takes the forms that fitting does. With ``data`` it may be left out.

        Returns
        -------
        ndarray
            The log-odds or log hazard ratio; NaN where a predictor is missing. A model that was
            fitted with ``impute`` fills such a gap from the row's other predictors.
        """
        scores = self.markers if scores is None else scores
        return self._read_linear(scores, Columns(data, *names_in(scores)))

    def ratio(self, predictor: str, value: Any, versus: Any) -> Estimate:
        """Compare two values of one predictor, the others being held fixed.

        This is how to read a spline or a logarithm, or a ratio per 10 units.

        Returns
        -------
        Estimate
            The odds or hazard ratio of ``value`` against ``versus``.
        """
        if not (found := named_columns(str(predictor), self.markers)):
            raise InputError(
                "The model has no predictor {name!r}. It has {names}.",
                name=predictor,
                names=Listing(self.markers, quoted=True),
            )
        coding, contrast = self.predictors[found[0]], np.zeros(len(self.coefficients))
        is_text = coding.levels or (coding.ratings and isinstance(value, str))
        pair = (as_labels if is_text else as_numbers)([value, versus], coding.name)
        require_complete(pair)
        contrast[self.predictors.places[coding.name]] = coding._encode(pair) @ [1, -1]
        interval = self._interval(contrast) if contrast.any() else Interval()
        size = float(contrast @ self.coefficients)
        change = Estimate(N_("Coefficient"), size, interval, self.level)
        return exponentiated(change, self.terms[0].ratio.name)

    def nomogram(self, at: Any = None) -> "Nomogram":
        """Turn the model into points. A Cox model predicts by the horizons ``at``.

        Returns
        -------
        Nomogram
            ``plot()`` draws it, and ``table()`` lists its points.
        """
        from rocwise.analyses.nomogram.result import Nomogram

        return Nomogram(self, self._risk_scales(at))

    def table(self) -> Any:
        """List the terms.

        Returns
        -------
        DataFrame
            A row for each, with its coefficient, ratio, tests and univariable results.
        """
        terms, key = self.terms, self.terms[0].ratio_key
        columns: dict[str, Any] = {"marker": [term.name for term in terms]}
        columns |= estimate_columns("coefficient", (term.coefficient for term in terms))
        columns |= estimate_columns(key, (term.ratio for term in terms))
        columns["p_value"] = [term.p_value for term in terms]
        columns["gain_p_value"] = [term.gain.p_value for term in terms]
        columns["se"] = [term.coefficient.se for term in terms]
        columns |= {name: [getattr(term, name) for term in terms] for name in ("wald", "vif")}
        columns |= estimate_columns(f"univariable_{key}", (t.ratio for t in self.univariable))
        columns["univariable_p_value"] = [term.p_value for term in self.univariable]
        return make_table(columns, self._kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The predictors, the terms and the test.
        """
        parts = {name: getattr(self, name) for name in ("predictors", "terms", "univariable")}
        record = {"n": self.n, "reference": self.reference, "test": self.test.to_dict()}
        return record | {name: [each.to_dict() for each in part] for name, part in parts.items()}

    def save(self, path: "PathLike", *, force: bool = False) -> None:
        """Write the model, without its rows, as versioned JSON that `rocwise.load` opens.

        ``force`` replaces any file, and not only an unchanged output of rocwise.
        """
        Saveable.save(self._without_rows(), path, force=force)

    def _without_rows(self) -> "FittedModel":
        if (kind := self._SAVED_AS) is None:
            return self
        model = object.__new__(kind)
        model._restore(kind._state(self))
        return model

    def _equation(self, renamed: Callable[[str], str]) -> str:
        names, largest = [], []
        for coding in self.predictors:
            own = coding.term_names(renamed(coding.name))
            names += [f"[{name}]" for name in own] if coding.levels else own
            largest += abs(coding.basis(coding.levels or coding.quantiles)).max(axis=1).tolist()
        coefficients = np.append(self._constant, self.coefficients)
        return f"{self._LINEAR} = {linear_sum(coefficients, names, np.array(largest))}"

    def _risks(self, data: Any, at: Sequence[Any]) -> dict[str, Floats]:
        """Give the columns that ``rocwise predict`` adds."""
        raise NotImplementedError

    def _read_linear(self, scores: Any, columns: Columns, *beside: Any) -> Floats:
        """Give the linear predictor of new rows, which line up with the columns ``beside``."""
        return self._linear(self._read_terms(scores, columns, *beside))

    def _read_terms(self, scores: Any, columns: Columns, *beside: Any) -> Floats:
        """Give the terms of new rows. One that has no predictor at all is never filled."""
        terms = read_terms(self.predictors, scores, columns, *beside)
        if self._moments is None:
            return terms
        return np.where(np.isnan(terms).all(axis=0), np.nan, self._moments.fill(terms))

    def _risk_scales(self, at: Any) -> list["RiskScale"]:
        """Say how the linear predictor becomes a risk: for a Cox model, by each horizon."""
        raise NotImplementedError

    def _linear(self, values: Floats) -> Floats:
        return self._constant + logistic.linear(self.coefficients, values)

    def _interval(self, contrast: Floats) -> Interval:
        """Give the interval of a weighted sum of the coefficients."""
        value, se = contrast @ self.coefficients, np.sqrt(contrast @ self.covariance @ contrast)
        if self.terms[0].coefficient.low is None:
            return self.terms[0].coefficient.interval
        margin = intervals.critical(self.level) * se
        return Interval(float(value - margin), float(value + margin), float(se), Message("Wald"))

    def _charts(self) -> Charts:
        from rocwise.analyses.models.charts import CHARTS

        return CHARTS

    def _state(self) -> State:
        return {
            "name": self.name,
            "predictors": [coding.to_dict() for coding in self.predictors],
            "constant": float(self._constant),
            "coefficients": self.coefficients.tolist(),
            "covariance": self.covariance.tolist(),
            "n": self.n,
            "level": self.level,
            "test": to_state(self.test),
            "terms": list(map(to_state, self.terms)),
            "univariable": list(map(to_state, self.univariable)),
            "cautions": list(self.cautions),
            "moments": self._moments and [each.tolist() for each in self._moments],
        } | {name: to_state(getattr(self, name)) for name in self._STORED}

    def _restore(self, state: State) -> None:
        self.name, self.n, self.level = state["name"], state["n"], state["level"]
        self.predictors = Predictors(tuple(map(Coding._from_dict, state["predictors"])))
        self._constant = float(state["constant"])
        self.coefficients = np.array(state["coefficients"], float)
        self.covariance = np.array(state["covariance"], float)
        self.terms, self.univariable = _terms(state["terms"]), _terms(state["univariable"])
        self.test, self.cautions = from_state(state["test"]), tuple(state["cautions"])
        vars(self).update({name: from_state(state[name]) for name in self._STORED})
        if moments := state.get("moments"):
            n, (mean, covariance) = len(self.coefficients), (np.array(v, float) for v in moments)
            self._moments = Moments(mean.reshape(n), covariance.reshape(n, n))
        is_finite = np.isfinite([self._constant, *self.coefficients]).all()
        if not is_finite or self.coefficients.shape != (len(self.predictors.term_names),):
            raise ValueError("the coefficients do not fit the predictors")


def _terms(states: Sequence[State]) -> tuple[Term, ...]:
    return tuple(map(from_state, states))
