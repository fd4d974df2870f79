"""Checked rows, and how they form the independent units of a sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from rocwise.ranking.source import Sizes
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Bools, Floats, Ints


@dataclass(eq=False)
class Rows:
    """Complete rows that nobody else holds or changes.

    ``truth`` is boolean, or a proportion for soft labels. ``count`` (int64) repeats a row,
    ``weight`` (float64) is a sampling weight, and neither is zero. ``cluster`` holds codes from 0.
    ``kept`` marks these rows among the caller's, when some were left out. ``index`` is the pandas
    index of all the caller's rows, if they had one.
    """

    truth: Array
    score: Array
    count: Ints | None = None
    weight: Floats | None = None
    cluster: Ints | None = None
    kept: Bools | None = None
    index: Any = None

    # Rows whose weights were estimated define a method here, so that a bootstrap estimates them
    # again: ``redraw(generator, size, compiled)`` gives each row's total weight in each replicate.
    redraw: ClassVar[Any] = None

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def soft(self) -> bool:
        return self.truth.dtype.kind == "f"

    @property
    def weighted(self) -> bool:
        return self.weight is not None or self.soft

    @property
    def independent(self) -> bool:
        """Whether each subject is a unit of its own, so that the tally gives the variance."""
        return self.cluster is None

    @property
    def total_weight(self) -> Array | None:
        """What each row adds to the tally, or ``None`` if each adds 1."""
        if self.count is None or self.weight is None:
            return self.weight if self.count is None else self.count
        return self.count * self.weight

    def split(self, amount: Array | None) -> tuple[Array, Array]:
        """Split an amount per row (``None`` is 1) between the positive and the negative class."""
        rest = 1 - self.truth if self.soft else ~self.truth
        return (self.truth, rest) if amount is None else (self.truth * amount, rest * amount)

    def amounts(self) -> list[Array]:
        """Give what each row adds to each class and, if weighted, to the three `Tally.squares`."""
        if not self.weighted:
            return list(self.split(self.count))
        (a, b), (pos, neg) = self.split(self.weight), self.split(self.total_weight)
        return [pos, neg, pos * a, neg * b, pos * b]

    def cut(self, values: Array) -> Array:
        """Keep, of a value for each of the caller's rows, those that belong to these."""
        return values if self.kept is None else values[self.kept]

    def take(self, wanted: Bools) -> Self:
        """Keep some rows."""
        kept = wanted
        if self.kept is not None:
            kept = self.kept.copy()
            kept[self.kept] = wanted
        names = ("truth", "score", "count", "weight", "cluster")
        columns = {name: getattr(self, name) for name in names}
        return replace(
            self, kept=kept, **{k: v[wanted] for k, v in columns.items() if v is not None}
        )

    def by_subject(self) -> tuple[Ints, "Rows"]:
        """Undo ``count``: give the row that each subject came from, and a row for each."""
        assert self.count is not None
        each = np.arange(len(self)).repeat(self.count)
        weight = None if self.weight is None else self.weight[each]
        cluster = None if self.cluster is None else self.cluster[each]
        return each, Rows(self.truth[each], each, None, weight, cluster)

    @classmethod
    def together(cls, every: Sequence["Rows"]) -> Sequence["Rows"]:
        """Prepare scores of the same subjects to be compared. Estimated weights must be shared."""
        return every

    def per_unit(self, values: Array) -> Array:
        """Turn a value per subject of each row into terms whose squares add up over the units.

        A cluster's term is the weighted sum over its subjects. Without clusters a row stands for
        ``count`` independent subjects, so its term has the root of that count.
        """
        if self.cluster is not None:
            weight = self.total_weight
            return np.bincount(self.cluster, values if weight is None else values * weight)
        if self.weight is not None:
            values = values * self.weight
        return values if self.count is None else values * np.sqrt(self.count)

    @property
    def corrections(self) -> tuple[float, float]:
        """The small-sample factor of each class's term of a variance."""
        return self.sizes.corrections

    def unit_influence(self, values: Floats) -> Floats:
        """Turn a statistic's derivative by each row's weight into the influence of each unit."""
        return self.per_unit(values)

    @cached_property
    def sizes(self) -> Sizes:
        n = len(self) if self.count is None else int(self.count.sum())
        if self.soft or self.count is not None:
            positives = self.split(self.count)[0].sum().item()
        else:
            positives = int(np.count_nonzero(self.truth))
        if not self.weighted and self.cluster is None:
            return Sizes(n, positives, n - positives, positives, n - positives)
        effective = []
        for member, total in zip(self.split(None), self.split(self.total_weight), strict=True):
            terms = self.per_unit(member.astype(float)) / (total.sum() or 1)
            effective.append(round(1 / float(dot(terms, terms)), 9) if terms.any() else 0.0)
        units = None if self.cluster is None else int(np.count_nonzero(np.bincount(self.cluster)))
        return Sizes(n, positives, n - positives, effective[0], effective[1], units)
