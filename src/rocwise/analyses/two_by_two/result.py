"""The TwoByTwo, and the function that makes one."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from rocwise.analyses.labels.classifiers import classifiers
from rocwise.analyses.labels.confusion import Confusion
from rocwise.analyses.labels.intervals import class_table
from rocwise.analyses.two_by_two import compute
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import Listing, Message, Option, _
from rocwise.io.frames import make_table
from rocwise.points.rate_intervals import estimates
from rocwise.points.rates import RATES
from rocwise.points.table_columns import estimate_columns
from rocwise.points.two_by_two import Table
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate
from rocwise.results.rates import NamedRates, Rates
from rocwise.validation.options import check_choice, check_proportion
from rocwise.validation.sample import MOST_SUBJECTS, Missing

Ci = Literal["wilson", "exact"]
REPORTED = (
    *("sensitivity", "specificity", "ppv", "npv", "accuracy"),
    *("lr_positive", "lr_negative", "odds_ratio", "youden"),
)


@dataclass(frozen=True, eq=False, repr=False)
class TwoByTwo(NamedRates, Plottable[Literal["roc", "post-test"]]):
    """A yes/no test against the reference standard. Make it with `two_by_two`.

    Attributes
    ----------
    tp, fp, fn, tn : float
        The true and false positives, and the false and true negatives.
    sensitivity, specificity, ppv, npv, accuracy, lr_positive, lr_negative, odds_ratio : Estimate
        These and the other `rates`. One that is 0/0 raises `UndefinedError`.
    prevalence : float or None
        If given, the predictive values and the accuracy hold at it, and not at the sample's.
    """

    counts: Table
    name: str = ""
    prevalence: float | None = None
    ci: Ci = "wilson"
    level: float = 0.95
    frame_kind: str = "polars"
    noticed: tuple[Caution, ...] = ()  # about the input

    @property
    def tp(self) -> float:
        return self._cell(0)

    @property
    def fp(self) -> float:
        return self._cell(1)

    @property
    def fn(self) -> float:
        return self._cell(3)

    @property
    def tn(self) -> float:
        return self._cell(2)

    def _cell(self, place: int) -> float:
        value = self.counts.cells.item(place)
        return int(value) if value.is_integer() else value

    @property
    def n(self) -> int:
        """The number of subjects."""
        sizes = self.counts.sizes
        return int(self.counts.cells.sum()) if sizes is None else sizes.n

    @cached_property
    def rates(self) -> Rates:
        """Every rate that is defined, by name."""
        how = self.counts, self.level, self.ci == "exact", self.prevalence
        interval = partial(compute.interval, *how)
        return estimates(self.counts.cells, interval, self.level, prevalence=self.prevalence)

    @property
    def reported(self) -> dict[str, Estimate | None]:
        """The rates that a paper gives, with ``None`` for one that is 0/0."""
        return {key: self.rates.get(key) for key in REPORTED}

    @property
    def cautions(self) -> tuple[Caution, ...]:
        why = Caution(
            "empty-cell",
            "A cell of the 2x2 table is empty, so a ratio is 0, infinite or undefined. Its "
            "interval was found with 0.5 added to each cell, and is rough.",
        )
        return self.noticed + (why,) * (not self.counts.cells.all())

    def at(self, prevalence: float) -> Self:
        """Restate the predictive values for a population with another prevalence.

        Returns
        -------
        TwoByTwo
        """
        check_proportion("prevalence", prevalence)
        return replace(self, prevalence=prevalence)

    def table(self) -> Any:
        """List the usual rates.

        Returns
        -------
        DataFrame
            A row for each, with its interval. A rate that is 0/0 has empty cells.
        """
        columns = {"rate": list(REPORTED)} | estimate_columns("value", self.reported.values())
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The counts, the ``prevalence`` and the usual rates.
        """
        plain = {k: getattr(self, k) for k in ("name", "n", "tp", "fp", "fn", "tn", "prevalence")}
        return plain | {k: None if e is None else e.to_dict() for k, e in self.reported.items()}

    def _rate(self, name: str) -> Estimate:
        if name not in RATES:
            raise AttributeError(f"TwoByTwo has no attribute {name!r}")
        if name not in self.rates:
            raise UndefinedError(
                "{rate} is 0/0, because the test gave everybody the same result.",
                rate=Message(RATES[name].label),
            )
        return self.rates[name]

    if not TYPE_CHECKING:
        __getattr__ = _rate

    def __repr__(self) -> str:
        lines = [f"TP {self.tp:,.15g}, FP {self.fp:,.15g}, FN {self.fn:,.15g}, TN {self.tn:,.15g}"]
        if self.prevalence is not None:
            lines.append(_("At a prevalence of {share:g}%:", share=100 * self.prevalence))
        lines += [f"{found}" for found in self.reported.values() if found is not None]
        return with_cautions("\n".join(lines), self.cautions)

    def _charts(self) -> Charts:
        from rocwise.analyses.two_by_two.charts import TABLE

        return TABLE


