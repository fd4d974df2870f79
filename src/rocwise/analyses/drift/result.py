"""`drift`, and its result."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from rocwise.analyses.drift.dates import Every
from rocwise.analyses.drift.periods import Periods, periods_of, whole_days
from rocwise.analyses.groups.groupby import curve_and_columns, group_rows, members_of
from rocwise.analyses.groups.metric import GroupMetric, Metric
from rocwise.analyses.groups.shortfall import Shortfall, judge
from rocwise.charts.plottable import Charts, Plottable
from rocwise.curve import Curve
from rocwise.errors import UndefinedError
from rocwise.forks import may_need_polars
from rocwise.i18n import Listing, Message, Option, _
from rocwise.inference.difference import holm
from rocwise.io.frames import make_table
from rocwise.points.table_columns import estimate_columns, plain_labels
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import p_text
from rocwise.results.estimate import Estimate
from rocwise.validation.column import Labels
from rocwise.validation.convert import as_labels, check_aligned, ordered_levels
from rocwise.validation.options import at_odds, check_choice, check_proportion

_MOST_PRINTED = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Period:
    """One week, or other period, of a `Drift`.

    Attributes
    ----------
    label
        For a week, the date of its Monday as text.
    n, n_positive, estimate
        Its subjects and the metric in them, or ``None`` with a ``reason``.
    change : float or None
        The metric minus that of the reference.
    p_value, p_adjusted : float or None
        Of the one-sided test that it got worse, and Holm's over the periods. A period that is
        ``in_reference`` has none.
    alert : bool
    """

    label: Any
    n: int
    n_positive: float
    estimate: Estimate | None
    reason: Message | None
    in_reference: bool
    change: float | None
    p_value: float | None
    p_adjusted: float | None
    alert: bool

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        plain = {name: getattr(self, name) for name in self.__slots__}
        estimate = None if self.estimate is None else self.estimate.to_dict()
        return plain | {"estimate": estimate, "reason": self.reason and self.reason.english}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Drift(Plottable[Literal["time"]]):
    """A metric in each period, against a reference. Make it with `drift`.

    Attributes
    ----------
    periods, alerts : tuple of Period
        All in order of time; and those that are significantly worse than the reference.
    reference : Estimate
        The metric in the reference rows together.
    name, column, every
        The score, the column of time, and the length of a period if that holds dates.
    is_ordered : bool
        Whether the order in time is known. If not, the periods come as the rows do.
    passed : bool
        Whether there is no alert, and the last period has some complete rows.
    """

    name: str
    column: str
    every: Every | None
    metric: Metric
    reference: Estimate
    periods: tuple[Period, ...]
    alpha: float
    tolerance: float
    cautions: tuple[Caution, ...]
    frame_kind: str
    is_ordered: bool
    _calendar: tuple[Any, ...]  # the labels along the axis of time, with periods that have no rows

    @property
    def alerts(self) -> tuple[Period, ...]:
        return tuple(period for period in self.periods if period.alert)

    @property
    def n_tested(self) -> int:
        """The number of periods that were tested against the reference."""
        return sum(period.p_value is not None for period in self.periods)

    @property
    def passed(self) -> bool:
        return not self.alerts and self.periods[-1].n > 0

    def table(self) -> Any:
        """List the periods in order of time.

        Returns
        -------
        DataFrame
        """
        every = self.periods
        columns: dict[str, Any] = {"period": plain_labels([each.label for each in every])}
        columns |= {"n": [p.n for p in every], "positives": [p.n_positive for p in every]}
        columns |= estimate_columns(self.metric.name, (each.estimate for each in every))
        for name in ("in_reference", "change", "p_value", "p_adjusted", "alert"):
            columns[name] = [getattr(each, name) for each in every]
        columns["reason"] = [each.reason and str(each.reason) for each in every]
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The settings, the numbers of periods ``tested`` and of ``alerts``, each period, and the
            ``latest`` again if the order is known, whose ``alert`` is ``None`` if it is untested.
        """
        settings = ("column", "every", "alpha", "tolerance", "passed")
        plain = {name: getattr(self, name) for name in settings} | self.metric.to_dict()
        counts = {"tested": self.n_tested, "alerts": len(self.alerts)}
        periods = [period.to_dict() for period in self.periods]
        latest = periods[-1] | ({"alert": None} if self.periods[-1].p_value is None else {})
        found = {"reference": self.reference.to_dict(), "periods": periods}
        return plain | counts | found | {"latest": latest if self.is_ordered else None}

    def __repr__(self) -> str:
        title = _(
            "{name} is worse in {alerts:,} of {tested:,} periods than in the reference: {found}",
            name=self.name,
            alerts=len(self.alerts),
            tested=self.n_tested,
            found=self.reference,
        )
        lines = [
            f"{each.label}: {each.estimate}, n = {each.n:,}, {p_text(each.p_adjusted, self.alpha)}"
            for each in self.alerts[-_MOST_PRINTED:]
        ]
        return with_cautions("\n".join([title, *lines]), self.cautions)

    @property
    def _title(self) -> Message:
        return self.metric.title(self.reference)

    def _charts(self) -> Charts:
        from rocwise.analyses.drift.charts import DRIFT

        return DRIFT


