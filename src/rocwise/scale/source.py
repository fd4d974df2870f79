"""The source for a Dataset: it chooses the cheapest exact plan for what is asked."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Option
from rocwise.inputs.binary import Reading, check_class_sizes
from rocwise.inputs.outcome import one_or_several, split_values
from rocwise.inputs.sample import missing_values, no_rows
from rocwise.ranking.ranges import Ranges
from rocwise.ranking.source import COUNTS, Influence, Need, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.ranking.threads import thread_count
from rocwise.results.arrays import Floats
from rocwise.scale.columns import Batch, Columns, as_piece, as_rows
from rocwise.scale.dataset import Dataset
from rocwise.scale.plans import Held, Ranged
from rocwise.scale.stream import Piece, Stream
from rocwise.scale.survey import Survey

T = TypeVar("T")

BYTES_PER_RANKED_ROW = 200  # a range, its full tally and a statistic's arrays


class LargeSource:
    """Rows outside memory. Making one takes a pass, which refuses what the door would refuse."""

    rows = None

    def __init__(self, dataset: Dataset, columns: Columns, lower: bool, missing: str) -> None:
        self.dataset, self.lower = dataset, lower
        survey = self.survey = (
            dataset.stream(columns.names, columns.read).fold(Survey.of) or Survey()
        )
        self.reading = _checked(survey, columns, missing)
        assert survey.scores is not None
        self._scores, self.sizes = survey.scores, survey.headcount.sizes
        self.columns = replace(columns, dtype=self._scores.sample.dtype)
        self.weighted = columns.soft or columns.weight is not None
        self._plans: dict[bool, Held | Ranged] = {}
        self._planning = threading.Lock()

    def __reduce__(self) -> Any:
        return LargeSource, (self.dataset, self.columns, self.lower, "drop")

    def map(self, work: Callable[[Tally], T], need: Need = COUNTS) -> list[T]:
        return self._plan(need).map(work, need)

    def on_rows_of(self, others: Sequence["LargeSource"]) -> "LargeSource":
        """Give this source on the rows that the others kept too."""
        for other in others:
            same = (
                self.columns.subjects == other.columns.subjects
                and self.reading[1:3] == other.reading[1:3]
            )
            if not (same and self.dataset.same_rows(other.dataset)):
                raise InputError(
                    "Paired curves that are not in memory must be made from the same {data}, with "
                    "the same outcome and weights. For separate samples use {option}.",
                    data=Option("data"),
                    option=Option("paired", False),
                    about="paired",
                )
        lacking = {name for other in others for name in other.survey.gaps} - set(self.columns.names)
        if not lacking:
            return self
        columns = replace(self.columns, also=(*self.columns.also, *sorted(lacking)))
        return LargeSource(self.dataset, columns, self.lower, "drop")

    def squared_differences(
        self, other: Source, influence: Influence, other_influence: Influence
    ) -> tuple[float, float]:
        if not isinstance(other, LargeSource) or self.columns.soft:
            raise UnsupportedError(
                "A paired comparison outside memory needs two curves on the same table, "
                "and hard labels.",
                about="paired",
            )
        columns = replace(self.columns, also=(*self.columns.also, other.columns.score))
        pieces = self._pieces(columns, partial(_with_other, other.columns))
        pieces = self._plan(COUNTS).annotate(pieces, "score", influence)
        pieces = other._plan(COUNTS).annotate(pieces, "other", other_influence)
        positives, negatives = np.asarray(pieces.fold(_squared_differences)).tolist()
        return positives, negatives

    def _pieces(self, columns: Columns, cut: Callable[[Batch], Piece | None]) -> Stream:
        return self.dataset.stream(columns.names, columns.read).map(cut)

    def _plan(self, need: Need) -> Held | Ranged:
        scores = self._scores
        held = scores.entries is not None or (scores.of_positives is not None and not need.every)
        with self._planning:
            if held not in self._plans:
                pieces = self._pieces(self.columns, _own_piece)
                if scores.entries is not None:
                    self._plans[held] = Held(scores.entries.tally(self.lower), self.lower)
                elif held and scores.of_positives is not None:
                    self._plans[held] = Held.around(scores.of_positives, pieces, self.lower)
                else:
                    self._plans[held] = Ranged.of(self._ranges(), pieces, self.lower)
            return self._plans[held]

    def _ranges(self) -> Ranges:
        """Cut the rows into even ranges: a million each, or more while there would be over 500."""
        rows = self._scores.rows
        most = self.dataset.memory / (thread_count() * BYTES_PER_RANKED_ROW)
        n = math.ceil(rows / max(8, min(most, max(1 << 20, rows / 500))))
        fine = self._scores.quantiles(4 * n)
        # A score that holds a good part of a range is only counted.
        return Ranges.of(fine[3::4][: max(1, n - 1)], alone=fine[1:][fine[1:] == fine[:-1]])


def _checked(survey: Survey, columns: Columns, missing: str) -> Reading:
    """Raise the error that the same rows would raise in memory, or say how they were read."""
    if not survey.read:
        raise no_rows()
    gaps = [
        (name, survey.gaps[name]) for name in dict.fromkeys(columns.names) if name in survey.gaps
    ]
    cautions = (missing_values(gaps, survey.dropped, survey.read, missing),) if gaps else ()
    classes: Any = [1], [0]
    if not columns.soft:
        classes = split_values(columns.truth, survey.labels, columns.positive, columns.negative)
    sizes = survey.headcount.sizes
    check_class_sizes(sizes.n_positive, sizes.n_negative)
    positive, negative = map(one_or_several, classes)
    return Reading(columns.score, positive, negative, {}, survey.dropped, cautions)


def _own_piece(batch: Batch) -> Piece | None:
    return None if batch.rows is None else as_piece(batch.rows)


def _with_other(other: Columns, batch: Batch) -> Piece | None:
    if batch.rows is None:
        return None
    return as_piece(batch.rows) | {
        "other": batch.others[other.score].astype(other.dtype, copy=False)
    }


def _squared_differences(piece: Piece) -> Floats:
    rows = as_rows(piece)
    terms = rows.per_unit(piece["score"] - piece["other"])
    return np.array([dot(terms * member, terms) for member in rows.split(None)])
