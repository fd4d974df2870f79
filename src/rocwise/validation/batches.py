"""Validating rows that come in batches, none of which need show both classes."""

from typing import Any

import numpy as np

from rocwise.validation.column import Labels
from rocwise.validation.outcome import KNOWN_PAIRS, listed
from rocwise.validation.spelling import label_key, label_order


def as_flags(labels: Labels, positive: Any, negative: Any) -> Labels:
    """Code each label as 1 if it would be the positive one, and 0 if not.

    No other label is needed for that. Whether the labels of all batches make two classes is for
    `outcome.split_values` to say, from `merge_counts`.
    """
    if positive is not None or negative is None:
        named = [pair[0] for pair in KNOWN_PAIRS] if positive is None else listed(positive)
        wanted = [label_key(value) in set(map(label_key, named)) for value in labels.values]
    else:
        wanted = [
            label_key(value) not in set(map(label_key, listed(negative))) for value in labels.values
        ]
    if wanted == [False, True]:
        return Labels(labels.name, labels.codes, (0, 1))
    return Labels(labels.name, np.array([*wanted, -1], np.int8)[labels.codes], (0, 1))


def merge_counts(first: dict[Any, int], second: dict[Any, int]) -> dict[Any, int]:
    """Add up the counts of labels, whichever way each batch spells them."""
    spelling: dict[Any, Any] = {}
    totals: dict[Any, int] = {}
    for value, n in (*first.items(), *second.items()):
        key = label_key(value)
        spelling[key] = max(spelling.get(key, value), value, key=str)
        totals[key] = totals.get(key, 0) + n
    return {spelling[key]: totals[key] for key in sorted(totals, key=label_order)}
