"""The first pass: all checks on the rows, and what it takes to plan the later passes."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from rocwise.io.out_of_core.columns import Batch
from rocwise.io.out_of_core.stream import added
from rocwise.ranking.merging import Entries, Headcount
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array, Floats
from rocwise.validation.batches import merge_counts
from rocwise.validation.column import Labels

FEW_SCORES = 1 << 16  # up to here the first pass keeps the whole tally
RARE_POSITIVES = 1 << 17  # and up to here the scores of the positives
BATCH_SAMPLE = 4096
WHOLE_SAMPLE = 1 << 17


@dataclass(frozen=True, slots=True)
class Scores:
    """What is known of some rows' scores.

    Each score of ``sample`` stands for ``stands_for`` rows. ``entries`` and ``of_positives`` are
    ``None`` once there are too many.
    """

    sample: Array
    stands_for: Floats
    entries: Entries | None
    of_positives: Array | None

    @classmethod
    def of(cls, rows: Rows) -> Self:
        sample = rows.score[:: max(1, len(rows) // BATCH_SAMPLE) | 1].copy()
        ranked = np.sort(sample)
        # Where most of the sample is distinct, so are too many of the rows for a tally to pay.
        repeats = 16 * np.count_nonzero(ranked[1:] == ranked[:-1]) > len(sample)
        entries = Entries.of(rows) if repeats or len(rows) <= FEW_SCORES else None
        is_positive = rows.truth > 0 if rows.soft else rows.truth
        rare = np.count_nonzero(is_positive) <= RARE_POSITIVES
        stands_for = np.full(len(sample), len(rows) / len(sample))
        return cls(sample, stands_for, _if_few(entries), rows.score[is_positive] if rare else None)

    def __add__(self, other: Self) -> Self:
        sample = np.concatenate([self.sample, other.sample])
        stands_for = np.concatenate([self.stands_for, other.stands_for])
        entries = of_positives = None
        if self.entries is not None and other.entries is not None:
            entries = _if_few(Entries.merged([self.entries, other.entries]))
        if self.of_positives is not None and other.of_positives is not None:
            of_positives = np.concatenate([self.of_positives, other.of_positives])
            of_positives = of_positives if len(of_positives) <= RARE_POSITIVES else None
        both = type(self)(sample, stands_for, entries, of_positives)
        if len(sample) <= 4 * WHOLE_SAMPLE:
            return both
        evenly = np.full(WHOLE_SAMPLE, both.rows / WHOLE_SAMPLE)
        return type(self)(both.quantiles(WHOLE_SAMPLE), evenly, entries, of_positives)

    @property
    def rows(self) -> float:
        return float(self.stands_for.sum())

    def quantiles(self, n: int) -> Array:
        """Give ``n`` scores in rising order, at evenly spaced quantiles of the rows."""
        order = self.sample.argsort()
        below = self.stands_for[order].cumsum()
        return self.sample[order[below.searchsorted((np.arange(n) + 0.5) * (below[-1] / n))]]


def _if_few(entries: Entries | None) -> Entries | None:
    return entries if entries is not None and len(entries) <= FEW_SCORES else None


@dataclass(frozen=True, slots=True)
class Survey:
    """What adds up over the batches. ``gaps`` counts the missing values of each column."""

    read: int = 0
    dropped: int = 0
    gaps: Counter[str] = field(default_factory=Counter)
    labels: dict[Any, int] = field(default_factory=dict)
    used: int = 0
    headcount: Headcount = field(default_factory=Headcount)
    scores: Scores | None = None

    @classmethod
    def of(cls, batch: Batch) -> Self:
        labels = batch.truth.counts() if isinstance(batch.truth, Labels) else {}
        account = len(batch.truth), batch.dropped, Counter(batch.gaps), labels
        if batch.rows is None:
            return cls(*account)
        return cls(*account, len(batch.rows), Headcount.of(batch.rows), Scores.of(batch.rows))

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.read + other.read,
            self.dropped + other.dropped,
            self.gaps + other.gaps,
            merge_counts(self.labels, other.labels),
            self.used + other.used,
            self.headcount + other.headcount,
            added(self.scores, other.scores),
        )
