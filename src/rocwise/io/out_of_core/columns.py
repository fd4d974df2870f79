"""Reading the columns of one curve from a batch, validated as in memory."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Option
from rocwise.io.files import Table
from rocwise.io.out_of_core.stream import Piece
from rocwise.ranking.merging import exactly
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array
from rocwise.validation.batches import as_flags
from rocwise.validation.binary import binary_rows
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.outcome import listed


class Batch(NamedTuple):
    """The complete rows of a batch, and an account of the others.

    ``rows`` is ``None`` if there are none. ``others`` has the columns named in `Columns.also`.
    """

    rows: Rows | None
    others: dict[str, Array]
    truth: Labels | Numbers
    gaps: dict[str, int]
    dropped: int


@dataclass(frozen=True)
class Columns:
    """The real names of a curve's columns. A row must also be complete in the scores ``also``.

    ``dtype`` is the type that holds the scores of all batches, once that is known.
    """

    truth: str
    score: str
    count: str | None = None
    weight: str | None = None
    positive: Any = None
    negative: Any = None
    soft: bool = False
    also: tuple[str, ...] = ()
    dtype: np.dtype[Any] | None = None

    @property
    def names(self) -> list[str]:
        return [
            n
            for n in (self.truth, self.score, *self.also, self.count, self.weight)
            if n is not None
        ]

    @property
    def subjects(self) -> "Columns":
        """What two curves on the same subjects have in common."""
        return replace(self, score="", also=(), dtype=None, positive=None, negative=None)

    def read(self, table: Table) -> Batch:
        truth: Any = table.numbers(self.truth, about="truth") if self.soft else self._labels(table)
        numbers = {name: _plain_numbers(table, name) for name in self.names[1:]}
        gaps = {c.name: gap for c in (truth, *numbers.values()) if (gap := c.missing) is not None}
        lacking = np.logical_or.reduce(list(gaps.values())) if gaps else None
        dropped = 0 if lacking is None else int(np.count_nonzero(lacking))
        account = truth, {name: int(np.count_nonzero(gap)) for name, gap in gaps.items()}, dropped
        if dropped == table.height:
            return Batch(None, {}, *account)
        try:
            rows, _ = binary_rows(
                truth if self.soft else as_flags(truth, self.positive, self.negative),
                replace(numbers[self.score], missing=lacking),
                soft=self.soft,
                count=numbers.get(self.count or ""),
                weight=numbers.get(self.weight or ""),
                missing="drop",
            )
        except InputError as error:
            fields: dict[str, Any] = error.message.fields
            if "row" in fields:  # which counts from the start of this batch
                fields["row"] = int(table.row_numbers[fields["row"] - 1])
            raise
        if self.dtype is not None:
            rows.score = exactly(rows.score, self.dtype)
        others = {name: rows.cut(numbers[name].values) for name in self.also}
        return Batch(rows if len(rows) else None, others, *account)

    def _labels(self, table: Table) -> Labels:
        named = listed(self.positive) + listed(self.negative)
        return table.labels(self.truth, named=named, about="truth")


def _plain_numbers(table: Table, name: str) -> Numbers:
    numbers = table.numbers(name)
    if numbers.words:
        raise UnsupportedError(
            "{name} holds ratings or detection limits, such as {cell!r}, which can be ranked only "
            "in memory. Replace them with numbers, or raise {option}.",
            name=name,
            cell=next(iter(numbers.words.values())),
            option=Option("memory"),
            about="memory",
        )
    if any(caution.code == "unit-in-cells" for caution in numbers.cautions):
        raise UnsupportedError(
            "{name} has units in its cells, which can be compared only in memory. Remove them, or "
            "raise {option}.",
            name=name,
            option=Option("memory"),
            about="memory",
        )
    return numbers


def as_piece(rows: Rows) -> Piece:
    columns = {"truth": rows.truth, "score": rows.score, "count": rows.count, "weight": rows.weight}
    return {name: column for name, column in columns.items() if column is not None}


def as_rows(piece: Piece) -> Rows:
    return Rows(piece["truth"], piece["score"], piece.get("count"), piece.get("weight"))
