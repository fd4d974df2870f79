"""The source protocol: what a statistic may ask of arrays, a tally, files or Spark."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from rocwise.ranking.tally import Tally, join
from rocwise.ranking.threads import each
from rocwise.results.arrays import Floats

if TYPE_CHECKING:
    from rocwise.ranking.rows import Rows

T = TypeVar("T")

# How much a statistic moves per unit of weight added to a positive, and to a negative, at each
# entry of a block.
Influence = Callable[[Tally], tuple[Floats, Floats]]


class Need(NamedTuple):
    """What work needs beyond the pooled counts. A source may give more."""

    scores: bool = False
    every: bool = False  # an entry for every distinct score, with no pooling
    squares: bool = False


COUNTS = Need()
CORNERS = Need(scores=True)
EVERY_SCORE = Need(scores=True, every=True)
EVERYTHING = Need(scores=True, every=True, squares=True)


@dataclass(frozen=True, slots=True)
class Sizes:
    """How many subjects a ranking holds, whatever their weights.

    An effective size is (sum of weights)^2 / (sum of squared weights) (Kish 1965, Survey Sampling),
    over the independent units of a class: its subjects, or its clusters if there are any.
    """

    n: int
    n_positive: float
    n_negative: float
    effective_positive: float
    effective_negative: float
    clusters: int | None = None
    most_df: float = math.inf  # where a few large estimated weights make most of a variance

    @property
    def smaller(self) -> float:
        """The effective size of the smaller class."""
        return min(self.effective_positive, self.effective_negative)

    @property
    def effective(self) -> float:
        """The number of independent, equally weighted subjects that the sample is worth."""
        return min(self.effective_positive + self.effective_negative, self.clusters or math.inf)

    @property
    def df(self) -> float:
        """The degrees of freedom of a variance: with clusters, one less than there are."""
        return min(self.clusters - 1 if self.clusters else math.inf, self.most_df)

    @property
    def correction(self) -> float:
        """The factor ``m / (m - 1)`` for a sum of squares over all units, whatever their class."""
        units = self.clusters or self.n
        return units / max(units - 1, 1)

    @property
    def corrections(self) -> tuple[float, float]:
        """The factor ``m / (m - 1)`` that makes each class's sum of squares unbiased."""
        positive, negative = self.effective_positive, self.effective_negative
        return positive / (positive - 1), negative / (negative - 1)


class Source(Protocol):
    """Anything that can yield the blocks of a tally, in order."""

    @property
    def lower(self) -> bool:
        """Whether lower scores mean positive, and so come first."""

    @property
    def weighted(self) -> bool:
        """Whether the tally holds sampling weights or soft labels rather than whole counts."""

    @property
    def sizes(self) -> Sizes: ...

    @property
    def rows(self) -> "Rows | None":
        """The rows, if they are in memory. The source is then an `ArraySource`."""

    def map(self, work: Callable[[Tally], T], need: Need = COUNTS) -> list[T]:
        """Apply ``work`` to each block and give the results in order.

        Work may run on other threads or machines, so it must be a pure function that pickles.
        No block is empty, a tie never spans two, and two calls with the same ``need.scores``
        and ``need.every`` cut the blocks in the same places.
        """


def whole(source: Source, need: Need = COUNTS) -> Tally:
    """Gather all the blocks into one tally in memory."""
    return join(source.map(_itself, need))


def _itself(block: Tally) -> Tally:
    return block


@dataclass(frozen=True, slots=True, eq=False)
class TallySource:
    """Blocks that are already tallied, with every score."""

    blocks: Sequence[Tally]
    lower: bool
    sizes: Sizes
    rows: None = None

    @property
    def weighted(self) -> bool:
        return self.blocks[0].squares is not None

    def map(self, work: Callable[[Tally], T], need: Need = COUNTS) -> list[T]:
        return each(work, self.blocks)


@dataclass(frozen=True, slots=True, eq=False)
class WithoutRows:
    """A source of independent subjects whose order means nothing, so that only its tally shows."""

    ranked: Source
    rows: None = None

    @property
    def lower(self) -> bool:
        return self.ranked.lower

    @property
    def weighted(self) -> bool:
        return self.ranked.weighted

    @property
    def sizes(self) -> Sizes:
        return self.ranked.sizes

    def map(self, work: Callable[[Tally], T], need: Need = COUNTS) -> list[T]:
        return self.ranked.map(work, need)
