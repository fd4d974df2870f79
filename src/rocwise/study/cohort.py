"""The checked columns of a study, which are cut into groups together."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from rocwise.results.arrays import Bools, Ints
from rocwise.results.caution import Caution
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.outcome import listed

if TYPE_CHECKING:
    from rocwise.study.design import Design

SAMPLING = ("count", "weight", "cluster")
MOST_SUBGROUPS = 30


@dataclass(frozen=True, slots=True, eq=False)
class Predictor:
    """One score or column of predicted classes, or the columns of one model.

    ``kind`` is ``"score"``, ``"category"`` or the key of a `Subject`. A ``fitted`` one is a model
    that the study itself fits to its columns.
    """

    name: str
    kind: str
    columns: tuple[Any, ...]
    lower: bool = False
    fitted: bool = False


@dataclass(frozen=True, eq=False)
class Cohort:
    """An outcome, its predictors, and the other columns by the option that named them.

    A covariate is `Labels` if it is a category, and otherwise `Numbers`. It may lack values,
    unless it is named in ``modelled``. So may the columns of the options in ``roles_with_gaps``.
    ``incomplete`` has those columns and the split for all of the table's rows that lacked a value.
    """

    design: "Design"
    truth: Any
    predictors: tuple[Predictor, ...]
    roles: Mapping[str, Any]
    positive: Any = None
    negative: Any = None
    classes: tuple[Any, ...] = ()
    covariates: tuple[Labels | Numbers, ...] = ()
    modelled: Collection[str] = ()
    roles_with_gaps: Collection[str] = ()
    incomplete: Mapping[str, Any] = field(default_factory=dict)
    cautions: tuple[Caution, ...] = ()  # about the table, from reading it

    @property
    def columns(self) -> list[Any]:
        """The columns in which a row needs a value."""
        scores = (column for each in self.predictors for column in each.columns)
        covariates = (column for column in self.covariates if column.name in self.modelled)
        return [self.truth, *scores, *covariates, *self.required_roles]

    @property
    def required_roles(self) -> list[Any]:
        """The columns with a role in which a row needs a value."""
        roles = self.roles.items()
        return [column for role, column in roles if role.split()[0] not in self.roles_with_gaps]

    @property
    def sampling(self) -> dict[str, Any]:
        """The keywords that tell a statistic how the rows were sampled."""
        columns = {role: self.roles[role] for role in SAMPLING if role in self.roles}
        return columns | {"missing": "drop"}

    @property
    def outcome(self) -> dict[str, Any]:
        """The keywords that tell a two-class statistic how to read the outcome."""
        if isinstance(self.truth, Numbers):
            return {"soft": True}
        return (
            {"negative": [self.negative]}
            if self.positive is None
            else {"positive": [self.positive]}
        )

    def take(self, rows: Ints | Bools) -> Self:
        """Keep some rows."""
        return replace(
            self,
            truth=self.truth.take(rows),
            predictors=tuple(
                replace(each, columns=tuple(column.take(rows) for column in each.columns))
                for each in self.predictors
            ),
            roles={role: column.take(rows) for role, column in self.roles.items()},
            covariates=tuple(column.take(rows) for column in self.covariates),
        )

    def columns_of(self, option: str) -> list[Any]:
        """Give the columns of an option that names several. Each role is its name and a number."""
        return [column for role, column in self.roles.items() if role.startswith(f"{option} ")]

    def parts(self, role: str) -> Iterator[tuple[Any, Self]]:
        """Give the rows of each value of a column."""
        column = self.roles[role]
        for value in column.counts():
            yield value, self.take(np.flatnonzero(column.codes == column.values.index(value)))

    def subjects(self, rows: Bools | None = None) -> dict[Any, int]:
        """Count the subjects of each class; ``None`` is a missing outcome."""
        if not isinstance(self.truth, Labels):
            return {}
        truth = self.truth if rows is None else self.truth.take(rows)
        if rows is None and (subject := self.roles.get(self.design.subject_role)):
            truth = truth.take(np.unique(subject.codes, return_index=True)[1])
        found: dict[Any, Any] = truth.counts()
        found[None] = len(truth) - sum(found.values())
        if (count := self.roles.get("count")) is not None:
            amounts = np.nan_to_num(count.values if rows is None else count.values[rows])
            totals = np.bincount(truth.codes + np.intp(1), amounts).astype(np.int64)
            found = dict(zip((None, *truth.values), totals.tolist(), strict=False))
        return self.by_class(found)

    def by_class(self, counts: Mapping[Any, int]) -> dict[Any, int]:
        """Add up counts of outcome values by class, since a class may be several values."""
        found = {
            side: counts.get(side) or sum(counts.get(value, 0) for value in listed(side))
            for side in (*self.classes, None)
        }
        return {side: n for side, n in found.items() if n}

    def by_set(self, rows: Bools) -> dict[Any, int]:
        """Count, in each set of a split, those of some rows that have an outcome."""
        if (sets := self.roles.get("split")) is None:
            return {}
        unknown = self.truth.missing
        return sets.take(rows if unknown is None else rows & ~unknown).counts()

    def n_subgroups(self) -> float:
        """Count the values of ``by``."""
        return len(self.roles["by"].counts()) if "by" in self.roles else 0
