"""Bringing models onto the rows, and the labels of those rows, that all of them have."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.inference.pairing import on_shared_rows
from rocwise.ranking.rows import Rows
from rocwise.results.caution import Caution
from rocwise.validation.class_names import places_among
from rocwise.validation.multiclass import UNKNOWN
from rocwise.validation.multilabel import known_cells


def on_shared_cells(
    every: Sequence[Rows], classes: Sequence[Sequence[Any]]
) -> tuple[list[Rows], tuple[Caution, ...]]:
    """Do as `on_shared_rows`. A label that one model lacks in a row is unknown there for all."""
    if all(known_cells(rows.truth) is None for rows in every):
        return on_shared_rows(every, classes)
    blank = [replace(rows, truth=np.zeros(rows.truth.shape, bool)) for rows in every]
    fewer, cautions = on_shared_rows(blank, classes)
    every = [
        rows if few.kept is None else rows.take(rows.cut(few.kept))
        for rows, few in zip(every, fewer, strict=True)
    ]
    places = [np.array(places_among(own, classes[0])) for own in classes]
    unknown = np.logical_or.reduce(
        [rows.truth[:, at.argsort()] == UNKNOWN for rows, at in zip(every, places, strict=True)]
    )
    every = [
        replace(rows, truth=np.where(unknown[:, at], np.int8(UNKNOWN), rows.truth))
        for rows, at in zip(every, places, strict=True)
    ]
    return on_shared_rows(every, classes)[0], cautions
