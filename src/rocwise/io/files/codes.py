"""Numbers such as 999 that stand for a missing value, and what the user has said of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.files.numbers import Place
from rocwise.results.arrays import Array
from rocwise.results.caution import Caution
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.spelling import label_key

NO_CODE = "none"

_NINES = [10**digits - 1 for digits in range(2, 10)]
_USUAL = {*_NINES, *(-nines for nines in _NINES), -9, 997, 998, 9997, 9998, 999.9, -99.9, -999.9}
_FEWEST_MEASURED = 5


@dataclass(frozen=True, slots=True)
class Conventions:
    """What the user has said of a table: its decimal mark, and its codes for missing values.

    ``codes`` is by column; those under ``None`` hold for all columns. `NO_CODE` among them says
    that every other value is a measurement.
    """

    decimal: str | None = None
    codes: Mapping[str | None, Collection[float | str]] = field(default_factory=dict)

    def codes_of(self, column: str, *, shared: bool = True) -> list[float | str]:
        return [*self.codes.get(column, ()), *(self.codes.get(None, ()) if shared else ())]


def drop_coded_numbers(numbers: Numbers, codes: Collection[float | str]) -> Numbers:
    """Mark the rows that hold a code as missing, and say so."""
    missing, cautions = numbers.missing, list(numbers.cautions)
    for code in dict.fromkeys(code for code in codes if code != NO_CODE):
        rows = numbers.values == code
        if missing is not None:
            rows &= ~missing
        if rows.any():
            missing = rows if missing is None else missing | rows
            cautions.append(
                Caution(
                    "missing-code",
                    "In {column}, {value} was read as a code for a missing value (cells: "
                    "{count:,}).",
                    column=numbers.name,
                    value=code,
                    count=int(rows.sum()),
                )
            )
    return replace(numbers, missing=missing, cautions=tuple(cautions))


def drop_coded_labels(labels: Labels, codes: Collection[float | str]) -> Labels:
    """Make the labels that are codes missing."""
    coded = set(codes) - {NO_CODE}
    if not coded:
        return labels
    kept = np.array([label_key(value) not in coded for value in labels.values] + [False])
    recode = np.where(kept, kept.cumsum() - 1, -1)
    values = tuple(labels.values[at] for at in np.flatnonzero(kept))
    return Labels(labels.name, recode[labels.codes], values)


def refuse_likely_codes(numbers: Numbers, labelled: Collection[float], place: Place) -> None:
    """Stop at a usual code, or a ``labelled`` value, that lies far from the other values."""
    values = numbers.values if numbers.missing is None else numbers.values[~numbers.missing]
    if len(values) <= _FEWEST_MEASURED:
        return
    suspects = _USUAL
    if labelled and 2 * len(labelled) < len(np.unique(values)):  # a measurement, not a rating
        suspects = _USUAL | set(labelled)
    if suspects.isdisjoint((values.min().item(), values.max().item())):
        return
    if not (found := _far_codes(values, suspects)):
        return
    rows = np.isin(numbers.values, found)
    if numbers.missing is not None:
        rows &= ~numbers.missing
    codes = [f"{code:.10g}" for code in found]
    given = ",".join(codes)
    raise InputError(
        "The column {column!r} holds {codes}, far from its other values (first in row {row}; "
        "cells: {count:,}). If that is a code for a missing value, give {everywhere}, or {here} "
        "for this column alone. If it was really measured, give {real}.",
        column=numbers.name,
        codes=Listing(codes),
        row=place.row_number(int(rows.argmax())),
        count=int(rows.sum()),
        everywhere=Option("missing_code", given),
        here=Option("missing_code", f"{numbers.name}={given}"),
        real=Option("missing_code", f"{numbers.name}={NO_CODE}"),
        about="missing_code",
    )


def _far_codes(values: Array, suspects: Collection[float]) -> list[float]:
    """Give the suspects that a gap separates from all the other values.

    The gap is judged against the range of the others. It must be wider for a single value among
    whole numbers, since the tail of a skewed marker can land on 99 by chance.
    """
    distinct, counts = np.unique(values.astype(np.float64), return_counts=True)
    is_suspect = np.isin(distinct, list(suspects))
    others = distinct[~is_suspect]
    if len(others) < 2 or counts[~is_suspect].sum() < _FEWEST_MEASURED:
        return []
    low, high, are_whole = others[0], others[-1], (others == np.rint(others)).all()

    def is_far(code: float, count: int) -> bool:
        gap = (high - low) * (1 if are_whole and count == 1 else 0.5)
        if code < 0:
            return code < low - gap or (low >= 0 and (code <= -9 or not are_whole))
        return code > max(high + gap, 1.5 * high)

    pairs = zip(distinct[is_suspect].tolist(), counts[is_suspect], strict=True)
    return [code for code, count in pairs if is_far(code, count)]
