"""Bringing curves onto the rows that they have in common."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.inference.influence import Pairable
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array
from rocwise.results.caution import Caution
from rocwise.validation.binary import require_both_classes
from rocwise.validation.class_names import places_among

if TYPE_CHECKING:
    from rocwise.curve import Curve

C = TypeVar("C", bound="Curve")


def on_common_rows(curves: Sequence[C]) -> tuple[list[C], tuple[Caution, ...]]:
    """Cut curves down to the rows that all of them kept, and check that those are the same rows."""
    every = [rows for curve in curves if (rows := curve.source.rows) is not None]
    if len(every) < len(curves):
        return _outside_memory(curves)
    common, cautions = common_rows(every)
    paired = []
    for curve, rows in zip(curves, common, strict=True):
        if rows is not curve.source.rows:
            require_both_classes(rows)
            curve = type(curve)(ArraySource(rows, curve.lower), curve.reading, curve.frame_kind)
        paired.append(curve)
    return paired, cautions


def common_rows(every: Sequence[Rows]) -> tuple[Sequence[Rows], tuple[Caution, ...]]:
    """Do the same for rows; those that lose none are returned as they are."""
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
    _check_same_index(every)
    cautions: tuple[Caution, ...] = ()
    if masks := [rows.kept for rows in every if rows.kept is not None]:
        common = np.logical_and.reduce(masks)
        n = int(np.count_nonzero(common))
        if any(len(rows) > n for rows in every):
            every = [rows if len(rows) == n else rows.take(rows.cut(common)) for rows in every]
            cautions = (_fewer_rows(n, len(common)),)
    every = every[0].together(every)
    for rows in every[1:]:
        _check_same_subjects(every[0], rows)
    return every, cautions


def on_shared_rows(
    every: Sequence[Rows], classes: Sequence[Sequence[Any]]
) -> tuple[list[Rows], tuple[Caution, ...]]:
    """Do as `common_rows` for rows whose truths number their classes each in its own order."""
    spelt_alike = []
    for rows, own in zip(every, classes, strict=True):
        places = np.array(places_among(own, classes[0]))
        truth = places[rows.truth] if rows.truth.ndim == 1 else rows.truth[:, places.argsort()]
        spelt_alike.append(replace(rows, truth=truth))
    common, cautions = common_rows(spelt_alike)
    shared = []
    for rows, fewer in zip(every, common, strict=True):
        if fewer.kept is not None and len(fewer) < len(rows):
            rows = rows.take(rows.cut(fewer.kept))
        shared.append(rows)
    return shared, cautions


def _outside_memory(curves: Sequence[C]) -> tuple[list[C], tuple[Caution, ...]]:
    sources: list[Any] = [curve.source for curve in curves]
    large: list[Any] = [source for source in sources if isinstance(source, Pairable)]
    if not large:
        return list(curves), ()  # only counts: a test that needs rows will say so
    common = [source.on_rows_of(sources) for source in large]
    paired = [type(c)(s, c.reading, c.frame_kind) for c, s in zip(curves, common, strict=True)]
    survey = common[0].survey
    fewer = any(source.survey.used > survey.used for source in sources)
    return paired, (_fewer_rows(survey.used, survey.read),) if fewer else ()


def _fewer_rows(n: int, rows: int) -> Caution:
    return Caution(
        "common-rows",
        "The comparison uses the {n:,} of {rows:,} rows that are complete for every score.",
        n=n,
        rows=rows,
    )


def _check_same_index(every: Sequence[Rows]) -> None:
    indexes = [rows.index for rows in every if rows.index is not None]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise InputError(
            "These results come from pandas data with different indexes, so their rows may not "
            "be the same subjects. Put the data in one order with .sort_index(), pass "
            ".to_numpy() to pair them by position, or use {option} for separate samples.",
            option=Option("paired", False),
            about="paired",
        )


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
