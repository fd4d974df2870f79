"""Checking a table with a row of four counts for each study."""

from collections.abc import Sequence

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.results.arrays import Floats
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.sample import MOST_SUBJECTS, check_lengths

LEAST_STUDIES = 3


def check_studies(counts: Sequence[Numbers], study: Labels | None, rows: Sequence[int]) -> None:
    """Refuse what cannot be pooled. ``counts`` are TP, FP, FN and TN; ``rows`` number the rows."""
    for column in counts:
        _check_counts(column, rows)
    tp, fp, fn, tn = as_cells(counts)
    if (empty := (tp + fn == 0) | (fp + tn == 0)).any():
        raise InputError(
            "The study in row {row} has nobody with the condition, or nobody without it, so it "
            "lacks a sensitivity or a specificity. Correct that row, or leave it out.",
            row=rows[int(empty.argmax())],
        )
    if len(rows) < LEAST_STUDIES:
        raise InputError(
            "A meta-analysis needs at least {least} studies, and the table has only {n} (rows "
            "{rows}). Report each study by itself instead.",
            least=LEAST_STUDIES,
            n=len(rows),
            rows=Listing(rows),
        )
    if study is not None:
        _check_names(study, rows)


def _check_counts(column: Numbers, rows: Sequence[int]) -> None:
    if column.missing is not None:
        raise InputError(
            "Row {row} of the column {column!r} has no count. Write 0 if it means nobody.",
            row=rows[int(column.missing.argmax())],
            column=column.name,
        )
    values = column.values.astype(float)
    if (wrong := (values < 0) | (values > MOST_SUBJECTS) | (values != values.round())).any():
        raise InputError(
            "Row {row} of the column {column!r} holds {value:g}, but a count of subjects is a "
            "whole number, 0 or more.",
            row=rows[int(wrong.argmax())],
            column=column.name,
            value=values[wrong][0],
        )


def _check_names(study: Labels, rows: Sequence[int]) -> None:
    seen: dict[int, int] = {}
    for code, row in zip(study.codes.tolist(), rows, strict=True):
        if code < 0:
            raise InputError("The study in row {row} has no name.", row=row, about="study")
        if seen.setdefault(code, row) != row:
            raise InputError(
                "Rows {first} and {second} both hold the study {name!r}, whose subjects would "
                "count twice. Keep one table for each study or, if the subjects differ, give the "
                "rows different names.",
                first=seen[code],
                second=row,
                name=study.values[code],
                about="study",
            )


def as_cells(counts: Sequence[Numbers]) -> Floats:
    """Give a row for each of the four cells."""
    check_lengths([(column.name, len(column)) for column in counts])
    return np.array([column.values for column in counts], float)
