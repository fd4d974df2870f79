"""Validating follow-up times, events and scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array, Bools, Floats
from rocwise.validation.binary import Reading
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.outcome import (
    list_counts,
    listed,
    one_or_several,
    split_values,
    unknown_outcome,
)
from rocwise.validation.sample import sample
from rocwise.validation.spelling import label_key


class Followed(NamedTuple):
    """The complete rows, whose truth is the event. ``markers`` has names and values."""

    subjects: Rows
    time: Floats
    competing: Bools
    markers: list[tuple[str, Array]]
    reading: Reading


def followed_rows(
    time: Any,
    event: Any,
    scores: Sequence[Any],
    named: tuple[Any, Any, Any],
    design: tuple[Any, Any, Any],
    missing: str,
) -> Followed:
    """Check the columns. The first of ``scores`` is judged, and censoring may depend on any.

    ``named`` holds the values for the event, for censoring and for competing events, and
    ``design`` the counts, weights and clusters.
    """
    index = check_aligned(time, event, *scores, *design)
    times, events = as_numbers(time, "time"), as_labels(event, "event")
    score = as_numbers(scores[0], "score", copy=True)
    others = [as_numbers(other, "censoring_by", copy=True) for other in scores[1:]]
    used = sample((times, events, score, *others), *design, missing, index)
    check_times(times)
    positive, negative, competing = event_outcome(events, *named)
    subjects = used.rows(_holds(events, positive), score.values)
    classes = one_or_several(positive), one_or_several(negative)
    cautions = times.cautions + score.cautions + used.cautions
    return Followed(
        subjects,
        used.cut(times.values).astype(float),
        used.cut(_holds(events, competing)),
        [(score.name, subjects.score), *((other.name, used.cut(other.values)) for other in others)],
        Reading(score.name, *classes, score.words, used.dropped, cautions),
    )


def check_times(times: Numbers) -> None:
    """Refuse a time that is negative or infinite."""
    if cell := times.first((times.values < 0) | (times.values == np.inf)):
        raise InputError(
            "{name} holds {value:g} in row {row:,} of the data. "
            "Follow-up times must be finite and not negative.",
            about="time",
            **cell,
        )


def event_outcome(
    events: Labels, positive: Any, negative: Any, competing: Any
) -> tuple[list[Any], list[Any], list[Any]]:
    """Sort the codes into those of the event, of censoring and of competing events.

    A code other than 0 and 1 is refused unless the options leave it only one meaning.
    """
    found = events.counts()
    rivals = _competing_codes(events, competing, [*listed(positive), *listed(negative)])
    named = {label_key(value) for value in (*listed(positive), *listed(negative))}
    # A part of the rows, such as a subgroup, may lack a code that the column has.
    counts = {
        value: found.get(value, 0)
        for value in events.values
        if value not in rivals and (value in found or label_key(value) in named)
    }
    unnamed = [value for value in counts if label_key(value) not in named]
    if len(counts) > 2 and len(unnamed) > (positive is None or negative is None):
        # The example is the rarest code, since the commonest is more often the event itself.
        raise _third_code(events, min(unnamed, key=lambda value: (value in (0, 1), counts[value])))
    if not named and any(not isinstance(value, str) and value not in (0, 1) for value in counts):
        raise InputError(
            "The event column {name} has the codes {found}. Use 1 for the event and 0 for "
            "censoring, or name the event's code with {option}.",
            name=events.name,
            found=list_counts(found),
            option=Option("positive"),
            about="positive",
        )
    return *split_values(events.name, counts, positive, negative), rivals


def _competing_codes(events: Labels, competing: Any, taken: list[Any]) -> list[Any]:
    spelling = {label_key(value): value for value in events.values}
    for value in listed(competing):
        if label_key(value) not in spelling:
            raise unknown_outcome(value, events.name, events.counts(), "competing")
        if label_key(value) in map(label_key, taken):
            raise InputError(
                "{value!r} is named as a competing event, and also as the event or as censoring.",
                value=value,
                about="competing",
            )
    return list(dict.fromkeys(spelling[label_key(value)] for value in listed(competing)))


def _third_code(events: Labels, code: Any) -> InputError:
    return InputError(
        "The event column {name} has the codes {found}. Name the event's code with {positive}, "
        "and say what the others mean. An event that rules it out, such as death from another "
        "cause, is a competing risk: give it as in {competing}. If several codes count as the "
        "event, give them all to {positive}. If several only mean that follow-up ended, give "
        "them all to {negative}.",
        name=events.name,
        found=list_counts(events.counts()),
        positive=Option("positive"),
        competing=Option("competing", code),
        negative=Option("negative"),
        about="event",
    )


def _holds(events: Labels, values: list[Any]) -> Bools:
    return np.array([*(value in values for value in events.values), False])[events.codes]
