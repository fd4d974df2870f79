"""A result grouped by a column of labels: what groups and folds share."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np

from rocwise.analyses.groups.groupby import GroupBy, Result, RowGroupBy, rows_of
from rocwise.analyses.groups.keys import spelt, uncrossed
from rocwise.analyses.groups.metric import AUC, METRICS, Metric
from rocwise.analyses.multiclass.areas import AucAverage
from rocwise.analyses.multiclass.result import Multiclass
from rocwise.charts.plottable import Kind, Plottable
from rocwise.curve import Curve
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import Message, Option
from rocwise.inference.comparable import Comparable
from rocwise.inference.pairing import on_common_rows
from rocwise.io.frames import make_table
from rocwise.measures.areas.grouped import GroupAreas
from rocwise.points.table_columns import estimate_columns, plain_labels
from rocwise.ranking.source import Sizes
from rocwise.results.arrays import Array, Bools, Floats, Ints
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate
from rocwise.validation.options import check_choice

MOST_LISTED = 100  # groups that get an interval unasked, as many as a forest plot holds


@dataclass(frozen=True, eq=False, repr=False)
class Grouped(Plottable[Kind], Comparable):
    """A metric within each group. ``average`` is the one that stands for a Multiclass.

    Where ``among`` marks some groups, the others count as undefined.
    """

    groupby: GroupBy
    average: AucAverage | None = None
    metric: Metric = AUC
    among: Bools | None = None

    def __post_init__(self) -> None:
        if isinstance(pooled := self.groupby.pooled, Multiclass):
            check_choice("average", self.average, (None, *pooled.averages))
        elif self.average is not None:
            raise InputError(
                "{option} chooses among the averages over classes, so it needs a score per class. "
                "To weight the groups, pass it to auc().",
                option=Option("average"),
                about="average",
            )
        if self.metric != AUC:
            self._overall  # noqa: B018 (it refuses a wrong option at once)

    @property
    def pooled(self) -> Result:
        """The Curve or Multiclass of all rows."""
        return self.groupby.pooled

    @property
    def name(self) -> str:
        """The name of the column that groups the rows."""
        return self.groupby.name

    @property
    def n(self) -> int:
        """The number of subjects used."""
        return self.pooled.n

    @cached_property
    def labels(self) -> tuple[Any, ...]:
        """The label of each group that has rows."""
        return tuple(self.groupby.labels[position] for position in self._present.tolist())

    @property
    def values(self) -> Floats:
        """The metric of each group, which is NaN where it is undefined."""
        return self._areas.values[self._present]

    @property
    def sizes(self) -> Ints:
        """The number of subjects in each group."""
        return self._counted.sizes[self._present]

    @property
    def n_groups(self) -> int:
        return len(self._present)

    @property
    def n_defined(self) -> int:
        """The number of groups that have the classes which the metric needs, and so a value."""
        return int(np.count_nonzero(self._defined))

    @property
    def parts(self) -> dict[Any, Result]:
        """The Curve or Multiclass of each group that has every class."""
        return {k: group for k, group in self._built.items() if not isinstance(group, Message)}

    @cached_property
    def undefined(self) -> dict[Any, Message]:
        """Why each of the other groups has no value."""
        if isinstance(self.groupby.pooled, Multiclass):
            return {k: group for k, group in self._built.items() if isinstance(group, Message)}
        counted, lacking = self._counted, self._present[~self._defined[self._present]].tolist()
        return {
            self.groupby.labels[i]: why_undefined(counted.positives[i], counted.negatives[i])
            for i in lacking
        }

    @property
    def cautions(self) -> tuple[Caution, ...]:
        counts = {"undefined": self.n_groups - self.n_defined, "groups": self.n_groups}
        why = Caution(
            "undefined-groups",
            "{undefined:,} of the {groups:,} groups of {name} lack a class or give 0/0, so they "
            "have no value and are left out of the mean.",
            name=self.name,
            **counts,
        )
        return self.groupby.pooled.reading.cautions + ((why,) if counts["undefined"] else ())

    def estimates(self, *, level: float = 0.95) -> dict[Any, Estimate]:
        """Estimate the metric in each group that has it.

        Returns
        -------
        dict of Estimate
            By label.
        """
        parts, each = self.parts, zip(self.labels, self._present.tolist(), strict=True)
        return {
            k: self._estimate_of(parts[k] if k in parts else self.groupby.curve(at), level)
            for k, at in each
            if k not in self.undefined
        }

    def table(self, *, intervals: bool | None = None, level: float = 0.95) -> Any:
        """List the metric of each group, with its interval if there are at most 100 groups.

        ``intervals`` overrules that: each takes far longer than its value does.

        Returns
        -------
        DataFrame
            A row per group. An undefined value has an empty cell, with the reason. A key of
            several columns is also given column by column.
        """
        reasons = {label: str(reason) for label, reason in self.undefined.items()}
        name, keys = self.metric.name, self.labels
        columns: dict[str, Any] = {
            "group": plain_labels([spelt(k) if isinstance(k, tuple) else k for k in keys]),
            "n": self.sizes,
            name: [None if value != value else value for value in self.values.tolist()],
            "reason": [reasons.get(label) for label in keys],
        }
        if self.n_groups <= MOST_LISTED if intervals is None else intervals:
            found = self.estimates(level=level)
            if isinstance(self.groupby.pooled, Curve):
                columns["positives"] = self._positives
            columns |= estimate_columns(name, map(found.get, keys))
        for key, values in uncrossed(self.name, keys).items():
            columns[f"{key}_key" if key in columns else key] = plain_labels(values)
        return make_table(columns, self.groupby.pooled.frame_kind)

    @property
    def _positives(self) -> list[float]:
        """The positives of each group. One without a Curve has none, or nothing else."""
        each = zip(self.labels, self.sizes.tolist(), self._present.tolist(), strict=True)
        parts: Any = self.parts
        found = [
            parts[k].n_positive if k in parts else n * bool(self._counted.positives[at])
            for k, n, at in each
        ]
        return np.array(found).tolist()

    def _each(self, key: str) -> list[dict[str, Any]]:
        """Give each group as plain values, with what a forest plot shows if one can hold them."""
        name, values = self.metric.name, self.values.tolist()
        each = [
            {key: label, "n": n, name: None if value != value else value}
            for label, n, value in zip(self.labels, self.sizes.tolist(), values, strict=True)
        ]
        if self.n_groups > MOST_LISTED:
            return each
        found = self.estimates()
        for record, label in zip(each, self.labels, strict=True):
            record |= {end: getattr(found.get(label), end, None) for end in ("low", "high")}
        if isinstance(self.groupby.pooled, Curve):
            for record, positives in zip(each, self._positives, strict=True):
                record["positives"] = positives
        return each

    @property
    def _metrics(self) -> Any:  # type: ignore[override]
        every = {name: (*options, "average") for name, options in METRICS.items()}
        return {self.metric.name: every[self.metric.name]} | every

    def _judged_by(self, name: str, options: dict[str, Any]) -> Self:
        """Give these groups under the metric of a comparison, which by default is their own."""
        if name == self.metric.name and not options:
            return self
        return replace(self, metric=Metric(name, options))

    def _check_same_metric(self, others: Sequence[Self]) -> None:
        def kind(result: Self) -> tuple[Any, ...]:  # each score may have a threshold of its own
            options = result.metric.options.items()
            return (
                result.metric.name,
                result.average,
                {k: k == "threshold" or v for k, v in options},
            )

        if any(kind(other) != kind(self) for other in others):
            raise InputError("Give the results the same {option}.", option=Option("metric"))

    def _paired(self, others: Sequence[Self]) -> tuple[Sequence[Self], tuple[Caution, ...]]:
        every, cautions = [self, *others], cast("tuple[Caution, ...]", ())
        groupbys: list[Any] = [each.groupby for each in every]
        if all(isinstance(each, RowGroupBy) for each in groupbys):
            first, *rest = pooled = [each.pooled for each in groupbys]
            common, cautions = (
                on_common_rows(pooled) if isinstance(first, Curve) else first._paired(rest)
            )
            every = [
                one if rows_of(result) is groupby.rows else replace(one, groupby=groupby.on(result))
                for one, groupby, result in zip(every, groupbys, common, strict=True)
            ]
        if any(not _same_groups(every[0].groupby, one.groupby) for one in every[1:]):
            raise InputError(
                "Paired results must put each row in the same group or fold. For separate samples "
                "use {option}.",
                option=Option("paired", False),
                about="paired",
            )
        # A predictive value may be 0/0 in a group for one score alone.
        shared = np.logical_and.reduce([one._defined for one in every])
        return [
            one if np.array_equal(shared, one._defined) else replace(one, among=shared)
            for one in every
        ], cautions

    def _sizes_of_test(self) -> Sizes:
        """Count the groups as the independent units."""
        m = self.n_defined
        return Sizes(self.n, m, m, m, m, clusters=m)

    @cached_property
    def _title(self) -> Message:
        return self.metric.title(self._overall)

    @cached_property
    def _overall(self) -> Estimate:
        return self._estimate_of(self.pooled)

    @cached_property
    def _present(self) -> Ints:
        return np.flatnonzero(self._counted.sizes)

    @cached_property
    def _defined(self) -> Array:
        return ~np.isnan(self._areas.values) if self.among is None else self.among

    def _require_defined(self, least: int) -> None:
        """Refuse to go on with too few groups that have every class."""
        if self.n_defined < least:
            raise UndefinedError(
                "Only {defined:,} of the {groups:,} groups of {name} have every class, "
                "and at least {least} must.",
                defined=self.n_defined,
                groups=self.n_groups,
                name=self.name,
                least=least,
            )

    def _estimate_of(self, group: Result, level: float = 0.95, **how: Any) -> Estimate:
        return self.metric.of(group, level, self.average, **how)

    @property
    def _curve(self) -> Curve:
        """The pooled curve or, for many classes, that of the first against the rest."""
        pooled = self.groupby.pooled
        return pooled if isinstance(pooled, Curve) else pooled.rankings[pooled.classes[0]]

    @cached_property
    def _counted(self) -> GroupAreas:
        return self.groupby.areas(self._curve)

    @cached_property
    def _areas(self) -> GroupAreas:
        found = self._counted
        if isinstance(self.groupby.pooled, Curve):
            return found if self.metric == AUC else found._replace(values=self._each_value())
        values = {label: self._estimate_of(group).value for label, group in self.parts.items()}
        # Every subject is a positive of one class, and a negative of the others.
        total = found.positives + found.negatives
        every = np.array([values.get(label, np.nan) for label in self.groupby.labels])
        return GroupAreas(every, found.sizes, total, total)

    def _each_value(self) -> Floats:
        """Work out the metric in one group after another, keeping none of their Curves."""
        counted = self._counted
        values = np.full(len(counted.values), np.nan)
        possible = self.metric.is_possible(counted.positives, counted.negatives)
        for position in np.flatnonzero(possible).tolist():
            with suppress(UndefinedError):
                values[position] = self._estimate_of(self.groupby.curve(position), ci=None).value
        return values

    @cached_property
    def _built(self) -> dict[Any, Result | Message]:
        built: dict[Any, Result | Message] = {}
        for label, position in zip(self.labels, self._present.tolist(), strict=True):
            try:
                built[label] = self.groupby.group(position)
            except UndefinedError as error:
                built[label] = error.message
        return built


def _same_groups(first: Any, second: Any) -> bool:
    if first.rows is None or second.rows is None:
        return getattr(first, "counts", None) == getattr(second, "counts", None)
    return first.labels == second.labels and np.array_equal(first.codes, second.codes)


def why_undefined(positives: float, negatives: float) -> Message:
    """Say why a group with these weights of the classes has no value."""
    if not positives:
        return Message("no positive rows")
    return Message("the rate is 0/0") if negatives else Message("no negative rows")
