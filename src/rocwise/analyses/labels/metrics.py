"""The metrics of a Confusion."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, get_args

import numpy as np

from rocwise.analyses.labels import compute as confusion
from rocwise.analyses.labels import intervals as limits
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import N_, Listing, Message, Option
from rocwise.inference.comparable import Measure, macro_df
from rocwise.points.rate_intervals import fixed_interval
from rocwise.points.rates import RATES, rate
from rocwise.ranking.crosstab import crosstab
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array
from rocwise.results.caution import Caution
from rocwise.results.estimate import NO_INTERVAL, Estimate, Interval
from rocwise.validation.binary import Reading
from rocwise.validation.class_names import place_of
from rocwise.validation.options import check_choice, check_flag, check_positive, check_proportion

Average = Literal["macro", "weighted", "micro"]
LabelMetric = Literal[
    "accuracy",
    "balanced_accuracy",
    "kappa",
    "mcc",
    "precision",
    "recall",
    "sensitivity",
    "specificity",
    "f_score",
    "g_score",
    "ppv",
    "npv",
]
PREDICTIVE = ("ppv", "npv")

OVERALL = {
    "accuracy": confusion.accuracy,
    "balanced_accuracy": confusion.balanced_accuracy,
    "kappa": confusion.kappa,
    "mcc": confusion.mcc,
}
# The rate behind each metric of a class, then its name for one class and for each average.
BY_CLASS: Mapping[str, tuple[str, ...]] = {
    "precision": (
        "ppv",
        *(N_("Precision"), N_("Macro precision"), N_("Weighted precision"), N_("Micro precision")),
    ),
    "recall": (
        "sensitivity",
        *(N_("Sensitivity"), N_("Macro recall"), N_("Weighted recall"), N_("Micro recall")),
    ),
    "specificity": (
        "specificity",
        *(N_("Specificity"), N_("Macro specificity")),
        *(N_("Weighted specificity"), N_("Micro specificity")),
    ),
    "f_score": (
        "f_score",
        *(N_("F-score"), N_("Macro F-score"), N_("Weighted F-score"), N_("Micro F-score")),
    ),
    "g_score": (
        "g_score",
        *(N_("G-score"), N_("Macro G-score"), N_("Weighted G-score"), N_("Micro G-score")),
    ),
}
_AVERAGES = (None, *get_args(Average))
# These averages equal the accuracy, whatever the matrix.
_ACCURACIES = {("weighted", "recall"), *(("micro", m) for m in BY_CLASS if m != "specificity")}


@dataclass(frozen=True, eq=False, repr=False)
class LabelMetrics:
    """True and predicted classes, row by row. ``level`` is that of every interval."""

    rows: Rows
    classes: tuple[Any, ...]
    reading: Reading
    level: float = 0.95
    frame_kind: str = "polars"
    tabulated: bool = False  # the rows are the cells of a table, not subjects

    @cached_property
    def counts(self) -> Array:
        """The matrix: a row for each true class and a column for each predicted one."""
        counts = crosstab(
            self.rows.truth, self.rows.score, len(self.classes), self.rows.total_weight
        )
        counts.flags.writeable = False
        return counts

    @property
    def positive(self) -> Any:
        """The class that means positive, if there are two and one was named or is evident."""
        return self.reading.positive

    @property
    def cautions(self) -> tuple[Caution, ...]:
        """What to know about the input before trusting any result from it."""
        return self.reading.cautions

    @property
    def accuracy(self) -> Estimate:
        """The proportion of subjects who are classified correctly."""
        return self._overall("accuracy", self.level)[0]

    @property
    def balanced_accuracy(self) -> Estimate:
        """The mean recall of the classes that occur; with two, the area under the one point."""
        return self._overall("balanced_accuracy", self.level)[0]

    @property
    def kappa(self) -> Estimate:
        """Cohen's kappa: the accuracy beyond chance, as a proportion of the most possible."""
        return self._overall("kappa", self.level)[0]

    @property
    def mcc(self) -> Estimate:
        """Matthews' correlation between truth and prediction, for any number of classes."""
        return self._overall("mcc", self.level)[0]

    def precision(
        self, *, average: Average | None = None, of: Any = None, undefined: float | None = None
    ) -> Estimate:
        """Give ``tp / (tp + fp)``, the positive predictive value.

        Parameters
        ----------
        average
            ``"macro"`` is the mean over classes, ``"weighted"`` weights it by class size, and
            ``"micro"`` adds up the classes' tables first. The default is the positive class
            alone if there is one, and otherwise ``"macro"``.
        of
            One class, instead of an average.
        undefined
            The value to count for a class whose rate is 0/0. Without it, that is an error.

        Returns
        -------
        Estimate
            Of one class, or an average.

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.confusion([[8, 1, 1], [2, 6, 2], [0, 1, 9]]).precision(of=0)
        Precision 0.800 (95% CI 0.490 to 0.943, Wilson)
        """
        return self._by_class("precision", self.level, average, of, undefined)[0]

    def recall(
        self, *, average: Average | None = None, of: Any = None, undefined: float | None = None
    ) -> Estimate:
        """Give ``tp / (tp + fn)``, the sensitivity. The options are those of `precision`.

        Returns
        -------
        Estimate
            Of one class, or an average.
        """
        return self._by_class("recall", self.level, average, of, undefined)[0]

    sensitivity = tpr = recall
    ppv = precision

    def specificity(
        self, *, average: Average | None = None, of: Any = None, undefined: float | None = None
    ) -> Estimate:
        """Give ``tn / (tn + fp)``. The options are those of `precision`.

        Returns
        -------
        Estimate
            Of one class, or an average.
        """
        return self._by_class("specificity", self.level, average, of, undefined)[0]

    tnr = specificity

    def f_score(
        self,
        beta: float = 1,
        *,
        average: Average | None = None,
        of: Any = None,
        undefined: float | None = None,
    ) -> Estimate:
        """Give the harmonic mean of precision and recall, recall counting ``beta`` squared times.

        The other options are those of `precision`; an average is of the classes' F-scores.

        Returns
        -------
        Estimate
            Of one class, or an average.
        """
        return self._by_class("f_score", self.level, average, of, undefined, beta)[0]

    def g_score(
        self, *, average: Average | None = None, of: Any = None, undefined: float | None = None
    ) -> Estimate:
        """Give the geometric mean of precision and recall. The options are those of `precision`.

        Returns
        -------
        Estimate
            Of one class, or an average.
        """
        return self._by_class("g_score", self.level, average, of, undefined)[0]

    def _measure(self, metric: str, level: float, **options: Any) -> Measure:
        if metric in OVERALL:
            estimate, formula = self._overall(metric, level)
            macro = metric == "balanced_accuracy"
        elif metric in PREDICTIVE:
            of = self.classes[self._predicted_class(metric)]
            found, formula = self._by_class("precision", level, of=of)
            estimate = Estimate(RATES[metric].label, found.value, found.interval, level)
            macro = False
        else:
            check_flag("exact", options.pop("exact", False))
            name = "recall" if metric == "sensitivity" else metric
            estimate, formula = self._by_class(name, level, **options)
            macro = self._chosen(options.get("average"), options.get("of")) == "macro"
        sizes = limits.overall_sizes(self.rows)
        units = partial(limits.units, formula, self.counts, self.rows, sizes)
        most_df = math.inf
        if macro and len(self.classes) > 2:
            true = self.counts.sum(axis=1)
            most_df = macro_df(sizes.n * true[true > 0].min() / true.sum(), sizes)
        return Measure(estimate, sizes, units, 2 if metric in ("kappa", "mcc") else 1, most_df)

    def _predicted_class(self, metric: str) -> int:
        """Give the position of the class whose precision is this predictive value."""
        if self.positive is None or len(self.classes) != 2:
            raise InputError(
                "{option} needs an outcome with two classes.",
                option=Option("metric", metric),
                about="metric",
            )
        return self.classes.index(self.positive) ^ (metric == "npv")

    @cached_property
    def _cells(self) -> Array:
        return confusion.per_class(self.counts)

    @cached_property
    def _sample(self) -> Rows:
        """Rows that give the same intervals: one for each cell, if subjects count alike."""
        if self.rows.weighted or not self.rows.independent:
            return self.rows
        true, called = self.counts.nonzero()
        return Rows(true, called, self.counts[true, called])

    def _overall(self, name: str, level: float) -> tuple[Estimate, confusion.Metric]:
        metric, present = OVERALL[name], np.count_nonzero(self.counts.any(axis=1))
        value = metric.of_cells(self._cells)
        if math.isnan(value) or (name != "accuracy" and present < 2):
            raise UndefinedError(
                "{name} is undefined when the outcome or the prediction has only one class.",
                name=Message(RATES[name].label),
            )

        def interval() -> Interval:
            if name == "accuracy":
                return limits.accuracy_interval(self._sample, level)
            if len(self.classes) == 2:
                return fixed_interval(limits.class_table(self._sample, 1), name, level)
            least = RATES[name].bounds[0]
            return limits.delta_interval(metric, self.counts, self._sample, level, least)

        return Estimate(RATES[name].label, value, interval, level, self.cautions), metric

    def _by_class(
        self,
        metric: str,
        level: float,
        average: Average | None = None,
        of: Any = None,
        undefined: float | None = None,
        beta: float = 1,
    ) -> tuple[Estimate, confusion.Metric]:
        _check_options(average, of, undefined, beta)
        (name, *labels), chosen = BY_CLASS[metric], self._chosen(average, of)
        formula = confusion.averaged(name, self._cells, chosen, beta, undefined)
        empty = np.isnan(rate(name, *self._cells))
        if math.isnan(value := formula.of_cells(self._cells)):
            raise UndefinedError(
                "{name} is 0/0 for class {classes}, which is never predicted or has no subjects "
                "on one side. To count it as 0, use {option}.",
                name=Message(labels[0]),
                classes=Listing((self.classes[i] for i in np.flatnonzero(empty)), quoted=True),
                option=Option("undefined", 0),
            )

        def interval() -> Interval:
            if isinstance(chosen, int):
                table = limits.class_table(self._sample, chosen)
                return (
                    NO_INTERVAL if empty[chosen] else fixed_interval(table, name, level, beta=beta)
                )
            if (chosen, metric) in _ACCURACIES:
                return limits.accuracy_interval(self._sample, level)
            return limits.average_interval(formula, self.counts, self._sample, level)

        label = labels[0 if isinstance(chosen, int) else _AVERAGES.index(chosen)]
        return Estimate(label, value, interval, level, self.cautions), formula

    def _chosen(self, average: Average | None, of: Any) -> str | int:
        """Give the average to take, or the position of the one class."""
        if of is not None:
            return (
                self.classes.index(of) if of in self.classes else place_of(of, self.classes, "of")
            )
        if average is None and self.positive is not None:
            return self.classes.index(self.positive)
        return average or "macro"


def _check_options(average: Average | None, of: Any, undefined: float | None, beta: float) -> None:
    check_choice("average", average, _AVERAGES)
    if average is not None and of is not None:
        raise InputError(
            "Give {first} or {second}, not both.", first=Option("average"), second=Option("of")
        )
    if undefined is not None:
        check_proportion("undefined", undefined, ends=True)
    check_positive("beta", beta)
