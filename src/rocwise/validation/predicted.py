"""Validating predicted labels. Its rows hold positions among the classes, true and predicted."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.ranking.rows import Rows
from rocwise.results.caution import Caution
from rocwise.validation.binary import Reading
from rocwise.validation.class_names import places_among
from rocwise.validation.column import Labels
from rocwise.validation.multiclass import class_codes
from rocwise.validation.outcome import list_counts, one_or_several, split_values
from rocwise.validation.sample import Sample, no_rows
from rocwise.validation.spelling import label_key

MOST_CLASSES = 5_000


class Naming(NamedTuple):
    """What the caller said about the classes. ``binary`` insists that there are two."""

    classes: Sequence[Any] | None = None
    positive: Any = None
    negative: Any = None
    binary: bool = False


def predicted_rows(
    truth: Labels, predicted: Labels, used: Sample, naming: Naming
) -> tuple[Rows, tuple[Any, ...], Reading]:
    """Give the rows in use, the classes of both columns, and which is positive if one is."""
    refuse_unwritten_class(predicted)
    if used.kept is not None:
        truth, predicted = truth.take(used.kept), predicted.take(used.kept)
    if not len(truth):
        raise no_rows()
    true_counts, called = truth.counts(), predicted.counts()
    _check_labels(predicted.name, true_counts, called)
    cautions = used.cautions
    if naming.classes is None and max(places_among(called, list(true_counts))) < 0:
        predicted, why = _translated(truth, predicted, naming)
        called, cautions = predicted.counts(), (*cautions, why)
    counts = _union(true_counts, called)
    classes = tuple(naming.classes or counts)
    first, second = class_codes(truth, classes), class_codes(predicted, classes)
    name = f"{truth.name} / {predicted.name}"
    positives, negatives = _sides(name, {c: counts.get(c, 0) for c in classes}, naming)
    positive, negative = one_or_several(positives), one_or_several(negatives)
    if positives and {positive, negative} != set(classes):
        side = np.array([label in positives for label in classes], np.int8)
        first, second, classes = side[first], side[second], (negative, positive)
    elif not positives:
        cautions += _never_true(predicted.name, called, list(true_counts))
    rows = Rows(first, second, used.count, used.weight, used.cluster, used.kept, used.index)
    return rows, classes, Reading(predicted.name, positive, negative, {}, used.dropped, cautions)


def refuse_unwritten_class(predicted: Labels) -> None:
    """Refuse predictions of one class beside gaps, since the gaps may be the other class."""
    if len(predicted.values) == 1 and predicted.missing is not None:
        raise InputError(
            "The predictions in {name} are only {found}; the other rows are blank or marked as "
            "missing, and are never taken as negative. Write their class as the outcome does, or "
            "remove them if they have no result.",
            name=predicted.name,
            found=list_counts(predicted.counts()),
            about="predicted",
        )


def _check_labels(name: str, true_counts: dict[Any, int], called: dict[Any, int]) -> None:
    fractions = (v for v in called if isinstance(v, float) and v not in true_counts)
    if (fraction := next(fractions, None)) is not None:
        raise InputError(
            "{name} holds numbers such as {value:g}, which are scores, not predicted classes. "
            "Analyse it as a score, or apply a cut-off first.",
            name=name,
            value=fraction,
            about="predicted",
        )
    if (n := max(len(true_counts), len(called))) > MOST_CLASSES:
        raise InputError(
            "There are {n:,} different labels, and a confusion matrix holds at most {most:,}. "
            "Check that both columns hold classes.",
            n=n,
            most=MOST_CLASSES,
            about="predicted",
        )


def _translated(truth: Labels, predicted: Labels, naming: Naming) -> tuple[Labels, Caution]:
    """Read predictions in plain words of their own, such as 0 and 1, as the outcome's classes."""
    true_counts, called = truth.counts(), predicted.counts()
    yes = no = None
    if len(true_counts) <= 2 or naming.negative is not None:
        with suppress(InputError):
            [yes], [no] = split_values(predicted.name, called)
    if yes is None:
        raise InputError(
            "{predicted} holds {called}, but the outcome {truth} holds {found}. "
            "Write the classes the same way in both.",
            predicted=predicted.name,
            called=list_counts(called),
            truth=truth.name,
            found=list_counts(true_counts),
            about="predicted",
        )
    positives, negatives = split_values(truth.name, true_counts, naming.positive, naming.negative)
    classes = (negatives[0] if negatives else no, positives[0] if positives else yes)
    why = Caution(
        "labels-translated",
        "In {name}, {yes!r} was read as {positive!r} and {no!r} as {negative!r}.",
        name=predicted.name,
        yes=yes,
        no=no,
        positive=classes[1],
        negative=classes[0],
    )
    return replace(predicted, codes=class_codes(predicted, (no, yes)), values=classes), why


def _union(*columns: dict[Any, int]) -> dict[Any, int]:
    """Count the labels of several columns under the spelling that came first."""
    spelling: dict[Any, Any] = {}
    counts: Counter[Any] = Counter()
    for column in columns:
        for value, n in column.items():
            counts[spelling.setdefault(label_key(value), value)] += n
    numbers = all(isinstance(value, Real) for value in counts)
    return dict(sorted(counts.items()) if numbers else counts)


def _sides(name: str, counts: dict[Any, int], naming: Naming) -> tuple[list[Any], list[Any]]:
    """Give the positive and the negative labels, or none if no class is the positive one."""
    if naming.binary or naming.positive is not None or naming.negative is not None:
        return split_values(name, counts, naming.positive, naming.negative)
    with suppress(InputError):
        return split_values(name, counts)
    return [], []


def _never_true(name: str, called: dict[Any, int], classes: list[Any]) -> tuple[Caution, ...]:
    places = places_among(called, classes)
    strays = Listing((v for v, place in zip(called, places, strict=True) if place < 0), quoted=True)
    why = Caution(
        "never-true",
        "{name} predicts {labels}, which no subject has; those predictions count as wrong.",
        name=name,
        labels=strays,
    )
    return (why,) if strays.items else ()
