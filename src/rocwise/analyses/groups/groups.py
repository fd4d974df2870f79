"""The AUC within each group, and its weighted mean."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from rocwise.analyses.groups.groupby import group_by
from rocwise.analyses.groups.grouped import Grouped
from rocwise.analyses.multiclass.areas import AucAverage
from rocwise.charts.plottable import Charts
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Message, _
from rocwise.inference import intervals
from rocwise.measures.areas.grouped import GroupAreas, weighted_mean
from rocwise.results.arrays import Array
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate, Interval
from rocwise.validation.options import check_choice, check_proportion

GroupWeight = Literal["size", "positives", "pairs", "equal"]
_WEIGHTS: dict[GroupWeight, Callable[[GroupAreas], Array]] = {
    "size": lambda areas: areas.positives + areas.negatives,
    "positives": lambda areas: areas.positives,
    "pairs": lambda areas: np.multiply(areas.positives, areas.negatives, dtype=float),
    "equal": lambda areas: np.ones(len(areas.values)),
}


class Groups(Grouped):
    """One score judged within each of a few or very many groups. Make it with `groups`.

    Attributes
    ----------
    labels, values, sizes
        The label, AUC and number of subjects of each group.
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
        check_choice("average", average, _WEIGHTS)
        check_proportion("level", level)
        self._require_defined(1)
        areas, defined = self._areas, self._defined
        mean, error = weighted_mean(areas.values[defined], _WEIGHTS[average](areas)[defined])

        def interval() -> Interval:
            if error.se and 0 < mean < 1 and self.groupby.nested:
                return intervals.logit(mean, error, level, Message("between groups, logit scale"))
            why = Caution(
                "no-group-interval",
                "The interval needs groups that differ in AUC and share no cluster.",
            )
            return Interval(cautions=(why,))

        return Estimate(N_("GAUC"), mean, interval(), level, self.cautions)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The mean and the number of groups behind it; `table` has each group.
        """
        counts = {"groups": self.n_groups, "defined": self.n_defined}
        auc = self.auc().to_dict() if self.n_defined else None
        return {"by": self.name, "n": self.n, **counts, "auc": auc}

    def __repr__(self) -> str:
        text = _(
            "{score} by {name}: {defined:,} of {groups:,} groups have an AUC",
            score=self.pooled.name,
            name=self.name,
            defined=self.n_defined,
            groups=self.n_groups,
        )
        return f"{text}\n{self.auc()!r}" if self.n_defined else with_cautions(text, self.cautions)

    def _charts(self) -> Charts:
        from rocwise.analyses.groups.charts import GROUPS

        return GROUPS


@may_need_polars
def groups(
    truth: Any, score: Any, by: Any, *, average: AucAverage | None = None, **options: Any
) -> Groups:
    """Judge a score within each group, such as each user's impressions or each hospital's patients.

    A group that lacks a class has no AUC. It is counted and left out, never given 0 or 0.5.

    Parameters
    ----------
    by
        The group of each row.
    average
        With a score per class, the AUC of `Multiclass` that stands for each group.
    options
        Those of `roc` or, with a score per class or ``classes``, those of `multiclass`.

    Returns
    -------
    Groups
        The AUC of each group, and their weighted mean.

    Examples
    --------
    >>> result = groups([0, 1, 0, 1, 1, 0], [1, 2, 5, 4, 6, 3], by=["a", "a", "b", "b", "b", "c"])
    >>> result.values.tolist(), round(result.auc(), 3)
    ([1.0, 0.5, nan], 0.7)
    """
    return Groups(group_by(truth, score, by, "by", options), average)
