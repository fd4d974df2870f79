"""The source for a Dataset: it chooses the cheapest exact plan for what is asked."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Option
from rocwise.io.out_of_core.columns import Batch, Columns, as_piece, as_rows
from rocwise.io.out_of_core.dataset import Dataset
from rocwise.io.out_of_core.plans import Held, Ranged
from rocwise.io.out_of_core.scans import BYTES_PER_CELL
from rocwise.io.out_of_core.stream import Piece, Stream
from rocwise.io.out_of_core.survey import Survey
from rocwise.ranking.ranges import Ranges
from rocwise.ranking.source import COUNTS, Influence, Need
from rocwise.ranking.tally import Tally, dot
from rocwise.ranking.threads import thread_count
from rocwise.results.arrays import Floats
from rocwise.validation.batches import as_flags
from rocwise.validation.binary import Reading, check_class_sizes
from rocwise.validation.column import Labels
from rocwise.validation.outcome import one_or_several, split_values
from rocwise.validation.sample import missing_values, no_rows

T = TypeVar("T")

BYTES_PER_RANKED_ROW = 200  # a range, its full tally and a statistic's arrays


class LargeSource:
    """Rows outside memory. Making one takes a pass, which validates them as in memory.

    Some of the rows of a source that was validated take its ``reading``, and may lack a class.
    """

    rows = None

    def __init__(
        self,
        dataset: Dataset,
        columns: Columns,
        lower: bool,
        missing: str,
        reading: Reading | None = None,
    ) -> None:
        self.dataset, self.lower = dataset, lower
        survey = self.survey = (
            dataset.stream(columns.names, columns.read).fold(Survey.of) or Survey()
        )
        self.reading = reading or _checked(survey, columns, missing)
        assert survey.scores is not None
        self._scores, self.sizes = survey.scores, survey.headcount.sizes
        self.columns = replace(columns, dtype=self._scores.sample.dtype)
        self.weighted = columns.soft or columns.weight is not None
        self._plans: dict[bool, Held | Ranged] = {}
        self._planning = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        # Unpickling must read no rows: an error there ends a Pool's worker, and its caller waits.
        return vars(self) | {"_plans": {}, "_planning": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _planning=threading.Lock())

    def map(self, work: Callable[[Tally], T], need: Need = COUNTS) -> list[T]:
        return self._plan(need).map(work, need)

    def on_rows_of(self, others: Sequence["LargeSource"]) -> "LargeSource":
        """Give this source on the rows that the others kept too."""
        for other in others:
            if not (
                isinstance(other, LargeSource)
                and self.dataset.same_rows(other.dataset)
                and self.columns.subjects == other.columns.subjects
                and self.reading.positive == other.reading.positive
            ):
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

    def sum_of_squares(self, terms: Sequence[tuple["LargeSource", Influence]]) -> float:
        """Carry the rows through each source's ranking in turn, adding up their influences."""
        if self.columns.soft:
            raise UnsupportedError(
                "A paired comparison of soft labels needs the rows in memory.", about="paired"
            )
        every = [source.columns for source, _ in terms]
        also = dict.fromkeys([*self.columns.also, *(columns.score for columns in every)])
        pieces = self._pieces(replace(self.columns, also=tuple(also)), partial(_all_of, every))
        for place, (source, influence) in enumerate(terms):
            pieces = source._plan(COUNTS).annotate(pieces.map(partial(_turn_to, place)), influence)
        return float(pieces.fold(_sum_of_squares) or 0)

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
        size = BYTES_PER_RANKED_ROW + BYTES_PER_CELL * len(self.columns.also)
        most = self.dataset.memory / (thread_count() * size)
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


def _all_of(every: Sequence[Columns], batch: Batch) -> Piece | None:
    """Give the rows with a numbered truth and score for each curve."""
    if (rows := batch.rows) is None:
        return None
    assert isinstance(batch.truth, Labels)
    piece = as_piece(rows)
    for place, columns in enumerate(every):
        truth = as_flags(batch.truth, columns.positive, columns.negative).codes == 1
        piece[f"truth{place}"] = truth if rows.kept is None else truth[rows.kept]
        piece[f"score{place}"] = batch.others[columns.score].astype(columns.dtype, copy=False)
    return piece


def _turn_to(place: int, piece: Piece) -> Piece:
    """Put one curve's columns in the lead, and set aside the influence that was there."""
    turned = piece | ({"earlier": _influence(piece)} if place else {})
    for name in ("truth", "score"):
        turned[name] = turned.pop(f"{name}{place}")
    return turned


def _influence(piece: Piece) -> Floats:
    return piece["score"] + piece.get("earlier", 0)


def _sum_of_squares(piece: Piece) -> float:
    terms = as_rows(piece).per_unit(_influence(piece))
    return dot(terms, terms)
