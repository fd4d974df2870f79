"""Cross-validation folds: each fold, all pooled, and their mean."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self, get_args

import numpy as np

from rocwise.analyses.groups.groupby import Result, RowGroupBy, group_by, members_of
from rocwise.analyses.groups.grouped import Grouped
from rocwise.analyses.groups.metric import GroupMetric, Metric
from rocwise.analyses.groups.references import NADEAU_2003
from rocwise.analyses.groups.repeats import (
    Repeats,
    check_not_repeats,
    repeats_named,
    repeats_of_clusters,
)
from rocwise.analyses.multiclass.areas import AucAverage
from rocwise.analyses.multiclass.result import Multiclass
from rocwise.charts.plottable import Charts
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Message, Option, _
from rocwise.inference import influence, intervals
from rocwise.inference.comparable import Measure
from rocwise.io.frames import make_table
from rocwise.points.mean_curves import threshold_mean, vertical_mean
from rocwise.points.point import as_boundary
from rocwise.points.table_columns import threshold_column
from rocwise.ranking.crosstab import count_distinct
from rocwise.results.arrays import Floats, Ints
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.lazy import Lazy
from rocwise.results.mean_curve import MeanCurve
from rocwise.results.method import Method
from rocwise.validation.convert import as_labels, as_numbers
from rocwise.validation.options import check_choice, check_proportion
from rocwise.validation.sample import require_complete, sample

Averaging = Literal["vertical", "threshold"]
FoldsCi = Literal["auto", "wald"]
_STEPS = 100
_USUAL_FOLDS = 10  # more are likelier to be repeats than one run
_MOST_HELD_OUT = 0.6  # two folds hold out a half; clusters that span the folds make it near 1


@dataclass(frozen=True, eq=False, repr=False)
class Folds(Grouped[Literal["roc", "colored-roc", "pr", "colored-pr", "forest"]]):
    """Out-of-fold scores. Make it with `folds`.

    Attributes
    ----------
    mean, sd : float
        Of the folds' values. The folds share training rows, so the SD is no standard error.
    labels, values, sizes
        The label, metric and number of subjects of each fold.
    parts, pooled
        The Curve or Multiclass of each fold, and of all rows.
    n_repeats : int
        How often the cross-validation was run.
    """

    repeats: tuple[int, ...] = ()  # the repeat of each of the groupby's labels

    _widens = True

    @property
    def mean(self) -> float:
        """The mean over the folds that have every class."""
        return float(self._known.mean())

    @property
    def sd(self) -> float:
        """The standard deviation between them."""
        return float(self._known.std(ddof=1))

    @property
    def n_repeats(self) -> int:
        return len({self.repeats[at] for at in self._present.tolist()}) if self.repeats else 1

    @cached_property
    def pooled(self) -> Result:
        """All rows as one result; if they repeat and have no ``cluster``, the first repeat's."""
        groupby = self.groupby
        if not self._counts_twice or not isinstance(groupby, RowGroupBy):
            return groupby.pooled
        first = np.array([each == self.repeats[self._present[0]] for each in self.repeats])
        return groupby.subset(first[groupby.codes])

    @property
    def cautions(self) -> tuple[Caution, ...]:
        why = Caution(
            "first-repeat",
            "Pooled results use only the first of the {n:,} repeats, so that no subject counts "
            "twice. To pool them all, name the subjects in {option}.",
            n=self.n_repeats,
            option=Option("cluster"),
        )
        return super().cautions + ((why,) if self._counts_twice else ())

    def estimate(self, *, level: float = 0.95, ci: FoldsCi = "auto") -> Estimate:
        """Give the mean with an interval that allows for the folds' shared training rows.

        Parameters
        ----------
        ci
            ``"wald"`` uses Nadeau and Bengio's variance. ``"auto"`` raises it where the repeats
            disagree, as those of an unstable fit do.

        Returns
        -------
        Estimate

        References
        ----------
        Nadeau and Bengio (2003). Machine Learning 52, 239-281.
        """
        check_proportion("level", level)
        check_choice("ci", ci, get_args(FoldsCi))
        error = published = influence.from_units(self._sizes_of_test(), self._terms)
        method: Message = Method("corrected resampled t", cites=[NADEAU_2003])
        if ci == "auto" and (runs := self._runs) and (error := runs.widened(error)) != published:
            method = runs.label(method)
        if not error.se:
            interval = Interval(cautions=error.cautions or (influence.NO_VARIANCE,))
        elif 0 < self.mean < 1 and self.metric.name != "gini":
            interval = intervals.logit(self.mean, error, level, method)
        else:
            interval = intervals.symmetric(self.mean, error, level, method)
        return Estimate(self._overall.name, self.mean, interval, level)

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
            Each fold's value, their mean with its limits, their SD, and the pooled estimate.
        """
        limits: dict[str, Any] = dict.fromkeys(("mean_low", "mean_high"))
        with suppress(UndefinedError):
            found = self.estimate()
            limits = {"mean_low": found.low, "mean_high": found.high}
        summary = {"mean": self.mean, **limits, "sd": self.sd, "pooled": self._overall.to_dict()}
        counts = {"fold": self.name, "n": self.n, "repeats": self.n_repeats}
        return counts | self.metric.to_dict() | {"folds": self._each("fold"), **summary}

    def __repr__(self) -> str:
        pooled = self._overall
        runs = _("{n:,} repeats", n=self.n_repeats) if self.n_repeats > 1 else _("taken as one run")
        text = _(
            "{score} in {folds:,} folds ({runs}): mean {mean:.3f} (SD {sd:.3f})\nPooled: {pooled}",
            runs=runs,
            score=self.pooled.name,
            folds=self.n_defined,
            mean=self.mean,
            sd=self.sd,
            pooled=pooled,
        )
        return with_cautions(text, self.cautions + pooled.cautions)

    @property
    def _known(self) -> Floats:
        return self._areas.values[self._defined]

    @property
    def _counts_twice(self) -> bool:
        rows = self.groupby.rows
        return self.n_repeats > 1 and rows is not None and rows.cluster is None

    @cached_property
    def _held_out_proportion(self) -> float:
        """The mean proportion of the subjects, or of the clusters, that a fold holds out."""
        groupby = self.groupby
        if not isinstance(groupby, RowGroupBy) or (cluster := groupby.rows.cluster) is None:
            self._check_one_run()
            held_out = self.n_repeats / self.n_groups
        else:  # the clusters show how often subjects return, whatever the folds are called
            in_folds = count_distinct(
                cluster.astype(np.int64) * len(groupby.labels) + groupby.codes
            )
            held_out = in_folds / count_distinct(cluster) / self.n_groups
        if held_out > _MOST_HELD_OUT:
            raise UndefinedError(
                "A fold of {name} holds {share:.0%} of the subjects or clusters, so the folds "
                "cannot be tested. Keep each cluster within one fold of a run, and name the runs "
                "in {option}.",
                name=self.name,
                share=held_out,
                option=Option("repeat"),
                about="fold",
            )
        return held_out

    def _check_one_run(self) -> None:
        """Refuse to take folds for a single run if they look like several, which are not named."""
        if not self.repeats and (self.n_groups > _USUAL_FOLDS or isinstance(self.labels[0], tuple)):
            raise UndefinedError(
                "The {n:,} folds of {name} may be one run or several, and intervals and tests "
                "depend on which. Name the runs in {repeat}, with one value if there was one; or "
                "the subjects in {cluster}.",
                n=self.n_groups,
                name=self.name,
                repeat=Option("repeat"),
                cluster=Option("cluster"),
                about="fold",
            )

    @cached_property
    def _runs(self) -> Repeats | None:
        """The metric in each repeat, if each holds out every subject."""
        folds = self.n_groups / self.n_repeats
        if folds < 1 / self._held_out_proportion - 0.5:
            return None
        repeat = np.array(self.repeats or [0] * len(self.groupby.labels))
        runs, run, counts = np.unique(
            repeat[self._defined], return_inverse=True, return_counts=True
        )
        means = np.bincount(run, self._known) / counts
        return Repeats(folds, means, Lazy(lambda: self._pooled_by_run(repeat, runs)))

    def _pooled_by_run(self, repeat: Ints, runs: Ints) -> Floats:
        values, groupby = np.full(len(runs), np.nan), self.groupby
        if isinstance(groupby, RowGroupBy):
            for at, members in enumerate(members_of(repeat[groupby.codes], runs)):
                with suppress(UndefinedError):
                    values[at] = self._estimate_of(groupby.subset(members), ci=None).value
        return values

    def _terms(self) -> Floats:
        """Give terms whose squares add up to ``(1 / J + n_test / n_train) * sd**2`` for J folds.

        Nadeau and Bengio (2003), Machine Learning 52, 239-281; for repeated k-fold
        cross-validation, Bouckaert and Frank (2004), PAKDD, 3-12.
        """
        held_out, folds = self._held_out_proportion, self.n_defined
        factor = (1 / folds + held_out / (1 - held_out)) / (folds - 1)
        return (self._known - self.mean) * math.sqrt(factor)

    def _test(self, others: Sequence[Self], paired: bool) -> Message:
        self._check_same_metric(others)
        if not paired:
            return Method("unpaired corrected resampled t test", cites=[NADEAU_2003])
        return Method(
            "corrected resampled t test",
            cites=[NADEAU_2003],
            prose=N_("Nadeau and Bengio's corrected resampled t test over the folds"),
        )

    def _measure(
        self, metric: str, level: float, average: Any = None, ci: FoldsCi = "auto", **options: Any
    ) -> Measure:
        folds = self._judged_by(metric, options)
        folds = folds if average is None else replace(folds, average=average)
        estimate, runs = folds.estimate(level=level, ci=ci), folds._runs if ci == "auto" else None
        return Measure(estimate, folds._sizes_of_test(), folds._terms, widening=runs)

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
    truth: Any,
    score: Any,
    fold: Any,
    *,
    repeat: Any = None,
    metric: GroupMetric = "auc",
    average: AucAverage | None = None,
    **options: Any,
) -> Folds:
    """Judge cross-validated scores in each fold, on average and pooled.

    Parameters
    ----------
    fold
        The fold in which each row was held out. At least two must have every class.
    repeat
        The run that each row comes from, if the cross-validation was repeated. Labels such as
        caret's ``Fold1.Rep2`` need none, nor do subjects named by ``cluster``.
    metric
        As in `groups`.
    average
        With a score per class, the AUC of `Multiclass` that stands for each fold.
    options
        Those of `roc` or, with a score per class or ``classes``, those of `multiclass`.

    Returns
    -------
    Folds
        The metric of each fold, their mean and SD, and the pooled curve. `compare` tests two
        models' Folds with Nadeau and Bengio's correction.

    Examples
    --------
    >>> result = folds([0, 1, 1, 0, 1, 1], [1, 2, 3, 5, 4, 6], fold=[1, 1, 1, 2, 2, 2])
    >>> result.mean, round(result.sd, 3), round(result.pooled.auc(), 3)
    (0.75, 0.354, 0.625)
    """
    judged_by = Metric.taken_from(metric, options)
    groupby = group_by(truth, score, fold, "fold", options, outer=repeat)
    labels = groupby.labels
    check_not_repeats(groupby.name, labels)
    if repeat is not None:
        repeats = tuple(as_labels([label[0] for label in labels], "repeat").codes.tolist())
    else:
        repeats = repeats_named(labels)
    if not repeats and isinstance(groupby, RowGroupBy) and groupby.rows.cluster is not None:
        repeats = repeats_of_clusters(groupby.rows.cluster, groupby.codes, len(labels))
    result = Folds(groupby, average, judged_by, repeats=repeats)
    result._require_defined(2)
    return result


def _numbers(at: Any) -> Floats:
    numbers = as_numbers(np.atleast_1d(at), "at")
    require_complete(numbers)
    sample([numbers])
    return numbers.values.astype(float)
