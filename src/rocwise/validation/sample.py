"""What all kinds of input share: equal lengths, missing values, counts, weights and clusters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing, Message, Option
from rocwise.ranking.crosstab import extremes
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array, Bools, Floats, Ints
from rocwise.results.caution import Caution
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels, as_numbers
from rocwise.validation.options import check_choice

Missing = Literal["raise", "drop"]
MISSING = get_args(Missing)
MOST_SUBJECTS = 2**53  # beyond it, a count is no longer exact as a float


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    """The rows to use (``None`` is all), with the counts, weights and clusters of those rows.

    ``dropped`` counts the rows left out for a missing value. Rows with a count or weight of zero
    stand for nobody, so they are neither kept nor counted as dropped.
    """

    kept: Bools | None = None
    count: Ints | None = None
    weight: Floats | None = None
    cluster: Ints | None = None
    dropped: int = 0
    cautions: tuple[Caution, ...] = ()
    index: Any = None  # as in `Rows`

    def cut(self, values: Array) -> Array:
        """Keep the rows in use."""
        return values if self.kept is None else values[self.kept]

    def rows(self, truth: Array, score: Array) -> Rows:
        """Give the rows in use of two whole columns, with their counts, weights and clusters."""
        design = self.count, self.weight, self.cluster
        return Rows(self.cut(truth), self.cut(score), *design, self.kept, self.index)


_WHOLE = Sample()


def sample(
    columns: Sequence[Labels | Numbers],
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: str = "raise",
    index: Any = None,
) -> Sample:
    """Check columns that belong together, and choose the rows that are complete in all."""
    if missing != "raise":
        check_choice("missing", missing, MISSING)
    counts = None if count is None else as_numbers(count, "count", copy=True)
    weights = None if weight is None else as_numbers(weight, "weight", copy=True)
    clusters = None if cluster is None else as_labels(cluster, "cluster", as_written=True)
    every = [*columns, *(c for c in (counts, weights, clusters) if c is not None)]
    check_lengths([(column.name, len(column)) for column in every])
    gaps = [(column.name, gap) for column in every if (gap := column.missing) is not None]
    if not gaps and len(every) == len(columns):
        return _WHOLE if index is None else Sample(index=index)
    kept, dropped = None, 0
    cautions: tuple[Caution, ...] = ()
    if gaps:
        kept = ~np.logical_or.reduce([gap for _, gap in gaps])
        dropped = len(kept) - int(np.count_nonzero(kept))
        by_column = [(name, int(np.count_nonzero(gap))) for name, gap in gaps]
        cautions = (missing_values(by_column, dropped, len(kept), missing),)
    for amounts, whole in ((counts, True), (weights, False)):
        if amounts is not None and check_amounts(amounts, whole=whole) == 0:
            kept = amounts.values > 0 if kept is None else kept & (amounts.values > 0)
    cut = Sample(kept).cut
    return Sample(
        kept,
        None if counts is None else cut(counts.values).astype(np.int64, copy=False),
        None if weights is None else cut(weights.values).astype(float, copy=False),
        None if clusters is None else cut(clusters.codes).astype(np.intp),
        dropped,
        cautions,
        index,
    )


def missing_values(
    by_column: Sequence[tuple[str, int]], dropped: int, rows: int, missing: str
) -> Caution:
    """Refuse missing values or, if the caller chose to drop them, say what was left out."""
    found = Listing(Message("{n:,} missing in {name}", n=n, name=name) for name, n in by_column)
    if dropped == rows:
        raise InputError("No row is complete: {found}.", found=found)
    if missing == "raise":
        raise InputError(
            "Some values are missing or NaN: {found}. To leave those rows out, use {option}.",
            found=found,
            option=Option("missing", "drop"),
            about="missing",
        )
    return Caution(
        "rows-dropped",
        "{dropped:,} of {rows:,} rows were left out: {found}.",
        dropped=dropped,
        rows=rows,
        found=found,
    )


def require_complete(*columns: Labels | Numbers | None) -> None:
    """Refuse missing values where no option can drop them."""
    for column in columns:
        if column is not None and (gap := column.missing) is not None:
            raise InputError(
                "Some values are missing or NaN: {n:,} in {name}. Remove or fill them first.",
                n=int(np.count_nonzero(gap)),
                name=column.name,
            )


def check_amounts(column: Numbers, *, whole: bool) -> float:
    """Refuse a count or weight that is negative or infinite, and give the smallest."""
    values = column.values
    if column.missing is not None:
        values = np.where(column.missing, 1, values)
    lowest, highest = extremes(values)
    if lowest < 0 or highest == np.inf:
        cell = column.first((values < 0) | (values == np.inf)) or {}
        raise InputError(
            "{name} holds {value:g} in row {row:,} of the data. "
            "Counts and weights must be finite and not negative.",
            about="count" if whole else "weight",
            **cell,
        )
    if not whole and highest and not 1e-100 < float(highest) < 1e100:
        raise InputError(
            "The weights in {name} are too large or too small to be squared. "
            "Divide them by their mean: their scale changes no result.",
            name=column.name,
            about="weight",
        )
    if whole and values.dtype.kind == "f" and (broken := column.first(values % 1 != 0)):
        raise InputError(
            "{name} holds {value:g} in row {row:,} of the data, but counts are whole numbers. "
            "For sampling weights use {option}.",
            option=Option("weight"),
            about="count",
            **broken,
        )
    if whole and values.sum(dtype=float) > MOST_SUBJECTS:
        raise InputError(
            "The counts in {name} add up to more than 2^53. Pass them as {option} instead.",
            name=column.name,
            option=Option("weight"),
            about="count",
        )
    return float(lowest)


def check_lengths(columns: Collection[tuple[str, int]]) -> None:
    """Refuse columns, given by name and length, that are empty or of unequal length."""
    lengths = {n for _, n in columns}
    if len(lengths) > 1:
        found = Listing(Message("{name} has {n:,}", name=name, n=n) for name, n in columns)
        raise InputError(
            "The columns differ in length: {found}. Give each one value per row.", found=found
        )
    if lengths == {0}:
        raise no_rows()


def no_rows() -> InputError:
    return InputError("There are no rows to analyse: the input is empty.")
