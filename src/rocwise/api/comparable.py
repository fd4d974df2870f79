"""What `compare` asks of a result other than a Curve."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from rocwise.ranking.source import Sizes
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate


class Measure(NamedTuple):
    """A metric's value, and each independent unit's influence on it as `influence.units` gives."""

    estimate: Estimate
    sizes: Sizes
    units: Callable[[], Floats]


class Comparable:
    """A result whose metrics can be compared. ``_metrics`` lists the options of each."""

    __slots__ = ()

    _metrics: ClassVar[Mapping[str, tuple[str, ...]]]

    def _measure(self, metric: str, level: float, **options: Any) -> Measure:
        raise NotImplementedError

    def _paired(self, others: Sequence[Self]) -> tuple[Sequence[Self], tuple[Caution, ...]]:
        """Give this result and the others on their common rows, having checked that they match."""
        raise NotImplementedError
