"""The columns that group rows: one, or several whose values together make a key."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.io.frames import Columns
from rocwise.io.several import several
from rocwise.results.arrays import Ints
from rocwise.validation.column import Labels
from rocwise.validation.convert import as_labels, check_aligned
from rocwise.validation.sample import sample

_CROSS = " × "


def key_columns(given: Any, columns: Columns, about: str, *beside: Any) -> list[Labels]:
    """Read one column or several. Those ``beside`` them must have the same pandas index."""
    named: dict[Any, Any] | None
    if isinstance(given, list | tuple) and given and all(map(_is_column, given)):
        named = {f"{about} {place}": column for place, column in enumerate(given, 1)}
    else:
        named = None if isinstance(given, str) else several(given, columns, about)
    found = {name: columns.labels(each, about) for name, each in (named or {about: given}).items()}
    check_aligned(*beside, *found.values())
    keys = {str(name): as_labels(each, str(name)) for name, each in found.items()}
    if isinstance(given, Mapping):
        return [replace(key, name=name) for name, key in keys.items()]
    return list(keys.values())


def _is_column(given: Any) -> bool:
    return hasattr(given, "__len__") and not isinstance(given, str | bytes | tuple)


def crossed(keys: Sequence[Labels]) -> Labels:
    """Label each row with the tuple of its values; a row that lacks any of them has no label."""
    if len(keys) == 1:
        return keys[0]
    if len(set(map(len, keys))) > 1:
        sample(keys)  # refuses them by name
    known = np.logical_and.reduce([key.codes >= 0 for key in keys])
    rows = np.flatnonzero(known)
    combined: Ints = np.zeros(len(rows), np.int64)
    for key in keys:
        combined = as_labels(combined * len(key.values) + key.codes[rows], key.name).codes
        combined = combined.astype(np.int64)
    first = np.zeros(combined.max(initial=-1) + 1, np.int64)
    first[combined] = np.arange(len(rows))  # any one row of each
    codes = np.full(len(known), -1)
    codes[rows] = combined
    values = ([key.values[code] for code in key.codes[rows[first]].tolist()] for key in keys)
    return Labels(_CROSS.join(key.name for key in keys), codes, tuple(zip(*values, strict=True)))


def uncrossed(name: str, labels: Sequence[Any]) -> dict[str, list[Any]]:
    """Give the values of each column that `crossed` joined.

    >>> uncrossed("site × year", [("north", 1), ("south", 2)]), uncrossed("site", ["north"])
    ({'site': ['north', 'south'], 'year': [1, 2]}, {})
    """
    names = name.split(_CROSS)
    if not isinstance(labels[0], tuple) or len(labels[0]) != len(names):
        return {}
    return {name: [label[at] for label in labels] for at, name in enumerate(names)}


def spelt(label: Any) -> str:
    """Write the label of a group.

    >>> spelt(("north", 2)), spelt(3)
    ('north, 2', '3')
    """
    return ", ".join(map(str, label)) if isinstance(label, tuple) else str(label)
