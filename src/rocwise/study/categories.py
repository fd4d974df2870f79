"""Recognising the columns that are categories without an order."""

from typing import TYPE_CHECKING, Any

from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels
from rocwise.validation.spelling import label_key

if TYPE_CHECKING:
    from rocwise.io.files import Table
    from rocwise.io.frames import Columns

MOST_LEVELS = 20  # text with more is no category unless the user says so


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
