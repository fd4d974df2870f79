"""The door for follow-up times, events and one score."""

from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.inputs.binary import Reading
from rocwise.inputs.column import Labels, Numbers
from rocwise.inputs.convert import as_labels, as_numbers, check_aligned
from rocwise.inputs.outcome import Outcome, binary_outcome, list_counts
from rocwise.inputs.sample import sample
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats


def followed_rows(
    time: Any,
    event: Any,
    score: Any,
    named: tuple[Any, Any],
    design: tuple[Any, Any, Any],
    missing: str,
) -> tuple[Rows, Floats, Reading]:
    """Give the complete rows, whose truth is the event, and their times.

    ``named`` holds the values for the event and for censoring, and ``design`` the counts, weights
    and clusters.
    """
    check_aligned(time, event, score, *design)
    times, events = as_numbers(time, "time"), as_labels(event, "event")
    scores = as_numbers(score, "score", copy=True)
    used = sample((times, events, scores), *design, missing)
    _check_times(times)
    outcome = event_outcome(events, *named)
    cautions = times.cautions + scores.cautions + used.cautions
    return (
        used.rows(outcome.is_positive, scores.values),
        used.cut(times.values).astype(float),
        Reading(scores.name, *outcome[1:], scores.words, used.dropped, cautions),
    )


def _check_times(times: Numbers) -> None:
    if cell := times.first((times.values < 0) | (times.values == np.inf)):
        raise InputError(
            "{name} holds {value:g} in row {row:,} of the data. "
            "Follow-up times must be finite and not negative.",
            about="time",
            **cell,
        )


def event_outcome(events: Labels, positive: Any, negative: Any) -> Outcome:
    """Tell events from censorings. A code other than 0 and 1 is refused unless it is named."""
    if events.values == (0, 1):
        return binary_outcome(events, positive, negative)
    counts = events.counts()
    if len(counts) > 2:
        raise InputError(
            "The event column {name} has the codes {found}. Use 1 for the event and 0 for "
            "censoring: competing risks are not supported.",
            name=events.name,
            found=list_counts(counts),
            about="event",
        )
    coded = any(not isinstance(value, str) and value not in (0, 1) for value in counts)
    if coded and positive is None and negative is None:
        raise InputError(
            "The event column {name} has the codes {found}. Use 1 for the event and 0 for "
            "censoring, or name the event's code with {option}.",
            name=events.name,
            found=list_counts(counts),
            option=Option("positive"),
            about="positive",
        )
    return binary_outcome(events, positive, negative)
