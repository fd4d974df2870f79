"""Bringing curves onto the rows that they have in common."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from rocwise.api.base import CurveBase
from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.inputs.binary import require_both_classes
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array, Bools
from rocwise.results.caution import Caution

C = TypeVar("C", bound=CurveBase)


def on_common_rows(curves: Sequence[C]) -> tuple[list[C], tuple[Caution, ...]]:
    """Cut curves down to the rows that all of them kept, and check that those are the same rows.

    Curves whose rows are not in memory are returned as they are: their sources pair themselves.
    """
    every = [rows for curve in curves if (rows := curve.source.rows) is not None]
    if len(every) < len(curves):
        return list(curves), ()
    lengths = {len(rows if rows.kept is None else rows.kept) for rows in every}
    if len(lengths) > 1:
        raise InputError(
            "Paired curves must come from the same rows, but these come from {shortest:,} and "
            "{longest:,}. For separate samples use {option}.",
            shortest=min(lengths),
            longest=max(lengths),
            option=Option("paired", False),
            about="paired",
        )
    cautions: tuple[Caution, ...] = ()
    if masks := [rows.kept for rows in every if rows.kept is not None]:
        common = np.logical_and.reduce(masks)
        n = int(np.count_nonzero(common))
        if any(len(rows) > n for rows in every):
            curves = [_cut(curve, rows, common) for curve, rows in zip(curves, every, strict=True)]
            every = [rows for curve in curves if (rows := curve.source.rows) is not None]
            why = Caution(
                "common-rows",
                "The comparison uses the {n:,} of {rows:,} rows that are complete for every score.",
                n=n,
                rows=len(common),
            )
            cautions = (why,)
    for rows in every[1:]:
        _check_same_subjects(every[0], rows)
    return list(curves), cautions


def _cut(curve: C, rows: Rows, common: Bools) -> C:
    rows = rows.take(common if rows.kept is None else common[rows.kept])
    require_both_classes(rows)
    return type(curve)(ArraySource(rows, curve.lower), curve.reading, curve.frame_kind)


def _check_same_subjects(a: Rows, b: Rows) -> None:
    for name in ("truth", "count", "weight", "cluster"):
        if not _same(getattr(a, name), getattr(b, name)):
            raise InputError(
                "Paired curves must describe the same subjects in the same order, but they "
                "differ in {name}. Give both the same, or use {option} for separate samples.",
                name=name,
                option=Option("paired", False),
                about="paired",
            )


def _same(a: Array | None, b: Array | None) -> bool:
    return a is b or (a is not None and b is not None and np.array_equal(a, b))
