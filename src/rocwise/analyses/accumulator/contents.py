"""All that an Accumulator has been given, and the rankings of it."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.accumulator.batch import (
    Batch,
    Piece,
    Settings,
    Shape,
    check_same_axes,
    naming_padding,
)
from rocwise.analyses.accumulator.store import RowStore, as_rows, joined, length
from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.state import State
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.merging import Entries, Headcount, exactly
from rocwise.ranking.source import Source, TallySource, WithoutRows
from rocwise.ranking.transpose import transposed
from rocwise.validation.batches import merge_counts
from rocwise.validation.binary import Reading, check_class_sizes
from rocwise.validation.multiclass import UNKNOWN, ClassReading, with_both_sides
from rocwise.validation.outcome import one_or_several, split_values

if TYPE_CHECKING:
    from rocwise.analyses.accumulator.on_disk import DiskRanker
    from rocwise.analyses.multiclass.result import Multiclass

_BYTES_PER_CELL = 40  # a score in memory, with its ranking
_BYTES_PER_ENTRY = 400  # a tallied score, while parts are merged and as many again wait
_LEAST_SAMPLE = 1 << 14


class Contents:
    """Rows that are only copied until they are ranked, and ``parts``: rows that were tallied.

    Rows are tallied early if their scores repeat, unless intervals will need them: those of
    several classes or labels, and those in clusters.
    """

    def __init__(self, settings: Settings, memory: int) -> None:
        self.settings, self._memory = settings, memory
        width = max(1, len(settings.columns))
        self.store = RowStore(max(1, memory // (_BYTES_PER_CELL * width)), width)
        self.parts: list[Entries] = []  # those merged, then those not yet merged
        self.headcount = Headcount()  # of the parts
        self.counts: dict[Any, int] = {}
        self.words: Mapping[Any, str] = {}
        self.clusters: list[Any] = []  # the name of each, if it has one
        self._cluster_codes: dict[Any, int] = {}
        self._dtype: Any = None  # which holds all the scores
        self._shape: Shape = ()  # of the last batch without named clusters

    def __len__(self) -> int:
        return self.headcount.n + len(self.store)

    def add(self, batch: Batch) -> None:
        check_same_axes(self._shape, batch.shape)
        self._add([batch.piece], batch.counts, batch.words, batch.clusters)
        self._shape = batch.shape or self._shape

    def add_plain(self, truth: Any, score: Any) -> bool:
        """Take the usual batch with the fewest steps, or say that it needs the full checks.

        That is arrays of floats and of 0 or 1, like those before them, for which there is room.
        """
        counts = self.counts
        if not (
            type(truth) is type(score) is np.ndarray
            and truth.ndim == 1
            and truth.shape == score.shape
            and truth.dtype.kind in "biuf"
            and score.dtype.kind == "f"
            and counts.keys() == {0, 1}
        ):
            return False
        flags = truth if truth.dtype.kind == "b" else truth == 1
        piece, positives = {"truth": flags, "score": score}, int(np.count_nonzero(flags))
        if not self.store.has_room(piece) or (
            flags is not truth and np.count_nonzero(truth != 0) != positives
        ):
            return False
        if not len(score) or (lowest := score[score.argmin()]) != lowest:  # argmin finds a NaN
            return False
        self.store.append(piece)
        counts[1] += positives
        counts[0] += len(flags) - positives
        return True

    def merge(self, other: "Contents") -> None:
        if len(other):
            rows, tallied = other.store.pieces, (list(other.parts), other.headcount)
            self._add(rows, other.counts, other.words, list(other.clusters), *tallied)

    def curve(self) -> Curve:
        settings, pieces = self.settings, self.store.pieces
        classes = split_values("truth", self.counts, settings.positive, settings.negative)
        source: Source
        if self.store.on_disk or len(self.store) + sum(map(len, self.parts)) > self.store.limit:
            source = self._from_disk(pieces)
        elif not self.parts:
            source = ArraySource(as_rows(joined(pieces)), settings.lower)
            # The rows are hidden, so that nothing depends on whether they were tallied early.
            source = source if self.clusters else WithoutRows(source)
        else:
            self._tally_held()
            self._merge_parts()
            tally = self.parts[0].tally(settings.lower)
            source = TallySource([tally], settings.lower, self.headcount.sizes)
        check_class_sizes(source.sizes.n_positive, source.sizes.n_negative)
        positive, negative = map(one_or_several, classes)
        return Curve(source, Reading("score", positive, negative, self.words))

    def multiclass(self) -> "Multiclass":
        from rocwise.analyses.multiclass.result import Multiclass

        settings, pieces = self.settings, self.store.pieces
        kind, names = "multilabel" if settings.labels else "classes", settings.columns
        columns = {label: str(label) for label in names}
        reading = ClassReading("scores", kind, columns, absent=settings.absent, subjects=len(self))
        if self.store.on_disk:
            ranker = self._ranker()
            sources = [ranker.source(pieces, column) for column in range(len(names))]
            sides = np.array([(s.sizes.n_positive, s.sizes.n_negative) for s in sources]).T
            present = with_both_sides(names, sides[0], sides[1], settings.absent)
            return Multiclass._from_sources(
                {i: sources[i] for i in present}, reading, "polars", None
            )
        rows = as_rows(joined(pieces))
        rows = replace(rows, score=transposed(rows.score).T)
        if settings.labels:
            flags = transposed(rows.truth).T
            rows.truth = flags if flags.min() == UNKNOWN else flags.view(bool)
        return Multiclass._from_rows(rows, reading, settings.lower, "polars")

    def state(self) -> State:
        self._tally_repeats()
        self._merge_parts()
        return {
            "labels": self.counts,
            "words": self.words,
            "totals": list(astuple(self.headcount)),
            "parts": [{"scores": part.scores, "amounts": part.amounts} for part in self.parts],
            "rows": self.store.pieces,
            "clusters": self.clusters,
        }

    def restore(self, state: State) -> None:
        parts = [Entries(part["scores"], part["amounts"]) for part in state["parts"]]
        rows = state.get("rows", []), state["labels"], state["words"], state.get("clusters", [])
        self._add(*rows, parts, Headcount(*state["totals"]))

    def _add(
        self,
        pieces: Sequence[Piece],
        counts: dict[Any, int],
        words: Mapping[Any, str],
        clusters: Sequence[Any],
        parts: Sequence[Entries] = (),
        headcount: Headcount | None = None,
    ) -> None:
        """Check that some rows go with those so far, and only then add them."""
        if not (pieces := [piece for piece in pieces if length(piece)]) and not parts:
            return
        counts = self._checked(counts, words, bool(clusters))
        dtype = self._common_type([p["score"] for p in pieces] + [p.scores for p in parts])
        codes = np.array([self._code_of(name) for name in clusters], np.intp)
        for piece in pieces:
            if not self.store.has_room(piece):
                self._tally_repeats()
            self.store.add(piece | {"cluster": codes[piece["cluster"]]} if clusters else piece)
        self.counts, self.words, self._dtype = counts, words, dtype
        if headcount is not None:
            self._add_parts(parts, headcount)

    def _checked(self, counts: dict[Any, int], words: Mapping[Any, str], clustered: bool) -> Any:
        if self._dtype is not None and words != self.words:
            raise InputError(
                "All batches must have numbers as scores, or all the same ordered categories.",
                about="score",
            )
        if self._dtype is not None and clustered != bool(self.clusters):
            raise InputError(
                "Some batches have clusters and others none. The items of a batch with several "
                "axes, such as images, are clusters. Give {option} with every batch.",
                option=Option("cluster"),
                about="cluster",
            )
        merged = merge_counts(self.counts, counts)
        if len(merged) > 1:
            with naming_padding(merged):
                split_values("truth", merged, self.settings.positive, self.settings.negative)
        return merged

    def _common_type(self, scores: list[Any]) -> Any:
        """Give the type that holds these scores and all before them, if none would be rounded."""
        types = {each.dtype for each in scores} | ({self._dtype} - {None})
        if len(types) == 1:
            return types.pop()
        dtype = np.result_type(*types)
        if dtype != self._dtype:
            scores += [p["score"] for p in self.store.pieces] + [p.scores for p in self.parts]
        for each in scores:
            if each.dtype.kind != "f":
                exactly(each, dtype)
        return dtype

    def _code_of(self, name: Any) -> int:
        """Number a cluster. One that has no name is always new."""
        new = len(self.clusters)
        code = new if name is None else self._cluster_codes.setdefault(name, new)
        if code == new:
            self.clusters.append(name)
        return code

    def _tally_repeats(self) -> None:
        """Tally the rows in memory if most scores of a sample of them come more than once."""
        if self.settings.columns or self.clusters or not (held := self.store.held):
            return
        if sum(map(len, self.parts)) * _BYTES_PER_ENTRY > self._memory:
            return
        score = held[-1]["score"]
        sample = np.sort(score[:: min(17, 1 + len(score) // _LEAST_SAMPLE)])
        if 2 * np.count_nonzero(sample[1:] == sample[:-1]) > len(sample):
            self._tally_held()

    def _tally_held(self) -> None:
        every = [as_rows(piece) for piece in self.store.held]
        parts, headcount = list(map(Entries.of, every)), sum(map(Headcount.of, every), Headcount())
        self.store.drop_held()
        self._add_parts(parts, headcount)

    def _add_parts(self, parts: Sequence[Entries], headcount: Headcount) -> None:
        self.parts, self.headcount = [*self.parts, *parts], self.headcount + headcount
        # Merging only when as much again has come keeps the whole cost at n log n.
        if self.parts and sum(map(len, self.parts)) >= 2 * len(self.parts[0]):
            self._merge_parts()

    def _merge_parts(self) -> None:
        if len(self.parts) > 1:
            self.parts = [Entries.merged(self.parts)]

    def _ranker(self) -> "DiskRanker":
        from rocwise.analyses.accumulator.on_disk import DiskRanker

        return DiskRanker(self._memory, self._dtype, self.settings.lower)

    def _from_disk(self, pieces: Sequence[Piece]) -> Source:
        ranker = self._ranker()
        if self.clusters:
            return ranker.source(pieces)
        sizes = (self.headcount + ranker.headcount(pieces)).sizes
        return TallySource(ranker.tally(pieces, self.parts), self.settings.lower, sizes)
