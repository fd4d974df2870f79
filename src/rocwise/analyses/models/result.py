"""A fitted logistic combination of markers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from rocwise.analyses.models import cross_validation
from rocwise.analyses.models.added_value import spline_terms
from rocwise.analyses.models.logistic import Regression, independent, standardise
from rocwise.analyses.models.markers import (
    MOST_MARKERS,
    Marker,
    fit_cautions,
    non_linear_cautions,
    read_markers,
    substitution_cautions,
)
from rocwise.analyses.models.references import FIRTH_1993
from rocwise.analyses.models.terms import Term, equation, marker_terms
from rocwise.binary import roc
from rocwise.curve import Curve
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import N_, Listing, Message
from rocwise.inference.regression import logistic
from rocwise.inference.regression.model_source import ModelSource, OutOfFold
from rocwise.inference.regression.refitting import Subjects
from rocwise.io.frames import Columns, frame_kind, make_table
from rocwise.io.several import names_in
from rocwise.measures.areas.auc import delong_interval
from rocwise.points.table_columns import estimate_columns
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import Test
from rocwise.results.estimate import Estimate
from rocwise.results.method import Method
from rocwise.study.categories import Coding
from rocwise.validation.binary import Reading
from rocwise.validation.column import Numbers
from rocwise.validation.sample import Missing


class CombinedCurve(Curve):
    """The Curve of a fitted model, whose direction is no choice of the user's."""

    __slots__ = ()

    def auc(self, **options: Any) -> Estimate:
        plain = super().auc(**options)
        return Estimate(
            plain.name,
            plain.value,
            lambda: plain.interval,
            plain.level,
            lambda: self.cautions + _auc_cautions(plain.value),
        )


