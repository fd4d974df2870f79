"""The AUC of each group of a Dataset: groups are regrouped into pieces that fit in memory."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from rocwise.io.files import Table
from rocwise.io.out_of_core.columns import Columns, as_piece, as_rows
from rocwise.io.out_of_core.source import BYTES_PER_RANKED_ROW, LargeSource
from rocwise.io.out_of_core.stream import Piece
from rocwise.measures.areas.grouped import GroupAreas, group_areas
from rocwise.ranking.threads import thread_count
from rocwise.results.arrays import Array, Ints
from rocwise.validation.spelling import key_for


def out_of_core_areas(
    source: LargeSource, by: str, counts: Mapping[Any, int]
) -> tuple[GroupAreas, list[int]]:
    """Give the areas of the groups, which ``counts`` lists with their rows, in one regrouping.

    Also give the positions of the groups that are too large for a piece. They have their sizes,
    but their areas are left to be found one at a time.
    """
    rows = np.array(list(counts.values()))
    most = max(1, source.dataset.memory // (2 * thread_count() * BYTES_PER_RANKED_ROW))
    huge = rows > most
    piece_of = np.where(huge, -1, np.where(huge, 0, rows).cumsum() // most)
    positions = {key_for(counts)(label): i for i, label in enumerate(counts)}
    read = partial(_read, source.columns, by, positions)
    stream = source.dataset.stream([*source.columns.names, by], read)
    pieces, totals = stream.regroup(partial(_partition, piece_of), int(piece_of.max()) + 1)
    values = np.full(len(rows), np.nan)
    for groups, found in pieces.fold(partial(_areas, source.lower)) or []:
        values[groups] = found
    sizes, positives, negatives = totals
    too_large = np.flatnonzero(huge & (positives > 0) & (negatives > 0)).tolist()
    return GroupAreas(values, sizes.astype(np.int64), positives, negatives), too_large


def _read(columns: Columns, by: str, positions: Mapping[Any, int], table: Table) -> Piece | None:
    if (rows := columns.read(table).rows) is None:
        return None
    labels, key = table.labels(by, as_written=True), key_for(positions)
    group = np.array([positions.get(key(value), -1) for value in labels.values])[labels.codes]
    return as_piece(rows) | {"group": rows.cut(group)}


def _partition(piece_of: Ints, batch: Piece) -> tuple[list[tuple[int, Piece]], Array]:
    rows, group = as_rows(batch), batch["group"]
    totals = [
        np.bincount(group, w, len(piece_of)) for w in (rows.count, *rows.split(rows.total_weight))
    ]
    keys = piece_of[group]
    order = keys.argsort(kind="stable")
    found, starts = np.unique(keys[order], return_index=True)
    pieces = [
        (key, {name: column[members] for name, column in batch.items()})
        for key, members in zip(found.tolist(), np.split(order, starts[1:]), strict=True)
        if key >= 0
    ]
    return pieces, np.array(totals, float)


def _areas(lower: bool, piece: Piece) -> list[tuple[slice, Array]]:
    """Judge the groups of a piece, which are consecutive."""
    first, last = int(piece["group"].min()), int(piece["group"].max())
    found = group_areas(as_rows(piece), piece["group"] - first, last - first + 1, lower)
    return [(slice(first, last + 1), found.values)]
