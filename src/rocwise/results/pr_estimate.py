"""A precision-recall area, which means little without its baseline."""

from collections.abc import Callable
from typing import Any

from rocwise.i18n import _
from rocwise.results.estimate import Estimate
from rocwise.results.lazy import Lazy


class PrEstimate(Estimate):
    """An `Estimate` of a precision-recall area.

    Attributes
    ----------
    baseline : float
        The area that a score without skill would have: the prevalence.
    """

    __slots__ = ("_baseline",)

    def __init__(self, baseline: float | Callable[[], float], *estimate: Any) -> None:
        super().__init__(*estimate)
        self._baseline: Lazy[float] = Lazy(baseline)

    @property
    def baseline(self) -> float:
        return self._baseline()

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            Those of an Estimate, and ``baseline``.
        """
        return super().to_dict() | {"baseline": self.baseline}

    def _line(self) -> str:
        return _("{area}; baseline {baseline:#.3g}", area=super()._line(), baseline=self.baseline)

    def __reduce__(self) -> tuple[Any, ...]:
        return PrEstimate, (self.baseline, *super().__reduce__()[1])