class Combination:
    """A fitted logistic combination of markers. Make it with `combine`.

    Report `auc`, which is cross-validated. `apparent_auc` and `curve` are measured on the rows
    that the model was fitted to, and so are optimistic.

    Attributes
    ----------
    curve : Curve
        The fitted probabilities against the outcome.
    n, n_positive, n_negative : int
        The subjects used.
    folds, repeats : int
        The cross-validation that was run.
    penalised : bool
        Whether separation called for Firth's penalised likelihood.
    """

    def __init__(
        self,
        rows: Rows,
        markers: list[Marker],
        reference: Mapping[str, Any],
        reading: Reading,
        kind: str,
        plan: tuple[int, int, int],
        level: float,
    ) -> None:
        self._codings = [Coding.of(m, rows.kept, reference.get(m.name)) for m in markers]
        offered = [(coding, level) for coding in self._codings for level in coding.terms]
        _check_terms(self._codings)
        values = self._encode(
            markers if rows.kept is None else [m.take(rows.kept) for m in markers]
        )
        design, unstandardise = standardise(values)
        kept = independent(design)
        if len(kept) == 1:
            raise UndefinedError("Every marker is constant, so there is nothing to combine.")
        self.folds, self.repeats, self._seed = plan
        self.level, self._reading, self._kind = level, reading, kind
        self._model, self._unstandardise = (
            Regression(design[kept], rows),
            unstandardise[np.ix_(kept, kept)],
        )
        self._offered, self._used = [marker.name for marker in markers], kept[1:] - 1
        self._terms = [offered[position] for position in self._used]
        self._coefficients = self._unstandardise @ self._model.fit.coefficients
        self._largest = abs(values[self._used]).max(axis=1)
        fitted = ModelSource(rows, self._log_odds(values), self._subjects)
        self.curve = CombinedCurve(fitted, reading, kind)
        self.n, self.penalised = self.curve.n, self._model.penalised
        self.n_positive, self.n_negative = self.curve.n_positive, self.curve.n_negative
        left_out = [c.term_name(v) for c, v in offered if (c, v) not in self._terms]
        left_out += [coding.name for coding in self._codings if len(coding.levels) == 1]
        self._cautions = (
            *reading.cautions,
            *substitution_cautions(markers),
            *fit_cautions(self._model, self._term_names, left_out),
        )

    @property
    def cautions(self) -> tuple[Caution, ...]:
        """What to know before trusting the model."""
        return (*self._cautions, *non_linear_cautions(self.non_linear))

    @property
    def markers(self) -> list[str]:
        """The names of the markers in the model."""
        return list(dict.fromkeys(coding.name for coding, _level in self._terms))

    @property
    def reference(self) -> dict[str, Any]:
        """The reference level of each marker that is a category."""
        return {coding.name: coding.levels[0] for coding, _level in self._terms if coding.levels}

    @property
    def non_linear(self) -> list[str]:
        """The markers that a straight line was found not to fit."""
        return [self._term_names[position - 1] for position in self._splines]

    @property
    def fit(self) -> Message:
        """How the coefficients were estimated."""
        if self.penalised:
            return Method("Firth's penalised likelihood", cites=[FIRTH_1993])
        return Message("maximum likelihood")

    @cached_property
    def auc(self) -> Estimate:
        """The mean AUC on held-out folds, with an interval that allows for the refitting."""
        value, error = self._validation[:2]
        interval = delong_interval(value, error, self._model.rows.sizes, self.level, "hybrid")
        if interval.se:
            interval = replace(
                interval, method=Message("{method}, allowing for refitting", method=interval.method)
            )
        return Estimate(
            N_("Cross-validated AUC"), value, interval, self.level, _auc_cautions(value)
        )

    @property
    def apparent_auc(self) -> Estimate:
        """The AUC on the rows that the model was fitted to."""
        auc = self.curve.auc(level=self.level)
        return Estimate(N_("Apparent AUC"), auc.value, auc.interval, self.level)

    @cached_property
    def validated_curve(self) -> Curve:
        """The Curve of out-of-fold probabilities, for calibration and net benefit."""
        log_odds, instability = self._validation[2:]
        design, rows, coefficients = self._subjects
        fitted = replace(rows, score=logistic.linear(coefficients, design))
        source = ModelSource(rows, log_odds, out_of_fold=OutOfFold(fitted, instability))
        return CombinedCurve(source, self._reading, self._kind)

    @cached_property
    def intercept(self) -> Estimate:
        """The log-odds when every marker is 0."""
        interval, _p_value = self._model.interval(self._unstandardise[0], self.level)
        return Estimate(N_("Intercept"), self._coefficients[0], interval, self.level)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """Each marker's coefficient, odds ratio and tests."""
        positions: dict[Coding, dict[int, Any]] = {}
        for position, (coding, level) in enumerate(self._terms, 1):
            positions.setdefault(coding, {})[position] = level
        return tuple(
            term
            for coding, own in positions.items()
            for term in marker_terms(
                self._model, coding, own, self._splines, self._unstandardise, self.level
            )
        )

    @cached_property
    def test(self) -> Test:
        """The test of the whole model against one without markers."""
        return self._model.test(range(1, len(self._coefficients)))

    @property
    def equation(self) -> str:
        """The model, with enough digits to give every log-odds to within 0.005."""
        names = [c.name if v is None else f"[{c.term_name(v)}]" for c, v in self._terms]
        return equation(self._coefficients, names, self._largest)

    def predict(self, scores: Any = None, *, data: Any = None) -> Floats:
        """Apply the model to new rows.

        ``scores`` takes the forms that `combine` does. With ``data`` it may be left out.

        Returns
        -------
        ndarray
            The probability of being positive; NaN where a marker is missing.
        """
        scores = self._offered if scores is None else scores
        return expit(self._predict(scores, Columns(data, *names_in(scores))))

    def evaluate(
        self,
        truth: Any,
        scores: Any = None,
        *,
        data: Any = None,
        count: Any = None,
        weight: Any = None,
        cluster: Any = None,
        missing: Missing = "raise",
    ) -> Curve:
        """Judge the fitted model on other rows. The arguments are those of `combine`.

        Returns
        -------
        Curve
            Of its predicted probabilities.
        """
        scores = self._offered if scores is None else scores
        columns = Columns(data, *names_in(truth, scores, count, weight, cluster))
        positive, negative = self._reading.positive, self._reading.negative
        truth = columns.labels(truth, "truth", positive, negative)
        count, weight, cluster = columns.amounts(count, weight, cluster)
        log_odds = self._predict(scores, columns, truth)
        gaps = np.isnan(log_odds)
        curve = roc(
            truth,
            Numbers(self._reading.name, log_odds, gaps if gaps.any() else None),
            positive=positive,
            negative=negative,
            count=count,
            weight=weight,
            cluster=cluster,
            missing=missing,
        )
        rows = curve.source.rows
        assert rows is not None
        return CombinedCurve(
            ModelSource(rows, rows.score), curve.reading, frame_kind(data, scores, truth)
        )

    def table(self) -> Any:
        """List the terms.

        Returns
        -------
        DataFrame
            A row for each, with its coefficient, odds ratio and p-values.
        """
        columns: dict[str, Any] = {"marker": self._term_names}
        for name in ("coefficient", "odds_ratio"):
            columns |= estimate_columns(name, (getattr(one, name) for one in self.terms))
        columns["p_value"] = [one.p_value for one in self.terms]
        columns["gain_p_value"] = [one.gain.p_value for one in self.terms]
        return make_table(columns, self._kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The equation, the AUCs, the test and the terms.
        """
        parts = ("auc", "apparent_auc", "intercept", "test")
        return (
            {name: getattr(self, name) for name in ("equation", "n", "folds", "repeats")}
            | {"reference": self.reference, "non_linear": self.non_linear}
            | {name: getattr(self, name).to_dict() for name in parts}
            | {"fit": self.fit.english, "terms": [one.to_dict() for one in self.terms]}
        )

    def __repr__(self) -> str:
        lines = [f"{self.auc}", f"{self.apparent_auc}", self.equation, *map(repr, self.terms)]
        return with_cautions(
            "\n".join(lines), self.cautions + self.auc.cautions + self.test.cautions
        )

    @property
    def _term_names(self) -> list[str]:
        return [coding.term_name(level) for coding, level in self._terms]

    @cached_property
    def _splines(self) -> dict[int, Floats]:
        found = {
            position: spline_terms(self._model, position)
            for position in range(1, len(self._coefficients))
        }
        return {position: rows for position, rows in found.items() if rows is not None}

    @cached_property
    def _subjects(self) -> Subjects:
        """The design and the rows, with a row for each subject so that folds can split them."""
        design, rows = self._model.design, self._model.rows
        if rows.count is not None:
            each = np.arange(len(rows)).repeat(rows.count)
            weight = None if rows.weight is None else rows.weight[each]
            cluster = None if rows.cluster is None else rows.cluster[each]
            design, rows = design[:, each], Rows(rows.truth[each], each, None, weight, cluster)
        return Subjects(design, rows, self._model.fit.coefficients)

    @cached_property
    def _validation(self) -> cross_validation.Validation:
        return cross_validation.validate(self._subjects, self.folds, self.repeats, self._seed)

    def _encode(self, markers: Sequence[Marker]) -> Floats:
        return np.vstack([c.encode(m) for c, m in zip(self._codings, markers, strict=True)])

    def _log_odds(self, values: Floats) -> Floats:
        return self._coefficients[0] + logistic.linear(self._coefficients[1:], values[self._used])

    def _predict(self, scores: Any, columns: Columns, *beside: Any) -> Floats:
        """Give the log-odds of new rows."""
        categorical = [coding.name for coding in self._codings if coding.levels]
        markers = read_markers(scores, columns, beside, categorical, self._offered)
        found = {marker.name: marker for marker in markers}
        if lacking := [name for name in self._offered if name not in found]:
            raise InputError(
                "The model needs the markers {names}, but was given {found}.",
                names=Listing(lacking, quoted=True),
                found=Listing(found, quoted=True),
                about="scores",
            )
        return self._log_odds(self._encode([found[name] for name in self._offered]))


def _check_terms(codings: Sequence[Coding]) -> None:
    if (n := sum(len(coding.terms) for coding in codings)) > MOST_MARKERS:
        widest = max(codings, key=lambda coding: len(coding.levels))
        raise InputError(
            "A combination takes at most {most} terms, and these are {n:,}: {name} has {levels:,} "
            "levels. Merge its rare levels.",
            most=MOST_MARKERS,
            n=n,
            name=widest.name,
            levels=len(widest.levels),
            about="categorical",
        )


def _auc_cautions(auc: float) -> tuple[Caution, ...]:
    if auc >= 0.5:
        return ()
    why = Caution(
        "no-better-than-chance",
        "The combination's AUC is below 0.5 on rows that it was not fitted to: it shows no sign "
        "of working. Reversing it would be no remedy.",
    )
    return (why,)
