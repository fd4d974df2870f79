"""From a long or a wide table to the cases that each reader rated in each modality."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rocwise.analyses.readers.names import NO_MODALITIES, find, split_names
from rocwise.curve import Curve
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import Message, Option
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Bools, Ints
from rocwise.validation.binary import Reading
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.outcome import Outcome, binary_outcome

MOST_READINGS = 2_000  # readers times modalities
MOST_VALUES = 20_000_000  # those times cases, which is the size of the array of influences


class Key(NamedTuple):
    """A reader in a modality. With one modality that the table does not name, that is ``None``."""

    modality: Any
    reader: Any

    @property
    def text(self) -> Message:
        if self.modality is None:
            return Message("reader {reader!r}", reader=self.reader)
        return Message(
            "reader {reader!r} in the modality {modality!r}",
            reader=self.reader,
            modality=self.modality,
        )


class Ratings(NamedTuple):
    """One reader's ROC curve in one modality, with the case of each of its rows."""

    cases: Ints
    curve: Curve


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The columns of a reader study. ``row_numbers`` are those by which errors name the rows.

    Without ``reader``, each column of ratings is a reader, or a reader in one of ``modalities``.
    With it and several columns, each column is a modality. Without ``case``, a row is a case.
    """

    truth: Labels
    ratings: Sequence[Numbers]
    lower: Sequence[bool]
    reader: Labels | None
    case: Labels | None
    modality: Labels | None
    modalities: Sequence[Any]
    algorithm: Any
    row_numbers: Ints


class Arranged(NamedTuple):
    """The ratings in the order of the report, and whether each case is positive."""

    ratings: dict[Key, Ratings]
    is_positive: Bools
    positive: Any
    negative: Any


def arrange(layout: Layout, positive: Any = None, negative: Any = None) -> Arranged:
    """Check the table, and part it by reader and modality. A row that lacks a value is skipped."""
    _check_shape(layout)
    outcome = binary_outcome(layout.truth, positive, negative)
    usable = layout.truth.codes >= 0
    for labels in filter(None, (layout.reader, layout.case, layout.modality)):
        usable &= labels.codes >= 0
    parts = list(_parts(layout, usable))
    codes = np.arange(len(usable)) if layout.case is None else layout.case.codes
    is_rated = np.zeros(int(codes.max()) + 1, bool)
    for _key, _place, rows in parts:
        is_rated[codes[rows]] = True
    cases, n_cases = (np.cumsum(is_rated) - 1)[codes], int(is_rated.sum())
    _check_size(len(parts), n_cases)
    is_positive = _truth_of_cases(layout, outcome, codes, usable)[is_rated]
    found: dict[Key, Ratings] = {}
    for key, place, rows in parts:
        if key in found:
            raise InputError(
                "Two columns hold the ratings of {key}. Rename one.", key=key.text, about="scores"
            )
        _check_once(layout, key, rows, cases[rows])
        truth, column = outcome.is_positive[rows], layout.ratings[place]
        _check_classes(layout, key, rows, truth)
        source = ArraySource(Rows(truth, column.values[rows]), layout.lower[place])
        reading = Reading(str(key.reader), outcome.positive, outcome.negative, column.words)
        found[key] = Ratings(cases[rows], Curve(source, reading))
    return Arranged(_ordered(found, layout), is_positive, outcome.positive, outcome.negative)


def _check_shape(layout: Layout) -> None:
    if layout.case is None and (layout.reader or layout.modality):
        raise InputError(
            "{option} needs {needed} as well.",
            option=Option("reader" if layout.reader else "modality"),
            needed=Option("case"),
            about="case",
        )
    if layout.reader and layout.modality and len(layout.ratings) > 1:
        raise InputError(
            "With {reader} and {modality}, give one column of ratings, not {n}.",
            reader=Option("reader"),
            modality=Option("modality"),
            n=len(layout.ratings),
            about="scores",
        )
    if layout.reader is None and len(layout.ratings) < 2:
        raise InputError(
            "A reader study needs the column that names the reader in {reader}, or else a column "
            "of ratings for each reader.",
            reader=Option("reader"),
            about="reader",
        )


def _parts(layout: Layout, usable: Bools) -> Iterator[tuple[Key, int, Ints]]:
    """Give each reader in each modality, with its column of ratings and its rows."""
    names = [column.name for column in layout.ratings]
    of_columns: Sequence[tuple[Any, Any]]
    if layout.reader is not None:
        of_columns = [(name if len(names) > 1 else None, None) for name in names]
    elif layout.modality is not None:
        of_columns = [(None, name) for name in names]
    else:
        of_columns = split_names(names, layout.modalities, layout.algorithm)
    groups = list(_groups(layout, usable))
    for place, (column, named) in enumerate(zip(layout.ratings, of_columns, strict=True)):
        for labelled, rows in groups:
            rated = rows if column.missing is None else rows[~column.missing[rows]]
            if len(rated):
                pairs = zip(labelled, named, strict=True)
                yield Key(*(own if label is None else label for label, own in pairs)), place, rated


def _groups(layout: Layout, usable: Bools) -> Iterator[tuple[Key, Ints]]:
    """Give the rows of each pair of values in the modality and reader columns."""
    columns, rows = (layout.modality, layout.reader), np.flatnonzero(usable)
    joint = np.zeros(len(rows), np.int64)
    for column in filter(None, columns):
        joint = joint * len(column.values) + column.codes[rows]
    joint = joint.astype(np.min_scalar_type(joint.max(initial=0)))  # short integers sort quickly
    order = joint.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(joint[order])) + 1
    _check_size(len(starts) + 1, 1)
    for part in np.split(rows[order], starts) if len(rows) else ():
        yield Key(*(None if c is None else c.values[c.codes[part[0]]] for c in columns)), part


def _ordered(found: dict[Key, Ratings], layout: Layout) -> dict[Key, Ratings]:
    """Order the modalities as given. Otherwise numbers rise, and words are as they first occur."""
    present = _in_order([key.modality for key in found], layout.modality)
    given = [each for each in layout.modalities if each != NO_MODALITIES]
    order = [*(find(each, present, "modalities") for each in given), *present]
    readers = _in_order([key.reader for key in found], layout.reader)
    keys = sorted(found, key=lambda key: (order.index(key.modality), readers.index(key.reader)))
    return {key: found[key] for key in keys}


def _in_order(names: list[Any], column: Labels | None) -> list[Any]:
    present = dict.fromkeys(names)
    if column is None:
        return list(present)
    if any(isinstance(each, str) for each in present):
        return [each for each in column.in_row_order() if each in present]
    return [each for each in column.values if each in present]


def _truth_of_cases(layout: Layout, outcome: Outcome, codes: Ints, usable: Bools) -> Bools:
    """Give the truth of each case, which must be the same in all of its rows."""
    rows = np.flatnonzero(usable)
    first = np.full(int(codes.max()) + 1, len(codes) - 1)
    np.minimum.at(first, codes[rows], rows)
    differs = outcome.is_positive[rows] != outcome.is_positive[first[codes[rows]]]
    if differs.any():
        row, truth = rows[differs.argmax()], layout.truth
        earlier = first[codes[row]]
        raise InputError(
            "The case {case!r} has the outcome {one!r} in row {first:,} but {other!r} in row "
            "{row:,}. A case has one true outcome: correct the row, or give different cases "
            "different names.",
            case=_case(layout, row),
            one=truth.values[truth.codes[earlier]],
            other=truth.values[truth.codes[row]],
            first=int(layout.row_numbers[earlier]),
            row=int(layout.row_numbers[row]),
            about="truth",
        )
    return outcome.is_positive[first]


def _check_once(layout: Layout, key: Key, rows: Ints, cases: Ints) -> None:
    counts = np.bincount(cases)
    if counts.max() > 1:
        twice = rows[cases == cases[(counts[cases] > 1).argmax()]]
        raise InputError(
            "Rows {first:,} and {row:,} both hold a rating of the case {case!r} by {key}. If "
            "another column tells them apart, name it in {modality} or {reader}, or keep one of "
            "its values; if not, remove one row.",
            first=int(layout.row_numbers[twice[0]]),
            row=int(layout.row_numbers[twice[1]]),
            case=_case(layout, twice[0]),
            key=key.text,
            modality=Option("modality"),
            reader=Option("reader"),
            about="case" if layout.modality else "modality",
        )


def _check_classes(layout: Layout, key: Key, rows: Ints, truth: Bools) -> None:
    positives = int(np.count_nonzero(truth))
    if min(positives, len(truth) - positives) < 2:
        raise UndefinedError(
            "The ratings of {key}, which begin in row {row:,}, are of {positives:,} positive and "
            "{negatives:,} negative cases. Each reader needs at least 2 of each: check the "
            "outcome and the spelling of the names, or leave this reader out.",
            key=key.text,
            row=int(layout.row_numbers[rows[0]]),
            positives=positives,
            negatives=len(truth) - positives,
            about="reader" if layout.reader else "scores",
        )


def _check_size(n_readings: int, n_cases: int) -> None:
    if not n_cases:
        raise InputError("No row holds both a rating and its outcome.", about="scores")
    if n_readings > MOST_READINGS or n_readings * n_cases > MOST_VALUES:
        raise UnsupportedError(
            "The table has {n:,} pairs of a reader and a modality. A reader study may have "
            "{most:,}, and {values:,} when multiplied by its cases. Check that {reader} and {case} "
            "name the right columns.",
            n=n_readings,
            most=MOST_READINGS,
            values=MOST_VALUES,
            reader=Option("reader"),
            case=Option("case"),
            about="reader",
        )


def _case(layout: Layout, row: int) -> Any:
    assert layout.case is not None
    return layout.case.values[layout.case.codes[row]]
