"""Tallying a stream of batches."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any, Self

from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.i18n import Option, _
from rocwise.io.state import Saveable, State
from rocwise.ranking.merging import Entries, Headcount
from rocwise.ranking.source import TallySource
from rocwise.validation.batches import as_flags, merge_counts
from rocwise.validation.binary import Reading, binary_rows, check_class_sizes
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.options import check_flag
from rocwise.validation.outcome import one_or_several, split_values
from rocwise.validation.sample import no_rows, require_complete

_LEAST_PENDING = 1 << 14


class Accumulator(Saveable):
    """An exact curve from batches, in memory that follows the number of distinct scores.

    The result does not depend on how the rows were batched or ordered. An Accumulator pickles,
    so workers can fill their own and `merge` them. Give each thread its own.

    Attributes
    ----------
    positive, negative, lower
        As in `roc`.

    Examples
    --------
    >>> total = Accumulator().update([0, 0], [0.1, 0.7]).update([1, 1], [0.6, 0.9])
    >>> total.curve().auc().value
    0.75
    """

    __module__ = "rocwise"  # the name in pickles

    def __init__(self, *, positive: Any = None, negative: Any = None, lower: bool = False) -> None:
        check_flag("lower", lower)
        self.positive, self.negative, self.lower = positive, negative, bool(lower)
        self._labels: dict[Any, int] = {}
        self._words: Mapping[Any, str] = {}
        self._headcount = Headcount()
        self._parts: list[Entries] = []  # the merged entries, then those not yet merged
        self._pending = 0

    def update(self, truth: Any, score: Any, weight: Any = None) -> Self:
        """Add a batch of lists, arrays, series or CPU tensors. A refused batch adds nothing.

        Returns
        -------
        Accumulator
            This one, so that calls chain.
        """
        check_aligned(truth, score, weight)
        labels, scores = as_labels(truth, "truth"), as_numbers(score, "score")
        if len(labels) == len(scores) == 0:
            return self
        counts = self._checked(labels.counts(), scores.words)
        flags = as_flags(labels, self.positive, self.negative)
        weights = None if weight is None else as_numbers(weight, "weight")
        require_complete(labels, scores, weights)
        rows, _ = binary_rows(flags, scores, weight=weights)
        parts = [Entries.of(rows)] if len(rows) else []
        return self._add(counts, scores.words, Headcount.of(rows), parts)

    def merge(self, other: "Accumulator") -> Self:
        """Add the rows of another Accumulator, which is left as it is.

        Returns
        -------
        Accumulator
            This one, so that calls chain.
        """
        for option in ("positive", "negative", "lower"):
            if getattr(self, option) != getattr(other, option, self):
                raise InputError(
                    "Only Accumulators made with the same {option} can be merged.",
                    option=Option(option),
                )
        if not other._labels:
            return self
        counts = self._checked(other._labels, other._words)
        return self._add(counts, other._words, other._headcount, other._parts)

    def curve(self) -> Curve:
        """Rank all rows so far.

        Returns
        -------
        Curve
            Later batches do not change it.
        """
        if not self._labels:
            raise no_rows()
        classes = split_values("truth", self._labels, self.positive, self.negative)
        sizes = self._headcount.sizes
        check_class_sizes(sizes.n_positive, sizes.n_negative)
        self._compact()
        source = TallySource([self._parts[0].tally(self.lower)], self.lower, sizes)
        positive, negative = map(one_or_several, classes)
        return Curve(source, Reading("score", positive, negative, self._words))

    def __repr__(self) -> str:
        return _("Accumulator of {n:,} rows", n=self._headcount.n)

    def _state(self) -> State:
        self._compact()
        return {
            "positive": self.positive,
            "negative": self.negative,
            "lower": self.lower,
            "labels": self._labels,
            "words": self._words,
            "totals": list(astuple(self._headcount)),
            "parts": [{"scores": part.scores, "amounts": part.amounts} for part in self._parts],
        }

    def _restore(self, state: State) -> None:
        self.positive, self.negative = state["positive"], state["negative"]
        self.lower, self._labels, self._words = state["lower"], state["labels"], state["words"]
        self._headcount = Headcount(*state["totals"])
        self._parts = [Entries(part["scores"], part["amounts"]) for part in state["parts"]]
        self._pending = sum(map(len, self._parts[1:]))

    def _checked(self, counts: dict[Any, int], words: Mapping[Any, str]) -> dict[Any, int]:
        if self._labels and words != self._words:
            raise InputError(
                "All batches must have numbers as scores, or all the same ordered categories.",
                about="score",
            )
        merged = merge_counts(self._labels, counts)
        if len(merged) > 1:
            split_values("truth", merged, self.positive, self.negative)
        return merged

    def _add(
        self,
        labels: dict[Any, int],
        words: Mapping[Any, str],
        headcount: Headcount,
        parts: list[Entries],
    ) -> Self:
        if len({part.scores.dtype for part in (*self._parts[-1:], *parts)}) > 1:
            parts, self._parts = [Entries.merged([*self._parts, *parts])], []
        self._labels, self._words, self._headcount = labels, words, self._headcount + headcount
        self._pending += sum(map(len, parts))
        self._parts += list(parts)
        # Merging only when as much again has come keeps the whole cost at n log n.
        if self._parts and self._pending > max(_LEAST_PENDING, len(self._parts[0])):
            self._compact()
        return self

    def _compact(self) -> None:
        if len(self._parts) > 1:
            self._parts = [Entries.merged(self._parts)]
        self._pending = 0
