"""The two kinds of checked column. Arrays, frames and files all arrive as these."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from rocwise.ranking.crosstab import totals
from rocwise.results.arrays import Array, Bools, Ints
from rocwise.results.caution import Caution


@dataclass(frozen=True, slots=True, eq=False)
class Numbers:
    """Numbers in their own type.

    ``missing`` marks the rows without a value, and is ``None`` when there are none. ``words``
    maps each value that only stands in for text (a rating, a detection limit) to that text.
    """

    name: str
    values: Array
    missing: Bools | None = None
    words: Mapping[Any, str] = field(default_factory=dict)
    cautions: tuple[Caution, ...] = ()

    def __len__(self) -> int:
        return len(self.values)

    def first(self, wrong: Bools) -> dict[str, Any] | None:
        """Give the fields of an error about the first marked row that has a value, if any."""
        if self.missing is not None:
            wrong = wrong & ~self.missing
        if not wrong.any():
            return None
        row = int(wrong.argmax())
        return {"name": self.name, "value": self.values[row], "row": row + 1}

    def take(self, rows: Ints | Bools) -> Self:
        """Keep some rows."""
        missing = None if self.missing is None else self.missing[rows]
        if missing is not None and not missing.any():
            missing = None
        return replace(self, values=self.values[rows], missing=missing)


@dataclass(frozen=True, slots=True, eq=False)
class Labels:
    """Categories: row ``i`` holds ``values[codes[i]]``, or nothing where the code is -1.

    Spellings that differ only in case, width or stray spaces share one code.
    """

    name: str
    codes: Ints
    values: tuple[Any, ...]

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def missing(self) -> Bools | None:
        return self.codes < 0 if np.minimum.reduce(self.codes, initial=0) < 0 else None

    def counts(self) -> dict[Any, int]:
        """Count the rows of each value that occurs."""
        if len(self.values) <= 4:  # comparing is quicker
            counts: Any = [np.count_nonzero(self.codes == code) for code in range(len(self.values))]
        else:
            present = self.codes if self.missing is None else self.codes[self.codes >= 0]
            counts = totals(present, len(self.values))
        return {value: int(n) for value, n in zip(self.values, counts, strict=True) if n}

    def in_row_order(self) -> tuple[Any, ...]:
        """List the values as the rows first show them."""
        return tuple(self.values[at] for at in dict.fromkeys(self.codes.tolist()) if at >= 0)

    def take(self, rows: Ints | Bools) -> Self:
        """Keep some rows. Values keep their codes, even those that no longer occur."""
        return replace(self, codes=self.codes[rows])

    def without_unused(self, *others: Self) -> Self:
        """Forget the values that occur neither in these rows nor in other rows of the column."""
        used = np.zeros(len(self.values) + 1, bool)  # the last stands for a missing value
        for each in (self, *others):
            used[each.codes] = True
        kept, codes = np.flatnonzero(used[:-1]).tolist(), np.append(used[:-1].cumsum() - 1, -1)
        return replace(self, codes=codes[self.codes], values=tuple(self.values[at] for at in kept))
