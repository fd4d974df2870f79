"""Two yes/no tests on the same subjects."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, get_args

from rocwise.analyses.agreement.result import Agreement, of_rows
from rocwise.analyses.agreement.result import Ci as KappaCi
from rocwise.analyses.comparison.compare import compare
from rocwise.analyses.labels.classifiers import classifiers
from rocwise.analyses.labels.confusion import Confusion
from rocwise.analyses.two_by_two.compute import mid_p
from rocwise.analyses.two_by_two.result import Ci, TwoByTwo, of_confusion
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import InputError
from rocwise.i18n import _
from rocwise.inference.mcnemar import pairs
from rocwise.io.frames import make_table
from rocwise.points.table_columns import estimate_columns
from rocwise.points.two_by_two import Table
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import Comparison
from rocwise.validation.options import check_choice, check_proportion
from rocwise.validation.sample import Missing

Compared = Literal["sensitivity", "specificity", "ppv", "npv"]
Paired = Literal["sensitivity", "specificity"]
_TESTS = ("first", "second", "series", "parallel")


@dataclass(frozen=True, eq=False, repr=False)
class TwoTests(Plottable[Literal["roc"]]):
    """Two yes/no tests on the same subjects. Make it with `two_tests`.

    Attributes
    ----------
    first, second : TwoByTwo
        Each test by itself.
    series, parallel : TwoByTwo
        The two together: positive when both are, and positive when either is.
    agreement : Agreement
        Their agreement with each other, whatever the truth.
    """

    confusions: tuple[Confusion, Confusion]
    ci: Ci = "wilson"
    prevalence: float | None = None
    kappa_ci: KappaCi = "fisher"

    @cached_property
    def first(self) -> TwoByTwo:
        return replace(of_confusion(self.confusions[0], self.ci), prevalence=self.prevalence)

    @cached_property
    def second(self) -> TwoByTwo:
        return replace(of_confusion(self.confusions[1], self.ci), prevalence=self.prevalence)

    @cached_property
    def series(self) -> TwoByTwo:
        return self._together("series", self._calls[0] & self._calls[1])

    @cached_property
    def parallel(self) -> TwoByTwo:
        return self._together("parallel", self._calls[0] | self._calls[1])

    @cached_property
    def agreement(self) -> Agreement:
        first = self.confusions[0]
        rows = replace(first.rows, truth=1 * ~self._calls[0], score=1 * ~self._calls[1])
        names = self.first.name, self.second.name
        found = of_rows(rows, ("positive", "negative"), names, level=first.level)
        return replace(found, ci=self.kappa_ci)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return tuple(dict.fromkeys(self.first.cautions + self.second.cautions))

    def compare(self, rate: Compared) -> Comparison:
        """Test the difference in a rate, first minus second.

        Sensitivity and specificity get McNemar's exact test. The predictive values get
        Leisenring's score test, at the prevalence of the sample.

        Returns
        -------
        Comparison
        """
        check_choice("rate", rate, get_args(Compared))
        how: dict[str, Any] = {"exact": True} if rate in get_args(Paired) else {}
        return compare(*self.confusions, paired=True, metric=rate, level=self.first.level, **how)

    def mid_p(self, rate: Paired) -> float:
        """Give the mid-p value of McNemar's test, which is less conservative than the exact one.

        Returns
        -------
        float
        """
        check_choice("rate", rate, get_args(Paired))
        among = 1.0 * (self._rows.truth == (rate == "sensitivity"))
        found = pairs(self._rows, among * self._calls[0] - among * self._calls[1], among)
        return mid_p(found.first, found.second)

    def table(self) -> Any:
        """List each test, and the two in series and in parallel.

        Returns
        -------
        DataFrame
            A row for each of the four.
        """
        tests = [getattr(self, name) for name in _TESTS]
        columns = {"test": [each.name for each in tests]}
        for key in self.first.reported:
            columns |= estimate_columns(key, (each.rates.get(key) for each in tests))
        return make_table(columns, self.first.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes by name, and the ``comparisons`` of the rates that both tests have.
        """
        found = {name: getattr(self, name).to_dict() for name in (*_TESTS, "agreement")}
        return found | {"comparisons": {k: c.to_dict() for k, c in self._comparisons.items()}}

    @cached_property
    def _comparisons(self) -> dict[str, Comparison]:
        shared = self.first.rates.keys() & self.second.rates.keys()
        return {rate: self.compare(rate) for rate in get_args(Compared) if rate in shared}

    @cached_property
    def _calls(self) -> list[Any]:
        return [each.rows.score == each.classes.index(each.positive) for each in self.confusions]

    @cached_property
    def _rows(self) -> Any:
        first = self.confusions[0]
        return replace(first.rows, truth=first.rows.truth == first.classes.index(first.positive))

    def _together(self, name: str, called: Any) -> TwoByTwo:
        return replace(self.first, counts=Table.of_rows(self._rows, called), name=name)

    def __repr__(self) -> str:
        lines = [_("{first} vs {second}", first=self.first.name, second=self.second.name)]
        lines += [each._line() for each in self._comparisons.values()]
        for name, both in ((_("In series"), self.series), (_("In parallel"), self.parallel)):
            lines += [name, f"  {both.sensitivity}", f"  {both.specificity}"]
        return with_cautions("\n".join(lines), self.cautions)

    def _charts(self) -> Charts:
        from rocwise.analyses.two_by_two.charts import PAIR

        return PAIR


def two_tests(
    truth: Any,
    first: Any,
    second: Any,
    *,
    prevalence: float | None = None,
    ci: Ci = "wilson",
    level: float = 0.95,
    positive: Any = None,
    negative: Any = None,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> TwoTests:
    """Compare and combine two yes/no tests, on the subjects who had both.

    Parameters
    ----------
    truth, first, second
        The reference standard and the result of each test. The rest is as in `two_by_two`.

    Returns
    -------
    TwoTests

    References
    ----------
    Leisenring, Alonzo and Pepe (2000). Biometrics 56, 345-351.

    Examples
    --------
    >>> ill, a, b = [1, 1, 1, 0, 0], [1, 1, 0, 0, 1], [1, 0, 0, 0, 0]
    >>> pair = two_tests(ill, a, b, count=[20, 6, 4, 50, 5])
    >>> round(pair.compare("sensitivity").p_value, 5), pair.series.specificity.value
    (0.03125, 1.0)
    """
    check_choice("ci", ci, get_args(Ci))
    if prevalence is not None:
        check_proportion("prevalence", prevalence)
    are_names = isinstance(first, str) and isinstance(second, str)
    found = classifiers(
        truth,
        [first, second] if are_names else {"first": first, "second": second},
        positive=positive,
        negative=negative,
        level=level,
        data=data,
        count=count,
        weight=weight,
        cluster=cluster,
        missing=missing,
    )
    if len(found.confusions) != 2:
        raise InputError("Give the results of two different tests.", about="second")
    one, other = found.confusions.values()
    return TwoTests((one, other), ci, prevalence)
