"""Which outcome value means positive. It is inferred only where nobody could mean the other."""

from collections.abc import Collection
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing, Message, Option
from rocwise.results.arrays import Bools
from rocwise.validation.column import Labels
from rocwise.validation.spelling import label_key

# (positive, negative), as label_key spells them. True and False equal 1 and 0.
KNOWN_PAIRS: tuple[tuple[Any, Any], ...] = (
    (1, 0),
    (1, -1),
    ("yes", "no"),
    ("y", "n"),
    ("pos", "neg"),
    ("positive", "negative"),
    ("+", "-"),
    ("case", "control"),
    ("cases", "controls"),
    ("disease", "control"),
    ("disease", "healthy"),
    ("diseased", "healthy"),
    ("present", "absent"),
    ("abnormal", "normal"),
    ("malignant", "benign"),
    ("是", "否"),
    ("有", "无"),
    ("有", "無"),
    ("阳性", "阴性"),
    ("陽性", "陰性"),
    ("阳", "阴"),
    ("恶性", "良性"),
    ("惡性", "良性"),
    ("病例", "对照"),
    ("病例组", "对照组"),
    ("异常", "正常"),
)

MOST_CODES = 20  # more distinct numbers are a measurement


class Outcome(NamedTuple):
    """Which rows are positive, and the labels of both classes (``None`` if it cannot be known)."""

    is_positive: Bools
    positive: Any
    negative: Any


def binary_outcome(labels: Labels, positive: Any = None, negative: Any = None) -> Outcome:
    """Split an outcome into two classes. A missing outcome is not positive; leave its row out.

    ``positive`` and ``negative`` each name a value or list several. A value that is neither is
    refused, since it would be counted as healthy.
    """
    if positive is None and negative is None and labels.values == (0, 1):
        return Outcome(labels.codes == 1, labels.values[1], labels.values[0])
    counts = labels.counts()
    positives, negatives = split_values(labels.name, counts, positive, negative)
    is_positive = np.zeros(len(labels), bool)
    for value in positives:
        if value in counts:
            is_positive |= labels.codes == labels.values.index(value)
    return Outcome(is_positive, one_or_several(positives), one_or_several(negatives))


def split_values(
    name: str, counts: dict[Any, int], positive: Any = None, negative: Any = None
) -> tuple[list[Any], list[Any]]:
    """Sort the values of an outcome, given with their counts, into positive and negative ones."""
    if negative is None:
        refuse_measurement(name, counts)
    spelling = {label_key(value): value for value in counts}
    if positive is None and negative is None:
        for pair in KNOWN_PAIRS:
            if set(spelling) <= set(pair):
                return [spelling.get(pair[0], pair[0])], [spelling.get(pair[1], pair[1])]
    positives = _named(name, "positive", positive, spelling, counts)
    negatives = _named(name, "negative", negative, spelling, counts)
    if both := [value for value in positives if value in negatives]:
        raise InputError(
            "{value!r} is named as both positive and negative.", value=both[0], about="negative"
        )
    rest = [value for value in counts if value not in positives + negatives]
    if len(rest) <= 1 and bool(positives) != bool(negatives):
        return positives or rest, negatives or rest
    if not positives:
        raise InputError(
            "The outcome {name} has the values {found}. "
            "Name the one that means 'has the condition' with {option}.",
            name=name,
            found=list_counts(counts),
            option=Option("positive"),
            about="positive",
        )
    if rest:
        raise InputError(
            "The outcome {name} has more than two values: {found}. Correct or remove the stray "
            "rows, or name every value that means 'does not have the condition' with {option}.",
            name=name,
            found=list_counts(counts),
            option=Option("negative"),
            about="negative",
        )
    return positives, negatives


def refuse_measurement(name: str, values: Collection[Any]) -> None:
    """Refuse an outcome whose distinct values look like scores."""
    if len(values) > MOST_CODES and all(isinstance(value, Real) for value in values):
        raise InputError(
            "The outcome {name} holds many different numbers, not two classes. Check that the "
            "outcome and the score are not swapped.",
            name=name,
            about="truth",
        )


def list_counts(counts: dict[Any, int]) -> Listing:
    """Name values with their counts in a message, the most frequent first."""
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    return Listing(Message("{value!r} (n = {n:,})", value=value, n=n) for value, n in ranked)


def unknown_outcome(value: Any, name: str, counts: dict[Any, int], option: str) -> InputError:
    """Give the error for an option that names a value which the column ``name`` lacks."""
    return InputError(
        "No row has the outcome {value!r}; {name} has the values {found}. "
        "Give one of them to {option}.",
        value=value,
        name=name,
        found=list_counts(counts),
        option=Option(option),
        about=option,
    )


def _named(
    name: str, option: str, given: Any, spelling: dict[Any, Any], counts: dict[Any, int]
) -> list[Any]:
    values = listed(given)
    unknown = [value for value in values if label_key(value) not in spelling]
    # With a single value in the column, the fault is that a class is empty.
    if unknown and len(counts) > 1:
        raise unknown_outcome(unknown[0], name, counts, option)
    return list(dict.fromkeys(spelling.get(label_key(value), value) for value in values))


def listed(given: Any) -> list[Any]:
    """Give an option that names no value, one or several as a list."""
    several = isinstance(given, Collection) and not isinstance(given, str | bytes)
    return [] if given is None else list(given) if several else [given]


def one_or_several(values: list[Any]) -> Any:
    """Give the values of a class as results show them: one alone, several as a tuple."""
    return tuple(values) if len(values) > 1 else next(iter(values), None)
