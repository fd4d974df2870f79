"""What `compare` asks of a result other than a Curve."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from rocwise.i18n import Message
from rocwise.inference.influence import StandardError
from rocwise.ranking.source import Sizes
from rocwise.results.caution import Caution
from rocwise.results.comparison import Comparison
from rocwise.results.estimate import Alternative, Estimate


class Widening(Protocol):
    """Evidence that a standard error is too small. That of a paired difference is a difference."""

    def __sub__(self, other: Self) -> Self: ...

    def widened(self, error: StandardError) -> StandardError:
        """Give the same standard error if it will do, or else a larger or an undefined one."""

    def label(self, test: Message) -> Message:
        """Name a test that was widened."""


class Measure(NamedTuple):
    """A metric's value, and each independent unit's influence on it as `influence.units` gives.

    ``reach`` is the largest difference that two values can have. ``most_df`` limits the degrees of
    freedom of a variance that rests on few subjects.
    """

    estimate: Estimate
    sizes: Sizes
    units: Callable[[], Any]
    reach: float = 1.0
    most_df: float = math.inf
    widening: Widening | None = None


def macro_df(smallest: float, sizes: Sizes) -> float:
    """Give half the subjects of the ``smallest`` class, or half the clusters' degrees of freedom.

    That class has a full weight in a macro average, and few of its subjects make the variance.
    The halves were set by simulation.
    """
    return max(1, min(smallest, sizes.df) / 2)


class Comparable:
    """A result that can be compared.

    ``_metrics`` has the options of each metric. The first metric is the default. ``_takes_ci``
    says that `_measure` offers a choice of interval for the AUC, and ``_widens`` that it may give
    a `Widening`, unless it is asked for ``ci="wald"``.
    """

    __slots__ = ()

    _metrics: ClassVar[Mapping[str, tuple[str, ...]]]
    _takes_ci: ClassVar[bool] = False
    _widens: ClassVar[bool] = False

    def _measure(self, metric: str, level: float, **options: Any) -> Measure:
        raise NotImplementedError

    def _paired(self, others: Sequence[Self]) -> tuple[Sequence[Self], tuple[Caution, ...]]:
        """Give this result and the others on their common rows, having checked that they match."""
        raise NotImplementedError

    def _test(self, others: Sequence[Self], paired: bool) -> Message | None:
        """Name the test if it is not Wald's, having refused results that it cannot compare."""
        return None

    def _exact(
        self,
        other: Self,
        metric: str,
        level: float,
        alternative: Alternative,
        margin: float | None,
        **options: Any,
    ) -> Comparison | None:
        """Give a paired test that is better than Wald's, if the metric has one."""
        return None
