"""The checked columns of a study, which are cut into groups together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rocwise.inputs.column import Labels, Numbers
from rocwise.results.arrays import Bools, Ints
from rocwise.study.findings import Design, Kind

SAMPLING = ("count", "weight", "cluster")


@dataclass(frozen=True, slots=True, eq=False)
class Predictor:
    """One score or column of predicted classes, or the columns of one multiclass model."""

    name: str
    kind: Kind
    columns: tuple[Any, ...]
    lower: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Cohort:
    """An outcome, its predictors, and the other columns by the option that named them."""

    design: Design
    truth: Any
    predictors: tuple[Predictor, ...]
    roles: Mapping[str, Any]
    positive: Any = None
    negative: Any = None
    classes: tuple[Any, ...] = ()

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def sampling(self) -> dict[str, Any]:
        """The keywords that tell a statistic how the rows were sampled."""
        return {role: self.roles[role] for role in SAMPLING if role in self.roles} | {
            "missing": "drop"
        }

    @property
    def outcome(self) -> dict[str, Any]:
        """The keywords that tell a two-class statistic how to read the outcome."""
        if isinstance(self.truth, Numbers):
            return {"soft": True}
        return {} if self.positive is None else {"positive": [self.positive]}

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
        )

    def parts(self, role: str) -> Iterator[tuple[Any, Self]]:
        """Give the rows of each value of a column."""
        column = self.roles[role]
        for value in column.counts():
            yield value, self.take(np.flatnonzero(column.codes == column.values.index(value)))

    def subjects(self, rows: Bools | None = None) -> dict[Any, int]:
        """Count the subjects of each class; ``None`` is a missing outcome."""
        if not isinstance(self.truth, Labels):
            return {}
        kept = slice(None) if rows is None else rows
        codes, count = self.truth.codes[kept], self.roles.get("count")
        amounts = None if count is None else np.nan_to_num(count.values[kept])
        found = {}
        for value in (*self.classes, None):
            if value is None or value in self.truth.values:
                is_in = codes == (-1 if value is None else self.truth.values.index(value))
                found[value] = int(np.count_nonzero(is_in) if amounts is None else amounts @ is_in)
        return {value: n for value, n in found.items() if n}