@may_need_polars
def drift(
    truth: Any,
    score: Any,
    period: Any,
    *,
    every: Every | None = None,
    reference: Any = None,
    until: Any = None,
    metric: GroupMetric = "auc",
    tolerance: float = 0,
    alpha: float = 0.05,
    level: float = 0.95,
    **options: Any,
) -> Drift:
    """Follow a metric over time, and raise an alert where it is worse than in a reference.

    Parameters
    ----------
    period, every
        Each row's date or timestamp, gathered by the week unless ``every`` says otherwise. Or a
        label such as its week's number. Labels that do not tell their order, such as "before" and
        "after", need ``reference``; or ``until``, with the rows in order of time.
    reference, until
        The reference is the first period, unless one of these is given. ``reference`` is a period,
        a list of them, or the Curve of other rows such as a test set. ``until`` takes all periods
        up to and including that one. A date stands for its period.
    metric
        As in `groups`.
    tolerance
        Alert only if a period is worse by more than this.
    alpha
        The chance of any false alert among all the periods.
    options
        Those of `roc`, and of the metric.

    Returns
    -------
    Drift

    References
    ----------
    Holm (1979). Scandinavian Journal of Statistics 6, 65-70.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> truth, week = rng.random(1200) < 0.5, np.repeat([1, 2, 3, 4], 300)
    >>> score = rng.normal(2 * truth * (week < 4))
    >>> [each.label for each in drift(truth, score, week, until=2).alerts]
    [4]
    """
    check_choice("every", every, (None, *get_args(Every)))
    check_proportion("tolerance", tolerance, ends=True)
    check_proportion("alpha", alpha)
    judged_by = Metric.taken_from(metric, options)
    curve, table = curve_and_columns(truth, score, period, "period", options)
    levels, name = None, period if isinstance(period, str) else "period"
    if table.table is None:
        check_aligned(truth, score, period)
        period = table.as_given(period, "period")
        period, levels = whole_days(period, name), ordered_levels(period)
    column = as_labels(table.labels(period, "period") if table.table is not None else period, name)
    # A study's Labels also name the periods of the incomplete rows that it has left out.
    column = column if isinstance(period, Labels) else column.without_unused()
    periods = periods_of(column, every, levels)
    if reference is None:
        periods.check_order(until)
    grouped = group_rows(curve, periods.labels, options.get("missing", "raise"))
    assert isinstance(grouped.pooled, Curve)
    curve, places = grouped.pooled, np.arange(len(grouped.labels))
    if len(places) == 1 and periods.every and not isinstance(reference, Curve):
        raise UndefinedError(
            "All dates of {name} lie in one period, {period}. Choose shorter ones with {option}.",
            name=grouped.name,
            period=grouped.labels[0],
            option=Option("every"),
            about="every",
        )
    chosen = _reference_places(periods, reference, until, int(grouped.codes.min()))
    if until is not None and len(chosen) in (0, len(periods.labels.values)):
        raise UndefinedError(
            "No period can be tested, since {option} leaves none on one side of it. The periods "
            "run from {first} to {last}.",
            option=Option("until", str(until)),
            first=periods.labels.values[0],
            last=periods.labels.values[-1],
            about="until",
        )
    if isinstance(reference, Curve):
        base = judge(reference, judged_by, level)
    else:
        base = judge(curve, judged_by, level, np.flatnonzero(np.isin(grouped.codes, chosen)))
    test = Shortfall(base, judged_by.sign, tolerance, nested=False)
    parts = [judge(curve, judged_by, level, rows) for rows in members_of(grouped.codes, places)]
    in_reference = np.isin(places, chosen).tolist()
    p_values = {at: test.p_value(part) for at, part in enumerate(parts) if not in_reference[at]}
    tested = {at: p for at, p in p_values.items() if p is not None}
    if not tested or base.estimate is None:
        raise UndefinedError(
            "No period of {name} can be tested: the reference and some other period must each have "
            "two rows of both classes. Choose longer periods, or another {option}.",
            name=grouped.name,
            option=Option("until"),
        )
    adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
    found = tuple(
        Period(
            label=grouped.labels[at],
            n=part.n,
            n_positive=part.n_positive,
            estimate=part.estimate,
            reason=part.reason,
            in_reference=in_reference[at],
            change=None if part.estimate is None else part.estimate.value - base.estimate.value,
            p_value=tested.get(at),
            p_adjusted=(p := adjusted.get(at)),
            alert=p is not None and p < alpha,
        )
        for at, part in enumerate(parts)
    )
    untested = [found[at].label for at in p_values if at not in tested]
    return Drift(
        name=curve.name,
        column=grouped.name,
        every=periods.every,
        metric=judged_by,
        reference=base.estimate,
        periods=found,
        alpha=alpha,
        tolerance=tolerance,
        cautions=curve.reading.cautions + _untested(untested),
        frame_kind=curve.frame_kind,
        is_ordered=reference is None or not periods.in_row_order,
        _calendar=periods.calendar or periods.labels.values,
    )


def _reference_places(periods: Periods, reference: Any, until: Any, first: int) -> list[int]:
    if reference is not None and until is not None:
        raise at_odds(Option("until"), Option("reference"))
    if until is not None:
        return list(periods.up_to(until))
    if reference is None or isinstance(reference, Curve):
        return [first] if reference is None else []
    many = hasattr(reference, "__len__") and not isinstance(reference, str)
    return [periods.place(each, "reference") for each in (reference if many else [reference])]


def _untested(labels: list[Any]) -> tuple[Caution, ...]:
    why = Caution(
        "untested-periods",
        "These periods have too few complete rows of one class to be tested, so they can raise "
        "no alert: {periods}.",
        periods=Listing(labels),
    )
    return (why,) if labels else ()
