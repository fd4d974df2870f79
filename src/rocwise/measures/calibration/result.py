"""The calibration of predicted probabilities, for two classes and for several."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import InputError
from rocwise.i18n import N_, Message, _
from rocwise.inference import intervals
from rocwise.inference.influence import NO_VARIANCE, StandardError, standard_error_of
from rocwise.inference.intervals import critical
from rocwise.inference.regression.model_source import ModelSource
from rocwise.inference.widening import widened
from rocwise.io.frames import make_table
from rocwise.measures.calibration import compute as calibration
from rocwise.measures.calibration.compute import CalibrationCurve, CalibrationGroups, Recalibration
from rocwise.measures.calibration.risks import require_probabilities
from rocwise.measures.calibration.validated_slope import slope_interval
from rocwise.measures.choices import Binning
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.lists import as_lists
from rocwise.validation.options import check_choice, check_proportion, check_whole

if TYPE_CHECKING:
    from rocwise.curve import Curve

MOST_BINS = 1000
_ESTIMATES = ("slope", "intercept", "observed_expected", "brier", "log_loss")
# Normal limits were found not to cover where the squared errors add up to less than both of these:
# a number, and a fraction of the smaller class.
_LEAST_ERRORS, _LEAST_ERROR_FRACTION = 8, 0.3
_ROUNDING = 0.005  # of a probability with two decimals


class Calibration(Plottable[Literal["calibration"]]):
    """How well one column of probabilities matches the outcomes. See `Curve.calibration`.

    Each part is computed when first used. One that is undefined is ``None``, with a caution.

    Attributes
    ----------
    slope, intercept, line_intercept, observed_expected, brier, log_loss : Estimate
    smooth : CalibrationCurve
    groups : CalibrationGroups

    References
    ----------
    Van Calster and others (2019). BMC Medicine 17, 230.
    """

    def __init__(self, curve: "Curve", bins: int, binning: Binning, level: float) -> None:
        check_whole("bins", bins, 1, MOST_BINS)
        check_choice("binning", binning, get_args(Binning))
        check_proportion("level", level)
        require_probabilities(curve)
        self.name, self.level = curve.name, level
        self._curve, self._source, self._bins, self._binning = curve, curve.source, bins, binning
        self._model = curve.source if isinstance(curve.source, ModelSource) else None

    @property
    def slope(self) -> Estimate | None:
        """Under 1 the probabilities are too extreme, and over 1 too modest."""
        return self._coefficient(N_("Calibration slope"), self._line, 1, ideal=1)

    @property
    def intercept(self) -> Estimate | None:
        """With the slope fixed at 1: under 0 the probabilities are too high, over 0 too low."""
        return self._coefficient(N_("Calibration intercept"), self._shift, 0)

    @property
    def line_intercept(self) -> Estimate | None:
        """The intercept that is fitted together with `slope`."""
        return self._coefficient(N_("Intercept of the calibration line"), self._line, 0)

    @property
    def observed_expected(self) -> Estimate | None:
        """The number of positives over the number that the probabilities predict."""
        observed, expected = self._averages.means[:2]
        if not expected:
            return None
        ratio, slopes = observed / expected, np.array([1, -observed / expected]) / expected
        error = self._standard_error(slopes @ self._averages.covariance[:2, :2] @ slopes)
        return self._named(_positive_estimate(N_("Observed / expected"), ratio, error, self.level))

    @property
    def brier(self) -> Estimate:
        """The mean squared difference between outcome and probability."""
        means, matrix = self._averages
        error = self._standard_error(matrix[2, 2] * self._refitting)
        found, rows = _brier(means[2], error, self.level), self._source.rows
        if rows is not None and math.isfinite(rows.sizes.most_df):
            # Those whom a model of censoring weights most are often the worst predicted.
            assert rows.weight is not None and rows.total_weight is not None
            largest = (rows.weight * (rows.truth - rows.score.astype(float)) ** 2).max()
            interval = widened(found.interval, found.value, 0, largest / rows.total_weight.sum())
            found = Estimate(found.name, found.value, interval, self.level)
        return self._named(found)

    @property
    def log_loss(self) -> Estimate:
        """The mean of minus the natural log of the probability given to what happened."""
        means, matrix = self._averages
        error = self._standard_error(matrix[3, 3] * self._refitting)
        return self._named(_positive_estimate(N_("Log loss"), means[3], error, self.level))

    @cached_property
    def smooth(self) -> CalibrationCurve | None:
        """The observed risk as a spline in the log-odds, with a pointwise band."""
        return calibration.smooth(self._source, critical(self.level, self._source.sizes.df))

    @cached_property
    def groups(self) -> CalibrationGroups:
        """The mean probability and the proportion positive in each group, with Wilson's limits."""
        tops = np.linspace(0, 1, self._bins + 1)[1:-1]
        if self._binning == "quantile":
            tops = np.unique(calibration.quantiles(self._source, tops))
        return calibration.groups(self._source, tops, critical(self.level, self._source.sizes.df))

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        own = self._standard_error(0).cautions + tuple(self._about_predictions())
        return self._curve.reading.cautions + tuple(dict.fromkeys(own))

    def points(self) -> Any:
        """List the groups of predicted risk.

        Returns
        -------
        DataFrame
            A row for each.
        """
        return make_table(self.groups._asdict(), self._curve.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        estimates = {name: getattr(self, name) for name in (*_ESTIMATES, "line_intercept")}
        return {name: estimate and estimate.to_dict() for name, estimate in estimates.items()} | {
            "groups": as_lists(self.groups._asdict()),
            "smooth": self.smooth and as_lists(self.smooth._asdict()),
        }

    def __repr__(self) -> str:
        estimates = filter(None, (getattr(self, name) for name in _ESTIMATES))
        lines = [_("Calibration of {name}", name=self.name), *map(format, estimates)]
        return with_cautions("\n".join(lines), self.cautions)

    @property
    def _refitting(self) -> float:
        """The factor on the variance of a mean loss, if its subjects also trained other folds."""
        out_of_fold = self._model and self._model.out_of_fold
        return 1 + out_of_fold.instability if out_of_fold else 1

    @cached_property
    def _averages(self) -> calibration.Averages:
        if self._model is not None:
            return calibration.averages(self._model.log_odds, logits=True)
        return calibration.averages(self._source)

    @cached_property
    def _shift(self) -> Recalibration | None:
        return self._recalibrate(calibration.level)

    @cached_property
    def _line(self) -> Recalibration | None:
        return self._recalibrate(partial(calibration.spline, np.empty(0)))

    def _recalibrate(self, basis: calibration.Basis) -> Recalibration | None:
        if self._model is not None:
            return calibration.recalibrate(self._model.log_odds, basis, within=None)
        return calibration.recalibrate(self._source, basis)

    def _about_predictions(self) -> Iterator[Caution]:
        certain, wrong = calibration.certainties(self._source) if self._model is None else (0, 0)
        if certain:
            yield Caution(
                "certain-predictions",
                "In {name}, {share:.3g}% of the probabilities are exactly 0 or 1. They have no "
                "log-odds, so the slope, the intercept and the smooth curve leave them out.",
                name=self.name,
                share=100 * certain,
            )
        if wrong:
            yield Caution(
                "impossible-outcome",
                "{name} gives a probability of 0 to some outcomes that happened. The log loss is "
                "then infinite; the value shown takes that probability as 2.2e-16.",
                name=self.name,
            )
        if self.slope is not None:
            yield from self.slope.cautions
        else:
            yield Caution(
                "no-calibration-slope",
                "The calibration slope of {name} is undefined: its probabilities do not vary, or "
                "those of the two classes do not overlap.",
                name=self.name,
            )

    @property
    def _error_df(self) -> float:
        """The degrees of freedom of a variance that rests on few errors: their sum of squares."""
        sizes = self._source.sizes
        errors = float(sizes.n * self._averages.means[2])
        enough = min(_LEAST_ERRORS, _LEAST_ERROR_FRACTION * min(sizes.n_positive, sizes.n_negative))
        return errors if errors < enough else math.inf

    def _named(self, estimate: Estimate) -> Estimate:
        """Say so in the method, if few errors have widened the interval."""
        interval = estimate.interval
        if interval.low is None or self._error_df >= self._source.sizes.df:
            return estimate
        method = Message("{method}, widened for few errors", method=interval.method)
        return Estimate(estimate.name, estimate.value, replace(interval, method=method), self.level)

    def _standard_error(self, variance: float) -> StandardError:
        """Give the standard error, which is undefined if it would rest on less than one mistake."""
        error = standard_error_of(variance, self._source.sizes)
        if error.se is None or self._error_df >= 1:
            return replace(error, df=min(error.df, self._error_df))
        why = Caution(
            "few-errors",
            "{name} is wrong about so few subjects that a new sample could differ greatly. Its "
            "calibration measures have no intervals: those need more subjects.",
            name=self.name,
        )
        return replace(error, se=None, cautions=(why,))

    def _coefficient(
        self, name: str, fit: Recalibration | None, at: int, ideal: float = 0
    ) -> Estimate | None:
        if fit is None:
            return None
        value, error = ideal + fit.coefficients[at], self._standard_error(fit.covariance[at, at])
        interval = intervals.symmetric(value, error, self.level, Message("robust Wald"))
        if at == 1 and self._model is not None and self._model.out_of_fold is not None:
            interval = slope_interval(value, error, *self._model.out_of_fold, self.level)
        return self._named(Estimate(name, value, interval, self.level))

    def _charts(self) -> Charts:
        from rocwise.measures.calibration.charts import CALIBRATION

        return CALIBRATION


class MulticlassCalibration(Plottable[Literal["calibration"]]):
    """The calibration of probabilities for several classes. See `Multiclass.calibration`.

    Attributes
    ----------
    classes : dict
        The `Calibration` of each class against the rest.
    brier, log_loss : Estimate
        Over all classes. The Brier score is their sum, so it runs from 0 to 2.
    """

    def __init__(
        self,
        curves: Mapping[Any, "Curve"],
        bins: int = 10,
        binning: Binning = "quantile",
        level: float = 0.95,
    ) -> None:
        self.classes = {k: Calibration(curve, bins, binning, level) for k, curve in curves.items()}
        every = [rows for curve in curves.values() if (rows := curve.source.rows) is not None]
        scores = [rows.score.astype(float) for rows in every]
        _check_sums(np.sum(scores, axis=0), _ROUNDING * len(scores))
        errors = np.sum([(r.truth - p) ** 2 for r, p in zip(every, scores, strict=True)], axis=0)
        given = np.select([rows.truth for rows in every], scores)
        self.brier = _brier(*_mean(every[0], errors), level, most=2)
        self.log_loss = _positive_estimate(
            N_("Log loss"), *_mean(every[0], calibration.losses(given)), level
        )

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return tuple(dict.fromkeys(c for one in self.classes.values() for c in one.cautions))

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        return {
            "brier": self.brier.to_dict(),
            "log_loss": self.log_loss.to_dict(),
            "classes": {str(name): one.to_dict() for name, one in self.classes.items()},
        }

    def __repr__(self) -> str:
        slopes = [f"{name}: {one.slope}" for name, one in self.classes.items() if one.slope]
        return with_cautions(
            "\n".join([f"{self.brier}", f"{self.log_loss}", *slopes]), self.cautions
        )

    def _charts(self) -> Charts:
        from rocwise.measures.calibration.charts import CALIBRATION

        return CALIBRATION


def _check_sums(sums: Floats, tolerance: float) -> None:
    row = int(abs(sums - 1).argmax())
    if abs(sums[row] - 1) > tolerance + 1e-9:
        raise InputError(
            "Calibration needs class probabilities that add up to 1, but those of one row add up "
            "to {total:g}. Scores are never rescaled.",
            total=sums[row],
            about="scores",
        )


def _mean(rows: Rows, values: Floats) -> tuple[float, StandardError]:
    sizes, weight = rows.sizes, rows.total_weight
    mean = float(np.average(values, weights=weight))
    terms = rows.per_unit(values - mean) / (len(rows) if weight is None else weight.sum())
    return mean, standard_error_of(dot(terms, terms) * sizes.correction, sizes)


def _brier(value: float, error: StandardError, level: float, most: float = 1) -> Estimate:
    return _positive_estimate(N_("Brier score"), value, error, level, most)


def _positive_estimate(
    name: str, value: float, error: StandardError, level: float, most: float = math.inf
) -> Estimate:
    if error.se == 0:
        return Estimate(name, value, Interval(se=0.0, cautions=(NO_VARIANCE,)), level)
    method = Message("influence function, log scale")
    return Estimate(name, value, intervals.logarithmic(value, error, level, method, most), level)
