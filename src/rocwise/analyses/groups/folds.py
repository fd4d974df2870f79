"""Cross-validation folds: each fold, all pooled, and their mean."""

from typing import Any, Literal, get_args

import numpy as np

from rocwise.analyses.groups.groupby import group_by
from rocwise.analyses.groups.grouped import Grouped
from rocwise.analyses.multiclass.areas import AucAverage
from rocwise.analyses.multiclass.result import Multiclass
from rocwise.charts.plottable import Charts
from rocwise.errors import InputError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import Option, _
from rocwise.io.frames import make_table
from rocwise.points.mean_curves import threshold_mean, vertical_mean
from rocwise.points.point import as_boundary
from rocwise.points.table_columns import threshold_column
from rocwise.results.arrays import Floats
from rocwise.results.caution import with_cautions
from rocwise.results.mean_curve import MeanCurve
from rocwise.validation.convert import as_numbers
from rocwise.validation.options import check_choice, check_proportion
from rocwise.validation.sample import require_complete, sample

Averaging = Literal["vertical", "threshold"]
_STEPS = 100


class Folds(Grouped):
    """Out-of-fold scores. Make it with `folds`.

    Attributes
    ----------
    mean, sd : float
        Of the folds' AUCs. The folds share training rows, so the SD is no standard error.
    labels, values, sizes
        The label, AUC and number of subjects of each fold.
    parts, pooled
        The Curve or Multiclass of each fold, and of all rows.
    """

    @property
    def mean(self) -> float:
        """The mean AUC of the folds that have every class."""
        return float(np.nanmean(self.values))

    @property
    def sd(self) -> float:
        """The standard deviation of their AUCs."""
        return float(np.nanstd(self.values, ddof=1))

    def mean_curve(self, method: Averaging = "vertical", *, at: Any = None) -> MeanCurve:
        """Average the folds' ROC curves.

        Parameters
        ----------
        method
            ``"vertical"`` averages the sensitivities at given false positive rates, taking the
            top of a vertical run. ``"threshold"`` averages both rates at given thresholds.
        at
            Those rates or thresholds. The default is every percent, or every percentile of the
            pooled scores.

        Returns
        -------
        MeanCurve
            The mean and SD as arrays.

        References
        ----------
        Fawcett (2006). Pattern Recognition Letters 27, 861-874.
        """
        check_choice("method", method, get_args(Averaging))
        curves = [
            fold._mixture(self.average) if isinstance(fold, Multiclass) else [(1.0, fold.source)]
            for fold in self.parts.values()
        ]
        if method == "threshold":
            return threshold_mean(curves, self._percentiles() if at is None else self._given(at))
        fpr = np.arange(_STEPS + 1) / _STEPS if at is None else _numbers(at)
        for end in (fpr[0], fpr[-1]):
            check_proportion("at", end, ends=True)
        if (np.diff(fpr) < 0).any():
            raise InputError("The rates in {option} must rise.", option=Option("at"), about="at")
        return vertical_mean(curves, fpr)

    def points(self, method: Averaging = "vertical", *, at: Any = None) -> Any:
        """Give `mean_curve` as a table.

        Returns
        -------
        DataFrame
            A row per rate or threshold.
        """
        columns: dict[str, Any] = self.mean_curve(method, at=at).columns()
        if method == "threshold":
            columns["threshold"] = threshold_column(columns["threshold"], self._curve.reading.words)
        return make_table(columns, self.pooled.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            Each fold's AUC, their mean and SD, and the pooled AUC.
        """
        each = [
            {"fold": label, "n": n, "auc": None if label in self.undefined else auc}
            for label, n, auc in zip(
                self.labels, self.sizes.tolist(), self.values.tolist(), strict=True
            )
        ]
        summary = {"mean": self.mean, "sd": self.sd, "pooled": self._auc_of(self.pooled).to_dict()}
        return {"fold": self.name, "n": self.n, "folds": each, **summary}

    def __repr__(self) -> str:
        pooled = self._auc_of(self.pooled)
        text = _(
            "{score} in {folds:,} folds: mean {mean:.3f} (SD {sd:.3f})\nPooled: {pooled}",
            score=self.pooled.name,
            folds=self.n_defined,
            mean=self.mean,
            sd=self.sd,
            pooled=pooled,
        )
        return with_cautions(text, self.cautions + pooled.cautions)

    def _given(self, at: Any) -> Floats:
        """Read thresholds, which for ratings are their text."""
        if words := self._curve.reading.words:
            at = [as_boundary(one, words) for one in np.atleast_1d(np.array(at, object))]
        return _numbers(at)

    def _percentiles(self) -> Floats:
        """Give thresholds from calling nobody positive to calling everybody."""
        if (rows := self.groupby.rows) is None:
            raise UnsupportedError(
                "This table is too large or on Spark, so give the thresholds in {option}.",
                option=Option("at"),
                about="at",
            )
        proportions, scores = np.linspace(0, 1, _STEPS + 1), rows.score.T
        count = None if rows.count is None else np.broadcast_to(rows.count, scores.shape)
        rising = np.unique(np.quantile(scores, proportions, method="inverted_cdf", weights=count))
        return np.append(-np.inf, rising) if self.pooled.lower else np.append(np.inf, rising[::-1])

    def _charts(self) -> Charts:
        from rocwise.analyses.groups.charts import FOLDS

        return FOLDS


@may_need_polars
def folds(
    truth: Any, score: Any, fold: Any, *, average: AucAverage | None = None, **options: Any
) -> Folds:
    """Judge cross-validated scores in each fold, on average and pooled.

    Parameters
    ----------
    fold
        The fold in which each row was held out. At least two must have every class.
    average
        With a score per class, the AUC of `Multiclass` that stands for each fold.
    options
        Those of `roc` or, with a score per class or ``classes``, those of `multiclass`.

    Returns
    -------
    Folds
        The AUC of each fold, their mean and SD, and the pooled curve.

    Examples
    --------
    >>> result = folds([0, 1, 1, 0, 1, 1], [1, 2, 3, 5, 4, 6], fold=[1, 1, 1, 2, 2, 2])
    >>> result.mean, round(result.sd, 3), round(result.pooled.auc(), 3)
    (0.75, 0.354, 0.625)
    """
    result = Folds(group_by(truth, score, fold, "fold", options), average)
    result._require_defined(2)
    return result


def _numbers(at: Any) -> Floats:
    numbers = as_numbers(np.atleast_1d(at), "at")
    require_complete(numbers)
    sample([numbers])
    return numbers.values.astype(float)
