"""A result grouped by a column of labels: what groups and folds share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rocwise.analyses.groups.groupby import GroupBy, Result
from rocwise.analyses.multiclass.areas import AucAverage
from rocwise.analyses.multiclass.result import Multiclass
from rocwise.charts.plottable import Plottable
from rocwise.curve import Curve
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import Message, Option
from rocwise.io.frames import make_table
from rocwise.measures.areas.grouped import GroupAreas
from rocwise.points.table_columns import plain_labels
from rocwise.results.arrays import Array, Floats, Ints
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate
from rocwise.validation.options import check_choice


@dataclass(frozen=True, eq=False, repr=False)
class Grouped(Plottable):
    """A result within each group. ``average`` is the AUC that stands for a Multiclass."""

    groupby: GroupBy
    average: AucAverage | None = None

    def __post_init__(self) -> None:
        if isinstance(self.pooled, Multiclass):
            check_choice("average", self.average, (None, *self.pooled.averages))
        elif self.average is not None:
            raise InputError(
                "{option} chooses among the averages over classes, so it needs a score per class. "
                "To weight the groups, pass it to auc().",
                option=Option("average"),
                about="average",
            )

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
        """The AUC of each group, which is NaN where it is undefined."""
        return self._areas.values[self._present]

    @property
    def sizes(self) -> Ints:
        """The number of subjects in each group."""
        return self._areas.sizes[self._present]

    @property
    def n_groups(self) -> int:
        return len(self._present)

    @property
    def n_defined(self) -> int:
        """The number of groups that have every class, and so an AUC."""
        return int(np.count_nonzero(self._defined))

    @property
    def parts(self) -> dict[Any, Result]:
        """The Curve or Multiclass of each group that has every class."""
        return {k: group for k, group in self._built.items() if not isinstance(group, Message)}

    @cached_property
    def undefined(self) -> dict[Any, Message]:
        """Why each of the other groups has no AUC."""
        if isinstance(self.pooled, Multiclass):
            return {k: group for k, group in self._built.items() if isinstance(group, Message)}
        reasons = Message("no positive rows"), Message("no negative rows")
        positions = self._present[~self._defined[self._present]].tolist()
        return {self.groupby.labels[i]: reasons[bool(self._areas.positives[i])] for i in positions}

    @property
    def cautions(self) -> tuple[Caution, ...]:
        why = Caution(
            "undefined-groups",
            "{undefined:,} of the {groups:,} groups of {name} lack a class, so they have no AUC "
            "and are left out of the mean.",
            undefined=self.n_groups - self.n_defined,
            groups=self.n_groups,
            name=self.name,
        )
        return self.pooled.reading.cautions + ((why,) if self.n_defined < self.n_groups else ())

    def table(self) -> Any:
        """List the AUC of each group.

        Returns
        -------
        DataFrame
            A row per group. An undefined AUC has an empty cell, with the reason.
        """
        reasons = {label: str(reason) for label, reason in self.undefined.items()}
        columns = {
            "group": plain_labels(self.labels),
            "n": self.sizes,
            "auc": [None if value != value else value for value in self.values.tolist()],
            "reason": [reasons.get(label) for label in self.labels],
        }
        return make_table(columns, self.pooled.frame_kind)

    @cached_property
    def _present(self) -> Ints:
        return np.flatnonzero(self._counted.sizes)

    @cached_property
    def _defined(self) -> Array:
        return ~np.isnan(self._areas.values)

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

    def _auc_of(self, group: Result) -> Estimate:
        return group.auc(self.average) if isinstance(group, Multiclass) else group.auc()

    @property
    def _curve(self) -> Curve:
        """The pooled curve or, for many classes, that of the first against the rest."""
        pooled = self.pooled
        return pooled if isinstance(pooled, Curve) else pooled.rankings[pooled.classes[0]]

    @cached_property
    def _counted(self) -> GroupAreas:
        return self.groupby.areas(self._curve)

    @cached_property
    def _areas(self) -> GroupAreas:
        found = self._counted
        if isinstance(self.pooled, Curve):
            return found
        values = {label: self._auc_of(group).value for label, group in self.parts.items()}
        # Every subject is a positive of one class, and a negative of the others.
        total = found.positives + found.negatives
        every = np.array([values.get(label, np.nan) for label in self.groupby.labels])
        return GroupAreas(every, found.sizes, total, total)

    @cached_property
    def _built(self) -> dict[Any, Result | Message]:
        built: dict[Any, Result | Message] = {}
        for label, position in zip(self.labels, self._present.tolist(), strict=True):
            try:
                built[label] = self.groupby.group(position)
            except UndefinedError as error:
                built[label] = error.message
        return built
