"""Validating an outcome of several classes, or several labels, and its scores.

The rows that it gives have a column of ``score`` per class (one in all for an ordered marker).
Their ``truth`` is the position of the class or, for several labels, a column of flags per label:
booleans or, if some labels are missing, 1, 0 and `UNKNOWN`.
"""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import Listing, Option
from rocwise.ranking.crosstab import totals
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array, Ints
from rocwise.results.caution import Caution
from rocwise.validation.class_names import match_classes, namings, places_among, shared_words
from rocwise.validation.column import Labels
from rocwise.validation.outcome import list_counts

Absent = Literal["raise", "skip"]
ABSENT = get_args(Absent)
UNKNOWN = -1
MOST_LEVELS = 100  # of an ordered outcome; more of them are a measurement


class ClassReading(NamedTuple):
    """How the input was understood. ``columns`` names the score of each class, in order.

    ``words`` has the `Numbers.words` of each class's score. ``subjects`` counts those with some
    label, where their rows are not at hand.
    """

    name: str
    kind: str  # "classes", "ordered" or "multilabel"
    columns: Mapping[Any, str]
    dropped: int = 0
    cautions: tuple[Caution, ...] = ()
    words: Mapping[Any, Mapping[Any, str]] = {}
    absent: Absent = "raise"
    subjects: int = 0


def assign_columns(
    keys: Sequence[Any], found: Sequence[Any], classes: Sequence[Any] | None
) -> dict[Any, Any]:
    """Give each class the key of its column. Keys are names, or positions if there are none.

    ``found`` are the classes that occur, and ``classes`` those that the caller listed.
    """
    named = isinstance(keys[0], str)
    if classes is None:
        if named:
            return match_classes(keys, found)
        if -1 in places_among(found, keys):
            raise InputError(
                "The score columns have no names, so nothing says which belongs to which of "
                "{found}. List the class of each column in {option}; for scikit-learn that is "
                "the model's classes_.",
                found=Listing(found, quoted=True),
                option=Option("classes"),
                about="classes",
            )
        return dict(zip(keys, keys, strict=True))
    if named and namings(keys, classes):
        matched = match_classes(keys, classes)
        return {label: matched[label] for label in classes}
    if len(classes) != len(keys):
        raise InputError(
            "There are {columns} score columns for {classes} classes. Give one for each class.",
            columns=len(keys),
            classes=len(classes),
            about="scores",
        )
    spelt = places_among(label_names(keys), classes) if named else []
    for place, other in enumerate(spelt):
        if other not in (-1, place):
            raise InputError(
                "By its position the column {column!r} belongs to {label!r}, but it is named after "
                "{other!r}. Name every column after its class, or put them in order.",
                column=keys[place],
                label=classes[place],
                other=classes[other],
                about="scores",
            )
    return dict(zip(classes, keys, strict=True))


def label_names(keys: Sequence[Any]) -> list[Any]:
    """Give what is left of the names of columns without the words that they share."""
    if not isinstance(keys[0], str):
        return list(keys)
    before, after = shared_words(keys)
    return [key.removeprefix(before).removesuffix(after) or key for key in keys]


def natural_order(truth: Labels) -> tuple[Any, ...]:
    """Give the classes of an outcome that is made of numbers, lowest first."""
    counts = truth.counts()
    if not all(isinstance(value, Real) for value in counts):
        raise InputError(
            "One score for the classes {found} needs their order. List them from lowest to "
            "highest in {option}, or give one score column per class.",
            found=list_counts(counts),
            option=Option("classes"),
            about="classes",
        )
    if len(counts) > MOST_LEVELS:
        raise InputError(
            "The outcome {name} has {n:,} different values, so it is a measurement, not classes. "
            "Group it into at most {most} levels.",
            name=truth.name,
            n=len(counts),
            most=MOST_LEVELS,
            about="truth",
        )
    return tuple(sorted(counts))


def class_codes(truth: Labels, classes: Sequence[Any]) -> Ints:
    """Give the position of each row's class."""
    places = places_among(truth.values, classes)
    if -1 in places:
        refuse_strays(truth.name, truth.counts(), classes)
    if places == list(range(len(places))):
        return truth.codes
    return np.array([*places, -1], np.min_scalar_type(-len(classes)))[truth.codes]


def refuse_strays(name: str, counts: Mapping[Any, int], classes: Sequence[Any]) -> None:
    """Refuse the values of a column, given with their counts, if some are no class."""
    places = zip(counts, places_among(counts, classes), strict=True)
    if strays := {value: counts[value] for value, place in places if place < 0}:
        raise InputError(
            "{name} holds {strays}, which is not among the classes {classes}. "
            "Correct or remove those rows, or add the class.",
            name=name,
            strays=list_counts(strays),
            classes=Listing(classes, quoted=True),
            about="classes",
        )


def present_classes(rows: Rows, reading: ClassReading) -> list[int]:
    """Give the positions of the classes that have a curve. Others are refused, unless skipped."""
    truth, classes = rows.truth, tuple(reading.columns)
    if truth.ndim == 1:
        sizes = totals(truth, len(classes))
        return with_both_sides(classes, sizes, len(rows) - sizes, reading.absent)
    columns = truth.T.view(np.int8)  # to be compared with a number, booleans would be widened
    sides = np.array([[np.count_nonzero(flags == side) for side in (1, 0)] for flags in columns])
    return with_both_sides(classes, sides[:, 0], sides[:, 1], reading.absent)


def with_both_sides(classes: Sequence[Any], sizes: Array, rests: Array, absent: str) -> list[int]:
    """Do the same given the number of rows in each class, and in its rest."""
    if len(classes) < 2:
        raise UndefinedError(
            "The outcome has only the class {classes}. At least two are needed.",
            classes=Listing(classes, quoted=True),
            about="truth",
        )
    present = np.flatnonzero((sizes > 0) & (rests > 0)).tolist()
    if len(present) == len(classes) or (present and absent == "skip"):
        return present
    if not present:
        raise UndefinedError(
            "No class or label has both positive and negative rows, so there is no curve.",
            about="truth",
        )
    if empty := [label for label, n in zip(classes, sizes, strict=True) if not n]:
        raise UndefinedError(
            "There are no rows of class {classes}, so its curve and the averages are undefined. "
            "In Python, absent='skip' averages over the others.",
            classes=Listing(empty, quoted=True),
            about="truth",
        )
    raise UndefinedError(
        "Every row has the label {classes}, so its curve and the averages are undefined. "
        "In Python, absent='skip' averages over the others.",
        classes=Listing([c for c, n in zip(classes, rests, strict=True) if not n], quoted=True),
        about="truth",
    )


def model_name(columns: Sequence[str]) -> str:
    """Name a model by what the names of its columns share."""
    if len(columns) == 1:
        return columns[0]
    before, after = shared_words(columns)
    return before.strip(" _.-:([") or after.strip(" _.-:)]") or "scores"


def unused_columns(keys: Sequence[Any], used: Sequence[Any]) -> tuple[Caution, ...]:
    """Say which of the columns given belong to no class."""
    unused = [key for key in keys if key not in used]
    why = Caution(
        "unused-columns",
        "No class of the outcome is named in {columns}, so that was left out.",
        columns=Listing(unused, quoted=True),
    )
    return (why,) if unused else ()