def two_by_two(
    truth: Any = None,
    result: Any = None,
    *,
    tp: float | None = None,
    fp: float | None = None,
    fn: float | None = None,
    tn: float | None = None,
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
) -> TwoByTwo:
    """Judge a yes/no test, from its four counts or from a result for each subject.

    Parameters
    ----------
    truth, result
        The reference standard and the test's result, as for `confusion`.
    tp, fp, fn, tn
        In their place: the true and false positives, and the false and true negatives.
    prevalence
        The prevalence at which to give the predictive values; by default the sample's.
    ci
        The interval of a proportion: Wilson's, or Clopper and Pearson's ``"exact"`` one.
    positive, negative, data, count, weight, cluster, missing
        As in `roc`.

    Returns
    -------
    TwoByTwo

    References
    ----------
    Simel, Samsa and Matchar (1991). Journal of Clinical Epidemiology 44, 763-770.
    Mercaldo, Lau and Zhou (2007). Statistics in Medicine 26, 2170-2183.

    Examples
    --------
    >>> test = two_by_two(tp=85, fp=20, fn=15, tn=180)
    >>> test.sensitivity.value, test.lr_positive.value, round(test.at(0.1).ppv, 3)
    (0.85, 8.5, 0.486)
    """
    check_choice("ci", ci, get_args(Ci))
    check_proportion("level", level)
    cells = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    rows = {"positive": positive, "negative": negative, "data": data}
    rows |= {"count": count, "weight": weight, "cluster": cluster}
    has_cells = [each is not None for each in cells.values()]
    if all(has_cells) and all(each is None for each in (truth, result, *rows.values())):
        found = TwoByTwo(checked_table(cells), ci=ci, level=level)
    elif not (any(has_cells) or truth is None or (data is None and isinstance(truth, Real))):
        found = of_confusion(only(truth, result, level=level, missing=missing, **rows), ci)
    else:
        raise _incomplete()
    return found if prevalence is None else found.at(prevalence)


def _incomplete() -> InputError:
    return InputError(
        "Give either all of {counts} by name, or else the true outcome and the test's result for "
        "each subject.",
        counts=Listing(map(Option, ("tp", "fp", "fn", "tn"))),
    )


def only(truth: Any, result: Any, **how: Any) -> Confusion:
    """Read one column of results against an outcome of two classes."""
    found = () if result is None else tuple(classifiers(truth, result, **how).confusions.values())
    if len(found) != 1:
        raise _incomplete()
    return found[0]


def checked_table(cells: dict[str, Any]) -> Table:
    """Make the table of four counts, given by their names."""
    for name, n in cells.items():
        if not (isinstance(n, Real) and 0 <= float(n) <= MOST_SUBJECTS and float(n).is_integer()):
            raise InputError(
                "{cell} is {value!r}, but a count of subjects is a whole number, 0 or more.",
                cell=name.upper(),
                value=n,
                about=name,
            )
    for first, second in (("tp", "fn"), ("fp", "tn")):
        if not cells[first] + cells[second]:
            raise InputError(
                "{first} and {second} are both 0, but the table needs subjects with the condition "
                "and subjects without it. The order is TP, FP, FN, TN.",
                first=first.upper(),
                second=second.upper(),
                about=first,
            )
    return Table.of_counts(**cells)


def of_confusion(found: Confusion, ci: Ci = "wilson") -> TwoByTwo:
    """Give the table of a classifier's positive class."""
    counts = class_table(found._sample, found.classes.index(found.positive))
    return TwoByTwo(counts, found.name, None, ci, found.level, found.frame_kind, found.cautions)
