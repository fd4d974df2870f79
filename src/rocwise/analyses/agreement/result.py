"""The Agreement, and the function that makes one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, get_args

import numpy as np

from rocwise.analyses.agreement import compute
from rocwise.analyses.agreement.categories import categories_of, places, positive_first
from rocwise.analyses.labels.intervals import accuracy_interval, class_table
from rocwise.charts.items import PlotItem, apart, text_of
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import InputError, UndefinedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, _
from rocwise.io.frames import Columns, frame_kind, make_table
from rocwise.points.rate_intervals import fixed_interval
from rocwise.points.rates import rate
from rocwise.points.table_columns import estimate_columns
from rocwise.ranking.crosstab import crosstab
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.chart import Matrix
from rocwise.results.estimate import Estimate
from rocwise.validation.class_names import given_classes
from rocwise.validation.convert import as_labels, check_aligned
from rocwise.validation.count_table import table_cells
from rocwise.validation.options import check_choice, check_proportion
from rocwise.validation.sample import Missing, no_rows, sample

Weights = Literal["linear", "quadratic"]
Ci = Literal["fisher", "wald"]
_NAMES = {None: N_("Kappa"), "linear": N_("Linear kappa"), "quadratic": N_("Quadratic kappa")}
_PROPORTIONS = {
    "positive_agreement": ("ppv", N_("Positive agreement")),
    "negative_agreement": ("npv", N_("Negative agreement")),
}


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Plottable[Literal["confusion"]]):
    """How often two tests or raters say the same. Make it with `agreement`.

    Attributes
    ----------
    names : tuple of str
    categories : tuple
        The ratings, in the order of `counts`.
    kappa : Estimate
        Cohen's kappa, with the ``weights`` that were asked for.
    observed : Estimate
        The share of the subjects who got the same rating twice.
    """

    rows: Rows
    categories: tuple[Any, ...]
    names: tuple[str, str]
    weights: Weights | None = None
    ci: Ci = "fisher"
    level: float = 0.95
    frame_kind: str = "polars"
    cautions: tuple[Caution, ...] = ()

    @cached_property
    def counts(self) -> Array:
        """The cross-table: the first rater's categories down, and the second's across."""
        rows = self.rows
        return crosstab(rows.truth, rows.score, len(self.categories), rows.total_weight)

    @property
    def n(self) -> int:
        """The number of subjects used."""
        return len(self.rows) if self.rows.count is None else int(self.rows.count.sum())

    @property
    def kappa(self) -> Estimate:
        return self._kappa(self.weights)

    @property
    def observed(self) -> Estimate:
        value = self.counts.trace() / self.counts.sum()
        interval = partial(accuracy_interval, self.rows, self.level)
        return Estimate("Overall agreement", value, interval, self.level)

    def estimates(self) -> dict[str, Estimate]:
        """Give every measure that is defined.

        With yes/no results, ``positive_agreement`` is the share of the second test's positives
        that the first calls positive too, and ``negative_agreement`` is the like.

        Returns
        -------
        dict of Estimate
            ``observed``, ``kappa`` and, beside a weighted one, ``unweighted_kappa``.
        """
        found = {"observed": self.observed}
        if sides := positive_first(self.categories):
            table = class_table(self.rows, self.categories.index(sides[0]))
            for key, (name, label) in _PROPORTIONS.items():
                if not np.isnan(value := rate(name, *table.cells)):
                    interval = partial(fixed_interval, table, name, self.level)
                    found[key] = Estimate(label, value, interval, self.level)
        if self._varies and self.weights:
            found["unweighted_kappa"] = self._kappa(None)
        return found | ({"kappa": self.kappa} if self._varies else {})

    def table(self) -> Any:
        """List the measures.

        Returns
        -------
        DataFrame
            A row for each of `estimates`.
        """
        found = self.estimates()
        columns = {"measure": list(found)} | estimate_columns("value", found.values())
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The cross-table and `estimates`.
        """
        plain = {"names": list(self.names), "n": self.n, "weights": self.weights}
        matrix = {"categories": list(self.categories), "counts": self.counts.tolist()}
        return plain | matrix | {key: e.to_dict() for key, e in self.estimates().items()}

    @property
    def _varies(self) -> bool:
        return bool(np.count_nonzero(self.counts.any(axis=0) | self.counts.any(axis=1)) > 1)

    def _kappa(self, weights: Weights | None) -> Estimate:
        if not self._varies:
            raise UndefinedError("Kappa is undefined when every rating is the same.")
        penalty = compute.penalties(len(self.categories), weights)
        how = self.rows, self.counts, penalty, self.level, self.ci == "wald"
        value = compute.kappa(self.counts, penalty)[0]
        return Estimate(_NAMES[weights], value, partial(compute.interval, *how), self.level)

    def __repr__(self) -> str:
        first, second = self.names
        title = _("{first} and {second}: {n:,} subjects", first=first, second=second, n=self.n)
        lines = [title, *map(format, self.estimates().values())]
        return with_cautions("\n".join(lines), self.cautions)

    def _charts(self) -> Charts:
        return _CHARTS


