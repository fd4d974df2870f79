"""A number with its uncertainty."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from rocwise.i18n import Message, _
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.lazy import Lazy

Alternative = Literal["two-sided", "greater", "less"]


@dataclass(frozen=True, slots=True)
class Interval:
    """Confidence limits.

    Attributes
    ----------
    low, high, se : float or None
        ``None`` where undefined, with the reason in ``cautions``.
    method : Message or None
        The method that gave them.
    """

    low: float | None = None
    high: float | None = None
    se: float | None = None
    method: Message | None = None
    cautions: tuple[Caution, ...] = ()


NO_INTERVAL = Interval()


class Estimate:
    """A value with its confidence interval and cautions, which are computed when first used.

    It works with ``float()``, format specs, ``round()``, comparisons and arithmetic, all on
    ``value``. Arithmetic gives a plain number, with no interval.

    Attributes
    ----------
    name : str
        What is estimated, in English.
    value : float
    low, high : float or None
        The confidence limits. If they are undefined, a caution says why.
    se : float or None
        The standard error, where the method has one.
    level : float
        The confidence level.
    method : str or None
        The English name of the interval's method.
    cautions : tuple of Caution

    Examples
    --------
    >>> auc = Estimate("AUC", 0.7314, Interval(0.6192, 0.8201, 0.0517, Message("DeLong")))
    >>> auc
    AUC 0.731 (95% CI 0.619 to 0.820, DeLong)
    >>> f"{auc:.1%}"
    '73.1%'
    """

    __slots__ = ("__weakref__", "_cautions", "_interval", "_level", "_name", "_value")

    def __init__(
        self,
        name: str,
        value: float,
        interval: Interval | Callable[[], Interval] = NO_INTERVAL,
        level: float = 0.95,
        cautions: tuple[Caution, ...] | Callable[[], tuple[Caution, ...]] = (),
    ) -> None:
        self._name, self._value, self._level = name, float(value), level
        self._interval: Lazy[Interval] = Lazy(interval)
        self._cautions: Lazy[tuple[Caution, ...]] = Lazy(cautions)

    @property
    def name(self) -> str:
        return self._name

    @property
    def value(self) -> float:
        return self._value

    @property
    def level(self) -> float:
        return self._level

    @property
    def interval(self) -> Interval:
        return self._interval()

    @property
    def low(self) -> float | None:
        return self.interval.low

    @property
    def high(self) -> float | None:
        return self.interval.high

    @property
    def se(self) -> float | None:
        return self.interval.se

    @property
    def method(self) -> str | None:
        method = self.interval.method
        return None if method is None else method.english

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self._cautions() + self.interval.cautions

    @property
    def decimals(self) -> int:
        """Decimals to show: three, or as many as tell the limits apart and the value from 1."""
        low, high = self.low, self.high
        width = abs(self._value) if low is None or high is None else high - low
        decimals = min(10, max(3, 1 - math.floor(math.log10(width)))) if 0 < width < 1 else 3
        if 1e-10 < 1 - self._value < 0.999 * 10**-decimals:
            return min(10, 1 - math.floor(math.log10(1.001 * (1 - self._value))))
        return decimals

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        names = ("value", "low", "high", "se", "level", "method")
        return {name: getattr(self, name) for name in names}

    def complete(self) -> None:
        """Compute now whatever was put off, and so let go of the rows."""
        self.__reduce__()

    def _line(self) -> str:
        spec = f".{self.decimals}f"
        text = f"{_(self._name)} {self._value:{spec}}"
        if self.low is None or self.high is None:
            return text
        return _(
            "{estimate} ({level:g}% CI {low} to {high}, {method})",
            estimate=text,
            level=self._level * 100,
            low=format(self.low, spec),
            high=format(self.high, spec),
            method=self.interval.method,
        )

    def __repr__(self) -> str:
        return with_cautions(self._line(), self.cautions)

    def __format__(self, spec: str) -> str:
        return format(self._value, spec) if spec else self._line()

    def __reduce__(self) -> tuple[Any, ...]:
        return Estimate, (self._name, self._value, self.interval, self._level, self._cautions())

    def __float__(self) -> float:
        return self._value

    def __hash__(self) -> int:
        return hash(self._value)

    def __eq__(self, other: Any) -> bool:
        return self._value == (other.value if isinstance(other, Estimate) else other)

    def __lt__(self, other: Any) -> bool:
        return self._value < float(other)

    def __le__(self, other: Any) -> bool:
        return self._value <= float(other)

    def __gt__(self, other: Any) -> bool:
        return self._value > float(other)

    def __ge__(self, other: Any) -> bool:
        return self._value >= float(other)

    def __round__(self, digits: int | None = None) -> float:
        return round(self._value, digits)

    def __add__(self, other: Any) -> Any:
        return self._value + other

    def __radd__(self, other: Any) -> Any:
        return other + self._value

    def __sub__(self, other: Any) -> Any:
        return self._value - other

    def __rsub__(self, other: Any) -> Any:
        return other - self._value

    def __mul__(self, other: Any) -> Any:
        return self._value * other

    def __rmul__(self, other: Any) -> Any:
        return other * self._value

    def __truediv__(self, other: Any) -> Any:
        return self._value / other

    def __rtruediv__(self, other: Any) -> Any:
        return other / self._value

    def __neg__(self) -> float:
        return -self._value
