"""The results of tests: of one estimate, and of two against each other."""

from dataclasses import dataclass
from typing import Any

from rocwise.i18n import N_, Message, _
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Alternative, Estimate

# Keyed by whether there is a margin, and whether the test is significant.
_ONE_SIDED = {
    (True, True): N_("{test}; non-inferior by {margin:g} at α = {alpha:g}"),
    (True, False): N_("{test}; non-inferiority by {margin:g} not shown at α = {alpha:g}"),
    (False, True): N_("{test}; significant at α = {alpha:g}"),
    (False, False): N_("{test}; not significant at α = {alpha:g}"),
}
_REVERSED = {
    True: N_("{test}; non-superior by {margin:g} at α = {alpha:g}"),
    False: N_("{test}; non-superiority by {margin:g} not shown at α = {alpha:g}"),
}


def p_text(p_value: float | None, alpha: float = 0.05) -> str:
    """Write a p-value as journals print it. Rounding never carries it onto ``alpha``.

    >>> p_text(0.027176), p_text(1e-9), p_text(0.0499)
    ('p = 0.027', 'p < 0.001', 'p = 0.0499')
    """
    if p_value is None:
        return _("p undefined")
    if p_value < 0.001:
        return "p < 0.001"
    decimals = next((d for d in range(3, 9) if round(p_value, d) != alpha), 3)
    return f"p = {p_value:.{decimals}f}"


def significance_level(level: float, alternative: str = "two-sided") -> float:
    """Give the level at which a test agrees with the two-sided interval of this confidence.

    >>> significance_level(0.95), significance_level(0.95, "greater")
    (0.05, 0.025)
    """
    return round((1 - level) / (1 if alternative == "two-sided" else 2), 12)


def null_difference(margin: float | None, alternative: str) -> float:
    """Give the difference under the null, which a ``margin`` moves away from the alternative."""
    return 0.0 if margin is None else margin if alternative == "less" else -margin


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Test:
    """The result of a hypothesis test.

    Attributes
    ----------
    statistic, df, p_value : float or None
        ``None`` where the test has none, or where a caution says why it is undefined.
    alternative : {"two-sided", "greater", "less"}
    method : str
        The English name of the test.
    cautions : tuple of Caution
    """

    __test__ = False  # not a test case, whoever imports it

    test: Message
    statistic: float | None = None
    df: float | None = None
    p_value: float | None = None
    alternative: Alternative = "two-sided"
    cautions: tuple[Caution, ...] = ()

    @property
    def method(self) -> str:
        return self.test.english

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        names = ("statistic", "df", "p_value", "method", "alternative")
        return {name: getattr(self, name) for name in names}

    def _line(self) -> str:
        return self._outcome(p_text(self.p_value))

    def _outcome(self, p: str) -> str:
        if self.alternative == "two-sided":
            return _("{p}, {test}", p=p, test=self.test)
        return _("one-sided {p}, {test}", p=p, test=self.test)

    def __repr__(self) -> str:
        return with_cautions(self._line(), self.cautions)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Comparison(Test):
    """Two estimates, their difference (first minus second) and a test of it.

    Attributes
    ----------
    first, second, difference : Estimate
    names : tuple of str
    paired : bool
    n : int
        The rows used: the common ones if paired, those of both samples if not.
    margin : float or None
        If given, the test is of non-inferiority.
    p_adjusted : float or None
        Among several pairs, Holm's p-value.
    difference_adjusted : Estimate or None
        The difference with the wider interval that agrees with ``p_adjusted``.
    is_reversed : bool
        Whether the margin lies on the better side, so that the test is of non-superiority.

    References
    ----------
    Holm (1979). Scandinavian Journal of Statistics 6, 65-70.
    """

    difference: Estimate
    first: Estimate
    second: Estimate
    n: int
    paired: bool
    names: tuple[str, str] = ("", "")
    margin: float | None = None
    p_adjusted: float | None = None
    difference_adjusted: Estimate | None = None
    is_reversed: bool = False

    @property
    def alpha(self) -> float:
        """The significance level: 0.05 beside a 95% interval, or 0.025 if the test is one-sided."""
        return significance_level(self.difference.level, self.alternative)

    @property
    def significant(self) -> bool:
        """Whether the p-value, Holm's if there is one, is under ``alpha``.

        It is so exactly when the interval lies beyond zero, or the margin, on the side tested.
        """
        p_value = shown_p(self)
        return p_value is not None and p_value < self.alpha

    @property
    def passed(self) -> bool | None:
        """Whether non-inferiority was shown; ``None`` without a margin on the worse side."""
        return None if self.margin is None or self.is_reversed else self.significant

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        estimates = ("difference", "first", "second")
        plain = ("n", "paired", "margin", "p_adjusted", "alpha", "significant", "passed")
        adjusted = self.difference_adjusted
        return (
            {"names": list(self.names)}
            | {name: getattr(self, name).to_dict() for name in estimates}
            | Test.to_dict(self)
            | {name: getattr(self, name) for name in plain}
            | {"difference_adjusted": None if adjusted is None else adjusted.to_dict()}
        )

    def _line(self) -> str:
        test = self._outcome(p_text(self.p_value, self.alpha))
        if self.difference_adjusted is not None and self.p_adjusted is not None:
            test = _(
                "{test}; Holm-adjusted {p}, {difference}",
                test=test,
                p=p_text(self.p_adjusted, self.alpha),
                difference=self.difference_adjusted,
            )
        elif self.p_adjusted not in (None, self.p_value):  # a pair of 0.1.0 has no wider interval
            test = _("{test}; Holm-adjusted {p}", test=test, p=p_text(self.p_adjusted, self.alpha))
        if self.alternative != "two-sided" and self.p_value is not None:
            fields = {"test": test, "margin": self.margin, "alpha": self.alpha}
            verdict = _ONE_SIDED[self.margin is not None, self.significant]
            test = _(_REVERSED[self.significant] if self.is_reversed else verdict, **fields)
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


def shown_difference(test: Comparison) -> Estimate:
    """Give the difference with the interval that agrees with the verdict."""
    return test.difference if test.difference_adjusted is None else test.difference_adjusted


def shown_p(test: Comparison) -> float | None:
    """Give the p-value on which the verdict rests: Holm's, if there is one."""
    return test.p_value if test.p_adjusted is None else test.p_adjusted