def cross_table(found: Agreement, names: Sequence[Any]) -> Matrix:
    """Chart the cross-table, with these names for the two raters."""
    counts = np.asarray(found.counts, float)
    return Matrix(tuple(map(text_of, found.categories)), counts, axes=(names[0], names[1]))


def _chart(item: PlotItem) -> Matrix:
    return cross_table(item.subject, item.subject.names)


_CHARTS = {"confusion": apart(_chart)}


@may_need_polars
def agreement(
    a: Any,
    b: Any = None,
    *,
    weights: Weights | None = None,
    levels: Sequence[Any] | None = None,
    ci: Ci = "fisher",
    level: float = 0.95,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> Agreement:
    """Measure the agreement of two tests or raters, with no reference standard.

    Parameters
    ----------
    a, b
        Each subject's two ratings. Or give only a square table of counts, ``a`` down.
    weights
        For ordered ratings: a disagreement counts by its distance, or by the square of that.
    levels
        The ratings, lowest first. Numbers and well-known scales such as -, +, ++ need none.
    ci
        ``"wald"`` is the symmetric interval that other programs print, which covers too seldom
        in small samples.
    data, count, weight, cluster, missing
        As in `roc`.

    Returns
    -------
    Agreement

    References
    ----------
    Cohen (1968). Psychological Bulletin 70, 213-220.
    Fleiss, Cohen and Everitt (1969). Psychological Bulletin 72, 323-327.

    Examples
    --------
    >>> round(agreement([[40, 10], [5, 45]]).kappa, 3)  # 85% agree, and 50% would by chance
    0.7
    """
    check_choice("weights", weights, (None, *get_args(Weights)))
    check_choice("ci", ci, get_args(Ci))
    check_proportion("level", level)
    levels = None if levels is None else given_classes(levels)
    kind = frame_kind(data, a, b)
    if b is None:
        if not all(given is None for given in (data, count, weight, cluster)) or (
            not isinstance(a, dict) and np.asarray(a, object).ndim < 2
        ):
            raise InputError("Give the second ratings too, or else a square table.", about="b")
        a, b, count = table_cells(a, levels)
    columns = Columns(data, a, b, count, weight, cluster)
    given = columns.labels(a, "a", levels), columns.labels(b, "b", levels)
    amounts = columns.amounts(count, weight, cluster)
    index = check_aligned(*given, *amounts)
    first, second = as_labels(given[0], "a"), as_labels(given[1], "b")
    used = sample([first, second], *amounts, missing, index)
    # A row with a count of 0 names its categories all the same.
    categories = categories_of(first, second, levels, weights is not None)
    rows = used.rows(places(first, categories), places(second, categories))
    if not len(rows):
        raise no_rows()
    found = of_rows(rows, categories, (first.name, second.name), level=level)
    return replace(found, weights=weights, ci=ci, frame_kind=kind, cautions=used.cautions)


def of_rows(
    rows: Rows, categories: tuple[Any, ...], names: tuple[str, str], *, level: float
) -> Agreement:
    """Give the agreement of rows that hold two places among the categories."""
    if rows.independent and not rows.weighted:  # a row for each cell gives the same intervals
        counts = crosstab(rows.truth, rows.score, len(categories), rows.count)
        first, second = counts.nonzero()
        rows = Rows(first, second, counts[first, second])
    return Agreement(rows, categories, names, level=level)
