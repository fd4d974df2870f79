"""Markers that are categories without an order: recognising them, and their indicator terms."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.results.arrays import Bools, Floats
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels
from rocwise.validation.spelling import label_key

if TYPE_CHECKING:
    from rocwise.io.files import Table
    from rocwise.io.frames import Columns

MOST_LEVELS = 20  # text with more is no category unless the user says so


@dataclass(frozen=True, slots=True)
class Coding:
    """How a marker enters a model: as it is or, if it has ``levels``, as indicators.

    The first level is the reference, which has no indicator.
    """

    name: str
    levels: tuple[Any, ...] = ()

    @classmethod
    def of(cls, marker: Labels | Numbers, kept: Bools | None, reference: Any = None) -> "Coding":
        """Take the levels of the rows in use. By default the commonest is the reference."""
        if isinstance(marker, Numbers):
            return cls(marker.name)
        counts = (marker if kept is None else marker.take(kept)).counts()
        levels = sorted(counts, key=lambda v: (isinstance(key := label_key(v), str), key))
        if reference is None:
            first = max(levels, key=counts.__getitem__)
        elif (first := {label_key(v): v for v in levels}.get(label_key(reference))) is None:
            raise InputError(
                "No row in use has {value!r} in {name}, so it cannot be the reference. "
                "The levels are {levels}.",
                value=reference,
                name=marker.name,
                levels=Listing(levels, quoted=True),
                about="reference",
            )
        return cls(marker.name, (first, *(level for level in levels if level != first)))

    @property
    def terms(self) -> list[Any]:
        """The level of each term, or ``None`` for the one term of a number."""
        return list(self.levels[1:]) if self.levels else [None]

    def term_name(self, level: Any) -> str:
        return self.name if level is None else f"{self.name}={level}"

    def encode(self, marker: Labels | Numbers) -> Floats:
        """Give a row for each term, with NaN where the marker is missing."""
        if isinstance(marker, Numbers):
            values = marker.values[None].astype(float)
        else:
            places = {label_key(level): place for place, level in enumerate(self.levels)}
            if unknown := [value for value in marker.counts() if label_key(value) not in places]:
                raise InputError(
                    "{name} holds {unknown}, which the model never met: it was fitted to {levels}. "
                    "Merge rare levels, or leave those rows out.",
                    name=self.name,
                    unknown=Listing(unknown, quoted=True),
                    levels=Listing(self.levels, quoted=True),
                    about="scores",
                )
            place = np.array([*(places.get(label_key(v), 0) for v in marker.values), 0])
            values = 1.0 * (place[marker.codes] == np.arange(1, len(self.levels))[:, None])
        return values if marker.missing is None else np.where(marker.missing, np.nan, values)


def names_category(given: Any, columns: "Columns") -> bool:
    """Tell whether an argument stands for a category, be it in a file, a frame or a list."""
    if columns.table is not None and isinstance(given, str):
        return is_category_in(columns.table, given)
    return is_category(columns.as_given(given, "scores"))


def is_category(values: Any) -> bool:
    """Tell whether a column of a frame, or a list, is an unordered categorical or holds words."""
    if isinstance(values, Labels | Numbers):
        return isinstance(values, Labels)
    kind = getattr(values, "dtype", None) or getattr(values, "type", None)
    if getattr(kind, "ordered", None) is not None:  # a categorical of pandas or Arrow
        return not kind.ordered  # type: ignore[union-attr]
    if getattr(kind, "kind", "O") in "biuf" or type(kind).__name__ == "Enum":
        return False
    levels = as_labels(values, "scores").values
    return len(levels) <= MOST_LEVELS and _are_words(levels)


def is_category_in(table: "Table", name: str) -> bool:
    """Tell whether a column of a file holds words, or codes that all have labels, in no order.

    Two codes need no indicator: a line through them is one.
    """
    from rocwise.io.files.ratings import known_order

    column = table.describe([name])[0]
    if column.kind in ("ordered", "date", "empty") or not column.counts:
        return False
    if table.cells(name).dtype.base_type().__name__ == "Categorical" or column.low is None:
        return column.kind == "labels" or column.low is not None
    labelled = set(map(label_key, table.value_labels.get(column.name, {}).values()))
    is_labelled = labelled.issuperset(map(label_key, column.counts))
    return is_labelled and len(column.counts) > 2 and not known_order(column.counts)


def _are_words(levels: tuple[Any, ...]) -> bool:
    """Tell words from measurements that were typed as text, such as ``<0.01``, or among a note."""
    return 2 * sum(isinstance(v, str) and any(map(str.isalpha, v)) for v in levels) > len(levels)
