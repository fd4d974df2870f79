"""What every part of a Curve shares: its source and how the input was understood."""

from typing import Any, Self

from rocwise.ranking.source import Need, Source
from rocwise.results.caution import Caution
from rocwise.validation.binary import Reading

FEW_SCORES = 5


class CurveBase:
    """A ranking, with the facts that its results are reported with."""

    __slots__ = ("frame_kind", "reading", "source")

    def __init__(self, source: Source, reading: Reading, frame_kind: str = "polars") -> None:
        self.source, self.reading, self.frame_kind = source, reading, frame_kind

    @property
    def name(self) -> str:
        """The name of the score."""
        return self.reading.name

    @property
    def positive(self) -> Any:
        """The outcome value that means positive."""
        return self.reading.positive

    @property
    def negative(self) -> Any:
        """The outcome value that means negative, or a tuple of them."""
        return self.reading.negative

    @property
    def lower(self) -> bool:
        """Whether lower scores mean positive."""
        return self.source.lower

    @property
    def n(self) -> int:
        """The number of subjects used."""
        return self.source.sizes.n

    @property
    def n_positive(self) -> float:
        """The number of positive subjects; with soft labels, the sum of their shares."""
        return self.source.sizes.n_positive

    @property
    def n_negative(self) -> float:
        """The number of negative subjects."""
        return self.source.sizes.n_negative

    @property
    def n_dropped(self) -> int:
        """The number of rows left out for a missing value."""
        return self.reading.dropped

    @property
    def cautions(self) -> tuple[Caution, ...]:
        """What to know about the input before trusting any result from it."""
        return self.reading.cautions + _few_scores(self.source)

    def _as_risk(self) -> Self:
        """Give the curve on which the scores are judged as predicted risks."""
        return self


def _few_scores(source: Source) -> tuple[Caution, ...]:
    if sum(source.map(len)) >= FEW_SCORES:
        return ()
    distinct = sum(source.map(len, Need(every=True)))
    if distinct == 1:
        return (Caution("constant-score", "Every row has the same score, so it separates nobody."),)
    if distinct == 2:
        why = Caution(
            "two-scores",
            "The score has only two distinct values, so its AUC is the balanced accuracy of one "
            "cut-off. If these are predicted classes, use the scores behind them.",
        )
    else:
        why = Caution(
            "few-scores",
            "The score has only {n} distinct values, so the curve is a few straight pieces and "
            "may understate a finer measurement.",
            n=distinct,
        )
    return (why,) if distinct < FEW_SCORES else ()
