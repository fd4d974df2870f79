"""The result of testing two estimates against each other."""

from dataclasses import dataclass
from typing import Any

from rocwise.i18n import Message, _
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate


def p_text(p_value: float | None) -> str:
    """Write a p-value as journals print it.

    >>> p_text(0.027176), p_text(1e-9), p_text(0.0499)
    ('p = 0.027', 'p < 0.001', 'p = 0.0499')
    """
    if p_value is None:
        return _("p undefined")
    if p_value < 0.001:
        return "p < 0.001"
    # Rounding must not carry a value across 0.05.
    decimals = next((d for d in range(3, 9) if round(p_value, d) != 0.05), 3)
    return f"p = {p_value:.{decimals}f}"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Comparison:
    """Two estimates, their difference (first minus second) and a test of it.

    ``n`` counts the rows used: the common ones if paired, those of both samples if not.
    """

    difference: Estimate
    first: Estimate
    second: Estimate
    n: int
    statistic: float | None
    p_value: float | None
    test: Message
    paired: bool
    alternative: str = "two-sided"
    df: float | None = None
    cautions: tuple[Caution, ...] = ()

    @property
    def method(self) -> str:
        """The English name of the test."""
        return self.test.english

    def to_dict(self) -> dict[str, Any]:
        """Give the fields as plain values, at full precision."""
        estimates = ("difference", "first", "second")
        plain = ("n", "statistic", "df", "p_value", "method", "paired", "alternative")
        return {name: getattr(self, name).to_dict() for name in estimates} | {
            name: getattr(self, name) for name in plain
        }

    def __repr__(self) -> str:
        text = _(
            "{name} {first:.3f} against {second:.3f}: {difference}; {p}, {test}, n = {n:,}",
            name=_(self.first.name),
            first=self.first,
            second=self.second,
            difference=self.difference,
            p=p_text(self.p_value),
            test=self.test,
            n=self.n,
        )
        return with_cautions(text, self.cautions)
