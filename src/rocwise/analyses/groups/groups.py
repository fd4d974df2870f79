"""A metric within each group, and its weighted mean."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Self

import numpy as np

from rocwise.analyses.groups.groupby import group_by
from rocwise.analyses.groups.grouped import Grouped
from rocwise.analyses.groups.metric import AUC, GroupMetric, Metric
from rocwise.analyses.multiclass.areas import AucAverage
from rocwise.charts.plottable import Charts
from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Message, Option, _
from rocwise.inference import intervals
from rocwise.inference.comparable import Measure
from rocwise.measures.areas.grouped import GroupAreas, mean_influence, weighted_mean
from rocwise.results.arrays import Array, Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.method import Method
from rocwise.validation.options import check_choice, check_proportion

GroupWeight = Literal["size", "positives", "pairs", "equal"]
_WEIGHTS: dict[GroupWeight, Callable[[GroupAreas], Array]] = {
    "size": lambda areas: areas.positives + areas.negatives,
    "positives": lambda areas: areas.positives,
    "pairs": lambda areas: np.multiply(areas.positives, areas.negatives, dtype=float),
    "equal": lambda areas: np.ones(len(areas.values)),
}


class Groups(Grouped[Literal["forest", "roc"]]):
    """One score judged within each of a few or very many groups. Make it with `groups`.

    Attributes
    ----------
    labels, values, sizes
        The label, metric and number of subjects of each group.
    parts, pooled
        The Curve or Multiclass of each group, and of all rows.
    """

    def auc(self, average: GroupWeight = "size", *, level: float = 0.95) -> Estimate:
        """Give the weighted mean of the AUCs of the groups that have both classes (GAUC).

        A group counts by its ``"size"``, its ``"positives"``, its ``"pairs"`` of a positive and
        a negative, or all count ``"equal"``. With sampling weights these are sums of weights.

        Returns
        -------
        Estimate
            Its interval takes the groups, not their rows, as the sample.

        References
        ----------
        Zhou et al. (2018). Deep interest network for click-through rate prediction. KDD.
        """
        return self._judged_by("auc", {}).mean(average, level=level)

    def mean(self, average: GroupWeight = "size", *, level: float = 0.95) -> Estimate:
        """Give the weighted mean of the metric over the groups that have it, as `auc` does.

        Returns
        -------
        Estimate
        """
        check_proportion("level", level)
        mean, error = weighted_mean(*self._weighted(average))
        if not (error.se and self.groupby.nested):
            why = Caution(
                "no-group-interval",
                "The interval needs groups that differ in value and share no cluster.",
            )
            interval = Interval(cautions=(why,))
        elif 0 < mean < 1 and self.metric.name != "gini":
            interval = intervals.logit(mean, error, level, Message("between groups, logit scale"))
        else:
            interval = intervals.symmetric(mean, error, level, Message("between groups"))
        name = N_("GAUC") if self.metric == AUC else self._overall.name
        return Estimate(name, mean, interval, level, self.cautions)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The mean under the metric's name, the ``pooled`` estimate and, in ``each``, the groups.
        """
        counts = {"groups": self.n_groups, "defined": self.n_defined}
        mean = {self.metric.name: self.mean().to_dict() if self.n_defined else None}
        parts = {"pooled": self._overall.to_dict(), "each": self._each("group")}
        return {"by": self.name, "n": self.n, **counts, **self.metric.to_dict(), **mean, **parts}

    def __repr__(self) -> str:
        text = _(
            "{score} by {name}: {metric} in {defined:,} of {groups:,} groups",
            score=self.pooled.name,
            name=self.name,
            metric=self._title,
            defined=self.n_defined,
            groups=self.n_groups,
        )
        return f"{text}\n{self.mean()!r}" if self.n_defined else with_cautions(text, self.cautions)

    def _weighted(self, average: GroupWeight) -> tuple[Floats, Array]:
        check_choice("average", average, _WEIGHTS)
        self._require_defined(1)
        weights = _WEIGHTS[average](self._areas)[self._defined]
        if not weights.any():
            raise UndefinedError(
                "No group that has a value has any weight by {average}. Weight them by size.",
                average=Option("average", average),
            )
        return self._areas.values[self._defined], weights

    def _test(self, others: Sequence[Self], paired: bool) -> Message:
        self._check_same_metric(others)
        if not all(each.groupby.nested for each in (self, *others)):
            raise UnsupportedError(
                "This test takes the groups as its sample, so no cluster may span two of them.",
                about="cluster",
            )
        if paired:
            return Method(
                "paired t test between groups", prose=N_("a paired t test over the groups")
            )
        return Message("unpaired t test between groups")

    def _measure(
        self, metric: str, level: float, average: GroupWeight = "size", **options: Any
    ) -> Measure:
        groups = self._judged_by(metric, options)
        terms = mean_influence(*groups._weighted(average))
        return Measure(groups.mean(average, level=level), groups._sizes_of_test(), lambda: terms)

    def _charts(self) -> Charts:
        from rocwise.analyses.groups.charts import GROUPS

        return GROUPS


@may_need_polars
def groups(
    truth: Any,
    score: Any,
    by: Any,
    *,
    metric: GroupMetric = "auc",
    average: AucAverage | None = None,
    **options: Any,
) -> Groups:
    """Judge a score within each group, such as each user's impressions or each hospital's patients.

    A group that lacks a class that the metric needs has no value. It is counted and left out, never
    given 0 or 0.5.

    Parameters
    ----------
    by
        The group of each row; or several columns, whose values together make a group.
    metric
        A method of `Curve`, whose options go beside it: ``metric="partial_auc", fpr=(0, 0.1)``.
        Or a rate: ``metric="sensitivity", fpr=0.01``, or ``metric="ppv", threshold=0.5``.
    average
        With a score per class, the AUC of `Multiclass` that stands for each group.
    options
        Those of `roc` or, with a score per class or ``classes``, those of `multiclass`.

    Returns
    -------
    Groups
        The metric in each group, and its weighted mean. `compare` tests two of them.

    Examples
    --------
    >>> result = groups([0, 1, 0, 1, 1, 0], [1, 2, 5, 4, 6, 3], by=["a", "a", "b", "b", "b", "c"])
    >>> result.values.tolist(), round(result.auc(), 3)
    ([1.0, 0.5, nan], 0.7)
    """
    judged_by = Metric.taken_from(metric, options)
    return Groups(group_by(truth, score, by, "by", options), average, judged_by)
