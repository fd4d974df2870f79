"""`slices`, and its result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from rocwise.analyses.groups.groupby import curve_and_columns, rows_of
from rocwise.analyses.groups.keys import key_columns
from rocwise.analyses.groups.metric import GroupMetric, Metric
from rocwise.analyses.groups.shortfall import Judged, Shortfall, judge
from rocwise.analyses.slices.compute import MISSING, as_levels, candidates
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import UndefinedError
from rocwise.forks import may_need_polars
from rocwise.i18n import Listing, Message, Option, _
from rocwise.inference.discoveries import q_values
from rocwise.io.frames import make_table
from rocwise.points.table_columns import estimate_columns
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate
from rocwise.validation.column import Numbers
from rocwise.validation.options import check_proportion, check_whole
from rocwise.validation.sample import sample

_MOST_PRINTED = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Slice:
    """The rows that share a value in one or two columns.

    Attributes
    ----------
    where : mapping
        The value or range, by column.
    n, n_positive, estimate
        Its subjects, and the metric in them.
    p_value, q_value : float
        Of the one-sided test that it does worse than all rows; and adjusted over all slices.
    flagged : bool
        Whether ``q_value`` is under the false discovery rate.
    """

    where: Mapping[str, Any]
    n: int
    n_positive: float
    estimate: Estimate
    p_value: float
    q_value: float
    flagged: bool

    @property
    def name(self) -> Message:
        """Such as ``region = north, age ≤ 35``."""
        return _name(self.where)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name. A missing value in ``where`` is ``None``.
        """
        where = {column: None if v is MISSING else v for column, v in self.where.items()}
        plain = ("n", "n_positive", "p_value", "q_value", "flagged")
        found = {"where": where, "estimate": self.estimate.to_dict()}
        return found | {name: getattr(self, name) for name in plain}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Slices(Plottable[Literal["forest"]]):
    """The slices in which a score was tested. Make it with `slices`.

    Attributes
    ----------
    slices, flagged : tuple of Slice
        All that were tested, the surest shortfall first; and those that do worse than all rows.
    overall : Estimate
        The metric in all ``n`` rows.
    name, columns
        The score, and the columns that were sliced.
    passed : bool
        Whether no slice is flagged.
    """

    name: str
    columns: tuple[str, ...]
    metric: Metric
    overall: Estimate
    n: int
    n_positive: float
    slices: tuple[Slice, ...]
    alpha: float
    tolerance: float
    min_size: int
    cautions: tuple[Caution, ...]
    frame_kind: str

    @property
    def flagged(self) -> tuple[Slice, ...]:
        return tuple(each for each in self.slices if each.flagged)

    @property
    def passed(self) -> bool:
        return not self.flagged

    def table(self) -> Any:
        """List the slices, the surest shortfall first.

        Returns
        -------
        DataFrame
        """
        every = self.slices
        columns: dict[str, Any] = {"slice": [str(each.name) for each in every]}
        columns |= {"n": [s.n for s in every], "positives": [s.n_positive for s in every]}
        columns |= estimate_columns(self.metric.name, (each.estimate for each in every))
        for name in ("p_value", "q_value", "flagged"):
            columns[name] = [getattr(each, name) for each in every]
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The settings, the numbers of slices ``tested`` and ``flagged``, and each slice.
        """
        plain = {name: getattr(self, name) for name in ("alpha", "tolerance", "min_size", "passed")}
        counts = {"tested": len(self.slices), "flagged": len(self.flagged)}
        found = {"overall": self.overall.to_dict(), "slices": [s.to_dict() for s in self.slices]}
        return {"columns": list(self.columns)} | self.metric.to_dict() | plain | counts | found

    def __repr__(self) -> str:
        title = _(
            "{name} does worse in {flagged:,} of {tested:,} slices than in all rows: {overall}",
            name=self.name,
            flagged=len(self.flagged),
            tested=len(self.slices),
            overall=self.overall,
        )
        lines = [
            f"{each.name}: {each.estimate}, n = {each.n:,}, q = {each.q_value:.2g}"
            for each in self.flagged[:_MOST_PRINTED]
        ]
        return with_cautions("\n".join([title, *lines]), self.cautions)

    @property
    def _title(self) -> Message:
        return self.metric.title(self.overall)

    def _charts(self) -> Charts:
        from rocwise.analyses.slices.charts import SLICES

        return SLICES


@may_need_polars
def slices(
    truth: Any,
    score: Any,
    by: Any,
    *,
    metric: GroupMetric = "auc",
    depth: int = 2,
    min_size: int = 30,
    tolerance: float = 0,
    alpha: float = 0.05,
    level: float = 0.95,
    **options: Any,
) -> Slices:
    """Find the subgroups in which a score does worse than in all rows, beyond chance.

    Parameters
    ----------
    by
        One column or several. Numbers with more than ten values are cut at their quartiles, so
        give codes as text. Rows that lack a value form a slice too.
    metric
        As in `groups`.
    depth
        2 searches each column and each pair of columns, and 1 only each column.
    min_size
        The fewest subjects in a slice.
    tolerance
        Flag only a slice that is worse by more than this.
    alpha
        The false discovery rate.
    options
        Those of `roc`, and of the metric.

    Returns
    -------
    Slices

    References
    ----------
    Benjamini and Hochberg (1995). Journal of the Royal Statistical Society B 57, 289-300.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> truth, site = rng.random(900) < 0.5, np.repeat(["a", "b", "c"], 300)
    >>> score = rng.normal(2 * truth * (site != "c"))
    >>> [each.where for each in slices(truth, score, {"site": site}).flagged]
    [{'site': 'c'}]
    """
    check_whole("depth", depth, 1, 2)
    check_whole("min_size", min_size, 1)
    check_proportion("tolerance", tolerance, ends=True)
    check_proportion("alpha", alpha)
    judged_by = Metric.taken_from(metric, options)
    curve, table = curve_and_columns(truth, score, by, "by", options)
    rows, keys = rows_of(curve), key_columns(by, table, "by", truth, score)
    every = rows.truth if rows.kept is None else rows.kept
    if any(len(key) != len(every) for key in keys):
        sample([Numbers(curve.name, every), *keys])  # refuses them by name
    columns = [as_levels(replace(key, codes=rows.cut(key.codes))) for key in keys]
    whole = judge(curve, judged_by, level)
    test = Shortfall(whole, judged_by.sign, tolerance, nested=True)
    parts = [
        (each.where, judge(curve, judged_by, level, each.members))
        for each in candidates(columns, rows.count, depth, min_size)
    ]
    tested = [(where, part, z) for where, part in parts if (z := test.statistic(part)) is not None]
    if not tested or whole.estimate is None:
        raise UndefinedError(
            "No slice can be tested: none has {n:,} subjects with two of each class. Name columns "
            "with fewer values, or lower {option}.",
            n=min_size,
            option=Option("min_size"),
        )
    tested.sort(key=lambda each: -each[2])
    p_values = np.array([test.p_value(part) for _where, part, _z in tested])
    found = tuple(
        Slice(
            where=where,
            n=part.n,
            n_positive=part.n_positive,
            estimate=part.estimate,
            p_value=p,
            q_value=q,
            flagged=q < alpha,
        )
        for (where, part, _z), p, q in zip(
            tested, p_values.tolist(), q_values(p_values).tolist(), strict=True
        )
        if part.estimate is not None
    )
    return Slices(
        name=curve.name,
        columns=tuple(key.name for key in keys),
        metric=judged_by,
        overall=whole.estimate,
        n=whole.n,
        n_positive=whole.n_positive,
        slices=found,
        alpha=alpha,
        tolerance=tolerance,
        min_size=min_size,
        cautions=curve.reading.cautions
        + _untested([p for p in parts if test.statistic(p[1]) is None]),
        frame_kind=curve.frame_kind,
    )


def _name(where: Mapping[str, Any]) -> Message:
    parts = (
        Message("{column} {range}", column=column, range=value)
        if isinstance(value, str) and value.startswith(("≤ ", "> "))
        else Message("{column} = {value}", column=column, value=value)
        for column, value in where.items()
    )
    return Message("{slice}", slice=Listing(parts))


def _untested(parts: Sequence[tuple[Mapping[str, Any], Judged]]) -> tuple[Caution, ...]:
    if not parts:
        return ()
    where, largest = max(parts, key=lambda each: each[1].n)
    why = Caution(
        "untested-slices",
        "Slices that have too few of one class to be tested: {n:,}. The largest is {slice} "
        "(n = {size:,}).",
        n=len(parts),
        slice=_name(where),
        size=largest.n,
    )
    return (why,)
