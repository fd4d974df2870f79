"""The results of tests: of one estimate, of two against each other, and of several."""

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
class Test:
    """A test statistic and its p-value. Undefined ones are ``None``, with a caution."""

    __test__ = False  # not a test case, whoever imports it

    test: Message
    statistic: float | None = None
    df: float | None = None
    p_value: float | None = None
    alternative: str = "two-sided"
    cautions: tuple[Caution, ...] = ()

    @property
    def method(self) -> str:
        """The English name of the test."""
        return self.test.english

    def to_dict(self) -> dict[str, Any]:
        """Give the fields as plain values, at full precision."""
        names = ("statistic", "df", "p_value", "method", "alternative")
        return {name: getattr(self, name) for name in names}

    def _line(self) -> str:
        p = p_text(self.p_value)
        if self.alternative == "two-sided":
            return _("{p}, {test}", p=p, test=self.test)
        return _("one-sided {p}, {test}", p=p, test=self.test)

    def __repr__(self) -> str:
        return with_cautions(self._line(), self.cautions)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Comparison(Test):
    """Two estimates, their difference (first minus second) and a test of it.

    ``n`` counts the rows used: the common ones if paired, those of both samples if not. With a
    ``margin`` the test is of non-inferiority. ``p_adjusted`` is Holm's, among several pairs.
    """

    difference: Estimate
    first: Estimate
    second: Estimate
    n: int
    paired: bool
    names: tuple[str, str] = ("", "")
    margin: float | None = None
    p_adjusted: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Give the fields as plain values, at full precision."""
        estimates = ("difference", "first", "second")
        plain = ("n", "paired", "margin", "p_adjusted")
        return (
            {"names": list(self.names)}
            | {name: getattr(self, name).to_dict() for name in estimates}
            | Test.to_dict(self)
            | {name: getattr(self, name) for name in plain}
        )

    def _line(self) -> str:
        test = Test._line(self)
        if self.margin is not None:
            test = _("non-inferiority by {margin:g}: {test}", margin=self.margin, test=test)
        if self.p_adjusted is not None:
            test = _("{test} (Holm-adjusted {p})", test=test, p=p_text(self.p_adjusted))
        spec = f".{self.difference.decimals}f"
        return _(
            "{name} {first} against {second}: {difference}; {test}, n = {n:,}",
            name=_(self.first.name),
            first=format(self.first, spec),
            second=format(self.second, spec),
            difference=self.difference,
            test=test,
            n=self.n,
        )


@dataclass(frozen=True, slots=True, repr=False)
class Comparisons:
    """A test that several results are all equal, where there is one, and every pair of them."""

    omnibus: Test | None
    pairs: tuple[Comparison, ...]

    @property
    def cautions(self) -> tuple[Caution, ...]:
        tests = (*self.pairs, *([self.omnibus] if self.omnibus else []))
        return tuple(dict.fromkeys(caution for test in tests for caution in test.cautions))

    def to_dict(self) -> dict[str, Any]:
        """Give the fields as plain values, at full precision."""
        omnibus = self.omnibus.to_dict() if self.omnibus else None
        return {"omnibus": omnibus, "pairs": [pair.to_dict() for pair in self.pairs]}

    def __repr__(self) -> str:
        lines = [self.omnibus._line()] if self.omnibus else []
        lines += [f"{' − '.join(pair.names)}: {pair._line()}" for pair in self.pairs]
        return with_cautions("\n".join(lines), self.cautions)
