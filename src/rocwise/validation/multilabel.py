"""Validating an outcome with a column per label, in which any cell may be missing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.results.arrays import Array, Bools
from rocwise.validation.class_names import namings, places_among
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.multiclass import UNKNOWN, assign_columns, label_names
from rocwise.validation.outcome import binary_outcome, list_counts


def label_columns(
    truths: Sequence[Any], scores: Sequence[Any], labels: Sequence[Any] | None
) -> dict[Any, Any]:
    """Give each label the key of its score, in the order of the truth's columns.

    Keys are names, or positions if there are none. ``labels`` are those that the caller listed.
    """
    own = label_names(truths)
    named = isinstance(truths[0], str) and isinstance(scores[0], str)
    if labels is None:
        matched = assign_columns(scores, own, None if named else own)
        return {label: matched[label] for label in own}
    label_of = {key: label for label, key in assign_columns(truths, labels, labels).items()}
    assign_columns(range(len(truths)), (), labels)  # every column must have a label
    ordered = [label_of[key] for key in truths]
    if named and namings(scores, own):
        matched = assign_columns(scores, own, None)
        return {label: matched[name] for label, name in zip(ordered, own, strict=True)}
    return assign_columns(scores, ordered, ordered)


def label_flags(
    labels: Sequence[Labels], scores: Sequence[Numbers], missing: str, ignore_index: Any
) -> Array:
    """Give the ``truth`` of `validation.multiclass`. A cell without a score is `UNKNOWN` too."""
    columns, negatives = [], set()
    for label, score in zip(labels, scores, strict=True):
        [place] = [-1] if ignore_index is None else places_among([ignore_index], label.values)
        # A missing label has the code -1, so NaN can be ignored too.
        ignored = label.codes == place if place >= 0 or ignore_index != ignore_index else False
        gaps = [
            gap & np.logical_not(ignored)
            for gap in (label.missing, score.missing)
            if gap is not None
        ]
        if missing == "raise" and any(gap.any() for gap in gaps):
            raise InputError(
                "The label {name} or its score is missing in {n:,} rows. To judge each label on "
                "the rows that have it, use {option}.",
                name=label.name,
                n=int(np.count_nonzero(np.logical_or.reduce(gaps))),
                option=Option("missing", "drop"),
                about="missing",
            )
        if place >= 0:
            label = replace(label, codes=np.where(ignored, -1, label.codes))
        flags = _has_label(label)
        negatives |= {0, -1} & set(label.counts())
        if unknown := [gap for gap in (label.missing, score.missing) if gap is not None]:
            flags = np.where(np.logical_or.reduce(unknown), np.int8(UNKNOWN), flags)
        columns.append(flags)
    if len(negatives) > 1:
        raise InputError(
            "Some labels hold 0 and others -1. If -1 means unknown, say so with {option}.",
            option=Option("ignore_index", -1),
            about="ignore_index",
        )
    return np.stack(columns).T


def known_cells(truth: Array) -> Bools | None:
    """Mark the cells of a ``truth`` whose label is known; ``None`` if it can have no others."""
    return truth != UNKNOWN if truth.ndim == 2 and truth.dtype != bool else None


def _has_label(label: Labels) -> Bools:
    try:
        return binary_outcome(label).is_positive
    except InputError:
        raise not_0_or_1(label) from None


def not_0_or_1(label: Labels) -> InputError:
    return InputError(
        "The label {name} must be 0 or 1, but holds {found}. Name a value that means unknown "
        "with {option}.",
        name=label.name,
        found=list_counts(label.counts()),
        option=Option("ignore_index"),
        about="truth",
    )
